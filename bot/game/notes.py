"""What the bot has to say, without the wording.

The code "board.bounced" names the macro `bounced` in templates/notes/board.txt, and the facts are
its arguments. Notes are stored in the journal, so facts are plain JSON values, and a macro keeps
its name and arguments once released.
"""

from dataclasses import dataclass, field
from typing import Any

# The one fact that any note may have, and no macro takes: the deputy who did what it tells of.
BY_DEPUTY = "by_deputy"


@dataclass(frozen=True, slots=True)
class Note:
    code: str
    facts: dict[str, Any] = field(default_factory=dict)


def note(code: str, /, **facts: Any) -> Note:
    return Note(code, facts)


class Refusal(Exception):
    """The request cannot be granted, and the fault is the sender's. Nothing has changed."""

    def __init__(self, code: str, /, **facts: Any) -> None:
        super().__init__(code, facts)
        self.note = Note(code, facts)
