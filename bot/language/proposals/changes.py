"""Turns the shapes of grammar/changes.lark into rule changes."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from bot.game.rulebook.changes import (
    Append,
    Create,
    Insert,
    Part,
    RemovePart,
    Repeal,
    Replace,
    ReplacePart,
    ReplaceText,
    Retitle,
    RuleChange,
    Transmute,
)
from bot.language.parser.grammar import Match
from bot.language.parser.values import number, ordinal, rule_number, title

# "__Lamps__" or "Title: Lamps" at the head of a new rule.
_OWN_TITLE = re.compile(r"\s*(?:__(?!_)([^{}]{1,200}?)__|_([^_\n]{1,120})_(?!\w)|Title: *(.+))\s*")
_RULES = ("RULE_NO", "DASHED_RULE", "MORE_RULE", "RULE_TITLE", "RULE_LABEL")


@dataclass(frozen=True)
class Scope:
    """Where an instruction applies. It carries over to those that name no rule of their own."""

    rules: tuple[str, ...] = ()
    part: Part | None = None


NOWHERE = Scope()


def scope_of(match: Match, outer: Scope) -> Scope | None:
    """None where the parts are nested more finely than a Part can say."""
    rules = tuple(
        title(match.text(label)) if label[0] in _RULES[3:] else rule_number(match.text(label))
        for label in match.labels
        if label[0] in _RULES
    )
    if _nests_rules(match):
        return None
    part = None if rules else outer.part
    units = match.all("UNIT", "UNITS")
    if len(units) > 1 or len(match.all("SECTION")) > 1 or len(match.all("ORDINAL")) > 1:
        return None
    section = title(match["SECTION"]).strip("= ") or None
    if units or match.has("ORDINAL"):
        if part and part.unit != "section":
            return None
        unit = (units[0] if units else match["ADDED"] or "paragraph").lower()
        position = ordinal(match["ORDINAL"]) if match.has("ORDINAL") else None
        part = Part(
            "section" if "section" in unit else "sentence" if "sent" in unit else "paragraph",
            number(match["POSITION"]) if match.has("POSITION") else position,
            section or (part.section if part else None),
            match.get("QUOTING"),
        )
    elif section:
        part = Part("section", section=section)
    return Scope(rules or outer.rules, part)


def _nests_rules(match: Match) -> bool:
    """No rule is inside another: the second of "of rule 1 / In rule 2" opens a new instruction."""
    named = [label for label in match.labels if label[0] in _RULES]
    for (_, _, stop), (_, start, _) in pairwise(named):
        between = {token.word for token in match.passage.tokens[stop:start]}
        if between & {"in", "from"} and "and" not in between:
            return True
    return False


def new_rule(text: str, name: str | None = None) -> Create:
    if (found := _OWN_TITLE.match(text)) and text[found.end() :]:
        own = title(found[1] or found[2] or found[3])
        if name is None or name.casefold() == own.casefold():
            return Create(text[found.end() :], own)
    return Create(text, name)


def create(match: Match, text: str) -> Create:
    name = match.get("NEW_TITLE", "LABEL", "BLOCK_TITLE")
    return replace(
        new_rule(text, name and title(name)),
        rule=rule_number(match["RULE_NO"]) or None,
        section=match.get("IN_SECTION", "SECTION"),
    )


def rule_changes(match: Match, scope: Scope, text: str) -> list[RuleChange]:
    """`text` is the instruction's block or prose. Empty if the instruction makes no sense."""
    build = _BUILDERS[match.shape]
    return [change for rule in scope.rules for change in build(match, rule, scope.part, text)]


def _passages(match: Match, name: str) -> list[str]:
    """Wrapping inside quotation marks is the mail's. Inside braces it may be the author's."""
    source = match.passage.source
    return [
        source.excerpt(*token.inner)
        if token.kind == "block" or "\n\n" in token.text
        else source.phrase(*token.inner)
        for token in match.tokens(name)
    ]


