"""A message cut into its MIME parts.

The standard parser recurses without limit, compiles a pattern for every boundary and takes a first
line such as "Proposal: lamps" for a header. The tests hold this one to it on well-formed mail.
"""

import binascii
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from urllib.parse import unquote_to_bytes

from bot.game.notes import Refusal
from bot.mail.charsets import WIDE_MARKS, decode

MAX_DEPTH = 20
MAX_PARTS = 200
MAX_HEADER_BYTES = 256 * 1024

_FIELD = re.compile(rb"([!-9;-~]{1,200})[ \t]{0,8}:(.*(?:\n[ \t].*)*+)\n?")
_PREAMBLE = re.compile(rb"(?:[ \t]*\n)*+(?:>?From \S+ .*\d\d:\d\d.*\n)?")
_PARAMETER = re.compile(r'[;\s]([\w*\-]{1,40})\s*=\s*(?:"((?:[^"\\]|\\.)*+)"?|([^;\s]*))')
_MEDIA_TYPE = re.compile(r"[\w.+\-]+/[\w.+\-]+")
_MAIL_FIELDS = frozenset(
    ["from", "to", "subject", "message-id", "received", "content-type", "mime-version"]
)
_NOT_BASE64 = re.compile(rb"[^A-Za-z0-9+/=]+")
# Not (?:...)*+, which in early releases of Python 3.11 keeps the part of a line that it failed on.
_BASE64_LINES = re.compile(rb"(?>(?:[ \t]*+[A-Za-z0-9+/=]*+[ \t]*+(?:\n|\Z))*)")
_SOFT_BREAK = re.compile(rb"=[ \t]+\n")
ATTACHED_MAIL = ("message/rfc822", "message/global")


@dataclass(slots=True)
class MimePart:
    """`fields` maps each lower-case header name to its values, topmost first."""

    fields: dict[str, list[bytes]]
    body: bytes
    media_type: str = "text/plain"
    children: list["MimePart"] = field(default_factory=list)

    def get(self, name: str) -> str:
        values = self.fields.get(name)
        return _unfolded(values[0]) if values else ""

    def every(self, name: str) -> list[str]:
        return [_unfolded(value) for value in self.fields.get(name, ())]

    def parameter(self, name: str, header: str = "content-type") -> str:
        pieces = []
        for key, quoted, bare in _PARAMETER.findall(self.get(header)):
            key, value = key.lower(), bare or quoted.replace('\\"', '"')
            if key == name:
                return str(value)
            if key.startswith(name + "*"):
                pieces.append(value)
        if not pieces:
            return ""
        *labels, value = "".join(pieces).split("'", 2)  # RFC 2231: charset'language'text
        return decode(unquote_to_bytes(value), labels[0] if labels else "")

    @property
    def filename(self) -> str:
        return self.parameter("filename", "content-disposition") or self.parameter("name")

    @property
    def is_attachment(self) -> bool:
        return self.get("content-disposition").lower().startswith("attachment")

    def content(self) -> bytes:
        """The body without its transfer encoding."""
        encoding = self.get("content-transfer-encoding").lower()
        if "base64" in encoding:
            return _from_base64_body(self.body)
        if "quoted" in encoding:
            return binascii.a2b_qp(_SOFT_BREAK.sub(b"=\n", self.body))
        return _from_uuencode(self.body) if "uue" in encoding else self.body

    def text(self) -> str:
        return decode(self.content(), self.parameter("charset"))

    def walk(self) -> Iterator["MimePart"]:
        """This part and those inside it, but not the insides of attached mail."""
        yield self
        if self.media_type not in ATTACHED_MAIL:
            for child in self.children:
                yield from child.walk()


def _unfolded(value: bytes) -> str:
    return decode(value.replace(b"\n", b"")).strip()


def from_base64(data: bytes) -> bytes:
    """Forgives missing padding, and padding in the middle where two encodings were joined."""
    runs = (run for run in _NOT_BASE64.sub(b"", data).split(b"=") if run)
    return b"".join(
        binascii.a2b_base64(run[: -1 if len(run) % 4 == 1 else None] + b"==") for run in runs
    )


