"""The adjudicator, for all three phases and every setting of the mechanics.

The order of the orders does not matter, with one exception that the game needs: when a country
orders more builds or disbands than are due, those that it wrote first count.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from bot.game.board.legality import Situation, describe
from bot.game.board.map import Board
from bot.game.board.mechanics import Mechanics
from bot.game.board.movement import Movement
from bot.game.board.orders import default_orders
from bot.game.board.pieces import (
    Adjudication,
    Order,
    Outcome,
    Phase,
    Position,
    Strength,
    Unit,
    territory_of,
)
from bot.game.notes import Note, note


def adjudicate(
    board: Board,
    position: Position,
    mechanics: Mechanics,
    phase: Phase,
    orders: Iterable[Order],
    strengths: Mapping[str, Strength] | None = None,
) -> Adjudication:
    """Resolve a phase. Every order, and every unit that had to act, has an outcome.

    `strengths` has, by territory, the units that rules make worth other than 1.
    """
    situation = Situation(board, position, mechanics, phase)
    if phase == "adjustment":
        return _adjust(situation, list(orders))
    assigned, void = _assign(situation, orders)
    result = (
        Movement(situation, assigned, strengths or {}).resolve()
        if phase == "movement"
        else _retreat(situation, assigned)
    )
    if not void:
        return result
    outcomes = [*result.outcomes, *sorted(void, key=repr)]
    return replace(result, outcomes=tuple(sorted(outcomes, key=lambda each: each.order.power)))


def _assign(
    situation: Situation, orders: Iterable[Order]
) -> tuple[dict[str, Order], list[Outcome]]:
    """Each unit's one order, and the outcomes of orders that no unit can take."""
    assigned: dict[str, Order] = {}
    clashing: set[Order] = set()
    void = []
    for order in orders:
        at = territory_of(order.at)
        unit = situation.actors.get(at)
        if unit is None or unit.power != order.power or order.kind == "build":
            void.append(Outcome(order, False, situation.fault(order)))
        elif (first := assigned.setdefault(at, order)) is not order and first != order:
            clashing |= {first, order}
    for order in clashing:
        assigned.pop(territory_of(order.at), None)
        void.append(Outcome(order, False, note("board.several_orders", rule="24")))
    return assigned, void


def _retreat(situation: Situation, orders: dict[str, Order]) -> Adjudication:
    """A unit with no legal retreat is disbanded, and so are all that retreat to one territory."""
    waiting = sorted(situation.actors.items(), key=lambda item: (item[1].power, item[0]))
    going = {
        unit: order.to
        for at, unit in waiting
        if (order := orders.get(at)) and order.to and situation.fault(order) is None
    }
    units, outcomes = list(situation.position.units), []
    for at, unit in waiting:
        order = orders.get(at) or Order(unit.power, "disband", unit.at, unit.type)
        why = situation.fault(order)
        if to := going.get(unit):
            target = territory_of(to)
            rivals = [
                u for u, place in going.items() if u != unit and territory_of(place) == target
            ]
            if rivals:
                why = note(
                    "board.retreats_clash",
                    unit=describe(situation.board, rivals[0]),
                    place=situation.board.name_of(target),
                    rule=None,
                    setting="dislodgement",
                )
            else:
                units.append(Unit(unit.power, unit.type, to))
        outcomes.append(Outcome(order, why is None, why, given=at in orders))
    return Adjudication(_position(situation, units), tuple(outcomes))


def _adjust(situation: Situation, orders: Sequence[Order]) -> Adjudication:
    due = situation.adjustments_due
    outcomes = []
    for power in sorted({*due, *(order.power for order in orders)}):
        allowed = abs(due.get(power, 0))
        done: list[str] = []
        # A waived build never crowds out a real one.
        for order in sorted(orders, key=lambda order: order.kind == "waive"):
            if order.power == power:
                why = situation.fault(order) or _excess(situation, order, done, allowed)
                outcomes.append(Outcome(order, why is None, why))
                if why is None:
                    done.append(territory_of(order.at))
        defaults = [
            order
            for order in default_orders(situation, power)
            if order.kind == "waive" or territory_of(order.at) not in done
        ]
        outcomes += [Outcome(order, True, given=False) for order in defaults[: allowed - len(done)]]
    units = dict(situation.units)
    for order in (outcome.order for outcome in outcomes if outcome.succeeded):
        if order.kind == "build":
            units[territory_of(order.at)] = Unit(order.power, order.unit_type or "army", order.at)
        elif order.kind == "disband":
            del units[territory_of(order.at)]
    return Adjudication(_position(situation, units.values()), tuple(outcomes))


def _excess(situation: Situation, order: Order, done: list[str], allowed: int) -> Note | None:
    if order.at and territory_of(order.at) in done:
        return note("board.ordered_twice", place=situation.board.name_of(order.at), rule=None)
    if len(done) >= allowed:
        setting = "disbands" if order.kind == "disband" else "builds"
        return note(
            "board.too_many", power=order.power, allowed=allowed, rule=None, setting=setting
        )
    return None


def _position(situation: Situation, units: Iterable[Unit]) -> Position:
    ranked = sorted(units, key=lambda unit: (unit.power, unit.at))
    return Position(tuple(ranked), situation.position.owners)
