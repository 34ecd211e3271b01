"""Which files a game's site has, and how each is made."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from bot.game.rulebook.numbering import by_former_number
from bot.game.rulebook.rules import Rule, numeric
from bot.game.rulebook.settings import Setting
from bot.game.view import View
from bot.reports.kinds import reports_for
from bot.reports.kinds.base import MapFile
from bot.reports.pages import Words, pages
from bot.reports.picture.powers import liveries
from bot.reports.scenes import Scene
from bot.reports.site import feeds
from bot.reports.site.chart import charts
from bot.reports.site.redaction import redacted
from bot.reports.wording import Wording

# Every file says this, so that it is known for ours even if the folder's list of them is lost.
SIGNATURE = "Written by spoonbot"


@dataclass(frozen=True)
class File:
    """A file that is slow to make has a `fingerprint` of all that goes into it."""

    path: str
    make: Callable[[], str]
    fingerprint: str = ""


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
        self._view = view = redacted(view, Words(wording, "site/words.txt").address_removed())
        self._histories: dict[str, list[Rule]] = {}
        for rule in sorted(view.law.rulebook.history, key=lambda rule: numeric(rule.number)):
            self._histories.setdefault(rule.number, []).append(rule)
        latest = (revisions[-1] for revisions in self._histories.values())
        self._moved = {
            number: rule.number
            for number, rule in by_former_number(latest).items()
            if number not in self._histories
        }
        self._context: dict[str, Any] = {
            "view": view,
            "game": view.name,
            "kind": view.kind,
            "bot": where.bot,
            "list_address": where.list_address,
            "site_url": where.site_url and feeds.site_root(where.site_url),
            "signature": SIGNATURE,
            "settings": settings,
            "histories": self._histories,
            "rule_pages": {
                number: f"rules/{self._moved.get(number, number)}.html"
                for number in (*self._histories, *self._moved)
            },
            "happenings": feeds.happenings(view),
            "charts": charts(view),
            "liveries": liveries(reports_for(view).powers(view)),
            "site_words": Words(wording, "site/words.txt"),
            "feeds": feeds,
        }

    def files(self) -> Iterator[File]:
        """What is linked to comes before what links to it, as far as it can."""
        view = self._view
        yield self._page("style.css")
        # A former number keeps its page, for links from outside the site.
        for number in self._context["rule_pages"]:
            revisions = self._histories[self._moved.get(number, number)]
            yield self._page(f"rules/{number}.html", "rule.html", revisions=revisions)
        for number, proposal in view.proposals.items():
            yield self._page(f"proposals/{number}.html", "proposal.html", proposal=proposal)
        for path in ("rules.html", "settings.html", "proposals.html", "notices.html", "feed.xml"):
            yield self._page(path)
        calendar = self._page("deadlines.ics")
        yield replace(calendar, make=lambda: feeds.folded(calendar.make()))
        for each in reports_for(view).pages(self._wording, view):
            if isinstance(each, MapFile):
                yield self._map(each.name, each.scene)
            else:
                yield self._page(each.path, each.template, **each.context)

    def _page(self, path: str, template: str | None = None, **context: Any) -> File:
        context |= self._context | {"path": path, "root": "../" * path.count("/")}
        render = pages(self._wording).render
        return File(path, partial(render, f"site/{template or path}", **context))

    def _map(self, name: str, scene: Scene) -> File:
        return File(
            f"maps/{name}.svg",
            lambda: f"{scene.svg(self._wording)}\n<!-- {SIGNATURE} -->\n",
            hashlib.sha256(ascii((self._artist, scene)).encode()).hexdigest()[:32],
        )

    @cached_property
    def _artist(self) -> list[str]:
        """A new release or an operator's template draws the same scene differently."""
        environment = self._wording.environment
        assert environment.loader
        names = environment.list_templates(filter_func=lambda name: name.startswith("picture/"))
        sources = [
            environment.loader.get_source(environment, name)[0]
            for name in names
            if name.endswith(".svg")
        ]
        try:
            return [version("spoonbot"), *sources]
        except PackageNotFoundError:
            return sources
