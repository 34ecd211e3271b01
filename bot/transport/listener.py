"""Taking mail straight from the operator's mail server, by SMTP or LMTP. Never a relay."""

import asyncio
import contextlib
import logging
import os
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any
from weakref import WeakSet

from aiosmtpd.lmtp import LMTP
from aiosmtpd.smtp import SMTP, Envelope, Session, syntax

from bot.config import ListenerConfig
from bot.transport.connecting import hang_up
from bot.transport.errors import ListenerError, Trouble

log = logging.getLogger(__name__)
# Below ERROR, aiosmtpd logs bodies, and plus-addresses with their tokens.
logging.getLogger("mail.log").setLevel(logging.ERROR)

IDENT = "spoonbot"

Store = Callable[[bytes], Awaitable[object]]


def is_addressed_to(address: str, recipient: str) -> bool:
    """Whether `recipient` is `address` or one of its plus-addresses."""
    local, _, domain = address.lower().rpartition("@")
    their_local, _, their_domain = recipient.lower().rpartition("@")
    return their_domain == domain and (their_local == local or their_local.startswith(local + "+"))


class LongLineSMTP(SMTP):
    # Real mail breaks the limit of 1,000 characters, and must not bounce for it.
    line_length_limit = 2**25


class _PerRecipientLMTP(LongLineSMTP, LMTP):
    """LMTP owes a reply to DATA for each recipient; aiosmtpd gives only one."""

    _recipients = 0
    _replies_owed = 0

    @syntax("DATA")
    async def smtp_DATA(self, arg: str) -> None:
        self._recipients = len(self.envelope.rcpt_tos) if self.envelope else 0
        await super().smtp_DATA(arg)

    async def push(self, status: Any) -> None:
        replies, self._replies_owed = self._replies_owed or 1, 0
        for _ in range(replies):
            await super().push(status)
        if status[:3] == "354":
            self._replies_owed = self._recipients


class _Intake:
    def __init__(self, address: str, store: Store) -> None:
        self._address = address
        self._store = store
        self.storing: set[asyncio.Task[str]] = set()

    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        if not is_addressed_to(self._address, address):
            return f"550 5.1.1 Only mail for {self._address} is taken here"
        envelope.rcpt_tos.append(address)
        return "250 2.1.5 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        task = asyncio.create_task(self._keep(_delivered(envelope)))
        self.storing.add(task)
        task.add_done_callback(self.storing.discard)
        # A client that hangs up cancels this handler, which must not interrupt the store.
        return await asyncio.shield(task)

    async def handle_exception(self, error: Exception) -> str:
        log.warning("A conversation with the listener failed (%s)", type(error).__name__)
        return "451 4.3.0 Try again later"

    async def _keep(self, raw: bytes) -> str:
        try:
            await self._store(raw)
        except Exception as error:
            # A database error's text quotes the message.
            log.error("Could not store a message (%s); its sender will retry", type(error).__name__)
            return "451 4.3.0 Could not store the message; try again later"
        return "250 2.0.0 Stored"


def _delivered(envelope: Envelope) -> bytes:
    """The message with its envelope on top, as a mailbox would hold it."""
    sender = (envelope.mail_from or "").strip("<>")
    lines = [f"Return-Path: <{sender}>", *(f"Delivered-To: {to}" for to in envelope.rcpt_tos)]
    headers = "".join("".join(filter(str.isprintable, line)) + "\r\n" for line in lines)
    return headers.encode() + (envelope.original_content or b"")


@contextlib.asynccontextmanager
async def listen(
    config: ListenerConfig, address: str, store: Store, max_bytes: int
) -> AsyncIterator[int]:
    """Serve on the running loop, and yield the port. Raises ListenerError if it is taken.

    A message is acknowledged only once `await store(raw)` has returned; if that raises, the client
    is told to retry. One over `max_bytes` is refused, so its sender gets a bounce.
    """
    intake = _Intake(address, store)
    protocol = _PerRecipientLMTP if config.protocol == "lmtp" else LongLineSMTP

    def converse() -> SMTP:
        return protocol(
            intake,
            data_size_limit=max_bytes,
            enable_SMTPUTF8=True,
            hostname=address.rpartition("@")[2],
            ident=IDENT,
        )

    async with serve(converse, config.host, config.port) as port:
        try:
            yield port
        finally:
            if intake.storing:
                await asyncio.wait(intake.storing)
                await asyncio.sleep(0)  # Let the replies out.


@contextlib.asynccontextmanager
async def serve(
    converse: Callable[[], SMTP], host: str, port: int, tls: ssl.SSLContext | None = None
) -> AsyncIterator[int]:
    """Run an aiosmtpd server on this loop, yield its port, and hang up at the end."""
    conversations: WeakSet[SMTP] = WeakSet()

    def accept() -> SMTP:
        conversations.add(conversation := converse())
        return conversation

    try:
        server = await asyncio.get_running_loop().create_server(accept, host, port, ssl=tls)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else str(error)
        raise ListenerError(
            Trouble.UNREACHABLE, f"Cannot listen on {host}:{port}: {cause}"
        ) from None
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()
        for conversation in list(conversations):
            hang_up(conversation.transport)
        await asyncio.sleep(0)
