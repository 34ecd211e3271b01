"""An outgoing message as bytes. The same Outgoing always gives the same bytes."""

import hashlib
import re
from dataclasses import dataclass
from datetime import datetime
from email.header import Header
from email.headerregistry import HeaderRegistry
from email.message import MIMEPart
from email.policy import EmailPolicy
from email.utils import format_datetime, quote
from functools import lru_cache
from typing import Literal

from bot.mail.fields import with_ascii_domain

LONGEST_LINE = 998
MAX_SUBJECT = 400
MAX_NAME = 200
MAX_REFERENCES = 20


class _Headers(HeaderRegistry):
    """`email` makes a class for each header that it parses, and our parts have the same few."""

    __getitem__ = lru_cache(HeaderRegistry.__getitem__)
    __call__ = lru_cache(HeaderRegistry.__call__)


class _PartPolicy(EmailPolicy):
    """`email` also folds those few headers afresh for each message."""

    fold_binary = lru_cache(EmailPolicy.fold_binary)


_POLICY = _PartPolicy(
    linesep="\r\n", cte_type="7bit", refold_source="none", header_factory=_Headers()
)
_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~.\-\u00a1-\ud7ff]+"
_ADDRESS = re.compile(rf'(?:{_ATOM}|"[ !#-\[\]-~]+")@(?:[\w.\-]+|\[[\w.:]+\])')
_MESSAGE_ID = re.compile(r"<?([!-;=?-~]{1,900})>?")
_MEDIA_TYPE = re.compile(r"[\w.+\-]+/[\w.+\-]+", re.ASCII)
_PLAIN_NAME = re.compile(r"[\w \-]+", re.ASCII)


@dataclass(frozen=True, slots=True)
class Attachment:
    """With a `content_id` it is an inline image, which the HTML shows as `cid:<content_id>`."""

    filename: str
    content_type: str
    data: bytes
    content_id: str | None = None


@dataclass(frozen=True, slots=True)
class Outgoing:
    """`to` is one address or several. Message ids may come with or without their brackets.

    `references` is oldest first. `automatic` defaults to "replied" if there is an `in_reply_to`;
    "unmarked" is for list posts, since Sympa drops those that say that they are automatic.
    """

    sender: str
    sender_name: str
    to: str | tuple[str, ...]
    subject: str
    text: str
    message_id: str
    date: datetime
    html: str | None = None
    in_reply_to: str | None = None
    references: tuple[str, ...] = ()
    reply_to: str | None = None
    automatic: Literal["replied", "generated", "unmarked"] | None = None
    attachments: tuple[Attachment, ...] = ()


def compose(outgoing: Outgoing) -> bytes:
    """Raises ValueError for an address, message id or media type that no header can carry."""
    to = (outgoing.to,) if isinstance(outgoing.to, str) else outgoing.to
    if not to:
        raise ValueError("a message needs at least one recipient")
    automatic = outgoing.automatic or ("replied" if outgoing.in_reply_to else "generated")
    # Not set on the message, which would decode a player's "=?...?=" and encode a long id.
    fields = [
        f"From: {_mailbox(outgoing.sender_name, outgoing.sender)}",
        "To: " + ",\r\n ".join(map(_address, to)),
        f"Subject: {_folded('Subject', _one_line(outgoing.subject, MAX_SUBJECT))}",
        f"Date: {format_datetime(outgoing.date)}",
        f"Message-ID: {_own_id(outgoing.message_id)}",
        *_threading(outgoing),
        *([] if automatic == "unmarked" else [f"Auto-Submitted: auto-{automatic}"]),
        "X-Auto-Response-Suppress: OOF, AutoReply",  # "All" would hide bounces too.
        "X-Spoonbot: 1",
        "MIME-Version: 1.0",
    ]
    if outgoing.reply_to:
        fields.insert(2, f"Reply-To: {_address(outgoing.reply_to)}")
    return "\r\n".join(fields).encode() + b"\r\n" + _content(outgoing).as_bytes()


def _one_line(text: str, most: int) -> str:
    text = _BREAKS.sub(" ", text.encode(errors="replace").decode()).strip()
    return text if len(text) <= most else text[: most - 3] + "..."


