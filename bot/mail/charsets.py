"""Bytes to clean text, whatever charset they claim."""

import codecs
import re
from functools import lru_cache

_ALIASES = {
    "ks_c_5601-1987": "cp949",
    "euc-kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "macintosh": "mac_roman",
    "unicode-1-1-utf-7": "utf-7",
}
# Python's other codecs (idna, unicode_escape, zlib...) are not charsets, and some are slow.
_CHARSET = re.compile(
    r"utf-(7|16|32)|cp\d|iso8859-(?!1$)|iso2022|koi8|mac-|gb|big5|euc|shift|tis|hz"
)
_STRAY_BYTES = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(128, 256)
}
_SPACES = re.compile("[\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_LINE_BREAKS = "\r\x0b\x0c\x85\u2028\u2029"
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f]")
# Joiners belong in emoji and in some scripts, but beside ASCII they only hide a word.
_INVISIBLE = re.compile(
    "[\x80-\x9f\u00ad\u034f\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffc"
    "\ud800-\udfff]|(?<![^\x00-\x7f])[\u200c\u200d]+|[\u200c\u200d](?![^\x00-\x7f])"
)
WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@lru_cache(maxsize=64)
def _codec(label: str) -> str | None:
    """None stands for ASCII, Latin-1, UTF-8 and the unknown, which are all read alike."""
    label = label.strip("\"' ").lower().removeprefix("x-")
    label = _ALIASES.get(label, label)
    label = re.sub(r"^(?:windows|cp)-?(?=\d)", "cp", re.sub(r"(?<=8859-\d)-[ie]$", "", label))
    try:
        name = codecs.lookup(label).name
    except (LookupError, ValueError):
        return None
    return name if _CHARSET.match(name) else None


def decode(data: bytes, label: str = "") -> str:
    """Valid UTF-8 is believed over the label, since other text is hardly ever valid by chance."""
    if data.startswith(WIDE_MARKS):
        return data.decode(
            "utf-32" if data.startswith(codecs.BOM_UTF32_LE) else "utf-16", "replace"
        )
    codec = _codec(label[:40]) if label else None
    if codec and codec.startswith(("utf-16", "utf-32")):
        if b"\0" in data or not _is_utf8(data):
            return data.decode(codec, "replace")
    elif codec and (data.isascii() or not _is_utf8(data)):
        try:
            return data.decode(codec, "replace")
        except (ValueError, RuntimeError):  # ISO-2022 codecs raise on some broken escapes
            pass
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode(errors="surrogateescape").translate(_STRAY_BYTES)


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def clean(text: str) -> str:
    """One kind of line break, one kind of space, and nothing invisible."""
    if text.isascii() and text.isprintable():
        return text
    text = text.replace("\r\n", "\n")
    for line_break in _LINE_BREAKS:
        text = text.replace(line_break, "\n")
    text = _CONTROLS.sub("", text)
    return text if text.isascii() else _INVISIBLE.sub("", _SPACES.sub(" ", text))
