"""Copies of one message: telling them from other messages, and which of them can count."""

from datetime import timedelta

from bot.game.games import next_deadline
from bot.game.notes import Note, Refusal, note
from bot.game.state import Game
from bot.mail.letter import Letter
from bot.mail.reader import read_headers, read_mail
from bot.service import credentials
from bot.service.unit_of_work import Arrival, UnitOfWork
from bot.service.verified_letter import Forum

# How long the list's copy of a post has to follow the direct one, before the sender is asked.
WAIT_FOR_LIST = timedelta(minutes=10)
# Nearer a deadline than this, the sender needs the time more.
_TIME_TO_CONFIRM = timedelta(minutes=30)


def key_of(work: UnitOfWork, letter: Letter, forum: Forum) -> str:
    """Two copies of a message share it, unless one is public and one is not.

    Stored keys have no variant. So it is added only for a message that has the fingerprint of an
    earlier one, and proves to be another when that one is read again.
    """
    key = f"{letter.fingerprint}:{forum}"
    first = work.stored(credentials.reference_of(key))
    if first is None or _reread(first).variant == letter.variant:
        return key
    return f"{key}:{letter.variant}"


def is_direct_copy(letter: Letter, item: Arrival, forum: Forum) -> bool:
    """It is addressed to the list, but did not come through it."""
    return forum == "list" and not letter.lists and not item.by_hand


def doubt_about(letter: Letter, item: Arrival, forum: Forum) -> Note | None:
    """Why this copy cannot count by itself, whatever proof it has."""
    if item.trusted:
        return None
    if letter.from_junk:
        return note("intake.from_junk")
    return note("intake.no_list_copy") if is_direct_copy(letter, item, forum) else None


def was_doubted(work: UnitOfWork, reference: str, forum: Forum) -> bool:
    """Whether the first copy to be handled could not count by itself."""
    first = work.stored(reference)
    return bool(first and doubt_about(read_headers(first.raw), first, forum))


def can_wait_for_list(state: Game, item: Arrival) -> bool:
    deadline = next_deadline(state)
    return deadline is None or item.arrived_at + WAIT_FOR_LIST + _TIME_TO_CONFIRM < deadline


def _reread(item: Arrival) -> Letter:
    try:
        return read_headers(item.raw) if item.oversized else read_mail(item.raw, len(item.raw))
    except Refusal:
        return read_headers(item.raw)
