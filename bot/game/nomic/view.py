"""What anyone may know about a game of Nomic."""

from dataclasses import asdict, dataclass, replace
from datetime import datetime

from bot.game.actions import Choice
from bot.game.nomic.clock import end_of, next_deadline
from bot.game.nomic.state import Clock, Election, Judgment, Nomic, Post, Results
from bot.game.notes import Note, note
from bot.game.records import Ranking
from bot.game.rulebook.settings import duration
from bot.game.shared.views import shared_view
from bot.game.shared.votes.voting import dependent_votes_on, votes_on
from bot.game.view import View


@dataclass(frozen=True)
class NomicView(View):
    """Votes in Nomic are public as they are cast. `elections` are the open ones.

    `dependent_votes` words the votes that will be worked out at the count. `candidatures_end` is
    this nweek's, and may have passed.
    """

    clock: Clock
    nday_names: dict[int, str]
    voting: bool
    voting_ends: datetime | None
    last_candidature_day: int
    last_voting_day: int
    posts: tuple[Post, ...]
    candidates: dict[str, tuple[str, ...]]
    elections: tuple[Election, ...]
    votes: dict[int, dict[str, Choice]]
    judgments: tuple[Judgment, ...]
    results: tuple[Results, ...]
    dependent_votes: dict[int, dict[str, Note]]
    voting_opened: datetime | None
    candidatures_end: datetime | None


def public_view(state: Nomic) -> NomicView:
    rankings = state.filed_by_all(Ranking)
    today_ends = end_of(state, state.clock.nday)
    to_go = (state.last_candidature_day - state.clock.nday) * duration(state.setting("nday_length"))
    return NomicView(
        **shared_view(state, next_deadline(state)),
        clock=state.clock,
        nday_names={
            n: state.nday_name(n)
            for n in range(1, max(state.number("nweek_length"), state.clock.nday) + 1)
        },
        voting=state.voting,
        voting_ends=end_of(state, state.last_voting_day),
        voting_opened=state.closed_at if state.voting else None,
        candidatures_end=today_ends and today_ends + to_go,
        last_candidature_day=state.last_candidature_day,
        last_voting_day=state.last_voting_day,
        posts=tuple(state.posts.values()),
        candidates={post: state.candidates(post) for post in state.posts},
        elections=tuple(
            replace(
                election,
                candidates=state.candidates(post),
                method=str(state.setting("election_method")),
                votes={player: r.candidates for player, r in rankings if r.post == post},
            )
            for post, election in state.elections.items()
        ),
        votes={proposal.number: votes_on(state, proposal) for proposal in state.open_proposals()},
        judgments=tuple(state.judgments.values()),
        results=state.results,
        dependent_votes={
            proposal.number: {
                player: note("votes.as_cast", vote=asdict(vote))
                for player, vote in dependent_votes_on(state, proposal).items()
            }
            for proposal in state.open_proposals()
        },
    )
