"""What both games keep records of. These are stored in the journal: a new field needs a default."""

from dataclasses import asdict, dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Literal

from bot.game.actions import Change, Choice, Draft
from bot.game.actions.ballots import VoteCondition, VoteValue
from bot.game.actions.working import Attempt
from bot.game.board.pieces import Order
from bot.game.effects import DefineAttribute
from bot.game.notes import Note, note
from bot.game.rulebook.rules import Rule, Rulebook, numeric
from bot.game.rulebook.settings import Value
from bot.game.rulebook.stances import PrecedenceStatement
from bot.game.working.glossary import Glossary
from bot.game.working.records import FiledAttempt
from bot.game.working.tree import Exemption, SettingStatement, WorkingText

Status = Literal["pending", "open", "adopted", "rejected", "withdrawn", "vetoed"]


@dataclass(frozen=True)
class Person:
    """A `seat` is never reused. Mail goes to the first address."""

    seat: int
    name: str
    addresses: tuple[str, ...]
    waiting: bool = False


@dataclass(frozen=True)
class Agency:
    """`agent` may act for `player`. One with an `address` is not in the game themselves."""

    number: int
    player: str
    agent: str
    address: str | None = None


@dataclass(frozen=True)
class Deputy:
    number: int
    name: str
    address: str


@dataclass(frozen=True)
class Law:
    """`ties` maps a setting or an attribute to the number of the rule that grants it."""

    rulebook: Rulebook
    settings: dict[str, Value]
    ties: dict[str, str]
    attributes: dict[str, DefineAttribute] = field(default_factory=dict)
    # By rule, as compiled when it was enacted.
    working: dict[str, tuple[WorkingText, ...]] = field(default_factory=dict)
    # What those same rules say about precedence, read at the same time.
    stances: dict[str, tuple[PrecedenceStatement, ...]] = field(default_factory=dict)

    @property
    def works(self) -> bool:
        return bool(self.settings.get("working_rules"))

    def working_in(self, rule: str) -> tuple[WorkingText, ...]:
        return self.working.get(rule, ()) if self.works else ()

    def working_texts(self) -> list[tuple[str, WorkingText]]:
        """By rule number, then by position."""
        rules = sorted(self.working, key=numeric)
        return [(rule, text) for rule in rules for text in self.working_in(rule)]

    @cached_property
    def has_mechanics(self) -> bool:
        """Whether any working sentence does more than state a setting or what is so anyway."""
        texts = (text for texts in self.working.values() for text in texts)
        return not all(isinstance(text.provision, SettingStatement | Exemption) for text in texts)

    @cached_property
    def glossary(self) -> Glossary:
        return Glossary(self.attributes, (text.provision for _, text in self.working_texts()))

    @property
    def numbers(self) -> dict[str, DefineAttribute]:
        """The `attributes`, with those that working sentences define."""
        return self.glossary.numbers


@dataclass(frozen=True)
class Amendment:
    before: Rule | None
    after: Rule


@dataclass(frozen=True)
class DependentVote:
    """A vote that is worked out at the count. Its names and numbers have been checked."""

    then: VoteValue
    condition: VoteCondition | None = None
    otherwise: VoteValue = "abstain"
    kind: Literal["dependent_vote"] = "dependent_vote"


Basis = Literal["stated", "followed", "silent", "no_voter", "circle", "unsettled"]


@dataclass(frozen=True)
class VoteWorking:
    """What a dependent vote came to, and why. `met` is whether its condition held."""

    choice: Choice
    why: Basis
    met: bool | None = None


@dataclass(frozen=True)
class Tally:
    """All that is needed to repeat a count. `votes` and `weights` are empty if votes are secret.

    `weights` has all who may vote, and `abstaining` includes those of them who were silent.
    `votes` are as they counted: `dependent` has those that were cast otherwise, and `workings` how
    each was worked out. `index` is the adoption index, if rules had power. Tallies of one `era`
    were counted together. `barred` had voted, and might no longer vote at the count.
    """

    in_favour: int
    against: int
    abstaining: int
    voters: int
    unanimous: bool
    threshold: str
    quorum: int
    passed: bool
    votes: dict[str, Choice] = field(default_factory=dict)
    weights: dict[str, int] = field(default_factory=dict)
    dependent: dict[str, DependentVote] = field(default_factory=dict)
    workings: dict[str, VoteWorking] = field(default_factory=dict)
    index: str | None = None
    quorum_share: str | None = None
    era: int | None = None
    barred: tuple[str, ...] = ()

    @property
    def reasons(self) -> list[Note]:
        return [note("guidance.vote_not_counted", name=name) for name in self.barred] + [
            note("votes.worked_out", name=name, vote=asdict(self.dependent[name]), **asdict(how))
            for name, how in self.workings.items()
        ]

    @property
    def silent(self) -> list[str]:
        return [player for player in self.weights if player not in self.votes]

    @property
    def abstained(self) -> int:
        """The weight of the abstentions that were cast."""
        return self.abstaining - sum(self.weights[player] for player in self.silent)


