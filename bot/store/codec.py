"""Events and states as JSON, and back."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

import bot.game.dipnomicy.submitting.forms
import bot.game.games
import bot.game.referee.correspondence_events  # No rule records these, so `games` lacks them.
from bot.game.state import EVENTS, Event, Game, Step
from bot.store.errors import StoreError


@dataclass(frozen=True, slots=True)
class JournalEntry:
    """One line of a game's journal, numbered from 1."""

    number: int
    at: datetime
    letter: str | None
    event: str
    data: str


# Built when first needed: all of them together would slow every start.
adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


def dump(value: object) -> str:
    # pydantic's warnings quote the value, which may be a secret move.
    return adapter(type(value)).dump_json(value, warnings=False).decode()


def load_event(name: str, data: str) -> Event:
    event: Event = adapter(EVENTS[name]).validate_json(data)
    return event


def replay(
    game: str, entries: Iterable[JournalEntry], state: Any = None
) -> Iterator[tuple[Step, Game]]:
    """Each step of the journal, with the state after it."""
    for entry in entries:
        where = f"Entry {entry.number} in the journal of {game} ({entry.event})"
        if entry.event not in EVENTS:
            raise StoreError(f"{where} is from a newer spoonbot or a missing plug-in. Install it.")
        try:
            event = load_event(entry.event, entry.data)
            before, state = state, event.apply(state)
        except Exception as error:
            fault = "is damaged" if isinstance(error, ValidationError) else "cannot be replayed"
            raise StoreError(f"{where} {fault}. Restore a backup.") from error
        yield Step(event, entry.letter, before), state


def final_state(game: str, entries: Iterable[JournalEntry]) -> Game:
    last = deque(replay(game, entries), maxlen=1)
    if not last:
        raise StoreError(f"The journal of {game} is empty. Restore a backup.")
    return last[0][1]


@cache
def code_version() -> str:
    """Changes with the rules' source, so that no snapshot outlives the code that made it."""
    digest = hashlib.sha256()
    for source in sorted(Path(bot.game.__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
