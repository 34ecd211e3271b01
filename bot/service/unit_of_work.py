"""What the handling of a letter or a deadline may see and do, within one write transaction.

Events and outgoing mail wait in memory until the commit. So `attempt` can take back all that one
letter did, and leave the letters before it in the same transaction alone.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection

from bot.config import Config, GameConfig
from bot.game.state import Event, Game, Step
from bot.service.credentials import Party, party_at
from bot.store.errors import StoreError
from bot.store.inbox import Arrival, Handled, Inbox
from bot.store.journal import Journal
from bot.store.outbox import Outbox, Purpose

__all__ = ["Arrival", "Handled", "OpenGame", "Purpose", "UnitOfWork"]


# Some responders change their address with each reply, so strangers are capped as a whole too.
STRANGERS_PER_DAY = 100


class Memory:
    """What a process keeps from one transaction to the next."""

    def __init__(self) -> None:
        self.journal = Journal()
        self.memo: dict[Any, Any] = {}
        self.changed = self.journal.watch()

    def wipe_memo(self) -> None:
        """After a failure it may be half updated, or made from events that were taken back."""
        self.memo.clear()
        self.changed.update(self.journal.games)


@dataclass(frozen=True, slots=True)
class OpenGame:
    config: GameConfig
    _journal: Journal
    _connection: Connection

    @property
    def name(self) -> str:
        return self.config.name

    @property
    def state(self) -> Game:
        return self._journal.state(self._connection, self.config.name)

    @property
    def length(self) -> int:
        """Of the journal, once `state` has been asked for."""
        return self._journal.games[self.name].length

    def party_at(self, address: str) -> Party:
        return party_at(self.config, self.state, address)

    def record(self, event: Event, at: datetime, letter: str | None = None) -> None:
        """Apply the event, and add it to the journal."""
        self._journal.record(self._connection, self.name, event, at, letter)

    def past(self) -> Iterator[Step]:
        """The whole journal replayed, this transaction's events included."""
        return self._journal.past(self._connection, self.name)


class UnitOfWork:
    def __init__(self, config: Config, connection: Connection, memory: Memory) -> None:
        self.config = config
        self.connection = connection
        self.journal = memory.journal
        self.inbox = Inbox(connection)
        self.outbox = Outbox(connection)
        # Scratch that outlives the transaction, but is emptied after any failure.
        self.memo = memory.memo
        self._memory = memory
        self._strangers: Counter[str] | None = None
        self.journal.begin(connection)

    def has_game(self, name: str) -> bool:
        return name in self.journal.games and name in self.config.games

    def game(self, name: str) -> OpenGame:
        config, cached = self.config.games[name], self.journal.games.get(name)
        if cached is None:
            stored = f" It has: {', '.join(self.journal.games)}." if self.journal.games else ""
            raise StoreError(
                f"The database has no game called {name}.{stored} Correct the name in the "
                "config, or create the game with `spoonbot init` or `spoonbot import`."
            )
        if cached.kind != config.kind:
            raise StoreError(f'{name} is a game of {cached.kind}. Set its kind = "{cached.kind}".')
        return OpenGame(config, self.journal, self.connection)

    def games(self) -> Iterator[OpenGame]:
        """Those both configured and created. A state is loaded only when asked for."""
        return (self.game(name) for name in self.config.games if name in self.journal.games)

    def changed(self) -> list[str]:
        """The games that any process has changed since the last call, for an index in `memo`.

        At first, and whenever `memo` has been emptied, it is all of them.
        """
        names = sorted(filter(self.has_game, self._memory.changed))
        self._memory.changed.clear()
        return names

    def create(self, name: str, first_event: Event, at: datetime) -> OpenGame:
        self.journal.create(self.connection, name, self.config.games[name].kind, at)
        game = self.game(name)
        game.record(first_event, at)
        return game

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """If the block raises, none of its events or mail remain."""
        events, mail = self.journal.mark(), len(self.outbox.queued)
        try:
            yield
        except BaseException:
            self.journal.undo(events)
            del self.outbox.queued[mail:]
            self._memory.wipe_memo()
            raise

    def flush(self) -> None:
        self.journal.flush(self.connection)
        self.outbox.flush()

    def may_answer(self, stranger: str, at: datetime) -> bool:
        """Counts the reply, if the day's allowance has room for it."""
        if self._strangers is None:
            self._strangers = self.outbox.strangers_answered(at - timedelta(days=1))
        each = self.config.limits.replies_per_stranger_per_day
        if self._strangers[stranger] >= each or self._strangers.total() >= each * STRANGERS_PER_DAY:
            return False
        self._strangers[stranger] += 1
        return True
