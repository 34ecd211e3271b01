"""Ending an exchange with a machine that does not say what it is.

A sender gets only so many replies a day to letters with no action, and fewer where those answer a
receipt. A responder may also change its address, while its words differ only in a number. So each
such reply is labelled by those words, and only a few a day may have one label.
"""

import hashlib
from datetime import datetime, timedelta

from bot.game.actions import Query
from bot.language.reading import Reading
from bot.mail.letter import Letter
from bot.service.incoming.leftovers import has_leftovers
from bot.service.unit_of_work import UnitOfWork

REPLIES_TO_WORDS, REPLIES_TO_REPLIES, REPLIES_TO_SAME_WORDS = 20, 4, 4
_DAY = timedelta(days=1)


def could_be_automatic(reading: Reading) -> bool:
    """A bare question is not."""
    if not all(isinstance(each.action, Query) for each in reading.understood):
        return False
    return not reading.understood or bool(reading.unclear) or has_leftovers(reading)


def label_of(letter: Letter, *, known: bool) -> str:
    """A stranger's address is left out, since a help desk's may change with each reply."""
    own = (word for line in letter.lines if line.role == "own" for word in line.text.split())
    # A player's short numbers name proposals and rules.
    words = (word for word in own if sum(map(str.isdigit, word)) < (5 if known else 1))
    said = " ".join((letter.author or "" if known else "", *letter.unread, *words))
    return "e" + hashlib.sha256(said.encode(errors="replace")).hexdigest()[:15]


def left_for_sender(work: UnitOfWork, sender: str, at: datetime, *, is_reply: bool) -> int:
    allowed = REPLIES_TO_REPLIES if is_reply else REPLIES_TO_WORDS
    return max(0, allowed - work.inbox.letters_from(sender, at - _DAY))


def left_for_label(work: UnitOfWork, label: str, now: datetime, *, known: bool) -> int:
    sent = work.outbox.labelled(label, "receipt" if known else "stranger", now - _DAY)
    return max(0, REPLIES_TO_SAME_WORDS - len(sent))
