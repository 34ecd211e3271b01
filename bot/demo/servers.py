"""A mail system on loopback: the bot's IMAP mailbox, and an SMTP server with mailing lists."""

import asyncio
import contextlib
import secrets
import ssl
from argparse import Namespace
from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email import message_from_bytes, policy
from email.message import EmailMessage

from aiosmtpd.smtp import SMTP, Envelope, Session
from proxyprotocol.sock import SocketInfoLocal
from pymap.backend.dict import DictBackend
from pymap.backend.dict.mailbox import MailboxData
from pymap.concurrent import Subsystem
from pymap.imap import IMAPServer
from pymap.parsing.message import AppendMessage
from pysasl.hashing import Cleartext

from bot.transport.listener import LongLineSMTP, is_addressed_to, serve

HOST = "127.0.0.1"
_AS_SENT = policy.SMTP.clone(refold_source="none")


@dataclass(frozen=True)
class ImapServer:
    port: int
    user: str
    password: str
    _inbox: MailboxData

    async def append(self, raw: bytes, arrived: datetime | None = None) -> None:
        """Put a message in the inbox, with `arrived` (by default, now) as its INTERNALDATE."""
        await self._inbox.append(AppendMessage(raw, arrived or datetime.now(UTC)), recent=True)

    def settings(self, password_env: str) -> dict[str, object]:
        """The [imap] table for this server. The caller puts `password` in that variable."""
        return {
            "host": HOST,
            "port": self.port,
            "security": "plain",
            "user": self.user,
            "password_env": password_env,
        }


@contextlib.asynccontextmanager
async def imap_server(user: str = "spoonbot@example.org") -> AsyncIterator[ImapServer]:
    """pymap, in memory, with one user."""
    password = secrets.token_urlsafe()
    backend, config = await DictBackend.init(
        Namespace(
            host=HOST,
            port=0,
            debug=False,
            cert=None,
            key=None,
            tls=False,
            proxy_protocol=None,
            demo_data=False,
            demo_user=user,
            demo_password=password,
        ),
        hash_context=Cleartext(),
        cpu_subsystem=Subsystem.for_asyncio(),
        ssl_context=ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER),
        invalid_user_sleep=0,
    )
    async with backend.login.demo_user_identity.new_session() as session:
        inbox = await session.mailbox_set.get_mailbox("INBOX")
    converse = IMAPServer(backend.login, config)
    clients: dict[asyncio.StreamWriter, asyncio.Task[None]] = {}

    async def attend(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            with contextlib.suppress(ConnectionError):
                await converse(reader, writer, SocketInfoLocal(writer))
        finally:
            del clients[writer]

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        clients[writer] = asyncio.create_task(attend(reader, writer))

    server = await asyncio.start_server(accept, HOST, 0)
    try:
        yield ImapServer(server.sockets[0].getsockname()[1], user, password, inbox)
    finally:
        server.close()
        for writer in clients:
            writer.transport.abort()
        if clients:
            await asyncio.wait(clients.values(), timeout=1)


@dataclass
class MailingList:
    """Changes a post as Mailman does by default. Anyone may post."""

    address: str
    name: str
    subscribers: list[str] = field(default_factory=list)

    def helper(self, role: str) -> str:
        return self.address.replace("@", f"-{role}@")

    def distributed(self, raw: bytes) -> bytes:
        post = message_from_bytes(raw, policy=_AS_SENT)
        subject = str(post["Subject"] or "(no subject)")
        prefix = f"[{self.name}]"
        headers = {
            "Subject": subject if prefix in subject else f"{prefix} {subject}",
            "Precedence": "list",
            "List-Id": f"<{self.address.replace('@', '.')}>",
            "List-Post": f"<mailto:{self.address}>",
            "List-Unsubscribe": f"<mailto:{self.helper('leave')}>",
        }
        for name, value in headers.items():
            del post[name]
            post[name] = value
        self._add_footer(post)
        return post.as_bytes()

    def _add_footer(self, post: EmailMessage) -> None:
        footer = (
            f"{'_' * 47}\n{self.name} mailing list -- {self.address}\n"
            f"To unsubscribe send an email to {self.helper('leave')}\n"
        )
        body = post.get_payload(decode=True)
        plain = post.get_content_type() == "text/plain" and not post.get_param("format")
        if plain and isinstance(body, bytes):
            with contextlib.suppress(LookupError, UnicodeError):
                text = body.decode(post.get_content_charset("utf-8"))
                text = text.replace("\r\n", "\n").removesuffix("\n")
                post.set_content(f"{text}\n{footer}")
                return
        post.add_attachment(footer, disposition="inline")


class MailSystem:
    """Takes mail for anyone and sends none onward: `on_delivery` gets each recipient and message.

    A post is given once as it reaches the list, then once for each subscriber.
    """

    def __init__(
        self,
        mailbox: ImapServer,
        lists: Iterable[MailingList],
        clock: Callable[[], datetime],
        on_delivery: Callable[[str, bytes], object],
    ) -> None:
        self.port = 0
        self.lists = {each.address.lower(): each for each in lists}
        self._mailbox = mailbox
        self._clock = clock
        self._on_delivery = on_delivery

    def settings(self) -> dict[str, object]:
        """The [smtp] table for this server."""
        return {"host": HOST, "port": self.port, "security": "plain"}

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        raw = envelope.original_content or b""
        for recipient in envelope.rcpt_tos:
            await self._deliver(recipient, raw)
            if target := self.lists.get(recipient.lower()):
                post = target.distributed(raw)
                for subscriber in list(target.subscribers):
                    await self._deliver(subscriber, post)
        return "250 OK"

    async def _deliver(self, recipient: str, raw: bytes) -> None:
        if is_addressed_to(self._mailbox.user, recipient):
            await self._mailbox.append(raw, self._clock())
        self._on_delivery(recipient, raw)


@contextlib.asynccontextmanager
async def mail_system(
    mailbox: ImapServer,
    lists: Iterable[MailingList],
    clock: Callable[[], datetime],
    on_delivery: Callable[[str, bytes], object],
) -> AsyncIterator[MailSystem]:
    """Mail for `mailbox.user`, the bot, goes into that mailbox, dated by `clock`."""
    system = MailSystem(mailbox, lists, clock, on_delivery)

    def converse() -> SMTP:
        return LongLineSMTP(system, hostname="mail.example.org", enable_SMTPUTF8=True)

    async with serve(converse, HOST, 0) as system.port:
        yield system
