"""What standing rules make each unit worth."""

from contextlib import suppress

from bot.game.board.pieces import Strength, territory_of
from bot.game.evaluator.evaluation import Bindings, Evaluator, Overrun, acting, bounded
from bot.game.evaluator.program import program_of
from bot.game.state import Game
from bot.game.working import tree


def standing_strengths(state: Game) -> dict[str, Strength]:
    """By territory. The last sentence that speaks of a unit decides, and none is worth under 1."""
    program = program_of(state)
    of_kind, units = program.vocabulary.unit_kinds.strengths, state.board_position().occupants
    strengths = {at: of_kind[unit.type] for at, unit in units.items() if unit.type in of_kind}
    for linked in program.live(tree.StrengthRule):
        evaluator, stated = Evaluator(state, program.vocabulary), linked.provision
        with suppress(Overrun):
            strengths |= {
                territory_of(each.unit.at): Strength(
                    max(1, bounded(evaluator.amount(stated.amount, acting(each)))), linked.rule
                )
                for each in evaluator.parties(stated.who, Bindings())
                if each.unit
            }
    return strengths
