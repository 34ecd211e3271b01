"""Opening SQLite or PostgreSQL, and transactions on it.

Writers take turns, across processes: `write()` holds one lock from its start to its commit, so
what it reads stays true. Readers see one moment, and wait for nobody.
"""

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self
from urllib.parse import unquote

from sqlalchemy import Connection, create_engine, event, inspect, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from bot.store.errors import StoreError, Unavailable

SCHEMA = "0001"
# The first with RETURNING.
OLDEST_SQLITE = (3, 35)

# Names for PostgreSQL's advisory locks.
_WRITING = 0x73706F6F6E01
_SENDING = 0x73706F6F6E02


def create_private(path: Path) -> None:
    """An empty file for its owner alone. SQLite gives its side files the same mode."""
    os.close(os.open(path, os.O_CREAT | os.O_RDONLY, 0o600))


def _check_sqlite_version() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        have, need = (".".join(map(str, v)) for v in (sqlite3.sqlite_version_info, OLDEST_SQLITE))
        raise StoreError(
            f"This Python has SQLite {have}, and spoonbot needs {need} or later. "
            "Use a newer Python or system, or PostgreSQL."
        )


def _tune_sqlite(connection: Any, _record: object) -> None:
    # The driver would begin transactions late, and only for some statements.
    connection.isolation_level = None
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")


class Database:
    def __init__(self, url: str, *, create: bool = False, patience: float = 15) -> None:
        """`patience` is how many seconds to wait for another writer."""
        self._patience = patience
        try:
            address = make_url(url)
        except (ArgumentError, ValueError):
            raise StoreError("The database URL cannot be read. See config.example.toml.") from None
        self.path: Path | None = None
        self.name = address.render_as_string(hide_password=True).partition("?")[0]
        options: dict[str, Any]
        if address.get_backend_name() == "sqlite" and address.database:
            _check_sqlite_version()
            # SQLAlchemy undoes the escapes in a file's name only from 2.1 on.
            self.path = Path(unquote(url.partition(":///")[2].partition("?")[0]))
            address = address.set(database=str(self.path))
            self.name = str(self.path)
            self._find_file(self.path, create)
            options = {"connect_args": {"timeout": patience, "check_same_thread": False}}
        elif address.get_backend_name() == "postgresql":
            # With no encoding named, a database in SQL_ASCII gives bytes in place of text.
            usual = {"connect_timeout": "10", "keepalives_idle": "30", "client_encoding": "utf8"}
            address = address.set(query={**usual, **address.query})
            options = {"pool_pre_ping": True, "isolation_level": "READ COMMITTED"}
        else:
            raise StoreError("The database URL must be sqlite:///FILE or postgresql://…")
        try:
            self._engine = create_engine(address, hide_parameters=True, **options)
        except ImportError:
            raise StoreError(
                "PostgreSQL needs its driver. Run: pip install 'spoonbot[postgres]'"
            ) from None
        if self.path:
            event.listen(self._engine, "connect", _tune_sqlite)
        try:
            self._bring_up_to_date(create)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self._connection() as connection:
            connection.exec_driver_sql(
                "BEGIN" if self.path else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        with self._connection() as connection:
            self._lock(connection)
            yield connection
            connection.commit()

    def check_integrity(self) -> None:
        """Raises StoreError if any page of an SQLite file is damaged. PostgreSQL checks its own."""
        if self.path is None:
            return
        with self.read() as connection:
            finding = connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one()
        if finding != "ok":
            raise StoreError(
                f"The database {self.name} is damaged ({finding.splitlines()[-1]}). "
                "Restore a backup."
            )

    @contextmanager
    def right_to_send(self) -> Iterator[bool]:
        """True for one process at a time. A process that dies gives the right up at once."""
        if self.path is None:
            with self._connection() as connection:
                lock = f"SELECT pg_try_advisory_xact_lock({_SENDING})"
                yield bool(connection.exec_driver_sql(lock).scalar())
            return
        try:
            file = os.open(f"{self.path.resolve()}-sending", os.O_CREAT | os.O_RDWR, 0o600)
        except OSError as error:
            raise self._unavailable(error) from error
        try:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                granted = True
            except BlockingIOError:
                granted = False
            yield granted
        finally:
            os.close(file)

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except DBAPIError as error:
            raise self._unavailable(error.orig) from error

    def _lock(self, connection: Connection) -> None:
        if self.path:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql(f"SET LOCAL lock_timeout = {int(self._patience * 1000)}")
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITING})")

    def _unavailable(self, cause: BaseException | None) -> Unavailable:
        # Later lines of PostgreSQL's errors can quote the data.
        why = str(cause).partition("\n")[0].rstrip(".")
        return Unavailable(f"The database {self.name} cannot be used: {why}.")

    def _find_file(self, path: Path, create: bool) -> None:
        if path.exists():
            return
        if not create:
            raise self._absent()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            create_private(path)
        except OSError as error:
            raise self._unavailable(error) from error

    def _absent(self) -> StoreError:
        return StoreError(
            f"There is no spoonbot database at {self.name}. Check `database` in the config, or "
            "make one with `spoonbot init` or `spoonbot import`."
        )

    def _schema(self, connection: Connection) -> str | None:
        if not inspect(connection).has_table("alembic_version"):
            return None
        found = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if found is not None and not (len(found) == 4 and found.isdigit() and found <= SCHEMA):
            raise StoreError(
                f"The database {self.name} has format {found}, which is newer than this "
                f"spoonbot's {SCHEMA}. It was left untouched. Upgrade spoonbot."
            )
        return found

    def _bring_up_to_date(self, create: bool) -> None:
        with self.read() as connection:
            schema = self._schema(connection)
        if schema == SCHEMA:
            return
        if schema is None and not create:
            raise self._absent()

        # Slow to import, and seldom needed.
        from alembic import command
        from alembic.config import Config

        with self._connection() as connection:
            if self.path:
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            self._lock(connection)
            scripts = Config(attributes={"connection": connection})
            folder = Path(__file__).with_name("migrations")
            scripts.set_main_option("script_location", str(folder).replace("%", "%%"))
            command.upgrade(scripts, SCHEMA)
            connection.commit()
