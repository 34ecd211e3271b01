"""Which territories a country sees, where a rule brings fog."""

from collections.abc import Collection

from bot.game.board.map import Board
from bot.game.board.pieces import Position, territory_of
from bot.game.evaluator.program import Linked, program_of
from bot.game.state import Game
from bot.game.working.tree import Sight


def fog_of(state: Game) -> Linked[Sight] | None:
    """The first sentence that limits sight. The fog lifts when the game ends."""
    if state.over or not state.law.has_mechanics:
        return None
    return next(iter(program_of(state).live(Sight)), None)


def in_sight(
    board: Board, position: Position, sight: Sight, countries: Collection[str]
) -> frozenset[str]:
    """A country always sees where its own units stand, and its own centres."""
    units = (*position.units, *(each.unit for each in position.dislodged))
    held = {territory_of(unit.at) for unit in units if unit.power in countries}
    owned = {centre for centre, power in position.owners.items() if power in countries}
    edge = (held if sight.from_units else set()) | (owned if sight.from_centres else set())
    seen = set(edge)
    for _ in range(min(sight.distance, len(board.territories))):
        edge = {near for place in edge for near in board.neighbours.get(place, ())} - seen
        seen |= edge
    return frozenset(seen | held | owned)


def sight_by_player(state: Game) -> dict[str, frozenset[str]] | None:
    """None where there is no fog."""
    fog, board = fog_of(state), state.game_board()
    if fog is None or board is None:
        return None
    position = state.board_position()
    return {
        player: in_sight(board, position, fog.provision, state.countries(player))
        for player in state.players()
    }
