"""What working rules do just before a phase's moves, and just after them.

At each of these stages the events run first, then the countries' actions, then the units' orders.
Nothing depends on when a letter arrived, and the order of secret actions does not show whose they
are.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bot.game.actions.working import Attempt
from bot.game.board.names import find_place
from bot.game.board.pieces import Adjudication, Order, Strength, territory_of
from bot.game.decision import Decision
from bot.game.dipnomicy.last_word import rulings_in
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.dipnomicy.submitting.filed_actions import on_file, sentences_for
from bot.game.evaluator.sight import fog_of
from bot.game.evaluator.strengths import standing_strengths
from bot.game.execution import deeds
from bot.game.execution.events import UnitsRuled
from bot.game.execution.moments import Boundary, Moment
from bot.game.notes import Note, Refusal, note
from bot.game.records import FiledOrder
from bot.game.shared.players.telling import tell_privately
from bot.game.working.stages import Edge, stage_of


class _Due(NamedTuple):
    """An action on file. `order` is set where it is a unit's."""

    player: str
    attempt: Attempt
    order: Order | None = None


@dataclass
class BeforeMoves:
    """The game as the moves begin, and what bears on them.

    `stopped` says why a unit holds instead of following its order. `waiting` comes after the moves.
    """

    state: Dipnomicy
    stopped: dict[Order, Note] = field(default_factory=dict)
    strengths: dict[str, Strength] = field(default_factory=dict)
    waiting: list[_Due] = field(default_factory=list)
    # The rule under which each invented order has been carried out.
    done: dict[Order, str | None] = field(default_factory=dict)


def before_the_moves(decision: Decision[Dipnomicy]) -> BeforeMoves:
    state, first = decision.state, len(decision.events)
    start = BeforeMoves(state)
    if state.phase != "movement" or not state.law.has_mechanics:
        start.waiting = list(_actions(state))
        return start
    Moment(decision).happen(Boundary("before", "turn", state.turn))
    for due in _actions(state):
        _try_before(decision, start, due)
    # No unit's order stops another that takes effect at the same time.
    halted, ruled = _halted(decision, first), rulings_in(state)
    for due in _unit_orders(state):
        assert due.order
        ruling = ruled.get(due.order)
        if ruling.succeeds if ruling else territory_of(due.order.at) not in halted:
            _try_before(decision, start, due)
    halted = _halted(decision, first)
    for order in (filed.order for _, filed in state.filed_by_all(FiledOrder)):
        is_idle = order in start.done or (order.kind == "hold" and not order.called)
        if territory_of(order.at) in halted and not is_idle and order not in ruled:
            rule = halted[territory_of(order.at)]
            start.stopped[order] = note("inventions.held_instead", rule=rule)
    start.state, start.strengths = decision.state, standing_strengths(decision.state)
    for event in _rulings(decision, first):
        for at, value in event.strengths.items():
            start.strengths[at] = Strength(value, event.rule)
        for at, more in event.added.items():
            had = start.strengths[at].value if at in start.strengths else 1
            start.strengths[at] = Strength(had + more, event.rule)
    return start


def after_the_moves(
    decision: Decision[Dipnomicy], start: BeforeMoves, judged: Adjudication
) -> Adjudication:
    """Returns the adjudication, with what became of each invented order."""
    state = start.state
    if state.phase == "movement" and state.law.has_mechanics:
        Moment(decision).happen(Boundary("after", "turn", state.turn))
    for due in start.waiting:
        if decision.state.over or due.order in start.stopped:
            continue
        attempt = due.attempt
        try:
            attempt = _followed(state, judged, attempt)
            rule = deeds.carry_out(decision, due.player, attempt, stage="after")
        except Refusal as refusal:
            # The reason could say where a unit has gone.
            hidden = attempt != due.attempt and fog_of(decision.state)
            _tell_failure(decision, due, [] if hidden else [refusal.note])
        else:
            start.done |= {due.order: rule} if due.order else {}
    outcomes = [
        replace(each, remarks=(_fate(start, each.order), *each.remarks))
        if each.order.called and each.order.ruled is not False and each.order not in start.stopped
        else each
        for each in judged.outcomes
    ]
    return replace(judged, outcomes=tuple(outcomes))


