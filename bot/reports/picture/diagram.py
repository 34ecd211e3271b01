"""Places for the territories of a map that has no geometry.

The same graph always gives the same places, and no two are nearer than SPACING.
"""

import cmath
from functools import lru_cache
from itertools import combinations

from bot.reports.picture.plane import Point, cross, direction, nearest_on, rounded

SPACING = 132
CLEARANCE = 66  # between a border and the middle of a territory that it passes
Edge = tuple[int, int]


def _distances(size: int, edges: tuple[Edge, ...]) -> list[list[float]]:
    """Shortest ways, where a territory with many neighbours holds them further off."""
    degree = [sum(node in edge for edge in edges) for node in range(size)]
    neighbours: list[list[tuple[int, float]]] = [[] for _ in range(size)]
    for a, b in edges:
        span = SPACING * max(1.1, ((degree[a] + degree[b]) / 7) ** 0.5)
        neighbours[a].append((b, span))
        neighbours[b].append((a, span))
    rows = []
    for source in range(size):
        row, queue = {source: 0.0}, [source]
        for node in queue:
            for other, span in neighbours[node]:
                if other not in row or row[node] + span < row[other] - 1e-6:
                    row[other] = row[node] + span
                    queue.append(other)
        rows.append(row)
    apart = max(max(row.values()) for row in rows) * 0.6 + SPACING * (1 + size**0.5 / 4)
    return [[row.get(node, apart) for node in range(size)] for row in rows]


def _settle(distances: list[list[float]], attempt: int) -> list[Point]:
    """Minimise stress a pair at a time (Zheng, Pawar and Goodman, 2018), from a spiral."""
    size = len(distances)
    points = [cmath.rect(SPACING * n**0.5, n * (2.4 + attempt)) for n in range(size)]
    pairs = [(a, b, distances[a][b]) for a, b in combinations(range(size), 2)]
    pairs.sort(key=lambda pair: (pair[0] * size + pair[1]) ** 2 * (7919 + attempt) % 10007)
    first, last, rounds = max(pair[2] for pair in pairs) ** 2, 0.05 * SPACING**2, 16
    for turn in range(rounds):
        rate = first * (last / first) ** (turn / (rounds - 1))
        pairs.reverse()
        for a, b, wanted in pairs:
            gap = (points[a] - points[b]) or 1
            share = rate / (wanted * wanted)
            step = gap * (1 - wanted / abs(gap)) * (0.5 if share > 1 else share / 2)
            points[a] -= step
            points[b] += step
    return points


def crossings(points: list[Point], edges: tuple[Edge, ...]) -> list[tuple[Edge, Edge]]:
    spans = sorted(
        (min(points[a].real, points[b].real), max(points[a].real, points[b].real), (a, b))
        for a, b in edges
    )
    found = []
    for index, (_, right, (a, b)) in enumerate(spans):
        for left, _, (c, d) in spans[index + 1 :]:
            if left > right:
                break
            if cross(points[a], points[b], points[c], points[d]):
                found.append(((a, b), (c, d)))
    return found


def _untangle(points: list[Point], edges: tuple[Edge, ...]) -> None:
    """Move each territory whose borders cross others to a nearby place where fewer do."""
    tangled = sorted({node for pair in crossings(points, edges) for edge in pair for node in edge})
    for node in tangled[:40]:
        here = points[node]
        ends = [points[a + b - node] for a, b in edges if node in (a, b)]
        reach = max(abs(end - here) for end in ends) + SPACING
        others = [
            (points[a], points[b])
            for a, b in edges
            if node not in (a, b) and abs(nearest_on(here, points[a], points[b]) - here) < reach
        ]

        def count(
            at: Point, ends: list[Point] = ends, others: list[tuple[Point, Point]] = others
        ) -> int:
            return sum(cross(at, end, c, d) for end in ends for c, d in others)

        if len(ends) * len(others) < 600 and count(here):
            around = [here + cmath.rect(SPACING * r, n + r) for r in (0.5, 1) for n in range(6)]
            points[node] = min([here, sum(ends) / len(ends), *around], key=count)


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
def arrange(size: int, edges: tuple[Edge, ...]) -> tuple[Point, ...]:
    """A place for each of `size` territories, with the top left corner of them all at 0."""
    if size < 2:
        return (0j,) * size
    distances = _distances(size, edges)
    attempts = [_settle(distances, n) for n in range(max(1, min(8, 14_000 // size**2)))]
    points = min(attempts, key=lambda points: len(crossings(points, edges)))
    _untangle(points, edges)
    _spread(points, edges)

    def corners(points: list[Point]) -> tuple[Point, Point]:
        xs, ys = [point.real for point in points], [point.imag for point in points]
        return complex(min(xs), min(ys)), complex(max(xs), max(ys))

    def bulk(points: list[Point]) -> float:
        # Width counts for more, since a narrow picture is drawn larger on a phone.
        low, high = corners(points)
        return max((high - low).real, 800) ** 1.3 * ((high - low).imag + SPACING)

    points = min(
        ([p * cmath.rect(1, n * cmath.pi / 24) for p in points] for n in range(24)), key=bulk
    )
    low, _ = corners(points)
    return tuple(rounded(point - low) for point in points)
