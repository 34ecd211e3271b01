"""What anyone may know about a game of Dipnomicy, and under fog what each player may."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from bot.game.board.map import Board
from bot.game.board.pieces import Phase, Position
from bot.game.dipnomicy import fog
from bot.game.dipnomicy.hidden_players import masked
from bot.game.dipnomicy.last_word import as_published
from bot.game.dipnomicy.schedule import next_deadline
from bot.game.dipnomicy.state import Dipnomicy, Report
from bot.game.evaluator.sight import fog_of
from bot.game.shared.views import shared_view
from bot.game.view import View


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
    # The rule that hides part of the board from this view, and the territories that it hides.
    fog: str | None = None
    unseen: tuple[str, ...] = ()
    # Every order of this phase was given ahead.
    covered: bool = False

    def is_fogged(self, report: Report) -> bool:
        return bool(self.fog and report.sight)


def public_view(state: Dipnomicy) -> DipnomicyView:
    return view_of(state, ())


def view_of(state: Dipnomicy, countries: Collection[str]) -> DipnomicyView:
    """What the player of these countries may know."""
    state = as_published(state)
    return masked(state, _through_fog(state, countries))


def _through_fog(state: Dipnomicy, countries: Collection[str]) -> DipnomicyView:
    """A player is shown only the last report."""
    limit = fog_of(state)
    if limit is None:
        return clear_view(state)
    rule, unseen = limit.rule or "", fog.unseen_by(state, countries)
    view = clear_view(fog.without_unseen(state, unseen, countries))
    reports = view.reports[-1:] if countries else view.reports
    return replace(
        view,
        fog=rule,
        unseen=tuple(sorted(unseen)),
        adjustments={power: due for power, due in view.adjustments.items() if power in countries},
        balances={name: fog.seen_holders(held, unseen) for name, held in view.balances.items()},
        states=fog.seen_holders(view.states, unseen),
        reports=tuple(
            fog.seen_report(state, r, countries, rule) if r.sight else r for r in reports
        ),
    )


def clear_view(state: Dipnomicy) -> DipnomicyView:
    """With no fog and no player hidden, and so for the referee alone."""
    adjusting = state.phase == "adjustment"
    return DipnomicyView(
        **shared_view(state, next_deadline(state)),
        turn=state.turn,
        phase=state.phase,
        paused=state.paused_at is not None,
        in_review=state.in_review,
        covered=state.covered_at is not None,
        board=state.board,
        boards=state.boards,
        position=state.position,
        holders=state.holders_of,
        eliminated=state.eliminated,
        adjustments=state.adjustments_due() if adjusting else {},
        reports=tuple(state.reports[index] for index in state.timeline),
    )
