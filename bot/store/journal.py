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
from bot.store.codec import Entry
from bot.store.errors import StoreError
from bot.store.tables import games, journal, ledger, snapshots, storable

log = logging.getLogger(__name__)

# A snapshot costs time in proportion to the state, so a larger state gets one less often.
SNAPSHOT_EVERY = 200
SNAPSHOT_BYTES_PER_ENTRY = 2000

_REVISION = select(ledger.c.revision)
_ENTRIES = (
    select(journal.c.number, journal.c.at, journal.c.letter, journal.c.event, journal.c.data)
    .where(journal.c.game == bindparam("game"), journal.c.number > bindparam("after"))
    .order_by(journal.c.number)
    .limit(1000)
)
_TOUCH = update(games).where(games.c.name == bindparam("game"))


def entries(connection: Connection, game: str, after: int = 0) -> Iterator[Entry]:
    while page := connection.execute(_ENTRIES, {"game": game, "after": after}).all():
        for row in page:
            after += 1
            if row.number != after:
                raise _missing(game, after)
            yield Entry(*row)


def _missing(game: str, number: int) -> StoreError:
    return StoreError(f"Entry {number} is missing from the journal of {game}. Restore a backup.")


@dataclass(slots=True)
class Book:
    """One game. `state` is that after entry `length`; the journal has `written` entries."""

    name: str
    kind: str
    created_at: datetime
    origin: int
    state: Game | None = None
    length: int = 0
    written: int = 0
    snapshot_due: int = SNAPSHOT_EVERY
    unwritten: list[Entry] = field(default_factory=list)


