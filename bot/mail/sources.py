"""Messages from files: one .eml, an mbox, a Maildir, or a folder of .eml files."""

import gzip
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from bot.mail.charsets import WIDE_MARKS, decode

# The date tells a separator from a sentence that an exporter failed to escape.
_SEPARATOR = re.compile(
    rb"From .{0,320}? [A-Z][a-z]{2},? +(?:[A-Z][a-z]{2} +\d\d?"
    rb"|\d\d? [A-Z][a-z]{2} \d{4}) +\d\d?:\d\d"
)
_ESCAPED = re.compile(rb">+From ")
_FIELD = re.compile(rb"[!-9;-~]+:")
_DELIVERY_TIME = re.compile(r"(\d{9,})\.(?:\w*?M(\d+))?(?:\w*?Q(\d+))?")


def messages_in(source: Path | str | bytes) -> Iterator[bytes]:
    """Each message at a path, or in bytes such as stdin's, in the order of delivery.

    Raises OSError if the path cannot be read, or is a folder with no sign of mail in it.
    """
    if isinstance(source, bytes):
        yield from _messages(io.BytesIO(source))
        return
    path = Path(source)
    if path.is_dir():
        yield from (file.read_bytes() for file in _files(path))
        return
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
        try:
            yield from _messages(stream)
        except EOFError as error:
            raise OSError(f"{path} is cut short: fetch or compress it again") from error


def _files(folder: Path) -> list[Path]:
    boxes = [folder / name for name in ("cur", "new") if (folder / name).is_dir()]
    if boxes:
        files = [file for box in boxes for file in box.iterdir() if not file.name.startswith(".")]
        return sorted(filter(Path.is_file, files), key=_delivery_order)
    files = [file for file in folder.iterdir() if file.suffix.lower() == ".eml"]
    if not files:
        raise OSError(f"{folder} has no .eml files, and no cur or new folder as a Maildir would")
    return sorted(files, key=lambda file: re.sub(r"\d+", lambda n: n[0].zfill(20), file.name))


def _delivery_order(file: Path) -> tuple[int, int, int, int, str]:
    """A Maildir name starts with the time of delivery, which survives copying as mtime does not."""
    modified = file.stat().st_mtime_ns
    if match := _DELIVERY_TIME.match(file.name):
        return int(match[1]), int(match[2] or 0), int(match[3] or 0), modified, file.name
    return modified // 10**9, modified // 1000 % 10**6, 0, modified, file.name


def _messages(stream: Iterable[bytes]) -> Iterator[bytes]:
    lines = iter(stream)
    first = next((line for line in lines if line.strip()), b"")
    if first.startswith(WIDE_MARKS) or (b"\r" in first.rstrip() and first.startswith(b"From ")):
        text = first + b"".join(lines)
        text = decode(text).encode(errors="replace") if first.startswith(WIDE_MARKS) else text
        yield from _messages(re.sub(rb"\r(?!\n)", b"\n", text).splitlines(keepends=True))
    elif not first.removeprefix(b"\xef\xbb\xbf").startswith(b"From "):
        if first:
            yield first + b"".join(lines)
    elif _FIELD.match(second := next(lines, b"")):
        yield from _mbox(chain([second], lines))
    else:
        yield first + second + b"".join(lines)


def _mbox(lines: Iterator[bytes]) -> Iterator[bytes]:
    message: list[bytes] = []
    for line in lines:
        if message and _FIELD.match(line) and _separates(message):
            yield _unescaped(message[:-1])
            message = []
        message.append(line)
    yield _unescaped(message)


def _separates(message: list[bytes]) -> bool:
    last = message[-1]
    return last.startswith(b"From ") and bool(
        _SEPARATOR.match(last) or re.fullmatch(rb"From (?:-|MAILER-DAEMON|\S+@\S+)\s*", last[:400])
    )


def _unescaped(lines: list[bytes]) -> bytes:
    if lines and not lines[-1].strip():
        lines = lines[:-1]
    return b"".join(line[1:] if _ESCAPED.match(line) else line for line in lines)
