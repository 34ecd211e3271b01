"""Which symbol stands for each kind of unit, and each state of a territory, that rules define."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from zlib import crc32

from bot.game.board.pieces import USUAL_KINDS, Unit

_SYMBOLS = 6


@dataclass(frozen=True)
class Invented:
    """`kinds` and `states` give each name a number. `marked` has the states of each territory."""

    kinds: dict[str, int]
    states: dict[str, int]
    marked: Mapping[str, Sequence[str]]


def invented(units: Iterable[Unit], marked: Mapping[str, Sequence[str]]) -> Invented:
    kinds = {unit.type for unit in units} - USUAL_KINDS.keys()
    states = {state for held in marked.values() for state in held}
    return Invented(_numbered(kinds), _numbered(states), marked)


def _numbered(names: set[str]) -> dict[str, int]:
    """By the name itself, so that its symbol seldom changes as others come and go."""
    free = list(range(max(_SYMBOLS, len(names))))
    numbers = {}
    for name in sorted(names):
        wanted = crc32(name.encode()) % _SYMBOLS
        numbers[name] = wanted if wanted in free else free[0]
        free.remove(numbers[name])
    return numbers
