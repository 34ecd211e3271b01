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
from bot.transport.errors import FetchRefused, ImapError, ServerError, Trouble
from bot.transport.imap_session import ImapSession, Lines

BATCH_MESSAGES = 50
BATCH_BYTES = 8_000_000
_HEADERS = "BODY.PEEK[HEADER]<0.200000>"
_LISTING = "INTERNALDATE RFC822.SIZE"
_LONGEST_IDLE = 25 * 60  # Servers may hang up after 30 minutes.
_LONGEST_TRUST = 30  # Search this often even if the server has announced nothing.
_CONTROLS = 5  # How many other messages are tried, to tell a bad message from a bad server.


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
class Withheld:
    """A message that the server lists but will not hand over, though it hands over others."""

    uid: int
    arrived: datetime | None
    problem: str
    headers: bytes = field(default=b"", repr=False)  # If it gave that much.


@dataclass(frozen=True)
class FetchedBatch:
    messages: tuple[Fetched, ...]
    cursor: Cursor
    more: bool  # If not, all that arrived before `fetch` was called has now been read.
    restarted: bool  # The server renumbered its mail, so what follows may have been seen before.
    withheld: tuple[Withheld, ...] = ()  # The cursor has passed these: ask with `fetch_again`.


@dataclass(frozen=True)
class _Listed:
    arrived: datetime
    size: int


class Mailbox:
    def __init__(self, config: ImapConfig, max_bytes: int) -> None:
        self.config = config
        self._max_bytes = max_bytes
        self._session: ImapSession | None = None
        self._searched: tuple[Cursor, list[int]] | None = None
        self._junk: Mailbox | None = None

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
            messages, withheld, last_uid = await self._read(session, unread[:BATCH_MESSAGES])
            end = Cursor(start.uid_validity, last_uid or start.last_uid)
            if session.uid_next is not None:
                session.uid_next = max(session.uid_next, end.last_uid + 1)
            more = bool(unread) and unread[-1] > end.last_uid
            restarted = renumbered and cursor.last_uid > 0
            return FetchedBatch(messages, end, more, restarted, withheld)

    async def fetch_again(self, place: Cursor) -> Fetched | Withheld | None:
        """The withheld message at `place`. None if it is gone, or has another number now."""
        async with self._connected() as session:
            if place.uid_validity != session.uid_validity:
                return None
            return await self._read_one(session, place.last_uid)

    async def end(self) -> Cursor:
        """The cursor after all that is there now."""
        async with self._connected() as session:
            await session.refresh()
            return Cursor(session.uid_validity, max(await session.search("ALL"), default=0))

    async def junk(self) -> "Mailbox | None":
        """The account's junk folder, on a connection of its own that closes with this one.

        Some providers create the folder only when they first need it, so ask at every reading.
        """
        if not self.config.read_junk:
            return None
        async with self._connected() as session:
            folder = self.config.junk_folder or await session.junk_folder()
        if self._junk and self._junk.config.folder != folder:
            await self._junk.close()
            self._junk = None
        if self._junk is None and folder not in (None, self.config.folder):
            self._junk = Mailbox(self.config.model_copy(update={"folder": folder}), self._max_bytes)
        return self._junk

    async def wait(self, seconds: float) -> bool:
        """Return within `seconds`, or at once (with True) if mail has come since the last fetch."""
        interval = min(self.config.poll_interval, _LONGEST_IDLE)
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
                headers |= await _headers(session, uids[start : start + BATCH_MESSAGES])
            return [headers[uid] for uid in sorted(headers)]

    @property
    def idling(self) -> bool:
        """Whether the server that we are connected to announces new mail."""
        return self._session is not None and self._session.can_idle

    async def close(self) -> None:
        session, self._session = self._session, None
        try:
            if session:
                with contextlib.suppress(Exception):
                    await asyncio.wait_for(session.log_out(), 1)
        finally:
            if session:
                session.abort()
            if self._junk:
                await self._junk.close()

    @contextlib.asynccontextmanager
    async def _connected(self) -> AsyncIterator[ImapSession]:
        session = self._session or ImapSession(self.config)
        try:
            if self._session is None:
                await session.open()
                self._session, self._searched = session, None
            yield session
        except Exception as error:
            self._session = None
            trouble, cause = diagnose(error)
            where = f"IMAP server {self.config.host}:{self.config.port}"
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

    async def _read(
        self, session: ImapSession, uids: list[int]
    ) -> tuple[tuple[Fetched, ...], tuple[Withheld, ...], int]:
        """As many of these as fit in a batch, and the last UID dealt with (0 if none)."""
        fetched: dict[int, Fetched] = {}
        if uids:
            with contextlib.suppress(FetchRefused):
                uids, fetched = await self._read_together(session, uids)
        messages, withheld, last_uid, total = [], [], 0, 0
        for uid in uids:
            found = fetched.get(uid) or await self._read_one(session, uid)
            if isinstance(found, Withheld):
                await _require_others(session, found)
                withheld.append(found)
            elif found:
                messages.append(found)
                total += len(found.raw)
            last_uid = uid
            if total >= BATCH_BYTES:
                break
        return tuple(messages), tuple(withheld), last_uid

    async def _read_together(
        self, session: ImapSession, uids: list[int]
    ) -> tuple[list[int], dict[int, Fetched]]:
        """The UIDs that fit in a batch, and those of their messages that the server gave."""
        listed = _listing(await session.fetch(uids, _LISTING))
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
        return uids, {
            uid: Fetched(uid, entry.arrived, bodies.get(uid, b""), entry.size, uid in large)
            for uid, entry in listed.items()
            # Dovecot shows a message that has just been deleted as empty.
            if uid in bodies or (not entry.size and await _still_there(session, uid))
        }

    async def _read_one(self, session: ImapSession, uid: int) -> Fetched | Withheld | None:
        """None if it has been deleted."""
        if not await _still_there(session, uid):
            return None
        problem = "it lists a message but does not hand it over"
        try:
            _, fetched = await self._read_together(session, [uid])
            if uid in fetched:
                return fetched[uid]
        except FetchRefused as refusal:
            problem = str(refusal)
        if not await _still_there(session, uid):
            return None
        listed = None
        with contextlib.suppress(FetchRefused):
            listed = _listing(await session.fetch([uid], _LISTING)).get(uid)
        headers = (await _headers(session, [uid])).get(uid, b"")
        return Withheld(uid, listed.arrived if listed else None, problem, headers)


