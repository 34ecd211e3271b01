"""Sending, one recipient at a time, over a connection that is kept open."""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator
from typing import Self

import aiosmtplib
from aiosmtplib import SMTPResponseException

from bot.config import SmtpConfig
from bot.transport.connecting import diagnose, hang_up, presentable, tls_context
from bot.transport.credentials import read_secret
from bot.transport.errors import (
    MessageDeferred,
    MessageError,
    MessageRefused,
    ServerError,
    SmtpUnavailable,
    Trouble,
)

# Servers often put off these objections until RCPT or DATA, though they concern every message.
_THROTTLED = re.compile(
    r"^(?:5\.4\.5|4\.7\.28)\b|SubmissionQuotaExceeded|(?:sending|submission) (?:limit|quota|rate)"
    r"|^(?!\d\.[12]\.).*(?:rate.?limit|too many messages|too much mail)",
    re.IGNORECASE,
)
_BAD_SENDER = re.compile(
    r"^5\.(?:1\.[78]|7\.60)\b|SendAsDenied|sender address rejected", re.IGNORECASE
)
_CLOSING, _LOGIN_NEEDED, _TOO_LARGE = 421, 530, 552


class Sender:
    """Connects when first used, and again after SmtpUnavailable. `address` is the envelope's."""

    def __init__(self, config: SmtpConfig, address: str) -> None:
        self._config = config
        self._address = address
        self._client: aiosmtplib.SMTP | None = None
        self._secret: str | None = None
        self._turn = asyncio.Lock()
        self._broke_connection: int | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def send(self, recipient: str, raw: bytes) -> None:
        """Return once the server has taken the message.

        Raises SmtpUnavailable, MessageDeferred or MessageRefused. If the connection is lost at the
        last moment the message may have gone all the same, so a retry must keep its Message-ID.
        """
        if (
            not re.fullmatch(r'(?:"[^"]+"|[^\s<>@,"]+)@[^\s<>@,]+', recipient)
            or not recipient.isprintable()
        ):
            raise MessageRefused(553, "the recipient is not a mail address")
        async with self._conversation():
            client = await self._begin(recipient, raw)
            try:
                await client.rcpt(recipient, encoding="utf-8")
                await client.data(raw)
            except ValueError:
                raise MessageRefused(553, "the recipient is not a mail address") from None
            except (SMTPResponseException, OSError) as error:
                raise await self._verdict(client, error, hash((recipient, raw))) from None
            self._broke_connection = None

    async def verify(self) -> None:
        """Connect, log in and offer the sender's address, but send nothing."""
        async with self._conversation():
            client = await self._begin(self._address, b"")
            try:
                await client.rcpt(self._address)
            except SMTPResponseException as error:
                if problem := self._server_problem(error):
                    raise problem from None
            await client.rset()

    async def close(self) -> None:
        try:
            if self._client and not self._turn.locked():
                with contextlib.suppress(aiosmtplib.SMTPException, OSError):
                    await self._client.quit(timeout=1)
        finally:
            self._drop()

    @contextlib.asynccontextmanager
    async def _conversation(self) -> AsyncIterator[None]:
        async with self._turn:
            try:
                yield
            except MessageError:
                raise
            except Exception as error:
                self._drop()
                if isinstance(error, SMTPResponseException):
                    error = self._objection(error, Trouble.PROTOCOL, "it answered")
                trouble, cause = diagnose(error)
                where = f"SMTP server {self._config.host}:{self._config.port}"
                raise SmtpUnavailable(trouble, f"{where}: {cause}") from None
            except asyncio.CancelledError:
                self._drop()
                raise

    async def _begin(self, recipient: str, raw: bytes) -> aiosmtplib.SMTP:
        if self._client:
            # Servers tire of old connections. Nothing is sent yet, so starting again is safe.
            with contextlib.suppress(ServerError, OSError):
                return await self._offer(self._client, recipient, raw)
            self._drop()
        return await self._offer(await self._connect(), recipient, raw)

    async def _connect(self) -> aiosmtplib.SMTP:
        config = self._config
        secret = self._secret = await read_secret(config) if config.user else None
        client = self._client = aiosmtplib.SMTP(
            hostname=config.host,
            port=config.port,
            use_tls=config.security == "tls",
            start_tls=False,
            tls_context=None if config.security == "plain" else tls_context(config),
            local_hostname=self._address.rpartition("@")[2],  # The default asks DNS.
            timeout=config.timeout_seconds,
        )
        await client.connect()
        if config.security == "starttls":
            await client.ehlo()
            if not client.supports_extension("starttls"):
                raise ServerError(Trouble.NO_TLS, "it does not offer STARTTLS")
            await client.starttls()
        try:
            await client.ehlo()
        except aiosmtplib.SMTPHeloError:
            await client.helo()
        if config.user and secret:
            await self._log_in(client, config.user, secret)
        return client

    async def _log_in(self, client: aiosmtplib.SMTP, user: str, secret: str) -> None:
        oauth = self._config.uses_oauth
        wanted = {"xoauth2"} if oauth else {"plain", "login", "cram-md5"}
        if not wanted & set(client.server_auth_methods):
            offered = ", ".join(client.server_auth_methods).upper() or "none"
            kind = "XOAUTH2" if oauth else "password"
            raise ServerError(Trouble.NO_LOGIN, f"it offers no {kind} login (offered: {offered})")
        try:
            await (client.auth_xoauth2 if oauth else client.login)(user, secret)
        except SMTPResponseException as error:
            raise self._objection(error, Trouble.LOGIN, "it refused the login") from None

    async def _offer(self, client: aiosmtplib.SMTP, recipient: str, raw: bytes) -> aiosmtplib.SMTP:
        options = []
        if client.supports_extension("size"):
            options.append(f"SIZE={len(raw)}")
        if not raw.isascii() and client.supports_extension("8bitmime"):
            options.append("BODY=8BITMIME")
        if not recipient.isascii():
            if not client.supports_extension("smtputf8"):
                raise MessageRefused(553, "the server cannot send to non-ASCII addresses")
            options.append("SMTPUTF8")
        try:
            await client.mail(self._address, options=options)
        except SMTPResponseException as error:
            problem = self._server_problem(error)
            if error.code == _TOO_LARGE and not problem:
                raise MessageRefused(error.code, self._words(error)) from None
            raise problem or self._objection(
                error, Trouble.SENDER, f"it refused mail from {self._address}"
            ) from None
        return client

    async def _verdict(self, client: aiosmtplib.SMTP, error: Exception, message: int) -> Exception:
        """Whose fault a failure at RCPT or DATA is: the server's, or this message's."""
        if isinstance(error, SMTPResponseException) and error.code != _CLOSING:
            if problem := self._server_problem(error):
                return problem
            try:
                await client.rset()
            except (aiosmtplib.SMTPException, OSError):
                self._drop()
            kind = MessageRefused if 500 <= error.code < 600 else MessageDeferred
            return kind(error.code, self._words(error))
        if self._broke_connection != message:
            self._broke_connection = message
            return error
        # The server hangs up on this very message, which must not hold up the rest.
        self._drop()
        return MessageDeferred(_CLOSING, "the server keeps breaking off at this message")

    def _server_problem(self, error: SMTPResponseException) -> ServerError | None:
        words = self._words(error)
        if error.code == _CLOSING or _THROTTLED.search(words):
            return self._objection(error, Trouble.THROTTLED, "it is holding mail back")
        if error.code == _LOGIN_NEEDED:
            trouble = Trouble.NO_TLS if "STARTTLS" in words.upper() else Trouble.LOGIN
            return self._objection(error, trouble, "it answered")
        if error.code >= 500 and _BAD_SENDER.search(words):
            return self._objection(error, Trouble.SENDER, f"it refused mail from {self._address}")
        return None

    def _objection(self, error: SMTPResponseException, trouble: Trouble, what: str) -> ServerError:
        trouble = Trouble.THROTTLED if 400 <= error.code < 500 else trouble
        return ServerError(trouble, f"{what}: {error.code} {self._words(error)}")

    def _words(self, error: SMTPResponseException) -> str:
        return presentable(error.message, self._config.user, self._secret)

    def _drop(self) -> None:
        client, self._client = self._client, None
        if client:
            hang_up(client.transport)
            client.close()
