"""Units, orders and what becomes of them. These are stored in the journal.

A place is a territory's id, with a coast after a slash where it has several: "stp/sc".
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from bot.game.notes import Note

# Any other is the name of a kind that a rule defines.
UnitType = Literal["army", "navy"] | str
Terrain = Literal["land", "sea", "any"]
Phase = Literal["movement", "retreat", "adjustment"]
OrderKind = Literal["hold", "move", "convoy", "support", "build", "disband", "waive"]

UNIT_WORDS: dict[str, UnitType] = {
    "a": "army",
    "army": "army",
    "f": "navy",
    "n": "navy",
    "fleet": "navy",
    "navy": "navy",
}


def territory_of(place: str) -> str:
    return place.partition("/")[0]


@dataclass(frozen=True, slots=True)
class Unit:
    power: str
    type: UnitType
    at: str


@dataclass(frozen=True, slots=True)
class UnitKind:
    """How a kind of unit moves, by `rule`. `range` is in territories."""

    name: str
    terrain: Terrain
    range: int = 1
    passes_over: bool = True
    rule: str | None = None


USUAL_KINDS = {"army": UnitKind("army", "land"), "navy": UnitKind("navy", "sea")}


@dataclass(frozen=True, slots=True)
class Strength:
    """What `rule` makes a unit worth before any support. The support that it gives counts 1."""

    value: int
    rule: str | None


@dataclass(frozen=True, slots=True)
class Dislodged:
    unit: Unit
    retreats: tuple[str, ...]


@dataclass(frozen=True)
class Position:
    """`owners` maps each owned centre to its power. `dislodged` are waiting to retreat."""

    units: tuple[Unit, ...] = ()
    owners: dict[str, str] = field(default_factory=dict)
    dislodged: tuple[Dislodged, ...] = ()

    @cached_property
    def occupants(self) -> dict[str, Unit]:
        """The unit in each occupied territory."""
        return {territory_of(unit.at): unit for unit in self.units}


@dataclass(frozen=True, slots=True)
class Order:
    """`origin` is the unit supported or convoyed. A waived build has an empty `at`.

    An order that a rule invents is a hold, and is `called` by its own words, such as "digs in".
    """

    power: str
    kind: OrderKind
    at: str
    unit_type: UnitType | None = None
    origin: str | None = None
    to: str | None = None
    via_convoy: bool = False
    called: str = ""
    # The referee's word on whether it succeeds.
    ruled: bool | None = None


@dataclass(frozen=True, slots=True)
class Outcome:
    """`given` is false for a default order. `why` explains a failure, or a dislodgement.

    `remarks` cite the working rules that bore on this unit, and speak of no other.
    """

    order: Order
    succeeded: bool
    why: Note | None = None
    given: bool = True
    dislodged: bool = False
    remarks: tuple[Note, ...] = ()


@dataclass(frozen=True, slots=True)
class Adjudication:
    """`dislodged` includes units destroyed at once; `position.dislodged` does not."""

    position: Position
    outcomes: tuple[Outcome, ...]
    dislodged: tuple[Unit, ...] = ()
