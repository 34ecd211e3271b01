"""Bytes to a Letter."""

import hashlib
import re
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz

from bot.game.notes import Refusal
from bot.mail import fields, links, mime
from bot.mail.body import MAX_LINES, MAX_TEXT, Body
from bot.mail.charsets import decode, unix_lines
from bot.mail.letter import Letter, Line
from bot.mail.mime import MimePart
from bot.mail.sender import nature, origin

MAX_SIZE = 25_000_000
MAX_REFERENCES = 100

_JUNK_FIELD = "X-Spoonbot-Junk"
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


def is_mail(raw: bytes) -> bool:
    """Bare text can be read as a letter too, but nobody has sent it."""
    try:
        return bool(mime.parse_headers(raw).fields or _ARCHIVE_PAGE.match(unix_lines(raw[:2000])))
    except Refusal:
        return True


def marked_as_junk(raw: bytes) -> bytes:
    """The mark travels with the stored bytes. A sender who writes it only holds their own mail."""
    return f"{_JUNK_FIELD}: yes\r\n".encode() + raw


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
    references[MAX_REFERENCES - 1 : MAX_REFERENCES - 1] = subject.answers
    message_id = next(iter(fields.message_ids(written.get("message-id"))), None)
    addressed = fields.addresses(written, "to", "cc")
    # Stored, so it must stay as it is. Whatever else tells messages apart goes into `variant`.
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
        fingerprint=_digest(identity),
        addressed=addressed,
        unread=unread,
        variant=_digest([_instant(written.get("date")), *references[:1], _answered(lines)])[:16],
        replies_go_to=fields.addresses(delivered, "reply-to")
        or fields.addresses(delivered, "from"),
        from_junk=_JUNK_FIELD.lower() in delivered.fields,
        linked_tokens=links.tokens_in_links(delivered) if with_body else (),
    )


def _digest(parts: list[str]) -> str:
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()


def _instant(date: str) -> str:
    """A relay may write the same time in its own zone."""
    try:
        parsed = parsedate_tz(date[:100])
        return str(mktime_tz(parsed)) if parsed else date
    except (ValueError, OverflowError):
        return date


def _answered(lines: tuple[Line, ...]) -> str:
    """The quoted words above the sender's last line, and the first quoted line below it.

    Further down, a list's footer can pass for more of the quote.
    """
    last_own = max((ln.number for ln in lines if ln.role == "own" and ln.text.strip()), default=0)
    words: list[str] = []
    for line in lines:
        if line.role == "quoted" and line.text.strip():
            words += line.text.split()
            if line.number > last_own:
                break
    return " ".join(words)
