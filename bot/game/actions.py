"""What people ask for by mail. Names and numbers are as written; the game checks them.

A reference to a proposal is a number with no prefix, revision or leading zeros, or a title.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Literal

from bot.game.effects import Effect
from bot.game.rulebook.changes import Freeform, RuleChange

Kind = Literal["nomic", "dipnomicy"]
Choice = Literal["for", "against", "abstain"]
Change = RuleChange | Effect | Freeform


class Action:
    """Anything that a letter asks for."""


@dataclass(frozen=True)
class Join(Action):
    name: str | None = None


@dataclass(frozen=True)
class Forfeit(Action):
    pass


@dataclass(frozen=True)
class Draft:
    """A proposal as written. `text` keeps its comments. "all" in `conflicts` means every other."""

    title: str | None
    text: str
    changes: tuple[Change, ...]
    depends: tuple[str, ...] = ()
    conflicts: tuple[str, ...] = ()


@dataclass(frozen=True)
class Propose(Action):
    draft: Draft


@dataclass(frozen=True)
class Repropose(Action):
    """Submit an earlier proposal again, unchanged."""

    proposal: str


@dataclass(frozen=True)
class Revise(Action):
    """With no `proposal`, the author's only pending one."""

    proposal: str | None
    draft: Draft


@dataclass(frozen=True)
class Withdraw(Action):
    proposal: str | None


@dataclass(frozen=True)
class Vote(Action):
    """`proposal` may be "all", less those in `excluding`."""

    proposal: str
    vote: Choice
    excluding: tuple[str, ...] = ()


@dataclass(frozen=True)
class Stand(Action):
    post: str | None


@dataclass(frozen=True)
class StandDown(Action):
    """Withdraw a Candidature."""

    post: str | None


@dataclass(frozen=True)
class Resign(Action):
    post: str | None


@dataclass(frozen=True)
class Rank(Action):
    post: str | None
    ranking: tuple[str, ...]


@dataclass(frozen=True)
class CallJudgment(Action):
    statement: str


@dataclass(frozen=True)
class Judge(Action):
    number: int | None
    answer: str
    reasons: str = ""


@dataclass(frozen=True)
class Transfer(Action):
    """`source` is one of the sender's countries, where they hold several."""

    attribute: str
    amount: int
    to: str
    source: str | None = None


@dataclass(frozen=True)
class WrittenOrder(Action):
    """An order with its places as written, and a coast after a slash: "St Petersburg/sc".

    `origin` is the unit supported or convoyed. A support with no `to` is a support to hold. A
    retreat is a move. Only a waived build has no `at`.
    """

    order: Literal["hold", "move", "convoy", "support", "build", "disband", "waive"]
    at: str | None
    origin: str | None = None
    to: str | None = None
    unit_type: Literal["army", "navy"] | None = None
    via_convoy: bool = False


@dataclass(frozen=True)
class UnknownOrder(Action):
    """A unit told to do something that the bot has no word for. It goes to the referee."""

    at: str
    text: str


@dataclass(frozen=True)
class Ready(Action):
    ready: bool = True


@dataclass(frozen=True)
class AgreeToDraw(Action):
    agree: bool = True


@dataclass(frozen=True)
class Custom(Action):
    """An action or order that a plug-in's grammar read. `words` maps its rules' names to text."""

    name: str
    text: str
    words: dict[str, str] = field(default_factory=dict)


class AboutIdentity(Action):
    """Concerns who the sender is, not the game."""


@dataclass(frozen=True)
class Confirm(AboutIdentity):
    code: str | None = None


@dataclass(frozen=True)
class Disown(AboutIdentity):
    """With no `message`, the one whose receipt this answers."""

    message: str | None = None


@dataclass(frozen=True)
class NewKey(AboutIdentity):
    pass


@dataclass(frozen=True)
class SetAddress(AboutIdentity):
    address: str
    how: Literal["add", "change", "remove"]


@dataclass(frozen=True)
class Query(Action):
    """`about` holds the rule or proposal numbers that the topic takes."""

    topic: Literal[
        "help",
        "status",
        "rules",
        "rule",
        "history",
        "proposal",
        "settings",
        "precedence",
        "picture",
        "missing",
        "preview",
        "todo",
        "held",
    ]
    about: tuple[str, ...] = ()


class Command(Action):
    """Only the referee may give one."""


@dataclass(frozen=True)
class StartGame(Command):
    pass


@dataclass(frozen=True)
class ChooseMap(Command):
    name: str


@dataclass(frozen=True)
class StopClock(Command):
    """Also "pause"."""


@dataclass(frozen=True)
class StartClock(Command):
    """Also "resume"."""


@dataclass(frozen=True)
class SetClock(Command):
    """`nday` is a number or a name."""

    nweek: int | None
    nday: str


@dataclass(frozen=True)
class MoveDeadline(Command):
    """Either `to` or `by`. With `keep_time`, `to` gave a date alone."""

    to: datetime | None = None
    by: timedelta | None = None
    keep_time: bool = False


@dataclass(frozen=True)
class ResolveTurn(Command):
    turn: int
    phase: Literal["movement", "retreat", "adjustment"] | None = None


@dataclass(frozen=True)
class PublishReport(Command):
    """Release a report that is waiting for review."""

    turn: int | None = None


@dataclass(frozen=True)
class Veto(Command):
    """A numbered `proposal`, or the unpublished one of a player or country, its `author`."""

    proposal: str | None = None
    author: str | None = None
    reason: str = ""


@dataclass(frozen=True)
class Clarify(Command):
    text: str
    rule: str | None = None


@dataclass(frozen=True)
class NumberRule(Command):
    """Give `number` to an existing `rule`, or to the rule that `proposal` makes."""

    number: str
    rule: str | None = None
    proposal: str | None = None


@dataclass(frozen=True)
class RollBack(Command):
    turn: int


@dataclass(frozen=True)
class UndoRollBack(Command):
    pass


@dataclass(frozen=True)
class ReplacePlayer(Command):
    """`leaving` is a player or a country. With no `joining`, whoever has waited longest."""

    leaving: str
    joining: str | None = None


@dataclass(frozen=True)
class Decree(Command):
    """Any instruction that a proposal could carry, carried out now."""

    changes: tuple[RuleChange | Effect, ...]


@dataclass(frozen=True)
class AttachEffects(Command):
    proposal: str
    changes: tuple[RuleChange | Effect, ...]


@dataclass(frozen=True)
class MarkTextOnly(Command):
    proposal: str


@dataclass(frozen=True)
class KeepSetting(Command):
    """Answers the question that a changed rule raises; `rule` is what grants the setting now."""

    setting: str
    rule: str | None = None


@dataclass(frozen=True)
class CloseTask(Command):
    number: int


@dataclass(frozen=True)
class ActFor(Command):
    player: str
    actions: tuple[Action, ...]


@dataclass(frozen=True)
class VoidMessage(Command):
    """`message` is the reference on a receipt, such as "M3F9A2C1B", or a Message-ID."""

    message: str


@dataclass(frozen=True)
class RuleOnMessage(Command):
    """Accept or discard a held message. `author` says whose it is, where the bot could not tell."""

    message: str
    accept: bool
    author: str | None = None


@dataclass(frozen=True)
class RollDice(Command):
    count: int
    sides: int
    purpose: str = ""
