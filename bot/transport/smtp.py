"""Sending, one recipient at a time, over a connection that is kept open."""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator, Sequence
from typing import Self

import aiosmtplib
from aiosmtplib import SMTPResponseException

from bot.config import SmtpConfig
from bot.transport.connecting import diagnose, hang_up, presentable, tls_context
from bot.transport.credentials import read_secret
from bot.transport.errors import (
    AccountRefused,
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
    r"|^(?!\d\.[12]\.|.*recipient address rejected)"
    r".*(?:rate.?limit|too many messages|too much mail)",
    re.IGNORECASE,
)
_BAD_SENDER = re.compile(
    r"^5\.(?:1\.[78]|7\.60)\b|SendAsDenied|sender address rejected", re.IGNORECASE
)
# Enhanced status codes (RFC 3463) for a bad address, a full mailbox, and a message's size or form.
_ABOUT_THE_MESSAGE = re.compile(
    r"^5\.(?:1\.|2\.[123]\b|3\.4\b|6\.)|recipient address rejected", re.IGNORECASE
)
_ABOUT_THE_ACCOUNT = re.compile(
    r"OutboundSpam|\brelay(?:ing)?\b|not verified|unverified|verified sender|\bsuspended\b"
    r"|sending (?:is )?(?:paused|disabled)|\bsender\b.*\b(?:blocked|denied|not allowed)",
    re.IGNORECASE,
)
_POLICY_CODE = re.compile(r"^5\.7\.")
# RFC 5321 gives a server this long after the final dot. To give up sooner would send a second copy.
FINAL_REPLY_SECONDS = 600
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
        self._last_refused: tuple[str, int] | None = None  # a recipient, and the reply's code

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
            patience = max(self._config.timeout_seconds, FINAL_REPLY_SECONDS)
            try:
                await client.rcpt(recipient, encoding="utf-8")
                await client.data(raw, timeout=patience)
            except ValueError:
                raise MessageRefused(553, "the recipient is not a mail address") from None
            except (SMTPResponseException, OSError) as error:
                raise await self._verdict(client, error, recipient, raw) from None
            self._broke_connection = self._last_refused = None

    async def verify(self, recipients: Sequence[str] = ()) -> None:
        """Connect, log in and offer addresses, but send nothing."""
        async with self._conversation():
            client = await self._begin(self._address, b"")
            for recipient in (self._address, *recipients):
                try:
                    await client.rcpt(recipient)
                except SMTPResponseException as error:
                    problem = self._server_problem(error) or self._account_problem(error, recipient)
                    if problem:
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
                kind = AccountRefused if isinstance(error, AccountRefused) else SmtpUnavailable
                raise kind(trouble, f"{where}: {cause}") from None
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

    async def _verdict(
        self, client: aiosmtplib.SMTP, error: Exception, recipient: str, raw: bytes
    ) -> Exception:
        """Whose fault a failure at RCPT or DATA is: the server's, or this message's."""
        if isinstance(error, SMTPResponseException) and error.code != _CLOSING:
            if problem := self._server_problem(error) or self._account_problem(error, recipient):
                return problem
            try:
                await client.rset()
            except (aiosmtplib.SMTPException, OSError):
                self._drop()
            kind = MessageRefused if 500 <= error.code < 600 else MessageDeferred
            return kind(error.code, self._words(error))
        message = hash((recipient, raw))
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

    def _account_problem(self, error: SMTPResponseException, recipient: str) -> ServerError | None:
        """A 5xx is the account's if it says so, or if it meets two recipients in a row."""
        words = self._words(error)
        if error.code < 500 or error.code == _TOO_LARGE or _ABOUT_THE_MESSAGE.search(words):
            return None
        last, self._last_refused = self._last_refused, (recipient, error.code)
        after_data = isinstance(error, aiosmtplib.SMTPDataError)
        repeated = after_data and last and last[0] != recipient and last[1] == error.code
        unseen = not after_data and _POLICY_CODE.search(words)  # It cannot be for the content.
        if repeated or unseen or _ABOUT_THE_ACCOUNT.search(words):
            self._last_refused = last if repeated else None
            return AccountRefused(Trouble.ACCOUNT, f"it will not send mail: {error.code} {words}")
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
