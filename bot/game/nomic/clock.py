"""The nweek: its ndays, and the opening and closing of Voting.

One catch-up never both opens and closes Voting. A ballot that goes out on its own nday keeps the
calendar; one that is later than that makes the game wait, and Voting gets its full length.
"""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from bot.game.actions import SetClock, StartClock, StopClock
from bot.game.decision import Decision
from bot.game.execution.moments import Boundary, Moment, player_incident
from bot.game.names import same_name
from bot.game.nomic import caveats, elections
from bot.game.nomic.posts import end_terms
from bot.game.nomic.state import Clock, Election, Nomic, Results
from bot.game.notes import Refusal, note
from bot.game.referee.mail_events import expired_holds
from bot.game.rulebook.settings import duration
from bot.game.shared.adoption import settle
from bot.game.shared.attributes import all_balances, check_for_win
from bot.game.shared.drafts.ballot_marks import with_marks
from bot.game.shared.proposals import ProposalRecorded
from bot.game.shared.votes.counting import count_votes
from bot.game.state import Event, Game

_EPOCH = datetime(2000, 1, 1, tzinfo=UTC)
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class ClockChanged(Event, stored_as="ClockChanged"):
    public = True
    clock: Clock

    def apply(self, state: Nomic) -> Game:
        return replace(state, clock=self.clock)


@dataclass(frozen=True)
class NweekOpened(Event, stored_as="NweekOpened"):
    public = True
    clock: Clock

    def apply(self, state: Nomic) -> Game:
        return replace(state, clock=self.clock, period=state.period + 1, file={})


@dataclass(frozen=True)
class VotingOpened(Event, stored_as="VotingOpened"):
    public = True
    at: datetime
    elections: tuple[Election, ...]

    def apply(self, state: Nomic) -> Game:
        opened = {election.post: election for election in self.elections}
        return replace(state, voting=True, elections=opened, closed_at=self.at)


@dataclass(frozen=True)
class VotingPutOff(Event, stored_as="VotingPutOff"):
    """Votes stay on file, for when it opens again."""

    public = True

    def apply(self, state: Nomic) -> Game:
        return replace(state, voting=False, elections={})


@dataclass(frozen=True)
class VotingClosed(Event, stored_as="VotingClosed"):
    public = True
    at: datetime
    results: Results

    def apply(self, state: Nomic) -> Game:
        return replace(
            state,
            voting=False,
            elections={},
            file={},
            working=replace(state.working, voted=tuple(sorted(state.voters()))),
            results=(*state.results, self.results),
            era=state.era + 1,
            closed_at=self.at,
        )


def _nday(state: Nomic) -> timedelta:
    return duration(state.setting("nday_length"))


def end_of_nday(state: Nomic, moment: datetime) -> datetime:
    """The end of an nday that is under way, or begins, at this moment."""
    length = _nday(state)
    step = length if length % _DAY else _DAY
    start = moment - (moment - _EPOCH - timedelta(hours=state.number("nday_hour"))) % step
    return start + length


def next_due(state: Nomic) -> datetime | None:
    return None if state.over else state.clock.ends


def end_of(state: Nomic, nday: int) -> datetime | None:
    """When an nday of this nweek will end, if the clock runs on."""
    ends = next_due(state)
    return ends and ends + _nday(state) * max(0, nday - state.clock.nday)


def next_deadline(state: Nomic) -> datetime | None:
    starts = state.number("voting_starts")
    if state.voting:
        return end_of(state, state.last_voting_day)
    ahead = 0 if state.clock.nday < starts else state.number("nweek_length")
    return end_of(state, ahead + starts - 1)


def on_due(decision: Decision[Nomic]) -> None:
    """The nday has ended."""
    clock, at, now = decision.state.clock, decision.request.at, decision.request.now
    last_day = clock.nday >= decision.state.number("nweek_length")
    end_of_nweek = Boundary("end", "nweek", clock.nweek)
    ending = [Boundary("end", "nday", clock.nday)]
    ending += [end_of_nweek] if last_day else []
    if decision.state.voting and clock.nday >= decision.state.last_voting_day:
        _close_voting(decision, *ending)
    else:
        Moment(decision).happen(*ending)
    if not last_day and clock.nday >= decision.state.number("nweek_length"):
        Moment(decision).happen(end_of_nweek)
    state = decision.state
    if state.over:
        return
    ends, starts = end_of_nday(state, at), state.number("voting_starts")
    # A whole nday from now, rounded up so that ndays still change at their usual hour.
    afresh = end_of_nday(state, end_of_nday(state, now - timedelta.resolution))
    if last_day or clock.nday >= state.number("nweek_length"):
        missed = now >= ends + _nday(state) * (starts - 2)
        open_nweek(decision, Clock(clock.nweek + 1, 1, end_of_nday(state, now) if missed else ends))
    elif clock.nday + 1 == starts and not state.voting:
        decision.record(ClockChanged(Clock(clock.nweek, starts, ends if now < ends else afresh)))
        _open_voting(decision)
    else:
        decision.record(ClockChanged(Clock(clock.nweek, clock.nday + 1, ends)))
    today = decision.state.clock
    starting = [Boundary("start", "nweek", today.nweek)] if today.nweek != clock.nweek else []
    Moment(decision).happen(*starting, Boundary("start", "nday", today.nday))


