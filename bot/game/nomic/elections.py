"""Candidatures, ranked Votes, and Elections from opening to result."""

from dataclasses import replace

from bot.game.actions import Rank, Stand, StandDown
from bot.game.decision import Decision
from bot.game.names import same_name
from bot.game.nomic import borda
from bot.game.nomic.posts import install, meant_post, term_ends_now
from bot.game.nomic.state import Election, Nomic, Post
from bot.game.notes import Refusal, note
from bot.game.records import Candidature, Ranking
from bot.game.shared.draws import commitment, draw, keyed
from bot.game.shared.filing import file, on_file


def _contestable(state: Nomic, post: Post) -> bool:
    return bool(state.setting("elect_held_posts")) or not post.holder or term_ends_now(state, post)


def stand(decision: Decision[Nomic], action: Stand) -> None:
    state, player = decision.state, decision.player()
    post = meant_post(state, action.post, list(state.posts), "stand")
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
    if player not in state.candidates(post.name):
        file(decision, player, f"candidature {post.name}", Candidature(post.name))
    decision.say(note("nomic.standing", post=post.name, nday=state.number("voting_starts")))


def stand_down(decision: Decision[Nomic], action: StandDown) -> None:
    state, player = decision.state, decision.player()
    sought = [candidature.post for candidature in state.filed(player, Candidature)]
    post = meant_post(state, action.post, sought, "stand_down")
    if post.name not in sought:
        raise Refusal("nomic.not_standing", post=post.name)
    file(decision, player, f"candidature {post.name}", None)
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
    if len(ranking) < len(candidates) and not state.setting("partial_rankings"):
        raise Refusal("nomic.ranking_incomplete", candidates=list(candidates))
    if on_file(state, player, f"ranking {post}") and not state.setting("vote_changes"):
        raise Refusal("law.vote_is_final")
    file(decision, player, f"ranking {post}", Ranking(post, tuple(ranking)))
    decision.say(note("nomic.ranked", post=post, ranking=ranking))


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
        for player in state.players()
        for ranking in state.filed(player, Ranking)
        if ranking.post == election.post
    }
    reading = bool(state.setting("unlisted_rank_below"))
    totals = borda.ranks(candidates, votes, reading)
    leaders = borda.leaders(totals)
    otherwise = borda.leaders(borda.ranks(candidates, votes, not reading))
    tie = None
    if len(leaders) > 1 and state.setting("election_ties") == "draw":
        tie = draw(_tie_secret(state, election.post), borda.draw_data(votes), [len(leaders)])
    winner = leaders[tie.numbers[0]] if tie else next((c for c in candidates if c in leaders), None)
    if (
        len(candidates) == 1
        and not any(votes.values())
        and not state.setting("sole_candidate_wins")
    ):
        winner = None
    return replace(
        election,
        candidates=candidates,
        status="resolved",
        votes=votes,
        unlisted_rank_below=reading,
        ranks=totals,
        winner=winner,
        draw=tie,
        other_leaders=otherwise if otherwise != leaders else (),
    )


def resolve(decision: Decision[Nomic]) -> tuple[Election, ...]:
    counted = tuple(count(decision.state, e) for e in decision.state.elections.values())
    for election in counted:
        if election.winner:
            install(
                decision,
                decision.state.posts[election.post],
                election.winner,
                decision.state.era + 1,
            )
    return counted
