"""A message from its template in templates/mail, whose first line is the subject."""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from bot.mail.compose import Attachment
from bot.reports.wording import Wording

_BLANK_LINES = re.compile(r"\n{3,}")
# As templates/html/links.html writes a row of them. Players' text has no "<".
_LINKS = re.compile(r'<div class="links".*?</div>\n?', re.DOTALL)
# Controls could steer a terminal or spoil XML, and direction marks reorder what a reader sees.
_CONTROLS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


@dataclass(frozen=True)
class Message:
    """By the two lines of its `frame` the reader knows the bot's words when they come back."""

    subject: str
    body: str
    frame: tuple[str, str]
    html: str | None = None
    attachments: tuple[Attachment, ...] = ()

    @property
    def text(self) -> str:
        return f"{self.frame[0]}\n\n{self.body}\n\n{self.frame[1]}\n"


def without_controls(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def write(wording: Wording, template: str, /, **context: Any) -> Message:
    rendered = without_controls(wording.render(f"mail/{template}.txt", **context))
    subject, _, body = rendered.lstrip("\n").partition("\n")
    frame: Any = wording.environment.get_template("mail/frame.txt").module
    body = _BLANK_LINES.sub("\n\n", body).strip("\n")
    return Message(subject.strip(), body, (frame.first, frame.last))


def parts_of(wording: Wording, message: Message, fits: Callable[[Message], bool]) -> list[Message]:
    """Whole if it fits, then without its links, then without its HTML, and only then in parts."""
    if fits(message):
        return [message]
    if message.html and fits(unlinked := replace(message, html=_LINKS.sub("", message.html))):
        return [unlinked]
    plain = replace(message, html=None)
    if message.html and fits(plain):
        return [plain]

    def subject(part: int, parts: int) -> str:
        return write(wording, "part", subject=message.subject, part=part, parts=parts).subject

    widest = replace(plain, subject=subject(9999, 9999))
    bodies, rest = [], message.body
    while rest:
        body, rest = _cut(rest, lambda body: fits(replace(widest, body=body)))
        bodies.append(body)
    return [
        replace(plain, subject=subject(part, len(bodies)), body=body)
        for part, body in enumerate(bodies, 1)
    ]


def _cut(body: str, fits: Callable[[str], bool]) -> tuple[str, str]:
    """As much as fits, ending with a paragraph or failing that a line; and the rest."""
    # However little fits, each part must carry something.
    least = reach = 200
    while fits(body[:reach]) and reach < len(body):
        reach *= 2
    lengths = range(least, min(reach, len(body)) + 1)
    room = least + bisect_left(lengths, True, key=lambda length: not fits(body[:length])) - 1
    if room >= len(body):
        return body, ""
    for gap, earliest in (("\n\n", room // 2), ("\n", 1)):
        if (at := body.rfind(gap, earliest, room)) > 0:
            return body[:at], body[at:].lstrip("\n")
    # Only a player's endless word is cut, and its end must not pass for a line of the bot's.
    return body[:room], "| " + body[room:]
