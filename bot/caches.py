"""Where compiled grammars and templates are kept between runs. It is safe to empty."""

import os
import stat
import tempfile
from contextlib import suppress
from pathlib import Path


def cache_folder() -> Path | None:
    """What is kept there is run as code, so nobody else may be able to write to it."""
    if not hasattr(os, "getuid"):
        return None
    home = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    for shared in (False, True):
        with suppress(OSError):
            if shared:
                folder = Path(tempfile.gettempdir(), f"spoonbot-{os.getuid()}")
            elif not (folder := home / "spoonbot").is_absolute():
                continue
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            found = folder.lstat()
            private = found.st_uid == os.getuid() and not found.st_mode & 0o022
            if private and stat.S_ISDIR(found.st_mode) and os.access(folder, os.W_OK):
                return folder
    return None
