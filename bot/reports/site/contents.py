"""Which files a game's site has, and how each is made."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from bot.game.rulebook.numbering import by_former_number
from bot.game.rulebook.rules import Rule, numeric
from bot.game.rulebook.settings import Setting
from bot.game.view import View
from bot.reports.kinds import reports_for
from bot.reports.kinds.base import MapFile
from bot.reports.pages import Words, pages
from bot.reports.picture.powers import power_styles
from bot.reports.scenes import Scene
from bot.reports.site import feeds
from bot.reports.site.chart import charts
from bot.reports.site.inputs import Inputs, digest
from bot.reports.site.links import Links, mailto, page_name
from bot.reports.site.mentions import notices_by_name
from bot.reports.site.redaction import redacted
from bot.reports.wording import Wording

# Every file says this, so that it is known for ours even if the folder's list of them is lost.
SIGNATURE = "Written by spoonbot"


@dataclass(frozen=True)
class File:
    """`given` is what goes into it, besides what it reads as it is made."""

    path: str
    make: Callable[[], str]
    given: tuple[object, ...] = ()
    is_slow: bool = False


@dataclass(frozen=True)
class Addresses:
    bot: str
    list_address: str
    site_url: str | None


class Site:
    def __init__(
        self, wording: Wording, view: View, settings: Mapping[str, Setting], where: Addresses
    ) -> None:
        self._wording = wording
        words, public = Words(wording, "site/words.txt"), (where.bot, where.list_address)
        self._view = view = redacted(view, words.address_removed(), public)
        self._histories: dict[str, list[Rule]] = {}
        for rule in sorted(view.law.rulebook.history, key=lambda rule: numeric(rule.number)):
            self._histories.setdefault(rule.number, []).append(rule)
        latest = (revisions[-1] for revisions in self._histories.values())
        self._moved = {
            number: rule.number
            for number, rule in by_former_number(latest).items()
            if number not in self._histories
        }
        self._rule_pages = {
            number: f"rules/{self._moved.get(number, number)}.html"
            for number in (*self._histories, *self._moved)
        }
        reports = reports_for(view)
        self._player_pages = {
            name: f"players/{page_name(name)}.html" for name in (*view.players, *view.waiting)
        }
        self._post_pages = {name: f"posts/{page_name(name)}.html" for name in reports.posts(view)}
        self._inputs = Inputs(
            view,
            {
                "settings": settings,
                "histories": self._histories,
                "rule_pages": self._rule_pages,
                "player_pages": self._player_pages,
                "post_pages": self._post_pages,
                "notices_about": notices_by_name(view, [*self._player_pages, *self._post_pages]),
                "happenings": feeds.publications(view),
                "charts": charts(view),
                "liveries": power_styles(reports.powers(view)),
            },
        )
        self._same_for_all = (_templates(wording), view.name, view.kind, where)
        self._context: dict[str, Any] = self._inputs.context | {
            "game": view.name,
            "kind": view.kind,
            "bot": where.bot,
            "list_address": where.list_address,
            "site_url": where.site_url and feeds.site_root(where.site_url),
            "signature": SIGNATURE,
            "site_words": words,
            "feeds": feeds,
            "mailto": mailto,
        }
        read = self._inputs.context
        self._links = Links(read["rule_pages"], read["view"].proposals, read["settings"], public)

    def files(self) -> Iterator[File]:
        """What is linked to comes before what links to it, as far as it can."""
        view = self._view
        yield from map(self._page, ("style.css", "search.js"))
        # A former number keeps its page, for links from outside the site.
        for number in self._rule_pages:
            revisions = self._histories[self._moved.get(number, number)]
            yield self._page(f"rules/{number}.html", "rule.html", revisions=revisions)
        for proposal in view.proposals.values():
            yield self._page(
                f"proposals/{proposal.number}.html", "proposal.html", proposal=proposal
            )
        for name, path in self._player_pages.items():
            yield self._page(path, "player.html", player=name)
        for name, path in self._post_pages.items():
            yield self._page(path, "post.html", post_name=name)
        for name in ("rules", "settings", "proposals", "notices", "players", "actions", "search"):
            yield self._page(f"{name}.html")
        yield self._page("feed.xml")
        calendar = self._page("deadlines.ics")
        yield File(calendar.path, lambda: feeds.folded(calendar.make()))
        for each in reports_for(view).pages(self._wording, view):
            if isinstance(each, MapFile):
                yield self._map(each.name, each.scene)
            else:
                yield self._page(each.path, each.template, **each.context)

    def made(self, file: File) -> tuple[str, list[str]]:
        """Its text, and what it read."""
        self._inputs.reads.clear()
        return file.make(), sorted(self._inputs.reads)

    def fingerprint(self, file: File, reads: Sequence[str]) -> str:
        """While this stays the same, so does a file that read these."""
        return self._inputs.fingerprint(reads, self._same_for_all, *file.given)

    def _page(self, path: str, template: str | None = None, **own: Any) -> File:
        def make() -> str:
            context = own | self._context | {"path": path, "root": "../" * path.count("/")}
            text = pages(self._wording).render(f"site/{template or path}", **context)
            return self._links.added_to(text, path) if path.endswith(".html") else text

        return File(path, make, tuple(own.values()))

    def _map(self, name: str, scene: Scene) -> File:
        return File(
            f"maps/{name}.svg",
            lambda: f"{scene.svg(self._wording)}\n<!-- {SIGNATURE} -->\n",
            # Field by field, because many scenes share one board.
            tuple(getattr(scene, each.name) for each in fields(scene)),
            is_slow=True,
        )


@cache
def _templates(wording: Wording) -> str:
    """A new release or an operator's template makes another site from the same view."""
    environment = wording.environment
    assert environment.loader
    sources = [
        environment.loader.get_source(environment, name)[0]
        for name in environment.list_templates(["html", "txt", "svg", "css", "js", "xml", "ics"])
    ]
    try:
        return digest([version("spoonbot"), *sources])
    except PackageNotFoundError:
        return digest(sources)
