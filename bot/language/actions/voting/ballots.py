"""Turns the shapes of grammar/ballots.lark into actions. Only Nomic has them."""

from bot.game.actions import Action, Stand
from bot.game.actions.ballots import Approve, Endorse, Nominate, RetractVote
from bot.language.actions.voting.answers import quoted_proposal
from bot.language.actions.voting.vote_conditions import condition_first
from bot.language.actions.voting.votes import numbers_in, on_each
from bot.language.context import Builder, Context, Meaning
from bot.language.parser.grammar import Match
from bot.language.parser.values import title


def _endorsed(match: Match) -> str | None:
    """A name, which the "pride" of "I vote with pride on 61" is not."""
    name, first = match["PERSON"].removesuffix("'s"), match.tokens("PERSON")[0]
    endorses = any(word.startswith("endors") for word in match.words)
    return name if endorses or first.names or not name.islower() else None


def _endorse(match: Match, context: Context) -> Meaning | None:
    if not (player := _endorsed(match)):
        return None
    return on_each(
        match, numbers_in(match), context.voted_on, lambda on, less: Endorse(on, player, less)
    )


def _endorse_here(match: Match, context: Context) -> Meaning | None:
    """Only under a ballot line. Elsewhere it may be praise, or support for a Candidate."""
    player, proposal = _endorsed(match), quoted_proposal(context)
    under_item = context.unanswered and context.ballot.proposal and not context.ballot.voted
    if not (player and proposal and (under_item or context.quote.pasted)):
        return None
    return Meaning(match.stop, [Endorse(proposal, player)])


def _retract(match: Match, context: Context) -> Meaning | None:
    if post := match.get("POST", "ANY_POST"):
        return Meaning(match.stop, [RetractVote(post=title(post))])
    named = numbers_in(match)
    if named != [] or match.has("ALL", "OTHERS"):
        return on_each(match, named, context.voted_on, lambda on, less: RetractVote(on, None, less))
    if match.has("EVERY_VOTE"):
        return Meaning(match.stop, [RetractVote("all")])
    post = context.ballot.post
    return Meaning(match.stop, [RetractVote(None if post else quoted_proposal(context), post)])


def _nominate(match: Match, context: Context) -> Meaning | None:
    posts: list[str | None] = [title(p) for p in match.names("POST") + match.names("ANY_POST")]
    nominees = match.names("PERSON")
    if not posts and any(name.islower() for name in nominees):
        return None
    actions: list[Action] = []
    for post in posts or [None]:
        actions += [Stand(post)] if match.has("MYSELF") else []
        actions += [Nominate(name, post) for name in nominees]
    return Meaning(match.stop, actions)


def _approve(match: Match, context: Context) -> Meaning | None:
    names = tuple(match.names("PERSON"))
    if any(name.endswith("'s") for name in names):
        return None
    return Meaning(match.stop, [Approve(title(match.get("POST", "ANY_POST") or ""), names)])


BUILDERS: dict[str, Builder] = {
    "endorse": _endorse,
    "endorse_here": _endorse_here,
    "condition_first": condition_first,
    "retract_vote": _retract,
    "nominate": _nominate,
    "approve": _approve,
}
