"""Plays turns on PyPI's `diplomacy`. It runs in that package's own venv, and imports none of ours.

Reads the turns as JSON on standard input. Prints the CPU seconds and outcomes as JSON.
"""

import json
import sys
import time

from diplomacy import Game


def play(turn):
    game = Game()
    game.clear_units()
    for power, units in turn["units"].items():
        game.set_units(power, units)
    started = time.process_time()
    for power, orders in turn["orders"].items():
        game.set_orders(power, orders, expand=False)
    ordered = time.process_time()
    game.process()
    finished = time.process_time()
    units = [f"{name} {unit}" for name, power in game.powers.items() for unit in power.units]
    return {"process": finished - ordered, "from_text": finished - started, "units": sorted(units)}


if __name__ == "__main__":
    turns = json.load(sys.stdin)
    play(turns[0])
    json.dump([play(turn) for turn in turns], sys.stdout)
