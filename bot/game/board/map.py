"""The board as data. It is stored in the journal, so a game outlives its map file."""

from dataclasses import dataclass, field
from typing import Literal

from bot.game.board.pieces import Unit


@dataclass(frozen=True)
class Territory:
    """`navy_borders` is keyed by place: the id, or "stp/nc" and "stp/sc" where coasts differ."""

    id: str
    name: str
    terrain: Literal["land", "sea", "coast"]
    aliases: tuple[str, ...] = ()
    centre: bool = False
    home: str | None = None
    army_borders: tuple[str, ...] = ()
    navy_borders: dict[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class Board:
    """`setups` maps a number of players to the countries that each of them holds."""

    name: str
    powers: tuple[str, ...]
    territories: dict[str, Territory]
    starting_units: tuple[Unit, ...]
    setups: dict[int, tuple[tuple[str, ...], ...]]
    victory_centres: int
