"""The state that both games share, and the events that make it.

The journal is the game. A state is never mutated: `event.apply(state)` gives the next one. Events
record outcomes, so `apply` decides nothing, and a later release replays the same history. An
event's `stored_as` and its fields are fixed once released; its class may be renamed.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, ClassVar, Literal, Self, TypeVar

from bot.game.actions import Kind
from bot.game.board.map import Board
from bot.game.board.pieces import Position
from bot.game.correspondence import Digest, Excerpt, QuestionedLetter
from bot.game.notes import Refusal
from bot.game.records import (
    Agency,
    Deputy,
    Entry,
    Halt,
    Hold,
    Law,
    Notice,
    Person,
    Proposal,
    SecretProposal,
    Task,
    Win,
)
from bot.game.rulebook.settings import SETTINGS, Value
from bot.game.working.records import WorkingState

T = TypeVar("T")

# By stored name. It is complete once bot.game.games has been imported.
EVENTS: dict[str, type["Event"]] = {}


@dataclass(frozen=True, kw_only=True)
class Game:
    kind: ClassVar[Kind]
    referee_title: ClassVar[str]
    # Moves, votes and proposals are mailed privately, so the referee, who sees them, cannot play.
    secret_play: ClassVar[bool] = False
    has_countries: ClassVar[bool] = False

    name: str
    founded_at: datetime
    law: Law
    people: dict[str, Person] = field(default_factory=dict)
    seats: int = 0
    live: dict[int, Proposal] = field(default_factory=dict)
    settled: dict[int, Proposal] = field(default_factory=dict)
    proposals_numbered: int = 0
    balances: dict[str, dict[str, int]] = field(default_factory=dict)
    working: WorkingState = field(default_factory=WorkingState)
    notices: tuple[Notice, ...] = ()
    wins: tuple[Win, ...] = ()
    over: bool = False
    draws_made: int = 0
    # Counts published results, which gives rules their age.
    era: int = 0
    # Counts nweeks, or phases of turns. A reply token is good for one.
    period: int = 0
    # The last deadline that has been resolved.
    closed_at: datetime | None = None

    # No public view is built from what follows.
    secret: str = field(repr=False)
    file: dict[str, dict[str, Entry]] = field(default_factory=dict, repr=False)
    authors: dict[int, str] = field(default_factory=dict, repr=False)
    tasks: dict[int, Task] = field(default_factory=dict, repr=False)
    tasks_opened: int = 0
    agencies: tuple[Agency, ...] = field(default=(), repr=False)
    deputies: tuple[Deputy, ...] = field(default=(), repr=False)
    # Numbers agencies and deputies, so that no key outlives its appointment.
    appointments: int = 0
    # The last to whom the bot sent the referee's key.
    referee_address: str | None = field(default=None, repr=False)
    holds: dict[str, Hold] = field(default_factory=dict, repr=False)
    halt: Halt | None = None
    halt_lifted_at: datetime | None = None
    voided: tuple[str, ...] = ()
    key_generations: dict[str, int] = field(default_factory=dict)
    failing: tuple[str, ...] = ()
    digest: Digest = field(default_factory=Digest, repr=False)
    passed_on: tuple[Excerpt, ...] = field(default=(), repr=False)
    questioned: dict[str, QuestionedLetter] = field(default_factory=dict, repr=False)
    # The last period in which each player wrote to the bot.
    last_wrote: dict[str, int] = field(default_factory=dict, repr=False)

    def setting(self, name: str) -> Value:
        settings = self.law.settings
        return settings[name] if name in settings else SETTINGS[self.kind][name].fallback

    def require(self, setting: str) -> None:
        if not self.setting(setting):
            raise Refusal("game.switched_off", setting=setting)

    def number(self, name: str) -> int:
        return int(self.setting(name))

    def progress(self) -> int:
        """A public number that grows with each report and notice, and never falls."""
        return 2 * (self.period + self.era + len(self.notices))

    def dated_no_later_than(self, moment: datetime) -> Self:
        file = {
            player: {slot: replace(each, at=min(each.at, moment)) for slot, each in slots.items()}
            for player, slots in self.file.items()
        }
        return replace(self, file=file, closed_at=self.closed_at and min(self.closed_at, moment))

    def players(self) -> list[str]:
        """Those who may act and vote, in the order in which they joined."""
        return [name for name, person in self.people.items() if not person.waiting]

    def holders(self, held_by: Literal["player", "country"]) -> list[str]:
        """All who can hold an attribute."""
        return self.players() if held_by == "player" else []

    def countries(self, player: str) -> list[str]:
        return []

    def board_position(self) -> Position:
        return Position()

    def game_board(self) -> Board | None:
        return None

    def post_holders(self) -> dict[str, str | None]:
        return {}

    def calendar(self) -> dict[str, int]:
        """Each sort of period that the game has, and the number of the one under way."""
        return {}

    def first_year(self) -> int:
        """The year of turn 1, where turns are named by season. Otherwise 0."""
        return 0

    def public_name(self, player: str) -> str:
        """What a report calls them, which is not their name if that would give away a secret."""
        return player

    def time_of_draws(self, at: datetime) -> datetime:
        """The time that goes into the dice of a request that is made `at` this time."""
        return at

    def voters(self) -> set[str]:
        """Those who have a vote on file that can count."""
        return {
            player
            for player, slots in self.file.items()
            if any(entry.item and self._is_vote(slot) for slot, entry in slots.items())
        }

    def proposers(self) -> set[str]:
        """Those who have a proposal on file."""
        return {player for player in self.file if self.filed(player, SecretProposal)}

    def _is_vote(self, slot: str) -> bool:
        sort, _, about = slot.partition(" ")
        if sort != "vote":
            return sort == "ranking"
        proposal = self.proposal(int(about.partition("/")[0]))
        return proposal is not None and proposal.status in ("open", "adopted", "rejected")

    def win_ends_game(self) -> bool:
        return True

    def has_a_part(self, player: str) -> bool:
        """A country or a Post, which someone else would have to take over."""
        return bool(self.countries(player))

    def person_at(self, address: str | None) -> Person | None:
        return next((p for p in self.people.values() if address in p.addresses), None)

    def addresses_of(self, address: str | None) -> tuple[str | None, ...]:
        """This one, with any others of the same person."""
        person = self.person_at(address)
        return person.addresses if person else (address,)

    def deputy_at(self, address: str | None) -> Deputy | None:
        return next((d for d in self.deputies if d.address in self.addresses_of(address)), None)

    def serving_deputies(self) -> tuple[Deputy, ...]:
        return self.deputies if self.setting("deputies") else ()

    def agencies_at(self, address: str | None) -> list[Agency]:
        """The authorities that this address holds."""
        person = self.person_at(address) if self.agencies else None
        return [
            each
            for each in self.agencies
            if (each.address and each.address in self.addresses_of(address))
            or (not each.address and person and person.name == each.agent)
        ]

    def names_in_use(self) -> list[str]:
        teammates = (each.agent for each in self.agencies)
        return [*self.people, *teammates, *(each.name for each in self.deputies)]

    def filed(self, player: str, sort: type[T]) -> list[T]:
        entries = self.file.get(player, {}).values()
        return [entry.item for entry in entries if isinstance(entry.item, sort)]

    def filed_by_all(self, sort: type[T]) -> list[tuple[str, T]]:
        return [(player, item) for player in self.players() for item in self.filed(player, sort)]

    def entry(self, player: str, slot: str) -> Entry | None:
        return self.file.get(player, {}).get(slot)

    def proposal(self, number: int) -> Proposal | None:
        return self.live.get(number) or self.settled.get(number)

    def open_proposals(self) -> list[Proposal]:
        return [proposal for _, proposal in sorted(self.live.items()) if proposal.status == "open"]


class Event:
    """`public` events are published results, and hold nothing secret."""

    public: ClassVar[bool] = False
    stored_as: ClassVar[str]

    def __init_subclass__(cls, stored_as: str = "") -> None:
        cls.stored_as = stored_as
        if stored_as and EVENTS.setdefault(stored_as, cls) is not cls:
            raise TypeError(f"Two events are stored as {stored_as}.")

    def apply(self, state: Any) -> Game:
        raise NotImplementedError

    def undo(self, before: Any, current: Any) -> Iterable["Event"]:
        """The events that cancel this one, when its message is disowned or voided."""
        raise Refusal("game.cannot_void")


class Bookkeeping(Event):
    """Voiding a message leaves these alone."""

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        return ()


@dataclass(frozen=True)
class Step:
    """One entry of the journal, with the state that it met."""

    event: Event
    letter: str | None
    before: Game


def without(mapping: dict[Any, T], *keys: object) -> dict[Any, T]:
    return {key: value for key, value in mapping.items() if key not in keys}
