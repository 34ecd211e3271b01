"""Where in a rule "the last paragraph of the VACANCIES section" is."""

import re
from bisect import bisect_right
from typing import NamedTuple

from bot.game.notes import Refusal
from bot.game.rulebook.changes import Part
from bot.game.rulebook.lists import items, lists
from bot.game.rulebook.phrases import but_for_commas, excerpt, find_phrase, name_key, search, tokens
from bot.game.rulebook.prose import (
    Extent,
    Heading,
    marked_heading,
    masked,
    outline,
    sentences,
    trimmed,
)
from bot.game.rulebook.rules import Rule

_HEADINGS_SHOWN = 12
# How far into a part its first word may be, past a bullet or a number.
_LONGEST_MARKER = 8
_MEANS = re.compile(r"[\"'”’]?\s*(?:\([^()]{1,80}\)\s*)?(?:is|are|means?|refers?)\b")


class Place(NamedTuple):
    """A section's extent takes in its heading and its subsections."""

    extent: Extent
    heading: Heading | None = None


def extent_of(rule: Rule, part: Part | None) -> Extent:
    """With no part, the whole text."""
    return locate(rule, part).extent if part else Extent(0, len(rule.text))


def locate(rule: Rule, part: Part) -> Place:
    headings, paragraphs = outline(rule.text)
    sections = _sections(rule.text, headings)
    scope = extent_of(rule, part.within)
    if part.unit == "section":
        sections = [section for section in sections if scope.holds(section.extent)]
        places = _named(rule, sections, part.section) if part.section else _main(sections)
        if part.section and len(places) > 1 and part.position is None and not part.quoting:
            raise Refusal(
                "rulebook.section_ambiguous", rule=rule.number, section=excerpt(part.section)
            )
        if part.quoting and not part.section:
            places = sections
    else:
        if part.section:
            scope = extent_of(rule, Part("section", section=part.section))
        if part.unit == "passage":
            return _passage(rule, part, scope)
        if part.unit == "definition":
            return _definition(rule, part.quoting or "", paragraphs, scope)
        extents = _extents(rule.text, part, paragraphs)
        places = [Place(extent) for extent in extents if scope.holds(extent)]
    if part.quoting:
        places = _quoting(rule, part, places, phrase_in(rule, part.quoting, scope))
    return _pick(rule, part, places)


def _extents(text: str, part: Part, paragraphs: list[Extent]) -> list[Extent]:
    if part.unit == "sentence":
        law = masked(text)
        return [each for paragraph in paragraphs for each in sentences(law, paragraph)]
    if part.unit == "list":
        return [Extent(each[0].extent.start, each[-1].extent.end) for each in lists(text)]
    if part.unit == "item" and part.label:
        marker = re.compile(rf"\(?{re.escape(part.label)}[.)]\s", re.I)
        return [item.extent for item in items(text) if marker.match(text, item.extent.start)]
    if part.unit == "item" and part.quoting:
        return [item.extent for item in items(text)]
    if part.unit == "item":
        return [item.extent for each in lists(text) for item in each]
    return paragraphs


def _passage(rule: Rule, part: Part, scope: Extent) -> Place:
    """A span ends where its last words first follow its opening ones."""
    matches = phrase_in(rule, part.quoting or "", scope)
    if part.edge:
        matches = [match for match in matches if _is_at_edge(rule.text, part, scope, match)]
    if len(matches) > 1 and part.position is None:
        phrase = excerpt(part.quoting or "")
        raise Refusal(
            "rulebook.passage_ambiguous", rule=rule.number, phrase=phrase, count=len(matches)
        )
    start, end = _pick(rule, part, [Place(match) for match in matches]).extent
    if part.through:
        end = phrase_in(rule, part.through, Extent(end, scope.end))[0].end
    return Place(Extent(start, end))


def _definition(rule: Rule, term: str, paragraphs: list[Extent], scope: Extent) -> Place:
    text = rule.text
    # A term that opens its definition has a capital there, and may have none elsewhere.
    mentions = {*phrase_in(rule, term, scope), *find_phrase(text, term.capitalize(), scope)}
    uses = [match for match in mentions if _MEANS.match(text, match.end)]
    if len(uses) == 1:
        places = [*paragraphs, *(item.extent for item in items(text))]
        if around := [place for place in places if place.holds(uses[0])]:
            return Place(around[-1])
    raise Refusal(
        "rulebook.definition_unclear", rule=rule.number, term=excerpt(term), count=len(uses)
    )


