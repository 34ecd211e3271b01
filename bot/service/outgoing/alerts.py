"""Mail that belongs to no game's play: trouble for the referee, and letters turned away.

It carries no token and needs no game's state, which may be the very thing that is broken.
"""

import hashlib
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial

from bot.game.notes import Note
from bot.mail.compose import Outgoing, compose
from bot.mail.letter import Letter
from bot.reports.messages import Message, write
from bot.reports.wording import wording
from bot.service.faults import STORE_FAULTS, describe
from bot.service.outgoing.mailer import queue, threaded
from bot.service.unit_of_work import UnitOfWork
from bot.store.errors import StoreError

log = logging.getLogger(__name__)

# Anyone can cause these by the hundred. `spoonbot inbox` and `spoonbot outbox` list each case.
_SUMMED_UP = ("intake.unanswerable", "service.set_aside", "service.undeliverable")
_GATHERING = timedelta(hours=1)
# A summary that is about to go may be with the sender already.
_MARGIN = timedelta(minutes=1)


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
    worded = partial(
        write, wording(), "alert", game=game or work.config.name, what=note, details=details
    )
    for referee in dict.fromkeys([each.referee for each in concerned] + _deputies(work, game)):
        if note.code in _SUMMED_UP:
            _sum_up(work, referee, note.code, worded, now, game)
        else:
            queue(work, _outgoing(work, referee, worded(), now), game, "alert")


def _deputies(work: UnitOfWork, game: str | None) -> list[str]:
    """Only the state knows them, so they hear nothing of a game that cannot be read."""
    if game is None or not work.has_game(game):
        return []
    try:
        return [each.address for each in work.game(game).state.serving_deputies()]
    except StoreError:
        return []


def _sum_up(
    work: UnitOfWork,
    referee: str,
    code: str,
    worded: Callable[..., Message],
    now: datetime,
    game: str | None,
) -> None:
    """The first goes at once. Those that follow share one message, which waits for an hour.

    Its Message-ID begins with how many it stands for.
    """
    label = "." + hashlib.sha256(f"{referee} {code} {game}".encode()).hexdigest()[:12] + "@"
    earlier = work.outbox.labelled(label, "alert", now - _GATHERING)

    def standing_for(count: int) -> Outgoing:
        outgoing = _outgoing(work, referee, worded(count=count), now, str(len(earlier)))
        return replace(
            outgoing, message_id=f"<{count}.{outgoing.message_id[1:]}".replace("@", label)
        )

    if not earlier:
        queue(work, standing_for(1), game, "alert")
        return
    # Sending goes by real time, whatever the game's clock says.
    real_now = datetime.now(UTC)
    longer = standing_for(int(earlier[-1][1:].partition(".")[0]) + 1)
    if not work.outbox.rewrite(earlier[-1], compose(longer), longer.message_id, real_now + _MARGIN):
        queue(work, standing_for(1), game, "alert", not_before=real_now + _GATHERING)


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
    work: UnitOfWork,
    letter: Letter,
    to: str,
    why: Note,
    now: datetime,
    *,
    known: bool,
    label: str = "",
) -> None:
    """`label` goes into the Message-ID."""
    message = write(wording(work.config.templates), "turned_away", subject=letter.subject, why=why)
    outgoing = threaded(_outgoing(work, to, message, now, letter.fingerprint), letter)
    outgoing = replace(outgoing, message_id=f"<{label}{outgoing.message_id[1:]}")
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
