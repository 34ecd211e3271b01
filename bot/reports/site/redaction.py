"""Mail addresses taken out of whatever players wrote.

This is done to the view and not to the pages, where a diff or a shortened title can cut one in two.
"""

import re
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from bot.game.evaluator.holders import UNIT_PREFIX

T = TypeVar("T")

_LOCAL = r"""[^\s@<>()\[\]{},;:"“”]"""
_ADDRESS = re.compile(
    rf'(?:(?<!{_LOCAL}){_LOCAL}++|"[^"\n]{{1,64}}")@(?:[\w-]++(?>(?:\.[\w-]++)*)|\[[\w.:]+\])'
)
# What a unit's holdings are kept under.
_UNIT_KEY = re.compile(rf"{UNIT_PREFIX}\w+( dislodged)?")


def redacted(value: T, stand_in: str) -> T:
    """Anything that holds no address is returned as it is, not copied."""

    def visit(item: Any) -> Any:
        if isinstance(item, str):
            is_plain = "@" not in item or _UNIT_KEY.fullmatch(item)
            return item if is_plain else _ADDRESS.sub(lambda _: stand_in, item)
        if isinstance(item, tuple | list):
            items = [visit(each) for each in item]
            return item if all(map(_same, items, item)) else type(item)(items)
        if isinstance(item, dict):
            pairs = list(item.items())
            return item if (visited := visit(pairs)) is pairs else dict(visited)
        if is_dataclass(item) and not isinstance(item, type):
            parts = {each.name: getattr(item, each.name) for each in fields(item)}
            new = {n: seen for n, part in parts.items() if (seen := visit(part)) is not part}
            return replace(item, **new) if new else item
        return item

    result: T = visit(value)
    return result


def _same(one: object, other: object) -> bool:
    return one is other
