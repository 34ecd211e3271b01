"""Orders with a misspelt territory, put right."""

from dataclasses import replace

from rapidfuzz.distance import OSA

from bot.game.actions import Action, WrittenOrder
from bot.game.board.map import Board
from bot.game.board.spelling import plain
from bot.game.notes import Note, note
from bot.language.background import Background


def nearest_place(board: Board, name: str) -> str | None:
    """The one territory that a slip of the keys explains, or two slips in a long name."""
    written = plain(name)[:60]
    if len(written) < 3 or any(plain(each).startswith(written) for each in board.impassable):
        return None
    slips: dict[str, int] = {}
    for territory in board.territories.values():
        spellings = (territory.id, plain(territory.name))
        slips[territory.name] = min(OSA.distance(written, each) for each in spellings)
    fewest = min(slips.values(), default=0)
    nearest = [place for place, count in slips.items() if count == fewest]
    # Many abbreviations are one slip from "Bru", but only one has its letters.
    nearest = [
        place
        for place in nearest
        if len(nearest) == 1 or sorted(plain(place)[: len(written)]) == sorted(written)
    ]
    return nearest[0] if len(nearest) == 1 and fewest <= 1 + (len(written) > 5) else None


def misspelt(order: Action, background: Background) -> tuple[Note, WrittenOrder] | None:
    """The question to ask and the order meant, if each name that the map lacks is near one."""
    knows, nearest = background.knows_place, background.nearest_place
    if not (knows and nearest and isinstance(order, WrittenOrder)):
        return None
    why, mended = None, order
    for role in ("at", "origin", "to"):
        name, stroke, coast = (getattr(order, role) or "").partition("/")
        if not name or knows(name):
            continue
        if not (meant := nearest(name)):
            return None
        why = why or note("orders.unknown_place", name=name, suggestions=[meant])
        mended = replace(mended, **{role: meant + stroke + coast})  # type: ignore[arg-type]
    return (why, mended) if why else None
