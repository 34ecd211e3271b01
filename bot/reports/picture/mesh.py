"""A graph laid flat. If it can be drawn with no crossings, as most maps can, then it is.

Its faces are cut into triangles, which are stretched over a circle (Tutte) and then evened out
without ever turning one over.
"""

import cmath
from functools import lru_cache

import networkx
from networkx.algorithms.planar_drawing import triangulate_embedding

from bot.reports.picture.plane import Edge, Point


def flatten(size: int, edges: tuple[Edge, ...]) -> list[Point]:
    """Places for three or more nodes, with neighbours a little more than 1 apart."""
    _, embedding = networkx.check_planarity(_planar_part(size, edges))
    embedding, rim = triangulate_embedding(embedding, fully_triangulate=False)
    outside = set(zip(rim, rim[1:] + rim[:1], strict=True))
    # For each node, the far side of each triangle that it is a corner of.
    fans: list[list[Edge]] = [
        [
            (other, embedding[node][other]["cw"])
            for other in embedding.neighbors_cw_order(node)
            if (node, other) not in outside
        ]
        for node in range(size)
    ]
    points = _stretch(fans, rim)
    _even_out(points, fans)
    return points


def widest_gap(size: int, edges: tuple[Edge, ...]) -> int:
    """How many nodes would lie on the outside."""
    _, embedding = networkx.check_planarity(_planar_part(size, edges))
    _, rim = triangulate_embedding(embedding, fully_triangulate=False)
    return len(rim)


@lru_cache(maxsize=2)
def _planar_part(size: int, edges: tuple[Edge, ...]) -> "networkx.Graph[int]":
    """Leave out tunnels and the like: borders whose ends share the fewest neighbours."""
    whole, part = networkx.Graph(edges), networkx.empty_graph(size)

    def add(batch: list[Edge]) -> None:
        if part.number_of_edges() == 3 * size - 6:
            return
        part.add_edges_from(batch)
        if not networkx.is_planar(part):
            part.remove_edges_from(batch)
            if half := len(batch) // 2:
                add(batch[:half])
                add(batch[half:])

    add(sorted(edges, key=lambda edge: -len(set(whole[edge[0]]) & set(whole[edge[1]]))))
    return part


def _area(a: Point, b: Point, c: Point) -> float:
    """Twice a triangle's area: negative once it is turned over."""
    return ((b - a).conjugate() * (c - a)).imag


def _stretch(fans: list[list[Edge]], rim: list[int]) -> list[Point]:
    points = [0j] * len(fans)
    for number, node in enumerate(rim):
        points[node] = cmath.rect(0.7 * len(fans) ** 0.5, -cmath.tau * number / len(rim))
    inner = [node for node in range(len(fans)) if node not in rim]
    for _ in range(100 + 2 * len(fans)):
        for node in inner:
            points[node] = sum(points[other] for other, _ in fans[node]) / len(fans[node])
    return points


def _strain(at: Point, sides: list[tuple[Point, Point]]) -> float:
    """Long sides cost a little; short sides and thin triangles cost a lot."""
    total = 0.0
    for b, c in sides:
        area = _area(at, b, c)
        if area < 1e-12:
            return float("inf")
        x, y, z = abs(b - at) ** 2, abs(c - at) ** 2, abs(c - b) ** 2
        total += x + y + 0.6 * (x**-4 + y**-4) + 0.02 * ((x + y + z) / area / area) ** 2
    return total


def _even_out(points: list[Point], fans: list[list[Edge]]) -> None:
    """Each node in turn steps downhill, further after a success and less far after a failure."""
    strides = [0.1] * len(points)
    for _ in range(max(40, min(150, 7000 // len(points)))):
        for node, fan in enumerate(fans):
            at, sides = points[node], [(points[b], points[c]) for b, c in fan]
            strain, nudge = _strain(at, sides), strides[node] / 100
            slope = complex(
                _strain(at + nudge, sides) - strain, _strain(at + nudge * 1j, sides) - strain
            )
            if slope and cmath.isfinite(slope):
                step = at - slope / abs(slope) * strides[node]
                if _strain(step, sides) < strain:
                    points[node] = step
                    strides[node] *= 1.4
                    continue
            strides[node] = max(strides[node] / 2, 1e-6)
