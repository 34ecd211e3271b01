"""Which rules an instruction names, and which part of them."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from bot.game.rulebook.changes import Part, Unit
from bot.language.parser.grammar import Label
from bot.language.parser.values import number, ordinal, rule_number, title
from bot.language.proposals.wording import Clause

NUMBERED = ("RULE_NO", "DASHED_RULE", "MORE_RULE")
RULES = (*NUMBERED, "RULE_TITLE", "RULE_LABEL")
LISTS = ("LISTED", "THE_FOLLOWING")
# The labels that say what kind of part is meant, and those that only pick one out.
_HEADS = ("UNIT", "UNITS", "BETWEEN", "ONE", "LIST", "SECTION", "SPAN_FROM", "DEFINITION")
_LEADING = ("ORDINAL", "END", "HOW_MANY")
_TRAILING = ("POSITION", "LETTER", "EDGE", "QUOTING", "THROUGH")
_OUTERMOST_FIRST: tuple[Unit, ...] = (
    "section",
    "list",
    "paragraph",
    "item",
    "definition",
    "passage",
    "sentence",
)


@dataclass(frozen=True)
class Scope:
    """Where an instruction applies. It carries over to those that name no rule of their own.

    `parts` has several only where they are not neighbours, as "the first and third sentences".
    """

    rules: tuple[str, ...] = ()
    parts: tuple[Part, ...] = ()
    ruleset: bool = False

    @property
    def part(self) -> Part | None:
        return self.parts[0] if self.parts else None


NOWHERE = Scope()


def scope_of(clause: Clause, outer: Scope, listed: tuple[str, ...] = ()) -> Scope | None:
    """None where it makes no sense. `listed` are the rules that "the following rules" means."""
    named = [label for label in clause.labels if label.name in RULES]
    numbered = [label.name in NUMBERED for label in named]
    if numbered == [False, True] and _is_bracketed(clause, named[1]):
        named = named[1:]
    rules = tuple(
        rule_number(clause.text(label)) if label.name in NUMBERED else title(clause.text(label))
        for label in named
    )
    if _nests_rules(clause, named):
        return None
    if clause.has(*LISTS):
        rules = listed
    inherits = not rules and not clause.has("RULESET")
    parts = _parts(clause, outer.part if inherits and not clause.has("SAME_RULE") else None)
    if parts is None:
        return None
    if inherits:
        return replace(outer, parts=parts)
    return Scope(rules, parts, not rules and clause.has("RULESET"))


def _is_bracketed(clause: Clause, number: Label) -> bool:
    """The number of "Moorings" (rule 14), which names the same rule again."""
    return any(
        token.word == "(" for token in clause.passage.tokens[number.first - 2 : number.first]
    )


def _nests_rules(clause: Clause, named: list[Label]) -> bool:
    """No rule is inside another: the second of "of rule 1 in rule 2" opens a new instruction."""
    for (_, _, stop), (_, start, _) in pairwise(named):
        between = {token.word for token in clause.passage.tokens[stop:start]}
        if between & {"in", "from"} and "and" not in between:
            return True
    return False


def _parts(clause: Clause, outer: Part | None) -> tuple[Part, ...] | None:
    """The innermost parts, each within the others that are named."""
    named = [_piece(clause, labels) for labels in _grouped(clause.labels)]
    if not all(named):
        return None
    # "The item in the list" names the inner first, which the sort keeps for parts of one kind.
    named.reverse()
    nested = sorted(named, key=lambda parts: _OUTERMOST_FIRST.index(parts[0].unit))
    parts: tuple[Part, ...] = (outer,) if outer else ()
    for inner in nested:
        if len(parts) > 1:
            return None
        parts = tuple(_inside(part, parts[0]) for part in inner) if parts else inner
    return parts


def _inside(part: Part, outer: Part) -> Part:
    if outer == Part("section", section=outer.section) and part.unit != "section":
        return replace(part, section=outer.section)
    return replace(part, within=outer)


def _grouped(labels: list[Label]) -> list[list[Label]]:
    """The labels of each part."""
    groups: list[list[Label]] = []
    previous = ""
    for label in labels:
        name = label.name
        if name not in (*_HEADS, *_LEADING, *_TRAILING):
            previous = ""
            continue
        headed = bool(groups) and any(each.name in _HEADS for each in groups[-1])
        if name == "QUOTING":
            starts = previous not in ("EDGE", "SPAN_FROM", "THROUGH", "DEFINITION")
        else:
            starts = not previous or (name not in _TRAILING and (headed or previous == "QUOTING"))
        if starts:
            groups.append([])
        groups[-1].append(label)
        previous = name
    return groups


def unit_of(words: str) -> Unit | None:
    words = words.lower()
    if "item" in words or "bullet" in words.replace("bulleted", "") or "entry" in words:
        return "item"
    if "para" in words:
        return "paragraph"
    return next((unit for unit in _OUTERMOST_FIRST if unit in words), None)


def _piece(whole: Clause, labels: list[Label]) -> tuple[Part, ...]:
    clause = replace(whole, labels=labels)
    quotations = clause.texts("QUOTING")
    if clause.has("SECTION"):
        return (Part("section", section=title(clause["SECTION"]).strip("= ")),)
    if clause.has("SPAN_FROM"):
        return (Part("passage", quoting=quotations[0], through=quotations[1]),)
    if clause.has("DEFINITION"):
        return (Part("definition", quoting=quotations[0]),)
    if labels[0].name == "QUOTING":
        return (Part("passage", quoting=quotations[0]),)
    unit = unit_of(clause.get(*_HEADS) or "") or unit_of(whole["ADDED"]) or "paragraph"
    if clause.has("END"):
        return (Part(unit, ordinal(clause["END"]), count=number(clause["HOW_MANY"])),)
    if clause.has("LETTER"):
        return (Part(unit, label=clause["LETTER"]),) if unit == "item" else ()
    if unit == "item" and clause["POSITION"].isdigit() and clause.has("UNIT"):
        return (Part(unit, label=clause["POSITION"]),)
    positions = [*map(ordinal, clause.all("ORDINAL")), *map(number, clause.all("POSITION"))]
    if len(positions) > 1:
        return _several(unit, positions, clause.has("THROUGH"))
    position = positions[0] if positions else None
    quoting = quotations[0] if quotations else None
    return (Part(unit, position, quoting=quoting, edge=_edge(clause["EDGE"].lower())),)


def _edge(words: str) -> Literal["start", "end"] | None:
    return "start" if "begin" in words or "start" in words else "end" if "end" in words else None


def _several(unit: Unit, positions: list[int], is_range: bool) -> tuple[Part, ...]:
    if is_range:
        positions = list(range(positions[0], positions[-1] + 1)) if positions[0] > 0 else []
    if len(set(positions)) < len(positions) or not positions:
        return ()
    if positions[0] > 0 and all(two == one + 1 for one, two in pairwise(positions)):
        return (Part(unit, positions[0], count=len(positions)),)
    return tuple(Part(unit, position) for position in positions)
