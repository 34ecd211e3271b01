"""What a plug-in is made of. Plug-ins import these from `bot.plugin`.

A plug-in answers with ordinary effects, which are what the journal records, so a game still opens
after the plug-in has been removed.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from bot.game.actions import Kind
from bot.game.board.pieces import Unit
from bot.game.effects import Effect
from bot.game.rulebook.settings import Setting, Value


class Declined(Exception):
    """Raised by a plug-in, with the sentence that the player is to read."""


@dataclass(frozen=True)
class Call:
    """A player's use of a new action or order, with public facts about the game.

    `words` maps each rule of its grammar to the text matched. `unit` is the one ordered.
    """

    player: str
    countries: tuple[str, ...]
    words: Mapping[str, str]
    settings: Mapping[str, Value]
    balances: Mapping[str, Mapping[str, int]]
    units: tuple[Unit, ...] = ()
    owners: Mapping[str, str] = field(default_factory=dict)
    unit: Unit | None = None


@dataclass(frozen=True)
class NewAction:
    """`grammar` is Lark, with a rule `start`. It works only while the switch `setting` is on."""

    name: str
    grammar: str
    setting: str
    carry_out: Callable[[Call], Iterable[Effect]]


@dataclass(frozen=True)
class NewOrder(NewAction):
    """Secret until the moves resolve. The grammar's rule `unit` is where the unit stands.

    The unit holds, and `carry_out` runs after the moves unless it was dislodged.
    """


@dataclass(frozen=True)
class Plugin:
    kinds: tuple[Kind, ...] = ("nomic", "dipnomicy")
    settings: tuple[Setting, ...] = ()
    actions: tuple[NewAction, ...] = ()