async def _require_others(session: ImapSession, withheld: Withheld) -> None:
    """If no other message can be had either, the server is at fault, and nothing is passed."""
    others = [uid for uid in await session.search("ALL") if uid != withheld.uid]
    # The oldest too, since a run of bad messages may have come together.
    for uid in dict.fromkeys(others[:1] + others[-_CONTROLS:]):
        with contextlib.suppress(FetchRefused):
            if _bodies(await session.fetch([uid], "BODY.PEEK[]<0.1000>")):
                return
    if others:
        raise ServerError(Trouble.PROTOCOL, withheld.problem)


async def _headers(session: ImapSession, uids: list[int]) -> dict[int, bytes]:
    """Of those messages that the server will show."""
    try:
        return _bodies(await session.fetch(uids, _HEADERS))
    except FetchRefused:
        found: dict[int, bytes] = {}
        for uid in uids if len(uids) > 1 else ():
            found |= await _headers(session, [uid])
        return found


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
            listed[uid] = _Listed(_arrival(date[1].decode(errors="replace")), int(size[1]))
    return listed


def _arrival(internal_date: str) -> datetime:
    try:
        # Unlike strptime, this does not depend on the locale.
        when = parsedate_to_datetime(internal_date.replace("-", " ", 2))
        return when.astimezone(UTC) if when.tzinfo else when.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return datetime.now(UTC)  # It had arrived by now, and that is all we know.
