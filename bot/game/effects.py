"""What a proposal or the referee can change besides the text of the rules.

Names and values are as the author wrote them; the game checks them. These are stored in the
journal: `kind` tells them apart, and a new field needs a default.
"""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class SetSetting:
    """The setting "preset" stands for several. `rule` ties it to a rule other than the default."""

    setting: str
    value: str
    rule: str | None = None
    kind: Literal["set"] = "set"


@dataclass(frozen=True)
class DefineAttribute:
    """`income` is paid each turn or nweek, and `reward` to the author of an adopted proposal."""

    attribute: str
    held_by: Literal["player", "country", "unit", "territory", "game"] = "player"
    minimum: int | None = 0
    maximum: int | None = None
    default: int = 0
    income: int = 0
    reward: int = 0
    transferable: bool = True
    kind: Literal["define_attribute"] = "define_attribute"


@dataclass(frozen=True)
class RemoveAttribute:
    attribute: str
    kind: Literal["remove_attribute"] = "remove_attribute"


@dataclass(frozen=True)
class SetAttribute:
    """No `holder` means everyone. With `relative`, the amount is added."""

    attribute: str
    holder: str | None
    amount: int
    relative: bool = False
    kind: Literal["set_attribute"] = "set_attribute"


@dataclass(frozen=True)
class SetState:
    """`holder` is a player, a country, a territory or a state of the game, as the weather is."""

    holder: str
    state: str
    kind: Literal["set_state"] = "set_state"


@dataclass(frozen=True)
class DeclareWinners:
    winners: tuple[str, ...]
    kind: Literal["declare_winners"] = "declare_winners"


@dataclass(frozen=True)
class CreatePost:
    """`term` is in nweeks."""

    post: str
    term: int | None = None
    kind: Literal["create_post"] = "create_post"


@dataclass(frozen=True)
class AbolishPost:
    post: str
    kind: Literal["abolish_post"] = "abolish_post"


@dataclass(frozen=True)
class SetTerm:
    post: str
    term: int | None
    kind: Literal["set_term"] = "set_term"


@dataclass(frozen=True)
class SetHolder:
    post: str
    holder: str | None
    kind: Literal["set_holder"] = "set_holder"


@dataclass(frozen=True)
class AddTerritory:
    name: str
    terrain: Literal["land", "sea", "coast"]
    borders: tuple[str, ...]
    abbreviation: str | None = None
    centre: bool = False
    kind: Literal["add_territory"] = "add_territory"


@dataclass(frozen=True)
class RemoveTerritory:
    territory: str
    kind: Literal["remove_territory"] = "remove_territory"


@dataclass(frozen=True)
class SetBorder:
    """With no `unit_type`, for each kind of unit that can stand on both sides."""

    one: str
    other: str
    present: bool
    unit_type: Literal["army", "navy"] | None = None
    kind: Literal["set_border"] = "set_border"


@dataclass(frozen=True)
class SetCentre:
    territory: str
    present: bool
    home: str | None = None
    kind: Literal["set_centre"] = "set_centre"


@dataclass(frozen=True)
class AddUnit:
    power: str
    unit_type: Literal["army", "navy"] | str
    at: str
    kind: Literal["add_unit"] = "add_unit"


@dataclass(frozen=True)
class MoveUnit:
    at: str
    to: str
    kind: Literal["move_unit"] = "move_unit"


@dataclass(frozen=True)
class RemoveUnit:
    at: str
    kind: Literal["remove_unit"] = "remove_unit"


@dataclass(frozen=True)
class SetOwner:
    territory: str
    power: str | None
    kind: Literal["set_owner"] = "set_owner"


AttributeEffect = DefineAttribute | RemoveAttribute | SetAttribute
PostEffect = CreatePost | AbolishPost | SetTerm | SetHolder
MapEffect = AddTerritory | RemoveTerritory | SetBorder | SetCentre
BoardEffect = MapEffect | AddUnit | MoveUnit | RemoveUnit | SetOwner
Effect = SetSetting | SetState | DeclareWinners | AttributeEffect | PostEffect | BoardEffect