@dataclass(frozen=True)
class Proposal:
    """Public from the moment that it has a number; an anonymous one has no `author`.

    `changes` is what adoption will do: the draft's changes, completed with the rule text in
    `rider`. `reviewed` means that the referee has said what its prose does.
    """

    number: int
    draft: Draft
    changes: tuple[Change, ...]
    rider: str = ""
    author: str | None = None
    status: Status = "pending"
    revision: int = 0
    reviewed: bool = False
    rule_number: str | None = None
    tally: Tally | None = None
    enacted: bool = False
    amendments: tuple[Amendment, ...] = ()
    remarks: tuple[Note, ...] = ()
    coauthors: tuple[str, ...] = ()


@dataclass(frozen=True)
class Task:
    """An item on the referee's to-do list, closed by settling its `proposal` or its `settings`."""

    number: int
    what: Note
    proposal: int | None = None
    settings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Draw:
    """A finished draw: `commitment` was published first, and `secret` with the result."""

    commitment: str
    secret: str
    data: str
    sides: tuple[int, ...]
    numbers: tuple[int, ...]


@dataclass(frozen=True)
class Notice:
    """Something announced. An `urgent` one is posted at once, and not only in the next report."""

    what: Note
    at: datetime
    era: int
    urgent: bool = True
    details: tuple[Note, ...] = ()
    amendments: tuple[Amendment, ...] = ()
    draw: Draw | None = None


@dataclass(frozen=True)
class Win:
    winners: tuple[str, ...]
    why: Note


@dataclass(frozen=True)
class Halt:
    """Why a game was stopped for its referee, and when."""

    cause: Literal["restore", "clock"]
    at: datetime


HoldReason = Literal["proof", "grave", "revealing", "which_turn", "author", "stale"]


@dataclass(frozen=True)
class Hold:
    """Part of a letter that waits for `confirm`, or for the referee.

    `items` index the letter's actions, and `lines` show them. It is meant for `period`.
    """

    reference: str
    address: str | None
    reason: HoldReason
    arrived_at: datetime
    period: int
    items: tuple[int, ...]
    lines: tuple[str, ...]
    sequence: int = 0

    @property
    def for_referee(self) -> bool:
        return self.reason in ("author", "stale")


@dataclass(frozen=True)
class Ballot:
    proposal: int
    choice: Choice
    kind: Literal["ballot"] = "ballot"


@dataclass(frozen=True)
class Candidature:
    post: str
    kind: Literal["candidature"] = "candidature"


@dataclass(frozen=True)
class Nomination:
    """It is kept in the nominee's file."""

    post: str
    by: str
    kind: Literal["nomination"] = "nomination"


@dataclass(frozen=True)
class Ranking:
    post: str
    candidates: tuple[str, ...]
    kind: Literal["ranking"] = "ranking"


@dataclass(frozen=True)
class FiledOrder:
    """An order from a plug-in has its `custom` name, `text` and `words`; the unit then holds.

    So does one whose order is an `attempt` at what a working rule defines.
    """

    order: Order
    custom: str | None = None
    text: str = ""
    words: dict[str, str] = field(default_factory=dict)
    attempt: Attempt | None = None
    kind: Literal["order"] = "order"


@dataclass(frozen=True)
class SecretProposal:
    draft: Draft
    changes: tuple[Change, ...]
    rider: str
    kind: Literal["proposal"] = "proposal"


@dataclass(frozen=True)
class Flag:
    name: Literal["ready", "draw"]
    kind: Literal["flag"] = "flag"


@dataclass(frozen=True)
class OrdersAhead:
    """For a phase that has not opened, in order of preference."""

    occasion: Literal["retreat", "build", "disband"]
    orders: tuple[Order, ...]
    kind: Literal["ahead"] = "ahead"


@dataclass(frozen=True)
class Concession:
    """`to` is a country. With none, it is to whoever is left."""

    to: str | None
    kind: Literal["concession"] = "concession"


@dataclass(frozen=True)
class CountryPreference:
    countries: tuple[str, ...]
    kind: Literal["preference"] = "preference"


Item = (
    Ballot
    | DependentVote
    | Candidature
    | Nomination
    | Ranking
    | FiledOrder
    | SecretProposal
    | Flag
    | FiledAttempt
    | OrdersAhead
    | Concession
    | CountryPreference
)


@dataclass(frozen=True)
class Entry:
    """The latest word on one slot of a player's file. No `item` means that it was taken back."""

    # Tells the store which field names the type, so that it need not try each.
    item: Item | None = field(metadata={"discriminator": "kind"})
    at: datetime
    sequence: int = 0

    @property
    def arrival(self) -> tuple[datetime, int]:
        return self.at, self.sequence
