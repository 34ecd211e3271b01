"""Whoever or whatever has numbers and states, and what each has."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.game.board.pieces import Unit, territory_of
from bot.game.effects import DefineAttribute
from bot.game.state import Game
from bot.game.working.glossary import Glossary
from bot.game.working.tree import Sort, StateDefinition

# No player's name has an "@".
UNIT_PREFIX = "unit@"
_PARTNERS: dict[Sort, Sort] = {"player": "country", "country": "player"}


class Holder(NamedTuple):
    """`name` is its key among the balances. Of the sort "game", it names a number or a state."""

    sort: Sort
    name: str
    unit: Unit | None = None

    @property
    def key(self) -> str:
        """Its key among the states."""
        return f"{self.sort}:{self.name}"


def unit_holder(unit: Unit, *, dislodged: bool = False) -> Holder:
    """A unit goes by where it stands, so its holdings have to follow it."""
    name = f"{UNIT_PREFIX}{territory_of(unit.at)}{' dislodged' if dislodged else ''}"
    return Holder("unit", name, unit)


def place_of(holder: Holder | None) -> str | None:
    """The territory that speaking of this holder would tell about."""
    if holder and holder.unit:
        return territory_of(holder.unit.at)
    return holder.name if holder and holder.sort == "territory" else None


def all_of_sort(state: Game, sort: Sort) -> list[Holder]:
    if sort == "unit":
        return [unit_holder(unit) for unit in state.board_position().units]
    if sort == "territory":
        board = state.game_board()
        return [Holder(sort, name) for name in board.territories] if board else []
    if sort == "game":
        return [Holder(sort, "game")]
    return [Holder(sort, name) for name in state.holders(sort)]


def stands_for(sort: Sort, other: Sort) -> bool:
    """A player and their countries stand for each other."""
    return other in (sort, _PARTNERS.get(sort))


def as_sort(state: Game, holder: Holder, sort: Sort) -> list[Holder]:
    """The holder itself, a player's countries, a country's player or a unit's owner."""
    if holder.sort == sort:
        return [holder]
    if holder.unit and sort in _PARTNERS:
        return as_sort(state, Holder("country", holder.unit.power), sort)
    if (holder.sort, sort) == ("player", "country"):
        return [Holder(sort, country) for country in state.countries(holder.name)]
    if (holder.sort, sort) == ("country", "player"):
        return [Holder(sort, p) for p in state.players() if holder.name in state.countries(p)]
    return []


def purses(state: Game, holder: Holder, terms: DefineAttribute) -> list[str]:
    """The keys under which the holder has this number."""
    if terms.held_by == "game":
        return ["game"]
    return [each.name for each in as_sort(state, holder, terms.held_by)]


def in_purse(state: Game, terms: DefineAttribute, purse: str) -> int:
    return state.balances.get(terms.attribute, {}).get(purse, terms.default)


def balances_of(state: Game, terms: DefineAttribute) -> dict[str, int]:
    return {h.name: in_purse(state, terms, h.name) for h in all_of_sort(state, terms.held_by)}


def clamped(terms: DefineAttribute, amount: int) -> int:
    amount = amount if terms.minimum is None else max(amount, terms.minimum)
    return amount if terms.maximum is None else min(amount, terms.maximum)


def find_state(
    glossary: Glossary, holder: Holder, written: str
) -> tuple[StateDefinition, str] | None:
    if holder.sort == "game":
        return glossary.state(holder.name, written)
    partner = _PARTNERS.get(holder.sort, holder.sort)
    return glossary.state(holder.sort, written) or glossary.state(partner, written)


def state_of(state: Game, holder: Holder, defined: StateDefinition) -> str:
    recorded = [each.lower() for each in state.working.states.get(holder.key, ())]
    return next((each for each in defined.states if each.lower() in recorded), defined.start)


def holders_of_states(state: Game, defined: StateDefinition) -> list[Holder]:
    return [Holder("game", defined.name)] if defined.name else all_of_sort(state, defined.sort)


def all_states(state: Game) -> dict[str, list[str]]:
    """By the holder's name, or a territory's id."""
    states: dict[str, list[str]] = {}
    for defined in state.law.glossary.state_definitions:
        for holder in holders_of_states(state, defined):
            states.setdefault(holder.name, []).append(state_of(state, holder, defined))
    return states


def shown(state: Game, holder: Holder) -> str:
    """Its name in a report."""
    board = state.game_board()
    if board and holder.unit:
        power, unit = board.adjectives.get(holder.unit.power, holder.unit.power), holder.unit
        return f"the {power} {unit.type} in {board.name_of(unit.at)}"
    if board and holder.sort == "territory":
        return board.name_of(holder.name)
    if holder.sort == "player":
        return state.public_name(holder.name)
    return f"the {holder.name}" if holder.sort == "game" else holder.name


def marked_territories(glossary: Glossary, states: Mapping[str, list[str]]) -> dict[str, list[str]]:
    """Of `all_states`, the territories' states that are not the ones that they start in."""
    defined = [each for each in glossary.state_definitions if each.sort == "territory"]
    unusual = {state for each in defined for state in each.states if state != each.start}
    marked = {name: [state for state in held if state in unusual] for name, held in states.items()}
    return {name: held for name, held in marked.items() if held}
