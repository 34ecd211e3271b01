"""A change to a rule's text, worked out as splices. Whatever lies outside them stays as it was."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from bot.game.notes import Refusal
from bot.game.rulebook.changes import (
    Append,
    BreakParagraph,
    Insert,
    MovePart,
    Part,
    RemovePart,
    Replace,
    ReplacePart,
    ReplaceText,
)
from bot.game.rulebook.lists import break_between_items, items, lists, number_of, numbers_from
from bot.game.rulebook.parts import Place, extent_of, locate, phrase_in
from bot.game.rulebook.phrases import excerpt, find_phrase, has_comment, name_key, tokens
from bot.game.rulebook.prose import (
    Extent,
    Heading,
    comments,
    is_list_item,
    masked,
    outline,
    trimmed,
    without_comments,
)
from bot.game.rulebook.rules import Rule

TextChange = (
    Replace | ReplaceText | ReplacePart | RemovePart | MovePart | Append | Insert | BreakParagraph
)

_BREAK = "\n\n"
_DIGITS = re.compile(r"[0-9]+")
_TAKES_AN_S = re.compile(r"[^\W\d_]{3}(?<![sxzyh])\Z", re.I)
_CLINGS_LEFT = tuple(".,;:!?)")


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def spliced(text: str, edits: Iterable[Edit]) -> str:
    pieces: list[str] = []
    at = 0
    for edit in edits:
        pieces += text[at : edit.start], edit.text
        at = max(at, edit.end)
    return "".join(pieces) + text[at:]


def tidy(text: str) -> str:
    """New text without the blank lines around it, or the padding of `{ one line }`."""
    lines = text.replace("\r\n", "\n").rstrip().split("\n")
    first = next((index for index, line in enumerate(lines) if line.strip()), 0)
    margin = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
    return "\n".join(line[margin:] for line in lines[first:]).lstrip()


def edits_for(rule: Rule, change: TextChange) -> list[Edit]:
    """In the order of the text."""
    if isinstance(change, ReplaceText):
        return _replace_phrase(rule, change)
    if isinstance(change, RemovePart):
        extent = extent_of(rule, change.part)
        closing_up = _renumbered(rule, extent, None, extent.end) if change.renumbers else []
        return [_remove_part(rule.text, extent), *closing_up]
    if isinstance(change, MovePart):
        return _move(rule, change)
    if isinstance(change, BreakParagraph):
        start, end = extent_of(rule, change.part)
        return [Edit(*_space_around(rule.text, start if change.before else end), _BREAK)]
    new = tidy(change.text)
    if not new:
        raise Refusal("rulebook.no_text")
    if isinstance(change, Replace):
        return [Edit(0, len(rule.text), new)]
    if isinstance(change, ReplacePart):
        place = locate(rule, change.part)
        if change.part.unit == "item" and not is_list_item(new):
            new = _marker(rule.text, place.extent) + new
        return [_replace_part(rule.text, place, new)]
    return _addition(rule, change, new)


def _addition(rule: Rule, change: Append | Insert, new: str) -> list[Edit]:
    text, part = rule.text, change.part
    if part is None and change.form == "item" and (listed := items(text)):
        ends_in_list = any(not text[item.extent.end :].strip() for item in listed)
        part = Part("list", -1 if ends_in_list else None)
    if part is None:
        end = len(text.rstrip())
        gap = " " if change.form == "sentence" and _ends_in_prose(text) else _BREAK
        return [Edit(end, end, gap + new if end else new)]
    extent = extent_of(rule, part)
    if part.unit == "passage" and (change.form == "item" or is_list_item(new)):
        # A new item goes beside the item that has the quoted words, and not into it.
        around = [item.extent for item in items(text) if item.extent.holds(extent)]
        part, extent = (Part("item"), around[-1]) if around else (part, extent)
    before = isinstance(change, Insert) and change.before
    is_item = (part.unit == "list" and isinstance(change, Append)) or (
        part.unit == "item" and isinstance(change, Insert)
    )
    renumbered: list[Edit] = []
    if is_item and not is_list_item(new):
        marker, renumbered = _new_marker(rule, extent.start if before else extent.end)
        new = marker + new
    elif isinstance(change, Insert) and change.renumbers:
        renumbered = _renumbered(rule, extent, new, extent.start if before else extent.end)
    gap = _gap(text, change, part, extent, new)
    return [_beside(text, extent, new, gap, before), *renumbered]


def _ends_in_prose(text: str) -> bool:
    """As against a list, a heading or a comment, which a sentence cannot run on from."""
    end, paragraphs = len(text.rstrip()), outline(text).paragraphs
    listed = any(item.extent.end == end for item in items(text))
    return bool(paragraphs) and paragraphs[-1].end == end and not listed


def _renumbered(rule: Rule, item: Extent, new: str | None, at: int) -> list[Edit]:
    """The items from `at` on, when `new` goes in there beside `item`, or else `item` goes out."""
    text = rule.text
    own = number_of(text[slice(*item)])
    if own is None:
        raise Refusal("rulebook.renumbering_unclear", rule=rule.number)
    first = own + (at > item.start)
    if new is not None and (number_of(new) != first or len(lists(new)[0]) > 1):
        raise Refusal("rulebook.renumbering_unclear", rule=rule.number)
    figures = numbers_from(text, item, at, first)
    start = first - 1 if new is None else first + 1
    return [Edit(*figure, str(number)) for number, figure in enumerate(figures, start)]


def _move(rule: Rule, change: MovePart) -> list[Edit]:
    text, side = rule.text, change.side
    moved, target = extent_of(rule, change.part), extent_of(rule, change.to)
    if side is None and change.to.unit == "paragraph" and change.part.unit != "paragraph":
        # Only the paragraph break moves, so the words keep their order.
        if _space_around(text, target.end).end == moved.start:
            side = "end"
        elif _space_around(text, moved.end).end == target.start:
            side = "start"
    before = side in ("before", "start")
    at = target.start if before else target.end
    if side is None or moved.start <= at <= moved.end:
        raise Refusal("rulebook.move_unclear", rule=rule.number)
    words, unit = text[slice(*moved)], change.part.unit
    if unit == "item":
        gap = break_between_items(text, target)
    elif unit in ("sentence", "passage"):
        apart = side in ("before", "after") and change.to.unit not in ("sentence", "passage")
        gap = _BREAK if apart else " "
    else:
        gap = _BREAK
    edits = sorted([_remove_part(text, moved), _beside(text, target, words, gap, before)])
    if edits[0].end > edits[1].start:
        raise Refusal("rulebook.move_unclear", rule=rule.number)
    return edits


def _beside(text: str, extent: Extent, new: str, gap: str, before: bool) -> Edit:
    start, end = _space_around(text, extent.start if before else extent.end)
    if gap == _BREAK and start > 0 and end < len(text) and text.count("\n", start, end) < 2:
        # A new paragraph in the middle of an old one has a break on both sides.
        return Edit(start, end, _BREAK + new + _BREAK)
    if before:
        return Edit(extent.start, extent.start, new + gap)
    clings = gap == " " and new.startswith(_CLINGS_LEFT)
    return Edit(extent.end, extent.end, new if clings else gap + new)


def _new_marker(rule: Rule, at: int) -> tuple[str, list[Edit]]:
    """The bullet or number of an item that goes in here, and the edits that move up the rest."""
    text = rule.text
    members = next(
        ([item.extent for item in each] for each in lists(text) if at <= each[-1].extent.end), []
    )
    if not any(at in member for member in members):
        raise Refusal("rulebook.item_unnumbered", rule=rule.number)
    if text[members[0].start] in "-*•":
        return _marker(text, members[0]), []
    digits = [_DIGITS.search(text, each.start, each.start + 4) for each in members]
    numbers = [found for found in digits if found]
    if [int(found[0]) for found in numbers] != list(range(1, len(members) + 1)):
        raise Refusal("rulebook.item_unnumbered", rule=rule.number)
    later = [found for found in numbers if found.start() >= at]
    marker = _DIGITS.sub(str(len(numbers) - len(later) + 1), _marker(text, members[0]))
    return marker, [Edit(*found.span(), str(int(found[0]) + 1)) for found in later]


def _marker(text: str, item: Extent) -> str:
    """Its bullet or number."""
    return text[item.start : item.start + 10].split()[0] + " "


def _gap(text: str, change: Append | Insert, part: Part, extent: Extent, new: str) -> str:
    """What sets the new text off from the part that it joins."""
    extends = isinstance(change, Append)
    if part.unit in ("list", "item") and is_list_item(new):
        return break_between_items(text, extent)
    if part.unit == "section" or change.form == "paragraph" or _opening_heading(new):
        return _BREAK
    if part.unit in ("paragraph", "list") and not extends:
        return _BREAK
    if is_list_item(new):
        return break_between_items(text, extent) if part.unit == "passage" else "\n"
    if part.unit == "passage" and change.form != "sentence" and not extends:
        before, after = (text[slice(*_space_around(text, at))] for at in extent)
        starts, ends = extent.start == 0 or "\n" in before, extent.end == len(text) or "\n" in after
        if starts and ends:
            # Whole lines get a neighbour of their own kind.
            return "\n" if 1 in (before.count("\n"), after.count("\n")) else _BREAK
    return " "


def _space_around(text: str, at: int) -> Extent:
    start = end = at
    while start and text[start - 1].isspace():
        start -= 1
    while end < len(text) and text[end].isspace():
        end += 1
    return Extent(start, end)


def _opening_heading(text: str) -> Heading | None:
    headings, paragraphs = outline(text)
    if headings and not (paragraphs and paragraphs[0].start < headings[0].line.start):
        return headings[0]
    return None


def _replace_part(text: str, place: Place, new: str) -> Edit:
    start, end = place.extent
    if place.heading is None:
        return Edit(start, end, new)
    brought = _opening_heading(new)
    first_line, _, rest = new.partition("\n")
    title = name_key(place.heading.title)
    # A deeper heading with another title opens a subsection, and does not stand for this one.
    if brought and (brought.depth <= place.heading.depth or name_key(brought.title) == title):
        return Edit(start, end, new)
    if rest.strip() and name_key(first_line) == title:
        new = tidy(rest)
    body = trimmed(text, place.heading.line.end, end)
    return Edit(*body, new if body.start < body.end else "\n" + new)


def _remove_part(text: str, extent: Extent) -> Edit:
    """A paragraph that becomes the first of its section moves up to the heading."""
    headings = outline(text).headings
    left, right = len(text[: extent.start].rstrip()), trimmed(text, extent.end, len(text)).start
    follows_heading = any(heading.line.end == left for heading in headings)
    ends_section = right == len(text) or any(heading.line.start == right for heading in headings)
    if follows_heading and not ends_section:
        return Edit(extent.start, right, "")
    return _removal(text, extent)


def _removal(text: str, extent: Extent) -> Edit:
    """Take the space on one side too, and leave the wider break of the two."""
    left, right = _space_around(text, extent.start).start, _space_around(text, extent.end).end
    before, after = text[left : extent.start], text[extent.end : right]
    if left == 0 or right == len(text):
        return Edit(left, right, "")
    if not after:
        clings = text.startswith(_CLINGS_LEFT, right)
        return Edit(left if clings else extent.start, right, "")
    if not before:
        return Edit(left, right if text[left - 1] in "([“‘" else extent.end, "")
    if after.count("\n") > before.count("\n"):
        return Edit(left, extent.end, "")
    return Edit(extent.start, right, "")


def _replace_phrase(rule: Rule, change: ReplaceText) -> list[Edit]:
    text = rule.text
    if not tokens(change.old):
        raise Refusal("rulebook.no_phrase", rule=rule.number)
    scope = extent_of(rule, change.part)
    if change.every and _is_only_in_the_plural(text, change, scope):
        change = replace(change, old=change.old + "s", new=change.new + "s")
    matches = phrase_in(rule, change.old, scope)
    if len(matches) > 1 and not change.every:
        raise Refusal(
            "rulebook.phrase_ambiguous",
            rule=rule.number,
            phrase=excerpt(change.old),
            count=len(matches),
        )
    new = tidy(change.new)
    headings = outline(text).headings
    starts, ends = [h.line.start for h in headings], [h.line.end for h in headings]
    keep_comments = not has_comment(change.old)
    edits: list[Edit] = []
    for match in matches:
        if edits and match.start < edits[-1].end:
            continue
        crossed = headings[bisect_right(ends, match.start) : bisect_left(starts, match.end)]
        if len(crossed) == 1 and _rewords(text, crossed[0], match, new):
            crossed = []
        edits.append(_substitution(text, match, new, crossed, keep_comments))
    return edits


def _is_only_in_the_plural(text: str, change: ReplaceText, scope: Extent) -> bool:
    """Then every "lamp" can only mean those of "lamps", provided that both words just take an s."""
    regular = all(_TAKES_AN_S.search(words) for words in (change.old, change.new))
    if not regular or find_phrase(text, change.old, scope):
        return False
    return bool(find_phrase(text, change.old + "s", scope))


def _rewords(text: str, heading: Heading, match: Extent, new: str) -> bool:
    """Whether the match only alters words of a heading, so that its marks stay."""
    if not heading.line.holds(match) or new.startswith("=="):
        return False
    return bool(new) or name_key(text[slice(*match)]) != name_key(heading.title)


def _substitution(
    text: str, match: Extent, new: str, crossed: list[Heading], keep_comments: bool
) -> Edit:
    if crossed:
        match, new = _across_headings(text, match, new, crossed)
    if keep_comments and has_comment(text[slice(*match)]) and not has_comment(new):
        match, new = _around_comments(text, match, new)
    if not new:
        return _removal(text, match)
    start, end = match
    if text[start - 1 : start].isalnum() and new[0].isalnum():
        new = " " + new
    if text[end : end + 1].isalnum() and new[-1].isalnum():
        new += " "
    return Edit(start, end, new)


def _across_headings(
    text: str, match: Extent, new: str, crossed: list[Heading]
) -> tuple[Extent, str]:
    """Leave no half of a heading behind, and give back its marks to one that `new` repeats bare."""
    start, end = min(match.start, crossed[0].line.start), max(match.end, crossed[-1].line.end)
    before, after = text[start : match.start], text[match.end : end]
    lines = {name_key(heading.title): text[slice(*heading.line)] for heading in crossed}
    if before.strip("= "):
        new = before + new
    elif start == crossed[0].line.start:
        title = re.escape(crossed[0].title)
        new = re.sub(rf"\A({title}) +(?=[A-Z])", r"\1\n", new)
    if after.strip("= "):
        new += after
    restored = [
        line if line.startswith("==") else lines.get(name_key(line), line)
        for line in new.split("\n")
    ]
    return Extent(start, end), "\n".join(restored)


def _around_comments(text: str, match: Extent, new: str) -> tuple[Extent, str]:
    """Keep the comments that the quoted words skipped: in place where the words stay the same."""
    old = text[slice(*match)]
    kept = list(comments(old))
    was, now = tokens(masked(old)), tokens(without_comments(new))
    shared = min(len(was), len(now))
    head = next((n for n in range(shared) if was[n].text != now[n].text), shared)
    tail = next(
        (n for n in range(shared - head) if was[-1 - n].text != now[-1 - n].text), shared - head
    )
    pieces: list[str] = []
    at = index = 0
    for comment in kept:
        while was[index].start < comment.start:
            index += 1
        # A comment among the words that change goes after the words that take their place.
        follows = index if index <= head else len(now) - min(len(was) - index, tail)
        cut = max(at, now[follows - 1].end if follows > 0 else 0)
        pieces += new[at:cut], " " + old[slice(*comment)]
        at = cut
    rest = new[at:]
    return match, ("".join(pieces) + (" " if rest[:1].isalnum() else "") + rest).strip()
