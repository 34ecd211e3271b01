"""Where working rules meet the board: forbidden orders, units' holdings, and what befalls units."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from bot.game.board.adjudication import adjudicate
from bot.game.board.orders import fault
from bot.game.board.pieces import Adjudication, Order, Outcome, Position, Unit, territory_of
from bot.game.decision import Decision
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.evaluator.evaluation import acting
from bot.game.evaluator.holders import UNIT_PREFIX, Holder, unit_holder
from bot.game.evaluator.standing import order_prohibition
from bot.game.execution.events import UnitsFollowed
from bot.game.execution.moments import Incident, Moment

FORBIDDEN = "working.forbidden"


def adjudicate_allowed(state: Dipnomicy, orders: Sequence[Order]) -> Adjudication:
    """A unit whose order a rule forbids acts as if it had none, and the report says why."""
    situation = state.board, state.position, state.mechanics, state.phase
    banned = {
        order: why
        for order in orders
        if (why := order_prohibition(state, state.phase, order)) and not fault(*situation, order)
    }
    judged = adjudicate(*situation, [order for order in orders if order not in banned])
    if not banned:
        return judged
    places = {territory_of(order.at) for order in banned} if state.phase == "movement" else set()
    dislodged = {territory_of(unit.at) for unit in judged.dislodged}
    outcomes = [o for o in judged.outcomes if not _is_idle(o, places)]
    outcomes += [
        Outcome(order, False, why, dislodged=territory_of(order.at) in dislodged)
        for order, why in banned.items()
    ]
    outcomes.sort(key=lambda outcome: (outcome.order.power, outcome.order.at))
    return replace(judged, outcomes=tuple(outcomes))


def _is_idle(outcome: Outcome, places: set[str]) -> bool:
    """The hold that stands in for a forbidden order, unless it has a dislodgement to explain."""
    return not outcome.given and not outcome.why and territory_of(outcome.order.at) in places


def is_forbidden(outcome: Outcome) -> bool:
    return outcome.why is not None and outcome.why.code == FORBIDDEN


def follow_units(
    decision: Decision[Dipnomicy],
    before: Position,
    moves: Mapping[str, str] | None = None,
    dislodged: Iterable[Unit] = (),
) -> None:
    """Their numbers and states go where they go. `moves` is by a holder's name."""
    state = decision.state
    keys = (*state.working.states, *(key for held in state.balances.values() for key in held))
    if any(UNIT_PREFIX in key for key in keys):
        names = {unit_holder(unit).name: unit_holder(unit).name for unit in before.units}
        names |= {unit_holder(u).name: unit_holder(u, dislodged=True).name for u in dislodged}
        decision.record(UnitsFollowed(names | dict(moves or {})))


def after_edit(
    decision: Decision[Dipnomicy], before: Position, after: Position, *, moved: bool
) -> None:
    gone, come = set(before.units) - set(after.units), set(after.units) - set(before.units)
    moves = {holder_at(old.at): holder_at(new.at) for old in gone for new in come if moved}
    waiting = (unit_holder(each.unit, dislodged=True).name for each in before.dislodged)
    follow_units(decision, before, moves | {name: name for name in waiting})


def after_moves(decision: Decision[Dipnomicy], before: Dipnomicy, judged: Adjudication) -> None:
    moved = [each.order for each in judged.outcomes if each.succeeded and each.order.kind == "move"]
    retreating = before.phase == "retreat"
    moves = {
        holder_at(order.at, dislodged=retreating): holder_at(order.to or "") for order in moved
    }
    movement = before.phase == "movement"
    dislodged = judged.dislodged if movement else ()
    follow_units(decision, before.position, moves, dislodged)
    befallen = (Incident("dislodged", acting(unit_holder(u, dislodged=True))) for u in dislodged)
    Moment(decision).happen(*befallen)


def holder_at(place: str, *, dislodged: bool = False) -> str:
    return unit_holder(Unit("", "army", place), dislodged=dislodged).name


def after_captures(decision: Decision[Dipnomicy], before: Position) -> None:
    captures = [
        Incident("captures", acting(Holder("country", power), Holder("territory", centre)))
        for centre, power in sorted(decision.state.position.owners.items())
        if before.owners.get(centre) != power
    ]
    Moment(decision).happen(*captures)
