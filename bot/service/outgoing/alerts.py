"""Mail that belongs to no game's play: trouble for the referee, and letters turned away.

It carries no token and needs no game's state, which may be the very thing that is broken.
"""

import hashlib
import logging
from collections.abc import Sequence
from datetime import datetime

from bot.game.notes import Note
from bot.mail.compose import Outgoing
from bot.mail.letter import Letter
from bot.reports.messages import Message, write
from bot.reports.wording import wording
from bot.service.faults import STORE_FAULTS, describe
from bot.service.outgoing.mailer import queue, threaded
from bot.service.unit_of_work import UnitOfWork

log = logging.getLogger(__name__)


def tell_referee(
    work: UnitOfWork,
    note: Note,
    now: datetime,
    game: str | None = None,
    details: Sequence[Note] = (),
) -> None:
    """With no `game`, every referee is told, once each."""
    games = work.config.games
    concerned = [games[game]] if game in games else games.values()
    # From the packaged templates: the trouble may be in the operator's.
    message = write(wording(), "alert", game=game or work.config.name, what=note, details=details)
    for referee in dict.fromkeys(each.referee for each in concerned):
        queue(work, _outgoing(work, referee, message, now), game, "alert")


def alert(
    work: UnitOfWork,
    note: Note,
    now: datetime,
    game: str | None = None,
    details: Sequence[Note] = (),
) -> None:
    """Tell the referee. If that fails too, it is only logged, and `health` shows the cause."""
    try:
        with work.attempt():
            tell_referee(work, note, now, game, details)
    except STORE_FAULTS:
        raise
    except Exception as error:
        log.error("Could not tell the referee of %s: %s.", note.code, describe(error))


def turn_away(
    work: UnitOfWork, letter: Letter, to: str, why: Note, now: datetime, *, known: bool
) -> None:
    message = write(wording(work.config.templates), "turned_away", subject=letter.subject, why=why)
    outgoing = threaded(_outgoing(work, to, message, now, letter.fingerprint), letter)
    queue(work, outgoing, None, "receipt" if known else "stranger")


def _outgoing(
    work: UnitOfWork, to: str, message: Message, now: datetime, about: str = ""
) -> Outgoing:
    config = work.config
    unique = hashlib.sha256(
        f"{to}\n{now}\n{about}\n{message.text}".encode(errors="replace")
    ).hexdigest()[:32]
    message_id = f"<{unique}@{config.address.rpartition('@')[2]}>"
    return Outgoing(config.address, config.name, to, message.subject, message.text, message_id, now)
