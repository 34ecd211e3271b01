"""Keeping a game's public web site in a folder.

The folder may hold other people's files. A list in it says which are ours, and only those are ever
removed. Each file is replaced whole, so a reader never meets half a page.
"""

import json
import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bot.config import Config, GameConfig
from bot.game.decision import settings_table
from bot.game.games import public_view
from bot.game.state import Game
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


def refresh_site(config: Config, game_config: GameConfig, state: Game) -> None:
    if game_config.site_dir:
        publish_site(config, game_config, state, game_config.site_dir)


def publish_site(
    config: Config,
    game_config: GameConfig,
    state: Game,
    folder: Path,
    *,
    force: bool = False,
    progress: Callable[[int], object] = lambda count: None,
) -> Published:
    """`force` overwrites files that have our pages' names, whoever wrote them."""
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
    finished = {path: file.fingerprint for path, file in files.items()}
    kept = {
        path
        for path, fingerprint in finished.items()
        if fingerprint and ours.get(path) == fingerprint and (folder / path).is_file()
    }
    # Claimed first, so that whatever an interrupted run leaves is mended or removed by the next.
    _write_manifest(folder, state.name, {p: ours[p] if p in kept else "" for p in ours | finished})
    written = 0
    for path, file in files.items():
        if path not in kept:
            written += _write(folder / path, file.make())
        progress(1)
    stale = ours.keys() - files.keys()
    for path in stale:
        _remove(folder, folder / path)
    _write_manifest(folder, state.name, finished)
    return Published(len(files), written, len(stale))


def _read_manifest(folder: Path) -> tuple[str | None, dict[str, str]]:
    """A damaged list counts as none, and no entry can name a file outside the folder."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        inside = folder.resolve()
        return manifest["game"], {
            path: fingerprint
            for path, fingerprint in manifest["files"].items()
            if (folder / path).parent.resolve().is_relative_to(inside)
        }
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        return None, {}


def _write_manifest(folder: Path, game: str, files: dict[str, str]) -> None:
    manifest = {"game": game, "files": files}
    _write(folder / MANIFEST, json.dumps(manifest, indent=0, sort_keys=True))


def _write(target: Path, text: str) -> bool:
    """False if it already says this. It then keeps its date, for caches and for rsync."""
    data = text.encode(errors="replace")
    with suppress(FileNotFoundError):
        if target.read_bytes() == data:
            return False
    _make_folder(target.parent)
    handle, name = tempfile.mkstemp(prefix=f".{target.name}.", dir=target.parent)
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(data)
        draft.chmod(0o644)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    return True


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
