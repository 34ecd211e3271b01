"""From the mailbox into the inbox. Mail and the bookmark after it are committed together."""

import asyncio
import logging
import time
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from bot.game.notes import note
from bot.service.loop.storage import HEARTBEAT_SECONDS, Clock, Storage, wall_clock
from bot.service.outgoing.alerts import alert
from bot.service.unit_of_work import Arrival
from bot.store import heartbeat
from bot.store.heartbeat import Bookmark
from bot.transport.errors import ImapError
from bot.transport.imap import Cursor, FetchedBatch, Mailbox

log = logging.getLogger(__name__)

ALERT_AFTER = timedelta(hours=1)


class Fetcher:
    def __init__(self, storage: Storage, clock: Clock = wall_clock) -> None:
        imap = storage.config.imap
        assert imap
        self.mailbox = Mailbox(imap, storage.config.limits.message_bytes)
        # None until the mailbox has been read to its end, and again after any failure.
        self.read_up_to: datetime | None = None
        self.mid_backlog = False
        self._storage = storage
        self._clock = clock
        self._name = heartbeat.mailbox_name(imap)
        self._cursor: Cursor | None = None
        self._next_heartbeat = 0.0

    async def read(self) -> int:
        """Store all that has come, and say how many are new. Raises ImapError or StoreError."""
        try:
            return await self._read()
        except Exception as error:
            await self.failed(error)
            raise
        finally:
            self.mid_backlog = False

    async def failed(self, error: Exception) -> None:
        self.read_up_to, self._next_heartbeat = None, 0.0
        if isinstance(error, ImapError):
            await self._storage.call(partial(self._alert_if_overdue, str(error)))

    async def _read(self) -> int:
        if self._cursor is None:
            mark = await self._storage.call(self._bookmark)
            self._cursor = Cursor(mark.uid_validity, mark.last_uid)
        new = 0
        while True:
            began = self._clock()
            batch = await self.mailbox.fetch(self._cursor)
            self.mid_backlog = batch.more
            if batch.restarted:
                log.warning("The mailbox was renumbered. Reading it again, skipping what is known.")
            if (
                batch.cursor != self._cursor
                or batch.messages
                or time.monotonic() > self._next_heartbeat
            ):
                new += await self._storage.call(partial(self._store, batch))
                self._next_heartbeat = time.monotonic() + HEARTBEAT_SECONDS
            self._cursor = batch.cursor
            if not batch.more:
                self.read_up_to = began
                return new

    def _bookmark(self) -> Bookmark:
        with self._storage.database.read() as connection:
            return heartbeat.bookmark(connection, self._name)

    def _store(self, batch: FetchedBatch) -> int:
        now = self._clock()
        # A server whose clock runs ahead must not date mail into the future.
        arrivals = [
            Arrival(message.raw, min(message.arrived, now), oversized=message.oversized)
            for message in batch.messages
        ]
        with self._storage.unit_of_work() as work:
            first_game = min(
                (cached.created_at for cached in work.journal.games.values()), default=now
            )
            start = first_game.replace(microsecond=0)
            old = [arrival for arrival in arrivals if arrival.arrived_at < start]
            if ignored := work.inbox.add(old, ignored_because="older than every game"):
                log.info("Ignoring %d in the mailbox from before the first game began.", ignored)
            new = work.inbox.add([arrival for arrival in arrivals if arrival.arrived_at >= start])
            mark = Bookmark(batch.cursor.uid_validity, batch.cursor.last_uid, wall_clock())
            heartbeat.save_bookmark(work.connection, self._name, mark)
        return new

    def _alert_if_overdue(self, problem: str) -> None:
        mark = self._bookmark()
        if mark.alerted or not mark.read_at or wall_clock() - mark.read_at < ALERT_AFTER:
            return
        with self._storage.unit_of_work() as work:
            if heartbeat.bookmark(work.connection, self._name) == mark:
                heartbeat.save_bookmark(work.connection, self._name, replace(mark, alerted=True))
                since = mark.read_at.isoformat()
                told = note("service.mailbox_unreadable", since=since, problem=problem)
                alert(work, told, self._clock())


def read_once(storage: Storage) -> str | None:
    """Read the mailbox to its end. Returns what went wrong with it, if anything."""

    async def read() -> None:
        fetcher = Fetcher(storage)
        async with fetcher.mailbox:
            await fetcher.read()

    try:
        asyncio.run(read())
    except ImapError as error:
        return str(error)
    return None
