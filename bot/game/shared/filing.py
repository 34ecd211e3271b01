"""Each player's file: their standing votes, orders and the like, one to a slot.

Later mail replaces only the slots that it mentions. Later means by arrival, so held mail that is
confirmed afterwards never overwrites something newer.
"""

from dataclasses import dataclass, replace

from bot.game.decision import Decision, G
from bot.game.notes import Refusal
from bot.game.records import Entry, Item
from bot.game.state import Event, Game, without


@dataclass(frozen=True)
class Filed(Event, stored_as="Filed"):
    """No `entry` empties the slot, as if it had never been used."""

    player: str
    slot: str
    entry: Entry | None

    def apply(self, state: Game) -> Game:
        slots = without(state.file.get(self.player, {}), self.slot)
        if self.entry is not None:
            slots[self.slot] = self.entry
        return replace(state, file=state.file | {self.player: slots})


def on_file(state: Game, player: str, slot: str) -> Item | None:
    entry = state.entry(player, slot)
    return entry.item if entry else None


def filed_by_this_letter(decision: Decision[G], player: str, slot: str) -> Item | None:
    entry = decision.state.entry(player, slot)
    return entry.item if entry and entry.arrival == decision.request.arrival else None


def is_superseded(decision: Decision[G], player: str, slot: str) -> bool:
    entry = decision.state.entry(player, slot)
    return entry is not None and entry.arrival > decision.request.arrival


def file(decision: Decision[G], player: str, slot: str, item: Item | None) -> None:
    if is_superseded(decision, player, slot):
        raise Refusal("game.superseded")
    decision.record(Filed(player, slot, Entry(item, *decision.request.arrival)))
