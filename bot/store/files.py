"""Writing a file whole or not at all."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bot.store.errors import StoreError


@contextmanager
def replacing(target: Path, mode: int = 0o600) -> Iterator[Path]:
    """Lend a private file beside `target`, which takes its place if the block succeeds."""
    target = target.resolve()
    if target.exists() and not target.is_file():
        raise StoreError(f"{target} is not an ordinary file. Give the name of a file to write.")
    draft = None
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(prefix=f".{target.name}.", dir=target.parent)
        os.close(handle)
        yield (draft := Path(name))
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        draft.chmod(mode)
        draft.replace(target)
    except OSError as error:
        raise StoreError(f"Cannot write {target}: {error.strerror}.") from error
    finally:
        if draft:
            draft.unlink(missing_ok=True)
