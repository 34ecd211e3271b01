"""The values of headers: names, addresses, message ids and subjects. Nothing here raises."""

import binascii
import re
from typing import NamedTuple

from bot.mail.charsets import clean, decode
from bot.mail.mime import MimePart, from_base64

MAX_SUBJECT = 2000

_WORD = r"=\?([\w.:\-]{1,40})(?:\*[\w\-]{1,20})?\?([bqBQ])\?([^?]*)\?="
_ENCODED_WORD = re.compile(_WORD)
_ENCODED_RUN = re.compile(rf"{_WORD}(?:\s*{_WORD})*")
_TOKEN = re.compile(
    r'"(?:[^"\\]|\\.)*+"|<[^<>]*+>|\\.|=\?[^?\s@]+\?[bqBQ]\?[^?\s<>]*\?=|[^"<(),;:\\]+|.'
)
_ADDRESS = re.compile(r'(?:[^\s@<>(),;:"\\\[\]]+|"[ !#-?A-\[\]-~]+")@(?:[\w.\-]+|\[[\w.:]+\])')
_ARCHIVED_ADDRESS = re.compile(r"([\w.+\-]+) at ([\w\-]+\.[\w.\-]+)")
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
    raw: str
    text: str
    inherited: bool
    forwarded: bool


def words(value: str) -> str:
    """A header's text on one line, with its RFC 2047 words decoded."""
    if "=?" in value:
        value = _ENCODED_RUN.sub(_decode_run, value)
    return " ".join(clean(value).split())


def _decode_run(run: re.Match[str]) -> str:
    # Clients split a character between two words, so neighbours are joined before decoding.
    chunks: list[tuple[str, bytearray]] = []
    for charset, encoding, text in _ENCODED_WORD.findall(run[0]):
        data = text.encode(errors="replace")
        if not chunks or chunks[-1][0] != charset:
            chunks.append((charset, bytearray()))
        chunks[-1][1].extend(
            from_base64(data) if encoding in "bB" else binascii.a2b_qp(data, header=True)
        )
    return "".join(decode(bytes(data), charset) for charset, data in chunks)


def mailboxes(part: MimePart, *names: str) -> list[NamedAddress]:
    """Every address in the named headers. What stands in a name or a comment is no address."""
    return [box for name in names for value in part.every(name) for box in parse_mailboxes(value)]


def addresses(part: MimePart, *names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(box.address for box in mailboxes(part, *names)))


def parse_mailboxes(value: str) -> list[NamedAddress]:
    found: list[NamedAddress] = []
    phrase: list[str] = []
    comment: list[str] = []
    angled: list[str] = []
    nesting = 0
    for token in _TOKEN.findall(value[:20_000]):
        if token == "(":
            nesting += 1
        elif nesting:
            nesting -= token == ")"
            comment.append("" if token == ")" else token)
        elif token in ",;":
            boxes = _entry("".join(phrase), "".join(comment), angled)
            found += boxes
            # Without an address so far, this was the comma of an unquoted "Moth, Alice <...>".
            phrase = [] if boxes or len(phrase) > 8 else [*phrase, token]
            comment, angled = [], []
        elif token == ":" and "@" not in "".join(phrase[-1:]):
            phrase = []
        elif len(token) > 1 and token[0] == "<":
            angled.append(token[1:-1])
        else:
            phrase.append(token)
    return found + _entry("".join(phrase), "".join(comment), angled)


def _entry(phrase: str, comment: str, angled: list[str]) -> list[NamedAddress]:
    if angled:
        name = phrase.replace('\\"', "\0").replace('"', "").replace("\0", '"').strip(", ")
        name = f"{name} ({comment})" if name and comment else name or comment
        candidates = [each.rpartition(":")[2].strip() for each in angled]
    else:
        name, phrase = comment, phrase.rpartition(",")[2].strip()
        candidates = phrase.split() if "@" in phrase and '"' not in phrase else [phrase]
    name = words(name[:400]) if name else ""
    return [NamedAddress(name, address) for each in candidates if (address := _address(each))]


def _address(text: str) -> str | None:
    if len(text) > 320 or not text.isprintable():
        return None
    if _ADDRESS.fullmatch(text):
        return text.lower().rstrip(".")
    archived = _ARCHIVED_ADDRESS.fullmatch(text)
    return f"{archived[1]}@{archived[2]}".lower() if archived else None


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
    raw = words(part.get("subject")[: 10 * MAX_SUBJECT])[:MAX_SUBJECT]
    position, inherited, forwarded = 0, False, False
    while prefix := _SUBJECT_PREFIX.match(raw, position):
        position = prefix.end()
        # Old Mozilla wrote a forward's subject as "[Fwd: ...]".
        forward = bool(prefix["forward"]) or prefix[0].lstrip().lower().startswith("[fwd:")
        forwarded |= forward and not inherited
        inherited |= forward or bool(prefix["reply"])
    text = raw[position:].strip()
    return Subject(raw, "" if text.lower() == "(no subject)" else text, inherited, forwarded)
