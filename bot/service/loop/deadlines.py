"""Which games' clocks have work to do, and doing it so that one game cannot stop the rest.

A game whose deadline raises is "stuck": nothing of that deadline is applied, the referee is told
once, and it is tried again when the game changes, each minute, and by each new process.
"""

import logging
import time
from datetime import datetime
from functools import partial

from bot.game.notes import note
from bot.service.faults import STORE_FAULTS, describe
from bot.service.loop.clock import advance, next_due
from bot.service.loop.restoring import GameHalted, Restoring
from bot.service.outgoing.alerts import alert
from bot.service.unit_of_work import UnitOfWork
from bot.store.journal import Journal

log = logging.getLogger(__name__)

RETRY_SECONDS = 60


class Deadlines:
    def __init__(self, journal: Journal) -> None:
        self._changed = journal.watch()
        self._due: dict[str, datetime] = {}
        self._resting: dict[str, tuple[float, int]] = {}
        self._earliest: datetime | None = None

    def refresh(self, work: UnitOfWork) -> None:
        for name in self._changed:
            due = next_due(work.game(name).state) if work.has_game(name) else None
            if due != self._due.get(name):
                self._due.pop(name, None)
                if due:
                    self._due[name] = due
                self._earliest = min(self._due.values(), default=None)
        self._changed.clear()

    def due_by(self, work: UnitOfWork, until: datetime) -> list[tuple[datetime, str]]:
        self.refresh(work)
        if self._earliest is None or self._earliest > until:
            return []
        return sorted((due, name) for name, due in self._due.items() if due <= until)

    def run(self, work: UnitOfWork, until: datetime, now: datetime, restoring: Restoring) -> bool:
        """Pass deadlines one by one, earliest first.

        Stops with False when a game comes unstuck: the mail that waited for it goes before any
        later deadline.
        """
        tried: set[tuple[datetime, str]] = set()
        while not self.free_unstuck(work):
            step = next((each for each in self.due_by(work, until) if each not in tried), None)
            if step is None:
                return True
            tried.add(step)
            self._pass(work, *step, now, restoring)
        return False

    def free_unstuck(self, work: UnitOfWork) -> bool:
        """Release the mail that waited for a deadline now passed or moved. True if one has."""
        self.refresh(work)
        freed = [
            name
            for name, stuck_at in work.journal.stuck.items()
            if work.has_game(name)
            and self._due.get(name) != stuck_at
            and not work.game(name).state.halt
        ]
        for name in freed:
            log.info("%s is no longer stuck.", name)
            work.journal.set_stuck(name, None)
            work.inbox.release(name)
            self._resting.pop(name, None)
        return bool(freed)

    def _pass(
        self, work: UnitOfWork, due: datetime, name: str, now: datetime, restoring: Restoring
    ) -> None:
        cached = work.journal.games[name]
        again_at, length = self._resting.get(name, (0.0, 0))
        if time.monotonic() < again_at and length == cached.length:
            return
        try:
            restoring.take(work, due, now, partial(self._advance, work, name, due))
        except GameHalted:
            return
        except STORE_FAULTS:
            raise
        except Exception as error:
            self._resting[name] = (time.monotonic() + RETRY_SECONDS, cached.length)
            self._report(work, name, due, describe(error), now)
        else:
            log.info("%s: did what was due at %s.", name, due.isoformat())

    def _advance(self, work: UnitOfWork, name: str, due: datetime, now: datetime) -> None:
        with work.attempt():
            advance(work, work.game(name), due, now)
            self.refresh(work)

    def _report(
        self, work: UnitOfWork, name: str, due: datetime, fault: str, now: datetime
    ) -> None:
        log.error("%s is stuck at its deadline of %s: %s.", name, due.isoformat(), fault)
        if work.journal.stuck.get(name) != due:
            work.journal.set_stuck(name, due)
            alert(work, note("service.stuck", due=due.isoformat(), fault=fault), now, name)
