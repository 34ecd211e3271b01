"""From the mailbox into the inbox. Mail and the bookmark after it are committed together."""

import asyncio
import logging
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from bot.game.notes import note
from bot.mail.reader import marked_as_junk, read_headers
from bot.service.loop.storage import HEARTBEAT_SECONDS, Clock, Storage, wall_clock
from bot.service.outgoing.alerts import alert
from bot.service.unit_of_work import Arrival, UnitOfWork
from bot.store import heartbeat
from bot.store.heartbeat import Bookmark
from bot.transport.errors import ImapError
from bot.transport.imap import Cursor, Fetched, FetchedBatch, Mailbox, Withheld

log = logging.getLogger(__name__)

ALERT_AFTER = timedelta(hours=1)
ASK_AGAIN_SECONDS = 60
# How far back a junk folder is read when it is first found beside a mailbox already in use.
_OLDEST_JUNK = timedelta(days=1)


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
        self._inbox = _FolderReader(storage, clock, self.mailbox)
        self._junk: _FolderReader | None = None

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
        self.read_up_to, self._inbox.next_heartbeat = None, 0.0
        if isinstance(error, ImapError):
            await self._storage.call(partial(self._alert_if_overdue, str(error)))

    async def _read(self) -> int:
        began = self._clock()
        # Junk first: the inbox's bookmark then vouches that both folders can be read.
        readers = [self._inbox]
        if junk := await self.mailbox.junk():
            if self._junk is None or self._junk.mailbox is not junk:
                since = await self._storage.call(partial(self._junk_since, junk))
                self._junk = _FolderReader(self._storage, self._clock, junk, True, since)
            readers.insert(0, self._junk)
        new = 0
        for reader in readers:
            new += await reader.ask_again()
            more = True
            while more:
                stored, more = await reader.read_batch()
                new += stored
                self.mid_backlog = more or (bool(new) and reader is not self._inbox)
        self.read_up_to = began
        return new

    def _junk_since(self, junk: Mailbox) -> datetime | None:
        with self._storage.database.read() as connection:
            known = heartbeat.bookmark(connection, heartbeat.mailbox_name(junk.config)).read_at
        last_read = self._inbox.bookmark().read_at
        if known or not last_read:
            return None
        return min(last_read, self._clock()) - _OLDEST_JUNK

    def _alert_if_overdue(self, problem: str) -> None:
        mark, name = self._inbox.bookmark(), self._inbox.name
        if mark.alerted or not mark.read_at or wall_clock() - mark.read_at < ALERT_AFTER:
            return
        with self._storage.unit_of_work() as work:
            if heartbeat.bookmark(work.connection, name) == mark:
                heartbeat.save_bookmark(work.connection, name, replace(mark, alerted=True))
                since = mark.read_at.isoformat()
                told = note("service.mailbox_unreadable", since=since, problem=problem)
                alert(work, told, self._clock())


class _FolderReader:
    """Mail from before `since`, or from before the first game, is ignored."""

    def __init__(
        self,
        storage: Storage,
        clock: Clock,
        mailbox: Mailbox,
        is_junk: bool = False,
        since: datetime | None = None,
    ) -> None:
        self.mailbox = mailbox
        self.name = heartbeat.mailbox_name(mailbox.config)
        self.next_heartbeat = 0.0
        self._storage, self._clock = storage, clock
        self._is_junk, self._since = is_junk, since
        self._cursor: Cursor | None = None
        self._next_asking = 0.0

    def bookmark(self) -> Bookmark:
        with self._storage.database.read() as connection:
            return heartbeat.bookmark(connection, self.name)

    async def read_batch(self) -> tuple[int, bool]:
        """How many messages were new, and whether there are more."""
        if self._cursor is None:
            mark = await self._storage.call(self.bookmark)
            self._cursor = Cursor(mark.uid_validity, mark.last_uid)
        batch = await self.mailbox.fetch(self._cursor)
        if batch.restarted:
            log.warning("The mailbox was renumbered. Reading it again, skipping what is known.")
        new = 0
        if batch.cursor != self._cursor or batch.messages or time.monotonic() > self.next_heartbeat:
            new = await self._storage.call(partial(self._store_batch, batch))
            self.next_heartbeat = time.monotonic() + HEARTBEAT_SECONDS
        self._cursor = batch.cursor
        return new, batch.more

    async def ask_again(self) -> int:
        """For the messages that the server has withheld. Says how many it has now given."""
        if time.monotonic() < self._next_asking:
            return 0
        new = 0
        for mark in await self._storage.call(self._withheld):
            found = await self.mailbox.fetch_again(Cursor(mark.uid_validity, mark.last_uid))
            if not isinstance(found, Withheld):
                new += await self._storage.call(partial(self._store_late, mark.last_uid, found))
        self._next_asking = time.monotonic() + ASK_AGAIN_SECONDS
        return new

    def _withheld(self) -> list[Bookmark]:
        with self._storage.database.read() as connection:
            return heartbeat.withheld(connection, self.name)

    def _store_late(self, uid: int, message: Fetched | None) -> int:
        with self._storage.unit_of_work() as work:
            heartbeat.forget_withheld(work.connection, self.name, uid)
            return self._store(work, [message] if message else [])

    def _store_batch(self, batch: FetchedBatch) -> int:
        validity = batch.cursor.uid_validity
        with self._storage.unit_of_work() as work:
            for message in batch.withheld:
                self._report(work, message, Bookmark(validity, message.uid))
            mark = Bookmark(validity, batch.cursor.last_uid, wall_clock())
            heartbeat.save_bookmark(work.connection, self.name, mark)
            return self._store(work, batch.messages)

    def _store(self, work: UnitOfWork, messages: Sequence[Fetched]) -> int:
        now, start = self._clock(), self._start(work)
        arrivals = [
            Arrival(
                marked_as_junk(message.raw) if self._is_junk else message.raw,
                min(message.arrived, now),  # The server's clock may run ahead.
                oversized=message.oversized,
            )
            for message in messages
        ]
        old = [arrival for arrival in arrivals if arrival.arrived_at < start]
        why = "old junk" if self._is_junk else "older than every game"
        if ignored := work.inbox.add(old, ignored_because=why):
            log.info("Ignoring %d in the mailbox: %s.", ignored, why)
        return work.inbox.add([arrival for arrival in arrivals if arrival.arrived_at >= start])

    def _start(self, work: UnitOfWork) -> datetime:
        created = (cached.created_at for cached in work.journal.games.values())
        first_game = min(created, default=self._clock()).replace(microsecond=0)
        return max(first_game, self._since or first_game)

    def _report(self, work: UnitOfWork, message: Withheld, place: Bookmark) -> None:
        too_old = message.arrived and message.arrived < self._start(work)
        if too_old or place in heartbeat.withheld(work.connection, self.name):
            return
        heartbeat.note_withheld(work.connection, self.name, place)
        log.error("The IMAP server withholds the message with UID %d. Going on.", message.uid)
        told = note(
            "service.withheld",
            uid=message.uid,
            folder=self.mailbox.config.folder,
            at=message.arrived.isoformat() if message.arrived else None,
            sender=read_headers(message.headers).author,
            problem=message.problem,
        )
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
