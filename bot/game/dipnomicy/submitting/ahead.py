"""Retreats, builds and disbands that are given before their phase opens.

When it does, they become ordinary orders on file, which the player may still replace. If that
leaves nobody anything to order, the phase is resolved at once.
"""

from collections.abc import Iterator
from dataclasses import replace

from bot.game.actions import WrittenOrder
from bot.game.actions.waiting import CancelOrdersAhead, OrderAhead
from bot.game.board.legality import Situation
from bot.game.board.names import find_place
from bot.game.board.orders import interpret, notation
from bot.game.board.pieces import Dislodged, Order, Phase, Position, Unit, territory_of
from bot.game.decision import Decision
from bot.game.dipnomicy.fog import known_to
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.dipnomicy.submitting.submissions import on_call, submitter
from bot.game.evaluator.standing import order_prohibition
from bot.game.notes import Refusal, note
from bot.game.records import Entry, FiledOrder, Flag, OrdersAhead
from bot.game.shared.filing import Filed, file, filed_by_this_letter

MOST_CHOICES = 30


def order_ahead(decision: Decision[Dipnomicy], action: OrderAhead) -> None:
    player, state = submitter(decision), decision.state
    state.require("orders_ahead")
    _check_occasion(state, action)
    read = {"retreat": _retreat, "build": _build, "disband": _disband}[action.occasion]
    orders = [read(state, state.countries(player), each) for each in action.orders]
    place = territory_of(orders[0].at) if action.occasion == "retreat" else ""
    slot = f"ahead {action.occasion} {place}".strip()
    # Two sentences of one letter make one list.
    earlier = filed_by_this_letter(decision, player, slot)
    if isinstance(earlier, OrdersAhead):
        orders = [*earlier.orders, *orders]
    if len(orders) > MOST_CHOICES:
        raise Refusal("waiting.too_many_choices", most=MOST_CHOICES)
    file(decision, player, slot, OrdersAhead(action.occasion, tuple(orders)))
    shown = [notation(each) for each in orders]
    decision.say(note("waiting.filed_ahead", occasion=action.occasion, orders=shown))


def cancel_orders_ahead(decision: Decision[Dipnomicy], action: CancelOrdersAhead) -> None:
    player = submitter(decision)
    slots = [slot for slot, _, _ in _plans(decision.state, player)]
    if not slots:
        raise Refusal("waiting.nothing_ahead")
    for slot in slots:
        file(decision, player, slot, None)
    decision.say(note("waiting.cancelled_ahead"))


def occasions(state: Dipnomicy) -> list[str]:
    """What may still come in this turn, and so can be ordered ahead."""
    mechanics = state.mechanics
    adjusts = state.in_season and state.phase != "adjustment"
    possible = {
        "retreat": mechanics.dislodgement == "retreat" and state.phase == "movement",
        "build": adjusts and mechanics.builds != "off",
        "disband": adjusts and mechanics.disbands,
    }
    return [name for name, may in possible.items() if may and state.setting("orders_ahead")]


def _check_occasion(state: Dipnomicy, action: OrderAhead) -> None:
    if action.occasion not in occasions(state):
        begun = state.phase == ("retreat" if action.occasion == "retreat" else "adjustment")
        raise Refusal("waiting.no_occasion", occasion=action.occasion, begun=begun)


def _legal(
    state: Dipnomicy, supposed: Position, phase: Phase, powers: list[str], written: WrittenOrder
) -> Order:
    """Judged on a `supposed` position, which has nobody else's units and so can reveal none."""
    order = interpret(state.board, supposed, state.mechanics, phase, powers, written)
    if why := Situation(state.board, supposed, state.mechanics, phase).fault(order):
        raise Refusal(why.code, **why.facts | ({"rule": None} if "rule" in why.facts else {}))
    return order


def _retreat(state: Dipnomicy, powers: list[str], written: WrittenOrder) -> Order:
    own = Position(tuple(unit for unit in state.position.units if unit.power in powers))
    held = _legal(state, own, "movement", powers, WrittenOrder("hold", written.at))
    unit = own.occupants[territory_of(held.at)]
    steps = Situation(state.board, Position(), state.mechanics, "retreat").steps(unit)
    supposed = Position(dislodged=(Dislodged(unit, tuple(sorted(steps))),))
    return _legal(state, supposed, "retreat", powers, replace(written, at=unit.at))


