"""Units and orders as things to draw.

The position may be the one after the orders, or, for orders not yet resolved, the one before them.
So nothing here assumes that a unit has moved: it looks at what stands where.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from bot.game.board.pieces import Order, Outcome, Position, Unit, territory_of
from bot.reports.picture import plane
from bot.reports.picture.layout import MapLayout
from bot.reports.picture.plane import Point

RIM = 18  # from the middle of a unit to where an arrow meets it
ASIDE = 29 - 20j  # where a dislodged unit waits


@dataclass(frozen=True)
class UnitMark:
    """`badge` is "hold", "build", "disband", "dislodged" or nothing."""

    unit: Unit
    at: Point
    badge: str = ""


@dataclass(frozen=True)
class Arrow:
    """`kind` is "move", "retreat", "support", "convoy", or "expected": helped but not ordered.

    `vacated` says that no unit stands at the start any more.
    """

    kind: str
    power: str
    line: list[Point]
    failed: bool
    vacated: bool = False

    @property
    def cross(self) -> Point:
        """Where a failure is marked: behind the head, which the unit at the start cannot hide."""
        return plane.shorten(self.line, min(26, 0.75 * plane.length(self.line)))[-1]

    @property
    def heading(self) -> int:
        step = self.line[-1] - self.line[-2]
        return round(math.degrees(math.atan2(step.imag, step.real)))


def _key(power: str, place: str) -> tuple[str, str]:
    return power, territory_of(place)


class OrderMarks:
    """`refused` are the places of builds and disbands that failed."""

    def __init__(
        self,
        layout: MapLayout,
        centres: set[str],
        position: Position,
        outcomes: Sequence[Outcome],
        before: Position | None,
    ) -> None:
        self._layout = layout
        self._standing = {_key(unit.power, unit.at): unit for unit in position.units}
        self._earlier = {_key(unit.power, unit.at): unit for unit in (before or position).units}
        self._waiting = {
            _key(each.unit.power, each.unit.at): each.unit
            for each in (before or position).dislodged
        }
        self._pieces = {
            (key, False): UnitMark(unit, layout.at(unit.at))
            for key, unit in self._standing.items()
            if self._known(unit.at)
        }
        for each in position.dislodged:
            self._badge(each.unit, "dislodged", aside=True)
        self._obstacles = [piece.at for piece in self._pieces.values()]
        for name, seat in layout.seats.items():
            self._obstacles += [seat.label - 10, seat.label + 10]
            self._obstacles += [seat.centre] if name in centres else []
        self.arrows: list[Arrow] = []
        self.refused: list[Point] = []
        self._lost: set[tuple[str, str]] = set()
        self._routes: dict[tuple[str, str], list[Point]] = {}

        # An illegal order may name a place that the board does not have.
        drawable = [
            outcome
            for outcome in outcomes
            if self._known(outcome.order.at)
            and all(self._known(p) for p in (outcome.order.origin, outcome.order.to) if p)
        ]
        self._convoys = [each.order for each in drawable if each.order.kind == "convoy"]
        for outcome in drawable:
            self._own_order(outcome)
        for outcome in drawable:
            if outcome.order.kind in ("support", "convoy"):
                self._help(outcome)
        self.pieces = list(self._pieces.values())

    def _known(self, place: str) -> bool:
        return territory_of(place) in self._layout.seats

    def _aside(self, place: str) -> Point:
        """Beside the unit that took its place, on the side that hides least."""
        at = self._layout.at(place)
        seats = [seat for seat in self._layout.seats.values() if abs(seat.unit - at) < 120]
        others = [p for seat in seats for p in (seat.unit, seat.label, seat.centre) if p != at]
        sides = [ASIDE, -ASIDE.conjugate(), ASIDE.conjugate(), -ASIDE, 37, -37]
        if territory_of(place) in self._layout.cards:
            return at + 37
        return at + max(
            sides, key=lambda side: min((abs(at + side - p) for p in others), default=0)
        )

    def _badge(self, unit: Unit, badge: str, *, aside: bool = False) -> None:
        if self._known(unit.at):
            at = self._aside(unit.at) if aside else self._layout.at(unit.at)
            self._pieces[_key(unit.power, unit.at), aside] = UnitMark(unit, at, badge)

    def _ordered(self, order: Order) -> Unit:
        key = _key(order.power, order.at)
        unit = self._waiting.get(key) or self._earlier.get(key)
        return unit or Unit(order.power, order.unit_type or "army", order.at)

    def _own_order(self, outcome: Outcome) -> None:
        order = outcome.order
        key, unit = _key(order.power, order.at), self._ordered(order)
        retreating = key in self._waiting and not outcome.dislodged
        if order.kind == "move" and order.to:
            self._move(outcome, unit, order.to, retreating)
        if retreating:
            if order.kind != "move" or not outcome.succeeded:
                self._badge(unit, "disband", aside=True)
            elif key in self._lost:
                self._pieces.pop((key, True), None)
        elif order.kind in ("build", "disband") and not outcome.succeeded:
            self.refused.append(self._layout.at(order.at))
        elif order.kind == "build":
            built = Unit(order.power, order.unit_type or "army", order.at)
            self._badge(self._standing.get(key, built), "build")
        elif order.kind == "disband":
            self._badge(unit, "disband")
        elif order.kind == "hold" and outcome.given and key in self._standing:
            self._badge(self._standing[key], "hold")
        if outcome.dislodged and (key, True) not in self._pieces:
            # Destroyed, unless a later outcome is its retreat.
            self._badge(unit, "disband", aside=True)
            self._waiting[key] = unit
            self._lost.add(key)

    def _occupied(self, at: Point) -> bool:
        return any(piece.at == at for piece in self._pieces.values())

    def _move(self, outcome: Outcome, unit: Unit, to: str, retreating: bool) -> None:
        arrived = self._standing.get(_key(unit.power, to)) if outcome.succeeded else None
        start = self._aside(unit.at) if retreating else self._layout.at(unit.at)
        end = self._layout.at(arrived.at if arrived and "/" not in to else to)
        if start == end:
            return
        way = territory_of(unit.at), territory_of(to)
        navies = [] if retreating else self._navies(way)
        route = self._routes[way] = self._route(start, end, navies)
        vacated = not self._occupied(start) or (retreating and arrived is not None)
        spare = max(0, plane.length(route) - 20)
        head = min(RIM + 1 if self._occupied(end) or not outcome.succeeded else 3, spare * 0.6)
        line = plane.shorten(route, head)
        if not vacated:
            line = plane.shorten(line[::-1], min(RIM - 5, spare * 0.4))[::-1]
        kind = "retreat" if retreating else "move"
        self.arrows.append(Arrow(kind, unit.power, line, not outcome.succeeded, vacated))

    def _room(self, at: Point) -> float:
        return min([30, *(abs(at - other) for other in self._obstacles)])

    def _curve(self, start: Point, end: Point) -> list[Point]:
        """The gentlest bow that keeps clear of labels, centres, units and earlier arrows."""
        span = abs(end - start)
        near = [
            at
            for at in self._obstacles
            if at not in (start, end) and abs(at - plane.nearest_on(at, start, end)) < 60
        ]
        # A short arrow needs a deep bow to show between two units.
        usual = 16 if span < 64 else 8

        def clutter(bow: float) -> float:
            line = plane.arc(start, end, bow, min(30, max(8, round(span / 9))))
            gaps = (min(abs(at - point) for point in line) for at in near)
            return sum(max(0, 17 - gap) for gap in gaps) + abs(abs(bow) - usual) / 5

        bows = [side * depth for depth in (usual, 14, 22, 30, 40) for side in (1, -1)]
        line = plane.arc(
            start, end, min((b for b in bows if abs(b) <= usual + span / 6), key=clutter)
        )
        self._obstacles += line[4:9:2]
        return line

    def _route(self, start: Point, end: Point, navies: list[Point]) -> list[Point]:
        if not navies:
            return self._curve(start, end)
        ways = [_past(start, end, navies, side) for side in (46, -46)]
        return min(ways, key=lambda way: plane.length(way) - 3 * sum(map(self._room, way)))

    def crosses(self, label: Point) -> bool:
        """Whether an arrow runs through a label, which then needs a halo."""
        return any(
            abs(plane.nearest_on(label, a, b) - label) < 22
            for arrow in self.arrows
            if abs(arrow.line[0] - label) < abs(arrow.line[0] - arrow.line[-1]) + 60
            for a, b in pairwise(arrow.line)
        )

    def _navies(self, way: tuple[str, str]) -> list[Point]:
        return [
            self._layout.at(self._ordered(order).at)
            for order in self._convoys
            if (territory_of(order.origin or ""), territory_of(order.to or "")) == way
        ]

    def _where(self, place: str) -> Point:
        """Orders seldom name the coast of the unit that they help."""
        units = (unit for key, unit in self._earlier.items() if key[1] == territory_of(place))
        return self._layout.at(next((unit.at for unit in units), place))

    def _help(self, outcome: Outcome) -> None:
        order = outcome.order
        if not (origin := order.origin or order.to):
            return
        start = self._layout.at(self._ordered(order).at)
        way = territory_of(origin), territory_of(order.to or origin)
        if way[0] == way[1]:
            line = plane.shorten(self._curve(start, self._where(origin)), RIM + 5)
        else:
            if way not in self._routes:
                # Nobody is known to make this move, so show what the help was meant for.
                route = self._route(self._where(origin), self._layout.at(way[1]), self._navies(way))
                self._routes[way] = route
                self.arrows.append(Arrow("expected", order.power, plane.shorten(route, RIM), False))
            route = self._routes[way]
            if order.kind == "convoy":
                line = _wave(start, min(route, key=lambda point: abs(point - start)))
            else:
                # It joins the move behind the head, where there is most room.
                span = plane.length(route)
                joins = [plane.shorten(route, min(back, span * 0.85))[-1] for back in (52, 68, 84)]
                line = self._curve(start, max(joins, key=self._room))
        self.arrows.append(Arrow(order.kind, order.power, line, not outcome.succeeded))


def _past(start: Point, end: Point, navies: list[Point], side: float) -> list[Point]:
    """A convoyed army's way, which passes beside each of its navies."""
    stops, left = [start], list(navies)
    while left:
        left.sort(key=lambda navy: -abs(navy - stops[-1]))
        stops.append(left.pop())
    stops.append(end)
    line = [start]
    for previous, navy, following in zip(stops, stops[1:], stops[2:], strict=False):
        line.append(navy + side * 1j * plane.direction(previous, following))
    line.append(end)
    for _ in range(3):
        cut = [p for a, b in pairwise(line) for p in (0.75 * a + 0.25 * b, 0.25 * a + 0.75 * b)]
        line = [start, *cut, end]
    return line


def _wave(start: Point, end: Point) -> list[Point]:
    steps = 8 * max(1, round(abs(end - start) / 15))
    side = 3.5j * plane.direction(start, end)
    return [
        start + (end - start) * n / steps + side * math.sin(n * math.pi / 4)
        for n in range(steps + 1)
    ]