def _from_base64_body(body: bytes) -> bytes:
    """Some lists add a plain footer below the base64, and some senders label plain text so."""
    encoded = _BASE64_LINES.match(body)
    end = encoded.end() if encoded else 0
    rest = body[end:]
    return from_base64(body[:end]) + (b"\n" + rest if rest and end else rest)


def _from_uuencode(body: bytes) -> bytes:
    found = re.search(rb"(?m)^begin \d+ .*\n", body)
    if not found:
        return body
    lines = body[found.end() :].partition(b"\nend")[0].split(b"\n")
    try:
        return b"".join(binascii.a2b_uu(line) for line in lines if line)
    except binascii.Error:
        return body


def _unix_lines(raw: bytes) -> bytes:
    raw = raw.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n")
    return raw if b"\n" in raw.rstrip() else raw.replace(b"\r", b"\n")


def split_fields(data: bytes, start: int = 0, default_type: str = "text/plain") -> MimePart:
    """A header block and what follows it. The first line that is no header begins the body."""
    fields: dict[str, list[bytes]] = {}
    limit = start + MAX_HEADER_BYTES
    while match := _FIELD.match(data, start, limit):
        fields.setdefault(match[1].decode().lower(), []).append(match[2])
        start = match.end()
    if start >= limit - 200 and len(data) > limit and not _MAIL_FIELDS.isdisjoint(fields):
        raise Refusal("mail.headers_too_long", limit_kb=MAX_HEADER_BYTES // 1024)
    part = MimePart(fields, data[start + data.startswith(b"\n", start) :], default_type)
    if media_type := _MEDIA_TYPE.match(part.get("content-type")):
        part.media_type = media_type[0].lower()
    return part


def open_message(raw: bytes) -> MimePart:
    """The top part, not yet cut up. Text that has no mail headers is all body."""
    if raw.startswith(WIDE_MARKS):
        raw = decode(raw).encode(errors="replace")
    data = _unix_lines(raw.removeprefix(b"\xef\xbb\xbf"))
    preamble = _PREAMBLE.match(data[:2000])
    part = split_fields(data, preamble.end() if preamble else 0)
    return MimePart({}, data) if _MAIL_FIELDS.isdisjoint(part.fields) else part


def cut_up(message: MimePart) -> None:
    """Fill in `children`, all the way down."""
    pending = [(message, 0)]
    count = 0
    while pending:
        part, depth = pending.pop()
        if depth > MAX_DEPTH:
            raise Refusal("mail.too_deep", limit=MAX_DEPTH)
        for child in _children(part):
            count += 1
            if count > MAX_PARTS:
                raise Refusal("mail.too_many_parts", limit=MAX_PARTS)
            part.children.append(child)
            pending.append((child, depth + 1))
        if not part.children and part.media_type.startswith("multipart/"):
            part.media_type = "text/plain"


def _children(part: MimePart) -> Iterator[MimePart]:
    if part.media_type.startswith("multipart/"):
        default = "message/rfc822" if part.media_type == "multipart/digest" else "text/plain"
        for piece in _pieces(
            b"\n" + part.body, part.parameter("boundary").encode(errors="replace")
        ):
            child = split_fields(piece, default_type=default)
            labelled = not child.fields or any(name.startswith("content-") for name in child.fields)
            yield child if labelled else MimePart({}, piece)
    elif part.media_type in ATTACHED_MAIL:
        yield open_message(part.content())
    elif part.media_type.endswith("pkcs7-mime"):
        from bot.mail.smime import signed_content

        if content := signed_content(part.content()):
            yield open_message(content)


def _pieces(body: bytes, boundary: bytes) -> Iterator[bytes]:
    """The last piece is kept even if the closing boundary never comes."""
    delimiter = b"\n--" + boundary
    if not boundary or delimiter not in body:
        guess = re.search(rb"(?i)\n--\S{1,200}(?=\ncontent-)", body)
        if not guess:
            return
        delimiter = guess[0]
    start, position = None, 0
    while (found := body.find(delimiter, position)) >= 0:
        position = body.find(b"\n", found + len(delimiter))
        position = len(body) if position < 0 else position
        rest = body[found + len(delimiter) : position].rstrip()
        if rest not in (b"", b"--"):
            continue
        if start is not None:
            yield body[start:found]
        if rest:
            return
        start = position + 1
    if start is not None:
        yield body[start:]
