"""What a letter was understood to say.

Line 0 is the subject. `offset` sorts actions, questions and deeds into the order written.
"""

from dataclasses import dataclass, field
from typing import Literal

from bot.game.actions import Action
from bot.game.board.pieces import Phase
from bot.game.notes import Note

SentenceOutcome = Literal["acted", "asked", "noted", "chat"]


@dataclass(frozen=True)
class Understood:
    """`text` is the statement without its blocks, for the receipt.

    If the sender only agreed to a question's best reading, `answers` is its place in those asked.
    """

    line: int
    text: str
    action: Action
    offset: int = field(default=0, compare=False)
    answers: int | None = None
    # Shared by those that count together or not at all.
    transaction: int | None = None


@dataclass(frozen=True)
class Unclear:
    """Looks like an action but changes nothing. `why` says what to do about it.

    `best` is the likeliest reading, which a reply of "yes" may file, and `suggestion` is a wording
    that gives exactly those actions. There is either both or neither.
    """

    line: int
    text: str
    why: Note
    suggestion: str | None = None
    best: tuple[Action, ...] = ()
    offset: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Noted:
    """A deed that the bot has no action for, word for word."""

    line: int
    text: str
    offset: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Sentence:
    """One of the sender's own, word for word but for any key, and the `rule` that judged it.

    An `idle` one is a greeting, a sign-off or a heading: it has nothing to pass on.
    """

    line: int
    text: str
    outcome: SentenceOutcome
    rule: str
    idle: bool = False
    offset: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Marker:
    """BEGIN TRANSACTION or END TRANSACTION."""

    begins: bool
    line: int
    offset: int


@dataclass(frozen=True)
class Reading:
    """`turn`, `phase` and `game` are what the sender's own text names, if anything."""

    understood: tuple[Understood, ...] = ()
    unclear: tuple[Unclear, ...] = ()
    turn: int | None = None
    phase: Phase | None = None
    game: str | None = None
    noted: tuple[Noted, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    markers: tuple[Marker, ...] = field(default=(), compare=False)

    @property
    def has_moves(self) -> bool:
        """Actions, or what may be meant as one."""
        return bool(self.understood or self.unclear)


Part = Marker | Understood | Unclear | Noted | Sentence


def position(part: Part) -> tuple[int, int]:
    return part.line, part.offset
