"""Bytes to clean text."""

import codecs
import re
from contextlib import suppress

import webencodings

from bot.textfiles import file_text

# Mail has these charsets and the web has not. Python's codecs include some that are no charsets.
_MAIL_ONLY = re.compile(r"utf-7$|^(?:cp|ibm)\d+$|^iso-2022-(?:kr|jp-\d)$|^hz-gb-2312$")
_SPACES = re.compile("[\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_LINE_BREAKS = "\r\x0b\x0c\x85\u2028\u2029"
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f]")
# Joiners belong in emoji and in some scripts, but beside ASCII they only hide a word.
_INVISIBLE = re.compile(
    "[\x80-\x9f\u00ad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffc"
    "\ud800-\udfff]|(?<![^\x00-\x7f])[\u200c\u200d]+|[\u200c\u200d](?![^\x00-\x7f])"
)


def decode(data: bytes, label: str = "") -> str:
    """The label is trusted, and what does not fit it becomes U+FFFD."""
    encoding = _encoding(label.strip().lower().replace("cp-", "cp"))
    if encoding is None:
        return data.decode() if data.isascii() else file_text(data)
    try:
        return str(webencodings.decode(data, encoding)[0])
    except (ValueError, RuntimeError):  # ISO-2022 codecs raise on some broken escapes
        return "\ufffd"


def _encoding(label: str) -> webencodings.Encoding | None:
    """None for a label that says nothing. Programs write ASCII when they were told no charset."""
    if name := _MAIL_ONLY.search(label):
        with suppress(LookupError):
            return webencodings.Encoding(name[0], codecs.lookup(name[0]))
    return webencodings.lookup(label) if label.isascii() and "ascii" not in label else None


def unix_lines(raw: bytes) -> bytes:
    """Saved mail as `email` and `mailbox` need it: not in UTF-16, with no BOM, and with LF."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raw = file_text(raw).encode(errors="replace")
    raw = raw.removeprefix(codecs.BOM_UTF8).replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n")
    return raw if b"\n" in raw.rstrip() else raw.replace(b"\r", b"\n")


def clean(text: str) -> str:
    """One kind of line break, one kind of space, and nothing invisible."""
    if text.isascii() and text.isprintable():
        return text
    text = text.replace("\r\n", "\n")
    for line_break in _LINE_BREAKS:
        text = text.replace(line_break, "\n")
    text = _CONTROLS.sub("", text)
    return text if text.isascii() else _INVISIBLE.sub("", _SPACES.sub(" ", text))
