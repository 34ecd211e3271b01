"""Advancing one game's clock."""

from datetime import datetime

from bot.game.games import next_due, pass_time
from bot.service.session import GameSession
from bot.service.unit_of_work import OpenGame, UnitOfWork

__all__ = ["advance", "next_due"]


def advance(work: UnitOfWork, game: OpenGame, until: datetime, now: datetime) -> None:
    """Do all that falls due up to `until`. Whatever that opens, opens `now`, with its report."""
    while (due := next_due(game.state)) is not None and due <= until:
        session = GameSession(work, game, max(now, due))
        session.commit(pass_time(game.state, session.request(due)))
        session.close()
