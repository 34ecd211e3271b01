"""Keeping the settings and the sentences that state them alike, whichever of the two is changed."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.game.decision import Decision, G
from bot.game.evaluator.standing import prevails
from bot.game.evaluator.statements import StatedSetting, statements_in
from bot.game.notes import Refusal
from bot.game.records import Amendment, Law
from bot.game.rulebook import prose
from bot.game.rulebook.rules import Origin, Rule
from bot.game.rulebook.setting_sentences import general_sentence, sentence_for
from bot.game.rulebook.settings import Value, checked_value
from bot.game.shared.power import outranks, uses_power
from bot.game.working.tree import SettingStatement, WorkingText


class Wanted(NamedTuple):
    """The value that the rules now call for. With no `rule`, its sentence has gone."""

    name: str
    value: Value
    rule: str | None


def governing(decision: Decision[G]) -> dict[str, StatedSetting]:
    """For each setting that its rule states, that sentence."""
    law = decision.state.law
    stated = statements_in(law.working if law.works else {}, decision.settings())
    return {each.name: each for each in stated if law.ties.get(each.name) == each.rule}


def stated_by(decision: Decision[G], text: str) -> dict[str, Value]:
    """The values that a rule with this text would state."""
    compiled = {"0": _compiled(decision, text)} if decision.state.law.works else {}
    stated = statements_in(compiled, decision.settings())
    return {each.name: each.value for each in stated if each.value is not None}


def _compiled(decision: Decision[G], text: str) -> tuple[WorkingText, ...]:
    try:
        return decision.request.compiler([text])[0]
    except Refusal:
        return ()


# From the text to the settings


def called_for(
    decision: Decision[G], before: Law, amendments: Sequence[Amendment]
) -> list[list[Wanted]]:
    """What these amendments do to the settings, in groups that stand or fall together."""
    law, table = decision.state.law, decision.settings()
    if not (law.works and (amendments or decision.state.tasks)):
        return []
    old, new = (list(statements_in(each.working, table)) for each in (before, law))
    had, has = ({_key(each) for each in stated} for stated in (old, new))
    dormant = {task.what.facts.get("sentence") for task in decision.state.tasks.values()}
    fresh = [each for each in new if _key(each) not in had or each.text.text in dormant]
    reworded = {each.after.number for each in amendments if gains_prose(before, law, each)}
    gone = [
        each
        for each in old
        if _key(each) not in has and before.ties.get(each.name) == each.rule not in reworded
    ]
    groups: dict[object, list[Wanted]] = {}
    for name in dict.fromkeys(each.name for each in (*fresh, *gone)):
        rivals = [each for each in new if each.name == name]
        winner = _winner(decision, before, rivals, fresh)
        if winner and winner.value is not None:
            wanted = Wanted(name, winner.value, winner.rule)
            groups.setdefault((winner.rule, winner.text.text), []).append(wanted)
        elif not rivals and table[name].fallback != law.settings.get(name):
            groups[name] = [Wanted(name, table[name].fallback, None)]
    return list(groups.values())


def _key(statement: StatedSetting) -> tuple[object, ...]:
    """Rewording a sentence does not state its value afresh."""
    return statement.rule, statement.name, statement.value


def _winner(
    decision: Decision[G], before: Law, rivals: list[StatedSetting], fresh: list[StatedSetting]
) -> StatedSetting | None:
    """The latest to be enacted, of those over which no other takes precedence."""
    if not rivals:
        return None
    state, rules = decision.state, decision.state.law.rulebook.rules
    tied = before.rulebook.rules.get(before.ties.get(rivals[0].name, ""))
    if tied and not tied.mutable and tied.number in rules:
        rivals = [each for each in rivals if each.rule == tied.number]
    age = {rule.number: place for place, rule in enumerate(state.law.rulebook.history)}
    usable = [each for each in rivals if each.value is not None]
    latest = sorted(usable, key=lambda each: (each in fresh, age[each.rule]))[::-1]
    if any(each.value is None and each in fresh for each in rivals):
        # A slip in one sentence is no reason to fall back on another.
        latest = [each for each in latest if each in fresh]

    def gives_way(one: StatedSetting, other: StatedSetting) -> bool:
        weaker = uses_power(state.law) and outranks(rules[other.rule], rules[one.rule])
        return weaker or prevails(state, other.rule, one.rule)

    unbeaten = (each for each in latest if not any(gives_way(each, other) for other in latest))
    return next(unbeaten, next(iter(latest), None))


def _prose_of(law: Law, rule: Rule | None) -> list[str]:
    """The words outside its comments and working sentences."""
    if rule is None or rule.repealed:
        return []
    text, pieces, at = prose.masked(rule.text), [], 0
    for span in (each for working in law.working_in(rule.number) for each in working.sentences):
        pieces.append(text[at : span.start])
        at = span.end
    return " ".join([*pieces, text[at:]]).replace(prose.HIDDEN, " ").split()


def gains_prose(before: Law, after: Law, amendment: Amendment) -> bool:
    old, new = _prose_of(before, amendment.before), _prose_of(after, amendment.after)
    return bool(Counter(new) - Counter(old))


def in_doubt(decision: Decision[G], before: Law, amendment: Amendment, name: str) -> bool:
    """Whether a change to the rule that a setting is tied to leaves a person something to decide.

    It does if its prose changed, or if the setting lost its sentence and has kept its value.
    """
    law, rule, table = decision.state.law, amendment.after.number, decision.settings()
    if not law.works or amendment.after.repealed:
        return True
    if _prose_of(before, amendment.before) != _prose_of(law, amendment.after):
        return True
    was, now = (
        any(each.name == name for each in statements_in({rule: of.working_in(rule)}, table))
        for of in (before, law)
    )
    return was and not now


# From the settings to the text


def restated(
    decision: Decision[G], revisions: Sequence[Rule], values: Mapping[str, Value], origin: Origin
) -> tuple[tuple[Rule, ...], dict[str, str]]:
    """The revisions, with each value written into the sentence that states it, and its rule."""
    law, table = decision.state.law, decision.settings()
    if not (values and (law.works or values.get("working_rules"))):
        return tuple(revisions), {}
    revised = {rule.number: rule for rule in revisions}
    rules = law.rulebook.rules | revised
    working = law.working | {
        number: () if rule.repealed else _compiled(decision, rule.text)
        for number, rule in revised.items()
        if rule.repealed or law.rulebook.rules.get(number, Rule("", "", "")).text != rule.text
    }
    had = {_key(each) for each in statements_in(law.working, table)}
    stated = sorted(
        (each for each in statements_in(working, table) if each.name in values),
        key=lambda each: (_key(each) not in had, law.ties.get(each.name) == each.rule),
    )
    chosen = {each.name: each for each in stated}
    sentences: dict[tuple[str, WorkingText], dict[str, Value]] = {}
    for name, each in chosen.items():
        if each.value != values[name] and rules[each.rule].mutable:
            sentences.setdefault((each.rule, each.text), {})[name] = values[name]
    # From the end of a rule, so that the places of its earlier sentences hold.
    for number, text in sorted(sentences, key=lambda each: -each[1].sentences[0].start):
        rule = revised.get(number) or replace(
            rules[number], revision=rules[number].revision + 1, origin=origin
        )
        span = text.sentences[0]
        new = _reworded(decision, rule.text[span.start : span.end], text, sentences[number, text])
        revised[number] = replace(rule, text=rule.text[: span.start] + new + rule.text[span.end :])
    return tuple(revised.values()), {name: each.rule for name, each in chosen.items()}


def _reworded(
    decision: Decision[G], written: str, text: WorkingText, values: Mapping[str, Value]
) -> str:
    """The author's own sentence with a new number in it, or else plain sentences."""
    assert isinstance(text.provision, SettingStatement)
    table, settings = decision.settings(), decision.state.law.settings
    stated = [each for each in text.provision.stated if each.name in table]
    said: dict[str, Value] = {}
    for each in stated:
        try:
            said[each.name] = checked_value(table[each.name], each.value)
        except Refusal:
            said[each.name] = settings.get(each.name, table[each.name].fallback)
    for each in stated:
        if each.name in values:
            said[each.name] = values[each.name]
            tried = _with_value(written, each.words, values[each.name])
            written = next((one for one in tried if _says(decision, one) == said), written)
    if _says(decision, written) == said:
        return written
    return " ".join(plain_sentence(decision, name, value) for name, value in said.items())


def _with_value(written: str, words: str, value: Value) -> Iterator[str]:
    """A plural might have to change too, so 1 is never put in or taken out this way."""
    if words and not isinstance(value, bool) and value not in (0, 1) and words not in ("1", "one"):
        pattern = r"\s+".join(map(re.escape, words.split()))
        for found in re.finditer(rf"(?<!\w){pattern}(?!\w)", written):
            yield f"{written[: found.start()]}{value}{written[found.end() :]}"


def _says(decision: Decision[G], text: str) -> dict[str, Value | None]:
    stated = statements_in({"0": _compiled(decision, text)}, decision.settings())
    return {each.name: each.value for each in stated}


def plain_sentence(decision: Decision[G], name: str, value: Value) -> str:
    """An odd name may not read back from its plain sentence."""
    plain = sentence_for(name, value)
    return plain if _says(decision, plain) == {name: value} else general_sentence(name, value)
