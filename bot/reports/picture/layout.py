"""Where everything on a board goes: on its geometry if it has one, else in a diagram."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from bot.game.board.map import Board
from bot.game.board.pieces import UnitType, territory_of
from bot.reports.picture.diagram import SPACING, arrange, arrange_as_given, outermost
from bot.reports.picture.geometry import Anchors, Geometry, Pair, geometry_of
from bot.reports.picture.plane import Edge, Point, arc, nearest_on, rounded

CARD = 116 + 76j  # the box that stands for a territory with no outline
MOST_CARDS_ON_A_MAP = 12
NARROWEST = 900


@dataclass(frozen=True)
class Link:
    """A border that no two outlines show."""

    pair: Pair
    kinds: frozenset[UnitType]
    line: list[Point]


@dataclass(frozen=True)
class Surround:
    """A territory drawn as everything outside an ellipse."""

    territory: str
    middle: Point
    radii: Point


@dataclass(frozen=True)
class MapLayout:
    """`barriers` are drawn borders that some unit may no longer cross."""

    width: int
    height: int
    seats: dict[str, Anchors]
    cards: dict[str, Point]
    links: list[Link]
    geometry: Geometry | None = None
    barriers: list[Pair] = field(default_factory=list)
    surround: Surround | None = None

    def at(self, place: str) -> Point:
        territory, _, coast = place.partition("/")
        return self.seats[territory].coasts.get(coast, self.seats[territory].unit)


def borders_of(board: Board) -> dict[Pair, frozenset[UnitType]]:
    found: dict[Pair, set[UnitType]] = defaultdict(set)
    for name, territory in board.territories.items():
        ways: list[tuple[UnitType, str]] = [("army", other) for other in territory.army_borders]
        for places in territory.navy_borders.values():
            ways += [("navy", territory_of(place)) for place in places]
        for kind, other in ways:
            if other != name and other in board.territories:
                found[min(name, other), max(name, other)].add(kind)
    return {pair: frozenset(found[pair]) for pair in sorted(found)}


def lay_out(board: Board) -> MapLayout:
    geometry = None if board.positions else geometry_of(board.name)
    if geometry:
        new = {t.name.lower(): n for n, t in board.territories.items() if n not in geometry.shapes}
        geometry = geometry.opened(new)
        added = board.territories.keys() - geometry.shapes.keys()
        drawn = len(board.territories) - len(added)
        if len(added) <= MOST_CARDS_ON_A_MAP and 2 * drawn > len(geometry.shapes):
            return _on_geometry(board, geometry)
    return _as_diagram(board)


def _card_seat(at: Point) -> Anchors:
    return Anchors(unit=at + 19j, label=at - 17j, centre=at - 35 + 21j)


def _link(pair: Pair, kinds: frozenset[UnitType], ends: dict[str, Point], berth: float) -> Link:
    """Straight, unless that would run through another territory and seem to stop there."""
    start, end = ends[pair[0]], ends[pair[1]]
    near = [
        at
        for name, at in ends.items()
        if name not in pair and abs(at - nearest_on(at, start, end)) < berth + 100
    ]

    def intrusion(line: list[Point]) -> float:
        return sum(max(0, berth - min(abs(at - point) for point in line)) for at in near)

    if all(abs(at - nearest_on(at, start, end)) >= berth for at in near):
        return Link(pair, kinds, [start, end])
    bows = (0, 15, -15, 30, -30, 50, -50, 75, -75)
    return Link(pair, kinds, min((arc(start, end, bow, 20) for bow in bows), key=intrusion))


def _numbered(names: list[str], borders: Iterable[Pair]) -> tuple[Edge, ...]:
    index = {name: number for number, name in enumerate(names)}
    return tuple((index[a], index[b]) for a, b in borders if a in index and b in index)


def _as_diagram(board: Board) -> MapLayout:
    names, borders = sorted(board.territories), borders_of(board)
    seas = frozenset(n for n, name in enumerate(names) if board.territories[name].terrain == "sea")
    given = tuple(complex(*board.positions[n]) if n in board.positions else None for n in names)
    if len(set(given) - {None}) > 1:
        outer, points = None, arrange_as_given(given, _numbered(names, borders))
    else:
        number = outermost(len(names), _numbered(names, borders), seas)
        outer = None if number is None else names.pop(number)
        points = arrange(len(names), _numbered(names, borders))
    span = complex(
        max((point.real for point in points), default=0),
        max((point.imag for point in points), default=0),
    )
    size = span + CARD + 60 + 60j
    if outer:
        # An ellipse that holds every card, and a margin for what surrounds it.
        reach = max(abs(_squeezed(point - span / 2, span / 2 + CARD * 0.7)) for point in points)
        radii = rounded((span / 2 + CARD * 0.7) * reach + 85 + 75j)
        size = 2 * radii + 40 + 40j
    width, height = max(NARROWEST, round(size.real)), round(size.imag)
    middle = rounded(complex(width, height) / 2)
    cards = {name: rounded(at + middle - span / 2) for name, at in zip(names, points, strict=True)}
    links = [_link(pair, kinds, cards, 56) for pair, kinds in borders.items() if outer not in pair]
    surround = None
    if outer:
        surround = Surround(outer, middle, radii)
        for pair, kinds in borders.items():
            if outer in pair:
                inner = pair[pair[0] == outer]
                offset = cards[inner] - middle or 1
                shore = middle + offset / abs(_squeezed(offset, radii))
                links.append(_link(pair, kinds, {**cards, outer: shore}, 56))
        cards[outer] = CARD / 2 + 16 + 16j
    seats = {name: _card_seat(at) for name, at in cards.items()}
    return MapLayout(width, height, seats, cards, links, surround=surround)


def _squeezed(offset: Point, radii: Point) -> Point:
    return complex(offset.real / radii.real, offset.imag / radii.imag)


def _on_geometry(board: Board, geometry: Geometry) -> MapLayout:
    borders = borders_of(board)
    seats = {n: shape.seat for n, shape in geometry.shapes.items() if n in board.territories}
    taken = [
        point
        for seat in seats.values()
        for point in (seat.unit, seat.label, seat.centre, *seat.coasts.values())
    ]
    cards: dict[str, Point] = {}
    # In the board's order, so that a later vote never moves an earlier card.
    for name in board.territories:
        if name not in seats:
            others = [b if a == name else a for a, b in borders if name in (a, b)]
            neighbours = [seats[other].unit for other in others if other in seats]
            cards[name] = _free_spot(geometry, neighbours, taken, list(cards.values()))
            seats[name] = _card_seat(cards[name])
    shown = {
        pair: kinds
        for pair, kinds in geometry.crossings.items()
        if all(name in seats for name in pair)
    }
    barriers = [pair for pair, kinds in shown.items() if kinds - borders.get(pair, frozenset())]
    ends = {name: seat.unit for name, seat in seats.items()} | cards
    links = [
        _link(pair, kinds, ends, 30) for pair, kinds in borders.items() if kinds != shown.get(pair)
    ]
    height = max([geometry.height, *(round(at.imag + CARD.imag / 2 + 8) for at in cards.values())])
    return MapLayout(geometry.width, height, seats, cards, links, geometry, barriers)


def _free_spot(
    geometry: Geometry, neighbours: list[Point], taken: list[Point], cards: list[Point]
) -> Point:
    """A place near its neighbours where a card hides no unit or label, and little land."""
    spots = [
        complex(x, y)
        for x in range(64, geometry.width - 60, 16)
        for y in range(48, geometry.height + MOST_CARDS_ON_A_MAP * SPACING // 4, 16)
    ]
    neighbours = neighbours or [0j]
    spots.sort(key=lambda spot: sum(abs(spot - at) ** 2 for at in neighbours))
    free = (
        spot
        for spot in spots
        if all(abs(spot - card) >= SPACING for card in cards)
        and not any(_covers(spot, point, 20) for point in taken)
    )
    land = [*geometry.hatched, *(r for s in geometry.shapes.values() if not s.sea for r in s.rings)]
    outlines = [point for ring in land for point in ring[::4]]

    def cost(spot: Point) -> float:
        near = (sum(abs(spot - at) ** 2 for at in neighbours) / len(neighbours)) ** 0.5
        return float(near + 12 * sum(_covers(spot, point, 0) for point in outlines))

    return min(islice(free, 60), key=cost)


def _covers(card: Point, point: Point, margin: float) -> bool:
    gap = point - card
    return abs(gap.real) < CARD.real / 2 + margin and abs(gap.imag) < CARD.imag / 2 + margin
