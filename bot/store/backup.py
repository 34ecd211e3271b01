"""A copy of the whole database at one moment, taken while the service runs.

It is always an SQLite file, so a backup of PostgreSQL can be opened with no server. It takes its
name only once it has been read back, so a bad one never replaces a good one.
"""

from pathlib import Path
from urllib.parse import quote

from sqlalchemy import Connection, delete, func, insert, select

from bot.store import codec
from bot.store.database import Database
from bot.store.errors import StoreError
from bot.store.files import replacing
from bot.store.journal import entries
from bot.store.tables import games, metadata


def back_up(database: Database, target: Path, *, overwrite: bool = False) -> None:
    if database.path and target.exists() and target.samefile(database.path):
        raise StoreError(f"{target} is the database itself. Give another name.")
    if target.is_file() and not overwrite:
        raise StoreError(f"{target} exists. Give another name, or replace it with --force.")
    with replacing(target) as draft:
        url = f"sqlite:///{quote(str(draft))}"
        with Database(url, create=True) as copy, database.read() as reading:
            _copy(reading, copy)
            sizes = _sizes(reading)
        try:
            _read_back(url, sizes)
        except StoreError as error:
            raise StoreError(
                f"The copy could not be read back, so {target} was not written. {error}"
            ) from error


def _copy(reading: Connection, copy: Database) -> None:
    with copy.write() as writing:
        for table in metadata.sorted_tables:
            writing.execute(delete(table))
            rows = reading.execute(select(table).execution_options(yield_per=100))
            for some in rows.mappings().partitions():
                writing.execute(insert(table), [dict(row) for row in some])


def _sizes(connection: Connection) -> dict[str, int]:
    return {
        table.name: connection.execute(select(func.count()).select_from(table)).scalar_one()
        for table in metadata.sorted_tables
    }


def _read_back(url: str, sizes: dict[str, int]) -> None:
    with Database(url) as copy:
        copy.check_integrity()
        with copy.read() as connection:
            if _sizes(connection) != sizes:
                raise StoreError("It has lost rows. See whether the disk is full.")
            for name in connection.scalars(select(games.c.name)).all():
                codec.final_state(name, entries(connection, name))
