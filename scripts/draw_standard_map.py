"""Make maps/standard.geometry.json: our own borders over Natural Earth's coastline.

pip install shapely numpy
npm pack world-atlas@2.0.2 && tar xzf world-atlas-2.0.2.tgz
python scripts/draw_standard_map.py package/land-50m.json
"""

import argparse
import json
import tomllib
from itertools import pairwise
from pathlib import Path

import numpy as np
import shapely
from shapely import LineString, Point, Polygon, box

HERE = Path(__file__).resolve().parent
PLAN = tomllib.loads((HERE / "standard_borders.toml").read_text())
CREDIT = "Coastline: Natural Earth"
WIDTH = 1200
LENS = 0.21  # radians from the centre within which the crowded middle keeps its full scale
SMALLEST_ISLAND = 150

# Half the width and height of what a territory shows; see templates/picture/.
UNIT, LABEL, CENTRE = (19, 17), (20, 10), (10, 10)
# Ways to set a label and a centre beside a unit, the best first.
ARRANGEMENTS = [
    ((12, 28), (-22, 28)),
    ((12, -30), (-22, -30)),
    ((8, 28), (31, 2)),
    ((-8, 28), (-31, 2)),
    ((8, -30), (31, -2)),
    ((-8, -30), (-31, -2)),
    ((0, 28), (0, -30)),
    ((0, -30), (0, 29)),
    ((0, 28), (0, 49)),
    ((0, -30), (0, -51)),
    ((38, 9), (30, -12)),
    ((-38, 9), (-30, -12)),
    ((-24, -25), (22, 22)),
    ((24, 25), (-22, -22)),
]


def degrees(text):
    words = [PLAN["junctions"].get(word, word) for word in text.split()]
    return np.array([[float(part) for part in word.split(",")] for word in words])


def through_lens(points):
    """An azimuthal projection whose edges are squeezed, to give room to the small territories."""
    lon0, lat0 = np.radians(degrees(PLAN["frame"]["centre"])[0])
    lon, lat = np.radians(points).T
    k = np.sqrt(
        2 / (1 + np.sin(lat0) * np.sin(lat) + np.cos(lat0) * np.cos(lat) * np.cos(lon - lon0))
    )
    x = k * np.cos(lat) * np.sin(lon - lon0)
    y = k * (np.cos(lat0) * np.sin(lat) - np.sin(lat0) * np.cos(lat) * np.cos(lon - lon0))
    return np.arcsinh(np.column_stack([x, -y]) / LENS)


WEST, NORTH, EAST, SOUTH = through_lens(degrees(" ".join(PLAN["frame"]["edges"])))
SCALE = WIDTH / (EAST[0] - WEST[0])
HEIGHT = round((SOUTH[1] - NORTH[1]) * SCALE)
FRAME = box(0, 0, WIDTH, HEIGHT)


def project(points):
    def place(points):
        return (through_lens(points) - (WEST[0], NORTH[1])) * SCALE

    points = place(points)
    for swell in PLAN["frame"]["swells"]:
        offset = points - place(degrees(swell["at"]))
        fade = np.exp(-((offset / swell["reach"]) ** 2).sum(axis=1, keepdims=True) / 2)
        points = points + offset * swell["by"] * fade
    return points


def spot(text):
    return project(degrees(text))[0]


def curve(text):
    """A line with its corners cut (Chaikin) and its ends kept."""
    points = project(degrees(text))
    for _ in range(2):
        cut = [p for a, b in pairwise(points) for p in (0.75 * a + 0.25 * b, 0.25 * a + 0.75 * b)]
        points = [points[0], *cut, points[-1]]
    return LineString(points).simplify(0.4)


