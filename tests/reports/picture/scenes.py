"""Boards and turns to draw, and ways to read a picture back."""

import xml.etree.ElementTree as ET
from dataclasses import replace

from bot.game.board.adjudication import adjudicate
from bot.game.board.edits import edit
from bot.game.board.map import Board, Territory
from bot.game.board.mechanics import CLASSIC
from bot.game.board.pieces import Order, Position, Unit
from bot.reports.picture.drawing import draw_svg
from bot.service.maps import load_map

STANDARD = load_map("standard")
SVG = "{http://www.w3.org/2000/svg}"


def opening(board=STANDARD):
    homes = {name: each.home for name, each in board.territories.items() if each.home}
    return Position(board.starting_units, homes)


def placed(*units):
    """Units such as "France army par", with the home centres owned."""
    return replace(opening(), units=tuple(Unit(*unit.split()) for unit in units))


def order(text):
    """Such as "France move par bur", or "France support mar par bur"."""
    power, kind, at, *rest = text.split()
    if kind == "move":
        return Order(power, kind, at, to=rest[0])
    if kind == "build":
        return Order(power, kind, at, rest[0])
    return Order(power, kind, at, None, *rest)


def play(position, *orders, phase="movement", board=STANDARD):
    """The picture of a phase, and the position after it."""
    result = adjudicate(board, position, CLASSIC, phase, map(order, orders))
    return draw_svg(board, result.position, result.outcomes, before=position), result.position


def voted(*effects, board=STANDARD):
    position = opening(board)
    for effect in effects:
        board, position = edit(board, position, effect)
    return board, position


def graph_board(size, edges):
    def neighbours(node):
        return tuple(f"t{a + b - node}" for a, b in edges if node in (a, b))

    territories = {
        f"t{n}": Territory(f"t{n}", f"Land {n}", "land", army_borders=neighbours(n))
        for n in range(size)
    }
    return Board("invented", ("North", "South"), territories, (), {}, 1)


def on_map(svg, kind):
    """The elements of exactly this class, leaving out the legend's."""
    root = ET.fromstring(svg)
    parts = [part for part in root if part.get("class") != "legend"]
    return [each for part in parts for each in part.iter() if each.get("class") == kind]


def texts(svg):
    return [each.text for each in ET.fromstring(svg).iter(SVG + "text")]


def tip(arrow):
    x, y = arrow.find(SVG + "g").get("transform").split("(")[1].split(")")[0].split()
    return complex(float(x), float(y))
