"""An outgoing message as bytes. The same Outgoing always gives the same bytes."""

import binascii
import hashlib
import re
from base64 import b64encode, encodebytes
from dataclasses import dataclass
from datetime import datetime
from email.utils import format_datetime
from typing import Literal
from urllib.parse import quote

FOLD_AT = 78
LONGEST_LINE = 998
MAX_SUBJECT = 400
MAX_NAME = 200
MAX_REFERENCES = 20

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

    `references` is oldest first. `automatic` defaults to "replied" if there is an `in_reply_to`.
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
    automatic: Literal["replied", "generated"] | None = None
    attachments: tuple[Attachment, ...] = ()


def compose(outgoing: Outgoing) -> bytes:
    """Raises ValueError for an address, message id or media type that no header can carry."""
    to = (outgoing.to,) if isinstance(outgoing.to, str) else outgoing.to
    if not to:
        raise ValueError("a message needs at least one recipient")
    automatic = outgoing.automatic or ("replied" if outgoing.in_reply_to else "generated")
    fields = [
        _field("From", _mailbox(outgoing.sender_name, outgoing.sender)),
        "To: " + ",\r\n ".join(map(_address, to)),
        _field("Subject", _subject(outgoing.subject)),
        f"Date: {format_datetime(outgoing.date)}",
        f"Message-ID: {_own_id(outgoing.message_id)}",
        *_threading(outgoing),
        f"Auto-Submitted: auto-{automatic}",
        "X-Auto-Response-Suppress: All",
        "X-Spoonbot: 1",
        "MIME-Version: 1.0",
    ]
    if outgoing.reply_to:
        fields.insert(2, f"Reply-To: {_address(outgoing.reply_to)}")
    return "\r\n".join(fields).encode() + b"\r\n" + _content(outgoing)


def _field(name: str, words: list[str]) -> str:
    lines = [f"{name}:"]
    for index, word in enumerate(words):
        if index and len(lines[-1]) + 1 + len(word) > FOLD_AT:
            lines.append("")
        lines[-1] += f" {word}"
    return "\r\n".join(lines)


def _one_line(text: str, most: int) -> str:
    text = _BREAKS.sub(" ", text).strip()
    return text if len(text) <= most else text[: most - 3] + "..."


def _encoded_words(text: str) -> list[str]:
    chunks = [b""]
    for character in text:
        encoded = character.encode(errors="replace")
        if len(chunks[-1]) + len(encoded) > 39:  # RFC 2047 allows such lines 76 columns
            chunks.append(b"")
        chunks[-1] += encoded
    return [f"=?utf-8?b?{b64encode(chunk).decode()}?=" for chunk in chunks]


def _subject(subject: str) -> list[str]:
    subject = _one_line(subject, MAX_SUBJECT)
    # Left bare, a player's "=?...?=" would be decoded by the recipient's client.
    return subject.split() if subject.isascii() and "=?" not in subject else _encoded_words(subject)


def _mailbox(name: str, address: str) -> list[str]:
    name, address = _one_line(name, MAX_NAME), _address(address)
    if not name:
        return [address]
    if not name.isascii() or "=?" in name:
        return [*_encoded_words(name), f"<{address}>"]
    if not _PLAIN_NAME.fullmatch(name):
        name = '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return [name, f"<{address}>"]


def _address(address: str) -> str:
    if len(address) > 320 or not address.isprintable() or not _ADDRESS.fullmatch(address):
        raise ValueError(f"{address!r} is not a mail address: write it as name@example.org")
    if address.isascii():
        return address
    local, _, domain = address.rpartition("@")
    return f"{local}@{domain.encode('idna').decode()}"


def _own_id(identifier: str) -> str:
    if match := _MESSAGE_ID.fullmatch(identifier):
        return f"<{match[1]}>"
    raise ValueError(f"{identifier!r} is not a message id: write it as <unique@example.org>")


def _threading(outgoing: Outgoing) -> list[str]:
    """These ids were written by other people, so a bad one is left out: the mail must still go."""
    parent = _MESSAGE_ID.fullmatch(outgoing.in_reply_to or "")
    matches = [*map(_MESSAGE_ID.fullmatch, outgoing.references), parent]
    chain = list(dict.fromkeys(f"<{match[1]}>" for match in matches if match))
    del chain[1 : 1 - MAX_REFERENCES]
    fields = [f"In-Reply-To: <{parent[1]}>"] if parent else []
    return [*fields, _field("References", chain)] if chain else fields


def _content(outgoing: Outgoing) -> bytes:
    content = _text("plain", outgoing.text)
    inline = [each for each in outgoing.attachments if each.content_id and outgoing.html]
    if outgoing.html:
        page = _text("html", outgoing.html)
        if inline:
            images = [_file(each, "inline") for each in inline]
            page = _multipart('related; type="text/html"', [page, *images])
        content = _multipart("alternative", [content, page])
    files = [_file(each, "attachment") for each in outgoing.attachments if each not in inline]
    return _multipart("mixed", [content, *files]) if files else content


def _text(subtype: str, text: str) -> bytes:
    """In the shortest encoding that any relay will carry."""
    lines = text.replace("\0", "").encode(errors="replace").splitlines()
    body = b"\r\n".join(lines) + b"\r\n"
    encoding = "7bit"
    if not body.isascii() or max(map(len, lines), default=0) > LONGEST_LINE:
        encoding, body = min(
            ("quoted-printable", binascii.b2a_qp(body)),
            ("base64", _base64(body)),
            key=lambda choice: len(choice[1]),
        )
    head = f"Content-Type: text/{subtype}; charset=utf-8\r\nContent-Transfer-Encoding: {encoding}"
    return head.encode() + b"\r\n\r\n" + body


def _base64(data: bytes) -> bytes:
    return encodebytes(data).replace(b"\n", b"\r\n")


def _file(attachment: Attachment, disposition: str) -> bytes:
    if not _MEDIA_TYPE.fullmatch(attachment.content_type):
        raise ValueError(f"{attachment.content_type!r} is not a media type such as image/png")
    name = _one_line(attachment.filename, 80)
    escaped = quote(name, safe="", errors="replace")
    plain = escaped.replace("%20", " ") == name
    charset = "; charset=utf-8" if attachment.content_type.startswith("text/") else ""
    fields = [
        f"Content-Type: {attachment.content_type}{charset}",
        "Content-Transfer-Encoding: base64",
        f"Content-Disposition: {disposition};",
        f' filename="{name}"' if plain else f" filename*=utf-8''{escaped}",
    ]
    if attachment.content_id:
        fields.append(f"Content-ID: {_own_id(attachment.content_id)}")
    return "\r\n".join(fields).encode() + b"\r\n\r\n" + _base64(attachment.data)


def _multipart(subtype: str, parts: list[bytes]) -> bytes:
    # No text can hold its own hash, so a player cannot write the boundary into a part.
    boundary = "=_" + hashlib.sha256(b"".join(parts)).hexdigest()[:24]
    head = f'Content-Type: multipart/{subtype};\r\n boundary="{boundary}"\r\n'.encode()
    delimiter = f"\r\n--{boundary}".encode()
    return head + b"".join(delimiter + b"\r\n" + part for part in parts) + delimiter + b"--\r\n"
