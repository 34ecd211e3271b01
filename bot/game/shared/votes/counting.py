"""The count of a whole ballot."""

from collections.abc import Mapping
from dataclasses import replace

from bot.game.evaluator.standing import vote_weights, weights_are_secret
from bot.game.records import Proposal, Tally
from bot.game.shared.votes.dependent_votes import Poll, count_poll
from bot.game.shared.votes.links import BallotLinks
from bot.game.shared.votes.voting import as_cast
from bot.game.state import Game


def count_votes(state: Game, *, secret: bool, conflicts: str = "margin") -> list[Proposal]:
    """Each open proposal, adopted or rejected. Nothing has taken effect yet."""
    ballot = state.open_proposals()
    links = BallotLinks(ballot, state.settled.values(), conflicts)

    def adopted(number: int, tallies: Mapping[int, Tally]) -> bool | None:
        if number in tallies:
            return number not in links.failures(tallies)
        return state.settled[number].status == "adopted" if number in state.settled else None

    weights = vote_weights(state) if ballot else {}
    cast = {proposal.number: as_cast(state, proposal, weights) for proposal in ballot}
    tallies = count_poll(Poll(cast, links.bearing_on, adopted))
    failed = links.failures(tallies)
    secret = secret or weights_are_secret(state)
    return [
        replace(
            proposal,
            status="rejected" if proposal.number in failed else "adopted",
            tally=replace(tally, votes={}, weights={}, barred=()) if secret else tally,
            remarks=(failed[proposal.number],) if proposal.number in failed else (),
        )
        for proposal, tally in zip(ballot, tallies.values(), strict=True)
    ]
