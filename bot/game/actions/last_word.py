"""The referee's commands about a report, private words, secret rolls and copies of submissions."""

from dataclasses import dataclass

from bot.game.actions import Command, WrittenOrder
from bot.game.effects import Effect
from bot.game.rulebook.changes import RuleChange


@dataclass(frozen=True)
class RuleOnOrder(Command, json_kind="rule_on_order"):
    """With no `order`, whatever is ordered `at` that place, or the invented order `called` so."""

    at: str
    succeeds: bool
    order: WrittenOrder | None = None
    reason: str = ""
    called: str | None = None


@dataclass(frozen=True)
class AfterMoves(Command, json_kind="after_moves"):
    """A decree that waits until the orders of this phase have been carried out."""

    changes: tuple[RuleChange | Effect, ...]


@dataclass(frozen=True)
class Tell(Command, json_kind="tell"):
    """`player` may be a country."""

    player: str
    text: str


@dataclass(frozen=True)
class RollSecretly(Command, json_kind="roll_secretly"):
    count: int
    sides: int
    purpose: str = ""


@dataclass(frozen=True)
class RevealRolls(Command, json_kind="reveal_rolls"):
    pass


@dataclass(frozen=True)
class ChooseCopies(Command, json_kind="choose_copies"):
    """One digest of submissions a day, or a copy of each."""

    daily: bool
