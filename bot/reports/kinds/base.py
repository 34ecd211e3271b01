"""What a kind of game adds to the reports that both kinds have."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from bot.game.view import View
from bot.reports.publications import Publication
from bot.reports.scenes import Scene
from bot.reports.wording import Wording

V = TypeVar("V", bound=View)
# A turn or nweek, and each holder's amount at its end.
Sample = tuple[int, Mapping[str, int]]


@dataclass(frozen=True)
class Page:
    """With no `template`, it is the one that the path names."""

    path: str
    template: str | None = None
    context: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class MapFile:
    name: str
    scene: Scene


class GameReports(ABC, Generic[V]):
    @abstractmethod
    def summary(self, view: V) -> dict[str, Any]:
        """Its keys of `show --json`."""

    @abstractmethod
    def publications(self, view: V) -> list[Publication]:
        """What it has published, for the feed, besides the notices that are posted at once."""

    @abstractmethod
    def balances(self, view: V) -> list[tuple[int, dict[str, dict[str, int]]]]:
        """The attributes as each turn or nweek ended."""

    @abstractmethod
    def pages(self, wording: Wording, view: V) -> Iterator[Page | MapFile]:
        """Its files on the site, each before any that links to it."""

    def posts(self, view: V) -> Sequence[str]:
        return ()

    def powers(self, view: V) -> Sequence[str]:
        return ()

    def centres(self, view: V) -> list[Sample]:
        return []
