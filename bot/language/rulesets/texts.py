"""A rule from its lines: its title, its properties, and its text exactly as written."""

import re
import textwrap
from collections import Counter
from dataclasses import dataclass

from bot.game.notes import Note, Refusal, note
from bot.game.rulebook.rules import Rule
from bot.language.rulesets.heads import SHORTEST_WRAPPED_LINE
from bot.language.rulesets.lines import RulesetLine, filled, undecorated
from bot.language.rulesets.pieces import RuleLines

_POWER = re.compile(r"\b(?:power|mi)\W{0,3}([0-9]+(?:\.[0-9]+|/[1-9][0-9]*)?)", re.I)
_REVISION = re.compile(r"\b(?:rev|revision|version)\W{0,3}([0-9]{1,9})", re.I)
_STATUS = re.compile(r"\b(im)?mutable\b", re.I)
_TERMS = (
    r"[*_]{0,2}[(\[](?:(?:im)?mutable|(?:power|rev|revision)\W{0,3}[0-9][0-9./]*)[)\]][*_]{0,2}"
)
_TERMS_AFTER = re.compile(rf"\s{_TERMS}$", re.I)
_TERMS_BEFORE = re.compile(rf"{_TERMS}(?:\s+|$)", re.I)
_AGORA_MARGIN = 6
# In words.
_SHORTEST_SENTENCE = 3
_LONGEST_TITLE = 20


@dataclass
class _Parts:
    """`opening` is text on the head's own line. `terms` has all that is said of power or status."""

    lines: RuleLines
    title: str
    opening: str
    terms: str
    body: list[RulesetLine]


def make_rules(rules: list[RuleLines], warnings: list[Note]) -> list[Rule]:
    parts = [_parts(rule, warnings) for rule in rules]
    _take_titles_from_openings([each for each in parts if each.lines.head.after and not each.title])
    _take_titles_from_below([each for each in parts if not (each.title or each.opening)])
    for each in parts:
        _take_properties(each)
    margin = _margin(parts)
    return [_rule(each, margin) for each in parts]


def _parts(rule: RuleLines, warnings: list[Note]) -> _Parts:
    head, body = rule.head, rule.body
    title, opening, terms = head.rest, "", head.fields.get("TERMS", "")
    if head.after:
        opening = head.after.removeprefix(":").removeprefix(". ").removeprefix("- ").lstrip()
        opening += head.text[len(head.text.rstrip()) :]
        title = title.rstrip(".:")
    elif not head.is_marked and (head.kind == "numbered" or (body and _runs_on(head, body[0]))):
        title, opening = "", head.text[head.text.rfind(title) :] if title else ""
    if title and not opening and not filled(body):
        title, opening = "", title
        if not head.at_rest or head.depth:
            warnings.append(note("rulebook.file_title_only", rule=head.number, line=head.at + 1))
    while found := _TERMS_AFTER.search(title):
        title, terms = title[: found.start()], terms + found[0]
    if found := _TERMS_BEFORE.match(opening):
        opening, terms = opening[found.end() :], terms + found[0]
    return _Parts(rule, undecorated(title) if head.is_marked else title, opening, terms, body)


def _runs_on(head: RulesetLine, below: RulesetLine) -> bool:
    """Whether what follows "Rule 4:" is the start of its text, and not a title."""
    if below.is_gap:
        stopped = head.fields.get("SEPARATOR") == "." and head.rest.rstrip().endswith(".")
        return len(head.rest.split()) > (_SHORTEST_SENTENCE if stopped else _LONGEST_TITLE)
    sentence = below.text.lstrip()[:1].islower() or ". " in head.rest + " "
    return sentence and len(head.text) >= SHORTEST_WRAPPED_LINE


def _take_titles_from_openings(untitled: list[_Parts]) -> None:
    """As in "**Rule 4:** Lamps", if each such line stands alone above a text."""
    if all(_opens_with_title(each) for each in untitled):
        for each in untitled:
            each.title, each.opening = each.opening, ""


def _opens_with_title(parts: _Parts) -> bool:
    words = parts.opening.split()
    short = 0 < len(words) <= _LONGEST_TITLE and words[-1][-1] not in ".,:;"
    return short and bool(filled(parts.body)) and parts.body[0].is_gap


