"""Mail addresses taken out of whatever players wrote.

This is done to the view and not to the pages, where a diff or a shortened title can cut one in two.
"""

import re
from collections.abc import Collection
from typing import Any, TypeVar

from bot.game.structures import with_parts

T = TypeVar("T")

_LOCAL = r"""[^\s@<>()\[\]{},;:"“”]"""
# A domain has a dot and then a letter, which "3@5 points" and "2@1.50" lack.
_DOMAIN = r"(?:[\w-]++\.)+[^\W\d_][\w-]*+|\[[\w.:]+\]|\d{1,3}(?:\.\d{1,3}){3}"
_ADDRESS = re.compile(rf'(?:(?<!{_LOCAL}){_LOCAL}++|"[^"\n]{{1,64}}")@(?:{_DOMAIN})')
# The addresses by which a list is joined and left.
_LIST_COMMAND = re.compile(r"[-+](?:join|leave|owner|request|(?:un)?subscribe)@")


def redacted(value: T, stand_in: str, public: Collection[str] = ()) -> T:
    """The `public` addresses stay. Anything that holds no other is returned as it is."""
    kept = {address.lower() for address in public}

    def shown(found: re.Match[str]) -> str:
        address = found[0].lower().strip("'‘*_`")
        return found[0] if {address, _LIST_COMMAND.sub("@", address)} & kept else stand_in

    def visit(item: Any) -> Any:
        if isinstance(item, str):
            text = _ADDRESS.sub(shown, item) if "@" in item else item
            return item if text == item else text
        return with_parts(item, visit)

    result: T = visit(value)
    return result
