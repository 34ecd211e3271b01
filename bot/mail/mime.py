"""A message's MIME parts as `email` finds them, within limits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from email import errors, message_from_bytes
from email.message import Message
from email.parser import BytesHeaderParser
from email.policy import Compat32
from itertools import count
from typing import Any

from bot.game.notes import Refusal
from bot.mail.charsets import decode, unix_lines
from bot.mail.smime import signed_content

MAX_DEPTH = 20
MAX_PARTS = 200
MAX_HEADER_BYTES = 256 * 1024
ATTACHED_MAIL = ("message/rfc822", "message/global")

_LONGEST_CONTENT_FIELD = 2000  # `email` takes quadratic time over a header's parameters
_PREAMBLE = re.compile(rb"(?:[ \t]*\n)*+(?:>?From \S+ .*\d\d:\d\d.*\n)?")
_MAIL_FIELDS = ("from", "to", "subject", "message-id", "received", "content-type", "mime-version")
_PART_FIELD = re.compile("content-|mime-|x-")
_BAD_BASE64 = (errors.InvalidBase64CharactersDefect, errors.InvalidBase64LengthDefect)
# Relays may pad encoded lines with spaces (RFC 2045), which `email` does not expect.
_PADDING = {"base64": r"(?m)^[ \t]+|(?<![ \t])[ \t]++$", "quoted-printable": r"(?m)(?<==)[ \t]++$"}


@dataclass(slots=True)
class MimePart:
    """`fields` maps each lower-case header name to its values, topmost first.

    `content` has lost its transfer encoding. `damaged` says that some of it could not be read.
    `field_order` has each header's name, from the top.
    """

    fields: dict[str, list[str]]
    content: bytes = b""
    media_type: str = "text/plain"
    parameters: dict[str, str] = field(default_factory=dict)
    filename: str = ""
    children: list["MimePart"] = field(default_factory=list)
    damaged: bool = False
    field_order: tuple[str, ...] = ()

    def get(self, name: str) -> str:
        return self.fields.get(name, [""])[0]

    def every(self, name: str) -> list[str]:
        return self.fields.get(name, [])

    def parameter(self, name: str) -> str:
        return self.parameters.get(name, "")

    @property
    def is_attachment(self) -> bool:
        return self.get("content-disposition").lower().startswith("attachment")

    def text(self) -> str:
        """For a message/* part, such as a delivery report, this includes the headers inside it."""
        if not self.media_type.startswith("message/"):
            return decode(self.content, self.parameter("charset"))
        blocks = []
        for child in self.children:
            blocks += [f"{name}: {child.get(name)}" for name in child.fields] + ["", child.text()]
        return "\n".join(blocks)

    def walk(self) -> Iterator["MimePart"]:
        """This part and those inside it, but not the insides of attached mail."""
        yield self
        if not self.media_type.startswith("message/"):
            for child in self.children:
                yield from child.walk()


class _UnfoldingPolicy(Compat32):
    def header_fetch_parse(self, name: str, value: str) -> str:
        if name.lower().startswith("content-"):
            value = value[:_LONGEST_CONTENT_FIELD]
        return decode(value.replace("\n", "").encode(errors="surrogateescape")).strip()


class _LimitedMessage(Message):
    """Stops the parser as soon as it finds one part too many."""

    depth = 0
    numbers: Iterator[int]

    def attach(self, payload: Any) -> None:
        if not self.depth and not self.is_multipart():
            self.numbers = count(1)
        payload.depth, payload.numbers = self.depth + 1, self.numbers
        if payload.depth > MAX_DEPTH:
            raise Refusal("mail.too_deep", limit=MAX_DEPTH)
        if next(self.numbers) > MAX_PARTS:
            raise Refusal("mail.too_many_parts", limit=MAX_PARTS)
        super().attach(payload)


_POLICY = _UnfoldingPolicy()


def parse_headers(raw: bytes) -> MimePart:
    """The top part's headers alone. It has none if this is bare text."""
    data = _without_preamble(unix_lines(raw[: 2 * MAX_HEADER_BYTES]))
    message = BytesHeaderParser(policy=_POLICY).parsebytes(data)
    if not _is_mail(message):
        return MimePart({})
    return MimePart(_fields(message), field_order=tuple(name.lower() for name in message))


def parse_message(raw: bytes, signed: bool = False) -> MimePart:
    """Text that has no mail headers is all body, even if it begins "Proposal: lamps"."""
    data = unix_lines(raw)
    # Endless headers are refused before the whole is parsed.
    if len(data) > MAX_HEADER_BYTES and not parse_headers(data).fields:
        return MimePart({}, data)
    try:
        message = message_from_bytes(_without_preamble(data), _LimitedMessage, policy=_POLICY)
        return _part(message, signed) if _is_mail(message) else MimePart({}, data)
    except (ValueError, TypeError, LookupError) as error:  # from malformed RFC 2231 parameters
        raise Refusal("mail.damaged") from error


def _is_mail(message: Message) -> bool:
    return any(name in message for name in _MAIL_FIELDS)


def _without_preamble(data: bytes) -> bytes:
    preamble = _PREAMBLE.match(data[:2000])
    return data[preamble.end() :] if preamble else data


def _fields(message: Message) -> dict[str, list[str]]:
    if sum(len(name) + len(value) + 3 for name, value in message.raw_items()) > MAX_HEADER_BYTES:
        raise Refusal("mail.headers_too_long", limit_kb=MAX_HEADER_BYTES // 1024)
    fields: dict[str, list[str]] = {}
    for name, value in message.items():
        fields.setdefault(name.lower(), []).append(value)
    return fields


def _parameters(message: Message, header: str) -> dict[str, str]:
    found: dict[str, str] = {}
    pairs: list[tuple[str, Any]] = message.get_params([], header)
    for name, value in pairs[1:]:
        if isinstance(value, tuple):  # RFC 2231: charset, language, bytes
            value = decode(value[2].encode("raw-unicode-escape"), value[0] or "")
        found.setdefault(name.lower(), value)
    return found


def _part(message: Any, signed: bool) -> MimePart:
    """`signed` says that this is inside an S/MIME signature, where no other is opened."""
    part = MimePart(_fields(message), media_type=message.get_content_type())
    part.parameters = _parameters(message, "content-type")
    disposition = _parameters(message, "content-disposition")
    part.filename = disposition.get("filename") or part.parameter("name")
    if message.is_multipart():
        part.children = [_part(child, signed) for child in message.get_payload()]
        if part.media_type.startswith("multipart/"):
            for child in part.children:
                # With no blank line above it, "Proposal: lamps" has been taken for a header.
                child.damaged |= bool(child.fields) and not any(
                    map(_PART_FIELD.match, child.fields)
                )
        return part
    if padding := _PADDING.get(part.get("content-transfer-encoding").lower()):
        payload = message.get_payload()
        if payload.isascii():
            message.set_payload(re.sub(padding, "", payload))
    part.content = message.get_payload(decode=True) or b""
    part.damaged = any(isinstance(defect, _BAD_BASE64) for defect in message.defects)
    if part.media_type.startswith("multipart/"):  # its boundary was not found
        part.media_type, part.damaged = "text/plain", True
    elif part.media_type.endswith("pkcs7-mime") and not signed:
        content = signed_content(part.content)
        part.children = [parse_message(content, signed=True)] if content else []
    return part
