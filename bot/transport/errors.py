"""What can go wrong with a mail server. No message here holds a secret or a message body."""

import enum


class Trouble(enum.Enum):
    UNREACHABLE = enum.auto()
    SILENT = enum.auto()
    DROPPED = enum.auto()
    CA_FILE = enum.auto()
    AUTHORITY = enum.auto()
    CERTIFICATE = enum.auto()
    NO_TLS = enum.auto()
    SECRET = enum.auto()
    LOGIN = enum.auto()
    NO_LOGIN = enum.auto()
    FOLDER = enum.auto()
    SENDER = enum.auto()
    ACCOUNT = enum.auto()
    THROTTLED = enum.auto()
    PROTOCOL = enum.auto()


class ServerError(Exception):
    """A server cannot be used just now. The connection is closed; the next call opens another."""

    def __init__(self, trouble: Trouble, message: str) -> None:
        super().__init__(message)
        self.trouble = trouble


class ImapError(ServerError):
    """The mailbox could not be read. Back off, then fetch again from the same cursor."""


class FetchRefused(ServerError):
    """The IMAP server refused a FETCH. The session can still be used."""


class SmtpUnavailable(ServerError):
    """Down, throttled, or refusing the login or the sender: no other message would do better."""


class AccountRefused(SmtpUnavailable):
    """A message was refused in words that concern the account, though others may yet go."""


class ListenerError(ServerError):
    """The listener could not take its port."""


class MessageError(Exception):
    """The server works but did not take this message. Go on to the next."""

    def __init__(self, code: int, reply: str) -> None:
        super().__init__(f"{code} {reply}")
        self.code = code


class MessageDeferred(MessageError):
    """Try this message later (4xx), as with greylisting."""


class MessageRefused(MessageError):
    """This message was refused for good (5xx)."""
