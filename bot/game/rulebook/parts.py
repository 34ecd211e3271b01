"""Where in a rule "the last paragraph of the VACANCIES section" is."""

from bisect import bisect_right
from typing import NamedTuple

from bot.game.notes import Refusal
from bot.game.rulebook.changes import Part
from bot.game.rulebook.phrases import excerpt, find_phrase, name_key, search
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


class Place(NamedTuple):
    """A section's extent takes in its heading and its subsections."""

    extent: Extent
    heading: Heading | None = None


def locate(rule: Rule, part: Part) -> Place:
    headings, paragraphs = outline(rule.text)
    sections = _sections(rule.text, headings)
    scope = Extent(0, len(rule.text))
    if part.unit == "section":
        places = _named(rule, sections, part.section) if part.section else _main(sections)
        if part.section and len(places) > 1 and part.position is None and not part.quoting:
            raise Refusal(
                "rulebook.section_ambiguous", rule=rule.number, section=excerpt(part.section)
            )
        if part.quoting and not part.section:
            places = sections
    else:
        if part.section:
            scope = locate(rule, Part("section", section=part.section)).extent
        extents = [paragraph for paragraph in paragraphs if scope.holds(paragraph)]
        if part.unit == "sentence":
            law = masked(rule.text)
            extents = [each for paragraph in extents for each in sentences(law, paragraph)]
        places = [Place(extent) for extent in extents]
    if part.quoting:
        places = _quoting(rule, part.unit, places, phrase_in(rule, part.quoting, scope))
    return _pick(rule, part, places)


def phrase_in(rule: Rule, phrase: str, scope: Extent) -> list[Extent]:
    """One match or more, or a refusal that says why there is none."""
    if matches := find_phrase(rule.text, phrase, scope):
        return matches
    whole = Extent(0, len(rule.text))
    if search(rule.text, phrase, scope):
        raise Refusal("rulebook.phrase_in_comment", rule=rule.number, phrase=excerpt(phrase))
    if scope != whole and find_phrase(rule.text, phrase, whole):
        raise Refusal("rulebook.phrase_elsewhere", rule=rule.number, phrase=excerpt(phrase))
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


def _quoting(rule: Rule, unit: str, places: list[Place], matches: list[Extent]) -> list[Place]:
    """The innermost place around each match."""
    starts = [place.extent.start for place in places]
    around = set()
    for match in matches:
        index = bisect_right(starts, match.start) - 1
        while unit == "section" and index > 0 and not places[index].extent.holds(match):
            index -= 1
        if index >= 0 and places[index].extent.holds(match):
            around.add(index)
    if not around:
        words = excerpt(rule.text[slice(*matches[0])])
        raise Refusal("rulebook.phrase_straddles", rule=rule.number, unit=unit, phrase=words)
    return [places[index] for index in sorted(around)]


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
    if not 1 <= abs(position) <= count:
        raise Refusal(
            "rulebook.part_missing",
            rule=rule.number,
            unit=part.unit,
            count=count,
            section=excerpt(part.section or ""),
            quoting=excerpt(part.quoting or ""),
        )
    return places[position - 1 if position > 0 else position]
