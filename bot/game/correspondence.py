"""What senders wrote that the bot did not carry out. Stored in the journal, and never public."""

from dataclasses import dataclass, field
from datetime import datetime

from bot.game.notes import Note


@dataclass(frozen=True)
class Excerpt:
    """Lines of one letter, for the referee. `sender` is a player's name or a stranger's address."""

    reference: str
    sender: str
    arrived_at: datetime
    period: int
    lines: tuple[str, ...]
    on_list: bool
    proved: bool
    stranger: bool = False
    shortened: bool = False


@dataclass(frozen=True)
class Digest:
    """What waits to go to the referee. `left_out` counts each player's letters that had no room."""

    excerpts: tuple[Excerpt, ...] = ()
    left_out: dict[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Question:
    """`suggestion` is the wording that the sender was shown, and that "yes" files."""

    line: int
    text: str
    why: Note
    suggestion: str


@dataclass(frozen=True)
class QuestionedLetter:
    """An answer counts from `arrived_at` and `sequence`, and as said where this letter was."""

    reference: str
    address: str
    arrived_at: datetime
    sequence: int
    period: int
    on_list: bool
    questions: tuple[Question, ...]
