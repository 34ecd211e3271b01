"""Giving a player another name, in every record that names them.

The state is searched, and no list of its fields is kept, so whatever is added to it is renamed too.
What is listed is the opposite: the records that must stay as they were written. A name that is also
a country's, a Post's or an attribute's cannot be told from it, and is refused.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache
from typing import Any, Literal, TypeVar, get_origin

from bot.game.actions import Draft
from bot.game.actions.people import ChangeName
from bot.game.actions.working import Attempt
from bot.game.board.map import Board
from bot.game.board.pieces import Outcome, Position
from bot.game.decision import Decision, G
from bot.game.effects import Effect
from bot.game.names import checked_name, same_name
from bot.game.notes import Note, Refusal, note
from bot.game.records import Draw, Entry, FiledOrder, Law, Notice
from bot.game.rulebook.changes import RuleChange
from bot.game.rulebook.rules import Rule
from bot.game.state import Event, Game, Step
from bot.game.working.records import WorkingState

T = TypeVar("T")

# The law, what was said at the time, what a draw was made from, and the map.
_AS_WRITTEN = (
    Law | Rule | RuleChange | Draft | Note | Notice | Draw | Board | Position | Outcome | FiledOrder
)
_NEVER_A_PLAYER = frozenset(
    {"title", "text", "rider", "statement", "answer", "post", "slot", "deed"}
)


@dataclass(frozen=True)
class PlayerRenamed(Event, stored_as="PlayerRenamed"):
    public = True
    old: str
    new: str

    def apply(self, state: Game) -> Game:
        return _Renamer({self.old: self.new}).renamed(state)

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        name = _names_by_seat(current).get(before.people[self.old].seat)
        if name != self.new:
            return ()
        if _is_in_use(current, self.old):
            raise Refusal("game.too_late_to_void")
        return [PlayerRenamed(self.new, self.old)]


def rename(decision: Decision[G], player: str, written: str) -> str:
    """Returns the new name, as it is kept. The caller announces it."""
    state = decision.state
    things = [*state.holders("country"), *state.law.numbers, *state.post_holders()]
    things += getattr(state, "eliminated", ())
    name = checked_name(written, (each for each in state.names_in_use() if each != player), things)
    if name == player:
        raise Refusal("roster.same_name", name=name)
    if player in things:
        raise Refusal("roster.name_has_two_meanings", name=player)
    if _is_in_use(state, name):
        raise Refusal("roster.name_in_records", name=name)
    decision.record(PlayerRenamed(player, name))
    return name


def change_name(decision: Decision[G], action: ChangeName) -> None:
    old = decision.sender().name
    decision.state.require("name_changes")
    decision.announce(note("roster.renamed", old=old, new=rename(decision, old, action.name)))


def renamed(state: G, names: Mapping[str, str]) -> G:
    return _Renamer(names).renamed(state)


def with_names_of(now: Game, earlier: G) -> G:
    """An earlier state, with each player called what they are called `now`."""
    return _renamer_since(earlier, now).renamed(earlier)


def step_with_names_of(now: Game, step: Step) -> Step:
    if isinstance(step.event, PlayerRenamed):
        return step
    # The state after the step also knows anyone who joined in it.
    renamer = _renamer_since(step.event.apply(step.before), now, step.before)
    return replace(step, event=renamer.renamed(step.event), before=renamer.renamed(step.before))


def _names_by_seat(state: Game) -> dict[int, str]:
    return {person.seat: name for name, person in state.people.items()}


def _renamer_since(earlier: Game, now: Game, *also: Game) -> "_Renamer":
    current = _names_by_seat(now)
    then = {
        seat: name for state in (earlier, *also) for seat, name in _names_by_seat(state).items()
    }
    names = {name: current[seat] for seat, name in then.items() if current.get(seat, name) != name}
    # Someone who has left since must not be merged with the player who took their name.
    taken = set(names.values())
    names |= {n: f"{n} ({seat})" for seat, n in then.items() if n in taken and seat not in current}
    return _Renamer(names)


def _is_in_use(state: Game, name: str) -> bool:
    return _Renamer({name: ""}).renamed(state) is not state


class _Renamer:
    """Whatever holds none of the names is returned itself, so that states go on sharing it."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._names = names

    def renamed(self, value: T) -> T:
        result: T = self._visit(value, loosely=False) if self._names else value
        return result

    def _visit(self, value: Any, *, loosely: bool) -> Any:
        if isinstance(value, str):
            name = same_name(value, self._names) if loosely else value
            return self._names.get(name or "", value)
        if isinstance(value, tuple | list | frozenset | set):
            items = [self._visit(item, loosely=loosely) for item in value]
            if all(new is old for new, old in zip(items, value, strict=True)):
                return value
            return value._make(items) if hasattr(value, "_make") else type(value)(items)
        if isinstance(value, WorkingState):
            return value.renamed(self._names)
        if isinstance(value, dict):
            return self._visit_dict(value)
        if is_dataclass(value) and not isinstance(value, _AS_WRITTEN) and not _was_drawn(value):
            return self._visit_record(value)
        return value

    def _visit_dict(self, mapping: dict[Any, Any]) -> dict[Any, Any]:
        pairs = [
            # An Entry's key is a slot of a player's file.
            (key if isinstance(item, Entry) else self.renamed(key), self.renamed(item))
            for key, item in mapping.items()
        ]
        same = all(
            new[0] is old[0] and new[1] is old[1]
            for new, old in zip(pairs, mapping.items(), strict=True)
        )
        return mapping if same else dict(pairs)

    def _visit_record(self, record: Any) -> Any:
        # A proposal's effects hold names as its author spelt them.
        loosely = isinstance(record, Effect | Attempt)
        changed = {}
        for name in _fields_to_search(record.__class__):
            old = getattr(record, name)
            if (new := self._visit(old, loosely=loosely)) is not old:
                changed[name] = new
        return replace(record, **changed) if changed else record


def _was_drawn(record: Any) -> bool:
    """A tie that was drawn from the voters' names can be checked only against those names."""
    return getattr(record, "draw", None) is not None and hasattr(record, "votes")


@cache
def _fields_to_search(kind: type) -> tuple[str, ...]:
    # A game's `name` and an effect's are not a player's.
    own = {"name"} if issubclass(kind, Game | Effect) else set()
    return tuple(
        each.name
        for each in fields(kind)
        if each.name not in _NEVER_A_PLAYER | own and get_origin(each.type) is not Literal
    )
