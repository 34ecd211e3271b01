"""What changed between two texts, word by word, as a reader would mark it.

Runs of words that each text has once pin the two together, and what lies between the pins is
compared a bounded window at a time, so the work grows with the length and not with its square.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from bot.game.rulebook.prose import is_list_item, outline

ELISION = "[...]"
CONTEXT_WORDS = 12

_BREAK = "\n\n"
_TOKEN = re.compile(r"\n\n|\w+(?:['’./-]\w+)*|(\S)\1*")
_PIN = 4
_WINDOW = 2000
_STRAY_WORDS = 4
_NEAR = 500
_MARKS = {"removed": ("[-", "-]"), "added": ("{+", "+}")}


@dataclass(frozen=True)
class Span:
    kind: Literal["same", "removed", "added"]
    text: str


class _Gap(NamedTuple):
    """The old tokens from `old` up to `old_end` became the new ones from `new` up to `new_end`."""

    old: int
    old_end: int
    new: int
    new_end: int


class _Text:
    def __init__(self, text: str) -> None:
        self.text = _unwrapped(text)
        found = list(_TOKEN.finditer(self.text))
        # Spacing is no part of a token, except for its absence: "a,b" is not "a, b".
        self.keys = [
            match[0] if self.text[match.start() - 1 : match.start()].strip() else " " + match[0]
            for match in found
        ]
        self.starts = [match.start() for match in found] + [len(self.text)]
        self.ends = [0] + [match.end() for match in found]
        self.counts = list(accumulate((match[0][0].isalnum() for match in found), initial=0))

    def words(self, start: int, end: int) -> int:
        return self.counts[end] - self.counts[start]


def word_diff(old: str, new: str, context: int | None = None) -> list[Span]:
    """Spans carry their own spacing. With `context`, keep that many words around each change."""
    head, tail = _far_ends(old, new, context or 0)
    was, now = (_Text(text[head : len(text) - tail]) for text in (old, new))
    spans: list[Span] = []
    at = 0
    for gap in _readable(was, now, _gaps(was.keys, now.keys)):
        start, end = now.ends[gap.new], now.starts[gap.new_end]
        removed, added = was.text[was.ends[gap.old] : was.starts[gap.old_end]], now.text[start:end]
        if removed[:1].isspace() and added[:1].isspace() and _alike(removed[:2], added[:2]):
            step = 2 if added.startswith(_BREAK) else 1
            removed, added, start = removed[step:], added[step:], start + step
        if removed[-1:].isspace() and added[-1:].isspace() and _alike(removed[-2:], added[-2:]):
            step = 2 if added.endswith(_BREAK) else 1
            removed, added, end = removed[:-step], added[:-step], end - step
        spans += Span("same", now.text[at:start]), Span("removed", removed), Span("added", added)
        at = end
    spans = [span for span in (*spans, Span("same", now.text[at:])) if span.text]
    if context is None:
        before = [Span("same", _unwrapped(new[:head]) + _BREAK)] if head else []
        after = [Span("same", _BREAK + _unwrapped(new[-tail:]))] if tail else []
        return [*before, *spans, *after]
    return [
        _elided(span, context if index else 0, context if index + 1 < len(spans) else 0)
        for index, span in enumerate(spans)
    ]


def _far_ends(old: str, new: str, context: int) -> tuple[int, int]:
    """How much of each end, in whole paragraphs, is shared and too far from any change to matter.

    Leaving it out makes a small change to a long rule cost little.
    """
    start = Prefix.similarity(old, new)
    end = len(new) - Postfix.similarity(old[start:], new[start:])
    enough = context + _STRAY_WORDS
    head = max(0, new.rfind(_BREAK, 0, max(0, start - _NEAR)))
    cut = new.find(_BREAK, end + _NEAR)
    has_head = new[:head].strip() and len(new[head:start].split()) > enough + 1
    has_tail = cut >= 0 and new[cut:].strip() and len(new[end:cut].split()) > enough + 1
    return head if has_head else 0, len(new) - cut if has_tail else 0


def plain_diff(old: str, new: str, context: int | None = CONTEXT_WORDS) -> str:
    """Marks `[-removed-]` and `{+added+}`, paragraph by paragraph. A break alone shows as ¶."""
    pieces = []
    for span in word_diff(old, new, context):
        words = span.text.strip()
        if span.kind == "same":
            pieces.append(span.text)
            continue
        opener, closer = _MARKS[span.kind]
        if words:
            marked = _BREAK.join(opener + piece + closer for piece in words.split(_BREAK))
            pieces.append(span.text.replace(words, marked, 1))
        elif span.text == _BREAK:
            pieces.append(f" {opener}¶{closer}" + (_BREAK if span.kind == "added" else ""))
        elif span.kind == "added":
            pieces.append(span.text)
    return "".join(pieces)


def _alike(one: str, other: str) -> bool:
    return (one == _BREAK) == (other == _BREAK)


def _unwrapped(text: str) -> str:
    """One line for each paragraph, heading and list item."""
    text = "\n".join(" ".join(line.split()) for line in text.splitlines())
    edges = {edge for heading in outline(text).headings for edge in heading.line}

    def joint(match: re.Match[str]) -> str:
        start, end = match.span()
        if end - start > 1:
            return _BREAK
        apart = start in edges or end in edges or is_list_item(text[end : end + 8])
        return "\n" if apart else " "

    return re.sub("\n+", joint, text).strip()


def _gaps(old: list[str], new: list[str]) -> Iterator[_Gap]:
    left = right = 0
    for old_at, new_at in [*_pins(old, new), (len(old), len(new))]:
        if (left, right) != (old_at, new_at):
            yield from _compared(old, new, _Gap(left, old_at, right, new_at))
        left, right = old_at + 1, new_at + 1


def _pins(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """The longest chain, in order on both sides, of runs that each text has exactly once."""

    def unique(keys: list[str]) -> dict[tuple[str, ...], int]:
        runs = list(zip(*(keys[n:] for n in range(_PIN)), strict=False))
        counts = Counter(runs)
        return {run: at for at, run in enumerate(runs) if counts[run] == 1}

    in_new = unique(new)
    pairs = [(at, in_new[run]) for run, at in unique(old).items() if run in in_new]
    tails: list[int] = []
    lengths = []
    for _, at in pairs:
        length = bisect_left(tails, at)
        tails[length : length + 1] = [at]
        lengths.append(length)
    chain: list[tuple[int, int]] = []
    for pair, length in zip(reversed(pairs), reversed(lengths), strict=True):
        if length == len(tails) - len(chain) - 1:
            chain.append(pair)
    return chain[::-1]


def _compared(old: list[str], new: list[str], gap: _Gap) -> Iterator[_Gap]:
    left, left_end, right, right_end = _narrowed(old, new, gap)
    while left < left_end or right < right_end:
        ours = old[left : min(left_end, left + _WINDOW)]
        theirs = new[right : min(right_end, right + _WINDOW)]
        last = left + len(ours) == left_end and right + len(theirs) == right_end
        for step in Levenshtein.opcodes(ours, theirs):
            if step.tag != "equal":
                yield _Gap(
                    left + step.src_start,
                    left + step.src_end,
                    right + step.dest_start,
                    right + step.dest_end,
                )
            # The far end of a window is matched blind, so it is compared again with what follows.
            if not last and max(step.src_end, step.dest_end) > _WINDOW // 2:
                break
        left, right = left + step.src_end, right + step.dest_end


def _narrowed(old: list[str], new: list[str], gap: _Gap) -> _Gap:
    left, left_end, right, right_end = gap
    while left < left_end and right < right_end and old[left] == new[right]:
        left, right = left + 1, right + 1
    while left < left_end and right < right_end and old[left_end - 1] == new[right_end - 1]:
        left_end, right_end = left_end - 1, right_end - 1
    return _Gap(left, left_end, right, right_end)


def _readable(was: _Text, now: _Text, gaps: Iterator[_Gap]) -> Iterator[_Gap]:
    """Join changes that only a stray "of the" keeps apart."""
    joined: list[_Gap] = []
    for gap in gaps:
        while joined and _stray(was, now, joined[-1], gap):
            previous = joined.pop()
            gap = gap._replace(old=previous.old, new=previous.new)
        joined.append(gap)
    narrowed = (_narrowed(was.keys, now.keys, gap) for gap in joined)
    changes = [gap for gap in narrowed if gap.old < gap.old_end or gap.new < gap.new_end]
    floor = 0
    for index, gap in enumerate(changes, 1):
        ceiling = changes[index].old - 1 if index < len(changes) else len(was.keys)
        gap = _aligned(was, now, gap, gap.old - floor, ceiling - gap.old_end)
        floor = gap.old_end + 1
        yield gap


def _stray(was: _Text, now: _Text, before: _Gap, after: _Gap) -> bool:
    between = was.words(before.old_end, after.old)
    if between > _STRAY_WORDS:
        return False
    sizes = [max(was.words(g.old, g.old_end), now.words(g.new, g.new_end)) for g in (before, after)]
    if _BREAK in was.keys[before.old_end : after.old]:
        return min(sizes) > _STRAY_WORDS
    return 2 * between <= sum(sizes)


def _aligned(was: _Text, now: _Text, gap: _Gap, behind: int, ahead: int) -> _Gap:
    """Turn "The {+oil burns. The+} wick" into "{+The oil burns.+} The wick", given the room."""
    if gap.old < gap.old_end and gap.new < gap.new_end:
        return gap
    keys, start, end = (now.keys, *gap[2:]) if gap.old == gap.old_end else (was.keys, *gap[:2])
    low = high = 0
    while -low < behind and keys[start + low - 1] == keys[end + low - 1]:
        low -= 1
    while high < ahead and keys[start + high] == keys[end + high]:
        high += 1

    def merit(shift: int) -> tuple[bool, bool, int]:
        before = keys[start + shift - 1] if start + shift else _BREAK
        return before == _BREAK, before in (".", "!", "?"), -abs(shift)

    shift = max(range(low, high + 1), key=merit)
    return _Gap(*(edge + shift for edge in gap))


def _elided(span: Span, head: int, tail: int) -> Span:
    if span.kind != "same":
        return span
    words = list(re.finditer(r"\S+", span.text))
    if len(words) <= head + tail + _STRAY_WORDS:
        return span
    start, end = words[head].start(), words[len(words) - tail - 1].end()
    return Span("same", span.text[:start] + ELISION + span.text[end:])
