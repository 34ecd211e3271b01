"""Cuts text into words, blocks and quotations, and those into sentences.

Comments and fenced lines give no tokens, so nothing in them can be acted on. A block is one token:
what is inside is read only by someone who asks for it.
"""

import re
from dataclasses import dataclass
from enum import IntEnum

from bot.language.source import KEY_MARK, QUOTE_MARK, Source
from bot.language.vocabulary import cues, respelt


class Gap(IntEnum):
    """What lies before a token. WRAP is a line break that a mail client probably made."""

    NONE = 0
    SPACE = 1
    WRAP = 2
    LINE = 3
    PARAGRAPH = 4


@dataclass(slots=True)
class Token:
    """`word` is in lower case, and is empty for all but words and marks. `inner` spans what is
    between the delimiters. `stop` is the index of the first token of the next sentence."""

    kind: str
    text: str
    word: str
    start: int
    end: int
    gap: Gap
    inner: tuple[int, int]
    opens: bool = False
    stop: int = 0


ENCLOSED = frozenset({"block", "quoted", "title"})
BARRIERS = frozenset({"quote", "key", "ruler"})

_TOKEN = re.compile(
    rf"""(?P<fence>^\ *\|(?:\ .*)?$)
    |(?P<ruler>^\ *(?:[-=*_~\#+]\ ?){{3,200}}$)
    |(?P<address><?[\w.+=$%-]{{1,100}}@[\w-]{{1,63}}(?:\.[\w-]{{1,63}}){{0,9}}>?|https?://\S+)
    |(?P<title>__(?!_)[^{{}}{QUOTE_MARK}]{{1,200}}?__|_[^\W_][^_{{}}{QUOTE_MARK}]{{0,120}}_(?!\w))
    |(?P<word>\w+(?:(?:(?<=\d)[-./:](?=\d)|(?<=[^\W\d])[-'](?=[^\W\d])|(?<=\d)'(?=s))\w+)*)
    |(?P<comment>\[\[|/\*)
    |(?P<quoted>(?<!\w)"[^"{QUOTE_MARK}]*"
        |(?<!\w)[`'](?=\S)(?:[^'{QUOTE_MARK}]|'(?=\w)){{1,200}}(?<=\S)'(?!\w))
    |(?P<block>\{{|<(?P<tag>(?i:proposal|prop|rule|text|body|title))(?:\ [^<>\n]{{0,200}})?>)
    |(?P<quote>{QUOTE_MARK})|(?P<key>{KEY_MARK})
    |(?P<mark>\.{{2,}}|-+>|-+|=>|[:;]-?[)(DP](?!\w)|\S)""",
    re.X | re.M,
)
# What is learnt about a word is remembered, but not if it is longer than any keyword could be.
LONGEST_WORD = 100
_NUMBERED = re.compile(r" *([0-9]{1,2})[.)] ")
_LABELLED = re.compile(r"([^\W\d]{2,20}): ")
_MARKERS = frozenset("abcdefghijklm123456789")
_BULLETS = frozenset("-*•+·")
_ABBREVIATIONS = frozenset({"st", "mr", "mrs", "dr", "vs", "e", "g", "prop", "cf", "nos"})
# No client wraps narrower than this, unless the text itself shows that it did.
_USUAL_WRAP = 60
_NARROWEST_WRAP = 16
_NARROWEST_BEFORE_CAPITAL = 28


