"""Turns the shapes of grammar/changes.lark into rule changes."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from bot.game.rulebook.changes import (
    Append,
    BreakParagraph,
    Condition,
    Conditional,
    Create,
    Form,
    Insert,
    MovePart,
    Part,
    RemovePart,
    Repeal,
    Replace,
    ReplacePart,
    ReplaceText,
    ReplaceThroughout,
    Retitle,
    RuleChange,
    SetPower,
    Transmute,
)
from bot.game.rulebook.phrases import find_phrase
from bot.game.rulebook.prose import Extent, is_list_item
from bot.language.parser.values import ordinal, proposal_number, rule_number, title
from bot.language.proposals.places import RULES, Scope, scope_of, unit_of
from bot.language.proposals.wording import Clause

# "__Lamps__" or "Title: Lamps" at the head of a new rule.
_OWN_TITLE = re.compile(r"\s*(?:__(?!_)([^{}]{1,200}?)__|_([^_\n]{1,120})_(?!\w)|Title: *(.+))\s*")
_OWN_FIELDS = re.compile(r"(?:Power: *(\d(?:\.\d+)?)\s+)?(?:Text:\s+)?(?=\S)")
_POWER_ASIDE = re.compile(r"\(\s*power[ =:]{1,3}(\d(?:\.\d{1,3})?)\s*\)", re.I)
_MARKS = {"semicolon": ";", "colon": ":", "comma": ",", "full stop": ".", "period": "."}


def new_rule(text: str, name: str | None = None) -> Create:
    if (found := _OWN_TITLE.match(text)) and text[found.end() :]:
        own = title(found[1] or found[2] or found[3])
        if name is None or name.casefold() == own.casefold():
            fields = _OWN_FIELDS.match(text, found.end()) if found[3] else None
            return Create(text[(fields or found).end() :], own, power=fields[1] if fields else None)
    return Create(text, name)


def _created(clause: Clause, text: str, name: str | None) -> Create:
    aside = _POWER_ASIDE.search(clause.passage.phrase(clause.first, clause.stop))
    rule = new_rule(text, name and title(name))
    return replace(
        rule,
        rule=rule_number(clause["RULE_NO"]) or None,
        section=clause.get("IN_SECTION", "SECTION"),
        reenacts=clause.shape == "reenact",
        power=clause.get("POWER") or (aside[1] if aside else rule.power),
    )


def _create(clause: Clause) -> list[RuleChange]:
    name = clause.get("NEW_TITLE", "BLOCK_TITLE") or clause.get("LABEL", "PROPER", "TITLE")
    if clause["TITLE"][:1].islower():
        return []
    return [_created(clause, "".join(clause.texts("TEXT")), name)]


def _create_several(clause: Clause) -> list[RuleChange]:
    rules: list[RuleChange] = []
    name = None
    for label in clause.labels:
        if label.name == "LABEL":
            name = clause.text(label)
        elif label.name == "TEXT":
            token = clause.passage.tokens[label.first]
            rules += [_created(clause, text, name) for text in clause.wording.blocks_in(token)]
            name = None
    return rules if len(rules) > 1 else []


CREATORS: dict[str, Callable[[Clause], list[RuleChange]]] = {
    "create": _create,
    "reenact": _create,
    "create_several": _create_several,
}


def rule_changes(clause: Clause, scope: Scope) -> list[RuleChange]:
    """Empty if the instruction makes no sense there."""
    if scope.ruleset:
        swaps = _swaps(clause) if clause.shape in ("replace_text", "remove_text") else []
        if scope.parts or clause.has("NTH", "AT_EDGE"):
            return []
        return [ReplaceThroughout(old, new) for old, new in swaps]
    if len(scope.parts) > 1 and clause.shape != "remove":
        return []
    return [
        change for rule in scope.rules for change in BUILDERS[clause.shape](clause, rule, scope)
    ]


def _swaps(clause: Clause) -> list[tuple[str, str]]:
    olds, news = clause.texts("OLD"), clause.texts("NEW")
    if len(news) > 1:
        # Made one after another, so no new words may be among those still to be replaced.
        chained = any(find_phrase(new, old, Extent(0, len(new))) for new in news for old in olds)
        return [] if chained or len(olds) != len(news) else [*zip(olds, news, strict=True)]
    new = "".join(news)
    more = zip(clause.texts("ALSO_OLD"), clause.texts("ALSO_NEW"), strict=True)
    return [*((old, new) for old in olds), *more]


def _replace_text(clause: Clause, rule: str, scope: Scope) -> list[RuleChange]:
    bulk = len(clause.all("OLD")) > max(1, len(clause.all("NEW"))) or len(clause.all(*RULES)) > 1
    every = bulk or clause.has("EVERY", "EVERYWHERE", "WHEREVER")
    found: list[RuleChange] = []
    for old, new in _swaps(clause):
        part = scope.part
        if clause["NTH"].lower() not in ("", "only", "sole"):
            part = Part("passage", ordinal(clause["NTH"]), quoting=old, within=part)
        elif clause.has("AT_EDGE"):
            trails = clause["AT_EDGE"].lower() == "trailing"
            part = Part("passage", quoting=old, edge="end" if trails else "start", within=part)
        change = ReplaceText(rule, old, new, every, part)
        optional = clause.has("IF_PRESENT")
        found.append(
            Conditional(Condition("contains", rule, old), (change,)) if optional else change
        )
    return found


def _remove(clause: Clause, rule: str, scope: Scope) -> list[RuleChange]:
    """In an order in which no removal moves the parts that are still to go."""
    if not scope.parts:
        return [Repeal(rule)] if clause.has(*RULES) else []
    parts: list[Part] = []
    for part in scope.parts:
        if part.count > 1 and part.position:
            # One at a time, so that a heading between them stays.
            steps = range(part.count) if part.position > 0 else [0] * part.count
            parts += [replace(part, position=part.position + n, count=1) for n in steps]
        else:
            parts.append(part)
    parts.sort(key=lambda part: ((part.position or 0) > 0, -abs(part.position or 0)))
    return [RemovePart(rule, part) for part in parts]


def _form(clause: Clause) -> Form | None:
    unit = unit_of(clause["AS_FORM"]) or unit_of(" ".join(clause.all("ADDED")))
    return unit if unit == "paragraph" or unit == "sentence" or unit == "item" else None


def _add(clause: Clause, rule: str, scope: Scope) -> list[RuleChange]:
    text, part, form = "".join(clause.texts("TEXT")), scope.part, _form(clause)
    sides = len(clause.all("BEFORE", "AFTER", "AS_NEW", "BETWEEN"))
    starts = clause.has("AT_START", "PREPEND")
    if part and part.quoting and clause.has("ALSO_OLD"):
        left, right = part.quoting, "".join(clause.texts("ALSO_OLD"))
        new = _run_together(_run_together(left, text), right)
        return [] if sides else [ReplaceText(rule, f"{left} {right}", new, part=part.within)]
    if sides > 1 or (sides and (starts or not part)) or (starts and clause.has("AT_END")):
        return []
    if part and sides:
        # A new second paragraph goes before the old one, and a new last one after.
        before = (part.position or 0) > 0 if clause.has("AS_NEW") else clause.has("BEFORE")
        quoted = all(token.kind == "quoted" for token in clause.tokens("TEXT", "QUOTING"))
        is_words = not (form or is_list_item(text) or "line" in clause["ADDED"])
        if clause["NTH"].lower() not in ("", "only", "sole"):
            part = replace(part, position=ordinal(clause["NTH"]))
        if part.unit == "passage" and quoted and is_words:
            return [_among_words(rule, part, text, before, clause.has("EVERY"))]
        if clause.has("EVERY"):
            return []
        return [Insert(rule, part, text, before, form=form if form != part.unit else None)]
    if starts:
        return [Insert(rule, _first_in(part, form), text, True)]
    if clause.has("INSERT") and not clause.has("AT_END"):
        return []
    if part is None and form != "item":
        form = "sentence" if _runs_on(clause, text, form) else None
    return [Append(rule, text, part, form=form)]


def _runs_on(clause: Clause, text: str, form: Form | None) -> bool:
    """What is appended to a rule is a paragraph, unless the author calls it something less."""
    if "\n\n" in text or is_list_item(text.lstrip()):
        return False
    quoted = all(token.kind == "quoted" for token in clause.tokens("TEXT"))
    said = {token.word for token in clause.passage.tokens[clause.first : clause.stop]}
    called = bool(said & {"text", "words", "phrase"})
    return form == "sentence" or (form is None and quoted and called)


def _mark(clause: Clause) -> str:
    return _MARKS[" ".join(clause["MARK"].lower().replace("-", "").split())]


def move(clause: Clause, outer: Scope) -> list[RuleChange]:
    """What is moved and where it goes are named apart, and either may name the rule."""
    cut = next(n for n, label in enumerate(clause.labels) if label.name == "TOWARDS")
    whole = Scope(outer.rules)
    source = scope_of(replace(clause, labels=clause.labels[:cut]), outer)
    target = source and scope_of(
        replace(clause, labels=clause.labels[cut:]), Scope(source.rules) if source.rules else whole
    )
    if not (source and target and len(target.rules) == len(source.parts) == len(target.parts) == 1):
        return []
    if source.rules not in ((), target.rules):
        return []
    words = clause["TOWARDS"].lower().split()
    side = next((side for word, side in _SIDES.items() if word in words), None)
    return [MovePart(target.rules[0], source.parts[0], target.parts[0], side)]


_SIDES: dict[str, Literal["before", "after", "start", "end"]] = {
    "before": "before",
    "above": "before",
    "after": "after",
    "below": "after",
    "start": "start",
    "beginning": "start",
    "top": "start",
    "end": "end",
    "bottom": "end",
}


def _run_together(first: str, second: str) -> str:
    return first + ("" if second.startswith(tuple(",.;:")) else " ") + second


def _among_words(rule: str, part: Part, new: str, before: bool, every: bool) -> RuleChange:
    old = part.quoting or ""
    joined = _run_together(new, old) if before else _run_together(old, new)
    within = Part("section", section=part.section) if part.section else part.within
    return ReplaceText(rule, old, joined, every, part if part.position else within)


def _first_in(part: Part | None, form: Form | None) -> Part:
    if part is None:
        return Part(form or "paragraph", 1)
    if part.unit == "section":
        if part.section:
            return Part("paragraph", 1, part.section)
        return Part("paragraph", 1, within=part)
    if part.unit == "paragraph" and form == "paragraph":
        return part
    return Part("item" if part.unit == "list" else "sentence", 1, within=part)


def _replace(clause: Clause, rule: str, scope: Scope) -> list[RuleChange]:
    text = "".join(clause.texts("TEXT"))
    return [ReplacePart(rule, scope.part, text) if scope.part else Replace(rule, text)]


def _transmute(clause: Clause, rule: str, _: Scope) -> list[RuleChange]:
    becomes = clause["MUTABILITY"].lower()
    return [Transmute(rule, becomes == "mutable" if becomes else None)]


BUILDERS: dict[str, Callable[[Clause, str, Scope], list[RuleChange]]] = {
    "repeal": lambda clause, rule, scope: [] if scope.parts else [Repeal(rule)],
    "retitle": lambda clause, rule, scope: [Retitle(rule, title(clause["NEW_TITLE"]))],
    "transmute": _transmute,
    "set_power": lambda clause, rule, scope: [SetPower(rule, clause["POWER"])],
    "replace": _replace,
    "replace_text": _replace_text,
    "substitution": lambda clause, rule, scope: [
        ReplaceText(
            rule, clause["BARE_OLD"], clause["BARE_NEW"], clause.has("GLOBALLY"), scope.part
        )
    ],
    "remove": _remove,
    "remove_text": _replace_text,
    "add": _add,
    "add_mark": lambda clause, rule, scope: (
        [Append(rule, _mark(clause), scope.part)] if scope.part else []
    ),
    "break_paragraph": lambda clause, rule, scope: (
        [BreakParagraph(rule, scope.part, clause.has("BEFORE"))] if scope.part else []
    ),
}


def condition(clause: Clause, scope: Scope) -> Condition | None:
    negated = len(clause.all("UNLESS", "NOT", "DOESNT", "FAILED", "REPEALED")) % 2 == 1
    if clause.has("PASSED", "FAILED"):
        number = clause.get("ID", "P_ID")
        named = proposal_number(number) if number else title(clause.get("LABEL", "PROPER") or "")
        return Condition("adopted", named, negated=negated)
    words = _mark(clause) if clause.has("MARK") else "".join(clause.texts("OLD"))
    if clause.has("WHICH_RULES"):
        one = "one" in clause["WHICH_RULES"].lower()
        return Condition("in_one_rule" if one else "in_any_rule", "", words, negated)
    if len(scope.rules) != 1 or len(scope.parts) > 1:
        return None
    rule, part = scope.rules[0], scope.part
    if clause.has("CONTAINS"):
        says = part and clause["CONTAINS"].lower().startswith("say")
        return Condition("says" if says else "contains", rule, words, negated, part)
    if clause.has("READS", "READS_AS_BELOW", "ENDS"):
        return Condition("ends" if clause.has("ENDS") else "reads", rule, words, negated, part)
    if part:
        return None
    if clause.has("TITLED"):
        return Condition("titled", rule, title(clause["NEW_TITLE"]), negated)
    return Condition("exists", rule, negated=negated)
