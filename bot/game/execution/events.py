"""What carrying out working rules adds to the journal, beside balances and states."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from bot.game.evaluator.holders import UNIT_PREFIX
from bot.game.notes import Refusal
from bot.game.state import Bookkeeping, Event, Game
from bot.game.working.records import Intent, UseCount

T = TypeVar("T")


@dataclass(frozen=True)
class CardsDrawn(Event, stored_as="CardsDrawn"):
    """How many more of each have left the deck."""

    cards: dict[str, int]

    def apply(self, state: Game) -> Game:
        drawn = state.working.drawn
        more = {card: drawn.get(card, 0) + count for card, count in self.cards.items()}
        return replace(state, working=replace(state.working, drawn=drawn | more))

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        return [CardsDrawn({card: -count for card, count in self.cards.items()})]


@dataclass(frozen=True)
class UseCounted(Event, stored_as="UseCounted"):
    key: str
    count: UseCount

    def apply(self, state: Game) -> Game:
        uses = state.working.uses | {self.key: self.count}
        return replace(state, working=replace(state.working, uses=uses))

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        during, now = self.count.during, current.working.uses.get(self.key)
        if now is None or now.during != during:
            return ()
        added = self.count.times - times_used(before, self.key, during)
        return [UseCounted(self.key, UseCount(during, now.times - added))]


def times_used(state: Game, key: str, during: str) -> int:
    count = state.working.uses.get(key)
    return count.times if count and count.during == during else 0


@dataclass(frozen=True)
class IntentRecorded(Event, stored_as="IntentRecorded"):
    """The intent as it now stands."""

    public = True
    intent: Intent

    def apply(self, state: Game) -> Game:
        intents = state.working.intents | {self.intent.number: self.intent}
        return replace(state, working=replace(state.working, intents=intents))

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        made = self.intent
        earlier, now = before.working.intents.get(made.number), current.working.intents[made.number]
        if earlier is None and now.status != "done":
            return [IntentRecorded(replace(now, status="failed"))]
        if earlier is None or now.status != made.status:
            raise Refusal("game.too_late_to_void")
        undone = replace(
            now,
            status=earlier.status,
            supporters=_taken_back(now.supporters, earlier.supporters, made.supporters),
            objectors=_taken_back(now.objectors, earlier.objectors, made.objectors),
        )
        return [IntentRecorded(undone)]


def _taken_back(
    now: tuple[str, ...], earlier: tuple[str, ...], made: tuple[str, ...]
) -> tuple[str, ...]:
    kept = [name for name in now if name in earlier or name not in made]
    return tuple(dict.fromkeys([*kept, *(name for name in earlier if name not in made)]))


@dataclass(frozen=True)
class WinningNoted(Event, stored_as="WinningNoted"):
    players: tuple[str, ...]

    def apply(self, state: Game) -> Game:
        return replace(state, working=replace(state.working, winning=self.players))

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        players = _taken_back(current.working.winning, before.working.winning, self.players)
        return [WinningNoted(players)]


@dataclass(frozen=True)
class UnitsFollowed(Event, stored_as="UnitsFollowed"):
    """Each unit's name before and after a change of position. Any other has left the board."""

    public = True
    names: dict[str, str]

    def apply(self, state: Game) -> Game:
        balances = {name: self._follow(held, "") for name, held in state.balances.items()}
        states = self._follow(state.working.states, "unit:")
        uses = {key: n for key, n in state.working.uses.items() if UNIT_PREFIX not in key}
        for key, count in state.working.uses.items():
            holder, _, limit = key.removeprefix("unit:").partition("|")
            if holder in self.names:
                uses[f"unit:{self.names[holder]}|{limit}"] = count
        working = replace(state.working, states=states, uses=uses)
        return replace(state, balances=balances, working=working)

    def _follow(self, held: dict[str, T], prefix: str) -> dict[str, T]:
        others = {key: had for key, had in held.items() if UNIT_PREFIX not in key}
        moved = {prefix + new: held.get(prefix + old) for old, new in self.names.items()}
        return others | {key: had for key, had in moved.items() if had is not None}


@dataclass(frozen=True)
class UnitsRuled(Bookkeeping, stored_as="UnitsRuled"):
    """What a sentence did to units, by territory, for the moves that are about to be made."""

    rule: str | None
    halted: tuple[str, ...]
    strengths: dict[str, int]
    added: dict[str, int]

    def apply(self, state: Game) -> Game:
        return state


@dataclass(frozen=True)
class UnitsHandedOver(Event, stored_as="UnitsHandedOver"):
    """The new country of the unit in each place."""

    public = True
    powers: dict[str, str]

    def apply(self, state: Any) -> Game:
        position = state.board_position()
        units = (replace(u, power=self.powers.get(u.at, u.power)) for u in position.units)
        changed: Game = replace(state, position=replace(position, units=tuple(units)))
        return changed
