"""The Jinja environment for HTML, SVG and feeds."""

from collections.abc import Callable
from functools import cache
from typing import Any

from bot.reports import prose
from bot.reports.messages import without_controls
from bot.reports.wording import Wording


class Words:
    """The macros of a text template, giving plain strings.

    Imported into an HTML template, a macro's result would be taken for markup, and not escaped.
    """

    def __init__(self, wording: Wording, template: str) -> None:
        self._module = wording.environment.get_template(template).module

    def __getattr__(self, name: str) -> Callable[..., str]:
        macro = getattr(self._module, name)
        return lambda *arguments: " ".join(macro(*arguments).split())


class Pages:
    def __init__(self, wording: Wording) -> None:
        self.environment = wording.environment.overlay()
        self.environment.globals = {
            **wording.environment.globals,
            "words": Words(wording, "mail/parts.txt"),
            "working_words": Words(wording, "mail/working.txt"),
            "law_words": Words(wording, "notes/law.txt"),
        }
        self.environment.filters = {
            **wording.environment.filters,
            "prose": prose.prose,
            "marked_diff": prose.marked_diff,
            "fenced": prose.fenced,
            "fenced_diff": prose.fenced_diff,
        }

    def render(self, template: str, /, **context: Any) -> str:
        return without_controls(self.environment.get_template(template).render(context))


@cache
def pages(wording: Wording) -> Pages:
    return Pages(wording)
