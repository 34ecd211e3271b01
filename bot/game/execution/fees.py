"""What rules charge for the game's own actions, and what they make follow from them."""

from collections.abc import Iterator
from typing import Any

from bot.game.decision import Decision
from bot.game.evaluator.evaluation import Overrun, acting
from bot.game.evaluator.holders import Holder
from bot.game.execution.deeds import too_much
from bot.game.execution.effects import Performance
from bot.game.execution.moments import Incident, Moment
from bot.game.notes import note
from bot.game.records import Candidature
from bot.game.shared.filing import Filed
from bot.game.shared.proposals import AuthorNoted
from bot.game.state import Game
from bot.game.working import tree


def follow_own_actions(decision: Decision[Any], before: Game) -> None:
    """Raises Refusal if a fee cannot be paid, and the action then comes to nothing.

    It goes by what was recorded, so that no wording of the action gets past the fee.
    """
    for player, deed in list(_taken(decision, before)):
        moment, actor = Moment(decision), Holder("player", player)
        following = []
        for linked in moment.program.live(tree.Fee):
            fee, done = linked.provision, Performance(decision, moment.program, linked)
            bound, evaluator = acting(actor), done.evaluator
            try:
                applies = fee.deed == deed and evaluator.as_member(fee.who, actor, bound)
                if not (applies and evaluator.holds(fee.condition, bound)):
                    continue
                for cost in fee.costs:
                    done.charge(cost, bound)
            except Overrun as overrun:
                raise too_much(linked, overrun) from None
            heading = note("working.happened", rule=linked.rule, sentence=linked.text)
            following += moment.keep(done, heading)
        moment.happen(Incident("does", acting(actor), deed=deed), *following)


def _taken(decision: Decision[Any], before: Game) -> Iterator[tuple[str, tree.Deed]]:
    """None where submissions are secret: a charge would give them away."""
    for event in () if before.secret_play else decision.events:
        if isinstance(event, AuthorNoted) and event.number not in before.authors:
            yield event.author, tree.Deed("propose")
        elif isinstance(event, Filed) and event.entry and isinstance(event.entry.item, Candidature):
            yield event.player, tree.Deed("stand")
