"""Plain text as rows that know their quote depth, ready to be given roles."""

import re
from dataclasses import dataclass

from bot.mail.letter import Role

_MARKS = re.compile(r"[ \t]{0,8}>(?:[ \t]{0,2}>)*+ ?")


@dataclass(slots=True)
class Row:
    """`marks` was taken off the front. `spaced` says that a space was taken off the end.

    A `soft` row comes from a format that has no hard wraps.
    """

    text: str
    depth: int = 0
    role: Role = "own"
    marks: str = ""
    soft: bool = False
    spaced: bool = False


def row_of(line: str, depth: int = 0, soft: bool = False) -> Row:
    marks = ""
    if ">" in line[:9] and (match := _MARKS.match(line)):
        marks, line = match[0], line[match.end() :]
        depth += marks.count(">")
    return Row(line.rstrip(), depth, "quoted" if depth else "own", marks, soft, line.endswith(" "))


def plain_rows(text: str) -> list[Row]:
    return [row_of(line) for line in text.split("\n")]


def flowed_rows(text: str, delete_space: bool) -> list[Row]:
    """RFC 3676: a line that ends in a space goes on in the next, if that is at the same depth."""
    paragraphs: list[tuple[int, list[str]]] = []
    flowing = False
    for line in text.split("\n"):
        content = line.lstrip(">")
        depth = len(line) - len(content)
        content = content.removeprefix(" ")
        # A blank line ends a paragraph even after a stray trailing space.
        if not (flowing and depth == paragraphs[-1][0] and content not in ("", "-- ")):
            paragraphs.append((depth, []))
        flowing = content.endswith(" ") and content != "-- " and not content.isspace()
        paragraphs[-1][1].append(content[:-1] if flowing and delete_space else content)
    return [
        row_of(f"{'>' * depth} {''.join(pieces)}" if depth else "".join(pieces), soft=True)
        for depth, pieces in paragraphs
    ]


def next_filled(rows: list[Row], start: int, within: int = 12) -> int | None:
    """The index of the first row from `start` that has text, if there is one nearby."""
    for index in range(start, min(start + within, len(rows))):
        if rows[index].text:
            return index
    return None
