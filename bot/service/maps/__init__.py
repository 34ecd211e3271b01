"""Map files. docs/maps.md describes the formats."""

from functools import cache
from pathlib import Path

from bot.game.actions import Kind
from bot.game.board.map import Board
from bot.game.board.validation import map_problems
from bot.resources import MAPS
from bot.service.maps.dpjudge import read_dpjudge_map
from bot.service.maps.files import MapError
from bot.service.maps.positions import with_positions
from bot.service.maps.toml_format import read_toml_map

__all__ = ["MapError", "first_map", "load_map", "map_names", "read_map_file"]

_FORMATS = {".map": read_dpjudge_map, ".toml": read_toml_map}
_FIRST_MAPS = {"dipnomicy": "standard"}


def map_names(folder: Path | None = None) -> list[str]:
    """The shipped maps, and those in the operator's folder."""
    return sorted(_files(folder))


def load_map(name: str, folder: Path | None = None) -> Board:
    """The name comes by mail, so it only ever picks among the files that are there."""
    files = _files(folder)
    path = files.get(name.strip().lower().removesuffix(".toml").removesuffix(".map"))
    if path is None:
        raise MapError(
            f'There is no map called "{name}". The maps are: {", ".join(sorted(files))}.'
        )
    return _shipped(path) if path.parent == MAPS else read_map_file(path)


def first_map(kind: Kind) -> Board | None:
    """The one that a new game of this kind has, if it is played on a map."""
    return load_map(_FIRST_MAPS[kind]) if kind in _FIRST_MAPS else None


def read_map_file(path: Path) -> Board:
    board, problems = _FORMATS.get(path.suffix.lower(), read_toml_map)(path)
    if not problems and (positions := path.with_suffix(".positions")).is_file():
        board, problems = with_positions(board, positions)
    if not problems and (notes := map_problems(board)):
        from bot.reports.wording import wording

        problems = [wording().say(note) for note in notes]
    if problems:
        raise MapError(f"The map {path.name} cannot be used:", problems)
    return board


@cache
def _shipped(path: Path) -> Board:
    return read_map_file(path)


def _files(folder: Path | None) -> dict[str, Path]:
    folders = [MAPS, folder] if folder and folder.is_dir() else [MAPS]
    paths = [path for each in folders for path in sorted(each.iterdir())]
    return {path.stem.lower(): path for path in paths if path.suffix.lower() in _FORMATS}
