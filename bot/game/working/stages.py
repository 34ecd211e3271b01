"""Whether a sentence takes effect before a turn's moves or after them."""

from collections.abc import Iterator
from dataclasses import is_dataclass
from typing import Literal

from bot.game.working import tree

Edge = Literal["before", "after"]


def nodes_in(node: object) -> Iterator[object]:
    """A part of the tree, and every part within it."""
    if isinstance(node, tuple | list):
        for part in node:
            yield from nodes_in(part)
    elif is_dataclass(node):
        yield node
        yield from nodes_in(list(vars(node).values()))


def stages_in(effects: tuple[tree.Consequence, ...]) -> set[Edge]:
    """Those that are stated, or that an effect needs. To bear on the moves, it must come first."""
    return {
        node.edge if isinstance(node, tree.Stage) else "before"
        for node in nodes_in(effects)
        if isinstance(node, tree.Stage | tree.ForcedHold | tree.TurnStrength)
    }


def stage_of(action: tree.Permission) -> Edge:
    return "before" if "before" in stages_in(action.effects) else "after"
