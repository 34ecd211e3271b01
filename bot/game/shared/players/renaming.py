"""Giving a player another name, in every record that names them.

The state is searched, and no list of its fields is kept, so whatever is added to it is renamed too.
What is listed is the opposite: the records that must stay as they were written. A name that is also
a country's, a Post's or an attribute's cannot be told from it, and is refused.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache, partial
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
from bot.game.structures import with_fields, with_parts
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
        return renamed(state, {self.old: self.new})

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


def renamed(value: T, names: Mapping[str, str]) -> T:
    """Whatever holds none of the names is returned itself."""
    result: T = _visit(names, value) if names else value
    return result


def with_names_of(now: Game, earlier: G) -> G:
    """An earlier state, with each player called what they are called `now`."""
    return renamed(earlier, _new_names(earlier, now))


def step_with_names_of(now: Game, step: Step) -> Step:
    if isinstance(step.event, PlayerRenamed):
        return step
    # The state after the step also knows anyone who joined in it.
    names = _new_names(step.event.apply(step.before), now, step.before)
    return replace(step, event=renamed(step.event, names), before=renamed(step.before, names))


def _names_by_seat(state: Game) -> dict[int, str]:
    return {person.seat: name for name, person in state.people.items()}


def _new_names(earlier: Game, now: Game, *also: Game) -> dict[str, str]:
    current = _names_by_seat(now)
    then = {
        seat: name for state in (earlier, *also) for seat, name in _names_by_seat(state).items()
    }
    names = {name: current[seat] for seat, name in then.items() if current.get(seat, name) != name}
    # Someone who has left since must not be merged with the player who took their name.
    taken = set(names.values())
    gone = {n: f"{n} ({seat})" for seat, n in then.items() if n in taken and seat not in current}
    return names | gone


def _is_in_use(state: Game, name: str) -> bool:
    return renamed(state, {name: ""}) is not state


def _visit(names: Mapping[str, str], value: Any, *, loosely: bool = False) -> Any:
    if isinstance(value, str):
        name = same_name(value, names) if loosely else value
        return names.get(name or "", value)
    if isinstance(value, WorkingState):
        return value.renamed(names)
    if isinstance(value, _AS_WRITTEN) or _was_drawn(value):
        return value
    if is_dataclass(value):
        # A proposal's effects hold names as its author spelt them.
        visit = partial(_visit, names, loosely=isinstance(value, Effect | Attempt))
        return with_fields(value, _fields_to_search(value.__class__), visit)
    if isinstance(value, dict) and any(isinstance(item, Entry) for item in value.values()):
        # A player's file, whose keys are slots.
        return with_parts(value, lambda x: x if isinstance(x, str) else _visit(names, x))
    return with_parts(value, partial(_visit, names, loosely=loosely))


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
