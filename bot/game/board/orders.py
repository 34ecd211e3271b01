"""From an order as written to an order for a unit on the board, and back."""

from collections.abc import Sequence
from itertools import product

from bot.game.actions import WrittenOrder
from bot.game.board.centres import first_to_disband
from bot.game.board.legality import Situation, describe
from bot.game.board.map import Board
from bot.game.board.mechanics import Mechanics
from bot.game.board.names import ambiguous, places_named
from bot.game.board.pieces import Order, Phase, Position, Unit, UnitType, territory_of
from bot.game.notes import Refusal

_LETTERS = {"army": "A ", "navy": "F ", None: ""}


def interpret(
    board: Board,
    position: Position,
    mechanics: Mechanics,
    phase: Phase,
    powers: Sequence[str],
    written: WrittenOrder,
) -> Order:
    """Tie an order to a unit of one of `powers`. It may still be illegal: see `Situation.fault`.

    The unit on the board decides its own type and coast, whatever the order calls it.
    """
    situation = Situation(board, position, mechanics, phase)
    building = written.order in {"build", "waive"}
    if written.order != "disband" and building != (phase == "adjustment"):
        raise Refusal("board.wrong_phase", kind=written.order, phase=phase, rule=None)
    if not powers:
        raise Refusal("orders.no_country")
    if written.at is None:
        due = situation.adjustments_due
        return Order(next((p for p in powers if due.get(p, 0) > 0), powers[0]), "waive", "")
    if building:
        sites = places_named(board, written.at)
        readings = [_build(situation, powers, site, written.unit_type) for site in sites]
    else:
        readings = [
            _order(situation, unit, written, origin, to)
            for unit in _units_named(situation, powers, written.at)
            for origin in (places_named(board, written.origin) if written.origin else (None,))
            for to in (places_named(board, written.to) if written.to else (None,))
        ]
    order = readings[0] if len(readings) == 1 else _settle(situation, written, readings)
    if building and order.unit_type is None:
        raise Refusal("orders.build_what", place=order.at.capitalize())
    return order


def unit_prefix(unit_type: UnitType | None) -> str:
    """What stands before a unit's place in an order: "A ", or "Aircraft "."""
    return _LETTERS.get(unit_type, f"{unit_type} ".capitalize())


def notation(order: Order) -> str:
    """The short form, such as "A Par - Bur"."""
    unit = unit_prefix(order.unit_type) + order.at.capitalize()
    origin = (order.origin or "").capitalize()
    to = f" - {order.to.capitalize()}" if order.to else ""
    match order.kind:
        case "hold":
            return f"{unit} {order.called or 'H'}"
        case "move":
            return f"{unit}{to} via convoy" if order.via_convoy else f"{unit}{to}"
        case "support":
            return f"{unit} S {origin}{to}"
        case "convoy":
            return f"{unit} C {origin}{to}"
        case "build":
            return f"Build {unit}"
        case "disband":
            return f"Disband {unit}"
        case "waive":
            return "Waive"


def default_orders(situation: Situation, power: str) -> tuple[Order, ...]:
    """What happens if a power sends nothing."""
    position = situation.position
    if situation.phase == "movement":
        return tuple(Order(power, "hold", u.at, u.type) for u in position.units if u.power == power)
    if situation.phase == "retreat":
        leaving = [each.unit for each in position.dislodged if each.unit.power == power]
    else:
        due = situation.adjustments_due.get(power, 0)
        if due >= 0:
            return (Order(power, "waive", ""),) * due
        leaving = first_to_disband(situation.board, position, power)[:-due]
    return tuple(Order(power, "disband", unit.at, unit.type) for unit in leaving)


