"""Tells the line breaks that a writer made, as in a list, from those that a mail client made."""

import re
from dataclasses import dataclass

from bot.language.text.source import Source
from bot.language.text.tokens import (
    ABBREVIATIONS,
    BARRIERS,
    BULLETS,
    ENCLOSED,
    FIRST_PERSON,
    Gap,
    Token,
)
from bot.language.text.vocabulary import cues, names_an_office

_NUMBERED = re.compile(r" *([0-9]{1,2})[.)] ")
_LABELLED = re.compile(r"([^\W\d]{2,20}): ")
_MARKERS = frozenset("abcdefghijklm123456789")
# No client wraps narrower than this, unless the text itself shows that it did.
_USUAL_WRAP = 60
_NARROWEST_WRAP = 16
_NARROWEST_BEFORE_CAPITAL = 28


@dataclass
class LineBreaks:
    source: Source
    tokens: list[Token]

    def mark_wraps(self) -> None:
        plain, tokens = self.source.plain, self.tokens
        first = 0
        while first < len(tokens):
            stop = first + 1
            while stop < len(tokens) and tokens[stop].gap < Gap.PARAGRAPH:
                stop += 1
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
        doubtful = len(number) == 1 or number in ABBREVIATIONS
        return self.tokens[index].word in (".", "!", "?") and not doubtful

    def _wrapped(self, index: int, width: int) -> bool:
        plain, before, token = self.source.plain, self.tokens[index - 1], self.tokens[index]
        if (
            token.text == "o"
            or token.word in BULLETS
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
            is_verb = earlier in cues("VERB") or self.tokens[max(0, index - 3)].word == "i"
            return is_verb or self._follows_vote(index - 1)
        return (
            earlier == "i"
            or last in ("through", "both")
            or (last in cues("VOTE_WORD") and earlier in ("vote", "and", "but"))
        )

    def _runs_on(self, index: int, above: int) -> bool:
        """Whether the line above is prose, or the stub that wrapping it twice has left."""
        first = index - 1
        while first and self.tokens[first - 1].start >= above:
            first -= 1
        token = self.tokens[first]
        return index - first >= 7 or (token.gap == Gap.WRAP and token.text.islower())


def _are_list_items(text: str, first: int, second: int) -> bool:
    """Whether two lines start "1." and "2.", or "oracle:" and "registrar:"."""
    if (one := _NUMBERED.match(text, first)) and (two := _NUMBERED.match(text, second)):
        return int(two[1]) == int(one[1]) + 1
    labels = [_LABELLED.match(text, first), _LABELLED.match(text, second)]
    return all(label and names_an_office(label[1]) for label in labels)


def with_plain_bullets(tokens: list[Token]) -> list[Token]:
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
    return item[0].word in FIRST_PERSON | {"please"} and item[-1].word not in ("vote", "abstain")
