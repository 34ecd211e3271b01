"""Print the sizes and times in docs/pictures.md: python -m tests.picture.measure"""

import time

from bot.reports.picture.drawing import draw_png
from bot.service.maps import load_map
from tests.picture.scenes import opening, play


def report(label, make, *arguments):
    times = []
    for _ in range(4):
        start = time.process_time()
        made = make(*arguments)
        times.append(time.process_time() - start)
    size = f"{len(made) / 1000:.0f} KB" if made else "none fits"
    print(f"{label}: {size}, first {times[0]:.2f} s, then {min(times[1:]):.2f} s")
    return made


def every_unit_moves(board):
    orders = []
    for unit in board.starting_units:
        here = board.territories[unit.at.partition("/")[0]]
        near = here.army_borders if unit.type == "army" else here.navy_borders[unit.at]
        orders.append(f"{unit.power} move {unit.at} {near[0]}")
    return play(opening(board), *orders, board=board)[0]


if __name__ == "__main__":
    for name in ("standard", "ring"):
        svg = report(f"{name} SVG", every_unit_moves, load_map(name))
        for limit in (25_000, None):
            report(f"{name} PNG within {limit}", draw_png, svg, limit)
