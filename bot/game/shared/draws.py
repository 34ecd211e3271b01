"""Random draws that anyone can check.

Each draw has its own secret, whose SHA-256 is published before the data that it is mixed with is
known. Number i (from 0) is HMAC-SHA256(secret, "i:data") as an integer, modulo the i-th side count.
Secrets and data are used as UTF-8 text.
"""

import hashlib
import hmac
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.game.decision import Decision, G
from bot.game.records import Draw
from bot.game.state import Bookkeeping, Game


@dataclass(frozen=True)
class DrawSpent(Bookkeeping, stored_as="DrawSpent"):
    """The standing commitment is used up or withdrawn, and the next one stands."""

    def apply(self, state: Game) -> Game:
        return replace(state, draws_made=state.draws_made + 1)


def keyed(secret: str, text: str) -> str:
    return hmac.digest(secret.encode(), text.encode(errors="replace"), "sha256").hex()


def commitment(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def draw(secret: str, data: str, sides: Sequence[int]) -> Draw:
    numbers = tuple(int(keyed(secret, f"{i}:{data}"), 16) % n for i, n in enumerate(sides))
    return Draw(commitment(secret), secret, data, tuple(sides), numbers)


def _standing_secret(state: Game) -> str:
    return keyed(state.secret, f"draw {state.draws_made}")


def standing_commitment(state: Game) -> str:
    """Covers the next draw of countries, of a judge or of dice."""
    return commitment(_standing_secret(state))


def standing_draw(decision: Decision[G], data: str, sides: Sequence[int]) -> Draw:
    made = draw(_standing_secret(decision.state), data, sides)
    decision.record(DrawSpent())
    return made


def dealt(names: Sequence[str], made: Draw) -> list[str]:
    """Each number takes one name from those that are left, in sorted order."""
    left = sorted(names)
    return [left.pop(number) for number in made.numbers]
