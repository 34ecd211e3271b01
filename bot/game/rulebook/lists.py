"""The lists in a rule's text, and their items, as offsets into it."""

import re
from typing import NamedTuple

from bot.game.rulebook.prose import Extent, is_list_item, masked

_LINE = re.compile(r"^([ \t]*)(\S(?:.*\S)?)", re.M)
_NUMBERED = re.compile(r"(\(?)([0-9]{1,3})([.)])\s")
_LEADS_TO_AN_ITEM = (":", ";", ",", ".", " and", " or")


class ListItem(NamedTuple):
    """`extent` takes in the items nested in this one, which have a greater `indent`."""

    extent: Extent
    indent: int


def items(text: str) -> list[ListItem]:
    """An item runs to the next one that is not nested in it, or to an unindented paragraph."""
    law = masked(text)
    found: list[ListItem] = []
    unfinished: list[int] = []
    previous: re.Match[str] | None = None

    def finish(indent: int) -> None:
        while previous and unfinished and found[unfinished[-1]].indent >= indent:
            index = unfinished.pop()
            (start, _), own_indent = found[index]
            found[index] = ListItem(Extent(start, previous.end(2)), own_indent)

    for line in _LINE.finditer(law):
        indent = len(line[1])
        apart = previous is None or law.count("\n", previous.end(), line.start()) > 1
        # Wrapping can leave the "2." of "see rule 2." at the start of a line.
        led_to = previous is None or previous[2].endswith(_LEADS_TO_AN_ITEM)
        opens = is_list_item(line[2]) and (
            apart or led_to or bool(unfinished) or line[2][0] in "-*•"
        )
        if opens or apart:
            finish(indent)
        if opens:
            unfinished.append(len(found))
            found.append(ListItem(Extent(*line.span(2)), indent))
        previous = line
    finish(0)
    return found


def lists(text: str) -> list[list[ListItem]]:
    """The outermost items of each list."""
    found: list[list[ListItem]] = []
    end = 0
    for item in items(text):
        if item.extent.start < end:
            continue
        if not found or text[end : item.extent.start].strip():
            found.append([])
        found[-1].append(item)
        end = item.extent.end
    return found


def break_between_items(text: str, near: Extent) -> str:
    """What parts the items of the list at this place: a blank line, or only a new one."""
    for members in lists(text):
        whole = Extent(members[0].extent.start, members[-1].extent.end)
        if whole.holds(near) and len(members) > 1:
            return text[members[0].extent.end : members[1].extent.start]
    before = text[len(text[: near.start].rstrip()) : near.start]
    return before if "\n" in before else "\n\n"


def number_of(item: str) -> int | None:
    found = _NUMBERED.match(item)
    return int(found[2]) if found else None


def numbers_from(text: str, member: Extent, at: int, first: int) -> list[Extent]:
    """The figures of the items from `at` on that count up from `first` in the list of `member`.

    A paragraph between two items does not end the list, so long as the count goes on.
    """
    listed = items(text)
    indent = next((item.indent for item in listed if item.extent == member), None)
    style = _NUMBERED.match(text, member.start)
    figures: list[Extent] = []
    for item in listed:
        if indent is None or style is None or item.extent.start < at or item.indent > indent:
            continue
        found = _NUMBERED.match(text, item.extent.start)
        if not found or found.group(1, 3) != style.group(1, 3):
            break
        if int(found[2]) != first + len(figures):
            break
        figures.append(Extent(*found.span(2)))
    return figures
