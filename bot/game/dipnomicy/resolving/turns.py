"""Resolving a phase: the moves, then, as the turn ends, the votes and the new proposals.

A turn is its movement, with a retreat and an adjustment phase if it needs them. Votes are counted
only when the last of these resolves, so a whole turn is played under one set of rules.
"""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime

from bot.game import actions
from bot.game.board.pieces import Phase, territory_of
from bot.game.decision import Decision
from bot.game.dipnomicy import last_word, proposing, ruled_moves, schedule
from bot.game.dipnomicy.board_changes import PositionChanged
from bot.game.dipnomicy.players import absentees, away, endings
from bot.game.dipnomicy.resolving import around_moves
from bot.game.dipnomicy.state import Dipnomicy, Report
from bot.game.dipnomicy.submitting import ahead
from bot.game.dipnomicy.submitting.submissions import cited, on_call, silent, without_orders
from bot.game.evaluator.holders import all_states, marked_territories
from bot.game.evaluator.sight import fog_of
from bot.game.execution.moments import Boundary, Moment
from bot.game.notes import Note, Refusal, note
from bot.game.records import Concession, FiledOrder, Flag, Proposal
from bot.game.shared import plugin_calls
from bot.game.shared.adoption import settle
from bot.game.shared.attributes import all_balances, check_for_win, declare_win
from bot.game.shared.votes.counting import count_votes
from bot.game.state import Event, Game


@dataclass(frozen=True)
class PhaseResolved(Event, stored_as="PhaseResolved"):
    """Votes and proposals stay on file until the turn ends, and a concession for good."""

    public = True
    at: datetime
    report: Report
    ends_turn: bool

    def apply(self, state: Dipnomicy) -> Game:
        kept = {
            player: {s: e for s, e in slots.items() if s != "ready" and not s.startswith("order ")}
            for player, slots in state.file.items()
        }
        if self.ends_turn:
            conceded = (player for player in kept if state.filed(player, Concession))
            kept = {player: {"concession": kept[player]["concession"]} for player in conceded}
        return replace(
            state,
            reports=(*state.reports, self.report),
            timeline=(*state.timeline, len(state.reports)),
            file=kept,
            era=state.era + 1,
            closed_at=self.at,
            in_review=False,
            before_review=None,
        )


@dataclass(frozen=True)
class ReviewBegun(Event, stored_as="ReviewBegun"):
    def apply(self, state: Dipnomicy) -> Game:
        state = replace(state, in_review=True, before_review=None)
        return replace(state, before_review=replace(state, reports=()))


@dataclass(frozen=True)
class Eliminated(Event, stored_as="Eliminated"):
    public = True
    countries: tuple[str, ...]

    def apply(self, state: Dipnomicy) -> Game:
        return replace(state, eliminated=state.eliminated + self.countries)


def on_due(decision: Decision[Dipnomicy]) -> None:
    state = decision.state
    if state.covered_at:
        close(decision)
    elif not state.reminded:
        decision.record(schedule.Reminded())
    elif absentees.is_deserted(state):
        absentees.pause_deserted(decision)
    elif state.setting("absentees") == "extend" and not state.extended and silent(state):
        length = schedule.length_of(state, "retreat")
        deadline = schedule.full_period(state, decision.request.now, length)
        decision.record(schedule.DeadlineMoved(deadline, extension=True))
        decision.announce(note("dipnomicy.extended", deadline=deadline.isoformat()))
    else:
        close(decision)


def close(decision: Decision[Dipnomicy]) -> None:
    if decision.state.setting("review"):
        decision.record(ReviewBegun())
    else:
        resolve(decision)


def close_if_all_ready(decision: Decision[Dipnomicy]) -> None:
    state = decision.state
    if schedule.next_deadline(state) and state.setting("resolve_early"):
        called = on_call(state)
        if called and all(Flag("ready") in state.filed(player, Flag) for player in called):
            close(decision)


def _check_named(state: Dipnomicy, turn: int | None, phase: Phase | None) -> None:
    schedule.under_way(state)
    if turn not in (None, state.turn) or phase not in (None, state.phase):
        raise Refusal("dipnomicy.not_this_turn", turn=state.turn, phase=state.phase)


def resolve_now(decision: Decision[Dipnomicy], action: actions.ResolveTurn) -> None:
    _check_named(decision.state, action.turn, action.phase)
    decision.announce(note("referee.resolved_early", turn=action.turn), urgent=False)
    (resolve if decision.state.in_review else close)(decision)


def publish_report(decision: Decision[Dipnomicy], action: actions.PublishReport) -> None:
    _check_named(decision.state, action.turn, None)
    if not decision.state.in_review:
        raise Refusal("dipnomicy.nothing_in_review", turn=decision.state.turn)
    decision.say(note("referee.published"))
    resolve(decision)