class Shelf:
    def __init__(self) -> None:
        self.books: dict[str, Book] = {}
        self.stuck: dict[str, datetime] = {}
        self._revision = -1
        self._touched: dict[str, Book] = {}
        self._undo: list[tuple[Book, Game | None]] = []
        self._unsnapped: set[str] = set()
        self._watchers: list[set[str]] = []

    def watch(self) -> set[str]:
        """A set that gains the name of each game that changes. The watcher empties it."""
        self._watchers.append(set(self.books))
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
            self.forget(list(self.books))
        for row in connection.execute(select(games).where(games.c.revision > self._revision)):
            book = self.books.get(row.name)
            if book is None or book.origin != row.origin:
                book = self.books[row.name] = Book(row.name, row.kind, row.created_at, row.origin)
            book.written = row.length
            self._note_stuck(row.name, row.stuck_at)
            self._announce(row.name)
        self._revision = revision

    def state(self, connection: Connection, name: str) -> Game:
        book = self.books[name]
        if book.length < book.written:
            if book.state is None:
                self._load_snapshot(connection, book)
            tail = entries(connection, name, book.length)
            for _, state in codec.replay(name, tail, book.state):
                book.state = state
                book.length += 1
            if book.length < book.written:
                raise _missing(name, book.length + 1)
            if book.length >= book.snapshot_due:
                self._unsnapped.add(name)
        if book.state is None:
            raise _missing(name, 1)
        return book.state

    def past(self, connection: Connection, name: str) -> Iterator[Step]:
        whole = chain(entries(connection, name), list(self.books[name].unwritten))
        return (step for step, _ in codec.replay(name, whole))

    def create(self, connection: Connection, name: str, kind: str, at: datetime) -> None:
        """Begin an empty journal, to which the caller adds the first event."""
        if name in self.books:
            raise StoreError(f"The database already has a game called {name}.")
        origin = self._revision + 1
        row = {"name": name, "kind": kind, "created_at": at, "origin": origin, "revision": origin}
        connection.execute(insert(games), row | {"length": 0})
        self.books[name] = self._touched[name] = Book(name, kind, at, origin)

    def has_been_played(self, connection: Connection, name: str) -> bool:
        query = select(journal.c.number).where(
            journal.c.game == name, journal.c.letter.is_not(None)
        )
        return connection.scalar(query.limit(1)) is not None

    def discard_snapshot(self, connection: Connection, name: str) -> None:
        connection.execute(delete(snapshots).where(snapshots.c.game == name))
        self.forget([name])

    def erase(self, connection: Connection, name: str) -> None:
        """Make room for an import. Only for a game that nobody has played."""
        connection.execute(delete(snapshots).where(snapshots.c.game == name))
        connection.execute(delete(journal).where(journal.c.game == name))
        connection.execute(delete(games).where(games.c.name == name))
        del self.books[name]
        self._note_stuck(name, None)

    def record(
        self, connection: Connection, name: str, event: Event, at: datetime, letter: str | None
    ) -> None:
        entry = Entry(0, at, storable(letter), type(event).__name__, codec.dump(event))
        self.append(connection, name, entry)

    def append(self, connection: Connection, name: str, entry: Entry) -> None:
        book = self.books[name]
        before = self.state(connection, name) if book.written else book.state
        # Apply the event as it will be read back: what cannot be replayed is never journalled.
        book.state = codec.load_event(entry.event, entry.data).apply(before)
        book.length += 1
        book.unwritten.append(replace(entry, number=book.length))
        self._touched[name] = book
        self._undo.append((book, before))
        self._announce(name)

    def set_stuck(self, name: str, at: datetime | None) -> None:
        self._touched[name] = self.books[name]
        self._note_stuck(name, at)

    def _note_stuck(self, name: str, at: datetime | None) -> None:
        if at:
            self.stuck[name] = at
        else:
            self.stuck.pop(name, None)

    def mark(self) -> int:
        return len(self._undo)

    def changed_since(self, mark: int) -> set[str]:
        return {book.name for book, _ in self._undo[mark:]}

    def undo(self, mark: int) -> None:
        while len(self._undo) > mark:
            book, before = self._undo.pop()
            book.state = before
            book.length -= 1
            book.unwritten.pop()
            self._announce(book.name)

    def flush(self, connection: Connection) -> None:
        """Write what was recorded. Call `committed` or `rolled_back` next."""
        rows = [
            {
                "game": book.name,
                "number": entry.number,
                "at": entry.at,
                "letter": entry.letter,
                "event": entry.event,
                "data": entry.data,
            }
            for book in self._touched.values()
            for entry in book.unwritten
        ]
        if rows:
            connection.execute(insert(journal), rows)
        if self._touched:
            self._revision += 1
            connection.execute(update(ledger), {"revision": self._revision})
            heads = [
                {
                    "game": name,
                    "revision": self._revision,
                    "length": book.written + len(book.unwritten),
                    "stuck_at": self.stuck.get(name),
                }
                for name, book in self._touched.items()
            ]
            connection.execute(_TOUCH, heads)
        for name in self._unsnapped | self._touched.keys():
            book = self.books.get(name)
            if book and book.length >= book.snapshot_due:
                self._save_snapshot(connection, book)
        self._unsnapped.clear()

    def committed(self) -> None:
        for book in self._touched.values():
            book.written += len(book.unwritten)
            book.unwritten.clear()
        self._touched.clear()
        self._undo.clear()

    def rolled_back(self) -> None:
        # A commit whose answer was lost may have worked, so only the database can say.
        self.forget(list(self._touched))
        self._touched.clear()
        self._undo.clear()

    def forget(self, names: Iterable[str]) -> None:
        for name in names:
            self.books.pop(name, None)
            self._note_stuck(name, None)
            self._announce(name)
            self._revision = -1

    def _load_snapshot(self, connection: Connection, book: Book) -> None:
        row = connection.execute(select(snapshots).where(snapshots.c.game == book.name)).first()
        if row is None or row.code != codec.code_version():
            return
        try:
            book.state = codec.adapter(STATES[book.kind]).validate_json(row.data)  # type: ignore[index]
        except ValidationError:
            log.warning("Ignoring a damaged snapshot of %s; replaying its journal.", book.name)
            return
        book.length = row.number
        book.snapshot_due = _next_snapshot(row.number, row.data)

    def _save_snapshot(self, connection: Connection, book: Book) -> None:
        assert book.state is not None
        data = ""
        try:
            data = codec.dump(book.state)
            faithful = codec.adapter(type(book.state)).validate_json(data) == book.state
        except ValueError:
            faithful = False
        book.snapshot_due = _next_snapshot(book.length, data)
        if not faithful:
            log.warning("No snapshot of %s: it would not read back the same.", book.name)
            return
        connection.execute(delete(snapshots).where(snapshots.c.game == book.name))
        row = {"game": book.name, "number": book.length, "code": codec.code_version(), "data": data}
        connection.execute(insert(snapshots), row)


def _next_snapshot(length: int, data: str) -> int:
    return length + max(SNAPSHOT_EVERY, len(data) // SNAPSHOT_BYTES_PER_ENTRY)
