"""Messages from files: one .eml, an mbox, a Maildir, or a folder of .eml files."""

import gzip
import mailbox
import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import NamedTemporaryFile

from bot.mail.charsets import unix_lines

_MBOX = re.compile(rb"\s*?^(From .*\n[!-9;-~]+:)", re.MULTILINE)
# Pipermail leaves a sentence that begins "From " unescaped. A separator has a date or only a
# sender, and a header below it.
_SENTENCE = re.compile(
    rb"\n(?=From )(?!From (?:.{0,320}? [A-Z][a-z]{2},? +(?:[A-Z][a-z]{2} +\d\d?"
    rb"|\d\d? [A-Z][a-z]{2} \d{4}) +\d\d?:\d\d.*+|(?:-|MAILER-DAEMON|[^\s@]++@\S++) *+)"
    rb"\n[!-9;-~]+:)"
)
_ESCAPE = re.compile(rb"^>(?=>*From )", re.MULTILINE)
_DELIVERY_TIME = re.compile(r"(\d{9,})\.(?:\w*?M(\d+))?(?:\w*?Q(\d+))?")


def messages_in(source: Path | str | bytes) -> Iterator[bytes]:
    """Each message at a path, or in bytes such as stdin's, in the order of delivery.

    Raises OSError if the path cannot be read, or is a folder with no sign of mail in it.
    """
    if isinstance(source, bytes):
        yield from _messages(source)
        return
    path = Path(source)
    if path.is_dir():
        yield from (file.read_bytes() for file in _files(path))
        return
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
        try:
            yield from _messages(stream.read())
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


def _messages(data: bytes) -> Iterator[bytes]:
    text = unix_lines(data)
    if start := _MBOX.match(text):
        yield from _mbox(text[start.start(1) :])
    elif text.strip():
        yield data


def _mbox(text: bytes) -> Iterator[bytes]:
    with NamedTemporaryFile() as copy:  # `mailbox` reads only from a path
        copy.write(_SENTENCE.sub(b"\n>", text))
        copy.flush()
        with closing(mailbox.mbox(copy.name)) as box:
            for key in box.iterkeys():
                yield _ESCAPE.sub(b"", box.get_bytes(key))
