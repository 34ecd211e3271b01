"""What the Atom feed and the calendar hold, and the syntax of iCalendar (RFC 5545)."""

import re
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Literal

from bot.game.dipnomicy.state import Report
from bot.game.nomic.state import Results
from bot.game.public import DipnomicyView, NomicView, View
from bot.game.records import Notice

_LINE_BYTES = 75


@dataclass(frozen=True)
class Happening:
    """`key` stays the same for as long as the game lasts, and is never used for another."""

    kind: Literal["founding", "notice", "report", "results"]
    key: str
    at: datetime
    page: str
    what: Notice | Report | Results | None = None


def site_root(url: str) -> str:
    """The operator's `site_url`, ready for a page's path to be added."""
    return url.removesuffix("index.html").rstrip("/") + "/"


def turn_name(report: Report) -> str:
    return str(report.turn) if report.phase == "movement" else f"{report.turn}-{report.phase}"


def happenings(view: View) -> list[Happening]:
    """Newest first."""
    found = [Happening("founding", "founding", view.founded_at, "index.html")]
    found += [
        Happening("notice", f"notice {n}", notice.at, f"notices.html#n{n}", notice)
        for n, notice in enumerate(view.notices, 1)
        if notice.urgent
    ]
    if isinstance(view, DipnomicyView):
        found += [
            Happening("report", f"report {r.era}", r.at, f"turns/{turn_name(r)}.html", r)
            for r in view.reports
        ]
    if isinstance(view, NomicView):
        found += [
            Happening("results", f"results {n}", results.at, f"results/{n}.html", results)
            for n, results in enumerate(view.results, 1)
        ]
    return sorted(found, key=lambda each: each.at)[::-1]


def identifier(view: View, key: str) -> uuid.UUID:
    """The same wherever the site is moved to."""
    return uuid.uuid5(uuid.NAMESPACE_URL, f"spoonbot:{view.name!a}:{stamp(view.founded_at)}:{key}")


def stamp(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def calendar_time(moment: datetime) -> str:
    return re.sub("[-:]", "", stamp(moment))


def calendar_text(text: str) -> str:
    return re.sub(r"[\\;,]", r"\\\g<0>", text).replace("\n", "\\n")


def folded(calendar: str) -> str:
    """No line is longer than 75 bytes, and no character is cut in two."""
    lines = []
    for line in filter(None, calendar.split("\n")):
        lines.append("")
        for character in line:
            if len((lines[-1] + character).encode()) > _LINE_BYTES:
                lines.append(" ")
            lines[-1] += character
    return "\r\n".join(lines) + "\r\n"
