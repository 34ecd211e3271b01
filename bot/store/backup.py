"""A copy of the whole database at one moment, taken while the service runs.

It is always an SQLite file, so a backup of PostgreSQL can be opened with no server.
"""

from pathlib import Path
from urllib.parse import quote

from sqlalchemy import delete, insert, select

from bot.store.database import Database
from bot.store.errors import StoreError
from bot.store.files import replacing
from bot.store.tables import metadata


def back_up(database: Database, target: Path, *, overwrite: bool = False) -> None:
    if database.path and target.exists() and target.samefile(database.path):
        raise StoreError(f"{target} is the database itself. Give another name.")
    if target.is_file() and not overwrite:
        raise StoreError(f"{target} exists. Give another name, or replace it with --force.")
    with (
        replacing(target) as draft,
        Database(f"sqlite:///{quote(str(draft))}", create=True) as copy,
        copy.write() as writing,
        database.read() as reading,
    ):
        for table in metadata.sorted_tables:
            writing.execute(delete(table))
            rows = reading.execute(select(table).execution_options(yield_per=100))
            for some in rows.mappings().partitions():
                writing.execute(insert(table), [dict(row) for row in some])
