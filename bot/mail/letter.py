"""A message as the rest of the bot sees it. Everything in it is a claim until proved."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class Line:
    """One line of the body, numbered from 1, with its quote marks removed.

    "own" is what the sender wrote. "quoted" is someone else's, or earlier, text, `depth` levels
    down. "attribution" introduces a quote. "tail" is a signature, an advert or a list footer.
    """

    number: int
    text: str
    role: Literal["own", "quoted", "attribution", "tail"] = "own"
    depth: int = 0


@dataclass(frozen=True, slots=True)
class Letter:
    """Addresses are in lower case. `author` is None when it cannot be told.

    `subject` has lost its list tags and "Re:"; `inherited_subject` says that it had a "Re:" or
    "Fwd:". `lists` holds the posting address and List-Id of the list that delivered this copy.
    `fingerprint` is the same for two copies of one message, whatever route each took.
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
    nature: Literal["personal", "automatic", "bounce", "digest", "notice", "spoonbot"] = "personal"
    bounced: tuple[str, ...] = ()
    fingerprint: str = ""