def _build(state: Dipnomicy, powers: list[str], written: WrittenOrder) -> Order:
    """Any centre may be the player's, and empty, by then."""
    centres = [each for each in state.board.territories.values() if each.centre]
    owners = {each.id: each.home if each.home in powers else powers[0] for each in centres}
    return _legal(state, Position(owners=owners), "adjustment", powers, written)


def _disband(state: Dipnomicy, powers: list[str], written: WrittenOrder) -> Order:
    """The unit is named by where it will stand, which may not be where it is."""
    place = find_place(state.board, written.at or "")
    return Order(powers[0], "disband", place, written.unit_type)


def _plans(state: Dipnomicy, player: str) -> Iterator[tuple[str, Entry, OrdersAhead]]:
    for slot, entry in state.file.get(player, {}).items():
        if isinstance(entry.item, OrdersAhead):
            yield slot, entry, entry.item


def file_for_phase(decision: Decision[Dipnomicy], phase: Phase) -> bool:
    """Turns what was given ahead into orders. True if nobody has any left to give."""
    state = replace(decision.state, phase=phase)
    if phase == "movement" or not state.setting("orders_ahead"):
        return False
    covered = []
    for player in on_call(state):
        # Which choice was taken must not show what stands out of sight.
        known = known_to(state, player)
        chosen, due = (_retreats if phase == "retreat" else _adjustments)(known, player)
        for number, (order, entry) in enumerate(chosen):
            slot = f"order {territory_of(order.at) or f'waive {number}'}"
            decision.record(Filed(player, slot, replace(entry, item=FiledOrder(order))))
        covered.append(len(chosen) == due)
        if covered[-1] and state.setting("resolve_early"):
            decision.record(Filed(player, "ready", replace(chosen[0][1], item=Flag("ready"))))
    return all(covered)


def _is_allowed(state: Dipnomicy, order: Order) -> bool:
    return not (state.situation().fault(order) or order_prohibition(state, state.phase, order))


def _choices(state: Dipnomicy, player: str, occasion: str) -> list[tuple[Order, Entry]]:
    plans = (each for each in _plans(state, player) if each[2].occasion == occasion)
    return [(order, entry) for _, entry, plan in plans for order in plan.orders]


def _retreats(state: Dipnomicy, player: str) -> tuple[list[tuple[Order, Entry]], int]:
    """Each unit's first open choice, and how many units there are."""
    first: dict[str, tuple[Order, Entry]] = {}
    for order, entry in _choices(state, player, "retreat"):
        if _is_allowed(state, order):
            first.setdefault(order.at, (order, entry))
    powers = state.countries(player)
    return list(first.values()), sum(each.unit.power in powers for each in state.position.dislodged)


def _adjustments(state: Dipnomicy, player: str) -> tuple[list[tuple[Order, Entry]], int]:
    """The first possible ones, as many as are due, and how many that is."""
    due = state.adjustments_due()
    chosen: list[tuple[Order, Entry]] = []
    powers = [power for power in state.countries(player) if power in due]
    for power in powers:
        wanted, taken = abs(due[power]), dict[str, tuple[Order, Entry]]()
        waivers = []
        for given, entry in _choices(state, player, "build" if due[power] > 0 else "disband"):
            order, place = replace(given, power=power), territory_of(given.at)
            if order.kind == "waive":
                waivers = [(order, entry)] * wanted
                break
            if order.kind == "disband":
                order = _for_unit(order, state.position.occupants.get(place))
            if _is_allowed(state, order) and _is_as_named(given, order):
                taken.setdefault(place, (order, entry))
        chosen += [*taken.values(), *waivers][:wanted]
    return chosen, sum(abs(due[power]) for power in powers)


def _for_unit(order: Order, unit: Unit | None) -> Order:
    return replace(order, at=unit.at, unit_type=unit.type) if unit else order


def _is_as_named(given: Order, order: Order) -> bool:
    """A fleet that has taken an army's place is not the unit that was meant."""
    return given.unit_type in (None, order.unit_type)
