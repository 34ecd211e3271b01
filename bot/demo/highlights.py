"""What is worth pointing out in a turn, found in its report."""

from collections import defaultdict
from collections.abc import Iterator

from bot.game.board.map import Board
from bot.game.board.pieces import Order, territory_of
from bot.game.dipnomicy.ruled_moves import is_forbidden
from bot.game.dipnomicy.state import Report


def highlights(board: Board, report: Report) -> Iterator[tuple[str, str]]:
    """A label and a sentence for each bounce, swap, convoy and supported move."""

    def name(place: str | None) -> str:
        return board.name_of(territory_of(place or ""))

    def unit(order: Order) -> str:
        return f"{order.power}'s {order.unit_type} from {name(order.at)}"

    worked = [outcome.order for outcome in report.outcomes if outcome.succeeded]
    stopped: defaultdict[str, list[Order]] = defaultdict(list)
    for outcome in report.outcomes:
        if outcome.order.kind == "move" and not outcome.succeeded:
            stopped[name(outcome.order.to)].append(outcome.order)
    for place, orders in stopped.items():
        if len(orders) > 1:
            yield "Bounce", f"{' and '.join(map(unit, orders))} collide in {place}, and stay put."

    for order in (order for order in worked if order.called):
        ruled = (each for each in report.outcomes if is_forbidden(each))
        held = "".join(f" So {unit(each.order)} holds instead." for each in ruled)
        yield "Invented", f"{unit(order)} {order.called}, by a rule that players wrote.{held}"

    moves = {(order.at, order.to): order for order in worked if order.kind == "move"}
    for (start, end), move in moves.items():
        helpers = [order for order in worked if (order.origin, order.to) == (start, end)]
        if end and start < end and (back := moves.get((end, start))):
            yield "Swap", f"{unit(move)} and {unit(back)} change places."
        if seas := [name(order.at) for order in helpers if order.kind == "convoy"]:
            navies = f"{len(seas)} {'navy' if len(seas) == 1 else 'navies'}"
            yield "Convoy", f"{unit(move)} lands in {name(end)} by {navies}: {', '.join(seas)}."
        if backers := [name(order.at) for order in helpers if order.kind == "support"]:
            beaten = "".join(f", beating {unit(rival)}" for rival in stopped.get(name(end), ()))
            helped = f"supported from {', '.join(backers)}"
            yield "Support", f"{unit(move)}, {helped}, enters {name(end)}{beaten}."
