"""What people ask for by mail. Names and numbers are as written; the game checks them.

A reference to a proposal is a number with no prefix, revision or leading zeros, or a title.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import ClassVar, Literal

from bot.game.effects import Effect
from bot.game.rulebook.changes import Freeform, RuleChange

Kind = Literal["nomic", "dipnomicy"]
Choice = Literal["for", "against", "abstain"]
Change = RuleChange | Effect | Freeform


class Action:
    """Anything that a letter asks for. `json_kind` is its kind in `parse --json`, for good."""

    json_kind: ClassVar[str]

    def __init_subclass__(cls, json_kind: str = "") -> None:
        cls.json_kind = json_kind


@dataclass(frozen=True)
class Join(Action, json_kind="join"):
    name: str | None = None


@dataclass(frozen=True)
class Forfeit(Action, json_kind="forfeit"):
    pass


Role = Literal["instruction", "text", "note", "prose"]


@dataclass(frozen=True)
class Piece:
    """What a stretch of a draft's text was read as. "text" is a rule's, old or new."""

    role: Role
    start: int
    end: int


@dataclass(frozen=True)
class Draft:
    """A proposal as written. `text` keeps its comments. "all" in `conflicts` means every other.

    `headers` are lines such as "Adoption index: 3.0", as names and values. `citations` pairs rule
    numbers with the titles that the author gave for them.
    """

    title: str | None
    text: str
    changes: tuple[Change, ...]
    depends: tuple[str, ...] = ()
    conflicts: tuple[str, ...] = ()
    headers: tuple[tuple[str, str], ...] = ()
    citations: tuple[tuple[str, str], ...] = ()
    pieces: tuple[Piece, ...] = ()

    def revising(self, earlier: "Draft") -> "Draft":
        """What a proposal becomes when this revises it. The reader's patches know otherwise."""
        return self


@dataclass(frozen=True)
class Propose(Action, json_kind="propose"):
    draft: Draft


@dataclass(frozen=True)
class Repropose(Action, json_kind="repropose"):
    """Submit an earlier proposal again, unchanged."""

    proposal: str


@dataclass(frozen=True)
class Revise(Action, json_kind="revise"):
    """With no `proposal`, the author's only pending one.

    The changes of a `patch` are edits to that proposal's text: see `Draft.revising`.
    """

    proposal: str | None
    draft: Draft
    patch: bool = False


@dataclass(frozen=True)
class Withdraw(Action, json_kind="withdraw"):
    proposal: str | None


@dataclass(frozen=True)
class Vote(Action, json_kind="vote"):
    """`proposal` may be "all", less those in `excluding`."""

    proposal: str
    vote: Choice
    excluding: tuple[str, ...] = ()


@dataclass(frozen=True)
class Stand(Action, json_kind="stand"):
    post: str | None


@dataclass(frozen=True)
class StandDown(Action, json_kind="stand_down"):
    """Withdraw a Candidature."""

    post: str | None


@dataclass(frozen=True)
class Resign(Action, json_kind="resign"):
    post: str | None


@dataclass(frozen=True)
class Rank(Action, json_kind="rank"):
    post: str | None
    ranking: tuple[str, ...]


@dataclass(frozen=True)
class CallJudgment(Action, json_kind="call_judgment"):
    statement: str


@dataclass(frozen=True)
class Judge(Action, json_kind="judge"):
    number: int | None
    answer: str
    reasons: str = ""


@dataclass(frozen=True)
class Transfer(Action, json_kind="transfer"):
    """`source` is one of the sender's countries, where they hold several."""

    attribute: str
    amount: int
    to: str
    source: str | None = None


@dataclass(frozen=True)
class WrittenOrder(Action, json_kind="order"):
    """An order with its places as written, and a coast after a slash: "St Petersburg/sc".

    `origin` is the unit supported or convoyed. A support with no `to` is a support to hold. A
    retreat is a move. Only a waived build has no `at`.
    """

    order: Literal["hold", "move", "convoy", "support", "build", "disband", "waive"]
    at: str | None
    origin: str | None = None
    to: str | None = None
    unit_type: Literal["army", "navy"] | str | None = None
    via_convoy: bool = False


@dataclass(frozen=True)
class UnknownOrder(Action, json_kind="unknown_order"):
    """A unit told to do something that the bot has no word for. It goes to the referee."""

    at: str
    text: str


@dataclass(frozen=True)
class Ready(Action, json_kind="ready"):
    ready: bool = True


@dataclass(frozen=True)
class AgreeToDraw(Action, json_kind="agree_to_draw"):
    agree: bool = True


@dataclass(frozen=True)
class Custom(Action, json_kind="custom"):
    """An action or order that a plug-in's grammar read. `words` maps its rules' names to text."""

    name: str
    text: str
    words: dict[str, str] = field(default_factory=dict)


