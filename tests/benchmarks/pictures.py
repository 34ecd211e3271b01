"""The size and CPU time of a map's picture, with every starting unit moving."""

from functools import partial

from bot.reports.picture import raster
from bot.reports.picture.raster import draw_png
from bot.service.maps import load_map
from tests.benchmarks.rows import Row, duration, least_cpu
from tests.reports.picture.scenes import opening, play


def every_unit_moves(board):
    orders = []
    for unit in board.starting_units:
        here = board.territories[unit.at.partition("/")[0]]
        near = here.army_borders if unit.type == "army" else here.navy_borders[unit.at]
        orders.append(f"{unit.power} move {unit.at} {near[0]}")
    return play(opening(board), *orders, board=board)[0]


def afresh(svg, max_bytes):
    """The last image is kept, which would make a repeat cost nothing."""
    raster._image.cache_clear()
    return draw_png(svg, max_bytes)


def measure(folder, quick):
    for name in ("standard",) if quick else ("standard", "ring"):
        draw = partial(every_unit_moves, load_map(name))
        svg = draw()
        ways = {"SVG": draw, "PNG within 25 KB": partial(afresh, svg, 25_000)}
        if not quick:
            ways["full PNG"] = partial(afresh, svg, None)
        for form, make in ways.items():
            made, seconds = make(), least_cpu(make, repeats=1 if quick else 2)
            size = f"{len(made) / 1000:.0f} KB" if made else "none fits"
            counts = {"bytes": len(made or "")}
            yield Row(f"the {name} map as {form}", f"{duration(seconds)}, {size}", counts=counts)
