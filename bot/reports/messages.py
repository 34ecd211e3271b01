"""A message from its template in templates/mail, whose first line is the subject."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from bot.reports.wording import Wording

_BLANK_LINES = re.compile(r"\n{3,}")
# Controls could steer a terminal, and direction marks could reorder what a reader sees.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


@dataclass(frozen=True)
class Message:
    subject: str
    body: str
    html: str | None = None

    @property
    def text(self) -> str:
        """Between the two lines by which the reader knows the bot's words when they come back."""
        return (
            f"[spoonbot] This message is automatic.\n\n{self.body}\n\n[end of spoonbot's message]\n"
        )


def write(wording: Wording, template: str, /, **context: Any) -> Message:
    rendered = _CONTROLS.sub("\ufffd", wording.render(f"mail/{template}.txt", **context))
    subject, _, body = rendered.lstrip("\n").partition("\n")
    return Message(subject.strip(), _BLANK_LINES.sub("\n\n", body).strip("\n"))


def parts_of(wording: Wording, message: Message, fits: Callable[[Message], bool]) -> list[Message]:
    """The message whole if it fits, and otherwise cut between paragraphs, or failing that lines."""
    if fits(message):
        return [message]
    bodies = _cut(
        message.body, lambda body: fits(Message(f"{message.subject} (part 00 of 00)", body))
    )
    return [
        Message(
            write(wording, "part", subject=message.subject, part=part, parts=len(bodies)).subject,
            body,
        )
        for part, body in enumerate(bodies, 1)
    ]


def _cut(body: str, fits: Callable[[str], bool]) -> list[str]:
    if len(body) < 2 or fits(body):
        return [body]
    middle = len(body) // 2
    breaks = (body.rfind(gap, middle // 2, middle + middle // 2) for gap in ("\n\n", "\n"))
    at = next((found for found in breaks if found > 0), middle)
    return _cut(body[:at], fits) + _cut(body[at:].lstrip("\n"), fits)
