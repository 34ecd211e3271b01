"""The values of headers: names, addresses, message ids and subjects. Nothing here raises."""

import email.utils
import re
from email.errors import HeaderParseError
from email.header import decode_header
from functools import lru_cache
from typing import NamedTuple

from bot.mail.charsets import clean, decode
from bot.mail.links import without_proof
from bot.mail.mime import MimePart

MAX_SUBJECT = 2000

_WORD = r"=\?[\w.:*\-]{1,60}\?[bqBQ]\?[ ->@-~]*\?="
_ENCODED_RUN = re.compile(rf"{_WORD}(?:\s*{_WORD})*")
# Where Python has a strict mode, it gives up a whole header for one stray comma.
_LENIENT = {"strict": False} if hasattr(email.utils, "supports_strict_parsing") else {}
_ADDRESS = re.compile(r'(?:[^\s@<>(),;:"\\\[\]]+|"[ !#-?A-\[\]-~]+")@(?:[\w.\-]+|\[[\w.:]+\])')
# Pipermail writes "moth at example.org (Moth)".
_ARCHIVED_ADDRESS = re.compile(
    r"(?:^|(?<=<))([\w.+\-]++) at ([\w\-]++\.[\w.\-]++)(?=>|\s*+(?:\([^<]*)?$)"
)
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}>")
_SUBJECT_PREFIX = re.compile(
    r"\s*(?:\[[^\[\]]{1,60}\]|\*{3}\s?spam\s?\*{3}|(?:ext|external):"
    r"|(?:(?P<forward>fwd?|wg|tr|rv|enc|vb|vl|pd|doorst|továbbítás|ilt|пересл|转发|轉寄|転送)"
    r"|(?P<reply>re|aw|sv|vs|antw|antwort|odp|res|rif|ref|r|i|ynt|vá|απ|σχετ|отв|ответ|回复|回覆|答复))"
    r"\s?(?:\[\d+\]|\(\d+\)|\^\d+)?\s?[:：])",
    re.IGNORECASE,
)


class NamedAddress(NamedTuple):
    name: str
    address: str


class Subject(NamedTuple):
    """`answers` are the messages whose links it came from. Their proof is not in `raw`."""

    raw: str
    text: str
    inherited: bool
    forwarded: bool
    answers: list[str]


def words(value: str) -> str:
    """A header's text on one line, with its RFC 2047 words decoded."""
    if "=?" in value:
        value = _ENCODED_RUN.sub(_decode_run, value)
    return " ".join(clean(value).split())


def _decode_run(run: re.Match[str]) -> str:
    try:
        chunks = decode_header(run[0])
    except HeaderParseError:
        return run[0]
    return "".join(decode(data, (label or "").partition("*")[0]) for data, label in chunks)


def mailboxes(part: MimePart, *names: str) -> list[NamedAddress]:
    """Every address in the named headers. What stands in a name or a comment is no address."""
    return [box for name in names for value in part.every(name) for box in parse_mailboxes(value)]


def addresses(part: MimePart, *names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(box.address for box in mailboxes(part, *names)))


@lru_cache(maxsize=16)  # A message's From and To are each looked at several times.
def parse_mailboxes(value: str) -> tuple[NamedAddress, ...]:
    value = _ARCHIVED_ADDRESS.sub(r"\1@\2", value[:20_000])
    try:
        pairs = email.utils.getaddresses([value], **_LENIENT)
    except RecursionError:  # comments or groups, nested hundreds deep
        return ()
    names = {
        with_ascii_domain(address.lower().rstrip(".")): words(name[:400])
        for name, address in pairs
        if len(address) <= 320 and address.isprintable() and _ADDRESS.fullmatch(address)
    }
    return tuple(NamedAddress(name, address) for address, name in names.items())


def with_ascii_domain(address: str) -> str:
    """An international domain has two spellings, and every server takes this one."""
    local, _, domain = address.rpartition("@")
    if domain.isascii():
        return address
    import idna  # The standard library's codec would send straße.example to strasse.example.

    try:
        return f"{local}@{idna.encode(domain, uts46=True).decode()}"
    except idna.IDNAError:
        return address


def message_ids(value: str) -> list[str]:
    """Each with its angle brackets, even if the sender left them out."""
    # Python's email package encodes an id that is too long for one line, as ours can be.
    value = words(value)
    squeezed = "".join(value.split())
    found: list[str] = _MESSAGE_ID.findall(squeezed)
    if found or "@" not in value:
        return found
    return _MESSAGE_ID.findall("".join(f"<{word}>" for word in value.split() if "@" in word))


def read_subject(part: MimePart) -> Subject:
    raw, answers = without_proof(words(part.get("subject")[: 10 * MAX_SUBJECT])[:MAX_SUBJECT])
    position, inherited, forwarded = 0, False, False
    while prefix := _SUBJECT_PREFIX.match(raw, position):
        position = prefix.end()
        # Old Mozilla wrote a forward's subject as "[Fwd: ...]".
        forward = bool(prefix["forward"]) or prefix[0].lstrip().lower().startswith("[fwd:")
        forwarded |= forward and not inherited
        inherited |= forward or bool(prefix["reply"])
    text = raw[position:].strip()
    text = "" if text.lower() == "(no subject)" else text
    return Subject(raw, text, inherited, forwarded, answers)
