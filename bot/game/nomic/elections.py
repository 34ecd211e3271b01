"""Nominations, Candidatures, ranked Votes, and Elections from opening to result."""

from dataclasses import replace

from bot.game.actions import Rank, Stand, StandDown
from bot.game.actions.ballots import Approve, Nominate
from bot.game.decision import Decision
from bot.game.execution.hooks import before_action
from bot.game.names import same_name
from bot.game.nomic.election_methods import RANKED, elect
from bot.game.nomic.posts import install, meant_post, term_ends_now
from bot.game.nomic.state import Election, Nomic, Post
from bot.game.notes import Refusal, note
from bot.game.records import Candidature, Nomination, Ranking
from bot.game.shared.draws import commitment, keyed
from bot.game.shared.filing import file, on_file
from bot.game.shared.players.people import find_player


def _contestable(state: Nomic, post: Post) -> bool:
    return bool(state.setting("elect_held_posts")) or not post.holder or term_ends_now(state, post)


def _check_open_to_candidates(state: Nomic, post: Post) -> None:
    first, last = state.number("candidatures_open"), state.last_candidature_day
    if state.voting or not first <= state.clock.nday <= last:
        raise Refusal(
            "nomic.not_candidature_season",
            first=state.nday_name(first) or f"nday {first}",
            last=state.nday_name(last) or f"nday {last}",
            today=state.clock.ndate,
        )
    if not _contestable(state, post):
        raise Refusal("nomic.post_held", post=post.name)


def _nominated_for(state: Nomic, player: str) -> list[str]:
    """The nominations that the player has yet to answer."""
    return [each.post for each in state.filed(player, Nomination) if each.post in state.posts]


def nominate(decision: Decision[Nomic], action: Nominate) -> None:
    state, player = decision.state, decision.player()
    nominee = find_player(action.player, state.players())
    if nominee == player:
        before_action(decision, Stand(action.post))
        stand(decision, Stand(action.post))
        return
    state.require("nominations")
    if action.post is None and len(state.posts) != 1:
        raise Refusal("elections.nominate_for_what", name=nominee, posts=list(state.posts))
    post = meant_post(state, action.post, list(state.posts), "stand")
    _check_open_to_candidates(state, post)
    # A nomination shares the Candidature's slot, so either answer takes its place.
    slot = f"candidature {post.name}"
    if entry := state.entry(nominee, slot):
        stage = entry.item.kind if entry.item else "declined"
        raise Refusal("elections.nominated_before", name=nominee, post=post.name, stage=stage)
    file(decision, nominee, slot, Nomination(post.name, player))
    last = state.last_candidature_day
    day = state.nday_name(last) or f"nday {last}"
    decision.announce(
        note("elections.nominated", by=player, name=nominee, post=post.name, last=day)
    )


def stand(decision: Decision[Nomic], action: Stand) -> None:
    state, player = decision.state, decision.player()
    possible = _nominated_for(state, player) or list(state.posts)
    post = meant_post(state, action.post, possible, "stand")
    _check_open_to_candidates(state, post)
    if player not in state.candidates(post.name):
        file(decision, player, f"candidature {post.name}", Candidature(post.name))
    decision.say(note("nomic.standing", post=post.name, nday=state.number("voting_starts")))


def stand_down(decision: Decision[Nomic], action: StandDown) -> None:
    state, player = decision.state, decision.player()
    sought = [candidature.post for candidature in state.filed(player, Candidature)]
    offered = _nominated_for(state, player)
    post = meant_post(state, action.post, sought + offered, "stand_down")
    if post.name not in sought + offered:
        raise Refusal("nomic.not_standing", post=post.name)
    file(decision, player, f"candidature {post.name}", None)
    if post.name in offered:
        decision.announce(note("elections.declined", name=player, post=post.name), urgent=False)
    else:
        decision.say(note("nomic.stood_down", post=post.name))


