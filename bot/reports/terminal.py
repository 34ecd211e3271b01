"""The public state as text and tables for a terminal."""

from collections.abc import Mapping

from rich import box
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from bot.game.rulebook.settings import Setting
from bot.game.view import View
from bot.reports.messages import without_controls
from bot.reports.pages import Words
from bot.reports.wording import Wording


def overview(wording: Wording, view: View, settings: Mapping[str, Setting]) -> RenderableType:
    sheet = _Sheet()
    wording.render(
        "terminal/show.txt",
        out=sheet,
        view=view,
        settings=settings,
        words=Words(wording, "mail/parts.txt"),
        site_words=Words(wording, "site/words.txt"),
    )
    return Group(*sheet.shown)


def _text(value: object, style: str = "") -> Text:
    """Rich would read a bare string as markup."""
    return Text(without_controls(" ".join(str(value).split())), style)


class _Sheet:
    """What the template writes to. A table is shown only once it has a row."""

    def __init__(self) -> None:
        self.shown: list[RenderableType] = []
        self._title, self._table = "", Table()

    def title(self, text: str) -> None:
        self.shown.append(_text(text, "bold"))

    def line(self, text: str) -> None:
        if self.shown and isinstance(self.shown[-1], Table):
            self.shown.append(Text())
        self.shown.append(_text(text))

    def table(self, title: str, *headings: str) -> None:
        self._title = title
        self._table = Table(box=box.SIMPLE_HEAD, show_edge=False, header_style="dim")
        for heading in headings:
            self._table.add_column(
                _text(heading.removesuffix(">")),
                justify="right" if heading.endswith(">") else "left",
                overflow="fold",
            )

    def row(self, *cells: object) -> None:
        if not self._table.rows:
            self.shown += Text(), _text(self._title, "bold"), self._table
        self._table.add_row(*map(_text, cells))
