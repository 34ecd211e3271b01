"""A letter, with what is known of who sent it and where."""

from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from typing import Literal

from bot.game.correspondence import QuestionedLetter
from bot.game.notes import Note
from bot.language.reading import Reading
from bot.mail.letter import Letter
from bot.service.credentials import Party

Forum = Literal["private", "list", "elsewhere"]


class Proof(IntEnum):
    NONE = 0
    # A list post, which everyone can see and the real player can disown.
    PUBLIC = 1
    # It answers the bot's private mail. Tokens leak, so this never proves a referee.
    TOKEN = 2
    # The key, or a passing check of the sender's domain.
    STRONG = 3
    # The operator's word, a `confirm`, or the referee's.
    VOUCHED = 4


@dataclass(frozen=True)
class VerifiedLetter:
    """A letter, with all that is known of where it came from.

    `address` is the author's, or the one that the referee named. `forum` is "list" for the game's
    own list and "elsewhere" for any other. `sequence` is the journal's length when it arrived,
    which orders equal times. `released` says who has let it out of a hold.
    """

    letter: Letter
    reading: Reading
    reference: str
    address: str
    party: Party
    proof: Proof
    forum: Forum
    at: datetime
    sequence: int
    released: Literal["sender", "referee"] | None = None
    # The period for which it was held.
    period: int | None = None
    # The letter whose questions it may answer.
    answering: QuestionedLetter | None = None
    # Why the way that it came counts against any proof that it has.
    doubt: Note | None = None
