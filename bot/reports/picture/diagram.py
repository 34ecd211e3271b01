"""Places for the territories of a map that has no geometry.

The same graph always gives the same places, and no two are nearer than SPACING.
"""

import cmath
import math
from collections import Counter
from functools import lru_cache
from itertools import combinations

from bot.reports.picture.plane import Edge, Point, direction, nearest_on, rounded

SPACING = 140
CLEARANCE = 66  # between a border and the middle of a territory that it passes


def _spread(points: list[Point], edges: tuple[Edge, ...]) -> None:
    """Push territories off each other and off borders, then enlarge until none overlap."""
    pairs = list(combinations(range(len(points)), 2))
    for turn in range(60):
        if turn % 15 == 0:
            close = [(a, b) for a, b in pairs if abs(points[a] - points[b]) < 2.2 * SPACING]
            passing = [
                (node, a, b)
                for a, b in edges
                for node, at in enumerate(points)
                if abs(at - points[a]) + abs(at - points[b]) < abs(points[a] - points[b]) + SPACING
                and node not in (a, b)
            ][: 12 * len(points)]
        for node, a, b in passing if turn < 50 else ():
            foot = nearest_on(points[node], points[a], points[b])
            if (short := CLEARANCE - abs(points[node] - foot)) > 0:
                push = direction(foot, points[node]) * short / 3
                points[node] += push
                points[a] -= push / 2
                points[b] -= push / 2
        for a, b in close:
            if (short := SPACING + 3 - abs(points[a] - points[b])) > 0:
                push = direction(points[b], points[a]) * short / 2
                points[a] += push
                points[b] -= push
    scale = (SPACING + 2) / min(abs(points[a] - points[b]) for a, b in pairs)
    points[:] = [point * scale for point in points]


@lru_cache(maxsize=16)
def outermost(size: int, edges: tuple[Edge, ...], seas: frozenset[int]) -> int | None:
    """The territory to draw around all the rest, if the map wraps round like a globe."""
    if size < 12:
        return None
    from bot.reports.picture.mesh import widest_gap

    enough = 0.9 * size**0.5
    if widest_gap(size, edges) >= enough:
        return None
    degree = Counter(node for edge in edges for node in edge)
    # Its neighbours become the outside: enough of them, but no more than need be.
    return max(range(size), key=lambda n: (min(degree[n], enough), n in seas, -degree[n]))


@lru_cache(maxsize=16)
def arrange_as_given(given: tuple[Point | None, ...], edges: tuple[Edge, ...]) -> tuple[Point, ...]:
    """The operator's places, scaled and eased apart. One with none goes among its neighbours."""
    known = [point for point in given if point is not None]
    nearest = sorted(min(abs(a - b) for b in known if b != a) for a in known)
    scale = SPACING / nearest[len(nearest) // 2]
    points = []
    for node, point in enumerate(given):
        if point is None:
            beside = [given[a + b - node] for a, b in edges if node in (a, b)]
            around = [each for each in beside if each is not None] or known
            point = sum(around) / len(around) + cmath.rect(SPACING / scale / 2, node)
        points.append(point * scale)
    _spread(points, edges)
    return _from_the_corner(points)


@lru_cache(maxsize=16)
def arrange(size: int, edges: tuple[Edge, ...]) -> tuple[Point, ...]:
    """A place for each of `size` territories, with the top left corner of them all at 0."""
    if size < 3:
        return tuple(complex(2 * SPACING * n) for n in range(size))
    from bot.reports.picture.mesh import flatten  # slow to import, and most games never need it

    points = [point * SPACING * 1.1 for point in flatten(size, edges)]
    _spread(points, edges)
    turned = ([p * cmath.rect(1, n * cmath.pi / 24) for p in points] for n in range(24))
    return _from_the_corner(min(turned, key=_bulk))


def _corners(points: list[Point]) -> tuple[Point, Point]:
    xs, ys = [point.real for point in points], [point.imag for point in points]
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def _bulk(points: list[Point]) -> float:
    # Width counts for more, since a narrow picture is drawn larger on a phone.
    low, high = _corners(points)
    return math.pow(max((high - low).real, 800), 1.3) * ((high - low).imag + SPACING)


def _from_the_corner(points: list[Point]) -> tuple[Point, ...]:
    low, _ = _corners(points)
    return tuple(rounded(point - low) for point in points)