class AboutIdentity(Action):
    """Concerns who the sender is, not the game."""


@dataclass(frozen=True)
class Confirm(AboutIdentity, json_kind="confirm"):
    code: str | None = None


@dataclass(frozen=True)
class Disown(AboutIdentity, json_kind="disown"):
    """With no `message`, the one whose receipt this answers."""

    message: str | None = None


@dataclass(frozen=True)
class NewKey(AboutIdentity, json_kind="new_key"):
    pass


@dataclass(frozen=True)
class SetAddress(AboutIdentity, json_kind="set_address"):
    address: str
    how: Literal["add", "change", "remove"]


@dataclass(frozen=True)
class Query(Action, json_kind="query"):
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
        "actions",
        "recipes",
        "try",
    ]
    about: tuple[str, ...] = ()


@dataclass(frozen=True)
class TryText(Query, json_kind="try"):
    """`text` is a rule's own words, or else instructions. `changes` is it read as the latter."""

    topic: Literal["try"] = "try"
    text: str = ""
    changes: tuple[Change, ...] = ()


class Command(Action):
    """Only the referee may give one."""


@dataclass(frozen=True)
class StartGame(Command, json_kind="start_game"):
    pass


@dataclass(frozen=True)
class ChooseMap(Command, json_kind="choose_map"):
    name: str


@dataclass(frozen=True)
class StopClock(Command, json_kind="stop_clock"):
    """Also "pause"."""


@dataclass(frozen=True)
class StartClock(Command, json_kind="start_clock"):
    """Also "resume"."""


@dataclass(frozen=True)
class SetClock(Command, json_kind="set_clock"):
    """`nday` is a number or a name."""

    nweek: int | None
    nday: str


@dataclass(frozen=True)
class MoveDeadline(Command, json_kind="move_deadline"):
    """Either `to` or `by`. With `keep_time`, `to` gave a date alone."""

    to: datetime | None = None
    by: timedelta | None = None
    keep_time: bool = False


@dataclass(frozen=True)
class ResolveTurn(Command, json_kind="resolve_turn"):
    turn: int
    phase: Literal["movement", "retreat", "adjustment"] | None = None


@dataclass(frozen=True)
class PublishReport(Command, json_kind="publish_report"):
    """Release a report that is waiting for review."""

    turn: int | None = None


@dataclass(frozen=True)
class Veto(Command, json_kind="veto"):
    """A numbered `proposal`, or the unpublished one of a player or country, its `author`."""

    proposal: str | None = None
    author: str | None = None
    reason: str = ""


@dataclass(frozen=True)
class Clarify(Command, json_kind="clarify"):
    text: str
    rule: str | None = None


@dataclass(frozen=True)
class NumberRule(Command, json_kind="number_rule"):
    """Give `number` to an existing `rule`, or to the rule that `proposal` makes."""

    number: str
    rule: str | None = None
    proposal: str | None = None


@dataclass(frozen=True)
class RollBack(Command, json_kind="roll_back"):
    turn: int


@dataclass(frozen=True)
class UndoRollBack(Command, json_kind="undo_roll_back"):
    pass


@dataclass(frozen=True)
class ReplacePlayer(Command, json_kind="replace_player"):
    """`leaving` is a player or a country. With no `joining`, whoever has waited longest."""

    leaving: str
    joining: str | None = None


@dataclass(frozen=True)
class Decree(Command, json_kind="decree"):
    """Any instruction that a proposal could carry, carried out now."""

    changes: tuple[RuleChange | Effect, ...]


@dataclass(frozen=True)
class AttachEffects(Command, json_kind="attach_effects"):
    proposal: str
    changes: tuple[RuleChange | Effect, ...]


@dataclass(frozen=True)
class MarkTextOnly(Command, json_kind="mark_text_only"):
    proposal: str


@dataclass(frozen=True)
class KeepSetting(Command, json_kind="keep_setting"):
    """Answers the question that a changed rule raises; `rule` is what grants the setting now."""

    setting: str
    rule: str | None = None


@dataclass(frozen=True)
class CloseTask(Command, json_kind="close_task"):
    number: int


@dataclass(frozen=True)
class ActFor(Command, json_kind="act_for"):
    player: str
    actions: tuple[Action, ...]


@dataclass(frozen=True)
class VoidMessage(Command, json_kind="void_message"):
    """`message` is the reference on a receipt, such as "M3F9A2C1B", or a Message-ID."""

    message: str


@dataclass(frozen=True)
class RuleOnMessage(Command, json_kind="rule_on_message"):
    """Accept or discard a held message. `author` says whose it is, where the bot could not tell."""

    message: str
    accept: bool
    author: str | None = None


@dataclass(frozen=True)
class RollDice(Command, json_kind="roll_dice"):
    count: int
    sides: int
    purpose: str = ""
