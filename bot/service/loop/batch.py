"""One transaction's work: waiting letters in order of arrival, with the deadlines between them.

No deadline passes beyond `read_up_to`, the time to which the mailbox has been read, and no letter
is handled ahead of a deadline that came before it.
"""

import logging
import time
from dataclasses import dataclass, field
from datetime import datetime

from bot.game.notes import note
from bot.service.faults import STORE_FAULTS, alert, describe
from bot.service.incoming.policy import handle_letter
from bot.service.loop.deadlines import Deadlines
from bot.service.loop.progress import Tally
from bot.service.unit_of_work import Arrival, Handled, Office
from bot.store.inbox import DELAYED, SET_ASIDE

log = logging.getLogger(__name__)

# Long enough to spread the cost of a commit, short enough that other writers hardly wait.
BATCH_SECONDS = 0.25


class _GameIsStuck(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Round:
    office: Office
    deadlines: Deadlines
    now: datetime
    read_up_to: datetime | None
    tally: Tally = field(default_factory=Tally)

    def run(self) -> Tally:
        stop_at = time.monotonic() + BATCH_SECONDS
        for number, item in self.office.inbox.waiting(self.now):
            self.tally.more = bool(self.tally.outcomes) and time.monotonic() > stop_at
            if self.tally.more or not self._clock_reaches(item.arrived_at):
                break
            self._handle(number, item)
        else:
            self._clock_reaches(self.now)
        self.tally.stuck = list(filter(self.office.has_game, self.office.shelf.stuck))
        return self.tally

    def _clock_reaches(self, moment: datetime) -> bool:
        """False if the round must end here."""
        if self.read_up_to:
            until = min(moment, self.read_up_to)
            self.tally.more = not self.deadlines.run(self.office, until, self.now)
        else:
            self.tally.more = self.deadlines.free_unstuck(self.office)
        if self.tally.more:
            return False
        self.tally.blocked = any(
            self.read_up_to is None or due > self.read_up_to
            for due, _ in self.deadlines.due_by(self.office, moment)
        )
        return not self.tally.blocked

    def _handle(self, number: int, item: Arrival) -> None:
        office = self.office
        mark = office.shelf.mark()
        try:
            with office.attempt():
                handled = handle_letter(office, item, self.now)
                self.deadlines.refresh(office)
                self._refuse_if_stuck(office.shelf.changed_since(mark), item, handled)
        except _GameIsStuck as stuck:
            office.inbox.delay(number, stuck.args[0])
            self.tally.count(DELAYED, "its game is stuck")
        except STORE_FAULTS:
            raise
        except Exception as error:
            fault = describe(error)
            office.inbox.set_aside(number, fault)
            self.tally.count(SET_ASIDE, fault)
            log.error("Message %d is set aside: %s. See `spoonbot inbox`.", number, fault)
            at = item.arrived_at.isoformat()
            alert(office, note("service.set_aside", number=number, at=at, fault=fault), self.now)
        else:
            office.inbox.mark(number, item, handled)
            self.tally.count(handled.outcome, handled.reason)

    def _refuse_if_stuck(self, changed: set[str], item: Arrival, handled: Handled) -> None:
        """A late move must not slip into the old turn. The referee may still mend the game."""
        address = (handled.sender or "").partition(" ")[0]
        for name in changed:
            stuck_at = self.office.shelf.stuck.get(name)
            from_referee = address == self.office.config.games[name].referee
            if stuck_at and stuck_at <= item.arrived_at and not from_referee:
                raise _GameIsStuck(name)
