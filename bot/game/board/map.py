"""The board as data. It is stored in the journal, so a game outlives its map file."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from bot.game.board.pieces import Unit, UnitType, territory_of
from bot.game.board.spelling import index_names


@dataclass(frozen=True)
class Territory:
    """`navy_borders` is keyed by place: the id, or "stp/nc" and "stp/sc" where coasts differ.

    A navy in a `port` may convoy, as if it were at sea.
    """

    id: str
    name: str
    terrain: Literal["land", "sea", "coast"]
    aliases: tuple[str, ...] = ()
    centre: bool = False
    home: str | None = None
    army_borders: tuple[str, ...] = ()
    navy_borders: dict[str, tuple[str, ...]] = field(default_factory=dict)
    port: bool = False

    @property
    def carries_convoys(self) -> bool:
        return self.port or self.terrain == "sea"

    @property
    def coasts(self) -> tuple[str, ...]:
        """Such as ("nc", "sc"). Empty unless a navy here must be on one of several."""
        return tuple(place.partition("/")[2] for place in self.navy_borders if "/" in place)


@dataclass(frozen=True)
class Board:
    """`setups` maps a number of players to the countries that each of them holds.

    `adjectives` maps a country to its adjective. `impassable` names what no unit may enter.
    `positions` shape its picture. `not_honoured` has the lines of its file that have no effect.
    `first_year` is for a game whose turns are named by season.
    """

    name: str
    powers: tuple[str, ...]
    territories: dict[str, Territory]
    starting_units: tuple[Unit, ...]
    setups: dict[int, tuple[tuple[str, ...], ...]]
    victory_centres: int
    adjectives: dict[str, str] = field(default_factory=dict)
    impassable: tuple[str, ...] = ()
    positions: dict[str, tuple[float, float]] = field(default_factory=dict)
    not_honoured: tuple[str, ...] = ()
    first_year: int | None = None

    @cached_property
    def steps(self) -> dict[UnitType, dict[str, frozenset[str]]]:
        """For each type of unit: every place where it can stand, and the places one move away."""
        every = self.territories.values()
        return {
            "army": {t.id: frozenset(t.army_borders) for t in every if t.terrain != "sea"},
            "navy": {at: frozenset(to) for t in every for at, to in t.navy_borders.items()},
        }

    @cached_property
    def reach(self) -> dict[UnitType, dict[str, frozenset[str]]]:
        """As `steps`, but leading to territories, whatever the coast."""
        return {
            unit_type: {at: frozenset(map(territory_of, to)) for at, to in steps.items()}
            for unit_type, steps in self.steps.items()
        }

    @cached_property
    def neighbours(self) -> dict[str, frozenset[str]]:
        """The territories that touch each one, by land or by sea."""
        return {
            t.id: frozenset(t.army_borders).union(*(self.reach["navy"][p] for p in t.navy_borders))
            for t in self.territories.values()
        }

    @cached_property
    def spellings(self) -> dict[str, tuple[str, ...]]:
        """Every accepted way to write a territory, and the ids that it could mean."""
        return index_names({t.id: (t.name, *t.aliases) for t in self.territories.values()})

    @cached_property
    def first_words(self) -> frozenset[str]:
        return frozenset({"the", *(spelling.partition(" ")[0] for spelling in self.spellings)})

    @property
    def centres(self) -> list[str]:
        return [key for key, territory in self.territories.items() if territory.centre]

    def name_of(self, place: str) -> str:
        """Such as "Spain" or "Spain (nc)"."""
        territory, _, coast = place.partition("/")
        known = self.territories.get(territory)
        # An order on file may name a territory that has since been taken off the map.
        name = known.name if known else territory.capitalize()
        return f"{name} ({coast})" if coast else name
