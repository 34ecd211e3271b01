"""Points: an attribute that the setting `points` brings into being and pays."""

from collections import Counter

from bot.game.decision import Decision
from bot.game.effects import DefineAttribute
from bot.game.nomic.state import Nomic
from bot.game.records import Proposal, Ranking
from bot.game.shared.attributes import AttributeDefined, pay

POINTS = DefineAttribute("points", minimum=None)


def define_if_on(decision: Decision[Nomic]) -> None:
    if decision.state.setting("points") and "points" not in decision.state.law.attributes:
        decision.record(AttributeDefined(POINTS, None))


def award(decision: Decision[Nomic], decided: list[Proposal], adopted_authors: list[str]) -> None:
    """Voting pays once an nweek, however many votes a player cast."""
    state = decision.state
    if not state.setting("points"):
        return
    voters = {player for proposal in decided if proposal.tally for player in proposal.tally.votes}
    adoptions = Counter(adopted_authors)
    gains = {
        player: adoptions[player] * state.number("points_for_adoption")
        + (
            state.number("points_for_voting")
            if player in voters or state.filed(player, Ranking)
            else 0
        )
        for player in state.players()
    }
    pay(decision, state.law.attributes["points"], gains)
