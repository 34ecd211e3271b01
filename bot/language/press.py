"""Takes press out of a letter before the rest is read, so that nothing in it can be an action.

Only the sender's own lines are press: quotes, attributions and signatures never go with it.
"""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain

from lark import Lark, Token, Tree, UnexpectedInput

from bot.game.actions import AboutIdentity
from bot.game.actions.press import Press
from bot.game.names import same_name
from bot.game.notes import Note, Refusal, note
from bot.language.background import Background
from bot.language.grammar_files import cached_parser, grammar_text
from bot.language.reading import Reading, Sentence, Unclear, Understood, position
from bot.language.text.source import KEY_MARK, without_keys
from bot.mail.letter import Letter, Line

MOST_IN_A_LETTER = 20
_LONGEST_HEADING = 200
_ALL = {"all", "everyone", "everybody", "all players", "all powers", "all countries", "the list"}
_SENTENCE_START = re.compile(r"(?<=[.!?;}])\s+")
_HEADING_END = re.compile(r":[*_]*|\s[-–—]+\s|(?=\{)|[.!?](?:\s|$)|$")
_DECORATION = " \t*_#-•=[]"

Read = Callable[[Letter], Reading]


@cache
def _parser() -> Lark:
    return cached_parser(grammar_text("press"))


def _parsed(text: str, shape: str) -> Tree[Token] | None:
    if len(text) > _LONGEST_HEADING or not _mentions_press(text):
        return None
    try:
        tree = _parser().parse(" ".join(text.strip(_DECORATION).split()))
    except UnexpectedInput:
        return None
    return next(tree.find_data(shape), None)


def _facts(tree: Tree[Token]) -> dict[str, str]:
    return {child.type: str(child) for child in tree.children if isinstance(child, Token)}


@dataclass
class _Block:
    """Press whose text is being gathered. One that is `implied` has no heading in the body."""

    line: int
    heading: str
    press: Press
    implied: bool = False
    problem: Note | None = None
    rows: list[str] = field(default_factory=list)
    # Of braces, if its text began with one.
    depth: int = 0
    # How much that is no press stands before it on its line.
    column: int = 0

    @property
    def text(self) -> str:
        rows = (without_keys(row).rstrip() for row in self.rows)
        text = textwrap.dedent("\n".join(row for row in rows if row != KEY_MARK))
        return re.sub(r"\n{3,}", "\n\n", text).strip("\n")


def _is_prose(
    heading: str, stop: str, facts: dict[str, str], names: list[str], background: Background
) -> bool:
    """With no colon: "Press on!", or the wrapped rest of "I have sent / press to Turkey today."."""
    if "TO" not in facts:
        return facts.keys().isdisjoint(("EVERYONE", "ANSWER"))
    wordy = any(" " in name.removeprefix("the ") for name in names)
    if heading[0].islower():
        return wordy or stop in (".", "!", "?")
    first = names[0].removeprefix("the ").split()[0]
    return wordy and not (first.lower() in _ALL or same_name(first, background.players))


def _opener(
    number: int, text: str, background: Background, at: int = 0
) -> tuple[_Block, str] | None:
    """The press that opens here, and what follows its heading."""
    end = _HEADING_END.search(text, at + 2, at + _LONGEST_HEADING + 1)
    tree = end and _parsed(text[at : end.start()], "opener")
    if not end or not tree:
        return None
    heading, facts = text[at : end.start()].strip(_DECORATION), _facts(tree)
    names = [" ".join(map(str, name.children)) for name in tree.find_data("name")]
    if ":" not in end[0] and _is_prose(heading, end[0].strip(), facts, names, background):
        return None
    press = Press(
        "",
        () if len(names) == 1 and names[0].lower() in _ALL else tuple(names),
        "ANONYMOUS" in facts or "ANONYMOUSLY" in facts,
        background.press_in_thread if "ANSWER" in facts else None,
        facts.get("SENDER"),
    )
    problem = None
    if "ANSWER" in facts:
        problem = None if press.answers else note("press.no_thread")
    elif not names and "EVERYONE" not in facts:
        problem = note("press.to_whom")
    return _Block(number, heading, press, problem=problem), text[end.end() :].lstrip()


