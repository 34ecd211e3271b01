"""Adjudication speed and outcomes, beside PyPI's `diplomacy`.

That package is AGPL, so it runs in a venv of its own, .venv-baseline, which is made on first use.
Both sides play the same distinct turns, and are timed in CPU seconds.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from random import Random

from bot.game.board.adjudication import adjudicate
from bot.game.board.centres import capture, starting_position
from bot.game.board.legality import Situation
from bot.game.board.mechanics import CLASSIC
from bot.game.board.pieces import Order, Position
from bot.service.admin.adjudicating import CaseResolver
from bot.service.maps import load_map
from tests.benchmarks.rows import Row
from tests.game.board.random_turns import random_orders

ROOT = Path(__file__).resolve().parents[2]
BASELINE = "diplomacy==1.1.2"
BOARD = load_map("standard")


def mid_game_turns(count):
    """Turns of random games with legal orders, from when 30 or more units are in play."""
    random, turns = Random(1901), []
    while len(turns) < count:
        position = starting_position(BOARD)
        for turn in range(60):
            orders = [
                Order(order.power, "hold", order.at, order.unit_type)
                if Situation(BOARD, position, CLASSIC, "movement").fault(order)
                else order
                for order in random_orders(random, BOARD, position, CLASSIC)
            ]
            if len(position.units) >= 30:
                turns.append((position, orders))
            moved = adjudicate(BOARD, position, CLASSIC, "movement", orders).position
            position = Position(moved.units, moved.owners)
            if turn % 2:
                position = capture(BOARD, position)
                builds = [_build(random, *each) for each in position.owners.items()]
                position = adjudicate(BOARD, position, CLASSIC, "adjustment", builds).position
    return turns[:count]


def _build(random, centre, power):
    sites = [("army", centre), *(("navy", at) for at in BOARD.territories[centre].navy_borders)]
    unit_type, at = random.choice(sites)
    return Order(power, "build", at, unit_type)


def _unit_text(unit):
    return f"{'A' if unit.type == 'army' else 'F'} {unit.at.upper()}"


def _order_text(position, order):
    """In the form that both sides read."""
    words = [_unit_text(position.occupants[order.at[:3]])]
    if order.origin:
        words += [order.kind[0].upper(), _unit_text(position.occupants[order.origin])]
    if order.to:
        words += ["-", order.to.upper()]
    return " ".join(words if len(words) > 1 else [*words, "H"])


def _baseline(turns):
    venv = ROOT / ".venv-baseline"
    python = venv / "bin" / "python"
    if not list(venv.glob("lib/*/site-packages/diplomacy")):
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", BASELINE], check=True)
    games = [
        {
            "units": {
                power.upper(): [_unit_text(unit) for unit in position.units if unit.power == power]
                for power in BOARD.powers
            },
            "orders": {
                power.upper(): [_order_text(position, o) for o in orders if o.power == power]
                for power in BOARD.powers
            },
        }
        for position, orders in turns
    ]
    script = Path(__file__).with_name("adjudication_baseline.py")
    done = subprocess.run(
        [python, script], input=json.dumps(games), stdout=subprocess.PIPE, text=True, check=True
    )
    return json.loads(done.stdout)


def _resolve(turn):
    # A new Position, so that nothing computed while making the turn is reused.
    return adjudicate(BOARD, Position(turn[0].units), CLASSIC, "movement", turn[1])


def _differing(turns, theirs):
    def ours(turn):
        return sorted(f"{u.power.upper()} {_unit_text(u)}" for u in _resolve(turn).position.units)

    return [turn for turn, their in zip(turns, theirs, strict=True) if ours(turn) != their["units"]]


def _unexplained(turns):
    """The turns that still differ when no country supports an attack on a unit of its own.

    By the DATC such support cannot help to dislodge that unit (6.D.12), so cannot break its convoy,
    but counts for every other purpose (6.E.7). The baseline departs from this in both ways.
    """

    def disarmed(position, order):
        victim = order.kind == "support" and order.to and position.occupants.get(order.to)
        hold = Order(order.power, "hold", order.at, order.unit_type)
        return hold if victim and victim.power == order.power else order

    turns = [(position, [disarmed(position, o) for o in orders]) for position, orders in turns]
    left = _differing(turns, _baseline(turns)) if turns else []
    for position, orders in left:
        print(
            "Differs:", *(f"{o.power} {_order_text(position, o)};" for o in orders), file=sys.stderr
        )
    return left


def _timed(function, inputs):
    """CPU milliseconds for each input. The first only warms up."""
    function(inputs[0])
    started = time.process_time()
    for each in inputs[1:]:
        function(each)
    return 1000 * (time.process_time() - started) / (len(inputs) - 1)


def measure(folder, quick):
    count = 50 if quick else 1000
    turns = mid_game_turns(count + 1)
    theirs = _baseline(turns[1:])
    their_parsed, their_text = (
        1000 * sum(each[key] for each in theirs) / count for key in ("process", "from_text")
    )

    cases = CaseResolver(BOARD, CLASSIC)
    texts = [
        json.dumps(
            {
                "units": [{"power": u.power, "type": u.type, "at": u.at} for u in position.units],
                "orders": [{"power": o.power, "text": _order_text(position, o)} for o in orders],
            }
        )
        for position, orders in turns
    ]
    our_parsed = _timed(_resolve, turns)
    our_text = _timed(lambda text: json.dumps(cases.resolve(json.loads(text))), texts)
    different = _differing(turns[1:], theirs)
    unexplained = _unexplained(different)
    return [
        Row(
            "a classic mid-game turn, from parsed orders",
            f"{our_parsed:.3f} ms ({their_parsed / our_parsed:.1f} times as fast)",
            f"{their_parsed:.3f} ms",
            "5 times as fast",
            their_parsed >= 5 * our_parsed,
        ),
        Row(
            f"outcomes of {count:,} random turns",
            f"{count - len(different):,} the same, "
            f"{len(different) - len(unexplained)} explained by DATC 6.D.12 and 6.E.7",
            f"{count:,} played",
            "the same, or explained by the DATC",
            not unexplained,
        ),
        Row(
            "the same turn, from order text, through `adjudicate`",
            f"{1000 / our_text:,.0f} turns/s",
            f"{1000 / their_text:,.0f} turns/s",
            "faster",
            our_text < their_text,
        ),
    ]
