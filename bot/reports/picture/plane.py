"""Points of the picture, as complex numbers: x + yj, with y running down."""

from collections.abc import Iterable
from itertools import pairwise

Point = complex
Edge = tuple[int, int]  # Two points of a diagram, by their numbers.


def direction(start: Point, end: Point) -> Point:
    return (end - start) / abs(end - start) if end != start else 1


def nearest_on(point: Point, start: Point, end: Point) -> Point:
    """The point of a segment that is closest to another point."""
    if start == end:
        return start
    along = ((point - start) / (end - start)).real
    return start + (end - start) * (0 if along < 0 else 1 if along > 1 else along)


def arc(start: Point, end: Point, bow: float, steps: int = 12) -> list[Point]:
    """A curve whose middle lies `bow` to the right of the straight way."""
    lift = 4j * bow * direction(start, end)
    shares = (step / steps for step in range(steps + 1))
    return [start + (end - start) * t + lift * t * (1 - t) for t in shares]


def length(line: Iterable[Point]) -> float:
    return sum(abs(b - a) for a, b in pairwise(line))


def shorten(line: list[Point], by: float) -> list[Point]:
    """The line without its last stretch."""
    line = list(line)
    while len(line) > 2 and abs(line[-1] - line[-2]) <= by:
        by -= abs(line.pop() - line[-1])
    line[-1] += direction(line[-1], line[-2]) * min(by, 0.99 * abs(line[-1] - line[-2]))
    return line


def rounded(point: Point, digits: int = 0) -> Point:
    return complex(round(point.real, digits), round(point.imag, digits))


def written(point: Point) -> str:
    return f"{point.real + 0:g} {point.imag + 0:g}"


def path(line: Iterable[Point], *, closed: bool = False, digits: int = 0) -> str:
    """SVG path data, in short relative steps."""
    points = [rounded(point, digits) for point in line]
    steps = " ".join(written(rounded(b - a, digits)) for a, b in pairwise(points))
    return f"M{written(points[0])}l{steps}{'z' if closed else ''}".replace(" -", "-")