def _around_closer(text: str) -> tuple[str, str] | None:
    """What stands before and after "Endpress". In mid-sentence it is only being talked about."""
    if not _mentions_press(text):
        return None
    if _parsed(text.rstrip(".!: \t"), "closer"):
        return "", ""
    words = list(re.finditer(r"\S+", text))
    for index, word in enumerate(words):
        apart = index in (0, len(words) - 1) or words[index - 1][0][-1] in ".!?"
        if apart and word[0][:3].lower() == "end" and _parsed(word[0].rstrip(".!:;,"), "closer"):
            return text[: word.start()].rstrip(), text[word.end() :].lstrip()
    return None


class _PressCutter:
    """`kept` is the letter with a blank line wherever press was."""

    def __init__(self, background: Background, implied: _Block | None) -> None:
        self.blocks = [implied] if implied else []
        self.kept: list[Line] = []
        self._background, self._open = background, implied
        # Outside press: the depth of braces, and where in `kept` the last press ended.
        self._depth = self._since = self._ends = 0

    def take(self, line: Line) -> None:
        if line.role != "own":
            self.kept.append(line)
            return
        text, outside = line.text, ""
        while True:
            if self._open:
                rest = self._inside(line.number, text)
            else:
                before, rest = self._outside(line.number, text)
                outside += before
                if self._open:
                    self._open.column = len(outside.strip())
            if not rest:
                break
            text = rest
        self.kept.append(line if outside == line.text else replace(line, text=outside))

    def _begin(self, block: _Block, rest: str) -> str:
        self.blocks.append(block)
        if len(self.blocks) > MOST_IN_A_LETTER:
            raise Refusal("press.too_many", limit=MOST_IN_A_LETTER)
        self._open = block
        return rest

    def _end(self, rest: str) -> str:
        self._open, self._since, self._ends = None, len(self.kept), self._ends + 1
        if self._ends > 2 * MOST_IN_A_LETTER:
            raise Refusal("press.too_many", limit=MOST_IN_A_LETTER)
        return rest

    def _inside(self, number: int, text: str) -> str:
        """Returns what is left of the line."""
        block = self._open
        assert block
        # A forgotten "Endpress" must not send one country what was meant for the next.
        if not block.depth and (opened := _opener(number, text, self._background)):
            return self._begin(*opened)
        braced = text.lstrip().startswith("{") and not (block.depth or block.implied)
        if braced and not any(row.strip() for row in reversed(block.rows)):
            block.depth, text = 1, text.lstrip()[1:].lstrip()
        for brace in re.finditer("[{}]", text if block.depth else ""):
            block.depth += 1 if brace[0] == "{" else -1
            if not block.depth:
                block.rows.append(text[: brace.start()])
                return self._end(text[brace.end() :])
        around = _around_closer(text)
        block.rows.append(around[0] if around else text)
        return self._end(around[1]) if around else ""

    def _outside(self, number: int, text: str) -> tuple[str, str]:
        """The part of the line that is no press, and what is left of it."""
        if _mentions_press(text):
            for start, sentence in self._unbraced_sentences(text):
                if opened := _opener(number, text, self._background, start):
                    self._depth = 0
                    return text[:start], self._begin(*opened)
                if _parsed(sentence.rstrip(".!: \t"), "closer"):
                    self._never_opened(number, text[:start])
                    return "", text[start + len(sentence) :].lstrip()
        self._depth = max(0, self._depth + text.count("{") - text.count("}"))
        return text, ""

    def _unbraced_sentences(self, text: str) -> Iterator[tuple[int, str]]:
        """A proposal may well show how press is written."""
        depth, start = self._depth, 0
        for gap in chain(_SENTENCE_START.finditer(text), [None]):
            sentence = text[start : gap.start() if gap else len(text)]
            if depth <= 0 and _mentions_press(sentence):
                yield start, sentence
            depth += sentence.count("{") - sentence.count("}")
            start = gap.end() if gap else start

    def _never_opened(self, number: int, last_row: str) -> None:
        """What stands above a stray "Endpress" was press, under a heading that was not read."""
        above = [line for line in self.kept[self._since :] if line.role == "own"]
        block = _Block(number, "Endpress", Press(""), problem=note("press.no_heading"))
        block.rows = [*(line.text for line in above), last_row]
        if block.text:
            self.kept[self._since :] = [x for x in self.kept[self._since :] if x.role != "own"]
            self._begin(block, "")
        self._end("")