class Passage:
    """The tokens of a whole letter, or of the inside of one block."""

    def __init__(self, source: Source, start: int = 0, end: int | None = None) -> None:
        self.source = source
        self.start = start
        self.end = len(source.text) if end is None else end
        self._unclosed_tags: set[str] = set()
        self.tokens = _with_plain_bullets(self._scan())
        self._find_wraps()
        self._find_sentences()

    def inside(self, token: Token) -> "Passage":
        return Passage(self.source, *token.inner)

    def phrase(self, first: int, stop: int) -> str:
        if first >= stop:
            return ""
        return self.source.phrase(self.tokens[first].start, self.tokens[stop - 1].end)

    def excerpt(self, first: int, stop: int) -> str:
        """The text of these tokens, with the comments that stand among and around them."""
        start = self.tokens[first - 1].end if first else self.start
        end = self.tokens[stop].start if stop < len(self.tokens) else self.end
        return self.source.excerpt(start, end)

    def summary(self, first: int, stop: int) -> str:
        """The statement without its blocks, short enough for a receipt."""
        said = "".join(
            (" " if token.gap else "") + ("{...}" if token.kind == "block" else token.text)
            for token in self.tokens[first : min(stop, first + 80)]
            if token.kind not in BARRIERS
        )
        said = " ".join(said.replace(KEY_MARK, "").split())
        return said if len(said) <= 200 else said[:197] + "..."

    def line_of(self, index: int) -> int:
        return self.source.line_at(self.tokens[index].start)

    def starts_line(self, index: int) -> bool:
        return index >= len(self.tokens) or self.tokens[index].gap >= Gap.WRAP

    def next_gap(self, index: int, gap: Gap, most: int | None = None) -> int:
        """The first token after `index` with at least this gap before it, looking only so far."""
        stop = len(self.tokens) if most is None else min(len(self.tokens), index + most)
        index += 1
        while index < stop and self.tokens[index].gap < gap:
            index += 1
        return index

    def _scan(self) -> list[Token]:
        plain, tokens = self.source.plain, list[Token]()
        at, gap = self.start, Gap.PARAGRAPH
        # An enum's members are slow to look up, and this loop sees every word.
        touching, spaced = Gap.NONE, Gap.SPACE
        while found := _TOKEN.search(plain, at, self.end):
            start, end = found.span()
            kind = found.lastgroup or "mark"
            if start == at + 1 and plain[at] == " ":
                gap = gap or spaced
            elif start > at and gap < Gap.PARAGRAPH:
                breaks = plain.count("\n", at, start)
                gap = Gap.PARAGRAPH if breaks > 1 else Gap.LINE if breaks else gap or Gap.SPACE
            if kind == "comment" or kind == "fence":
                at = end if kind == "fence" else self.source.comment_end(start)
                continue
            inner, word = (start, end), ""
            if kind == "word":
                word = found[0].lower()
                word = respelt(word) if len(word) <= LONGEST_WORD else word
            elif kind in ENCLOSED:
                kind, end, inner = self._enclose(found, kind, tokens)
            if kind == "quoted" and tokens and tokens[-1].word in ("vote", "votes", "voting"):
                said = plain[slice(*inner)].lower().rstrip(".,!")
                kind, word = ("word", said) if said in cues("VOTE_WORD") else (kind, word)
            if kind == "mark":
                word = plain[start:end]
                word = ">" if word[-1] == ">" else "-" if word[0] == "-" else word
            tokens.append(Token(kind, self.source.text[start:end], word, start, end, gap, inner))
            at, gap = end, touching
        return tokens

    def _enclose(
        self, found: re.Match[str], kind: str, before: list[Token]
    ) -> tuple[str, int, tuple[int, int]]:
        start, end = found.span()
        if kind == "title":
            width = 2 if found[0].startswith("__") else 1
            return kind, end, (start + width, end - width)
        if kind == "quoted":
            # A stray quotation mark must not swallow the paragraphs up to the next one.
            if "\n\n" in found[0] and not (before and before[-1].word == ":"):
                return "mark", start + 1, (start, start + 1)
            return kind, end, (start + 1, end - 1)
        if tag := found["tag"]:
            if tag not in self._unclosed_tags:
                closer = re.compile(f"</{tag}>", re.I).search(self.source.plain, end, self.end)
                if closer:
                    kind = "title" if tag.lower() == "title" else kind
                    return kind, closer.end(), (end, closer.start())
                self._unclosed_tags.add(tag)
            return "mark", start + 1, (start, start + 1)
        closers = self.source.closers
        close = closers.get(start, self.end)
        if close >= self.end:
            return "unclosed", end, (start, end)
        width = 1
        while closers.get(start + width) == close - width:
            width += 1
        return kind, close + 1, (start + width, close - width + 1)

    def _find_wraps(self) -> None:
        plain, tokens = self.source.plain, self.tokens
        first = 0
        while first < len(tokens):
            stop = self.next_gap(first, Gap.PARAGRAPH)
            breaks = [i for i in range(first + 1, stop) if tokens[i].gap == Gap.LINE]
            if breaks:
                lines = plain[tokens[first].start : tokens[stop - 1].end].split("\n")
                width = max(_NARROWEST_WRAP, *map(len, lines))
                last = tokens[stop - 1]
                ended = last.word in (".", "!", "?", ":") or last.kind in ENCLOSED
                if not ended or all(self._ends_sentence(index - 1) for index in breaks):
                    width = _USUAL_WRAP
                for index in breaks:
                    if self._wrapped(index, min(width, _USUAL_WRAP)):
                        tokens[index].gap = Gap.WRAP
            first = stop

    def _ends_sentence(self, index: int) -> bool:
        """Surely: the full stop after a short number may belong to a list, or to a name."""
        number = self.tokens[index - 1].word
        doubtful = len(number) == 1 or number in _ABBREVIATIONS
        return self.tokens[index].word in (".", "!", "?") and not doubtful

    def _wrapped(self, index: int, width: int) -> bool:
        plain, before, token = self.source.plain, self.tokens[index - 1], self.tokens[index]
        if (
            token.text == "o"
            or token.word in _BULLETS
            or token.kind in BARRIERS
            or before.kind in BARRIERS
        ):
            return False
        line_start = plain.rfind("\n", 0, token.start)
        above = plain.rfind("\n", 0, line_start) + 1
        if "\t" in self.source.text[above:line_start].strip():
            return False  # A row of a table.
        if _are_list_items(plain, above, line_start + 1):
            return False
        if before.word in ("rule", "rules") and before.gap < Gap.LINE and token.word[:1].isdigit():
            return True
        if before.word == "proposal" and token.word.isdigit() and self._follows_vote(index - 1):
            return True
        numbered = token.word.isdigit() and plain[token.end : token.end + 1] != ","
        in_a_list = self._starts_with_number(index, above) and before.word not in cues(
            "DANGLING"
        ) - {"for"}
        # A list has no item that is only a number, and none that breaks off for one.
        in_a_list = in_a_list and not (before.kind == "word" and self._awaits_number(index))
        in_a_list = in_a_list and plain[token.end : token.end + 2] not in (".", ".\n", ".}")
        if numbered and (before.word in (":", ".") or in_a_list):
            return False
        if index > 1 and self.tokens[index - 2].word == "vote" and token.word[-1:].isdigit():
            return True
        if before.word in cues("DANGLING") and before.text.islower() and index > 1:
            earlier = self.tokens[index - 2]
            if earlier.kind == "word" and not earlier.word[-1].isdigit():
                return True
        if token.text.islower() and before.kind == "word" and self._runs_on(index, above):
            return True
        if token.text[0].isupper():
            width = max(width, _NARROWEST_BEFORE_CAPITAL)
        following = plain[token.start : token.start + _USUAL_WRAP].split(None, 1)
        return line_start - above + 1 + len(following[0] if following else "") > width

    def _starts_with_number(self, index: int, above: int) -> bool:
        """Of the line above, unless it starts inside a block."""
        if not self.source.plain[above].isdigit():
            return False
        while index and self.tokens[index - 1].end > above:
            index -= 1
        return self.tokens[index].start >= above

    def _follows_vote(self, index: int) -> bool:
        word = self.tokens[index - 1].word if index else ""
        return self.tokens[index].gap < Gap.LINE and (word in cues("VOTE_WORD") or word == "on")

    def _awaits_number(self, index: int) -> bool:
        """Whether the line above ends like "I vote FOR", "and AGAINST" or "61 through"."""
        earlier, last = self.tokens[max(0, index - 2)].word, self.tokens[index - 1].word
        if last in ("proposal", "proposals"):
            return earlier in cues("VERB") or self._follows_vote(index - 1)
        return last in ("through", "both") or (
            last in cues("VOTE_WORD") and earlier in ("vote", "and", "but")
        )

    def _runs_on(self, index: int, above: int) -> bool:
        """Whether the line above is prose, or the stub that wrapping it twice has left."""
        first = index - 1
        while first and self.tokens[first - 1].start >= above:
            first -= 1
        token = self.tokens[first]
        return index - first >= 7 or (token.gap == Gap.WRAP and token.text.islower())

    def _find_sentences(self) -> None:
        tokens, stop, line = self.tokens, len(self.tokens), Gap.LINE
        for index in range(stop - 1, -1, -1):
            token = tokens[index]
            token.stop = stop
            if index and token.kind == tokens[index - 1].kind == "word" and token.gap < line:
                continue
            if index == 0 or self._opens(index):
                token.opens, stop = True, index

    def _opens(self, index: int) -> bool:
        tokens = self.tokens
        before, token = tokens[index - 1], tokens[index]
        if token.kind in BARRIERS or before.kind in BARRIERS:
            return True
        if token.gap == Gap.NONE or (token.word == ">" and token.gap < Gap.LINE):
            return False
        leader = before.word.startswith("..") and tokens[index - 2].word[-1:].isdigit()
        voted = token.word in cues("VOTE_WORD") | {"nope", "yep"} or (
            token.text.isupper() and token.word != "i"
        )
        if leader and token.gap == Gap.SPACE and voted:
            return False
        if before.kind == "mark" and (before.word[0] in ".!?" or len(before.word) > 1):
            return token.gap >= Gap.LINE or not self._abbreviates(index - 2)
        if token.gap < Gap.LINE and before.kind not in ENCLOSED:
            return before.word in (")", "]") and index > 1 and tokens[index - 2].word in ".!?"
        if token.kind in ENCLOSED or token.kind == "unclosed":
            return before.kind == "block" and token.gap >= Gap.LINE
        if before.kind in ENCLOSED:
            after = tokens[index + 1] if index + 1 < len(tokens) else token
            if token.word in cues("LINK") and (
                token.text.islower() or after.word == ":" or after.kind in ENCLOSED
            ):
                return False
            if token.gap >= Gap.LINE:
                return True
            ended = before.kind == "block" or before.text[-2] in ".!?"
            return ended and token.text[0].isupper()
        if token.gap == Gap.PARAGRAPH or token.word in _BULLETS:
            return True
        return before.word not in (",", ">") and not (
            token.text.islower() and token.word in cues("CONDITION")
        )

    def _continues_list(self, index: int) -> bool:
        """The numbers of "I rank: 1. Quill 2. Moth"."""
        tokens, word = self.tokens, self.tokens[index].word
        if word == "1":
            return index > 0 and tokens[index - 1].word in (":", "vote", "rank")
        earlier = chr(ord(word[0]) - 1) if len(word) == 1 else None
        return any(
            tokens[at].word == earlier
            and tokens[at + 1].word == "."
            and not any(token.text.islower() for token in tokens[at:index])
            and self._abbreviates(at)
            for at in range(max(0, index - 6), index - 2)
        )

    def _abbreviates(self, index: int) -> bool:
        """Whether the full stop after this token leaves the sentence open: "St.", or "2."."""
        if index < 0:
            return False
        token = self.tokens[index]
        if token.word.isdigit():
            return token.gap >= Gap.LINE or self._continues_list(index)
        return token.word in _ABBREVIATIONS and self.tokens[index + 1].word == "."


