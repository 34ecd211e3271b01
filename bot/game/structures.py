"""Changing what lies anywhere within a state or a view, with no list of its fields."""

import operator
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass, replace
from typing import Any

Visit = Callable[[Any], Any]


def with_parts(value: Any, visit: Visit) -> Any:
    """A collection or record with each of its items, keys or fields as `visit` gives it.

    Whatever is unchanged is returned itself, so that states go on sharing it.
    """
    if isinstance(value, tuple | list | frozenset | set):
        items = [visit(item) for item in value]
        if all(map(operator.is_, items, value)):
            return value
        return value._make(items) if hasattr(value, "_make") else type(value)(items)
    if isinstance(value, dict):
        pairs = list(value.items())
        visited = with_parts(pairs, lambda pair: with_parts(pair, visit))
        return value if visited is pairs else dict(visited)
    if is_dataclass(value) and not isinstance(value, type):
        return with_fields(value, (each.name for each in fields(value)), visit)
    return value


def with_fields(record: Any, names: Iterable[str], visit: Visit) -> Any:
    old = {name: getattr(record, name) for name in names}
    changed = {name: new for name, part in old.items() if (new := visit(part)) is not part}
    return replace(record, **changed) if changed else record