def open_nweek(decision: Decision[Nomic], clock: Clock) -> None:
    decision.record(NweekOpened(clock))
    decision.record(*expired_holds(decision.state))


def _open_voting(decision: Decision[Nomic]) -> None:
    pending = [with_marks(decision, proposal) for proposal in decision.state.live.values()]
    decision.record(*(ProposalRecorded(replace(proposal, status="open")) for proposal in pending))
    decision.record(VotingOpened(decision.request.at, elections.new_elections(decision.state)))


def _put_off_voting(decision: Decision[Nomic]) -> None:
    opened = decision.state.open_proposals()
    decision.record(*(ProposalRecorded(replace(proposal, status="pending")) for proposal in opened))
    decision.record(VotingPutOff())


def _close_voting(decision: Decision[Nomic], *ending: Boundary) -> None:
    before = decision.state
    decided = count_votes(before, secret=False, conflicts=str(before.setting("conflicts")))
    # Before anything is adopted: a rule pays nothing for the vote that made it.
    moment = Moment(decision)
    moment.count(decided, *ending)
    remarks = end_terms(decision)
    remarks += caveats.on_votes(before) if decided else []
    elections_first = before.setting("elections_first")
    if not elections_first:
        settle(decision, decided)
    counted = elections.resolve(decision)
    remarks += caveats.on_elections(decision.state) if counted else []
    if elections_first:
        settle(decision, decided)
    moment.happen(
        *(player_incident("elected", each.winner, each.post) for each in counted if each.winner)
    )
    balances = all_balances(decision.state)
    check_for_win(decision)
    results = Results(
        before.clock.nweek,
        decision.request.now,
        counted,
        tuple(proposal.number for proposal in decided),
        tuple(remarks),
        balances,
        decision.state.wins[len(before.wins) :],
    )
    decision.record(VotingClosed(decision.request.at, results))


def stop(decision: Decision[Nomic], action: StopClock) -> None:
    clock = decision.state.clock
    if clock.ends is None:
        raise Refusal("referee.already_stopped")
    decision.record(ClockChanged(replace(clock, ends=None)))
    decision.announce(note("nomic.clock_stopped", ndate=clock.ndate))


def start(decision: Decision[Nomic], action: StartClock) -> None:
    clock = decision.state.clock
    if clock.ends is not None:
        raise Refusal("referee.already_running")
    ends = end_of_nday(decision.state, decision.request.now)
    decision.record(ClockChanged(replace(clock, ends=ends)))
    decision.announce(note("nomic.clock_started", ndate=clock.ndate, ends=ends.isoformat()))


def set_clock(decision: Decision[Nomic], action: SetClock) -> None:
    """Setting it past the end of an open Voting counts the votes; before its start, puts it off."""
    state, old = decision.state, decision.state.clock
    length = state.number("nweek_length")
    ndays = range(1, length + 1)
    days = {state.nday_name(n): n for n in ndays} | {str(n): n for n in ndays}
    written = action.nday.lstrip("0")
    nday = days.get(written if written.isdigit() else same_name(written, days) or "?")
    nweek = old.nweek if action.nweek is None else action.nweek
    if nday is None or nweek < 1:
        raise Refusal("nomic.no_such_ndate", nday=action.nday, length=length)
    clock = Clock(nweek, nday, old.ends and end_of_nday(state, decision.request.now))
    closes = state.voting and (nweek, nday) > (old.nweek, state.last_voting_day)
    puts_off = state.voting and not closes and nday < state.number("voting_starts")
    decision.announce(
        note("nomic.clock_set", ndate=clock.ndate, name=state.nday_name(nday)),
        details=[note("nomic.voting_put_off", votes_stand=nweek == old.nweek)] if puts_off else [],
    )
    # However many nweeks are passed over, one ends and one starts.
    ending = [Boundary("end", "nweek", old.nweek)] if nweek > old.nweek else []
    if closes:
        _close_voting(decision, *ending)
    else:
        Moment(decision).happen(*ending)
    if puts_off:
        _put_off_voting(decision)
    state = decision.state
    if state.over:
        return
    if nweek != old.nweek and not state.voting:
        open_nweek(decision, clock)
        Moment(decision).happen(*([Boundary("start", "nweek", nweek)] if ending else []))
    else:
        decision.record(ClockChanged(clock))
    if not state.voting and state.number("voting_starts") <= nday <= state.last_voting_day:
        _open_voting(decision)
