"""What the reports of each kind of game hold."""

from typing import Any

from bot.game.actions import Kind
from bot.game.view import View
from bot.reports.kinds.base import GameReports
from bot.reports.kinds.dipnomicy import DipnomicyReports
from bot.reports.kinds.nomic import NomicReports

_REPORTS: dict[Kind, GameReports[Any]] = {"nomic": NomicReports(), "dipnomicy": DipnomicyReports()}


def reports_for(view: View) -> GameReports[Any]:
    return _REPORTS[view.kind]
