"""Setting one of the states that working rules define, by proposal or decree."""

from bot.game.board.names import find_place
from bot.game.board.pieces import territory_of
from bot.game.decision import Decision, G
from bot.game.effects import SetState
from bot.game.evaluator.holders import Holder, shown
from bot.game.names import same_name
from bot.game.notes import Note, Refusal, note
from bot.game.shared.enacting.working_rules import StatesSet, with_state
from bot.game.state import Game


def set_state(decision: Decision[G], effect: SetState) -> Note:
    state = decision.state
    holder = _holder(state, effect.holder)
    owner = holder.name if holder.sort == "game" else holder.sort
    found = state.law.glossary.state(owner, effect.state)
    if found is None:
        raise Refusal("working.unknown_state", who=owner, state=effect.state)
    had = state.working.states.get(holder.key, ())
    decision.record(StatesSet({holder.key: with_state(had, *found)}))
    return note("guidance.state_set", name=shown(state, holder), state=found[1])


def _holder(state: Game, written: str) -> Holder:
    name = written.lower().removeprefix("the ")
    if state.law.glossary.is_game_state(name):
        return Holder("game", name)
    if player := same_name(written, state.players()):
        return Holder("player", player)
    if board := state.game_board():
        country = same_name(written, state.holders("country"))
        if country:
            return Holder("country", country)
        return Holder("territory", territory_of(find_place(board, written)))
    raise Refusal("working.unknown_name", name=written, near=[])
