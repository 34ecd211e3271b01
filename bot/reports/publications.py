"""What a game has published, as the feed and the site's lists show it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from bot.game.dipnomicy.state import Report
from bot.game.nomic.state import Results
from bot.game.records import Notice


@dataclass(frozen=True)
class Publication:
    """`key` stays the same for as long as the game lasts, and is never used for another."""

    kind: Literal["founding", "notice", "report", "results"]
    key: str
    at: datetime
    page: str
    what: Notice | Report | Results | None = None


def published_notice(number: int, notice: Notice) -> Publication:
    return Publication("notice", f"notice {number}", notice.at, f"notices.html#n{number}", notice)


def turn_page(report: Report) -> str:
    return f"turns/{turn_name(report)}.html"


def turn_name(report: Report) -> str:
    return str(report.turn) if report.phase == "movement" else f"{report.turn}-{report.phase}"