def _are_list_items(text: str, first: int, second: int) -> bool:
    """Whether two lines start "1." and "2.", or "oracle:" and "registrar:"."""
    if (one := _NUMBERED.match(text, first)) and (two := _NUMBERED.match(text, second)):
        return int(two[1]) == int(one[1]) + 1
    labels = [_LABELLED.match(text, first), _LABELLED.match(text, second)]
    return all(
        label and label[1].lower().endswith(tuple(cues("OFFICE_ENDING"))) for label in labels
    )


def _with_plain_bullets(tokens: list[Token]) -> list[Token]:
    """In a list, "b." is no build, and "2)" is no proposal if the items are what "I" do."""
    found = [
        (index, end)
        for index, token in enumerate(tokens)
        if token.gap >= Gap.LINE and (end := _past_marker(tokens, index))
    ]
    labels = {tokens[end - 2].text for _, end in found}
    spoken = any(_starts_a_deed(tokens[end : end + 2]) for _, end in found)
    dropped: set[int] = set()
    for index, end in found:
        numbered = tokens[end - 2].text.isdigit()
        if ({"1", "2"} <= labels and spoken) if numbered else {"a", "b"} <= labels:
            bullet = tokens[index]
            bullet.kind, bullet.text, bullet.word = "mark", "-", "-"
            bullet.end = tokens[end - 1].end
            dropped.update(range(index + 1, end))
    return [token for at, token in enumerate(tokens) if at not in dropped] if dropped else tokens


def _past_marker(tokens: list[Token], at: int) -> int:
    """Where an item starts, after a "2.", "b)" or "(c)" here; 0 if there is none."""
    at += tokens[at].word == "("
    if at + 2 >= len(tokens) or tokens[at].text not in _MARKERS:
        return 0
    return at + 2 if tokens[at + 1].word in (".", ")") and tokens[at + 2].gap == Gap.SPACE else 0


def _starts_a_deed(item: list[Token]) -> bool:
    """Not "I vote", as "1. I vote FOR" may be a vote on proposal 1."""
    return item[0].word in ("i", "i'd", "i'm", "please") and item[-1].word not in (
        "vote",
        "abstain",
    )
