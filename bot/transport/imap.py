"""The bot's mailbox, read in order of UID and never changed.

    async with Mailbox(config.imap, config.limits.message_bytes) as mailbox:
        while True:
            batch = await mailbox.fetch(cursor)
            ...  # store batch.messages and batch.cursor in one transaction
            cursor = batch.cursor
            if not batch.more:
                await mailbox.wait(seconds)

It connects when first used, and again after an ImapError. Use it from one task at a time.
Any call may be cancelled.
"""

import asyncio
import bisect
import contextlib
import re
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Self

from bot.config import ImapConfig
from bot.transport.connecting import diagnose
from bot.transport.errors import ImapError, ServerError, Trouble
from bot.transport.imap_session import ImapSession, Lines

BATCH_MESSAGES = 50
BATCH_BYTES = 8_000_000
_HEADERS = "BODY.PEEK[HEADER]<0.200000>"
_LONGEST_IDLE = 25 * 60  # Servers may hang up after 30 minutes.
_LONGEST_TRUST = 30  # Search this often even if the server has announced nothing.


@dataclass(frozen=True)
class Cursor:
    """How far the mailbox has been read. The default is its beginning."""

    uid_validity: int = 0
    last_uid: int = 0


@dataclass(frozen=True)
class Fetched:
    uid: int
    arrived: datetime  # INTERNALDATE, in UTC
    raw: bytes = field(repr=False)
    size: int
    oversized: bool  # If so, `raw` is only the headers.


@dataclass(frozen=True)
class FetchedBatch:
    messages: tuple[Fetched, ...]
    cursor: Cursor
    more: bool  # If not, all that arrived before `fetch` was called has now been read.
    restarted: bool  # The server renumbered its mail, so what follows may have been seen before.


@dataclass(frozen=True)
class _Listed:
    uid: int
    arrived: datetime
    size: int


class Mailbox:
    def __init__(self, config: ImapConfig, max_bytes: int) -> None:
        self._config = config
        self._max_bytes = max_bytes
        self._session: ImapSession | None = None
        self._searched: tuple[Cursor, list[int]] | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def fetch(self, cursor: Cursor | None = None) -> FetchedBatch:
        """The next few messages after `cursor`."""
        cursor = cursor or Cursor()
        async with self._connected() as session:
            renumbered = await _is_stale(cursor, session)
            start = Cursor(session.uid_validity) if renumbered else cursor
            unread = await self._unread(session, start)
            messages, last_uid = await self._read(session, unread[:BATCH_MESSAGES])
            end = Cursor(start.uid_validity, last_uid or start.last_uid)
            if session.uid_next is not None:
                session.uid_next = max(session.uid_next, end.last_uid + 1)
            more = bool(unread) and unread[-1] > end.last_uid
            return FetchedBatch(messages, end, more, restarted=renumbered and cursor.last_uid > 0)

    async def wait(self, seconds: float) -> bool:
        """Return within `seconds`, or at once (with True) if mail has come since the last fetch."""
        interval = min(self._config.poll_interval, _LONGEST_IDLE)
        end = time.monotonic() + min(seconds, max(interval, _LONGEST_TRUST))
        async with self._connected() as session:
            while not session.news.is_set() and time.monotonic() < end:
                await session.refresh()  # Not every server reports, in IDLE, what came before it.
                if not session.news.is_set():
                    await session.pause(min(end - time.monotonic(), interval))
            return session.news.is_set()

    async def recent_headers(self, count: int) -> list[bytes]:
        """The headers of the newest messages, oldest first."""
        async with self._connected() as session:
            uids = (await session.search("ALL"))[-count:]
            headers: dict[int, bytes] = {}
            for start in range(0, len(uids), BATCH_MESSAGES):
                lines = await session.fetch(uids[start : start + BATCH_MESSAGES], _HEADERS)
                headers |= _bodies(lines)
            return [headers[uid] for uid in sorted(headers)]

    @property
    def idling(self) -> bool:
        """Whether the server that we are connected to announces new mail."""
        return self._session is not None and self._session.can_idle

    async def close(self) -> None:
        session, self._session = self._session, None
        if session:
            try:
                with contextlib.suppress(Exception):
                    await asyncio.wait_for(session.log_out(), 1)
            finally:
                session.abort()

    @contextlib.asynccontextmanager
    async def _connected(self) -> AsyncIterator[ImapSession]:
        session = self._session or ImapSession(self._config)
        try:
            if self._session is None:
                await session.open()
                self._session, self._searched = session, None
            yield session
        except Exception as error:
            self._session = None
            trouble, cause = diagnose(error)
            where = f"IMAP server {self._config.host}:{self._config.port}"
            raise ImapError(trouble, f"{where}: {cause}") from None
        finally:
            if self._session is None:
                session.abort()

    async def _unread(self, session: ImapSession, cursor: Cursor) -> list[int]:
        """The UIDs after the cursor. The last batch of a backlog always comes from a new search."""
        if self._searched:
            since, uids = self._searched
            first = bisect.bisect(uids, cursor.last_uid)
            if (
                since.uid_validity == cursor.uid_validity
                and since.last_uid <= cursor.last_uid
                and len(uids) - first > BATCH_MESSAGES
            ):
                return uids[first : first + BATCH_MESSAGES + 1]
        await session.refresh()
        # Cleared before the search, so that mail announced from here on wakes the next wait.
        session.news.clear()
        found = await session.search(f"UID {cursor.last_uid + 1}:*")
        uids = [uid for uid in found if uid > cursor.last_uid]  # "n:*" includes the last message.
        self._searched = cursor, uids
        return uids

    async def _read(self, session: ImapSession, uids: list[int]) -> tuple[tuple[Fetched, ...], int]:
        """As many of these as fit in a batch, and the last UID dealt with (0 if none)."""
        if not uids:
            return (), 0
        listed = _listing(await session.fetch(uids, "INTERNALDATE RFC822.SIZE"))
        whole, large, total = [], [], 0
        for position, uid in enumerate(uids):
            if total >= BATCH_BYTES:
                uids = uids[:position]
                break
            if uid in listed and listed[uid].size > self._max_bytes:
                large.append(uid)
            elif uid in listed:
                whole.append(uid)
                total += listed[uid].size
        bodies: dict[int, bytes] = {}
        for group, part in ((whole, "BODY.PEEK[]"), (large, _HEADERS)):
            if group:
                bodies |= _bodies(await session.fetch(group, part))
        messages, last_uid = [], 0
        for uid in uids:
            entry, raw = listed.get(uid), bodies.get(uid, b"")
            if not (entry and raw) and not await _still_there(session, uid):
                pass  # Just deleted. Dovecot shows such a message as empty.
            elif entry and (raw or not entry.size):
                messages.append(Fetched(uid, entry.arrived, raw, entry.size, uid in large))
            else:
                # Stepping over it would lose it.
                if last_uid:
                    break
                raise ServerError(
                    Trouble.PROTOCOL,
                    f"it lists the message with UID {uid} but does not hand it over. "
                    "If this lasts, move that message to another folder",
                )
            last_uid = uid
        return tuple(messages), last_uid


