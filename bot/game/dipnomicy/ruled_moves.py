"""Where working rules meet the board: forbidden orders, units' holdings, and what befalls units."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from bot.game.board.adjudication import adjudicate
from bot.game.board.centres import capture
from bot.game.board.kinds import how_it_moves
from bot.game.board.pieces import (
    Adjudication,
    Order,
    Outcome,
    Position,
    Strength,
    Unit,
    UnitKind,
    territory_of,
)
from bot.game.decision import Decision
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.evaluator.evaluation import acting
from bot.game.evaluator.holders import UNIT_PREFIX, Holder, unit_holder
from bot.game.evaluator.standing import order_prohibition, prohibition
from bot.game.execution.events import UnitsFollowed
from bot.game.execution.moments import Incident, Moment
from bot.game.notes import Note, note
from bot.game.working.tree import Deed

# Why a unit held instead of following a legal order.
_STOPPED = ("working.forbidden", "inventions.held_instead", "inventions.order_refused")
_STRENGTH = "inventions.strength"


def adjudicate_allowed(
    state: Dipnomicy,
    orders: Sequence[Order],
    stopped: Mapping[Order, Note],
    strengths: Mapping[str, Strength],
) -> Adjudication:
    """A unit whose order is forbidden or `stopped` acts as if it had none. The report says why."""
    situation = state.situation()
    banned = {
        order: why
        for order in orders
        if order.ruled is None
        and (why := stopped.get(order) or order_prohibition(state, state.phase, order))
        and not situation.fault(order)
    }
    allowed = [order for order in orders if order not in banned]
    judged = adjudicate(
        state.board, state.position, state.mechanics, state.phase, allowed, strengths
    )
    if banned:
        judged = _with_banned(state, judged, banned)
    kinds = {kind.name: kind for kind in state.mechanics.kinds}
    outcomes = (replace(o, remarks=tuple(_remarks(o, kinds, strengths))) for o in judged.outcomes)
    return replace(judged, outcomes=tuple(outcomes))


def _remarks(
    outcome: Outcome, kinds: Mapping[str, UnitKind], strengths: Mapping[str, Strength]
) -> Iterator[Note]:
    order = outcome.order
    kind, strength = kinds.get(order.unit_type or ""), strengths.get(territory_of(order.at))
    if kind and outcome.succeeded and order.kind in ("move", "support", "build"):
        yield note("inventions.of_kind", **how_it_moves(kind))
    if strength:
        yield note(_STRENGTH, value=strength.value, rule=strength.rule)


def strengths_in(outcomes: Iterable[Outcome]) -> dict[str, Strength]:
    """As a report states them, so that it can be checked."""
    return {
        territory_of(outcome.order.at): Strength(**remark.facts)
        for outcome in outcomes
        for remark in outcome.remarks
        if remark.code == _STRENGTH
    }


def _with_banned(
    state: Dipnomicy, judged: Adjudication, banned: Mapping[Order, Note]
) -> Adjudication:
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
    return outcome.why is not None and outcome.why.code in _STOPPED


def _follow_units(
    decision: Decision[Dipnomicy],
    before: Position,
    moves: Mapping[str, str] | None = None,
    dislodged: Iterable[Unit] = (),
) -> None:
    """Their numbers and states go where they go. `moves` is by a holder's name."""
    state = decision.state
    keys = chain(state.working.states, state.working.uses, *state.balances.values())
    if any(UNIT_PREFIX in key for key in keys):
        names = {unit_holder(unit).name: unit_holder(unit).name for unit in before.units}
        names |= {unit_holder(u).name: unit_holder(u, dislodged=True).name for u in dislodged}
        decision.record(UnitsFollowed(names | dict(moves or {})))


def follow_edit(
    decision: Decision[Dipnomicy], before: Position, after: Position, *, moved: bool
) -> None:
    gone, come = set(before.units) - set(after.units), set(after.units) - set(before.units)
    moves = {_holder_at(old.at): _holder_at(new.at) for old in gone for new in come if moved}
    waiting = (unit_holder(each.unit, dislodged=True).name for each in before.dislodged)
    _follow_units(decision, before, moves | {name: name for name in waiting})


def follow_moves(decision: Decision[Dipnomicy], before: Dipnomicy, judged: Adjudication) -> None:
    """Holdings go with the units that moved, and the rules act on those that were dislodged."""
    moved = [each.order for each in judged.outcomes if each.succeeded and each.order.kind == "move"]
    retreating = before.phase == "retreat"
    moves = {
        _holder_at(order.at, dislodged=retreating): _holder_at(order.to or "") for order in moved
    }
    movement = before.phase == "movement"
    dislodged = judged.dislodged if movement else ()
    _follow_units(decision, before.position, moves, dislodged)
    befallen = (Incident("dislodged", acting(unit_holder(u, dislodged=True))) for u in dislodged)
    Moment(decision).happen(*befallen)


def _holder_at(place: str, *, dislodged: bool = False) -> str:
    return unit_holder(Unit("", "army", place), dislodged=dislodged).name


def capture_allowed(state: Dipnomicy) -> tuple[Position, list[Note]]:
    """The position after captures, and a note for each that a rule forbids."""
    position, spared = state.position, []
    owners = dict(position.owners)
    for centre, power in capture(state.board, position).owners.items():
        if owners.get(centre) == power:
            continue
        unit = position.occupants[centre]
        if ban := prohibition(state, unit_holder(unit), Deed("capture")):
            facts = {"type": unit.type, "place": state.board.name_of(centre)}
            spared.append(
                note("inventions.not_captured", by=power, rule=ban.facts["rule"], **facts)
            )
        else:
            owners[centre] = power
    return replace(position, owners=owners), spared


def after_captures(decision: Decision[Dipnomicy], before: Position) -> None:
    captures = [
        Incident("captures", acting(Holder("country", power), Holder("territory", centre)))
        for centre, power in sorted(decision.state.position.owners.items())
        if before.owners.get(centre) != power
    ]
    Moment(decision).happen(*captures)
