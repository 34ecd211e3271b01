"""Changes to the map and the units on it that are not moves."""

from dataclasses import dataclass, replace

from bot.game.board.edits import edit
from bot.game.board.map import Board
from bot.game.board.pieces import Position
from bot.game.decision import Decision
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.effects import BoardEffect, Effect
from bot.game.notes import Note, Refusal, note
from bot.game.state import Event, Game


@dataclass(frozen=True)
class BoardChanged(Event, stored_as="BoardChanged"):
    public = True
    board: Board

    def apply(self, state: Dipnomicy) -> Game:
        return replace(state, boards=(*state.boards, self.board), board_index=len(state.boards))


@dataclass(frozen=True)
class PositionChanged(Event, stored_as="PositionChanged"):
    public = True
    position: Position

    def apply(self, state: Dipnomicy) -> Game:
        return replace(state, position=self.position)


def carry_out(decision: Decision[Dipnomicy], effect: Effect) -> Note:
    if not isinstance(effect, BoardEffect):
        raise Refusal("law.wrong_game", kind="dipnomicy")
    board, position = edit(decision.state.board, decision.state.position, effect)
    if board != decision.state.board:
        decision.record(BoardChanged(board))
    decision.record(PositionChanged(position))
    facts = {k: list(v) if isinstance(v, tuple) else v for k, v in vars(effect).items()}
    return note("dipnomicy.board_edited", effect=facts)