def resolve(decision: Decision[Dipnomicy]) -> None:
    absentees.count_misses(decision)
    before = decision.state
    filed = before.filed_by_all(FiledOrder)
    orders = last_word.as_ruled(decision, [each.order for _, each in filed])
    start = around_moves.before_the_moves(decision)
    judged = ruled_moves.adjudicate_allowed(start.state, orders, start.stopped, start.strengths)
    decision.record(PositionChanged(judged.position))
    ruled_moves.follow_moves(decision, start.state, judged)
    remarks = _custom_orders(decision, filed)
    judged = around_moves.after_the_moves(decision, start, judged)
    last_word.decree_after_moves(decision)
    following = _following_phase(decision, remarks)
    decided: list[Proposal] = []
    published: tuple[Proposal, ...] = ()
    if following is None and not decision.state.over:
        decided = _end_turn(decision, before)
        published = () if decision.state.over else proposing.publish(decision, before)
    remarks += absentees.remove_absentees(decision, before)
    if following is None:
        # Before the report, which is what opens the next turn and has to show how it starts.
        Moment(decision).happen(Boundary("start", "turn", before.turn + 1))
    after = decision.state
    report = Report(
        turn=before.turn,
        phase=before.phase,
        at=decision.request.now,
        era=before.era,
        board=before.board_index,
        board_after=after.board_index,
        mechanics=before.mechanics,
        before=start.state.position,
        outcomes=tuple(
            replace(outcome, why=cited(before, outcome.why)) for outcome in judged.outcomes
        ),
        moved=judged.position,
        after=after.position,
        holders=before.holders_of,
        silent=without_orders(before),
        remarks=tuple(remarks),
        decided=tuple(decided),
        published=published,
        balances=all_balances(after),
        states=marked_territories(after.law.glossary, all_states(after)),
        wins=after.wins[len(before.wins) :],
        sight=fog.provision if (fog := fog_of(before)) else None,
    )
    closed_at = decision.request.at
    if not before.paused_at:
        closed_at = min(closed_at, schedule.under_way(before))
    decision.record(PhaseResolved(closed_at, report, ends_turn=following is None))
    if not after.over:
        turn, phase = before.turn + (following is None), following or "movement"
        covered = ahead.file_for_phase(decision, phase)
        schedule.open_phase(decision, turn, phase, covered=covered)
        away.wait_for_absent(decision)


def _custom_orders(
    decision: Decision[Dipnomicy], filed: list[tuple[str, FiledOrder]]
) -> list[Note]:
    """In order of territory, so that the order of arrival plays no part."""
    remarks: list[Note] = []
    for player, each in sorted(filed, key=lambda pair: pair[1].order.at):
        if each.custom is None:
            continue
        remarks.append(note("game.custom", by=each.order.power, text=each.text))
        unit = decision.state.position.occupants.get(territory_of(each.order.at))
        try:
            if unit is None or unit.power != each.order.power:
                raise Refusal("dipnomicy.unit_gone")
            remarks += plugin_calls.call(decision, each.custom, player, each.words, unit)
        except Refusal as refusal:
            remarks.append(refusal.note)
    return remarks


def _following_phase(decision: Decision[Dipnomicy], remarks: list[Note]) -> Phase | None:
    """The turn's next phase, if it has one. Centres change hands once retreats are over."""
    state = decision.state
    if state.over:
        return None
    if state.position.dislodged:
        return "retreat"
    if state.phase == "adjustment":
        return None
    in_season = state.in_season
    if in_season and state.mechanics.capture != "off":
        captured, spared = ruled_moves.capture_allowed(state)
        decision.record(PositionChanged(captured))
        remarks += spared
        ruled_moves.after_captures(decision, state.position)
    if in_season and not decision.state.over:
        remarks += _eliminate(decision)
        _check_victory(decision)
    state = decision.state
    due = in_season and not state.over and state.adjustments_due()
    return "adjustment" if due else None


def _eliminate(decision: Decision[Dipnomicy]) -> list[Note]:
    state, position = decision.state, decision.state.position
    out = [power for power in state.holders("country") if power not in position.owners.values()]
    if not out or not state.setting("elimination"):
        return []
    units = tuple(unit for unit in position.units if unit.power not in out)
    decision.record(Eliminated(tuple(out)), PositionChanged(replace(position, units=units)))
    return [note("dipnomicy.eliminated", countries=out)]


def _check_victory(decision: Decision[Dipnomicy]) -> None:
    state, needed = decision.state, decision.state.number("victory_centres")
    centres = Counter(state.position.owners.values())
    best = max(centres.values(), default=0)
    if needed and best >= needed:
        leaders = sorted(power for power, count in centres.items() if count == best)
        winners = dict.fromkeys(state.holders_of.get(power, power) for power in leaders)
        declare_win(
            decision, winners, note("dipnomicy.won_by_centres", countries=leaders, centres=best)
        )
    elif (
        state.setting("elimination")
        and state.eliminated
        and len(state.players()) == 1
        and all(power in state.eliminated for group in state.abandoned for power in group)
    ):
        declare_win(decision, state.players(), note("dipnomicy.won_by_survival"))


def _end_turn(decision: Decision[Dipnomicy], before: Dipnomicy) -> list[Proposal]:
    """Whoever was a player at the deadline votes, even if these moves have eliminated them."""
    decided = count_votes(before, secret=bool(before.setting("anonymous_votes")))
    Moment(decision).count(decided, Boundary("end", "turn", before.turn))
    decided = settle(decision, decided)
    Moment(decision).happen()
    check_for_win(decision)
    endings.end_by_consent(decision, before)
    return decided
