"""Votes on proposals, and their count."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from bot.game.actions import Choice, Vote
from bot.game.decision import Decision, G
from bot.game.evaluator.standing import VOTE, refuse_if_forbidden, vote_weights, weights_are_secret
from bot.game.notes import Note, Refusal, note
from bot.game.records import Ballot, Proposal, Tally
from bot.game.rulebook.changes import Transmute
from bot.game.shared.filing import file, is_superseded, on_file
from bot.game.shared.proposals import find_proposal
from bot.game.state import Game


def _slot(proposal: Proposal) -> str:
    # A vote is on one text, so it does not carry over to another revision.
    return f"vote {proposal.number}/{proposal.revision}"


def vote(decision: Decision[G], action: Vote, *, changeable: bool = True) -> None:
    player, state = decision.player(), decision.state
    refuse_if_forbidden(state, player, VOTE)
    if action.proposal == "all":
        excluded = {find_proposal(state, reference).number for reference in action.excluding}
        targets = [p for p in state.open_proposals() if p.number not in excluded]
        if not targets:
            raise Refusal("law.nothing_open")
    else:
        targets = [find_proposal(state, action.proposal)]
        if targets[0].status != "open":
            raise Refusal("law.not_open", number=targets[0].number, status=targets[0].status)
    free = [p for p in targets if not is_superseded(decision, player, _slot(p))]
    if not free:
        raise Refusal("game.superseded")
    free = [p for p in free if changeable or not on_file(state, player, _slot(p))]
    if not free:
        raise Refusal("law.vote_is_final")
    for proposal in free:
        file(decision, player, _slot(proposal), Ballot(proposal.number, action.vote))
        title = proposal.draft.title
        decision.say(note("law.voted", number=proposal.number, title=title, choice=action.vote))


def votes_on(state: Game, proposal: Proposal) -> dict[str, Choice]:
    cast = {player: vote_of(state, player, proposal) for player in state.players()}
    return {player: choice for player, choice in cast.items() if choice}


def vote_of(state: Game, player: str, proposal: Proposal) -> Choice | None:
    item = on_file(state, player, _slot(proposal))
    return item.choice if isinstance(item, Ballot) else None


def count(
    votes: Mapping[str, Choice], weights: Mapping[str, int], threshold: str, quorum: int
) -> Tally:
    """`weights` has every player. A missing vote is an abstention, but does not make a quorum."""
    totals = {"for": 0, "against": 0, "abstain": 0}
    for player, weight in weights.items():
        totals[votes.get(player, "abstain")] += weight
    unanimous = bool(weights) and all(votes.get(player) == "for" for player in weights)
    tally = Tally(
        totals["for"],
        totals["against"],
        totals["abstain"],
        len(votes),
        unanimous,
        threshold,
        quorum,
        passed=False,
        votes=dict(votes),
        weights=dict(weights),
    )
    return replace(tally, passed=shortfall(tally) is None)


def shortfall(tally: Tally) -> Note | None:
    """Why these totals do not adopt a proposal."""
    if tally.voters < tally.quorum:
        return note("law.no_quorum", voters=tally.voters, quorum=tally.quorum)
    if tally.threshold == "unanimous":
        enough = tally.unanimous
    elif tally.threshold == "majority":
        enough = tally.in_favour > tally.against
    else:
        needed = Fraction(tally.threshold) * (tally.in_favour + tally.against)
        enough = tally.in_favour > 0 and tally.in_favour >= needed
    return None if enough else note("law.too_few_votes", threshold=tally.threshold)


def tally_of(state: Game, proposal: Proposal, *, secret: bool) -> Tally:
    weights = vote_weights(state)
    transmutes = any(isinstance(change, Transmute) for change in proposal.changes)
    threshold = str(state.setting("transmutation_threshold" if transmutes else "threshold"))
    votes = {name: vote for name, vote in votes_on(state, proposal).items() if name in weights}
    tally = count(votes, weights, threshold, state.number("quorum"))
    return replace(tally, votes={}, weights={}) if secret or weights_are_secret(state) else tally
