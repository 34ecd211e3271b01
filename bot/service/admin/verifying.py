"""Checking the record: the journal against the state, and published results against the rules."""

from dataclasses import dataclass, fields

from bot.game.audit import Audit, audit, whole_record
from bot.service.admin.export_import import replayed
from bot.service.loop.engine import Engine
from bot.store import codec
from bot.store.gamefile import PrivateFile, PublicFile
from bot.store.journal import entries


@dataclass(frozen=True)
class Verification:
    """`replayed` counts the journal's entries. A public file has none."""

    game: str
    replayed: int | None
    audit: Audit
    mismatch: str | None = None

    @property
    def problems(self) -> list[str]:
        return [*([self.mismatch] if self.mismatch else []), *self.audit.problems]


def verify_stored(engine: Engine, name: str) -> Verification:
    with engine.reading() as work:
        state = work.game(name).state
        true_state = codec.final_state(name, entries(work.connection, name))
        length = work.journal.games[name].length
    differing = [
        field.name
        for field in fields(state)
        if getattr(state, field.name) != getattr(true_state, field.name)
    ]
    mismatch = (
        f"The stored snapshot differs from the journal in: {', '.join(differing)}. "
        "If the journal is right, stop the service and run `spoonbot verify --rebuild`."
    )
    return Verification(
        name, length, audit(whole_record(true_state)), mismatch if differing else None
    )


def verify_file(file: PrivateFile | PublicFile) -> Verification:
    if isinstance(file, PublicFile):
        return Verification(file.name, None, audit(file.record))
    return Verification(file.name, len(file.journal), audit(whole_record(replayed(file))))