def phrase_in(rule: Rule, phrase: str, scope: Extent) -> list[Extent]:
    """One match or more, or a refusal that says why there is none."""
    if matches := find_phrase(rule.text, phrase, scope):
        return matches
    whole = Extent(0, len(rule.text))
    if search(rule.text, phrase, scope):
        raise Refusal("rulebook.phrase_in_comment", rule=rule.number, phrase=excerpt(phrase))
    if scope != whole and find_phrase(rule.text, phrase, whole):
        raise Refusal("rulebook.phrase_elsewhere", rule=rule.number, phrase=excerpt(phrase))
    if match := but_for_commas(rule.text, phrase, scope):
        return [match]
    raise Refusal("rulebook.phrase_missing", rule=rule.number, phrase=excerpt(phrase))


def _sections(text: str, headings: list[Heading]) -> list[Place]:
    ends = [len(text.rstrip())] * len(headings)
    unfinished: list[int] = []
    for index, heading in enumerate(headings):
        if unfinished:
            end = trimmed(text, headings[index - 1].line.start, heading.line.start).end
            while unfinished and headings[unfinished[-1]].depth >= heading.depth:
                ends[unfinished.pop()] = end
        unfinished.append(index)
    return [Place(Extent(h.line.start, end), h) for h, end in zip(headings, ends, strict=True)]


def _main(sections: list[Place]) -> list[Place]:
    """The sections that "second" counts: the outermost, below any one heading over them all."""
    first = 0
    while first + 1 < len(sections) and sections[first].extent.holds(sections[-1].extent):
        first += 1
    main: list[Place] = []
    for section in sections[first:]:
        if not (main and main[-1].extent.holds(section.extent)):
            main.append(section)
    return main


def _named(rule: Rule, sections: list[Place], name: str) -> list[Place]:
    headed = [(place, place.heading) for place in sections if place.heading]
    key = name_key(name)
    named = [(place, heading) for place, heading in headed if name_key(heading.title) == key]
    if not named:
        raise Refusal(
            "rulebook.section_missing",
            rule=rule.number,
            section=excerpt(name),
            headings=[excerpt(heading.title) for _, heading in headed[:_HEADINGS_SHOWN]],
        )
    marked = marked_heading(name.strip())
    exact = [
        place
        for place, heading in named
        if ((heading.title, heading.depth) == marked if marked else heading.title == name)
    ]
    return exact or [place for place, _ in named]


def _quoting(rule: Rule, part: Part, places: list[Place], matches: list[Extent]) -> list[Place]:
    """The innermost place around each match: at the edge that is named, if any is there."""
    starts = [place.extent.start for place in places]
    unit, nests = part.unit, part.unit in ("section", "item")
    around, at_edge = set(), set()
    for match in matches:
        index = bisect_right(starts, match.start) - 1
        while nests and index > 0 and not places[index].extent.holds(match):
            index -= 1
        if index >= 0 and places[index].extent.holds(match):
            around.add(index)
            if _is_at_edge(rule.text, part, places[index].extent, match):
                at_edge.add(index)
    around = at_edge or around
    if not around:
        words = excerpt(rule.text[slice(*matches[0])])
        raise Refusal("rulebook.phrase_straddles", rule=rule.number, unit=unit, phrase=words)
    return [places[index] for index in sorted(around)]


def _is_at_edge(text: str, part: Part, place: Extent, match: Extent) -> bool:
    """Nothing but marks, or an item's number, may stand between the match and the edge."""
    start, end = (place.start, match.start) if part.edge == "start" else (match.end, place.end)
    if part.edge is None or end - start > _LONGEST_MARKER:
        return False
    return not any(len(word.text) > 1 and word.text.isalpha() for word in tokens(text[start:end]))


def _pick(rule: Rule, part: Part, places: list[Place]) -> Place:
    count = len(places)
    if part.position is None and count > 1:
        raise Refusal(
            "rulebook.part_ambiguous",
            rule=rule.number,
            unit=part.unit,
            count=count,
            quoting=excerpt(part.quoting or ""),
        )
    position = 1 if part.position is None else part.position
    if not 1 <= abs(position) <= count - (part.count - 1):
        raise Refusal(
            "rulebook.part_missing",
            rule=rule.number,
            unit=part.unit,
            count=count,
            section=excerpt(part.section or ""),
            quoting=excerpt(part.quoting or ""),
        )
    first = position - 1 if position > 0 else count + position - (part.count - 1)
    if part.count == 1:
        return places[first]
    return Place(Extent(places[first].extent.start, places[first + part.count - 1].extent.end))
