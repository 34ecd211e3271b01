"""Bytes to a Letter."""

import hashlib
import re
from contextlib import suppress

from bot.game.notes import Refusal
from bot.mail import fields, mime
from bot.mail.body import MAX_LINES, MAX_TEXT, Body
from bot.mail.charsets import decode
from bot.mail.letter import Letter, Line
from bot.mail.mime import MimePart
from bot.mail.sender import nature, origin

MAX_SIZE = 25_000_000
MAX_REFERENCES = 100

_DELIVERY_FIELDS = (
    "delivered-to",
    "x-original-to",
    "envelope-to",
    "x-envelope-to",
    "x-delivered-to",
    "x-rcptto",
    "resent-to",
    "bcc",
)
# A page of a MHonArc archive, saved as text: the subject, then "[Name <address>]".
_ARCHIVE_PAGE = re.compile(rb"(.{1,300})\n{1,3}\[([^\[\]<>\n]{0,200}<[^<>\s]+@[^<>\s]+>)\] *\n+")


def read_mail(raw: bytes, max_size: int = MAX_SIZE) -> Letter:
    """Raises only Refusal: past a limit, for two authors, or for a body that cannot be read."""
    if len(raw) > max_size:
        raise Refusal("mail.too_big", size_kb=-(-len(raw) // 1024), limit_kb=max_size // 1024)
    # The parser pays by the line. Encoded files have long lines, so the rest of these are text.
    if max(raw.count(b"\n"), raw.count(b"\r")) > 4 * MAX_LINES + len(raw) // 50:
        raise Refusal("mail.too_much_text", limit_kb=MAX_TEXT // 1024, lines=MAX_LINES)
    delivered = _open(raw)
    lists = origin.lists_of(delivered)
    written = origin.wrapped_post(delivered, lists) or delivered
    if origin.has_two_authors(delivered) or origin.has_two_authors(written):
        raise Refusal("mail.two_authors")
    return _letter(delivered, written, lists, with_body=True)


def read_headers(raw: bytes) -> Letter:
    """What can be told of a message that `read_mail` refused. It has no lines, and never raises."""
    try:
        delivered = _open(raw[: 2 * mime.MAX_HEADER_BYTES])
    except Refusal:
        delivered = MimePart({})
        with suppress(Refusal):
            delivered = mime.parse_headers(raw[: mime.MAX_HEADER_BYTES // 4])
    lists = origin.lists_of(delivered)
    written = origin.wrapped_post(delivered, lists) or delivered
    return _letter(delivered, written, lists, with_body=False)


def _open(raw: bytes) -> MimePart:
    message = mime.parse_message(raw)
    if not message.fields and (page := _ARCHIVE_PAGE.match(message.content)):
        headers = {"subject": [decode(page[1])], "from": [decode(page[2])]}
        return MimePart(headers, message.content[page.end() :])
    return message


def _letter(
    delivered: MimePart, written: MimePart, lists: tuple[str, ...], with_body: bool
) -> Letter:
    """`written` is the author's message: `delivered` itself, unless a list has wrapped it."""
    subject = fields.read_subject(written)
    author = origin.author_of(written, lists)
    kind = nature.nature_of(written, subject.raw, lists)
    lines: tuple[Line, ...] = ()
    unread: tuple[str, ...] = ()
    if with_body:
        body = Body(written, subject.forwarded)
        body.refuse_if_unreadable()
        lines, unread = body.lines(), tuple(body.unread)
        if kind in ("digest", "bounce"):  # all the text in these is other people's
            lines = tuple(Line(line.number, line.text, "quoted", line.depth or 1) for line in lines)
    references = nature.returned_ids(written) if kind == "bounce" else []
    references += fields.message_ids(written.get("in-reply-to"))
    references += reversed(fields.message_ids(written.get("references")))
    message_id = next(iter(fields.message_ids(written.get("message-id"))), None)
    addressed = fields.addresses(written, "to", "cc")
    identity = [
        author.address if author else "",
        message_id or written.get("date"),
        "".join(subject.text.split()),
        " ".join(word for line in lines if line.role == "own" for word in line.text.split()),
    ]
    return Letter(
        lines=lines,
        subject=subject.text,
        inherited_subject=subject.inherited,
        raw_subject=subject.raw,
        author=author.address if author else None,
        author_name=author.name if author else "",
        message_id=message_id,
        references=tuple(dict.fromkeys(references))[:MAX_REFERENCES],
        recipients=tuple(dict.fromkeys(addressed + fields.addresses(delivered, *_DELIVERY_FIELDS))),
        lists=lists,
        nature=kind,
        bounced=nature.failed_recipients(written) if kind == "bounce" else (),
        fingerprint=hashlib.sha256("\n".join(identity).encode(errors="replace")).hexdigest(),
        addressed=addressed,
        unread=unread,
    )
