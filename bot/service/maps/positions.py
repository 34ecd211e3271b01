"""NAME.positions, beside a map: where each territory lies, so that its picture has its shape."""

import re
from dataclasses import replace
from pathlib import Path

from bot.game.board.map import Board
from bot.game.board.spelling import plain
from bot.service.maps.files import lines_of

_NUMBER = r"(-?\d{1,9}(?:\.\d{1,9})?)"
_ROW = re.compile(rf'"?(.*?[^\s,;"])"?[\s,;]+"?{_NUMBER}"?[\s,;]+"?{_NUMBER}"?[\s,;]*')
_LONGEST_ROW = 200


def with_positions(board: Board, path: Path) -> tuple[Board, list[str]]:
    """The board with them, and what is wrong with the file."""
    ids = {
        plain(name): each.id
        for each in board.territories.values()
        for name in (each.id, each.name, *each.aliases)
    }
    positions: dict[str, tuple[float, float]] = {}
    problems = []
    for number, line in enumerate(lines_of(path), 1):
        text, where = line.partition("#")[0].strip(), f"{path.name}, line {number}"
        row = _ROW.fullmatch(text[:_LONGEST_ROW])
        if row is None:
            # Above the first row there may be a title or a spreadsheet's headings.
            if positions and text.strip(",;"):
                problems.append(f'{where}: write a territory and two numbers, like "rom 410 220".')
        elif plain(row[1]) not in ids:
            problems.append(f'{where}: the map has no territory "{row[1]}".')
        else:
            positions[ids[plain(row[1])]] = float(row[2]), float(row[3])
    if missing := sorted(board.territories.keys() - positions.keys()):
        problems.append(f"{path.name} gives no position for {', '.join(missing)}.")
    elif len(set(positions.values())) < len(positions):
        problems.append(f"{path.name} puts two territories at the same position.")
    return replace(board, positions=positions), problems
