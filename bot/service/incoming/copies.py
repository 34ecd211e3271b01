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


def open_letter(item: Arrival, largest: int) -> tuple[Letter, Note | None]:
    """One that cannot be read has only its headers, and comes with the reason."""
    if item.oversized:
        return read_headers(item.raw), note("intake.oversized", limit_kb=largest // 1000)
    try:
        return read_mail(item.raw, largest), None
    except Refusal as refusal:
        return read_headers(item.raw), refusal.note


def key_of(work: UnitOfWork, letter: Letter, forum: Forum) -> str:
    """Two copies of a message share it, unless one is public and one is not.

    Stored keys have no variant. So it is added only for a message that has the fingerprint of an
    earlier one, and proves to be another when that one is read again.
    """
    key = f"{letter.fingerprint}:{forum}"
    first = work.inbox.stored(credentials.reference_of(key))
    if first is None or open_letter(first, len(first.raw))[0].variant == letter.variant:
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
    first = work.inbox.stored(reference)
    return bool(first and doubt_about(read_headers(first.raw), first, forum))


def can_wait_for_list(state: Game, item: Arrival) -> bool:
    deadline = next_deadline(state)
    return deadline is None or item.arrived_at + WAIT_FOR_LIST + _TIME_TO_CONFIRM < deadline
