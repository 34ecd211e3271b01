"""Seeded properties of the adjudicator."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from bot.game.board.adjudication import adjudicate
from bot.game.board.centres import adjustments, balance, capture
from bot.game.board.mechanics import conflict
from bot.game.board.orders import interpret, notation
from bot.game.board.pieces import Order, Unit, territory_of
from bot.game.board.validation import position_problems
from bot.service.maps import load_map
from tests.game.board.boards import INITIAL, read, say
from tests.game.board.random_turns import random_mechanics, random_orders, random_position

each_board = pytest.mark.parametrize(
    "board", [load_map("standard"), load_map("ring")], ids=lambda board: board.name
)


def naive(board, units, orders):
    """Rules 22 to 29, word for word, sharing no code with the adjudicator."""

    def borders(place):
        return board.territories[territory_of(place)].navy_borders[place]

    def carried(start, end):
        navies = {
            o.at
            for o in orders
            if (o.kind, o.unit_type, o.origin, o.to) == ("convoy", "navy", start, end)
        }
        chain = {navy for navy in navies if start in map(territory_of, borders(navy))}
        while more := {other for navy in chain for other in borders(navy)} & navies - chain:
            chain |= more
        # A navy that convoys from the destination itself cannot make the crossing a legal move.
        return any(
            end in map(territory_of, borders(navy)) for navy in chain if territory_of(navy) != end
        )

    def legal(order):
        if order.unit_type == "navy":
            return order.to in borders(order.at)
        ashore = board.territories[order.to].terrain != "sea" and order.to != order.at
        return order.to in board.territories[order.at].army_borders or (
            ashore and carried(order.at, order.to)
        )

    moves = {order.at: order.to for order in orders if order.kind == "move" and legal(order)}
    while True:
        crowd = Counter(territory_of(moves.get(unit.at, unit.at)) for unit in units)
        fine = {at: to for at, to in moves.items() if crowd[territory_of(to)] == 1}
        if fine == moves:
            return {Unit(unit.power, unit.type, moves.get(unit.at, unit.at)) for unit in units}
        moves = fine


@each_board
def test_the_initial_rules_agree_with_a_naive_reading_of_rule_22(board):
    for seed in range(500):
        random = Random(seed)
        start = random_position(random, board, random.randint(2, 40))
        orders = random_orders(random, board, start, INITIAL, mistakes=0.1)
        result = adjudicate(board, start, INITIAL, "movement", orders)
        assert set(result.position.units) == naive(board, start.units, orders), seed
        assert len(result.position.occupants) == len(start.units), seed


@each_board
def test_any_mechanics_end_in_a_legal_board_whatever_the_order_of_orders(board):
    seen = set()
    for seed in range(400):
        random = Random(seed)
        mechanics = random_mechanics(random)
        assert conflict(mechanics) is None
        start = random_position(random, board, random.randint(2, 40))
        orders = random_orders(random, board, start, mechanics, mistakes=0.1)

        def resolve(position, phase, orders, mechanics=mechanics, random=random, seed=seed):
            result = adjudicate(board, position, mechanics, phase, orders)
            mixed = replace(
                position, units=tuple(random.sample(position.units, len(position.units)))
            )
            assert (
                adjudicate(board, mixed, mechanics, phase, random.sample(orders, len(orders)))
                == result
            ), seed
            assert position_problems(board, result.position) == [], seed
            assert all(say(each.why) for each in result.outcomes if not each.succeeded), seed
            seen.update(each.why.code for each in result.outcomes if each.why)
            return result

        moved = resolve(start, "movement", orders)
        assert len(moved.outcomes) == len(start.units)
        assert len(moved.position.units) + len(moved.dislodged) == len(start.units)
        assert not moved.dislodged or (mechanics.support and mechanics.dislodgement != "off")
        retreats = [
            Order(
                each.unit.power,
                "move",
                each.unit.at,
                each.unit.type,
                to=random.choice(each.retreats),
            )
            for each in moved.position.dislodged
        ]
        position = capture(board, resolve(moved.position, "retreat", retreats).position)
        adjusted = resolve(position, "adjustment", []).position
        assert min(adjustments(board, adjusted, mechanics).values(), default=0) >= 0
        assert not mechanics.disbands or all(
            balance(adjusted, power) >= 0 for power in board.powers
        )
    assert seen >= {
        "board.support_cut",
        "board.dislodged",
        "board.no_swapping",
        "board.convoy_disrupted",
    }


@each_board
def test_notation_reads_back_as_the_same_order(board):
    for seed in range(60):
        random = Random(seed)
        start = random_position(random, board, 40)
        for order in random_orders(random, board, start, INITIAL):
            (written,) = read(notation(order), board)
            assert interpret(board, start, INITIAL, "movement", [order.power], written) == order
