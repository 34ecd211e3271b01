"""The games' states, kept in memory and in step with the journal.

The ledger's revision goes up whenever any process changes any game, so one query at the start of
a transaction shows whether what is in memory is still right. A state is loaded when first asked
for, from its snapshot and the entries since.
"""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import chain

from pydantic import ValidationError
from sqlalchemy import Connection, bindparam, delete, insert, select, update

from bot.game.games import STATES
from bot.game.state import Event, Game, Step
from bot.store import codec
from bot.store.codec import JournalEntry
from bot.store.errors import StoreError
from bot.store.tables import games, ledger, snapshots, storable
from bot.store.tables import journal as journal_table

log = logging.getLogger(__name__)

# A snapshot costs time in proportion to the state, so a larger state gets one less often.
SNAPSHOT_EVERY = 500
SNAPSHOT_BYTES_PER_ENTRY = 2000

_REVISION = select(ledger.c.revision)
_ENTRIES = (
    select(
        journal_table.c.number,
        journal_table.c.at,
        journal_table.c.letter,
        journal_table.c.event,
        journal_table.c.data,
    )
    .where(journal_table.c.game == bindparam("game"), journal_table.c.number > bindparam("after"))
    .order_by(journal_table.c.number)
    .limit(1000)
)
_TOUCH = update(games).where(games.c.name == bindparam("game"))


def entries(connection: Connection, game: str, after: int = 0) -> Iterator[JournalEntry]:
    while page := connection.execute(_ENTRIES, {"game": game, "after": after}).all():
        for row in page:
            after += 1
            if row.number != after:
                raise _missing(game, after)
            yield JournalEntry(*row)


def _missing(game: str, number: int) -> StoreError:
    return StoreError(f"Entry {number} is missing from the journal of {game}. Restore a backup.")


@dataclass(slots=True)
class CachedGame:
    """One game. `state` is that after entry `length`; the journal has `written` entries."""

    name: str
    kind: str
    created_at: datetime
    origin: int
    state: Game | None = None
    length: int = 0
    written: int = 0
    snapshot_due: int = SNAPSHOT_EVERY
    unwritten: list[JournalEntry] = field(default_factory=list)


