"""What Dipnomicy's reports hold."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from bot.game.dipnomicy.view import DipnomicyView
from bot.game.seasons import season_of
from bot.reports.kinds.base import GameReports, MapFile, Page, Sample
from bot.reports.publications import Publication, published_notice, turn_name, turn_page
from bot.reports.scenes import scene_of
from bot.reports.wording import Wording


def _season(view: DipnomicyView) -> dict[str, Any]:
    first_year = int(view.law.settings.get("first_year", 0))
    if not (first_year and view.turn):
        return {}
    season, year = season_of(view.turn, first_year, adjusting=view.phase == "adjustment")
    return {"season": season, "year": year}


class DipnomicyReports(GameReports[DipnomicyView]):
    def summary(self, view: DipnomicyView) -> dict[str, Any]:
        position = view.position
        return {
            "turn": view.turn,
            "phase": view.phase,
            **_season(view),
            "paused": view.paused,
            "map": view.board.name,
            "waiting": list(view.waiting),
            "units": [asdict(unit) for unit in position.units],
            "dislodged": [asdict(each.unit) for each in position.dislodged],
            "centres": position.owners,
            "fog": view.fog is not None,
        }

    def publications(self, view: DipnomicyView) -> list[Publication]:
        started = [
            published_notice(n, notice)
            for n, notice in enumerate(view.notices, 1)
            if notice.what.code == "referee.started" and not notice.urgent
        ]
        return started + [
            Publication("report", f"report {r.era}", r.at, turn_page(r), r) for r in view.reports
        ]

    def balances(self, view: DipnomicyView) -> list[tuple[int, dict[str, dict[str, int]]]]:
        return list({report.turn: report.balances for report in view.reports}.items())

    def pages(self, wording: Wording, view: DipnomicyView) -> Iterator[Page | MapFile]:
        standing = scene_of(wording, view)
        shown = None
        for index, report in enumerate(view.reports):
            name, scene = turn_name(report), scene_of(wording, view, report)
            yield MapFile(name, scene)
            yield Page(turn_page(report), "turn.html", {"index": index, "report": report})
            current = (scene.board, scene.position) == (standing.board, standing.position)
            current = current and scene.states == standing.states
            shown = name if current else None
        if shown is None:
            yield MapFile(shown := "now", standing)
        yield Page("turns.html")
        yield Page("index.html", "dipnomicy.html", {"map_name": shown})

    def powers(self, view: DipnomicyView) -> Sequence[str]:
        return view.board.powers

    def centres(self, view: DipnomicyView) -> list[Sample]:
        reports = [report for report in view.reports if not view.is_fogged(report)]
        if not reports:
            return []
        positions = {0: reports[0].before} | {r.turn: r.after for r in reports}
        nothing = dict.fromkeys(view.board.powers, 0)
        return [(turn, nothing | Counter(p.owners.values())) for turn, p in positions.items()]
