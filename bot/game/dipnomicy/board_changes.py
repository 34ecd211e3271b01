"""Changes to the map and the units on it that are not moves."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.game.board.edits import edit
from bot.game.board.map import Board
from bot.game.board.pieces import Position, Unit
from bot.game.decision import Decision
from bot.game.dipnomicy import ruled_moves
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.effects import AddUnit, BoardEffect, Effect, MoveUnit
from bot.game.evaluator.program import program_of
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
    earlier = decision.state.position
    if isinstance(effect, AddUnit):
        named = program_of(decision.state).vocabulary.unit_kinds.named(effect.unit_type)
        effect = replace(effect, unit_type=named or effect.unit_type)
    board, position = edit(decision.state.board, earlier, effect, decision.state.mechanics.kinds)
    ruled_moves.follow_edit(decision, earlier, position, moved=isinstance(effect, MoveUnit))
    if board != decision.state.board:
        decision.record(BoardChanged(board))
    decision.record(PositionChanged(position))
    facts = {k: list(v) if isinstance(v, tuple) else v for k, v in vars(effect).items()}
    return note("dipnomicy.board_edited", effect=facts)


def destroy_units(decision: Decision[Dipnomicy], destroyed: Sequence[Unit]) -> None:
    position = decision.state.position
    units = tuple(unit for unit in position.units if unit not in destroyed)
    dislodged = tuple(each for each in position.dislodged if each.unit not in destroyed)
    decision.record(PositionChanged(replace(position, units=units, dislodged=dislodged)))
