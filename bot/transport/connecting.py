"""What the IMAP and SMTP clients share: TLS, and putting a failure into words."""

import asyncio
import base64
import functools
import os
import socket
import ssl

from bot.config import Account
from bot.transport.errors import ServerError, Trouble

# OpenSSL's codes for what only strict checking refuses, which Python does from 3.13 on: no key
# identifiers, basic constraints that are not critical, and no key usage.
_INCOMPLETE_AUTHORITY = frozenset({81, 85, 86, 89, 92})


def tls_context(account: Account) -> ssl.SSLContext:
    if account.ca_file is None:
        return _system_context()
    try:
        return ssl.create_default_context(cafile=account.ca_file)
    except OSError as error:
        cause = "it holds no PEM certificate" if isinstance(error, ssl.SSLError) else error.strerror
        raise ServerError(
            Trouble.CA_FILE, f"cannot use {account.table}.ca_file {account.ca_file}: {cause}"
        ) from None


@functools.cache
def _system_context() -> ssl.SSLContext:
    return ssl.create_default_context()


def hang_up(transport: asyncio.BaseTransport | None) -> None:
    """Close without waiting for the other end, which may never answer."""
    # Early releases of Python 3.11 raise on aborting a TLS transport that is already closing.
    if isinstance(transport, asyncio.WriteTransport) and not transport.is_closing():
        transport.abort()


def diagnose(error: BaseException) -> tuple[Trouble, str]:
    """The kind of a failure and its cause, looking through the libraries' own wrappers."""
    if isinstance(error, ServerError):
        return error.trouble, str(error)
    if isinstance(error, TimeoutError):
        return Trouble.SILENT, "it did not answer in time"
    while isinstance(error.__cause__, OSError):
        error = error.__cause__
    match error:
        case ssl.SSLCertVerificationError() if error.verify_code in _INCOMPLETE_AUTHORITY:
            return Trouble.AUTHORITY, f"its certificate is not trusted ({error.verify_message})"
        case ssl.SSLCertVerificationError():
            return Trouble.CERTIFICATE, f"its certificate is not trusted ({error.verify_message})"
        case ssl.SSLError() if not isinstance(error, ssl.SSLEOFError):
            return Trouble.NO_TLS, f"TLS failed ({error.reason})"
        case socket.gaierror():
            return Trouble.UNREACHABLE, f"its name cannot be looked up ({error.strerror})"
        case ConnectionRefusedError():
            return Trouble.UNREACHABLE, "the connection was refused"
        case ConnectionError() | ssl.SSLEOFError():
            return Trouble.DROPPED, "the connection was lost"
        case OSError():
            return Trouble.UNREACHABLE, os.strerror(error.errno) if error.errno else str(error)
    # A library's own text may quote the conversation, and so a password or a move.
    return Trouble.PROTOCOL, f"its answer made no sense ({type(error).__name__})"


def presentable(reply: str, user: str | None, secret: str | None) -> str:
    """A server's words on one short line, without the secret, which some servers echo."""
    if secret:
        for sent in (secret, f"\0{user}\0{secret}", f"user={user}\1auth=Bearer {secret}\1\1"):
            reply = reply.replace(base64.b64encode(sent.encode()).decode(), "***")
        escaped = secret.replace("\\", "\\\\").replace('"', '\\"')
        reply = reply.replace(escaped, "***").replace(secret, "***")
    return " ".join("".join(c if c.isprintable() else " " for c in reply).split())[:400]
