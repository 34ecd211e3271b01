"""A map's outlines, read from maps/NAME.geometry.json, and the borders that they show."""

import json
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any

from bot.game.board.pieces import UnitType
from bot.reports.picture.plane import Point
from bot.resources import MAPS

Line = tuple[Point, ...]
Pair = tuple[str, str]


@dataclass(frozen=True)
class Anchors:
    """Where a territory shows its unit, its label and its centre."""

    unit: Point
    label: Point
    centre: Point
    coasts: dict[str, Point] = field(default_factory=dict)


@dataclass(frozen=True)
class Shape:
    sea: bool
    rings: tuple[Line, ...]
    seat: Anchors


@dataclass(frozen=True, eq=False)
class Geometry:
    """`spare` outlines, by lower-case name, are impassable until the board has that territory."""

    width: int
    height: int
    credit: str
    shapes: dict[str, Shape]
    spare: dict[str, Shape]
    impassable: tuple[Line, ...]
    canals: tuple[Line, ...]

    def opened(self, ids: dict[str, str]) -> "Geometry":
        """With spare outlines in play, given the id that each name now has."""
        if not (ids := {name: ids[name] for name in self.spare if name in ids}):
            return self
        return replace(
            self,
            shapes=self.shapes | {ids[name]: self.spare[name] for name in ids},
            spare={name: shape for name, shape in self.spare.items() if name not in ids},
        )

    @cached_property
    def hatched(self) -> tuple[Line, ...]:
        return self.impassable + tuple(r for shape in self.spare.values() for r in shape.rings)

    @cached_property
    def borders(self) -> dict[Pair, list[list[Point]]]:
        """The lines along which two territories touch. Neighbours share their points exactly."""
        sides = defaultdict(set)
        for name, shape in self.shapes.items():
            for ring in shape.rings:
                for step in pairwise((*ring, ring[0])):
                    sides[frozenset(step)].add(name)
        borders: dict[Pair, list[list[Point]]] = defaultdict(list)
        for name, shape in self.shapes.items():
            for ring in shape.rings:
                for start, end in pairwise((*ring, ring[0])):
                    if (other := max(sides[frozenset((start, end))])) == name:
                        continue
                    lines = borders[name, other]
                    if lines and lines[-1][-1] == start:
                        lines[-1].append(end)
                    else:
                        lines.append([start, end])
        return dict(borders)

    @cached_property
    def crossings(self) -> dict[Pair, frozenset[UnitType]]:
        """Who a reader would expect to cross each border: navies where it reaches a sea."""
        shore = {
            point
            for shape in self.shapes.values()
            if shape.sea
            for ring in shape.rings
            for point in ring
        }
        crossings = {}
        for pair, lines in self.borders.items():
            kinds: set[UnitType] = set()
            if not any(self.shapes[name].sea for name in pair):
                kinds.add("army")
            if any(point in shore for line in lines for point in line):
                kinds.add("navy")
            crossings[pair] = frozenset(kinds)
        return crossings


def _line(text: str) -> Line:
    return tuple(complex(*map(float, point.split(","))) for point in text.split())


def _shapes(entries: dict[str, Any]) -> dict[str, Shape]:
    return {
        name: Shape(
            entry["sea"],
            tuple(map(_line, entry["rings"])),
            Anchors(
                complex(*entry["unit"]),
                complex(*entry["label"]),
                complex(*entry["centre"]),
                {coast: complex(*at) for coast, at in entry.get("coasts", {}).items()},
            ),
        )
        for name, entry in entries.items()
    }


def read_geometry(file: Path) -> Geometry:
    data = json.loads(file.read_text(encoding="utf-8"))
    width, height = data["size"]
    return Geometry(
        width,
        height,
        data.get("credit", ""),
        _shapes(data["territories"]),
        _shapes(data.get("spare", {})),
        tuple(map(_line, data.get("impassable", ()))),
        tuple(map(_line, data.get("canals", ()))),
    )


@cache
def geometry_of(map_name: str) -> Geometry | None:
    # Names are compared, not joined to a path: a map's name may be anything.
    for file in MAPS.glob("*.geometry.json"):
        if file.name == f"{map_name}.geometry.json":
            return read_geometry(file)
    return None
