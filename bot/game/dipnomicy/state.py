"""The state of a game of Dipnomicy."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any, Literal, Self

from bot.game.actions.last_word import AfterMoves
from bot.game.actions.press import PressRecord
from bot.game.board.centres import adjustments
from bot.game.board.legality import Situation
from bot.game.board.map import Board
from bot.game.board.mechanics import SWITCHES, Mechanics
from bot.game.board.pieces import Order, Outcome, Phase, Position
from bot.game.evaluator.program import program_of
from bot.game.notes import Note
from bot.game.records import Proposal, Win
from bot.game.state import Game
from bot.game.working.tree import Sight


@dataclass(frozen=True)
class Report:
    """What one phase published. Only the last phase of a turn decides and publishes proposals.

    `moved` is what the adjudicator made of `before`; `after` also has captures and adopted changes.
    `board` and `board_after` index the game's `boards`. `sight` is the fog that it was played in.
    """

    turn: int
    phase: Phase
    at: datetime
    era: int
    board: int
    board_after: int
    mechanics: Mechanics
    before: Position
    outcomes: tuple[Outcome, ...]
    moved: Position
    after: Position
    holders: dict[str, str]
    silent: tuple[str, ...]
    remarks: tuple[Note, ...] = ()
    decided: tuple[Proposal, ...] = ()
    published: tuple[Proposal, ...] = ()
    balances: dict[str, dict[str, int]] = field(default_factory=dict)
    wins: tuple[Win, ...] = ()
    sight: Sight | None = None
    # Each territory that is then in any state but the one that it starts in.
    states: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class OrderRuling:
    order: Order
    succeeds: bool
    reason: str = ""


@dataclass(frozen=True)
class LastWord:
    """What the referee has said is to happen when the phase of this `period` is resolved."""

    period: int = 0
    given: tuple[OrderRuling | AfterMoves, ...] = ()


@dataclass(frozen=True)
class Uncopied:
    """A submission that waits for the referee's digest."""

    player: str
    reference: str
    at: datetime
    period: int


@dataclass(frozen=True)
class SentForm:
    """The lines of a prompt's form. The `label` is in the prompt's Message-ID."""

    label: str
    holder: str
    period: int
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Absence:
    """The days, in UTC, on which a player is away."""

    first: date
    last: date


@dataclass(frozen=True, kw_only=True)
class Dipnomicy(Game):
    kind = "dipnomicy"
    referee_title = "Secretary General"
    secret_play = True
    has_countries = True

    # Every map that the game has had, so that old reports can be drawn and checked.
    boards: tuple[Board, ...]
    board_index: int = 0
    position: Position
    # Each country that is played, and by whom.
    holders_of: dict[str, str] = field(default_factory=dict)
    # Countries whose player has left, in the groups in which they were held.
    abandoned: tuple[tuple[str, ...], ...] = ()
    eliminated: tuple[str, ...] = ()
    # 0 until the game starts.
    turn: int = 0
    phase: Phase = "movement"
    opened_at: datetime | None = None
    deadline: datetime | None = None
    paused_at: datetime | None = None
    reminded: bool = False
    extended: bool = False
    in_review: bool = False
    # When a phase fell due that had all its orders given ahead.
    covered_at: datetime | None = None
    # What this deadline has gained by keeping its time of day after pauses, and by absences.
    slack: timedelta = timedelta()
    days_put_off: int = 0
    # By seat: who has said that they are away, and how many turns in a row each has missed.
    absences: dict[int, Absence] = field(default_factory=dict)
    missed: dict[int, int] = field(default_factory=dict, repr=False)
    # Every report that went out, and which of them no rollback has undone.
    reports: tuple[Report, ...] = ()
    timeline: tuple[int, ...] = ()
    # The game, less its reports, as the review found it.
    before_review: "Dipnomicy | None" = field(default=None, repr=False)
    last_word: LastWord = field(default=LastWord(), repr=False)
    daily_copies: bool = False
    uncopied: tuple[Uncopied, ...] = field(default=(), repr=False)
    forms: tuple[SentForm, ...] = field(default=(), repr=False)
    # By label. Who wrote to whom is never public.
    press: dict[str, PressRecord] = field(default_factory=dict, repr=False)

    def progress(self) -> int:
        posts = sum(1 + each.disowned for each in self.press.values() if not each.recipients)
        return super().progress() + posts

    @property
    def board(self) -> Board:
        return self.boards[self.board_index]

    @cached_property
    def mechanics(self) -> Mechanics:
        switches: dict[str, Any] = {name: self.setting(name) for name in SWITCHES}
        kinds = program_of(self).vocabulary.unit_kinds.defined if self.law.has_mechanics else {}
        return Mechanics(**switches, kinds=tuple(kinds.values()))

    def situation(self) -> Situation:
        return Situation(self.board, self.position, self.mechanics, self.phase)

    def adjustments_due(self) -> dict[str, int]:
        return adjustments(self.board, self.position, self.mechanics)

    @property
    def in_season(self) -> bool:
        """Whether this turn ends with captures and adjustments."""
        return self.setting("capture") != "each_second_turn" or self.turn % 2 == 0

    def first_year(self) -> int:
        return self.number("first_year")

    def dated_no_later_than(self, moment: datetime) -> Self:
        return replace(
            super().dated_no_later_than(moment),
            opened_at=self.opened_at and min(self.opened_at, moment),
            paused_at=self.paused_at and min(self.paused_at, moment),
        )

    def is_closed(self, at: datetime) -> bool:
        """Between a deadline and its report."""
        due = self.deadline is not None and at >= self.deadline and not self.paused_at
        return self.in_review or due

    def countries(self, player: str) -> list[str]:
        held = self.holders_of.items()
        return [
            power for power, holder in held if holder == player and power not in self.eliminated
        ]

    def game_board(self) -> Board:
        return self.board

    def calendar(self) -> dict[str, int]:
        return {"turn": self.turn}

    def board_position(self) -> Position:
        return self.position

    def players(self) -> list[str]:
        if not self.turn:
            return super().players()
        holding = {
            holder for power, holder in self.holders_of.items() if power not in self.eliminated
        }
        playing = [name for name in self.people if name in holding]
        # The order in which they joined is known, and must not be matched with the countries.
        return sorted(playing, key=self.public_name) if self.hides_players else playing

    @property
    def hides_players(self) -> bool:
        return bool(self.turn and not self.over and self.setting("anonymous_players"))

    def public_name(self, player: str) -> str:
        held = (power for power, holder in self.holders_of.items() if holder == player)
        power = next(held, None) if self.hides_players else None
        return f"{power}'s player" if power else player

    def time_of_draws(self, at: datetime) -> datetime:
        """Every draft of a report in review has the dice that it will be published with."""
        return self.deadline if self.in_review and self.deadline else at

    def holders(self, held_by: Literal["player", "country"]) -> list[str]:
        if held_by == "player":
            return self.players()
        return [power for power in self.board.powers if power not in self.eliminated]


# How long held mail may still be confirmed, and how long after a deadline mail may be meant for it.
GRACE = timedelta(hours=1)
