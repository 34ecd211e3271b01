"""The database, the games cached from it, and the one thread that may use them."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TypeVar

from bot.config import Config
from bot.service.unit_of_work import Memory, UnitOfWork
from bot.store.database import Database

T = TypeVar("T")
Clock = Callable[[], datetime]

HEARTBEAT_SECONDS = 30


def wall_clock() -> datetime:
    """In whole seconds, like IMAP's arrival times: no reply then seems older than its prompt."""
    return datetime.now(UTC).replace(microsecond=0)


class Storage:
    def __init__(self, config: Config, *, create: bool = False, patience: float = 15) -> None:
        """`create` makes the database if there is none. `patience` is the wait for its lock."""
        self.config = config
        self.database = Database(config.database_url, create=create, patience=patience)
        self._memory = Memory()
        self._thread = ThreadPoolExecutor(1, "engine")
        self.stale_sites: set[str] = set()

    def close(self) -> None:
        self._thread.shutdown()
        self.database.close()

    async def call(self, function: Callable[[], T]) -> T:
        """Run it on the storage's own thread. Once begun it finishes, even if this is cancelled."""
        import asyncio

        return await asyncio.wrap_future(self._thread.submit(function))

    @contextmanager
    def unit_of_work(self) -> Iterator[UnitOfWork]:
        """One write transaction: all of it is committed, or none."""
        journal = self._memory.journal
        try:
            with self.database.write() as connection:
                work = UnitOfWork(self.config, connection, self._memory)
                yield work
                work.flush()
                changed = journal.changed_since(0)
        except BaseException:
            journal.rolled_back()
            self._memory.wipe_memo()
            raise
        journal.committed()
        self.stale_sites |= changed

    @contextmanager
    def reading(self) -> Iterator[UnitOfWork]:
        """A read-only transaction."""
        with self.database.read() as connection:
            yield UnitOfWork(self.config, connection, self._memory)
