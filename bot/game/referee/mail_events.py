"""Events about mail rather than play: held letters, keys and failing addresses.

They are in the journal so that they commit with their letter and travel with an exported game.
"""

from dataclasses import dataclass, replace

from bot.game.records import Hold
from bot.game.state import Bookkeeping, Event, Game, without


@dataclass(frozen=True)
class MailHeld(Bookkeeping, stored_as="MailHeld"):
    hold: Hold

    def apply(self, state: Game) -> Game:
        return replace(state, holds=state.holds | {self.hold.reference: self.hold})


@dataclass(frozen=True)
class HoldsEnded(Bookkeeping, stored_as="HoldsEnded"):
    references: tuple[str, ...]

    def apply(self, state: Game) -> Game:
        return replace(state, holds=without(state.holds, *self.references))


@dataclass(frozen=True)
class KeyRenewed(Bookkeeping, stored_as="KeyRenewed"):
    """Revokes the `holder`'s key, and every token made before."""

    holder: str

    def apply(self, state: Game) -> Game:
        generation = state.key_generations.get(self.holder, 0) + 1
        return replace(state, key_generations=state.key_generations | {self.holder: generation})


@dataclass(frozen=True)
class RefereeNamed(Bookkeeping, stored_as="RefereeNamed"):
    address: str

    def apply(self, state: Game) -> Game:
        return replace(state, referee_address=self.address)


@dataclass(frozen=True)
class AddressMarked(Bookkeeping, stored_as="AddressMarked"):
    address: str
    failing: bool

    def apply(self, state: Game) -> Game:
        others = tuple(address for address in state.failing if address != self.address)
        return replace(state, failing=(*others, self.address) if self.failing else others)


def expired_holds(state: Game) -> list[Event]:
    """What nobody confirmed in a whole period. The raw mail stays in the inbox."""
    old = tuple(
        reference
        for reference, hold in state.holds.items()
        if hold.period < state.period - 1 and not hold.for_referee
    )
    return [HoldsEnded(old)] if old else []
