"""What anyone may know about a game. Public mail, the site and `show` are given only this.

A view is built by naming what goes in, so a secret added to the state stays out of it.
"""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from bot.game.actions import Choice, Kind
from bot.game.board.centres import adjustments
from bot.game.board.map import Board
from bot.game.board.pieces import Phase, Position
from bot.game.dipnomicy.state import Dipnomicy, Report
from bot.game.games import next_deadline
from bot.game.nomic.clock import end_of
from bot.game.nomic.state import Clock, Election, Judgment, Nomic, Post, Results
from bot.game.records import Law, Notice, Proposal, Ranking, Win
from bot.game.shared.attributes import all_balances
from bot.game.shared.draws import standing_commitment
from bot.game.shared.voting import votes_on
from bot.game.state import Game


@dataclass(frozen=True)
class View:
    """`players` maps each name to its countries. `commitment` covers the next draw."""

    kind: Kind
    name: str
    founded_at: datetime
    era: int
    law: Law
    players: dict[str, list[str]]
    waiting: tuple[str, ...]
    proposals: dict[int, Proposal]
    balances: dict[str, dict[str, int]]
    notices: tuple[Notice, ...]
    wins: tuple[Win, ...]
    over: bool
    deadline: datetime | None
    commitment: str

    def with_status(self, status: str) -> list[Proposal]:
        return [proposal for proposal in self.proposals.values() if proposal.status == status]


@dataclass(frozen=True)
class NomicView(View):
    """Votes in Nomic are public as they are cast. `elections` are the open ones."""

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


@dataclass(frozen=True)
class DipnomicyView(View):
    """`reports` leaves out those that a rollback undid. `turn` is 0 until the game starts."""

    turn: int
    phase: Phase
    paused: bool
    in_review: bool
    board: Board
    boards: tuple[Board, ...]
    position: Position
    holders: dict[str, str]
    eliminated: tuple[str, ...]
    adjustments: dict[str, int]
    reports: tuple[Report, ...]


def public_view(state: Game) -> View:
    shared: dict[str, Any] = {
        "kind": state.kind,
        "name": state.name,
        "founded_at": state.founded_at,
        "era": state.era,
        "law": state.law,
        "players": {name: state.countries(name) for name in state.players()},
        "waiting": tuple(name for name, person in state.people.items() if person.waiting),
        "proposals": dict(sorted((state.settled | state.live).items())),
        "balances": all_balances(state),
        "notices": state.notices,
        "wins": state.wins,
        "over": state.over,
        "deadline": next_deadline(state),
        "commitment": standing_commitment(state),
    }
    if isinstance(state, Nomic):
        return _nomic(state, shared)
    assert isinstance(state, Dipnomicy)
    adjusting = state.phase == "adjustment"
    return DipnomicyView(
        **shared,
        turn=state.turn,
        phase=state.phase,
        paused=state.paused_at is not None,
        in_review=state.in_review,
        board=state.board,
        boards=state.boards,
        position=state.position,
        holders=state.holders_of,
        eliminated=state.eliminated,
        adjustments=adjustments(state.board, state.position, state.mechanics) if adjusting else {},
        reports=tuple(state.reports[index] for index in state.timeline),
    )


def _nomic(state: Nomic, shared: dict[str, Any]) -> NomicView:
    rankings = [(player, r) for player in state.players() for r in state.filed(player, Ranking)]
    return NomicView(
        **shared,
        clock=state.clock,
        nday_names={
            n: state.nday_name(n)
            for n in range(1, max(state.number("nweek_length"), state.clock.nday) + 1)
        },
        voting=state.voting,
        voting_ends=end_of(state, state.last_voting_day),
        last_candidature_day=state.last_candidature_day,
        last_voting_day=state.last_voting_day,
        posts=tuple(state.posts.values()),
        candidates={post: state.candidates(post) for post in state.posts},
        elections=tuple(
            replace(
                election,
                candidates=state.candidates(post),
                votes={player: r.candidates for player, r in rankings if r.post == post},
            )
            for post, election in state.elections.items()
        ),
        votes={proposal.number: votes_on(state, proposal) for proposal in state.open_proposals()},
        judgments=tuple(state.judgments.values()),
        results=state.results,
    )
