"""Which actions stand between BEGIN TRANSACTION and END TRANSACTION.

A transaction that is not wholly understood gives no action at all, and no question that "yes" could
answer, since that would file a part of it. Whether the game allows each action is decided later.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from sys import maxsize

from bot.game.notes import Note, note
from bot.language.reading import (
    Marker,
    Part,
    Reading,
    Sentence,
    Unclear,
    position,
)

_Position = tuple[int, int]


@dataclass(frozen=True)
class _Span:
    start: _Position
    end: _Position
    fault: Note | None = None


def _spans(markers: Iterable[Marker]) -> Iterator[_Span]:
    """A missing marker may be a misspelt one, so all that it could have enclosed is stopped."""
    start, depth, nested = (0, 0), 0, False
    for marker in markers:
        if marker.begins:
            start, nested = (start, True) if depth else (position(marker), False)
            depth += 1
        elif depth > 1:
            depth -= 1
        else:
            fault = note("transactions.nested") if nested else None
            yield _Span(
                start, position(marker), fault if depth else note("transactions.no_beginning")
            )
            start, depth = position(marker), 0
    if depth:
        yield _Span(start, (maxsize, 0), note("transactions.no_end"))


def _is_unknown(sentence: Sentence) -> bool:
    is_talk = sentence.outcome == "chat" and not sentence.idle and sentence.rule != "commented"
    return is_talk or sentence.outcome == "noted"


def with_transactions(reading: Reading) -> Reading:
    spans = list(_spans(reading.markers))
    if not spans:
        return reading
    starts = [span.start for span in spans]

    def place(part: Part) -> int | None:
        index = bisect_right(starts, position(part)) - 1
        return index if index >= 0 and position(part) < spans[index].end else None

    # Talk beside a lone marker is talk about transactions.
    parts: list[Part] = [*reading.understood, *reading.unclear, *reading.noted]
    meant = (
        set(map(place, parts)) | {index for index, span in enumerate(spans) if not span.fault}
    ) - {None}
    unknown = [
        Unclear(each.line, each.text, note("transactions.unknown_line"), offset=each.offset)
        for each in reading.sentences
        if _is_unknown(each) and place(each) in meant
    ]
    unclear = [
        replace(each, suggestion=None, best=()) if place(each) is not None else each
        for each in (*reading.unclear, *unknown)
    ]
    faults: dict[int | None, Note] = {i: span.fault for i, span in enumerate(spans) if span.fault}
    for each in sorted(unclear, key=position):
        if (index := place(each)) is not None:
            faults.setdefault(index, note("transactions.stopped", line=each.line))
    # A statement may give several actions, and is shown once.
    stopped = {
        (position(each), each.text): Unclear(each.line, each.text, fault, offset=each.offset)
        for each in reading.understood
        if (fault := faults.get(place(each)))
    }

    def judged(sentence: Sentence) -> Sentence:
        index = place(sentence)
        undone = sentence.outcome == "acted" or _is_unknown(sentence)
        is_stopped = undone and index in faults and index in meant
        return replace(sentence, outcome="asked", rule="transaction") if is_stopped else sentence

    return replace(
        reading,
        understood=tuple(
            replace(each, transaction=place(each))
            for each in reading.understood
            if place(each) not in faults
        ),
        unclear=tuple(sorted((*unclear, *stopped.values()), key=position)),
        noted=tuple(each for each in reading.noted if place(each) is None),
        sentences=tuple(map(judged, reading.sentences)),
    )
