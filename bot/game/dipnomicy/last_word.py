"""The referee's last word on a phase: rulings on its orders, and decrees for after its moves.

Both are kept secret until the phase is resolved, since a review can end in a reopened turn.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot.game import actions
from bot.game.actions.last_word import AfterMoves
from bot.game.board.orders import notation
from bot.game.board.pieces import Order
from bot.game.decision import Decision
from bot.game.dipnomicy.state import Dipnomicy, LastWord, OrderRuling
from bot.game.evaluator.sight import fog_of
from bot.game.notes import Note, Refusal, note
from bot.game.referee import rulings
from bot.game.state import Event, Game


@dataclass(frozen=True)
class LastWordGiven(Event, stored_as="LastWordGiven"):
    given: OrderRuling | AfterMoves
    withdrawn: bool = False

    def apply(self, state: Dipnomicy) -> Game:
        given = list(standing(state))
        if not self.withdrawn:
            given.append(self.given)
        elif self.given in given:
            given.remove(self.given)
        return replace(state, last_word=LastWord(state.period, tuple(given)))

    def undo(self, before: Dipnomicy, current: Dipnomicy) -> Iterable[Event]:
        if (before.period, before.era) != (current.period, current.era):
            raise Refusal("game.too_late_to_void")
        return [replace(self, withdrawn=True)]


def standing(state: Dipnomicy) -> tuple[OrderRuling | AfterMoves, ...]:
    return state.last_word.given if state.last_word.period == state.period else ()


def rulings_in(state: Dipnomicy) -> dict[Order, OrderRuling]:
    """The latest on each order."""
    return {each.order: each for each in standing(state) if isinstance(each, OrderRuling)}


def as_ruled(decision: Decision[Dipnomicy], orders: Sequence[Order]) -> list[Order]:
    """The orders with the rulings on them, which the report will announce."""
    ruled, fogged = rulings_in(decision.state), fog_of(decision.state) is not None
    for each in (ruled[order] for order in orders if order in ruled):
        shown = note(
            "last_word.ruled",
            order=notation(each.order),
            succeeds=each.succeeds,
            reason=each.reason,
        )
        decision.announce(note("last_word.ruled_in_fog") if fogged else shown, urgent=False)
    return [replace(o, ruled=ruled[o].succeeds) if o in ruled else o for o in orders]


def decree_after_moves(decision: Decision[Dipnomicy]) -> None:
    for each in standing(decision.state):
        if isinstance(each, AfterMoves):
            trial = decision.trial()
            try:
                rulings.decree(trial, actions.Decree(each.changes))
            except Refusal as refusal:
                # Why may name a unit, which fog hides.
                why: list[Note] = [] if fog_of(decision.state) else [refusal.note]
                decision.announce(note("last_word.decree_lapsed"), details=why, urgent=False)
                decision.say(note("last_word.cannot_be_done"), refusal.note)
            else:
                decision.record(*trial.events)


def as_published(state: Dipnomicy) -> Dipnomicy:
    """The game as all but the referee know it: during a review, as it was when that began."""
    if state.before_review is None or not is_withheld(state):
        return state
    return replace(state.before_review, reports=state.reports)


def is_withheld(state: Dipnomicy) -> bool:
    """A decree that ends the game leaves no report to wait for."""
    return state.in_review and not state.over
