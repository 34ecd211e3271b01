"""Votes on proposals, and the count of one proposal."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from bot.game.actions import Choice, Vote
from bot.game.decision import Decision, G
from bot.game.evaluator.standing import VOTE, refuse_if_forbidden
from bot.game.notes import Note, Refusal, note
from bot.game.records import Ballot, DependentVote, Proposal, Tally
from bot.game.rulebook.changes import Transmute, possible
from bot.game.shared.filing import file, is_superseded, on_file
from bot.game.shared.power import index_of, uses_power
from bot.game.shared.proposals import find_proposal
from bot.game.state import Game


def vote_slot(proposal: Proposal) -> str:
    # A vote is on one text, so it does not carry over to another revision.
    return f"vote {proposal.number}/{proposal.revision}"


def targets(
    decision: Decision[G], reference: str, excluding: Sequence[str], *, changeable: bool = True
) -> list[Proposal]:
    """The proposals on which the sender's vote is to be set. Every kind of vote passes here."""
    player, state = decision.player(), decision.state
    refuse_if_forbidden(state, player, VOTE)
    if reference == "all":
        excluded = {find_proposal(state, each).number for each in excluding}
        meant = [p for p in state.open_proposals() if p.number not in excluded]
        if not meant:
            raise Refusal("law.nothing_open")
    else:
        meant = [find_proposal(state, reference)]
        if meant[0].status != "open":
            raise Refusal("law.not_open", number=meant[0].number, status=meant[0].status)
    free = [p for p in meant if not is_superseded(decision, player, vote_slot(p))]
    if not free:
        raise Refusal("game.superseded")
    free = [p for p in free if changeable or not on_file(state, player, vote_slot(p))]
    if not free:
        raise Refusal("law.vote_is_final")
    return free


def vote(decision: Decision[G], action: Vote, *, changeable: bool = True) -> None:
    for proposal in targets(decision, action.proposal, action.excluding, changeable=changeable):
        file(decision, decision.player(), vote_slot(proposal), Ballot(proposal.number, action.vote))
        title = proposal.draft.title
        decision.say(note("law.voted", number=proposal.number, title=title, choice=action.vote))


def votes_on(state: Game, proposal: Proposal) -> dict[str, Choice]:
    cast = {player: vote_of(state, player, proposal) for player in state.players()}
    return {player: choice for player, choice in cast.items() if choice}


def dependent_votes_on(state: Game, proposal: Proposal) -> dict[str, DependentVote]:
    cast = {player: on_file(state, player, vote_slot(proposal)) for player in state.players()}
    return {player: item for player, item in cast.items() if isinstance(item, DependentVote)}


def vote_of(state: Game, player: str, proposal: Proposal) -> Choice | None:
    item = on_file(state, player, vote_slot(proposal))
    return item.choice if isinstance(item, Ballot) else None


def share_of(share: str | None, players: int) -> int:
    return math.ceil(Fraction(share or 0) * players)


def as_cast(state: Game, proposal: Proposal, weights: dict[str, int]) -> Tally:
    """The terms of a count and the votes on file, with nothing added up yet."""
    transmutes = any(isinstance(change, Transmute) for change in possible(proposal.changes))
    share = None if state.setting("quorum_share") == "none" else str(state.setting("quorum_share"))
    votes, dependent = votes_on(state, proposal), dependent_votes_on(state, proposal)
    return Tally(
        in_favour=0,
        against=0,
        abstaining=0,
        voters=0,
        unanimous=False,
        threshold=str(state.setting("transmutation_threshold" if transmutes else "threshold")),
        quorum=max(state.number("quorum"), share_of(share, len(weights))),
        passed=False,
        votes={name: each for name, each in votes.items() if name in weights},
        weights=weights,
        dependent={name: each for name, each in dependent.items() if name in weights},
        index=index_of(proposal.draft) if uses_power(state.law) else None,
        quorum_share=share,
        era=state.era,
        barred=tuple(n for n in (*votes, *dependent) if n not in weights),
    )


def counted(tally: Tally) -> Tally:
    """With its votes added up. A missing vote is an abstention, but does not make a quorum."""
    votes, weights = tally.votes, tally.weights
    totals = {"for": 0, "against": 0, "abstain": 0}
    for player, weight in weights.items():
        totals[votes.get(player, "abstain")] += weight
    tally = replace(
        tally,
        in_favour=totals["for"],
        against=totals["against"],
        abstaining=totals["abstain"],
        voters=len(votes),
        unanimous=bool(weights) and all(votes.get(player) == "for" for player in weights),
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
    if not enough:
        return note("law.too_few_votes", threshold=tally.threshold)
    if tally.index and not (
        tally.in_favour > tally.against and tally.in_favour >= Fraction(tally.index) * tally.against
    ):
        return note("votes.below_index", index=tally.index)
    return None
