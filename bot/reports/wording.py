"""The Jinja environment, and notes put into words."""

import textwrap
from collections.abc import Callable
from datetime import UTC, date, datetime
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from bot.game.board.orders import notation
from bot.game.notes import BY_DEPUTY, Note
from bot.game.rulebook.phrases import excerpt
from bot.game.seasons import season_of
from bot.game.working.nouns import singular
from bot.reports.compiled import template_cache
from bot.reports.diffs import plain_diff
from bot.reports.notices import headline
from bot.reports.overrides import OverridingLoader
from bot.reports.states import holder_name, state_groups
from bot.reports.tasks import task_groups
from bot.resources import TEMPLATES

WIDTH = 72


def wrap(text: str, indent: str = "", hang: str | None = None) -> str:
    """Fit each line to a mail's width. Words stay whole, so addresses and hashes survive."""
    hang = indent if hang is None else hang
    lines: list[str] = []
    for line in str(text).split("\n"):
        first = hang if lines else indent
        if len(first) + len(line) <= WIDTH or not line.strip():
            lines.append((first + line).rstrip())
            continue
        lines += textwrap.wrap(
            line,
            WIDTH,
            initial_indent=first,
            subsequent_indent=hang + line[: min(len(line) - len(line.lstrip()), 16)],
            break_long_words=False,
            break_on_hyphens=False,
        )
    return "\n".join(lines)


def fence(text: str, indent: str = "") -> str:
    """Mark a player's text with a bar, which the reader never takes for the sender's own words."""
    return wrap(_rejoined(text, WIDTH - len(indent) - 2), indent + "| ")


def _rejoined(text: str, width: int) -> str:
    """Undo hard wraps that are too wide, or each line would leave a word or two on the next."""
    runs: list[list[str]] = []
    spills = False
    for line in str(text).split("\n"):
        if spills and _continues(runs[-1][-1], line):
            runs[-1].append(line.strip())
        else:
            runs.append([line.rstrip()])
            spills = len(line) > width
    return "\n".join(map(" ".join, runs))


def _continues(previous: str, line: str) -> bool:
    start = line.lstrip()[:1]
    mid_sentence = start.islower() or (start.isalpha() and previous[-1:] not in ".:!?")
    return len(previous) > WIDTH // 2 and mid_sentence and not line.isupper()


def when(moment: datetime | str) -> str:
    moment = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
    moment = moment.astimezone(UTC)
    return f"{moment:%a} {moment.day} {moment:%b %Y, %H:%M} UTC"


def day(written: str) -> str:
    given = date.fromisoformat(written)
    return f"{given:%a} {given.day} {given:%b %Y}"


def listed(items: Any, last: str = "and") -> str:
    *most, final = [str(item) for item in items] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final


def counted(amount: int, noun: str) -> str:
    """Attributes are named in the plural: "1 ducat", "2 ducats"."""
    return f"{amount} {singular(noun) if amount in (1, -1) else noun}"


class Wording:
    """The templates, with any that the operator overrides in a folder of their own.

    With a `first_year`, turns are named by season wherever they appear.
    """

    def __init__(self, overrides: Path | None = None, first_year: int = 0) -> None:
        self.environment = jinja2.Environment(
            loader=OverridingLoader(overrides) if overrides else jinja2.FileSystemLoader(TEMPLATES),
            autoescape=jinja2.select_autoescape(["html", "svg", "xml"]),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            bytecode_cache=template_cache(),
        )
        self._macros: dict[str, Callable[..., str]] = {}
        self.environment.globals.update(note=Note, first_year=first_year, season_of=season_of)
        self.environment.filters.update(
            say=self.say,
            wrap=wrap,
            fence=fence,
            brief=lambda text, width: excerpt(text or "", width),
            when=when,
            day=day,
            turn_name=self._turn_name,
            listed=listed,
            counted=counted,
            headline=headline,
            task_groups=task_groups,
            diff=plain_diff,
            notation=notation,
            state_groups=state_groups,
            holder=holder_name,
        )

    def render(self, template: str, /, **context: Any) -> str:
        return self.environment.get_template(template).render(context)

    def _turn_name(self, turn: int, phase: str = "movement") -> str:
        macros: Any = self.environment.get_template("mail/parts.txt").module
        return str(macros.turn_name(turn, phase))

    def say(self, note: Note) -> str:
        """One unwrapped paragraph."""
        if BY_DEPUTY in note.facts:
            facts = dict(note.facts)
            name = facts.pop(BY_DEPUTY)
            words = self.say(Note(note.code, facts))
            note = Note("deputies.signed", {"words": words, "name": name})
        if note.code not in self._macros:
            area, name = note.code.split(".")
            module = self.environment.get_template(f"notes/{area}.txt").module
            self._macros[note.code] = getattr(module, name)
        return " ".join(self._macros[note.code](**note.facts).split())


@cache
def wording(overrides: Path | None = None, first_year: int = 0) -> Wording:
    return Wording(overrides, first_year)
