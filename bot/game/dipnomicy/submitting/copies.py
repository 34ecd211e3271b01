"""Whether the referee gets a copy of each submission, or one digest of them a day."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.game.actions.last_word import ChooseCopies
from bot.game.decision import Decision
from bot.game.dipnomicy.state import Dipnomicy, Uncopied
from bot.game.notes import note
from bot.game.state import Bookkeeping, Event, Game


@dataclass(frozen=True)
class CopiesChosen(Event, stored_as="CopiesChosen"):
    daily: bool

    def apply(self, state: Dipnomicy) -> Game:
        return replace(state, daily_copies=self.daily)

    def undo(self, before: Dipnomicy, current: Game) -> Iterable[Event]:
        return [CopiesChosen(before.daily_copies)]


@dataclass(frozen=True)
class CopyDeferred(Bookkeeping, stored_as="CopyDeferred"):
    submission: Uncopied

    def apply(self, state: Dipnomicy) -> Game:
        return replace(state, uncopied=(*waiting(state), self.submission))


@dataclass(frozen=True)
class CopiesSent(Bookkeeping, stored_as="CopiesSent"):
    def apply(self, state: Dipnomicy) -> Game:
        return replace(state, uncopied=())


def choose(decision: Decision[Dipnomicy], action: ChooseCopies) -> None:
    decision.record(CopiesChosen(action.daily))
    decision.say(note("last_word.copies", daily=action.daily))


def waiting(state: Dipnomicy) -> tuple[Uncopied, ...]:
    """Once a phase has closed, its sheet has told the referee everything."""
    if state.in_review or state.over:
        return ()
    return tuple(each for each in state.uncopied if each.period == state.period)


def due(state: Dipnomicy) -> datetime | None:
    submissions = waiting(state)
    return submissions[0].at + timedelta(days=1) if submissions else None
