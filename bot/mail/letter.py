"""A message as the rest of the bot sees it. Everything in it is a claim until proved."""

from dataclasses import dataclass
from typing import Literal

Role = Literal["own", "quoted", "attribution", "tail"]
Nature = Literal["personal", "automatic", "bounce", "digest", "notice", "spoonbot"]


@dataclass(frozen=True, slots=True)
class Line:
    """One line of the body, numbered from 1, with its quote marks removed.

    "own" is what the sender wrote. "quoted" is someone else's, or earlier, text, `depth` levels
    down. "attribution" introduces a quote. "tail" is a signature, an advert or a list footer.
    """

    number: int
    text: str
    role: Role = "own"
    depth: int = 0


@dataclass(frozen=True, slots=True)
class Letter:
    """Addresses are in lower case. `author` is None when it cannot be told.

    `subject` has lost its list tags and "Re:"; `inherited_subject` says that it had a "Re:" or
    "Fwd:". `lists` holds the posting address and List-Id of the list that delivered this copy.
    `fingerprint` is the same for two copies of one message, whatever route each took. So is
    `variant`, which tells apart messages that have the same words and reuse a Message-ID.
    `addressed` is To and Cc; `recipients` adds Delivered-To and the like. `references` has the
    message answered first, then its ancestors, newest first. `unread` names the attachments that
    are not text. `replies_go_to` is whom a plain reply reaches. `from_junk` says that the bot's
    provider filed it as junk. `linked_tokens` stand in the bot's links, anywhere in the message.
    """

    lines: tuple[Line, ...]
    subject: str = ""
    inherited_subject: bool = False
    raw_subject: str = ""
    author: str | None = None
    author_name: str = ""
    message_id: str | None = None
    references: tuple[str, ...] = ()
    recipients: tuple[str, ...] = ()
    lists: tuple[str, ...] = ()
    nature: Nature = "personal"
    bounced: tuple[str, ...] = ()
    fingerprint: str = ""
    addressed: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    variant: str = ""
    replies_go_to: tuple[str, ...] = ()
    from_junk: bool = False
    linked_tokens: tuple[str, ...] = ()
