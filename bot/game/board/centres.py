"""Supply centres, and the number of units that they allow."""

from dataclasses import replace

from bot.game.board.map import Board
from bot.game.board.mechanics import Mechanics
from bot.game.board.pieces import Position, Unit, territory_of


def starting_position(board: Board) -> Position:
    owners = {t.id: t.home for t in board.territories.values() if t.centre and t.home}
    return Position(board.starting_units, owners)


def capture(board: Board, position: Position) -> Position:
    """Each occupied centre passes to its occupier."""
    taken = {
        at: unit.power for at, unit in position.occupants.items() if board.territories[at].centre
    }
    return replace(position, owners=position.owners | taken)


def balance(position: Position, power: str) -> int:
    """Centres less units."""
    centres = sum(owner == power for owner in position.owners.values())
    return centres - sum(unit.power == power for unit in position.units)


def build_sites(board: Board, position: Position, mechanics: Mechanics, power: str) -> list[str]:
    if mechanics.builds == "off":
        return []
    return sorted(
        centre
        for centre, owner in position.owners.items()
        if owner == power
        and centre not in position.occupants
        and (mechanics.builds == "any" or board.territories[centre].home == power)
    )


def adjustments(board: Board, position: Position, mechanics: Mechanics) -> dict[str, int]:
    """The builds that each power has room for, or, below zero, the units that it must disband."""
    due = {}
    for power in board.powers:
        count = balance(position, power)
        if count > 0:
            due[power] = min(count, len(build_sites(board, position, mechanics, power)))
        elif mechanics.disbands:
            due[power] = count
    return {power: count for power, count in due.items() if count}


def first_to_disband(board: Board, position: Position, power: str) -> list[Unit]:
    """A power's units: furthest from its centres first, then navies, then by territory's name."""
    distance = {centre: 0 for centre, owner in position.owners.items() if owner == power}
    frontier = list(distance)
    for territory in frontier:
        for neighbour in board.neighbours[territory] - distance.keys():
            distance[neighbour] = distance[territory] + 1
            frontier.append(neighbour)

    def rank(unit: Unit) -> tuple[int, bool, str]:
        steps = distance.get(territory_of(unit.at), len(board.territories))
        return -steps, unit.type == "army", board.name_of(unit.at).casefold()

    return sorted((unit for unit in position.units if unit.power == power), key=rank)