def read_land(path):
    """Europe's part of a TopoJSON file."""
    topology = json.loads(path.read_text())
    scale, shift = topology["transform"]["scale"], topology["transform"]["translate"]
    arcs = [np.cumsum(arc, axis=0) * scale + shift for arc in topology["arcs"]]

    def ring(indices):
        points = np.concatenate([arcs[i] if i >= 0 else arcs[~i][::-1] for i in indices])
        points[:, 0] = np.unwrap(points[:, 0], period=360)  # Siberia crosses the date line
        points[:, 0] -= 360 * round(points[:, 0].mean() / 360)
        return points

    (land,) = topology["objects"]["land"]["geometries"]
    polygons = [Polygon(ring(outer), [ring(r) for r in holes]) for outer, *holes in land["arcs"]]
    greenland, novaya_zemlya = box(-75, 67, -10, 85), box(47, 70.3, 62, 85)
    window = box(-26, 20, 85, 74).difference(greenland | novaya_zemlya)
    europe = shapely.union_all([polygon.buffer(0).intersection(window) for polygon in polygons])
    return shapely.transform(europe.segmentize(1), project).buffer(0)


def simplify_coast(land):
    bridges = [curve(line).buffer(6) for line in PLAN["coast"]["bridges"]]
    channels = [curve(line).buffer(4.5) for line in PLAN["coast"]["channels"]]
    land = shapely.union_all([p for p in shapely.get_parts(land) if p.area > 45] + bridges)
    land = land.buffer(1.4).buffer(-1.4).difference(shapely.union_all(channels))
    land = land.buffer(-1.1).buffer(1.1)
    kept = [
        Polygon(part.exterior, [hole for hole in part.interiors if Polygon(hole).area > 120])
        for part in shapely.get_parts(land)
        if part.intersection(FRAME).area > SMALLEST_ISLAND
    ]
    return shapely.union_all(kept).simplify(0.9).intersection(FRAME)


def faces(lines, grid=None):
    noded = shapely.union_all(lines, grid_size=grid)
    return list(shapely.get_parts(shapely.polygonize(shapely.get_parts(noded))))


def divide(area, borders, seats, otherwise):
    """Cut an area along borders, and name each piece for the seat that it holds."""
    named = []
    for face in faces([area.boundary, *map(curve, borders.values())]):
        if area.contains(face.representative_point()):
            names = [name for name, seat in seats.items() if face.contains(seat)]
            if len(names) > 1:
                raise SystemExit(f"No border parts {names}: extend it past the coast.")
            named.append((names[0] if names else otherwise, face))
    if missing := seats.keys() - {name for name, _ in named}:
        raise SystemExit(f"The seats of {sorted(missing)} are on the wrong side of the coast.")
    return named


def snap(pieces):
    """Whole-number outlines in which neighbours share every point of their border."""
    shapes = {}
    for face in faces([piece.boundary for _, piece in pieces], grid=1):
        name, _ = max(pieces, key=lambda piece: piece[1].intersection(face).area)
        shapes.setdefault(name, []).append(face)
    return {name: shapely.coverage_union_all(parts) for name, parts in shapes.items()}


def box_sums(table, half, offset, xs, ys):
    """The cost under a box at each (x, y) + offset, from a table of running sums."""
    left, right = (np.clip(xs + offset[0] + d, 0, WIDTH) for d in (-half[0], half[0]))
    top, bottom = (np.clip(ys + offset[1] + d, 0, HEIGHT) for d in (-half[1], half[1]))
    return table[bottom, right] - table[top, right] - table[bottom, left] + table[top, left]