async def _is_stale(cursor: Cursor, session: ImapSession) -> bool:
    # A mailbox restored from a backup may keep its UIDVALIDITY but go back to earlier UIDs.
    def is_ahead() -> bool:
        return session.uid_next is not None and cursor.last_uid >= session.uid_next

    if is_ahead():
        await session.examine()  # Or another process has read mail that is news to us.
    return cursor.uid_validity != session.uid_validity or is_ahead()


async def _still_there(session: ImapSession, uid: int) -> bool:
    await session.refresh()
    return uid in await session.search(f"UID {uid}")


def _answers(lines: Lines) -> list[tuple[int, bytes, bytes]]:
    """UID, attributes and literal of each answer to FETCH. Servers order attributes freely."""
    parts: list[list[bytes]] = []
    for line in lines:
        if isinstance(line, bytearray):
            parts[-1][1] = bytes(line)
        elif re.match(rb"\d+ FETCH ", line):
            parts.append([line, b""])
        elif parts:
            parts[-1][0] += b" " + line
    return [
        (int(uid[1]), attributes, literal)
        for attributes, literal in parts
        if (uid := re.search(rb"\bUID (\d+)", attributes))
    ]


def _bodies(lines: Lines) -> dict[int, bytes]:
    return {uid: literal for uid, _, literal in _answers(lines) if literal}


def _listing(lines: Lines) -> dict[int, _Listed]:
    listed = {}
    for uid, attributes, _ in _answers(lines):
        date = re.search(rb'INTERNALDATE "([^"]*)"', attributes)
        size = re.search(rb"RFC822\.SIZE (\d+)", attributes)
        if date and size:
            listed[uid] = _Listed(uid, _arrival(date[1].decode(errors="replace")), int(size[1]))
    return listed


def _arrival(internal_date: str) -> datetime:
    try:
        # Unlike strptime, this does not depend on the locale.
        when = parsedate_to_datetime(internal_date.replace("-", " ", 2))
        return when.astimezone(UTC) if when.tzinfo else when.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return datetime.now(UTC)  # It had arrived by now, and that is all we know.