class Journal:
    def __init__(self) -> None:
        self.games: dict[str, CachedGame] = {}
        self.stuck: dict[str, datetime] = {}
        self._revision = -1
        self._touched: dict[str, CachedGame] = {}
        self._undo: list[tuple[CachedGame, Game | None]] = []
        self._unsnapped: set[str] = set()
        self._watchers: list[set[str]] = []

    def watch(self) -> set[str]:
        """A set that gains the name of each game that changes. The watcher empties it."""
        self._watchers.append(set(self.games))
        return self._watchers[-1]

    def _announce(self, name: str) -> None:
        for watcher in self._watchers:
            watcher.add(name)

    def begin(self, connection: Connection) -> None:
        """Notice what other processes have written."""
        revision = connection.execute(_REVISION).scalar_one()
        if revision == self._revision:
            return
        if revision < self._revision:
            self.forget(list(self.games))
        for row in connection.execute(select(games).where(games.c.revision > self._revision)):
            cached = self.games.get(row.name)
            if cached is None or cached.origin != row.origin:
                cached = self.games[row.name] = CachedGame(
                    row.name, row.kind, row.created_at, row.origin
                )
            cached.written = row.length
            self._note_stuck(row.name, row.stuck_at)
            self._announce(row.name)
        self._revision = revision

    def state(self, connection: Connection, name: str) -> Game:
        cached = self.games[name]
        if cached.length < cached.written:
            if cached.state is None:
                self._load_snapshot(connection, cached)
            tail = entries(connection, name, cached.length)
            for _, state in codec.replay(name, tail, cached.state):
                cached.state = state
                cached.length += 1
            if cached.length < cached.written:
                raise _missing(name, cached.length + 1)
            if cached.length >= cached.snapshot_due:
                self._unsnapped.add(name)
        if cached.state is None:
            raise _missing(name, 1)
        return cached.state

    def past(self, connection: Connection, name: str) -> Iterator[Step]:
        whole = chain(entries(connection, name), list(self.games[name].unwritten))
        return (step for step, _ in codec.replay(name, whole))

    def create(self, connection: Connection, name: str, kind: str, at: datetime) -> None:
        """Begin an empty journal, to which the caller adds the first event."""
        if name in self.games:
            raise StoreError(f"The database already has a game called {name}.")
        origin = self._revision + 1
        row = {"name": name, "kind": kind, "created_at": at, "origin": origin, "revision": origin}
        connection.execute(insert(games), row | {"length": 0})
        self.games[name] = self._touched[name] = CachedGame(name, kind, at, origin)

    def has_been_played(self, connection: Connection, name: str) -> bool:
        query = select(journal_table.c.number).where(
            journal_table.c.game == name, journal_table.c.letter.is_not(None)
        )
        return connection.scalar(query.limit(1)) is not None

    def discard_snapshot(self, connection: Connection, name: str) -> None:
        connection.execute(delete(snapshots).where(snapshots.c.game == name))
        self.forget([name])

    def erase(self, connection: Connection, name: str) -> None:
        """Make room for an import. Only for a game that nobody has played."""
        connection.execute(delete(snapshots).where(snapshots.c.game == name))
        connection.execute(delete(journal_table).where(journal_table.c.game == name))
        connection.execute(delete(games).where(games.c.name == name))
        del self.games[name]
        self._note_stuck(name, None)

    def record(
        self, connection: Connection, name: str, event: Event, at: datetime, letter: str | None
    ) -> None:
        entry = JournalEntry(0, at, storable(letter), event.stored_as, codec.dump(event))
        self.append(connection, name, entry)

    def append(self, connection: Connection, name: str, entry: JournalEntry) -> None:
        cached = self.games[name]
        before = self.state(connection, name) if cached.written else cached.state
        # Apply the event as it will be read back: what cannot be replayed is never journalled.
        cached.state = codec.load_event(entry.event, entry.data).apply(before)
        cached.length += 1
        cached.unwritten.append(replace(entry, number=cached.length))
        self._touched[name] = cached
        self._undo.append((cached, before))
        self._announce(name)

    def set_stuck(self, name: str, at: datetime | None) -> None:
        self._touched[name] = self.games[name]
        self._note_stuck(name, at)

    def _note_stuck(self, name: str, at: datetime | None) -> None:
        if at:
            self.stuck[name] = at
        else:
            self.stuck.pop(name, None)

    def mark(self) -> int:
        return len(self._undo)

    def changed_since(self, mark: int) -> set[str]:
        return {cached.name for cached, _ in self._undo[mark:]}

    def undo(self, mark: int) -> None:
        while len(self._undo) > mark:
            cached, before = self._undo.pop()
            cached.state = before
            cached.length -= 1
            cached.unwritten.pop()
            self._announce(cached.name)

    def flush(self, connection: Connection) -> None:
        """Write what was recorded. Call `committed` or `rolled_back` next."""
        rows = [
            {
                "game": cached.name,
                "number": entry.number,
                "at": entry.at,
                "letter": entry.letter,
                "event": entry.event,
                "data": entry.data,
            }
            for cached in self._touched.values()
            for entry in cached.unwritten
        ]
        if rows:
            connection.execute(insert(journal_table), rows)
        if self._touched:
            self._revision += 1
            connection.execute(update(ledger), {"revision": self._revision})
            heads = [
                {
                    "game": name,
                    "revision": self._revision,
                    "length": cached.written + len(cached.unwritten),
                    "stuck_at": self.stuck.get(name),
                }
                for name, cached in self._touched.items()
            ]
            connection.execute(_TOUCH, heads)
        for name in self._unsnapped | self._touched.keys():
            cached = self.games.get(name)
            if cached and cached.length >= cached.snapshot_due:
                self._save_snapshot(connection, cached)
        self._unsnapped.clear()

    def committed(self) -> None:
        for cached in self._touched.values():
            cached.written += len(cached.unwritten)
            cached.unwritten.clear()
        self._touched.clear()
        self._undo.clear()

    def rolled_back(self) -> None:
        # A commit whose answer was lost may have worked, so only the database can say.
        self.forget(list(self._touched))
        self._touched.clear()
        self._undo.clear()

    def forget(self, names: Iterable[str]) -> None:
        for name in names:
            self.games.pop(name, None)
            self._note_stuck(name, None)
            self._announce(name)
            self._revision = -1

    def _load_snapshot(self, connection: Connection, cached: CachedGame) -> None:
        row = connection.execute(select(snapshots).where(snapshots.c.game == cached.name)).first()
        if row is None or row.code != codec.code_version():
            return
        try:
            cached.state = codec.adapter(STATES[cached.kind]).validate_json(row.data)  # type: ignore[index]
        except ValidationError:
            log.warning("Ignoring a damaged snapshot of %s; replaying its journal.", cached.name)
            return
        cached.length = row.number
        cached.snapshot_due = _next_snapshot(row.number, row.data)

    def _save_snapshot(self, connection: Connection, cached: CachedGame) -> None:
        assert cached.state is not None
        data = ""
        try:
            data = codec.dump(cached.state)
            faithful = codec.adapter(type(cached.state)).validate_json(data) == cached.state
        except ValueError:
            faithful = False
        cached.snapshot_due = _next_snapshot(cached.length, data)
        if not faithful:
            log.warning("No snapshot of %s: it would not read back the same.", cached.name)
            return
        connection.execute(delete(snapshots).where(snapshots.c.game == cached.name))
        row = {
            "game": cached.name,
            "number": cached.length,
            "code": codec.code_version(),
            "data": data,
        }
        connection.execute(insert(snapshots), row)


def _next_snapshot(length: int, data: str) -> int:
    return length + max(SNAPSHOT_EVERY, len(data) // SNAPSHOT_BYTES_PER_ENTRY)
