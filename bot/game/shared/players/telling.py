"""Telling one player something that nobody else may know."""

from collections.abc import Iterable
from dataclasses import dataclass

from bot.game.decision import Decision, G
from bot.game.notes import Note
from bot.game.state import Bookkeeping, Game


@dataclass(frozen=True)
class ToldPrivately(Bookkeeping, stored_as="ToldPrivately"):
    player: str
    what: Note
    details: tuple[Note, ...] = ()

    def apply(self, state: Game) -> Game:
        return state


def tell_privately(
    decision: Decision[G], player: str, what: Note, details: Iterable[Note] = ()
) -> None:
    decision.record(ToldPrivately(player, what, tuple(details)))
