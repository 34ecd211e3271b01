"""Finding the circles among things that wait on each other (Kosaraju's algorithm)."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

N = TypeVar("N", bound=Hashable)


def components(waits_on: Mapping[N, Sequence[N]]) -> list[list[N]]:
    """Groups whose members all wait on each other, each after the groups that it waits on."""
    awaited_by: dict[N, list[N]] = {node: [] for node in waits_on}
    for node, others in waits_on.items():
        for other in others:
            awaited_by[other].append(node)
    finished = _depth_first(waits_on, awaited_by, set())
    seen: set[N] = set()
    groups = (_depth_first([node], waits_on, seen) for node in reversed(finished))
    return [group for group in groups if group]


def _depth_first(starts: Iterable[N], edges: Mapping[N, Sequence[N]], seen: set[N]) -> list[N]:
    """Unseen nodes in the order in which they finish. A chain may be too long for recursion."""
    finished: list[N] = []
    path: list[N] = []
    choices = [iter(starts)]
    while choices:
        node = next((each for each in choices[-1] if each not in seen), None)
        if node is not None:
            seen.add(node)
            path.append(node)
            choices.append(iter(edges[node]))
        else:
            choices.pop()
            if path:
                finished.append(path.pop())
    return finished
