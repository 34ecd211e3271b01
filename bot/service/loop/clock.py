"""Advancing one game's clock."""

from datetime import datetime

from bot.game.games import next_due, pass_time
from bot.service.session import Sitting
from bot.service.unit_of_work import Office, OpenGame

__all__ = ["advance", "next_due"]


def advance(office: Office, game: OpenGame, until: datetime, now: datetime) -> None:
    """Do all that falls due up to `until`. Whatever that opens, opens `now`, with its report."""
    while (due := next_due(game.state)) is not None and due <= until:
        sitting = Sitting(office, game, max(now, due))
        sitting.commit(pass_time(game.state, sitting.request(due)))
        sitting.close()
