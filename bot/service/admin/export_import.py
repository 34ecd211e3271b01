"""Handing a game on: exporting it, and continuing it from the file."""

import json
from collections.abc import Collection
from typing import Any

from sqlalchemy import Row

from bot.config import Config, ConfigError
from bot.game.audit import public_record
from bot.game.state import Game
from bot.service.loop.engine import Engine
from bot.service.unit_of_work import UnitOfWork
from bot.store import codec
from bot.store.codec import JournalEntry
from bot.store.errors import StoreError
from bot.store.gamefile import (
    JournalLine,
    PrivateFile,
    PublicFile,
    Received,
    Unsent,
    checksum,
    heading,
)
from bot.store.inbox import DELAYED, KEPT, UNHANDLED, WAITING
from bot.store.journal import entries


def export_public(engine: Engine, name: str) -> PublicFile:
    state = engine.state(name)
    return PublicFile(**heading(name, state.kind, public=True), record=public_record(state))


def export_private(engine: Engine, name: str) -> PrivateFile:
    with engine.reading() as work:
        state = work.game(name).state
        journal = [_line(entry) for entry in entries(work.connection, name)]
        return PrivateFile(
            **heading(name, state.kind, public=False),
            created_at=work.journal.games[name].created_at,
            checksum=checksum(journal),
            journal=journal,
            received=[_received(row, name, state.holds) for row in work.inbox.rows()],
            unsent=[
                Unsent.model_validate(mail, from_attributes=True)
                for mail in work.outbox.unsent()
                if mail.game in (name, None)
            ],
        )


def import_game(config: Config, file: PrivateFile | PublicFile) -> Game:
    """Wholly or not at all. It replaces only a game that nobody has played, as `init` leaves."""
    if isinstance(file, PublicFile):
        raise StoreError(
            "This is a public export, without the secrets that play needs. `spoonbot verify` "
            "can check it. To continue the game, ask its operator for a private export."
        )
    game = config.games.get(file.name)
    if game is None or game.kind != file.kind:
        raise ConfigError(
            f'The file holds "{file.name}", which is not in the config as a game of {file.kind}. '
            f'Give it a table [games."{file.name}"] with kind = "{file.kind}".'
        )
    replayed(file)
    with Engine(config, create=True) as engine, engine.unit_of_work() as work:
        _make_room(work, file.name)
        work.journal.create(work.connection, file.name, file.kind, file.created_at)
        for line in file.journal:
            work.journal.append(work.connection, file.name, _entry(line))
        work.inbox.restore([letter.model_dump() for letter in file.received])
        queued = {(mail.message_id, mail.recipient) for mail in work.outbox.unsent()}
        for mail in file.unsent:
            if (mail.message_id, mail.recipient) not in queued:
                work.outbox.queue(**mail.model_dump(exclude={"queued_at"}), at=mail.queued_at)
        engine.stale_sites.add(file.name)
        return work.game(file.name).state


def replayed(file: PrivateFile) -> Game:
    if [line.number for line in file.journal] != list(range(1, len(file.journal) + 1)):
        raise StoreError("The file's journal has lost or repeated an entry. Export the game again.")
    state = codec.final_state(file.name, map(_entry, file.journal))
    if (state.name, state.kind) != (file.name, file.kind):
        raise StoreError(f'The journal in the file is that of "{state.name}". Export it again.')
    if file.checksum not in (None, checksum(file.journal)):
        raise StoreError(
            "The file's journal has been altered since it was exported. Use an untouched copy; "
            'or, if the change is meant, delete the line "checksum".'
        )
    return state


def _make_room(work: UnitOfWork, name: str) -> None:
    if name not in work.journal.games:
        return
    if work.journal.has_been_played(work.connection, name):
        raise StoreError(
            f"The database already has {name}, and it has been played. Nothing was changed. "
            "To import this file, point `database` in the config at a new one."
        )
    work.journal.erase(work.connection, name)
    work.outbox.withdraw(name)


def _line(entry: JournalEntry) -> JournalLine:
    data = json.loads(entry.data)
    return JournalLine(
        number=entry.number, at=entry.at, letter=entry.letter, event=entry.event, data=data
    )


def _entry(line: JournalLine) -> JournalEntry:
    data = json.dumps(line.data, ensure_ascii=False, separators=(",", ":"))
    return JournalEntry(line.number, line.at, line.letter, line.event, data)


def _received(row: Row[Any], game: str, holds: Collection[str]) -> Received:
    """Other games' mail goes as digests only, so that it is not read anew from the same mailbox."""
    columns = dict(row._mapping)
    if row.game not in (game, None):
        status = "discarded" if row.status in UNHANDLED else row.status
        columns = {name: columns[name] for name in ("digest", "arrived_at", "key")}
        columns["status"] = status
    elif row.status in (DELAYED, KEPT):
        columns |= {"status": WAITING, "reason": None}
    elif row.status not in (*UNHANDLED, "held") and row.reference not in holds:
        columns["raw"] = None
    return Received.model_validate(columns)
