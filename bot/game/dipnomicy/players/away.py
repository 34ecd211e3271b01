"""Players who say that they are away, and the deadlines that wait for them.

One deadline is put off by at most `away_limit` days, whoever asks and however often. An absence
that meets that limit ends there, or a long one would put off every deadline in turn.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, date, timedelta

from bot.game import actions
from bot.game.actions.waiting import Away, Back, WrittenDay
from bot.game.decision import Decision
from bot.game.dipnomicy import schedule
from bot.game.dipnomicy.schedule import DAY
from bot.game.dipnomicy.state import Absence, Dipnomicy
from bot.game.dipnomicy.submitting.submissions import on_call, submitter
from bot.game.evaluator.sight import fog_of
from bot.game.notes import Refusal, note
from bot.game.state import Event, Game, without

# A date with no year that is further off than this is more likely one that has passed.
_FURTHEST_UNDATED = 270
_FURTHEST = 3 * 366


@dataclass(frozen=True)
class AbsenceNoted(Event, stored_as="AbsenceNoted"):
    public = True
    seat: int
    absence: Absence | None

    def apply(self, state: Dipnomicy) -> Game:
        noted = {self.seat: self.absence} if self.absence else {}
        return replace(state, absences=without(state.absences, self.seat) | noted)

    def undo(self, before: Dipnomicy, current: Dipnomicy) -> Iterable[Event]:
        return [AbsenceNoted(self.seat, before.absences.get(self.seat))]


@dataclass(frozen=True)
class DeadlinePutOff(Event, stored_as="DeadlinePutOff"):
    """It stands if its message is voided, since the others may have relied on it."""

    public = True
    days: int

    def apply(self, state: Dipnomicy) -> Game:
        return replace(
            state,
            deadline=schedule.under_way(state) + self.days * DAY,
            days_put_off=state.days_put_off + self.days,
            reminded=state.reminded and self.days < 2,
        )

    def undo(self, before: Dipnomicy, current: Dipnomicy) -> Iterable[Event]:
        return ()


def away(decision: Decision[Dipnomicy], action: Away) -> None:
    state = decision.state
    player = submitter(decision) if state.turn else decision.player()
    limit = state.number("away_limit")
    if not limit:
        raise Refusal("waiting.no_absences")
    today = decision.request.at.astimezone(UTC).date()
    absence = _absence(action, today)
    seat = state.people[player].seat
    decision.record(AbsenceNoted(seat, absence))
    wait_for_absent(decision)
    deadline = decision.state.deadline
    moved = deadline != state.deadline
    details = [note("waiting.put_off", deadline=deadline.isoformat())] if moved and deadline else []
    first = absence.first.isoformat() if absence.first > today else None
    told = note(
        "waiting.away", name=_public_name(state, player), first=first, last=absence.last.isoformat()
    )
    decision.announce(told, details=details, urgent=moved)
    if decision.state.absences.get(seat) != absence:
        decision.say(note("waiting.limit_met", limit=limit))
    elif not moved:
        decision.say(note("waiting.deadline_stands", limit=limit))


def back(decision: Decision[Dipnomicy], action: Back) -> None:
    player = decision.player()
    seat = decision.state.people[player].seat
    if seat not in decision.state.absences:
        raise Refusal("waiting.not_away")
    decision.record(AbsenceNoted(seat, None))
    decision.announce(note("waiting.back", name=_public_name(decision.state, player)), urgent=False)


def _public_name(state: Dipnomicy, player: str) -> str | None:
    """Friends know who is on holiday, so even "France's player" would give a secret away."""
    return None if state.hides_players else player


def resume(decision: Decision[Dipnomicy], action: actions.StartClock) -> None:
    schedule.resume(decision, action)
    resumed = decision.state.deadline
    wait_for_absent(decision)
    if (deadline := schedule.under_way(decision.state)) != resumed:
        decision.announce(note("waiting.put_off", deadline=deadline.isoformat()))


def wait_for_absent(decision: Decision[Dipnomicy]) -> None:
    """Puts the deadline off to the day after the return of those who have orders to give."""
    state = decision.state
    if not state.absences or state.covered_at or schedule.next_deadline(state) is None:
        return
    # Where it is secret who plays what, or who must retreat, waiting for one player would tell.
    awaited = state.players() if state.hides_players or fog_of(state) else on_call(state)
    seats = {state.people[name].seat for name in awaited}
    # By their first day, since waiting for one may bring the deadline into the next.
    for seat, absence in sorted(state.absences.items(), key=lambda each: each[1].first):
        due = schedule.under_way(decision.state).astimezone(UTC).date()
        if seat not in seats or not absence.first <= due <= absence.last:
            continue
        wanted = (absence.last - due).days + 1
        days = min(wanted, state.number("away_limit") - decision.state.days_put_off)
        if days > 0:
            decision.record(DeadlinePutOff(days))
        if days < wanted:
            decision.record(AbsenceNoted(seat, None))


def _absence(action: Away, today: date) -> Absence:
    if action.until is None:
        first = _next(action.start, today) if action.start else today
        return Absence(first, first + timedelta(days=min(action.days, _FURTHEST)))
    if action.start and action.until.month is None:
        first = _next(action.start, today)
        return Absence(first, _next(action.until, first))
    last = _next(action.until, today)
    return Absence(_search(action.start, last, -1) if action.start else today, last)


def _next(written: WrittenDay, earliest: date) -> date:
    # "Until Monday", said on a Monday, is a week away.
    return _search(written, earliest + timedelta(days=written.day is None), 1)


def _search(written: WrittenDay, start: date, step: int) -> date:
    """The nearest day, one way from `start`, that fits all that was written."""
    for count in range(_FURTHEST if written.year else _FURTHEST_UNDATED):
        day = start + timedelta(days=count * step)
        parts = (written.year, day.year), (written.month, day.month), (written.day, day.day)
        if all(given in (None, actual) for given, actual in parts):
            if written.weekday in (None, day.weekday()):
                return day
            if written.day:
                raise Refusal("waiting.wrong_weekday", day=day.isoformat())
    raise Refusal("waiting.no_such_day")
