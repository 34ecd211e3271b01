"""Keeps compiled templates between runs: compiling costs more than the rest of a short command."""

import zlib
from contextlib import suppress
from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

from bot.caches import cache_folder


class _Cache(jinja2.FileSystemBytecodeCache):
    """A damaged file or a full disk must only cost time."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(Exception):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def template_cache() -> jinja2.BytecodeCache | None:
    """Jinja notices a changed template, but not changed options or filters, so the names do."""
    folder = cache_folder()
    if folder is None:
        return None
    code = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return _Cache(str(folder), f"template-{zlib.crc32(code + jinja2.__version__.encode()):08x}-%s")
