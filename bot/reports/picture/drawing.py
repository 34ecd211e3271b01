"""The picture of a position and its orders, as SVG."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache

from bot.game.board.map import Board
from bot.game.board.pieces import Outcome, Position
from bot.reports.picture import lettering, plane
from bot.reports.picture.geometry import Line
from bot.reports.picture.invented import invented
from bot.reports.picture.layout import CARD, MapLayout, lay_out
from bot.reports.picture.marks import OrderMarks
from bot.reports.picture.powers import power_styles
from bot.reports.wording import Wording
from bot.reports.wording import wording as default_wording


def draw_svg(
    board: Board,
    position: Position,
    outcomes: Sequence[Outcome] = (),
    *,
    before: Position | None = None,
    unseen: Collection[str] = (),
    states: Mapping[str, Sequence[str]] | None = None,
    title: str = "",
    wording: Wording | None = None,
) -> str:
    """Draw `position`, which stands after `outcomes`; `before` is what stood before them.

    For orders not yet resolved, pass the current position, no `before`, and outcomes that succeed.
    `states` has those of each territory that are to be shown.
    """
    layout = lay_out(board)
    centres = {name for name, territory in board.territories.items() if territory.centre}
    marks = OrderMarks(layout, centres, position, outcomes, before)
    owners = {name: power for name, power in position.owners.items() if name in centres}
    present = {piece.unit.power for piece in marks.pieces} | {a.power for a in marks.arrows}
    marked = {at: held for at, held in (states or {}).items() if at in board.territories}
    return (wording or default_wording()).render(
        "picture/map.svg",
        title=title,
        territories=board.territories,
        layout=layout,
        marks=marks,
        owners=owners,
        unseen=sorted(board.territories.keys() & set(unseen)),
        liveries=power_styles([*board.powers, *sorted(present | set(owners.values()))]),
        centres=Counter(owners.values()),
        units=Counter(unit.power for unit in position.units),
        used=_symbols_used(board, layout, marks),
        invented=invented((piece.unit for piece in marks.pieces), marked),
        card=CARD,
        text=lettering,
        plane=plane,
        outline=_outline,
        strokes=_strokes,
    )


@lru_cache(maxsize=512)
def _outline(rings: tuple[Line, ...]) -> str:
    return "".join(plane.path(ring, closed=True) for ring in rings)


def _strokes(lines: Iterable[Iterable[plane.Point]]) -> str:
    return "".join(map(plane.path, lines))


def _symbols_used(board: Board, layout: MapLayout, marks: OrderMarks) -> set[str]:
    """The legend explains only what is in the picture."""
    used = {"army", "navy", "centre"}
    used |= {arrow.kind for arrow in marks.arrows} | {piece.badge for piece in marks.pieces}
    used |= {"-".join(sorted(link.kinds)) + "-link" for link in layout.links}
    used |= {board.territories[name].terrain for name in layout.cards}
    if marks.refused or any(arrow.failed for arrow in marks.arrows):
        used.add("failed")
    if layout.barriers:
        used.add("barrier")
    if layout.geometry:
        used.add("impassable")
    return used
