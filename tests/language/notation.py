"""A short notation for what a letter was read as, so that cases fit on a line."""

from dataclasses import MISSING, fields, is_dataclass, replace
from functools import partial

from bot.game.actions import Draft
from bot.game.board.names import knows
from bot.language.background import Background
from bot.language.orders.slips import nearest_place
from bot.language.reader import read_letter
from bot.mail.letter import Letter, Line
from bot.service.maps import load_map


def letter(text, **headers):
    """A first line of "Subject: ..." is the subject, and ">" marks a quote."""
    rows = text.split("\n")
    if rows[0].startswith("Subject: "):
        subject = rows.pop(0).removeprefix("Subject: ")
        headers |= {"subject": subject.removeprefix("Re: "), "raw_subject": subject}
        headers["inherited_subject"] = subject.startswith("Re: ")
    lines = []
    for number, row in enumerate(rows, 1):
        bare = row.lstrip("> ") if row.startswith(">") else row
        depth = row[: len(row) - len(bare)].count(">")
        lines.append(Line(number, bare, "quoted" if depth else "own", depth))
    return Letter(tuple(lines), **headers)


def read(text, kind="nomic", phrases=(), known=None, **headers):
    """`known` is what else the reader is told of the game."""
    board = partial(knows, load_map("standard")) if kind == "dipnomicy" else None
    nearest = board and partial(nearest_place, load_map("standard"))
    powers = load_map("standard").powers if board else ()
    background = Background(
        knows_place=board, nearest_place=nearest, phrases=phrases, undealt=powers
    )
    background = replace(background, **known or {})
    return read_letter(letter(text, **headers), kind, background=background)


def show(value):
    """`Vote(61, for)`: a dataclass's values, less those left at their defaults."""
    if isinstance(value, Draft):
        parts = [show(value.title), *map(show, value.changes)]
        links = {"depends": value.depends, "conflicts": value.conflicts}
        return ", ".join(parts + [f"{name} {show(to)}" for name, to in links.items() if to])
    if is_dataclass(value):
        given = [
            show(getattr(value, field.name))
            for field in fields(value)
            if field.default is MISSING or getattr(value, field.name) != field.default
        ]
        return type(value).__name__ + (f"({', '.join(given)})" if given else "")
    if isinstance(value, tuple):
        return f"[{', '.join(map(show, value))}]"
    return "-" if value is None else " ".join(str(value).split())


def outcome(reading):
    """The actions in order, then `?code` for each unclear item, and `!` for each noted deed."""
    items = [show(item.action) for item in reading.understood]
    items += ["?" + item.why.code.split(".")[1] for item in reading.unclear]
    items += ["!"] * len(reading.noted)
    if reading.turn is not None:
        items.append(f"turn {reading.turn} {reading.phase or ''}".strip())
    return "; ".join(items) or "nothing"


def cases(path):
    """Each line is `text => outcome`, with ¶ for a line break. # starts a comment."""
    for row in path.read_text(encoding="utf-8").splitlines():
        if row and not row.startswith("#"):
            text, expected = row.rsplit(" => ", 1)
            yield text.replace("¶", "\n"), expected
