"""The way in to the games, for the service, the commands, the demo and tests alike.

    with Engine(config) as engine:
        engine.deliver([raw], at)
        engine.state("Spoon Nomic")

An engine is for one thread at a time. Async code reaches it through `call`. The grammar and
templates are imported only when there is work for them, so commands that just look start sooner.
"""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, Self

from bot.config import Config
from bot.game.state import Game
from bot.service.loop.progress import Progress
from bot.service.loop.storage import Clock, Storage, wall_clock
from bot.service.unit_of_work import Arrival
from bot.store.errors import StoreError
from bot.store.inbox import Inbox
from bot.store.outbox import Outbox, QueuedMail

if TYPE_CHECKING:
    from bot.service.loop.clock_jumps import ClockWatch
    from bot.service.loop.deadlines import Deadlines
    from bot.service.loop.restoring import Restoring

log = logging.getLogger(__name__)

_STORE_MESSAGES, _STORE_BYTES = 1000, 8_000_000
_HEADER_BYTES = 200_000


class Engine(Storage):
    _restoring: "Restoring | None" = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        try:
            if failure is None:
                self.refresh_sites()
        finally:
            self.close()

    def state(self, name: str | None = None) -> Game:
        """The state of that game, or of the only one."""
        with self.reading() as work:
            return work.game(self.config.game(name).name).state

    def unsent(self) -> list[QueuedMail]:
        """Waiting and failed mail, in the order in which it was queued."""
        with self.database.read() as connection:
            return list(Outbox(connection).unsent())

    def require_games(self) -> None:
        """Mail for a game that is missing would be misread as a stranger's, so refuse to start."""
        with self.reading() as work:
            for name in self.config.games:
                work.game(name)

    def receive(self, arrivals: Sequence[Arrival]) -> int:
        """Store mail, unread. Returns how many had not been stored before."""
        with self.database.write() as connection:
            return Inbox(connection).add(arrivals)

    def run_batch(self, now: datetime, read_up_to: datetime | None) -> Progress:
        """One batch. `read_up_to` is None while the mailbox is unreadable."""
        from bot.service.loop.batch import Batch
        from bot.service.loop.restoring import Restoring

        # Kept only if the transaction commits.
        restoring, self._restoring = self._restoring or Restoring(), None
        with self.unit_of_work() as work:
            self._clock_watch.look(work, now)
            progress = Batch(work, self._deadlines, restoring, now, read_up_to).run()
        self._restoring = restoring
        if progress.outcomes:
            log.info("Handled %s.", progress)
        return progress

    def catch_up(
        self,
        now: Clock,
        read_up_to: datetime | None,
        on_progress: Callable[[int], object] | None = None,
    ) -> Progress:
        """Batches, until nothing more can be done."""
        total = Progress()
        while True:
            progress = self.run_batch(now(), read_up_to)
            total.add(progress)
            if on_progress:
                on_progress(progress.outcomes.total())
            if not progress.more:
                return total
            let_others_write()

    def deliver(
        self,
        raws: Iterable[bytes],
        at: datetime | None = None,
        trusted: bool = False,
        on_progress: Callable[[int], object] | None = None,
    ) -> Progress:
        """Take these as arriving at `at`, in this order, after running the clock up to it.

        A configured mailbox is read first, so async code must call this on another thread.
        """
        moment = at or wall_clock()
        self.require_games()
        read_up_to, problem = self._read_mailbox(moment)
        repeats = sum(
            len(some) - self.receive(some) for some in self._batches(raws, moment, trusted)
        )
        progress = self.catch_up(lambda: moment, read_up_to, on_progress)
        progress.repeats, progress.mailbox_problem = repeats, problem
        return progress

    def tick(self, at: datetime | None = None) -> Progress:
        return self.deliver((), at)

    def take_stale_sites(self) -> dict[str, Game]:
        """The games with a site that have changed since the last call."""
        games = self.config.games
        names = [name for name in self.stale_sites if name in games and games[name].site_dir]
        states = {name: self.state(name) for name in names}
        self.stale_sites.clear()
        return states

    def refresh_sites(self) -> None:
        with suppress(StoreError):
            write_sites(self.config, self.take_stale_sites())

    @cached_property
    def _deadlines(self) -> "Deadlines":
        from bot.service.loop.deadlines import Deadlines

        return Deadlines(self._memory.journal)

    @cached_property
    def _clock_watch(self) -> "ClockWatch":
        from bot.service.loop.clock_jumps import ClockWatch

        return ClockWatch()

    def _read_mailbox(self, moment: datetime) -> tuple[datetime | None, str | None]:
        if self.config.imap is None:
            return moment, None
        from bot.service.loop.fetching import read_once

        problem = read_once(self)
        return (None if problem else moment), problem

    def _batches(
        self, raws: Iterable[bytes], at: datetime, trusted: bool
    ) -> Iterator[list[Arrival]]:
        batch: list[Arrival] = []
        size = 0
        for raw in raws:
            oversized = len(raw) > self.config.limits.message_bytes
            batch.append(Arrival(_headers(raw) if oversized else raw, at, trusted, True, oversized))
            size += len(batch[-1].raw)
            if len(batch) >= _STORE_MESSAGES or size >= _STORE_BYTES:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch


def let_others_write() -> None:
    """SQLite has no queue for its lock: without a gap, a long backlog would starve others."""
    time.sleep(0.008)


def write_sites(config: Config, states: dict[str, Game]) -> None:
    for name, state in states.items():
        try:
            from bot.service.outgoing.site import refresh_site

            refresh_site(config, config.games[name], state)
        except Exception as error:
            from bot.service.faults import describe

            cause = error.strerror if isinstance(error, OSError) else describe(error)
            log.error("The site of %s was not written: %s. Try `spoonbot publish`.", name, cause)


def _headers(raw: bytes) -> bytes:
    head = raw[:_HEADER_BYTES]
    ends = [head.find(gap) + len(gap) for gap in (b"\r\n\r\n", b"\n\n") if gap in head]
    return head[: min(ends, default=len(head))]
