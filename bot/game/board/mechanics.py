"""The adjudicator's switches, each the setting of the same name, and its kinds of unit."""

from dataclasses import dataclass
from typing import Any, Literal, get_args, get_type_hints

from bot.game.board.pieces import UnitKind
from bot.game.notes import Note, note


@dataclass(frozen=True, slots=True)
class Mechanics:
    """The defaults are Dipnomicy's initial rules."""

    support: bool = False
    cut_support: bool = False
    dislodgement: Literal["off", "destroy", "retreat"] = "off"
    no_swapping: bool = False
    convoy_disruption: bool = False
    convoy_from_coast: bool = True
    capture: Literal["off", "each_turn", "each_second_turn"] = "off"
    builds: Literal["off", "home", "any"] = "off"
    disbands: bool = False
    # Those that working rules define or alter.
    kinds: tuple[UnitKind, ...] = ()

    def switches(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in SWITCHES}


SWITCHES = {name: sort for name, sort in get_type_hints(Mechanics).items() if name != "kinds"}

CLASSIC = Mechanics(
    support=True,
    cut_support=True,
    dislodgement="retreat",
    no_swapping=True,
    convoy_disruption=True,
    convoy_from_coast=False,
    capture="each_second_turn",
    builds="home",
    disbands=True,
)


def conflict(mechanics: Mechanics) -> Note | None:
    """Why the adjudicator cannot play by these mechanics.

    Every combination of the switches is defined (docs/maps.md says how), so that players can vote
    them in in any order. What is left to refuse is a value that a switch does not have.
    """
    for setting, kind in SWITCHES.items():
        value, choices = getattr(mechanics, setting), get_args(kind) or (True, False)
        if value not in choices:
            words = list(get_args(kind)) or ["on", "off"]
            return note("board.no_such_mechanic", name=setting, value=str(value), choices=words)
    return None
