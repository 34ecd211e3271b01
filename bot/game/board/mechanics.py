"""The adjudicator's switches. Each field is the setting of the same name."""

from dataclasses import dataclass
from typing import Literal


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
