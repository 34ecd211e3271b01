"""One read-only IMAP connection on aioimaplib, made so that no call can hang.

Every command runs as a task that outlives a cancelled caller. The next command finishes it first
(ending IDLE, if that is what it is), so cancelling never leaves the conversation out of step.
"""

import asyncio
import base64
import logging
import re
import time
from collections.abc import Callable, Coroutine
from itertools import pairwise
from typing import Any

from aioimaplib import aioimaplib

from bot.config import ImapConfig
from bot.transport.connecting import hang_up, presentable, tls_context
from bot.transport.credentials import read_secret
from bot.transport.errors import FetchRefused, ServerError, Trouble

# It logs bodies and credentials, and nothing that we need.
logging.getLogger("aioimaplib.aioimaplib").disabled = True

_SLICE_BYTES = 2048
_TRICKLE_TIMEOUTS = 20
_BUSY = re.compile(r"\[(?:UNAVAILABLE|LIMIT|INUSE|THROTTLED)\]|throttl|too many", re.IGNORECASE)
_LISTED = re.compile(rb'(?:LIST )?\(([^)]*)\) (?:"\\?."|NIL) (.+)', re.IGNORECASE)

Lines = list[bytes | bytearray]  # A bytearray is a literal.


class _Protocol(aioimaplib.IMAP4ClientProtocol):  # type: ignore[misc]
    """Also reports the greeting, new mail and a lost connection, whichever command is running."""

    def __init__(self) -> None:
        loop = asyncio.get_running_loop()
        super().__init__(loop)
        self.greeting: asyncio.Future[bytes] = loop.create_future()
        self.lost: asyncio.Future[None] = loop.create_future()
        self.news = asyncio.Event()
        self.farewell = b""
        self.last_heard = 0.0
        self.uid_validity: int | None = None
        self.sasl_response = ""

    def data_received(self, data: bytes) -> None:
        self.last_heard = time.monotonic()
        try:
            # aioimaplib recurses once for each line that it is handed.
            for start in range(0, len(data), _SLICE_BYTES):
                super().data_received(data[start : start + _SLICE_BYTES])
        except (aioimaplib.AioImapException, ValueError):
            hang_up(self.transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if not self.lost.done():
            self.lost.set_result(None)

    def _handle_line(self, line: bytes, current_cmd: Any) -> Any:
        if not self.greeting.done():
            self.greeting.set_result(line)
            self.state = aioimaplib.NONAUTH
            return None
        if re.match(rb"\* \d+ EXISTS", line, re.IGNORECASE):
            self.news.set()
        elif validity := re.match(rb"\* OK \[UIDVALIDITY (\d+)", line, re.IGNORECASE):
            self.uid_validity = int(validity[1])
        elif line.startswith(b"* BYE"):
            self.farewell = line[5:]
        elif line.startswith(b"+") and getattr(self.pending_sync_command, "name", "") != "IDLE":
            # A second challenge is XOAUTH2's error report, which wants an empty line.
            self.send(self.sasl_response)
            self.sasl_response = ""
            return None
        return super()._handle_line(line, current_cmd)


class ImapSession:
    """Raises ServerError or OSError, after which the session must be aborted."""

    def __init__(self, config: ImapConfig) -> None:
        self._config = config
        self._protocol = _Protocol()
        self._running: asyncio.Task[Any] | None = None
        self._secret: str | None = None
        self._idling = False
        self.can_idle = False
        self.uid_next: int | None = None
        self.news = self._protocol.news

    @property
    def uid_validity(self) -> int:
        if self._protocol.uid_validity is None:
            raise ServerError(Trouble.PROTOCOL, "it gave no UIDVALIDITY for the folder")
        return self._protocol.uid_validity

    async def open(self) -> None:
        config, protocol = self._config, self._protocol
        self._secret = await read_secret(config)
        context = tls_context(config) if config.security == "tls" else None
        async with asyncio.timeout(config.timeout_seconds):
            await asyncio.get_running_loop().create_connection(
                lambda: protocol, config.host, config.port, ssl=context
            )
        greeting = await self._answer(protocol.greeting)
        if not greeting.upper().startswith((b"* OK", b"* PREAUTH")):
            trouble = Trouble.THROTTLED if greeting.startswith(b"* BYE") else Trouble.PROTOCOL
            raise ServerError(trouble, f"it greeted us with: {self._words(greeting)}")
        if not greeting.upper().startswith(b"* PREAUTH"):
            await self._log_in(config.user or "", self._secret)
        protocol.state = aioimaplib.AUTH
        await self._run(protocol.capability())
        self.can_idle = config.idle and "IDLE" in protocol.capabilities
        await self.examine()

    async def examine(self) -> None:
        """Open the folder read-only, and learn its UIDVALIDITY and UIDNEXT."""
        config, protocol = self._config, self._protocol
        lines = await self._ok(
            protocol.simple_command("EXAMINE", _folder_argument(config.folder)),
            f'it cannot open the folder "{config.folder}"',
            Trouble.FOLDER,
        )
        protocol.state = aioimaplib.SELECTED  # aioimaplib notes this only after SELECT.
        if uid_next := re.search(rb"\[UIDNEXT (\d+)", b" ".join(lines)):
            self.uid_next = int(uid_next[1])

    async def refresh(self) -> None:
        """Make the server look for new mail. It sets `news` if there is any."""
        await self._ok(self._protocol.simple_command("NOOP"), "it refused NOOP")

    async def search(self, criteria: str) -> list[int]:
        search = self._protocol.search(criteria, charset=None, by_uid=True)
        lines = await self._ok(search, "it refused to search the folder")
        return sorted({int(uid) for line in lines[:-1] for uid in line.split() if uid.isdigit()})

    async def fetch(self, uids: list[int], parts: str) -> Lines:
        fetch = self._protocol.fetch(",".join(map(str, uids)), f"(UID {parts})", by_uid=True)
        try:
            response = await self._run(fetch)
        except ServerError as error:
            # Dovecot refuses a message that it cannot read by saying why, and hanging up.
            if not self._protocol.farewell or _BUSY.search(str(error)):
                raise
            await self._reopen()
            raise FetchRefused(error.trouble, str(error)) from None
        if response.result != "OK":
            raise FetchRefused(*self._refusal(response, "it refused to hand over mail"))
        return list(response.lines[:-1])

    async def junk_folder(self) -> str | None:
        """The folder that the server marks as \\Junk (RFC 6154)."""
        response = await self._run(self._protocol.simple_command("LIST", '""', "*"))
        for line, following in pairwise(response.lines):
            listed = _LISTED.fullmatch(line)
            flags = set(listed[1].lower().split()) if listed else set()
            if listed and b"\\junk" in flags and not flags & {b"\\noselect", b"\\nonexistent"}:
                name = following if isinstance(following, bytearray) else _unquoted(listed[2])
                return _folder_name(name.decode(errors="replace"))
        return None

    async def pause(self, seconds: float) -> None:
        """Wait that long, or less if the server announces mail."""
        if self.can_idle and not self._idling:
            await self._start_idle()
        await _first_of(self.news.wait, self._protocol.lost, seconds)
        self._check_connected()

    async def log_out(self) -> None:
        await self._run(self._protocol.logout())

    def abort(self) -> None:
        if self._running and not self._running.cancel() and not self._running.cancelled():
            self._running.exception()
        hang_up(self._protocol.transport)

    async def _reopen(self) -> None:
        validity = self.uid_validity
        self.abort()
        self._protocol, self._running, self._idling = _Protocol(), None, False
        self.news = self._protocol.news
        await self.open()
        if self.uid_validity != validity:
            raise ServerError(Trouble.DROPPED, "it hung up, and renumbered its mail")

    async def _log_in(self, user: str, secret: str) -> None:
        protocol = self._protocol
        if self._config.uses_oauth:
            attempt = self._authenticate("XOAUTH2", f"user={user}\1auth=Bearer {secret}\1\1")
        elif (user + secret).isascii():
            attempt = protocol.login(aioimaplib.quoted(user), secret)
        else:
            attempt = self._authenticate("PLAIN", f"\0{user}\0{secret}")
        await self._ok(attempt, "it refused the login", Trouble.LOGIN)

    async def _authenticate(self, mechanism: str, response: str) -> Any:
        protocol = self._protocol
        protocol.sasl_response = base64.b64encode(response.encode()).decode()
        return await protocol.execute(
            aioimaplib.Command("AUTHENTICATE", protocol.new_tag(), mechanism)
        )

    async def _start_idle(self) -> None:
        await self._finish_running()
        self._protocol.idle_queue = asyncio.Queue()  # Unread, it would grow for ever.
        self._running = asyncio.create_task(self._protocol.idle())
        self._idling = True

    async def _finish_running(self) -> None:
        if self._running is None:
            return
        if self._idling:
            # DONE may only follow the server's go-ahead.
            started = self._protocol.wait_for_idle_response
            timeout = self._config.timeout_seconds
            await self._answer_to(_first_of(started, self._running, 2 * timeout))
            self._idling = False
            if not self._running.done():
                self._protocol.idle_done()
            elif self._running.result().result != "OK":
                self.can_idle = False
        await self._answer(self._running)
        self._running = None

    async def _ok(
        self, command: Coroutine[Any, Any, Any], failure: str, trouble: Trouble = Trouble.PROTOCOL
    ) -> Lines:
        response = await self._run(command)
        if response.result != "OK":
            raise ServerError(*self._refusal(response, failure, trouble))
        return list(response.lines)

    def _refusal(
        self, response: Any, failure: str, trouble: Trouble = Trouble.PROTOCOL
    ) -> tuple[Trouble, str]:
        words = self._words(response.lines[-1])
        return Trouble.THROTTLED if _BUSY.search(words) else trouble, f"{failure}: {words}"

    async def _run(self, command: Coroutine[Any, Any, Any]) -> Any:
        try:
            await self._finish_running()
        except BaseException:
            command.close()
            raise
        self._running = asyncio.create_task(command)
        return await self._answer(self._running)

    async def _answer_to(self, waiting: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(waiting)
        try:
            await self._answer(task)
        finally:
            task.cancel()

    async def _answer(self, future: "asyncio.Future[Any]") -> Any:
        """The timeout counts silence, so that a large message can cross a slow line."""
        timeout, asked = self._config.timeout_seconds, time.monotonic()
        while not future.done():
            self._check_connected()
            heard = min(max(asked, self._protocol.last_heard), asked + _TRICKLE_TIMEOUTS * timeout)
            left = heard + timeout - time.monotonic()
            if left <= 0:
                raise TimeoutError
            await asyncio.wait(
                [future, self._protocol.lost], timeout=left, return_when=asyncio.FIRST_COMPLETED
            )
        return future.result()

    def _check_connected(self) -> None:
        if self._protocol.lost.done():
            farewell = self._words(self._protocol.farewell)
            message = f"it hung up: {farewell}" if farewell else "the connection was lost"
            raise ServerError(Trouble.DROPPED, message)

    def _words(self, line: bytes) -> str:
        return presentable(line.decode(errors="replace"), self._config.user, self._secret)


async def _first_of(
    waiting: Callable[[], Coroutine[Any, Any, Any]], other: "asyncio.Future[Any]", seconds: float
) -> None:
    task = asyncio.create_task(waiting())
    try:
        await asyncio.wait([task, other], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
    finally:
        task.cancel()


def _folder_argument(name: str) -> str:
    """Quoted, in the modified UTF-7 of RFC 3501."""

    def shifted(run: re.Match[str]) -> str:
        encoded = base64.b64encode(run[0].encode("utf-16-be"), b"+,")
        return f"&{encoded.decode().rstrip('=')}-"

    return str(aioimaplib.quoted(re.sub(r"[^ -~]+", shifted, name.replace("&", "&-"))))


def _unquoted(word: bytes) -> bytes:
    return re.sub(rb"\\(.)", rb"\1", word[1:-1]) if word.startswith(b'"') else word


def _folder_name(listed: str) -> str:
    """From modified UTF-7."""

    def unshifted(run: re.Match[str]) -> str:
        return f"+{run[1].replace(',', '/')}-".encode().decode("utf-7") if run[1] else "&"

    return re.sub(r"&([A-Za-z0-9+,]*)-", unshifted, listed)
