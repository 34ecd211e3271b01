"""Stopping a game for its referee. Its clock stands, and players' mail is kept and waits."""

import logging
from collections.abc import Sequence
from datetime import datetime

from bot.game.notes import Note
from bot.game.records import Halt
from bot.game.referee.halting import Halted
from bot.service.outgoing.alerts import alert
from bot.service.unit_of_work import UnitOfWork

log = logging.getLogger(__name__)


def halt_game(
    work: UnitOfWork,
    name: str,
    halt: Halt,
    since: datetime,
    why: Note,
    details: Sequence[Note] = (),
) -> None:
    """Mail that arrived from `since` on waits."""
    log.error("%s is stopped (%s). Its referee is told.", name, why.code)
    work.game(name).record(Halted(halt), halt.at)
    work.journal.set_stuck(name, since)
    alert(work, why, halt.at, name, details)
