"""What a letter was understood to say."""

from dataclasses import dataclass

from bot.game.actions import Action
from bot.game.board.pieces import Phase
from bot.game.notes import Note


@dataclass(frozen=True)
class Understood:
    """`text` is the statement without its blocks, for the receipt. Line 0 is the subject."""

    line: int
    text: str
    action: Action


@dataclass(frozen=True)
class Unclear:
    """Looks like an action but changes nothing. `why` shows a wording that works."""

    line: int
    text: str
    why: Note


@dataclass(frozen=True)
class Reading:
    """`turn`, `phase` and `game` are what the sender's own text names, if anything."""

    understood: tuple[Understood, ...] = ()
    unclear: tuple[Unclear, ...] = ()
    turn: int | None = None
    phase: Phase | None = None
    game: str | None = None
