"""Short ways to set up a position and play it."""

from functools import partial

from bot.game.board.adjudication import adjudicate
from bot.game.board.mechanics import Mechanics
from bot.game.board.names import knows
from bot.game.board.orders import interpret
from bot.game.board.pieces import Position, Unit, territory_of
from bot.language.orders.orders import read_orders
from bot.reports.wording import wording
from bot.service.maps import load_map

STANDARD = load_map("standard")
INITIAL = Mechanics()


def read(text, board=STANDARD):
    return read_orders(text, partial(knows, board))


def say(note):
    return wording().say(note)


def position(owners=None, **units):
    """position(France="A par, F bre")"""
    placed = [
        Unit(power, "army" if words[0] == "A" else "navy", words[1].lower())
        for power, text in units.items()
        for words in map(str.split, text.split(","))
    ]
    return Position(tuple(placed), owners or {})


def play(mechanics=INITIAL, start=None, phase="movement", **orders):
    """play(France="A par - bur, F bre H"). With no `start`, the units are those ordered."""
    start = start or position(**orders)
    given = [
        interpret(STANDARD, start, mechanics, phase, [power], written)
        for power, text in orders.items()
        for written in read(text)
    ]
    return adjudicate(STANDARD, start, mechanics, phase, given)


def places(result, power=None):
    return {unit.at for unit in result.position.units if power in {None, unit.power}}


def outcome(result, at):
    return next(each for each in result.outcomes if territory_of(each.order.at) == at)


def why(result, at):
    return say(outcome(result, at).why)
