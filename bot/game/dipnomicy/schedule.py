"""When a phase opens, and when it is due."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.game import actions
from bot.game.board.pieces import Phase
from bot.game.correspondence import QuestionedLetter
from bot.game.decision import Decision
from bot.game.dipnomicy.state import GRACE, Dipnomicy
from bot.game.notes import Refusal, note
from bot.game.records import Hold
from bot.game.referee.mail_events import expired_holds
from bot.game.rulebook.settings import duration
from bot.game.state import Bookkeeping, Event, Game

DAY = timedelta(days=1)
LONGEST_WAIT = timedelta(days=3660)


@dataclass(frozen=True)
class PhaseOpened(Event, stored_as="PhaseOpened"):
    """One whose orders were all given ahead is due at `covered_at`, and keeps the last deadline."""

    public = True
    turn: int
    phase: Phase
    at: datetime
    deadline: datetime
    covered_at: datetime | None = None

    def apply(self, state: Dipnomicy) -> Game:
        return replace(
            state,
            turn=self.turn,
            phase=self.phase,
            period=state.period + 1,
            opened_at=self.at,
            deadline=self.deadline,
            paused_at=state.paused_at and self.at,
            reminded=self.deadline - self.at <= DAY * 1.5,
            extended=False,
            covered_at=self.covered_at,
            slack=timedelta(),
            days_put_off=0,
            in_review=False,
        )


@dataclass(frozen=True)
class DeadlineMoved(Event, stored_as="DeadlineMoved"):
    """This also reopens a phase that is in review. `extension` is the one that absentees get."""

    public = True
    deadline: datetime
    paused_at: datetime | None = None
    extension: bool = False
    slack: timedelta = timedelta()

    def apply(self, state: Dipnomicy) -> Game:
        extended = state.extended or self.extension
        return replace(
            state,
            deadline=self.deadline,
            paused_at=self.paused_at,
            extended=extended,
            covered_at=None,
            slack=self.slack,
            in_review=False,
        )


@dataclass(frozen=True)
class Reminded(Bookkeeping, stored_as="Reminded"):
    def apply(self, state: Dipnomicy) -> Game:
        return replace(state, reminded=True)


def length_of(state: Dipnomicy, phase: Phase) -> timedelta:
    return duration(state.setting("turn_length" if phase == "movement" else "phase_length"))


def full_period(state: Dipnomicy, now: datetime, length: timedelta) -> datetime:
    """A deadline at the usual time of day that leaves players the whole length.

    A report that is only a little late keeps the schedule, or every turn would slip by a day.
    """
    last = state.deadline
    if last is None or length % DAY:
        return (now + length).replace(microsecond=0)
    if last <= now < last + min(DAY, length / 4):
        return last + length
    return now + length + (last - now) % DAY


def open_phase(
    decision: Decision[Dipnomicy], turn: int, phase: Phase, *, covered: bool = False
) -> None:
    state, now = decision.state, decision.request.now
    deadline = under_way(state) if covered else full_period(state, now, length_of(state, phase))
    covered_at = decision.request.at if covered else None
    decision.record(PhaseOpened(turn, phase, now, deadline, covered_at))
    decision.record(*expired_holds(decision.state))


def next_deadline(state: Dipnomicy) -> datetime | None:
    return None if state.over or state.paused_at or state.in_review else state.deadline


def next_due(state: Dipnomicy) -> datetime | None:
    if state.covered_at and not (state.over or state.in_review):
        return state.covered_at
    deadline = next_deadline(state)
    if deadline is None:
        return None
    if not state.reminded:
        return deadline - DAY
    holds = (h for h in state.holds.values() if not h.for_referee and h.reason != "grave")
    unanswered: list[Hold | QuestionedLetter] = [*holds, *state.questioned.values()]
    for letter in unanswered:
        in_last_hour = deadline - GRACE <= letter.arrived_at < deadline
        if letter.period == state.period and in_last_hour and state.person_at(letter.address):
            return deadline + GRACE
    return deadline


def under_way(state: Dipnomicy) -> datetime:
    """The deadline of the phase in play."""
    if state.deadline is None:
        raise Refusal("dipnomicy.not_started")
    return state.deadline


def move_deadline(decision: Decision[Dipnomicy], action: actions.MoveDeadline) -> None:
    state, now = decision.state, decision.request.now
    old = under_way(state)
    new = action.to or old + max(-LONGEST_WAIT, min(action.by or timedelta(), LONGEST_WAIT))
    if action.keep_time:
        new = datetime.combine(new.date(), old.timetz())
    if not now < new < now + LONGEST_WAIT:
        raise Refusal("dipnomicy.deadline_out_of_reach", deadline=new.isoformat())
    decision.record(DeadlineMoved(new, state.paused_at and now))
    decision.announce(note("referee.deadline_moved", deadline=new.isoformat()))


def pause(decision: Decision[Dipnomicy], action: actions.StopClock) -> None:
    deadline = under_way(decision.state)
    if decision.state.paused_at:
        raise Refusal("referee.already_stopped")
    if decision.state.in_review:
        raise Refusal("dipnomicy.waits_for_review")
    decision.record(DeadlineMoved(deadline, decision.request.at, slack=decision.state.slack))
    decision.announce(note("referee.paused"))


def resume(decision: Decision[Dipnomicy], action: actions.StartClock) -> None:
    """Players get back at least the time that they had left, and the time of day is kept.

    What was added to keep it is not owed again, so any number of pauses add under a day.
    """
    state, now = decision.state, decision.request.now
    old = under_way(state)
    if state.paused_at is None:
        raise Refusal("referee.already_running")
    owed = now + max(old - state.slack - state.paused_at, GRACE)
    slack = timedelta() if length_of(state, state.phase) % DAY else (old - owed) % DAY
    new = owed + slack
    decision.record(DeadlineMoved(new, slack=slack))
    decision.announce(note("referee.resumed", deadline=new.isoformat()))
