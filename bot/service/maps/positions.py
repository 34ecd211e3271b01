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
        text = text[:_LONGEST_ROW].replace("\N{MINUS SIGN}", "-")
        row = _ROW.fullmatch(text)
        names_a_territory = any(plain(cell) in ids for cell in re.split(r"[,;\t]", text))
        if row and plain(row[1]) in ids:
            positions[ids[plain(row[1])]] = float(row[2]), float(row[3])
        elif row and not names_a_territory:
            problems.append(f'{where}: the map has no territory "{row[1]}".')
        # Above the first row there may be a title or a spreadsheet's headings.
        elif names_a_territory or (positions and text.strip(",;`")):
            problems.append(
                f'{where}: write a territory and two numbers, like "rom 410 220.5", '
                "with no other columns and no commas or spaces inside a number."
            )
    if missing := sorted(board.territories.keys() - positions.keys()):
        problems.append(f"{path.name} gives no position for {', '.join(missing)}.")
    elif len(set(positions.values())) < len(positions):
        problems.append(f"{path.name} puts two territories at the same position.")
    return replace(board, positions=positions), problems
