"""A change to a rule's text, worked out as splices. Whatever lies outside them stays as it was."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from bot.game.notes import Refusal
from bot.game.rulebook.changes import Append, Insert, RemovePart, Replace, ReplacePart, ReplaceText
from bot.game.rulebook.parts import Place, locate, phrase_in
from bot.game.rulebook.phrases import excerpt, has_comment, name_key, tokens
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

TextChange = Replace | ReplaceText | ReplacePart | RemovePart | Append | Insert

_BREAK = "\n\n"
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
        return [_remove_part(rule.text, locate(rule, change.part).extent)]
    new = tidy(change.text)
    if not new:
        raise Refusal("rulebook.no_text")
    if isinstance(change, Replace):
        return [Edit(0, len(rule.text), new)]
    if change.part is None:
        end = len(rule.text.rstrip())
        return [Edit(end, end, _BREAK + new if end else new)]
    place = locate(rule, change.part)
    start, end = place.extent
    if isinstance(change, ReplacePart):
        return [_replace_part(rule.text, place, new)]
    inline = change.part.unit == "sentence" or (
        change.part.unit == "paragraph" and isinstance(change, Append)
    )
    gap = _BREAK if not inline or _opening_heading(new) else "\n" if is_list_item(new) else " "
    if isinstance(change, Insert) and change.before:
        return [Edit(start, start, new + gap)]
    return [Edit(end, end, gap + new)]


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
    left, right = extent
    while left and text[left - 1].isspace():
        left -= 1
    while right < len(text) and text[right].isspace():
        right += 1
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
    scope = locate(rule, change.part).extent if change.part else Extent(0, len(text))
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
