"""The part of a list post's Message-ID that proves what was published, and when.

Posts come back to the mailbox, and so do replies that name them. After a restore from a backup,
they show that the database is behind. A stamp holds nothing that is not public.
"""

import hmac
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime

from bot.game.shared.draws import keyed
from bot.game.state import Game

_STAMP = re.compile(r"([0-9a-f]{16})\.(\d{1,10})-(\d{1,9})-([0-9a-f]{12})\.sb-([0-9a-f]{8})-")
_HEADER_BYTES = 50_000


@dataclass(frozen=True, order=True)
class Stamp:
    """`content` is a hash of the post, `progress` the game's at the time, and `tag` the game."""

    at: datetime
    progress: int
    content: str
    tag: str
    signature: str

    def is_from(self, state: Game) -> bool:
        signature = _signature(state, self.content, int(self.at.timestamp()), self.progress)
        return hmac.compare_digest(self.signature, signature)


def stamp_for(state: Game, content: str, at: datetime) -> str:
    seconds, progress = int(at.timestamp()), state.progress()
    return f"{seconds}-{progress}-{_signature(state, content, seconds, progress)}"


def stamps_in(raw: bytes) -> Iterator[Stamp]:
    for content, seconds, progress, signature, tag in _STAMP.findall(
        raw[:_HEADER_BYTES].decode("latin-1")
    ):
        yield Stamp(
            datetime.fromtimestamp(int(seconds), UTC), int(progress), content, tag, signature
        )


def _signature(state: Game, content: str, seconds: int, progress: int) -> str:
    return keyed(state.secret, f"post\n{content}\n{seconds}\n{progress}")[:12]
