"""Which games' clocks have work to do, and doing it so that one game cannot stop the rest.

A game whose deadline raises is "stuck": nothing of that deadline is applied, the referee is told
once, and it is tried again when the game changes, each minute, and by each new process.
"""

import logging
import time
from datetime import datetime

from bot.game.notes import note
from bot.service.faults import STORE_FAULTS, alert, describe
from bot.service.loop.clock import advance, next_due
from bot.service.unit_of_work import Office
from bot.store.journal import Shelf

log = logging.getLogger(__name__)

RETRY_SECONDS = 60


class Deadlines:
    def __init__(self, shelf: Shelf) -> None:
        self._changed = shelf.watch()
        self._due: dict[str, datetime] = {}
        self._resting: dict[str, tuple[float, int]] = {}
        self._earliest: datetime | None = None

    def refresh(self, office: Office) -> None:
        for name in self._changed:
            due = next_due(office.game(name).state) if office.has_game(name) else None
            if due != self._due.get(name):
                self._due.pop(name, None)
                if due:
                    self._due[name] = due
                self._earliest = min(self._due.values(), default=None)
        self._changed.clear()

    def due_by(self, office: Office, until: datetime) -> list[tuple[datetime, str]]:
        self.refresh(office)
        if self._earliest is None or self._earliest > until:
            return []
        return sorted((due, name) for name, due in self._due.items() if due <= until)

    def run(self, office: Office, until: datetime, now: datetime) -> bool:
        """Pass deadlines one by one, earliest first.

        Stops with False when a game comes unstuck: the mail that waited for it goes before any
        later deadline.
        """
        tried: set[tuple[datetime, str]] = set()
        while not self.free_unstuck(office):
            step = next((each for each in self.due_by(office, until) if each not in tried), None)
            if step is None:
                return True
            tried.add(step)
            self._pass(office, *step, now)
        return False

    def free_unstuck(self, office: Office) -> bool:
        """Release the mail that waited for a deadline now passed or moved. True if one has."""
        self.refresh(office)
        freed = [
            name
            for name, stuck_at in office.shelf.stuck.items()
            if office.has_game(name) and self._due.get(name) != stuck_at
        ]
        for name in freed:
            log.info("%s is no longer stuck.", name)
            office.shelf.set_stuck(name, None)
            office.inbox.release(name)
            self._resting.pop(name, None)
        return bool(freed)

    def _pass(self, office: Office, due: datetime, name: str, now: datetime) -> None:
        book = office.shelf.books[name]
        again_at, length = self._resting.get(name, (0.0, 0))
        if time.monotonic() < again_at and length == book.length:
            return
        try:
            with office.attempt():
                advance(office, office.game(name), due, now)
                self.refresh(office)
        except STORE_FAULTS:
            raise
        except Exception as error:
            self._resting[name] = (time.monotonic() + RETRY_SECONDS, book.length)
            self._report(office, name, due, describe(error), now)
        else:
            log.info("%s: did what was due at %s.", name, due.isoformat())

    def _report(self, office: Office, name: str, due: datetime, fault: str, now: datetime) -> None:
        log.error("%s is stuck at its deadline of %s: %s.", name, due.isoformat(), fault)
        if office.shelf.stuck.get(name) != due:
            office.shelf.set_stuck(name, due)
            alert(office, note("service.stuck", due=due.isoformat(), fault=fault), now, name)
