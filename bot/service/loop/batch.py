"""One transaction's work: waiting letters in order of arrival, with the deadlines between them.

No deadline passes beyond `read_up_to`, the time to which the mailbox has been read, and no letter
is handled ahead of a deadline that came before it. Nor is one taken from a mailbox that has been
read only in part: after a restore, the rest may show what the letter has already led to.
"""

import logging
import time
from bisect import insort
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial

from bot.game.notes import note
from bot.service.faults import STORE_FAULTS, describe
from bot.service.incoming.copies import WAIT_FOR_LIST
from bot.service.incoming.policy import handle_letter
from bot.service.loop.deadlines import Deadlines
from bot.service.loop.progress import Progress
from bot.service.loop.restoring import GameHalted, Restoring
from bot.service.outgoing.alerts import alert
from bot.service.outgoing.mailer import Mailer
from bot.service.outgoing.referee_key import follow_config
from bot.service.unit_of_work import Arrival, Handled, UnitOfWork
from bot.store.inbox import DELAYED, KEPT, SET_ASIDE

log = logging.getLogger(__name__)

# Long enough to spread the cost of a commit, short enough that other writers hardly wait.
BATCH_SECONDS = 0.25


class _GameIsStuck(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Batch:
    work: UnitOfWork
    deadlines: Deadlines
    restoring: Restoring
    now: datetime
    read_up_to: datetime | None
    progress: Progress = field(default_factory=Progress)
    _kept: list[tuple[datetime, int]] = field(default_factory=list)

    def run(self) -> Progress:
        stop_at = time.monotonic() + BATCH_SECONDS
        self.restoring.look(self.work)
        self._greet_referees()
        self._kept.extend(self.work.inbox.kept())
        for number, item in self.work.inbox.waiting(self.now):
            self.progress.more = bool(self.progress.outcomes) and time.monotonic() > stop_at
            if self.progress.more or not self._clock_reaches(item.arrived_at):
                break
            if self._awaits_mailbox(item):
                self.progress.blocked = True
                break
            self._handle(number, item)
        else:
            if self._clock_reaches(self.now) and self.read_up_to:
                self.restoring.pass_by(self.work, None, self.now)
        self.progress.stuck = list(filter(self.work.has_game, self.work.journal.stuck))
        return self.progress

    def _awaits_mailbox(self, item: Arrival) -> bool:
        """A listener's mail cannot be told from the mailbox's, and must not wait for it."""
        return self.read_up_to is None and not (item.by_hand or self.work.config.listener)

    def _greet_referees(self) -> None:
        """The config is read once, so once in a process is enough."""
        work = self.work
        if follow_config in work.memo:
            return
        for game in work.games():
            try:
                with work.attempt():
                    follow_config(Mailer(work, game, self.now))
            except STORE_FAULTS:
                raise
            except Exception as error:
                log.error("Could not send %s's referee a key: %s.", game.name, describe(error))
        work.memo[follow_config] = True

    def _clock_reaches(self, moment: datetime) -> bool:
        """False if the batch must end here."""
        if self.read_up_to:
            until = min(moment, self.read_up_to)
            self.progress.more = not (
                self._end_waits(until)
                and self.deadlines.run(self.work, until, self.now, self.restoring)
            )
        else:
            self.progress.more = self.deadlines.free_unstuck(self.work)
        if self.progress.more:
            return False
        self.progress.blocked = any(
            self.read_up_to is None or due > self.read_up_to
            for due, _ in self.deadlines.due_by(self.work, moment)
        )
        return not self.progress.blocked

    def _end_waits(self, until: datetime) -> bool:
        """Handle the direct copies that have waited long enough. False if more remain."""
        stop_at = time.monotonic() + BATCH_SECONDS
        while self._kept and self._kept[0][0] + WAIT_FOR_LIST <= until:
            if time.monotonic() > stop_at:
                return False
            _, number = self._kept.pop(0)
            self._handle(number, self.work.inbox.arrival(number), waited=True)
        return True

    def _handle(self, number: int, item: Arrival, waited: bool = False) -> None:
        work = self.work
        try:
            step = partial(self._take, item, waited)
            handled = self.restoring.take(work, item.arrived_at, self.now, step)
        except (_GameIsStuck, GameHalted) as stuck:
            work.inbox.delay(number, stuck.args[0])
            self.progress.count(DELAYED, "its game is stuck")
        except STORE_FAULTS:
            raise
        except Exception as error:
            fault = describe(error)
            work.inbox.set_aside(number, fault)
            self.progress.count(SET_ASIDE, fault)
            log.error("Message %d is set aside: %s. See `spoonbot inbox`.", number, fault)
            at = item.arrived_at.isoformat()
            alert(work, note("service.set_aside", number=number, at=at, fault=fault), self.now)
        else:
            work.inbox.mark(number, handled)
            self.progress.count(handled.outcome, handled.reason)
            if handled.outcome == KEPT:
                insort(self._kept, (item.arrived_at, number))

    def _take(self, item: Arrival, waited: bool, now: datetime) -> Handled:
        work, mark = self.work, self.work.journal.mark()
        with work.attempt():
            handled = handle_letter(work, item, now, waited)
            self.deadlines.refresh(work)
            self._refuse_if_stuck(work.journal.changed_since(mark), item, handled)
        return handled

    def _refuse_if_stuck(self, changed: set[str], item: Arrival, handled: Handled) -> None:
        """A late move must not slip into the old turn. The referee may still mend the game."""
        address = (handled.sender or "").partition(" ")[0]
        for name, stuck_at in self.work.journal.stuck.items():
            if stuck_at > item.arrived_at or name not in {*changed, handled.game}:
                continue
            game = self.work.game(name)
            halt = game.state.halt
            # What the referee wrote before a halt is part of the history that waits.
            is_referee = game.party_at(address).referee
            mending = is_referee and not (halt and item.arrived_at < halt.at)
            if (halt or name in changed) and not mending:
                raise _GameIsStuck(name)
