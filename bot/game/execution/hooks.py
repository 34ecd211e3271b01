"""What working rules add to any action: a prohibition before it, and happenings after it."""

from typing import Any

from bot.game import actions
from bot.game.decision import Decision
from bot.game.evaluator.holders import Holder
from bot.game.evaluator.standing import refuse_if_forbidden
from bot.game.execution.moments import Moment, player_incident
from bot.game.names import same_name
from bot.game.shared.players.people import Joined, PersonUpdated
from bot.game.state import Game
from bot.game.working import tree

_VERBS: dict[type[actions.Action], str] = {
    actions.Rank: "vote",
    actions.Propose: "propose",
    actions.Repropose: "propose",
    actions.Revise: "propose",
    actions.Stand: "stand",
    actions.Resign: "resign",
    actions.Forfeit: "forfeit",
}


def before_action(decision: Decision[Any], action: actions.Action) -> None:
    """Raises Refusal if a standing rule forbids it."""
    state = decision.state
    if not state.law.has_mechanics:
        return
    person = state.person_at(decision.request.address)
    if person is None or person.name not in state.players():
        return
    if verb := _VERBS.get(type(action)):
        refuse_if_forbidden(state, person.name, tree.Deed(verb))
    if isinstance(action, actions.Transfer):
        to = same_name(action.to, state.players())
        deed = tree.Deed("give", (tree.Goods(1, action.attribute),))
        refuse_if_forbidden(state, person.name, deed, Holder("player", to) if to else None)
    if isinstance(action, actions.Forfeit):
        # Their holdings go with them, so this cannot wait.
        Moment(decision).happen(player_incident("forfeits", person.name))


def after_change(decision: Decision[Any], before: Game) -> None:
    """Someone who waits for a country joins when they are given one."""
    if not (decision.state.law.has_mechanics or before.working.winning):
        return
    events = decision.events
    seated = {e.person.name for e in events if isinstance(e, Joined | PersonUpdated)}
    if seated or any(event.public for event in events):
        seated -= set(before.players())
        joined = [
            player_incident("joins", name) for name in decision.state.players() if name in seated
        ]
        Moment(decision).happen(*joined)
