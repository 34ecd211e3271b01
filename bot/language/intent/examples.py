"""Whether lines that read as actions are only on show: as a lesson, a forecast or a record.

lead_ins.py knows the words that surely say so. Here the burden is reversed: under a subject
or a lead-in that does not look like the sender's own business, an action is asked about.
"""

from collections.abc import Sequence
from enum import IntEnum, auto
from itertools import pairwise

from bot.game.actions import Action, Decree, Propose, Query, Rank, Vote, WrittenOrder
from bot.language.context import Context
from bot.language.text.passage import Passage
from bot.language.text.tokens import Gap
from bot.language.text.vocabulary import cues

_FURTHEST = 60
_PROSE = 12
_FIRST_PERSON = frozenset({"i", "i'm", "i'd", "i'll", "i've", "im"})


class ExampleScope(IntEnum):
    """How much of what follows is in doubt."""

    NONE = auto()
    # "Rulekeeper: Quill, Moth" may be anybody's list, but "I vote" is the sender's vote.
    STRANGE = auto()
    # So too is a statement with "I" that is indented, or numbered.
    FOREIGN = auto()
    # The sentence is unfinished, so all that follows is part of it.
    UNFINISHED = auto()


class Examples:
    def __init__(self, passage: Passage, context: Context) -> None:
        self._passage, self._tokens = passage, passage.tokens
        self._context = context
        self._frame, self._stop = ExampleScope.NONE, 0

    def meet(self, first: int, limit: int) -> None:
        """Takes note of a sentence that is no statement."""
        tokens = self._tokens
        if limit >= len(tokens) or tokens[limit].gap < Gap.WRAP or tokens[limit].kind == "quote":
            return
        frame = _frame_of(self._passage, first, limit)
        if frame is not ExampleScope.NONE and (first >= self._stop or frame > self._frame):
            self._frame = frame
            self._stop = self._passage.next_gap(limit, Gap.PARAGRAPH, most=2000)

    def clear(self) -> None:
        self._stop = 0

    def doubts(self, first: int, actions: Sequence[Action]) -> bool:
        tokens, context = self._tokens, self._context
        if all(isinstance(action, Query) for action in actions):
            return False
        start, line = self._passage.sentence_start(first, _FURTHEST), self._line_start(first)
        # An "I" on an earlier line is not the subject of an order.
        since = max(start, line) if isinstance(actions[0], WrittenOrder) else start
        spoken = any(token.word in _FIRST_PERSON for token in tokens[since : first + 4])
        listed = all(isinstance(action, Vote | Rank | WrittenOrder) for action in actions)
        set_off, announced = self._is_set_off(line), tokens[line - 1].word == ":"
        frame = self._frame if first < self._stop else ExampleScope.NONE
        if start < line and (not spoken or (line == first and (listed or set_off or announced))):
            frame = max(frame, _frame_of(self._passage, start, line))
        if frame is ExampleScope.UNFINISHED or self._is_labelled(line, first):
            return True
        if frame is ExampleScope.FOREIGN:
            return set_off or context.showing or not spoken
        if context.showing:
            # Dipnomicy takes a bare instruction for a proposal.
            bare = Decree | Propose if context.kind == "dipnomicy" else Decree
            return set_off or (not spoken and (listed or isinstance(actions[0], bare)))
        if spoken or not listed or context.submitting:
            return False
        answers = tokens[first - 1].word == "?" and tokens[first].gap < Gap.LINE
        # A wrap may have put the end of a long sentence on a line of its own.
        trails = line == first > start + _PROSE and tokens[first - 1].text.islower()
        return frame is ExampleScope.STRANGE or answers or trails

    def _line_start(self, at: int) -> int:
        start = at
        while not self._passage.starts_line(start) and at - start < _FURTHEST:
            start -= 1
        return start

    def _is_set_off(self, line: int) -> bool:
        tokens, text = self._tokens, self._passage.source.text
        indented = text[max(0, tokens[line].start - 2) : tokens[line].start] in ("  ", "\n\t")
        after = tokens[line + 1].word if line + 1 < len(tokens) else ""
        return indented or (len(tokens[line].word) == 1 and after in (".", ")"))

    def _is_lettered(self, at: int) -> bool:
        """The "A:" of "Option A:"."""
        label = [token.word for token in self._tokens[at : at + 2]]
        return len(label) == 2 and len(label[0]) == 1 and label[1] == ":"

    def _is_labelled(self, line: int, first: int) -> bool:
        """ "To vote: I vote FOR 5" is a lesson, and "CHORUS: I resign!" a part in a play."""
        if self._tokens[line].word in cues("ALTERNATIVE") and self._is_lettered(line + 1):
            return True
        head = self._tokens[line : min(first, line + 8)]
        words = [token.word for token in head]
        if ":" not in words or not head[0].opens or words[0] in cues("HEADING"):
            return False
        if words[0] in cues("VOTE_WORD") or not words[0].isalpha():
            return False
        lesson = words[0] == "to" and words[1] in cues("VERB") and words[2:3] == [":"]
        speaks = self._tokens[first].word == "i" and len(words[0]) > 2 and head[0].text.isupper()
        return lesson or speaks


def _frame_of(passage: Passage, first: int, stop: int) -> ExampleScope:
    """What these words make of the lines below them."""
    tokens = passage.tokens[max(first, stop - _FURTHEST) : stop]
    words = [token.word for token in tokens if token.kind == "word"]
    if not words:
        return ExampleScope.NONE
    last, said = tokens[-1].word, set(words)
    pairs = set(pairwise(words))
    if {("not", "orders"), ("not", "votes")} & set(pairwise(w for w in words if w != "my")):
        return ExampleScope.UNFINISHED
    own = any(one in ("my", "our") and two in cues("OWN_BUSINESS") for one, two in pairs)
    past = not cues("BYGONE").isdisjoint(said) and not said & cues("AFRESH")
    if own and not past:
        return ExampleScope.NONE
    if last in cues("UNFINISHED") and (len(words) > 2 or last in ("given", "like")):
        return ExampleScope.UNFINISHED
    if words[-2:] == ["e", "g"] or "illustration" in said:
        return ExampleScope.UNFINISHED
    if last == ":" and words[-1] in cues("UTTERING") and said.isdisjoint(_FIRST_PERSON | {"the"}):
        return ExampleScope.UNFINISHED
    named = any(t.word.endswith("'s") and t.word not in cues("NO_OWNER") for t in tokens)
    others = named or not cues("OTHER_PEOPLE").isdisjoint(said)
    if last != ":":
        points = not said.isdisjoint({"below", "following"}) or ("which", "of") in pairs
        return (
            ExampleScope.FOREIGN
            if points and (others or past or "which" in said)
            else ExampleScope.NONE
        )
    if past or (others and not said & cues("AFRESH")):
        return ExampleScope.FOREIGN
    mine = said & (cues("OWN_BUSINESS") | cues("AFRESH") | {"here", "here's", "my", "mine", "me"})
    return ExampleScope.NONE if len(words) <= 3 or mine else ExampleScope.STRANGE
