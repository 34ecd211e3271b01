"""What a receipt is made of."""

from dataclasses import dataclass
from typing import Literal

from bot.game.actions import Draft
from bot.game.notes import Note
from bot.game.records import Amendment
from bot.mail.compose import Attachment


@dataclass(frozen=True)
class Answer:
    text: str
    attachments: tuple[Attachment, ...] = ()


@dataclass(frozen=True)
class ReceiptLine:
    """What became of one statement. Line 0 is the subject. `draft` is a proposal as it was read.

    A `mark` is shown in place of the verdict, which an older template knows and which is then
    "unclear". `offset` orders the statements of one line. `in_full` text is never shortened.
    """

    number: int
    text: str
    verdict: Literal["done", "answered", "held", "refused", "unclear"]
    notes: tuple[Note, ...] = ()
    amendments: tuple[Amendment, ...] = ()
    draft: Draft | None = None
    answer: Answer | None = None
    offset: int = 0
    mark: Literal["noted", "passed_on"] | None = None
    in_full: bool = False
    press: str = ""