def _take_titles_from_below(untitled: list[_Parts]) -> None:
    """One short line proves little, so titles are below the heads only if most look so."""
    found = [(each, _title_below(each)) for each in untitled]
    likely = sum(bool(title) and (title[-1].could_be_title or sure) for _, (title, sure) in found)
    for each, (title, sure) in found:
        if title and (sure or 2 * likely > len(found)):
            each.title = " ".join(line.words if line.is_marked else line.text for line in title)
            each.body = [line for line in each.body if line.at > title[-1].at]


def _title_below(parts: _Parts) -> tuple[list[RulesetLine], bool]:
    """The lines that may be the title, and whether indented text below leaves no doubt."""
    head, written = parts.lines.head, filled(parts.body)
    if len(written) < 2 or written[0].kind in ("property", "mutability"):
        return [], False
    first = written[0]
    if first.at == head.at + 1:
        for count in (1, 2):
            title, rest = written[:count], written[count:]
            together = title[-1].at == head.at + count
            if together and rest and min(line.indent for line in rest) > title[-1].indent:
                sure = "TERMS" in head.fields or rest[0].at > title[-1].at + 1
                if not title[-1].words.endswith(":") and (count == 1 or "TERMS" in head.fields):
                    return title, sure
    apart = written[1].at > first.at + 1 or written[1].kind == "property"
    if first.is_marked and first.could_be_title:
        return [first], False
    placed = first.at == head.at + 1 or first.could_be_title
    return ([first], False) if placed and apart else ([], False)


def _take_properties(parts: _Parts) -> None:
    """Lines such as "Power: 2", above or below the text."""
    for end in (0, -1):
        while len(written := filled(parts.body)) > (0 if parts.opening else 1):
            line = written[end]
            said = f"{line.words} {line.after}".strip()
            status = line.kind == "mutability" and not line.depth and " " not in said and end == 0
            labelled = line.emphasised and re.fullmatch(r"(?i)(power|revision):? ?:? [\d./]+", said)
            if not (status or labelled or (line.kind == "property" and not line.after)):
                break
            parts.terms += f" {said}"
            parts.body = [each for each in parts.body if each is not line]


def _text_lines(parts: _Parts) -> list[RulesetLine]:
    """Without the blank and ruled lines around it. An indented ruler is part of a drawing."""
    margin = parts.lines.head.indent + 3
    kept = [
        index
        for index, line in enumerate(parts.body)
        if not line.is_gap or (line.kind == "ruler" and line.indent > margin)
    ]
    return parts.body[0 if parts.opening else kept[0] : kept[-1] + 1] if kept else []


def _margin(parts: list[_Parts]) -> int:
    """How far the file sets its texts in. What a text is set in beyond that is its own."""
    margins: Counter[int] = Counter()
    for each in parts:
        written = filled(each.body)
        if written and not each.opening and written[0].indent == min(x.indent for x in written):
            margins[written[0].indent] += 1
    if margins:
        return min(margins, key=lambda margin: (-margins[margin], margin))
    return _AGORA_MARGIN if _POWER.search(parts[0].terms) else 0


def _rule(parts: _Parts, margin: int) -> Rule:
    head, lines = parts.lines.head, _text_lines(parts)
    if parts.opening:
        below = textwrap.dedent("\n".join(line.text for line in lines))
        text = f"{parts.opening}\n{below}".rstrip()
    else:
        margin = min([margin, *(line.indent for line in filled(lines))])
        text = "\n".join(line.text[min(margin, line.indent) :] for line in lines).rstrip()
    if not text:
        raise Refusal("rulebook.file_empty_rule", rule=head.number, line=head.at + 1)
    status, power = _STATUS.search(parts.terms), _POWER.search(parts.terms)
    revision = _REVISION.search(parts.terms)
    return Rule(
        head.number,
        " ".join(parts.title.split()),
        text,
        mutable=not status[1] if status else parts.lines.mutable,
        revision=int(head.fields.get("REVISION", "/")[1:] or (revision[1] if revision else 0)),
        power=power[1] if power else None,
    )