def _rejoined(written: tuple[str, ...], players: list[str]) -> list[str]:
    """A list of names is cut at "and", even where one player is "Ann and Bob"."""
    names: list[str] = []
    for name in written:
        whole = names and same_name(f"{names[-1]} and {name}", players)
        if whole and not (same_name(names[-1], players) and same_name(name, players)):
            names[-1] = whole
        else:
            names.append(name)
    return names


def rank(decision: Decision[Nomic], action: Rank) -> None:
    state, player = decision.state, decision.player()
    if not state.elections:
        raise Refusal("nomic.no_election", post=action.post)
    names = _rejoined(action.ranking, state.players())
    fitting = [
        post
        for post in (state.elections if action.post is None else ())
        if all(same_name(name, state.candidates(post)) for name in names)
    ]
    post = meant_post(state, action.post, fitting or list(state.elections), "rank").name
    if post not in state.elections:
        raise Refusal("nomic.no_election", post=post)
    candidates = state.candidates(post)
    ranking: list[str] = []
    for written in names:
        name = same_name(written, candidates)
        if name is None:
            raise Refusal(
                "nomic.not_a_candidate", name=written, post=post, candidates=list(candidates)
            )
        if name in ranking:
            raise Refusal("nomic.ranked_twice", name=name)
        ranking.append(name)
    method = str(state.setting("election_method"))
    must_rank_all = method in RANKED and not state.setting("partial_rankings")
    if must_rank_all and len(ranking) < len(candidates):
        raise Refusal("nomic.ranking_incomplete", candidates=list(candidates))
    if on_file(state, player, f"ranking {post}") and not state.setting("vote_changes"):
        raise Refusal("law.vote_is_final")
    file(decision, player, f"ranking {post}", Ranking(post, tuple(ranking)))
    if method in RANKED:
        decision.say(note("nomic.ranked", post=post, ranking=ranking))
    else:
        decision.say(note("elections.chosen", post=post, names=ranking, method=method))


def approve(decision: Decision[Nomic], action: Approve) -> None:
    decision.player()
    if decision.state.setting("election_method") != "approval":
        raise Refusal("elections.not_by_approval", post=action.post, names=list(action.candidates))
    vote = Rank(action.post, action.candidates)
    before_action(decision, vote)
    rank(decision, vote)


def _tie_secret(state: Nomic, post: str) -> str:
    return keyed(state.secret, f"tie {state.era} {post}")


def new_elections(state: Nomic) -> tuple[Election, ...]:
    return tuple(
        Election(name, state.clock.ndate, candidates, commitment(_tie_secret(state, name)))
        for name, post in state.posts.items()
        if (candidates := state.candidates(name)) and _contestable(state, post)
    )


def count(state: Nomic, election: Election) -> Election:
    """Whoever has left or stood down is struck from every Vote."""
    standing = state.candidates(election.post)
    candidates = tuple(name for name in election.candidates if name in standing)
    votes = {
        player: tuple(name for name in ranking.candidates if name in candidates)
        for player, ranking in state.filed_by_all(Ranking)
        if ranking.post == election.post
    }
    closed = replace(
        election,
        candidates=candidates,
        status="resolved",
        votes=votes,
        method=str(state.setting("election_method")),
        unlisted_rank_below=bool(state.setting("unlisted_rank_below")),
    )
    draws = state.setting("election_ties") == "draw"
    result = elect(closed, _tie_secret(state, election.post) if draws else None)
    unwanted = len(candidates) == 1 and not any(votes.values())
    if unwanted and not state.setting("sole_candidate_wins"):
        return replace(result, winner=None)
    return result


def resolve(decision: Decision[Nomic]) -> tuple[Election, ...]:
    counted = tuple(count(decision.state, e) for e in decision.state.elections.values())
    for election in counted:
        if election.winner:
            post = decision.state.posts[election.post]
            install(decision, post, election.winner, decision.state.era + 1)
    return counted
