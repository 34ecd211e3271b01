"""An SMTP server that keeps what it is sent, and refuses what it is told to. It has a thread."""

import asyncio
import base64
import contextlib
import time
from dataclasses import dataclass
from email import message_from_bytes, policy

from aiosmtpd.smtp import AuthResult

from bot.transport.listener import LongLineSMTP, serve
from tests.servers.local import HOST, Certificate, in_thread, scratch_folder, wait_until

USER = "spoonbot@example.org"
DROP, HANG = "drop", "hang"


@dataclass(frozen=True)
class Received:
    sender: str
    recipients: list[str]
    raw: bytes
    at: float  # time.monotonic()

    @property
    def message(self):
        return message_from_bytes(self.raw, policy=policy.default)


@dataclass
class _Refusal:
    stage: str
    reply: str
    to: str | None
    times: float


class Sink:
    def __init__(self, security, password, token, certificate):
        self.port = 0
        self.received = []
        self.unacknowledged = []  # places in `received` of those that were refused at KEPT
        self.connections = 0
        self.delay_after_data = 0.0  # seconds between keeping a message and saying so
        self.password = password
        self.token = token
        self.certificate = certificate
        self.ca_file = certificate.ca_file
        self._security = security
        self._context = certificate.server_context()
        self._refusals = []

    def settings(self, **changes):
        """The [smtp] table. A change to None removes that key."""
        table = {"host": HOST, "port": self.port, "security": self._security}
        if self._security != "plain":
            table["ca_file"] = str(self.ca_file)
        if self.password:
            table |= {"user": USER, "password_command": ["echo", self.password]}
        elif self.token:
            table |= {"user": USER, "token_command": ["echo", self.token]}
        return {key: value for key, value in (table | changes).items() if value is not None}

    def refuse(self, stage, reply, *, to=None, times=float("inf")):
        """Answer `reply` (or DROP, or HANG) at MAIL, RCPT or DATA; or at KEPT, after keeping it."""
        self._refusals.append(_Refusal(stage, reply, to, times))

    def relent(self):
        self._refusals = []

    def refusals_left(self):
        return sum(refusal.times for refusal in self._refusals)

    def to(self, address):
        return [each for each in self.received if address in each.recipients]

    def wait_for(self, count, seconds=20):
        wait_until(lambda: len(self.received) >= count, f"{count} messages", seconds)
        return list(self.received)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if (self.password or self.token) and not session.authenticated:
            return "530 5.7.0 Authentication required"
        if refusal := await self._scripted("MAIL", server, []):
            return refusal
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if refusal := await self._scripted("RCPT", server, [address]):
            return refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        to = envelope.rcpt_tos
        if refusal := await self._scripted("DATA", server, to):
            return refusal
        self.received.append(Received(envelope.mail_from, to, envelope.content, time.monotonic()))
        await asyncio.sleep(self.delay_after_data)
        return await self._scripted("KEPT", server, to) or "250 OK"

    async def auth_XOAUTH2(self, server, arguments):
        expected = f"user={USER}\1auth=Bearer {self.token}\1\1".encode()
        if self.token and base64.b64decode(arguments[1]) == expected:
            return AuthResult(success=True)
        await server.challenge_auth('{"status":"401"}')
        return AuthResult(success=False, handled=False)

    def _check_password(self, server, session, envelope, mechanism, given):
        right = (given.login.decode(), given.password.decode()) == (USER, self.password)
        return AuthResult(success=right, handled=False)

    async def _scripted(self, stage, server, recipients):
        for refusal in self._refusals:
            if refusal.stage == stage and refusal.times and refusal.to in (None, *recipients):
                refusal.times -= 1
                if stage == "KEPT":
                    self.unacknowledged.append(len(self.received) - 1)
                if refusal.reply == DROP:
                    server.transport.abort()
                if refusal.reply in (DROP, HANG):
                    await asyncio.Event().wait()
                return refusal.reply
        return None

    def _converse(self, options):
        self.connections += 1
        starttls = self._security == "starttls"
        login = bool(self.password or self.token)
        excluded = [] if self.password else ["PLAIN", "LOGIN"]
        return LongLineSMTP(
            self,
            hostname="sink.example.org",
            tls_context=self._context if starttls else None,
            require_starttls=starttls,
            authenticator=self._check_password,
            auth_require_tls=starttls or not login,
            auth_exclude_mechanism=excluded + ([] if self.token else ["XOAUTH2"]),
            **{"enable_SMTPUTF8": True, **options},
        )


@contextlib.contextmanager
def smtp_sink(security="plain", *, password=None, token=None, port=0, name=HOST, **options):
    """`name` is the one in its certificate; `options` go to aiosmtpd's SMTP."""
    with scratch_folder("sink-") as folder:
        sink = Sink(security, password, token, Certificate(folder, name))
        context = sink._context if security == "tls" else None
        server = serve(lambda: sink._converse(options), HOST, port, context)
        with in_thread(server) as (sink.port, _):
            yield sink
