"""Mail that belongs to no game's play: trouble for the referee, and letters turned away.

It carries no token and needs no game's state, which may be the very thing that is broken.
"""

import hashlib
from datetime import datetime

from bot.game.notes import Note
from bot.mail.compose import Outgoing
from bot.mail.letter import Letter
from bot.reports.messages import Message, write
from bot.reports.wording import wording
from bot.service.outgoing.mailer import queue, threaded
from bot.service.unit_of_work import Office


def tell_referee(office: Office, note: Note, now: datetime, game: str | None = None) -> None:
    """With no `game`, every referee is told, once each."""
    games = office.config.games
    concerned = [games[game]] if game in games else games.values()
    # From the packaged templates: the trouble may be in the operator's.
    message = write(wording(), "alert", game=game or office.config.name, what=note)
    for referee in dict.fromkeys(each.referee for each in concerned):
        queue(office, _outgoing(office, referee, message, now), game, "alert")


def turn_away(
    office: Office, letter: Letter, to: str, why: Note, now: datetime, *, known: bool
) -> None:
    message = write(
        wording(office.config.templates), "turned_away", subject=letter.subject, why=why
    )
    outgoing = threaded(_outgoing(office, to, message, now, letter.fingerprint), letter)
    queue(office, outgoing, None, "receipt" if known else "stranger")


def _outgoing(
    office: Office, to: str, message: Message, now: datetime, about: str = ""
) -> Outgoing:
    config = office.config
    unique = hashlib.sha256(
        f"{to}\n{now}\n{about}\n{message.text}".encode(errors="replace")
    ).hexdigest()[:32]
    message_id = f"<{unique}@{config.address.rpartition('@')[2]}>"
    return Outgoing(config.address, config.name, to, message.subject, message.text, message_id, now)
