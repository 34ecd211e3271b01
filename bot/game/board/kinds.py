"""Where a unit of a kind that a rule defines may stand and go."""

from collections.abc import Collection, Iterable
from typing import Any

from bot.game.board.map import Board
from bot.game.board.pieces import Terrain, UnitKind, territory_of


def footholds(board: Board, terrain: Terrain, place: str) -> list[str]:
    """Where in a place such a unit can stand. Only what keeps to the sea has a coast."""
    territory = board.territories[territory_of(place)]
    if terrain == "sea":
        return [at for at in territory.navy_borders if place in {at, territory.id}]
    return [] if terrain == "land" and territory.terrain == "sea" else [territory.id]


def destinations(
    board: Board, kind: UnitKind, start: str, occupied: Collection[str] = ()
) -> frozenset[str]:
    """The places one move away. One that cannot pass over units goes no further than the first."""
    seen = set(footholds(board, kind.terrain, start))
    edge = set(seen)
    for _ in range(kind.range):
        edge = {near for place in edge for near in _next_to(board, kind.terrain, place)} - seen
        seen |= edge
        if not kind.passes_over:
            edge = {place for place in edge if territory_of(place) not in occupied}
        if not edge:
            break
    return frozenset(place for place in seen if territory_of(place) != territory_of(start))


def _next_to(board: Board, terrain: Terrain, place: str) -> Iterable[str]:
    if terrain == "any":
        return board.neighbours[place]
    return board.steps["army" if terrain == "land" else "navy"][place]


def how_it_moves(kind: UnitKind) -> dict[str, Any]:
    """A kind as the facts of a note."""
    return {
        "type": kind.name,
        "terrain": kind.terrain,
        "range": kind.range,
        "passes_over": kind.passes_over,
        "rule": kind.rule,
    }
