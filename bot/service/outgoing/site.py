"""Keeping a game's public web site in a folder.

The folder may hold other people's files. A list in it says which are ours, and only those are ever
removed. Each file is replaced whole, so a reader never meets half a page. If no page changes,
nothing at all is written, so the times of the files do not show when a secret letter came.
"""

import json
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from bot.config import Config, GameConfig
from bot.game.decision import settings_table
from bot.game.games import public_view
from bot.game.state import Game
from bot.game.view import View
from bot.reports.site.contents import SIGNATURE, Addresses, Site
from bot.reports.wording import wording
from bot.service.plugins import plugins_for

MANIFEST = ".spoonbot-site.json"


class SiteConflict(OSError):
    """The site would overwrite something that is not part of it."""

    def __init__(self, problem: str) -> None:
        super().__init__(None, f"{problem}. Choose another folder, or publish once with --force")


@dataclass(frozen=True)
class Published:
    files: int
    written: int
    removed: int


@dataclass(frozen=True)
class _ListedFile:
    """What the list says of a file. One with no `fingerprint` has to be made again."""

    fingerprint: str = ""
    reads: list[str] = field(default_factory=list)


# What this process last wrote into each folder, which spares a secret letter any further work.
_last_shown: dict[Path, tuple[Config, View]] = {}


def refresh_site(config: Config, game_config: GameConfig, state: Game) -> None:
    if not (folder := game_config.site_dir):
        return
    shown = config, public_view(state)
    if _last_shown.pop(folder, None) != shown or not (folder / MANIFEST).is_file():
        publish_site(config, game_config, state, folder, only_changed=True)
    _last_shown[folder] = shown


def publish_site(
    config: Config,
    game_config: GameConfig,
    state: Game,
    folder: Path,
    *,
    force: bool = False,
    only_changed: bool = False,
    progress: Callable[[int], object] = lambda count: None,
) -> Published:
    """`force` overwrites files that have our pages' names, whoever wrote them.

    With `only_changed`, a page is not even made unless something that it reads has changed.
    """
    _last_shown.pop(folder, None)
    site = Site(
        wording(config.templates, state.first_year()),
        public_view(state),
        settings_table(state, plugins_for(state.kind)),
        Addresses(config.address, game_config.list_address, game_config.site_url),
    )
    files = {file.path: file for file in site.files()}
    game, ours = _read_manifest(folder)
    if not force:
        if game not in (None, state.name):
            raise SiteConflict(f'{folder} holds the site of "{game}"')
        for path in sorted(files.keys() - ours.keys()):
            if (folder / path).is_file() and SIGNATURE.encode() not in (folder / path).read_bytes():
                raise SiteConflict(f"{folder / path} was not written by spoonbot")
    # Judged first, so that whatever an interrupted run leaves is mended or removed by the next.
    kept = {
        path: entry
        for path, file in files.items()
        if (only_changed or file.is_slow)
        and (entry := ours.get(path))
        and entry.fingerprint == site.fingerprint(file, entry.reads)
        and (folder / path).is_file()
    }

    @cache
    def claim() -> None:
        _write_manifest(folder, state.name, dict.fromkeys([*ours, *files], _ListedFile()) | kept)

    finished, written = dict(kept), 0
    for path, file in files.items():
        if path not in kept:
            text, reads = site.made(file)
            finished[path] = _ListedFile(site.fingerprint(file, reads), reads)
            if not _says(folder / path, text):
                claim()
                _write(folder / path, text)
                written += 1
        progress(1)
    stale = ours.keys() - files.keys()
    for path in stale:
        _remove(folder, folder / path)
    if written or ours.keys() != files.keys() or not only_changed:
        _write_manifest(folder, state.name, finished)
    return Published(len(files), written, len(stale))


def _read_manifest(folder: Path) -> tuple[str | None, dict[str, _ListedFile]]:
    """A damaged list counts as none, and no entry can name a file outside the folder."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        inside, reads = folder.resolve(), manifest.get("reads", {})
        is_inside = cache(lambda parent: (folder / parent).resolve().is_relative_to(inside))
        return manifest["game"], {
            path: _ListedFile(fingerprint, [str(each) for each in reads.get(path, ())])
            for path, fingerprint in manifest["files"].items()
            if is_inside(Path(path).parent)
        }
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        return None, {}


def _write_manifest(folder: Path, game: str, entries: dict[str, _ListedFile]) -> None:
    manifest = {
        "game": game,
        "files": {path: entry.fingerprint for path, entry in entries.items()},
        "reads": {path: entry.reads for path, entry in entries.items() if entry.reads},
    }
    if not _says(folder / MANIFEST, text := json.dumps(manifest, sort_keys=True)):
        _write(folder / MANIFEST, text)


def _says(target: Path, text: str) -> bool:
    """If it already does, it is left with its date, for caches and for rsync."""
    return target.is_file() and target.read_bytes() == text.encode(errors="replace")


def _write(target: Path, text: str) -> None:
    _make_folder(target.parent)
    handle, name = tempfile.mkstemp(prefix=f".{target.name}.", dir=target.parent)
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(text.encode(errors="replace"))
        draft.chmod(0o644)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _make_folder(folder: Path) -> None:
    """Open to a web server whatever the umask. One that exists is left as its owner set it."""
    if not folder.is_dir():
        _make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        folder.chmod(0o755)


def _remove(folder: Path, stale: Path) -> None:
    if stale.is_file():
        stale.unlink(missing_ok=True)
        if stale.parent != folder:
            with suppress(OSError):
                stale.parent.rmdir()
