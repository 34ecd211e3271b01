"""Carrying out changes to the rules.

A set of changes applies in order, wholly or not at all, and gives each rule one new revision.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from bot.game.notes import Refusal
from bot.game.rulebook.changes import (
    Append,
    Conditional,
    Create,
    Repeal,
    Replace,
    ReplaceText,
    ReplaceThroughout,
    Retitle,
    RuleChange,
    SetPower,
    Transmute,
    possible,
)
from bot.game.rulebook.conditions import Adopted, holds, no_proposals, rules_with, searched
from bot.game.rulebook.edits import Edit, TextChange, edits_for, spliced, tidy
from bot.game.rulebook.numbering import latest, look_up, next_number, read_number, spelled
from bot.game.rulebook.phrases import excerpt
from bot.game.rulebook.rules import Origin, Rule, Rulebook

# Replacing every "a" with "a a", again and again, would otherwise double a rule without end.
LONGEST_RULE = 500_000
# For one set of changes: the places edited, and the characters of rule text searched for them.
MOST_PLACES = 5_000
MOST_SEARCHED = 3_000_000
# An overlap is only a warning, and is looked for against every other proposal.
_MOST_TRACED = 200_000


@dataclass
class _WorkLeft:
    places: int = MOST_PLACES
    searched: int = MOST_SEARCHED

    def spend(self, *, places: int = 0, searched: int = 0) -> None:
        self.places -= places
        self.searched -= searched
        if self.places < 0 or self.searched < 0:
            raise Refusal("rulebook.too_much", places=MOST_PLACES, searched=MOST_SEARCHED)


def find_rule(rulebook: Rulebook, reference: str) -> Rule:
    """The rule in force, by title or number. A revision after the number is ignored."""
    return rulebook.rules.get(reference) or look_up(latest(rulebook), reference)


def amend(
    rulebook: Rulebook,
    changes: Sequence[RuleChange],
    origin: Origin,
    adopted: Adopted = no_proposals,
) -> tuple[Rule, ...]:
    """The new revisions, for `Rulebook.revised`, in the order that the rules were first touched."""
    before = latest(rulebook)
    rules = dict(before)
    touched: dict[str, Rule] = {}
    allowance = _WorkLeft()
    for change in _due(changes, rules, adopted, allowance):
        if isinstance(change, Create):
            rule = _created(rules, rulebook.sections, change)
        else:
            rule = look_up(rules, change.rule)
            if not (rule.mutable or origin.by_referee or isinstance(change, Transmute)):
                raise Refusal("rulebook.immutable", rule=rule.number)
            rule = _changed(rule, change, allowance)
        rules[rule.number] = touched[rule.number] = rule
    if _any_mutable(before) and not _any_mutable(rules):
        raise Refusal("rulebook.no_mutable_rule")
    return tuple(
        replace(rule, origin=origin, revision=before[n].revision + 1 if n in before else 0)
        for n, rule in touched.items()
        if n in rulebook.rules or not rule.repealed
    )


def _any_mutable(rules: dict[str, Rule]) -> bool:
    return any(rule.mutable and not rule.repealed for rule in rules.values())


def _due(
    changes: Sequence[RuleChange], rules: dict[str, Rule], adopted: Adopted, allowance: _WorkLeft
) -> Iterator[Create | Repeal | Retitle | Transmute | SetPower | TextChange]:
    """Changes to one rule each. The caller updates `rules` between one and the next."""
    for change in changes:
        if isinstance(change, Conditional):
            allowance.spend(searched=searched(change.condition, rules))
            met = holds(change.condition, rules, adopted)
            yield from _due(change.then if met else change.otherwise, rules, adopted, allowance)
        elif isinstance(change, ReplaceThroughout):
            allowance.spend(searched=sum(len(r.text) for r in rules.values() if not r.repealed))
            having = rules_with(change.old, rules)
            if not having:
                raise Refusal("rulebook.phrase_nowhere", phrase=excerpt(change.old))
            yield from (ReplaceText(number, change.old, change.new, True) for number in having)
        else:
            yield change


def _created(rules: dict[str, Rule], sections: dict[str, str], change: Create) -> Rule:
    title, text, power = change.title, tidy(change.text), change.power
    if change.rule is None:
        number = next_number(rules, sections, change.section)
    else:
        number = spelled(rules, _number(change.rule))
        if number in rules and not rules[number].repealed:
            raise Refusal("rulebook.number_taken", rule=number, repealed=False)
    if change.reenacts and number in rules:
        title, text = title or rules[number].title, text or rules[number].text
        power = power or rules[number].power
    elif change.reenacts and not text:
        raise Refusal("rulebook.never_repealed", rule=number)
    if not text:
        raise Refusal("rulebook.no_text")
    return Rule(number, " ".join((title or "").split()), text, power=power)


def _number(written: str) -> str:
    number = read_number(written)
    if number is None:
        raise Refusal("rulebook.bad_number", number=excerpt(written))
    return number


def _changed(
    rule: Rule, change: Repeal | Retitle | Transmute | SetPower | TextChange, allowance: _WorkLeft
) -> Rule:
    if isinstance(change, Repeal):
        return replace(rule, repealed=True)
    if isinstance(change, Retitle):
        if not change.title.strip():
            raise Refusal("rulebook.no_title", rule=rule.number)
        return replace(rule, title=" ".join(change.title.split()))
    if isinstance(change, SetPower):
        return replace(rule, power=change.power)
    if isinstance(change, Transmute):
        if change.mutable == rule.mutable:
            raise Refusal("rulebook.already", rule=rule.number, mutable=rule.mutable)
        return replace(rule, mutable=not rule.mutable)
    return _edited(rule, _edits(rule, change, allowance))


def _edits(rule: Rule, change: TextChange, allowance: _WorkLeft) -> list[Edit]:
    at_end = isinstance(change, Append) and change.part is None and change.form is None
    if not (at_end or isinstance(change, Replace)):
        allowance.spend(searched=len(rule.text))
    edits = edits_for(rule, change)
    allowance.spend(places=len(edits))
    return edits


def _edited(rule: Rule, edits: list[Edit]) -> Rule:
    growth = sum(len(new) - (end - start) for start, end, new in edits)
    if growth > 0 and len(rule.text) + growth > LONGEST_RULE:
        raise Refusal("rulebook.too_long", rule=rule.number, limit=LONGEST_RULE)
    text = spliced(rule.text, edits)
    if not text.strip():
        raise Refusal("rulebook.emptied", rule=rule.number)
    return replace(rule, text=text)


def renumber(rulebook: Rulebook, old: str, new: str) -> Rulebook:
    """Move a rule and its history. Other rules that cite the old number keep their text."""
    used = latest(rulebook)
    moved = look_up(used, old)
    number = spelled(used, _number(new))
    if number in used:
        raise Refusal("rulebook.number_taken", rule=number, repealed=used[number].repealed)

    def follow(rule: Rule) -> Rule:
        if rule.number == moved.number:
            former = tuple(each for each in moved.numbers if each != number)
            return replace(rule, number=number, former_numbers=former)
        if number in rule.former_numbers:
            former = tuple(each for each in rule.former_numbers if each != number)
            return replace(rule, former_numbers=former)
        return rule

    rules = {rule.number: rule for rule in map(follow, rulebook.rules.values())}
    return replace(rulebook, rules=rules, history=tuple(map(follow, rulebook.history))).revised(())


def overlap(
    rulebook: Rulebook,
    one: Sequence[RuleChange],
    other: Sequence[RuleChange],
    may_search: Callable[[int], bool] = lambda characters: True,
) -> tuple[str, ...]:
    """The rules in which both touch the same text, or one moves what the other aims at."""
    ours, theirs = _by_rule(rulebook, one), _by_rule(rulebook, other)
    return tuple(
        number
        for number in ours
        if number in theirs
        and _clash(rulebook.rules.get(number), ours[number], theirs[number], may_search)
    )


def _by_rule(rulebook: Rulebook, changes: Sequence[RuleChange]) -> dict[str, list[RuleChange]]:
    grouped: dict[str, list[RuleChange]] = {}
    for change in possible(changes):
        if change.rule is None:
            continue
        try:
            if isinstance(change, Create):
                number = _number(change.rule)
            else:
                number = find_rule(rulebook, change.rule).number
        except Refusal:
            continue
        grouped.setdefault(number, []).append(change)
    return grouped


def _clash(
    rule: Rule | None,
    one: list[RuleChange],
    other: list[RuleChange],
    may_search: Callable[[int], bool],
) -> bool:
    kinds, other_kinds = {type(change) for change in one}, {type(change) for change in other}
    if rule is None or {Create, Repeal} & (kinds | other_kinds):
        return True
    if {Retitle, Transmute, SetPower} & kinds & other_kinds:
        return True
    ours = [change for change in one if isinstance(change, TextChange)]
    theirs = [change for change in other if isinstance(change, TextChange)]
    if not (ours and theirs):
        return False
    if Replace in kinds | other_kinds:
        return True
    if all(isinstance(change, Append) and change.part is None for change in (*ours, *theirs)):
        return False
    if not may_search(0):
        return False
    traced = partial(_traced, may_search=may_search)
    start = _Trace(rule, list(range(len(rule.text))), set())
    first, second = traced(start, ours), traced(start, theirs)
    if first is None or second is None:
        return False
    if first.lost & second.lost:
        return True
    after_first, after_second = traced(first, theirs), traced(second, ours)
    if not may_search(0):
        return False
    return not (
        after_first
        and after_second
        and (after_first.lost, after_second.lost) == (second.lost, first.lost)
    )


class _Trace(NamedTuple):
    """A rule part-way through its changes.

    `sources` has the offset that each character had at first, or -1 if it is new. `lost` has the
    offsets of the characters, other than spacing, that the last set of changes took out.
    """

    rule: Rule
    sources: list[int]
    lost: set[int]


def _traced(
    start: _Trace, changes: list[TextChange], may_search: Callable[[int], bool]
) -> _Trace | None:
    """None if the changes do not apply, or are too dear to follow."""
    rule, sources = start.rule, start.sources
    lost: set[int] = set()
    allowance = _WorkLeft(searched=_MOST_TRACED)
    for change in changes:
        if not may_search(len(rule.text)):
            return None
        try:
            allowance.spend(searched=len(rule.text))
            edits = _edits(rule, change, allowance)
            changed = _edited(rule, edits)
        except Refusal:
            return None
        kept: list[int] = []
        at = 0
        for edit in edits:
            kept += sources[at : edit.start] + [-1] * len(edit.text)
            lost.update(sources[n] for n in range(edit.start, edit.end) if rule.text[n].strip())
            at = max(at, edit.end)
        rule, sources = changed, kept + sources[at:]
    return _Trace(rule, sources, lost - {-1})
