"""Casting a vote of any kind on a Nomic proposal, and taking a vote back."""

from dataclasses import asdict, replace

from bot.game.actions import Vote
from bot.game.actions.ballots import (
    ConditionalVote,
    Endorse,
    Endorsement,
    RetractVote,
    VoteCondition,
    VoteValue,
)
from bot.game.decision import Decision
from bot.game.nomic.posts import find_post
from bot.game.nomic.state import Nomic
from bot.game.notes import Refusal, note
from bot.game.records import Ballot, DependentVote, Proposal, Ranking
from bot.game.shared.filing import file, filed_by_this_letter, is_superseded, on_file
from bot.game.shared.players.people import find_player
from bot.game.shared.proposals import find_proposal
from bot.game.shared.votes import voting


def _check_voting(decision: Decision[Nomic]) -> None:
    state = decision.state
    decision.player()
    if not state.voting:
        starts = state.number("voting_starts")
        raise Refusal(
            "nomic.not_voting", nday=starts, name=state.nday_name(starts), today=state.clock.ndate
        )


def vote(decision: Decision[Nomic], action: Vote) -> None:
    _check_voting(decision)
    voting.vote(decision, action, changeable=bool(decision.state.setting("vote_changes")))


def endorse(decision: Decision[Nomic], action: Endorse) -> None:
    _check_voting(decision)
    cast = DependentVote(_checked_value(decision, Endorsement(action.player)))
    for proposal in _targets(decision, action):
        _cast(decision, proposal, cast)


def vote_on_condition(decision: Decision[Nomic], action: ConditionalVote) -> None:
    _check_voting(decision)
    decision.state.require("conditional_votes")
    condition = _checked_condition(decision.state, action.condition)
    then = _checked_value(decision, action.vote)
    given = _checked_value(decision, action.otherwise) if action.otherwise else None
    for proposal in _targets(decision, action):
        otherwise = given or _implied_otherwise(decision, proposal, condition)
        _cast(decision, proposal, DependentVote(then, condition, otherwise))
        is_about_this = condition.proposal in (None, str(proposal.number))
        if is_about_this and condition.player in (None, decision.player()):
            decision.say(note("votes.waits_on_itself"))
    if condition.proposal and find_proposal(decision.state, condition.proposal).status == "pending":
        decision.say(note("votes.waits_on_pending", number=condition.proposal))


def _implied_otherwise(
    decision: Decision[Nomic], proposal: Proposal, condition: VoteCondition
) -> VoteValue:
    """ "FOR 62 if 61 passes. AGAINST 62 if 61 fails." is one vote, and not a change of mind."""
    earlier = filed_by_this_letter(decision, decision.player(), voting.vote_slot(proposal))
    if not isinstance(earlier, DependentVote):
        return earlier.choice if isinstance(earlier, Ballot) else "abstain"
    if earlier.condition == condition:
        return earlier.otherwise
    if earlier.condition in (None, replace(condition, negated=not condition.negated)):
        return earlier.then
    raise Refusal("votes.second_condition", number=proposal.number)


def _checked_value(decision: Decision[Nomic], value: VoteValue) -> VoteValue:
    if not isinstance(value, Endorsement):
        return value
    decision.state.require("endorsements")
    name = find_player(value.endorse, decision.state.players())
    if name == decision.player():
        raise Refusal("votes.endorses_self")
    return Endorsement(name)


def _checked_condition(state: Nomic, condition: VoteCondition) -> VoteCondition:
    about = find_proposal(state, condition.proposal) if condition.proposal else None
    if about and condition.player and about.status != "open":
        raise Refusal("law.not_open", number=about.number, status=about.status)
    return replace(
        condition,
        proposal=str(about.number) if about else None,
        player=condition.player and find_player(condition.player, state.players()),
    )


def _targets(decision: Decision[Nomic], action: Endorse | ConditionalVote) -> list[Proposal]:
    changeable = bool(decision.state.setting("vote_changes"))
    return voting.targets(decision, action.proposal, action.excluding, changeable=changeable)


def _cast(decision: Decision[Nomic], proposal: Proposal, cast: DependentVote) -> None:
    file(decision, decision.player(), voting.vote_slot(proposal), cast)
    title = proposal.draft.title
    decision.say(note("votes.cast", number=proposal.number, title=title, vote=asdict(cast)))


def retract(decision: Decision[Nomic], action: RetractVote) -> None:
    _check_voting(decision)
    decision.state.require("vote_retraction")
    player = decision.player()
    cast = _votes_meant(decision, action)
    if not cast:
        raise Refusal("votes.nothing_to_retract")
    if len(cast) > 1 and action.proposal != "all":
        raise Refusal("votes.retract_which", about=list(cast.values()))
    if not decision.state.setting("vote_changes"):
        raise Refusal("law.vote_is_final")
    free = {
        slot: about for slot, about in cast.items() if not is_superseded(decision, player, slot)
    }
    if not free:
        raise Refusal("game.superseded")
    for slot, about in free.items():
        file(decision, player, slot, None)
        decision.say(note("votes.retracted", about=about))


def _votes_meant(decision: Decision[Nomic], action: RetractVote) -> dict[str, int | str]:
    """The slots of the sender's votes that fit, each with its proposal's number or its Post."""
    state, player = decision.state, decision.player()
    meant: dict[str, int | str] = {}
    if action.post:
        post = find_post(state, action.post).name
        meant[f"ranking {post}"] = post
    elif action.proposal in (None, "all"):
        kept = {find_proposal(state, reference).number for reference in action.excluding}
        proposals = (p for p in state.open_proposals() if p.number not in kept)
        meant |= {voting.vote_slot(proposal): proposal.number for proposal in proposals}
        meant |= {f"ranking {each.post}": each.post for each in state.filed(player, Ranking)}
    else:
        (proposal,) = voting.targets(decision, str(action.proposal), ())
        meant[voting.vote_slot(proposal)] = proposal.number
    return {slot: about for slot, about in meant.items() if on_file(state, player, slot)}