def _mentions_press(text: str) -> bool:
    return "press" in (folded := text.casefold()) or "broadcast" in folded


def with_press(letter: Letter, background: Background, read: Read) -> Reading:
    """`read` is given what is left of the letter."""
    implied = _implied(letter, background)
    if not implied and not _mentions_press("\n".join(line.text for line in letter.lines)):
        return read(letter)
    cutter = _PressCutter(background, implied)
    for line in letter.lines:
        cutter.take(line)
    if not cutter.blocks:
        return read(replace(letter, lines=tuple(cutter.kept)))
    # The subject is the press's, and must not be read in place of a body that is now empty.
    reading = read(replace(letter, lines=tuple(cutter.kept), inherited_subject=True))
    for block in cutter.blocks:
        if block.implied:
            if not block.text:
                continue
            alone = read(Letter(tuple(_lines_of(block.text))))
            if _is_only_actions(alone):
                if all(isinstance(each.action, AboutIdentity) for each in alone.understood):
                    return read(letter)
                block.problem = note("press.looks_like_actions", answer=bool(block.press.answers))
        reading = _added(reading, block, private=background.private)
    return reading


def _implied(letter: Letter, background: Background) -> _Block | None:
    """A reply to press is press from its first line, and so is a letter whose subject opens it."""
    first = next((line.number for line in letter.lines if line.role == "own" and line.text), 1)
    if background.answers_press:
        answer = Press("", answers=background.press_in_thread)
        return _Block(first, "Press reply", answer, implied=True)
    opened = None if letter.inherited_subject else _opener(0, letter.subject, background)
    if not opened or not background.private:
        return None
    own = (line for line in letter.lines if line.role == "own")
    if any(_opener(0, line.text, background) for line in own):
        return None
    return replace(opened[0], implied=True)


def _lines_of(text: str) -> Sequence[Line]:
    return [Line(number, row) for number, row in enumerate(text.split("\n"), 1)]


def _is_only_actions(reading: Reading) -> bool:
    """People answer the bot's newest mail with their orders, which must not go to a rival."""
    talk = any(each.outcome in ("chat", "noted") and not each.idle for each in reading.sentences)
    return bool(reading.understood) and not talk


def _offset(reading: Reading, block: _Block) -> int:
    """Its place among the rest of its line, which may open or close a transaction."""
    beside = (s.offset for s in reading.sentences if s.line == block.line and s.rule != "press")
    return min(beside, default=1) + block.column - 1


def _added(reading: Reading, block: _Block, *, private: bool) -> Reading:
    press, line, heading = replace(block.press, text=block.text), block.line, block.heading
    understood, unclear = reading.understood, reading.unclear
    offset = _offset(reading, block)
    if block.problem:
        unclear += (Unclear(line, heading, block.problem, offset=offset),)
        sentence = Sentence(line, heading, "asked", "press", offset=offset)
    elif not (private or press.to or press.anonymous):
        # On the list it has reached everyone already.
        sentence = Sentence(line, heading, "chat", "press", idle=True, offset=offset)
    else:
        understood += (Understood(line, heading, press, offset),)
        sentence = Sentence(line, heading, "acted", "press", offset=offset)
    return replace(
        reading,
        understood=tuple(sorted(understood, key=position)),
        unclear=unclear,
        sentences=tuple(sorted((*reading.sentences, sentence), key=position)),
    )
