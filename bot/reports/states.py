"""Who is in which state, as reports and the site list it."""

from dataclasses import dataclass

from bot.game.board.map import Board
from bot.game.evaluator.holders import UNIT_PREFIX
from bot.game.view import View
from bot.game.working.tree import StateDefinition


@dataclass(frozen=True)
class StateGroup:
    """`is_rest` stands for the many territories or units that are still as they started."""

    defined: StateDefinition
    state: str
    names: list[str]
    is_rest: bool


def holder_name(key: str) -> str:
    """For a table of numbers, which has a unit under its place."""
    place = key.removeprefix(UNIT_PREFIX)
    return key if place == key else f"unit in {place.capitalize()}"


def state_groups(view: View) -> list[StateGroup]:
    board: Board | None = getattr(view, "board", None)
    groups = []
    for defined in view.law.glossary.state_definitions:
        holders = [name for name in view.states if _is_of(view, board, name, defined)]
        for state in sorted(defined.states, key=lambda state: state == defined.start):
            if names := [name for name in holders if state in view.states[name]]:
                on_board = defined.sort in ("unit", "territory")
                if board and on_board:
                    names = sorted(board.name_of(n.removeprefix(UNIT_PREFIX)) for n in names)
                is_rest = on_board and state == defined.start
                groups.append(StateGroup(defined, state, names, is_rest))
    return groups


def _is_of(view: View, board: Board | None, name: str, defined: StateDefinition) -> bool:
    """A player and a territory may each be Calm, and so may the weather."""
    match defined.sort:
        case "game":
            return name == defined.name
        case "player":
            return name in view.players
        case "unit":
            return name.startswith(UNIT_PREFIX)
    return bool(
        board and name in (board.powers if defined.sort == "country" else board.territories)
    )