def furnish(shapes, land, seats, centres, berths):
    """Set each unit, label and centre inside its territory, or else hanging over the sea."""
    columns, rows = np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))
    on_land = shapely.contains_xy(land, columns, rows)
    taken = np.zeros((HEIGHT, WIDTH))

    def take(x, y, half):
        taken[max(y - half[1], 0) : y + half[1], max(x - half[0], 0) : x + half[0]] = 1

    for x, y in berths.values():
        take(x, y, UNIT)
    spots = {}
    for name in sorted(seats, key=lambda name: (name in PLAN["spare"], shapes[name].area)):
        inside = np.zeros_like(on_land)
        x, y = round(seats[name].x), round(seats[name].y)
        around = np.s_[max(y - 120, 0) : y + 120, max(x - 120, 0) : x + 120]
        inside[around] = shapely.contains_xy(
            shapes[name].buffer(-1.5), columns[around], rows[around]
        )
        cost = np.where(inside, 0, np.where(on_land, 4, 0.8)) + 12 * taken
        cost[:4] = 1000
        cost = np.pad(cost.cumsum(0).cumsum(1), ((1, 0), (1, 0)))
        near = np.hypot(columns - seats[name].x, rows - seats[name].y)
        ys, xs = np.nonzero(inside & (near < 45))
        spare = 1 if name in centres else 0.12  # a vote may make any territory a centre
        under_unit = 1.3 * box_sums(cost, UNIT, (0, 0), xs, ys) + 2 * near[ys, xs]
        best = []
        for rank, (label, centre) in enumerate(ARRANGEMENTS):
            if name not in centres and rank < 2:
                label, centre = (0, label[1]), (-34, label[1])
            total = under_unit + box_sums(cost, LABEL, label, xs, ys) + 6 * rank
            total += 2 * spare * box_sums(cost, CENTRE, centre, xs, ys)
            total += 2 * np.hypot(xs + label[0] - seats[name].x, ys + label[1] - seats[name].y)
            at = total.argmin()
            best.append((total[at], int(xs[at]), int(ys[at]), label, centre))
        _, x, y, label, centre = min(best)
        spots[name] = {
            "unit": [x, y],
            "label": [x + label[0], y + label[1]],
            "centre": [x + centre[0], y + centre[1]],
        } | PLAN["pinned"].get(name, {})
        take(*spots[name]["unit"], UNIT)
        take(*spots[name]["label"], (LABEL[0] + 8, LABEL[1] + 2))
        if name in centres:
            take(*spots[name]["centre"], CENTRE)
    return spots


def written(points):
    return " ".join(f"{round(x)},{round(y)}" for x, y in points)


def rings(shape):
    parts = shapely.get_parts(shapely.normalize(shape))
    return [written(ring.coords[:-1]) for ring in shapely.get_rings(parts)]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("land", type=Path, help="land-50m.json from the world-atlas package")
    land = simplify_coast(read_land(parser.parse_args().land))
    ashore = {name for border in PLAN["land"] for name in border.split("-")}
    seats = {name: Point(spot(text)) for name, text in PLAN["seats"].items()}
    wet = {name: seat for name, seat in seats.items() if name not in ashore}
    dry = {name: seat for name, seat in seats.items() if name not in wet}
    spare = {name: Point(spot(text)) for name, text in PLAN["spare"].items()}
    shapes = snap(
        divide(land, PLAN["land"], dry | spare, "impassable")
        + divide(FRAME.difference(land), PLAN["sea"], wet, "lakes")
    )
    berths = {place: [round(v) for v in spot(text)] for place, text in PLAN["berths"].items()}
    centres = set(PLAN["centres"].split())
    spots = furnish(shapes, land, seats | spare, centres | set(spare), berths)
    for place, berth in berths.items():
        name, coast = place.split("/")
        spots[name].setdefault("coasts", {})[coast] = berth
    head = {
        "credit": CREDIT,
        "size": [WIDTH, HEIGHT],
        "impassable": rings(shapes["impassable"]),
        "canals": [written(curve(line).coords) for line in PLAN["coast"]["canals"]],
    }

    def entries(names):
        return {n: {"sea": n in wet, **spots[n], "rings": rings(shapes[n])} for n in sorted(names)}

    def lines(table):
        return ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in table.items())

    tables = {"territories": seats, "spare": spare}
    body = ",\n".join(f'"{key}": {{\n{lines(entries(names))}\n}}' for key, names in tables.items())
    text = f"{{\n{lines(head)},\n{body}\n}}\n"
    (HERE.parent / "maps" / "standard.geometry.json").write_text(text)


if __name__ == "__main__":
    main()
