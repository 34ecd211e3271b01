"""Advancing one game's clock."""

from datetime import datetime

from bot.game import games
from bot.game.state import Game
from bot.service.kinds import kind_of
from bot.service.outgoing.digest import digest_due, send_digest
from bot.service.session import GameSession
from bot.service.unit_of_work import OpenGame, UnitOfWork


def next_due(state: Game) -> datetime | None:
    """The game's next deadline or reminder, or a digest for the referee if that is sooner."""
    if state.halt:
        return None
    dues = games.next_due(state), digest_due(state), kind_of(state.kind).copies_due(state)
    return min(filter(None, dues), default=None)


def advance(work: UnitOfWork, game: OpenGame, until: datetime, now: datetime) -> None:
    """Do all that falls due up to `until`. Whatever that opens, opens `now`, with its report."""
    kind = kind_of(game.state.kind)
    while (due := next_due(game.state)) is not None and due <= until:
        session = GameSession(work, game, max(now, due))
        if due == digest_due(game.state):
            session.record([send_digest(session.mailer)])
        elif due == kind.copies_due(game.state):
            session.record(kind.send_copies(session.mailer, game.state))
        else:
            session.commit(games.pass_time(game.state, session.request(due)))
        session.close()
