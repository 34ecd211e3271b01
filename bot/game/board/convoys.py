"""Chains of navies. Each function takes the places where the navies are."""

from collections.abc import Collection, Iterable

from bot.game.board.map import Board
from bot.game.board.mechanics import Mechanics
from bot.game.board.pieces import Unit, territory_of


def carriers(board: Board, mechanics: Mechanics, units: Iterable[Unit]) -> frozenset[str]:
    """Where the navies are that the rules allow to convoy."""
    return frozenset(
        unit.at
        for unit in units
        if unit.type == "navy"
        and (
            mechanics.convoy_from_coast or board.territories[territory_of(unit.at)].carries_convoys
        )
    )


def connects(board: Board, navies: Collection[str], start: str, end: str) -> bool:
    reach = board.reach["navy"]
    return any(end in reach[navy] for navy in _spread(board, navies, start, end))


def is_link(board: Board, navies: Collection[str], navy: str, start: str, end: str) -> bool:
    """Can a chain pass through this navy without having got there already?"""
    return navy in _spread(board, navies, start, end) and navy in _spread(board, navies, end, start)


def _spread(board: Board, navies: Collection[str], start: str, end: str) -> list[str]:
    """The navies that an army can get to from `start`, if it lands at `end` as soon as it can."""
    reach, steps = board.reach["navy"], board.steps["navy"]
    reached = [navy for navy in navies if start in reach[navy] and territory_of(navy) != end]
    for navy in reached:
        if end not in reach[navy]:
            reached += [
                other
                for other in steps[navy]
                if other in navies and other not in reached and territory_of(other) != start
            ]
    return reached