def text_of(match: Match) -> str:
    return "".join(_passages(match, "TEXT"))


def _replace_text(match: Match, rule: str, part: Part | None, _: str) -> list[RuleChange]:
    new = "".join(_passages(match, "NEW"))
    olds = _passages(match, "OLD")
    bulk = len(olds) > 1 or len(match.all(*_RULES)) > 1
    every = bulk or match.has("EVERY", "EVERYWHERE", "WHEREVER")
    more = zip(_passages(match, "ALSO_OLD"), _passages(match, "ALSO_NEW"), strict=True)
    swaps = [*((old, new) for old in olds), *more]
    return [ReplaceText(rule, old, new, every, part) for old, new in swaps]


def _insert_words(match: Match, rule: str, part: Part | None, _: str) -> list[RuleChange]:
    (old,), (new,) = _passages(match, "OLD"), _passages(match, "NEW")
    first, second = (new, old) if match.has("BEFORE") else (old, new)
    joined = first + ("" if second.startswith(tuple(",.;:")) else " ") + second
    return [ReplaceText(rule, old, joined, part=part)]


def _remove(match: Match, rule: str, part: Part | None, _: str) -> list[RuleChange]:
    if part:
        return [RemovePart(rule, part)]
    return [Repeal(rule)] if match.has(*_RULES) else []


def several_removals(match: Match, outer: Scope) -> list[RuleChange]:
    """In an order in which no removal moves the parts that are still to go."""
    counting = ("ORDINAL", "UNITS", "END", "HOW_MANY")
    where = [label for label in match.labels if label[0] not in counting]
    scope = scope_of(replace(match, labels=where), outer)
    if scope is None or (scope.part and scope.part.unit != "section"):
        return []
    positions = sorted(map(ordinal, match.all("ORDINAL")), key=lambda at: (at > 0, -abs(at)))
    if match.has("END"):
        positions = [ordinal(match["END"])] * number(match["HOW_MANY"])
    elif len(set(positions)) < max(2, len(positions)):
        return []
    unit: Any = match["UNITS"].lower().removesuffix("s")
    section = scope.part.section if scope.part else None
    return [RemovePart(rule, Part(unit, at, section)) for rule in scope.rules for at in positions]


def _prepend(_: Match, rule: str, part: Part | None, text: str) -> list[RuleChange]:
    if part and part.unit != "section":
        return []
    return [Insert(rule, Part("paragraph", 1, part.section if part else None), text, True)]


def _goes_before(match: Match, part: Part) -> bool:
    """A new second paragraph goes before the old one, and a new last one after."""
    return (part.position or 0) > 0 if match.has("AS_NEW") else match.has("BEFORE")


def _transmute(match: Match, rule: str, *_: object) -> list[RuleChange]:
    becomes = match["MUTABILITY"].lower()
    return [Transmute(rule, becomes == "mutable" if becomes else None)]


_BUILDERS: dict[str, Callable[[Match, str, Part | None, str], list[RuleChange]]] = {
    "repeal": lambda match, rule, part, text: [Repeal(rule)],
    "retitle": lambda match, rule, part, text: [Retitle(rule, title(match["NEW_TITLE"]))],
    "transmute": _transmute,
    "replace": lambda match, rule, part, text: [
        ReplacePart(rule, part, text) if part else Replace(rule, text)
    ],
    "replace_text": _replace_text,
    "substitution": lambda match, rule, part, text: [
        ReplaceText(rule, match["BARE_OLD"], match["BARE_NEW"], match.has("GLOBALLY"), part)
    ],
    "remove": _remove,
    "remove_text": _replace_text,
    "append": lambda match, rule, part, text: [Append(rule, text, part)],
    "prepend": _prepend,
    "insert": lambda match, rule, part, text: (
        [Insert(rule, part, text, _goes_before(match, part))] if part else []
    ),
    "insert_words": _insert_words,
}