def locate(board: Board, written: WrittenOrder) -> dict[str, str]:
    """The places in an order, under "at", "from" and "to", when no position is known.

    An ambiguous name is settled by the borders, where only one reading fits them.
    """
    roles = {"at": written.at, "from": written.origin, "to": written.to}
    names = {role: name for role, name in roles.items() if name}
    choices = {role: places_named(board, name) for role, name in names.items()}
    readings = [dict(zip(choices, each, strict=True)) for each in product(*choices.values())]
    if len(readings) > 1:
        readings = [each for each in readings if _fits(board, written, each)] or readings
    for role, name in names.items():
        if len(places := sorted({each[role] for each in readings})) > 1:
            raise ambiguous(board, name, places)
    return readings[0]


def _fits(board: Board, written: WrittenOrder, places: dict[str, str]) -> bool:
    def touches(unit_type: UnitType | None, start: str, end: str | None) -> bool:
        return any(
            territory_of(at) == territory_of(start) and (not end or territory_of(end) in reach)
            for each, table in board.reach.items()
            if unit_type in {each, None}
            for at, reach in table.items()
        )

    at, origin, to = places["at"], places.get("from"), places.get("to")
    if written.order == "convoy" or written.via_convoy:
        ends = [territory_of(end) for end in (origin or at, to) if end]
        ashore = all(board.territories[end].terrain == "coast" for end in ends)
        return ashore and len(set(ends)) == 2 and at != origin and touches("navy", at, None)
    if origin and to and not touches(None, origin, to):
        return False
    return touches(written.unit_type, at, to or origin)


def _units_named(situation: Situation, powers: Sequence[str], name: str) -> list[Unit]:
    board, actors = situation.board, situation.actors
    places = places_named(board, name)
    found = [unit for place in places if (unit := actors.get(territory_of(place)))]
    if own := [unit for unit in found if unit.power in powers]:
        return own
    place = board.name_of(territory_of(places[0])) if len(places) == 1 else name
    yours = [unit.at.capitalize() for unit in actors.values() if unit.power in powers]
    if situation.phase == "retreat":
        raise Refusal("orders.not_dislodged", place=place, yours=yours)
    if found and len(places) == 1:
        raise Refusal("orders.not_yours", unit=describe(board, found[0]), yours=yours)
    raise Refusal("orders.no_unit", place=place, yours=yours)


def _order(
    situation: Situation, unit: Unit, written: WrittenOrder, origin: str | None, to: str | None
) -> Order:
    origin = origin and territory_of(origin)
    if to:
        mover = situation.units.get(origin) if origin else unit
        if written.order == "convoy" or (mover and situation.terrain(mover.type) != "sea"):
            to = territory_of(to)
        elif written.order == "move" and to not in situation.board.steps["navy"]:
            to = _only_coast(situation, unit, to)
    return Order(unit.power, written.order, unit.at, unit.type, origin, to, written.via_convoy)


def _only_coast(situation: Situation, navy: Unit, to: str) -> str:
    coasts = [at for at in situation.steps(navy) if territory_of(at) == to]
    return coasts[0] if len(coasts) == 1 else to


def _build(
    situation: Situation, powers: Sequence[str], place: str, unit_type: UnitType | None
) -> Order:
    site = situation.board.territories[territory_of(place)]
    claims = (situation.position.owners.get(site.id), site.home)
    power = next((claim for claim in claims if claim and claim in powers), powers[0])
    if unit_type is None and site.terrain == "land":
        unit_type = "army"
    elif unit_type is None and (site.terrain == "sea" or place != site.id):
        unit_type = "navy"
    ashore = unit_type is not None and situation.terrain(unit_type) != "sea"
    return Order(power, "build", site.id if ashore else place, unit_type)


def _settle(situation: Situation, written: WrittenOrder, readings: list[Order]) -> Order:
    """The only legal reading of an order that has an ambiguous name."""
    fitting = [order for order in readings if situation.fault(order) is None] or readings
    fitting = [order for order in fitting if order.unit_type == written.unit_type] or fitting
    for role in ("at", "origin", "to"):
        if len(places := sorted({getattr(order, role) for order in fitting})) > 1:
            raise ambiguous(situation.board, getattr(written, role), places)
    return fitting[0]