def _needs_encoding(text: str) -> bool:
    """Left bare, a player's "=?...?=" would be decoded by the recipient's client."""
    return not text.isascii() or "=?" in text


@lru_cache
def _folded(name: str, text: str) -> str:
    charset = "utf-8" if _needs_encoding(text) else "ascii"
    return Header(text, charset, 76, name).encode(splitchars=" ", linesep="\r\n").lstrip()


@lru_cache
def _mailbox(name: str, address: str) -> str:
    name, address = _one_line(name, MAX_NAME), _address(address)
    if not name:
        return address
    if not _needs_encoding(name) and not _PLAIN_NAME.fullmatch(name):
        name = f'"{quote(name)}"'
    return f"{_folded('From', name)} <{address}>"


def _address(address: str) -> str:
    if len(address) > 320 or not address.isprintable() or not _ADDRESS.fullmatch(address):
        raise ValueError(f"{address!r} is not a mail address: write it as name@example.org")
    return with_ascii_domain(address)


def _own_id(identifier: str) -> str:
    if match := _MESSAGE_ID.fullmatch(identifier):
        return f"<{match[1]}>"
    raise ValueError(f"{identifier!r} is not a message id: write it as <unique@example.org>")


def _threading(outgoing: Outgoing) -> list[str]:
    """Other people wrote most of these ids, so a bad one is left out: the mail must still go.

    The message's own id comes last. Where a provider replaces Message-ID, replies still carry it.
    """
    parent = _MESSAGE_ID.fullmatch(outgoing.in_reply_to or "")
    matches = [*map(_MESSAGE_ID.fullmatch, outgoing.references), parent]
    earlier = (f"<{match[1]}>" for match in matches if match)
    chain = list(dict.fromkeys([*earlier, _own_id(outgoing.message_id)]))
    del chain[1 : 1 - MAX_REFERENCES]
    fields = [f"In-Reply-To: <{parent[1]}>"] if parent else []
    return [*fields, "References: " + "\r\n ".join(chain)]


def _content(outgoing: Outgoing) -> MIMEPart:
    content = _text("plain", outgoing.text)
    inline = [each for each in outgoing.attachments if each.content_id and outgoing.html]
    if outgoing.html:
        page = _text("html", outgoing.html)
        if inline:
            images = [_file(each, "inline") for each in inline]
            page = _multipart('related; type="text/html"', [page, *images])
        content = _multipart("alternative", [content, page])
    files = [_file(each, "attachment") for each in outgoing.attachments if each not in inline]
    content = _multipart("mixed", [content, *files]) if files else content
    if not content.is_multipart():
        return content
    # `email` would draw boundaries at random. No text can hold its own hash, so these are safe.
    digest = hashlib.sha256(ascii(outgoing).encode()).hexdigest()[:24]
    for number, part in enumerate(content.walk()):
        if part.is_multipart():
            part.set_boundary(f"=_{number}_{digest}")
    return content


def _text(subtype: str, text: str) -> MIMEPart:
    data = text.replace("\0", "").encode(errors="replace")
    plain = data.isascii() and max(map(len, data.splitlines()), default=0) <= LONGEST_LINE
    part = MIMEPart(_POLICY)
    part.set_content(data.decode(), subtype, cte="7bit" if plain else None)
    return part


def _file(attachment: Attachment, disposition: str) -> MIMEPart:
    if not _MEDIA_TYPE.fullmatch(attachment.content_type):
        raise ValueError(f"{attachment.content_type!r} is not a media type such as image/png")
    maintype, subtype = attachment.content_type.split("/")
    part = MIMEPart(_POLICY)
    part.set_content(
        attachment.data,
        maintype,
        subtype,
        disposition=disposition,
        filename=_one_line(attachment.filename, 80).replace("=?", "=_"),
        params={"charset": "utf-8"} if maintype == "text" else None,
    )
    if attachment.content_id:
        part.set_raw("Content-ID", _own_id(attachment.content_id))
    return part


def _multipart(subtype: str, parts: list[MIMEPart]) -> MIMEPart:
    whole = MIMEPart(_POLICY)
    whole["Content-Type"] = f"multipart/{subtype}"
    for part in parts:
        whole.attach(part)
    return whole
