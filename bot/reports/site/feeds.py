"""What the Atom feed and the calendar hold, and the syntax of iCalendar (RFC 5545)."""

import re
import uuid
from datetime import UTC, datetime

from bot.game.view import View
from bot.reports.kinds import reports_for
from bot.reports.publications import Publication, published_notice, turn_name

# Templates call it as feeds.turn_name.
__all__ = ["turn_name"]

_LINE_BYTES = 75


def site_root(url: str) -> str:
    """The operator's `site_url`, ready for a page's path to be added."""
    return url.removesuffix("index.html").rstrip("/") + "/"


def publications(view: View) -> list[Publication]:
    """Newest first. Templates know the list as `happenings`."""
    found = [Publication("founding", "founding", view.founded_at, "index.html")]
    found += [
        published_notice(n, notice) for n, notice in enumerate(view.notices, 1) if notice.urgent
    ]
    found += reports_for(view).publications(view)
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
