"""Stopping a game whose record or clock cannot be trusted, until a person says to go on."""

from dataclasses import dataclass, replace
from datetime import datetime

from bot.game.decision import Decision, G
from bot.game.notes import note
from bot.game.records import Halt
from bot.game.state import Bookkeeping, Game


@dataclass(frozen=True)
class Halted(Bookkeeping, stored_as="Halted"):
    halt: Halt

    def apply(self, state: Game) -> Game:
        return replace(state, halt=self.halt)


@dataclass(frozen=True)
class HaltLifted(Bookkeeping, stored_as="HaltLifted"):
    """The referee accepts whatever differs from the posts made before `at`."""

    at: datetime

    def apply(self, state: Game) -> Game:
        return replace(state, halt=None, halt_lifted_at=self.at)


@dataclass(frozen=True)
class ClockCameBack(Bookkeeping, stored_as="ClockCameBack"):
    """The system clock had been ahead. What it dated later than `to` would outrank all new mail."""

    to: datetime

    def apply(self, state: Game) -> Game:
        halt = None if state.halt and state.halt.cause == "clock" else state.halt
        return replace(state.dated_no_later_than(self.to), halt=halt)


def lift_halt(decision: Decision[G]) -> None:
    decision.record(HaltLifted(decision.request.now))
    decision.say(note("recovery.going_on"))
