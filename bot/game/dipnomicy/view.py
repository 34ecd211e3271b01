"""What anyone may know about a game of Dipnomicy."""

from dataclasses import dataclass

from bot.game.board.centres import adjustments
from bot.game.board.map import Board
from bot.game.board.pieces import Phase, Position
from bot.game.dipnomicy.schedule import next_deadline
from bot.game.dipnomicy.state import Dipnomicy, Report
from bot.game.shared.views import shared_view
from bot.game.view import View


@dataclass(frozen=True)
class DipnomicyView(View):
    """`reports` leaves out those that a rollback undid. `turn` is 0 until the game starts."""

    turn: int
    phase: Phase
    paused: bool
    in_review: bool
    board: Board
    boards: tuple[Board, ...]
    position: Position
    holders: dict[str, str]
    eliminated: tuple[str, ...]
    adjustments: dict[str, int]
    reports: tuple[Report, ...]


def public_view(state: Dipnomicy) -> DipnomicyView:
    adjusting = state.phase == "adjustment"
    return DipnomicyView(
        **shared_view(state, next_deadline(state)),
        turn=state.turn,
        phase=state.phase,
        paused=state.paused_at is not None,
        in_review=state.in_review,
        board=state.board,
        boards=state.boards,
        position=state.position,
        holders=state.holders_of,
        eliminated=state.eliminated,
        adjustments=adjustments(state.board, state.position, state.mechanics) if adjusting else {},
        reports=tuple(state.reports[index] for index in state.timeline),
    )