def _fate(start: BeforeMoves, order: Order) -> Note:
    if (given := replace(order, ruled=None)) in start.done:
        return note("inventions.order_under", rule=start.done[given])
    return note("inventions.came_to_nothing")


def _actions(state: Dipnomicy) -> Iterator[_Due]:
    """By country, and each player's in the order written. Secret ones come last, by wording."""
    secret = []
    for player in sorted(state.players(), key=state.countries):
        for filed in on_file(state, player):
            if any(action.secret for action in sentences_for(state, filed.attempt)):
                secret.append(_Due(player, filed.attempt))
            else:
                yield _Due(player, filed.attempt)
    yield from sorted(secret, key=lambda due: (due.attempt.deed, _aim(state, due.attempt)))


def _aim(state: Dipnomicy, attempt: Attempt) -> str:
    """Its target, in a spelling that is not its writer's."""
    try:
        return find_place(state.board, attempt.target or "")
    except Refusal:
        return (attempt.target or "").lower()


def _unit_orders(state: Dipnomicy) -> list[_Due]:
    given = state.filed_by_all(FiledOrder)
    due = [_Due(player, filed.attempt, filed.order) for player, filed in given if filed.attempt]
    return sorted(due, key=lambda each: each.attempt.unit or "")


def _try_before(decision: Decision[Dipnomicy], start: BeforeMoves, due: _Due) -> None:
    """It waits if a sentence for after the moves may still allow it."""
    stages: set[Edge] = set(map(stage_of, sentences_for(decision.state, due.attempt)))
    if "before" in stages and not decision.state.over:
        try:
            rule = deeds.carry_out(decision, due.player, due.attempt, stage="before")
        except Refusal as refusal:
            if "after" not in stages:
                _tell_failure(decision, due, [refusal.note])
                if due.order:
                    start.stopped[due.order] = note("inventions.order_refused")
                return
        else:
            start.done |= {due.order: rule} if due.order else {}
            return
    start.waiting.append(due)


def _rulings(decision: Decision[Dipnomicy], first: int) -> list[UnitsRuled]:
    return [event for event in decision.events[first:] if isinstance(event, UnitsRuled)]


def _halted(decision: Decision[Dipnomicy], first: int) -> dict[str, str | None]:
    return {at: event.rule for event in _rulings(decision, first) for at in event.halted}


def _followed(before: Dipnomicy, judged: Adjudication, attempt: Attempt) -> Attempt:
    """A unit was named by where it stood. Whatever has moved in there was not meant."""
    if before.phase != "movement":
        return attempt
    dislodged = {territory_of(unit.at) for unit in judged.dislodged}
    aims = [action.deed.target for action in sentences_for(before, attempt)]
    place = None
    if any(aim and aim.sort == "unit" for aim in aims):
        place = territory_of(find_place(before.board, attempt.target or ""))
    for at in filter(None, (attempt.unit, place)):
        if at in dislodged:
            raise Refusal("inventions.was_dislodged", place=before.board.name_of(at))
        if at not in before.position.occupants:
            raise Refusal("working.no_unit_there", place=before.board.name_of(at))
    for order in (each.order for each in judged.outcomes if each.succeeded):
        if order.kind == "move" and territory_of(order.at) == place:
            return replace(attempt, target=order.to)
    return attempt


def _tell_failure(decision: Decision[Dipnomicy], due: _Due, reasons: list[Note]) -> None:
    failed = note("working.filed_action_failed", text=due.attempt.text)
    if due.order:
        place = decision.state.board.name_of(due.order.at)
        failed = note("inventions.order_failed", place=place, text=due.attempt.text)
    tell_privately(decision, due.player, failed, reasons)
