"""What a change to the rules does to their working sentences.

A rule is compiled when its text is enacted, and never again until that text changes.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from bot.game.actions.working import CarryOutRule
from bot.game.decision import Compiler, Decision, G
from bot.game.evaluator import holders
from bot.game.evaluator.program import Linked, program_of
from bot.game.notes import Note, Refusal, note
from bot.game.records import Amendment, Law
from bot.game.rulebook.amend import find_rule
from bot.game.rulebook.rules import Rule
from bot.game.rulebook.stances import PrecedenceStatement, StanceReader
from bot.game.shared.attributes import BalancesSet
from bot.game.shared.enacting.exceptions import flag_exceptions
from bot.game.shared.enacting.marks import meaning, working_mark
from bot.game.shared.tasks import TaskClosed, open_task
from bot.game.state import Event, Game, without
from bot.game.working.tree import StateDefinition, WorkingText


@dataclass(frozen=True)
class RulesCompiled(Event, stored_as="RulesCompiled"):
    """The working sentences that each of these rules now has, if any, and its `stances`."""

    public = True
    rules: dict[str, tuple[WorkingText, ...]]
    stances: dict[str, tuple[PrecedenceStatement, ...]] = field(default_factory=dict)

    def apply(self, state: Game) -> Game:
        working = {n: texts for n, texts in (state.law.working | self.rules).items() if texts}
        stances = without(state.law.stances, *self.rules) | self.stances
        return replace(state, law=replace(state.law, working=working, stances=stances))


@dataclass(frozen=True)
class StatesSet(Event, stored_as="StatesSet"):
    public = True
    states: dict[str, tuple[str, ...]]

    def apply(self, state: Game) -> Game:
        states = {k: held for k, held in (state.working.states | self.states).items() if held}
        return replace(state, working=replace(state.working, states=states))

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        now = current.working.states
        if current.era != before.era or any(now.get(k) != v for k, v in self.states.items()):
            raise Refusal("game.too_late_to_void")
        return [StatesSet({key: before.working.states.get(key, ()) for key in self.states})]


def with_state(had: Iterable[str], defined: StateDefinition, new: str) -> tuple[str, ...]:
    rivals = {state.lower() for state in defined.states}
    return (*(state for state in had if state.lower() not in rivals), new)


def first_compilation(law: Law, compiler: Compiler, read: StanceReader) -> RulesCompiled:
    compiled = _compiled(compiler, list(law.rulebook.rules.values()))
    return _with_stances(law, {number: texts for number, texts in compiled.items() if texts}, read)


def _with_stances(
    law: Law, compiled: Mapping[str, tuple[WorkingText, ...]], read: StanceReader
) -> RulesCompiled:
    said = {n: tuple(read(law.rulebook.rules[n])) for n, texts in compiled.items() if texts}
    return RulesCompiled(dict(compiled), {n: each for n, each in said.items() if each})


def compile_amended(decision: Decision[G], amendments: Sequence[Amendment]) -> list[Note]:
    """With `working_rules` off, or too much to read at once, a changed rule becomes prose."""
    law = decision.state.law
    changed_by = [
        amendment
        for amendment in amendments
        if amendment.after.repealed
        or amendment.before is None
        or amendment.before.text != amendment.after.text
    ]
    changed = [amendment.after for amendment in changed_by]
    compiled: dict[str, tuple[WorkingText, ...]] = {rule.number: () for rule in changed}
    remarks = []
    try:
        if law.works:
            in_force = [rule for rule in changed if not rule.repealed]
            compiled |= _compiled(decision.request.compiler, in_force)
    except Refusal as refusal:
        remarks.append(refusal.note)
        # A rule that was too long already loses nothing, and the referee has heard of it.
        lengths = (len(each.before.text.split()) if each.before else 0 for each in changed_by)
        if min(lengths) <= refusal.note.facts["most"]:
            open_task(decision, refusal.note)
    _record(decision, {n: texts for n, texts in compiled.items() if texts or n in law.working})
    return remarks


def _compiled(compiler: Compiler, rules: list[Rule]) -> dict[str, tuple[WorkingText, ...]]:
    compiled = compiler([rule.text for rule in rules])
    return {rule.number: texts for rule, texts in zip(rules, compiled, strict=True)}


def _record(decision: Decision[G], compiled: Mapping[str, tuple[WorkingText, ...]]) -> None:
    if compiled:
        decision.record(_with_stances(decision.state.law, compiled, decision.request.read_stances))


def keep_holdings(decision: Decision[G], before: Game) -> None:
    """A change to a definition leaves everyone with what they had, within any new range."""
    old, new = before.law.glossary, decision.state.law.glossary
    for name in sorted(old.numbers.keys() | new.numbers.keys()):
        was, terms = old.numbers.get(name), new.numbers.get(name)
        if was != terms:
            recorded = decision.state.balances.get(name, {})
            held = (holders.balances_of(before, was) if was else {}) | recorded
            kept = {purse: holders.clamped(terms, n) if terms else n for purse, n in held.items()}
            if kept != recorded:
                decision.record(BalancesSet(name, kept))
    states: dict[str, tuple[str, ...]] = {}
    for defined in old.state_definitions:
        if defined not in new.state_definitions:
            for holder in holders.holders_of_states(before, defined):
                had_states = states.get(holder.key, before.working.states.get(holder.key, ()))
                current = holders.state_of(before, holder, defined)
                states[holder.key] = with_state(had_states, defined, current)
    if states:
        decision.record(StatesSet(states))


def review(decision: Decision[G], before: Game) -> list[Note]:
    """What has started or stopped working, and why any of it is dormant.

    The referee has a task for each dormant sentence, for as long as it is.
    """
    if not (before.law.working or decision.state.law.working):
        return []
    old = {(each.rule, each.text): each for each in program_of(before).all if each.rule}
    new = {(each.rule, each.text): each for each in program_of(decision.state).all if each.rule}
    remarks = [
        note("working.stops", rule=rule, sentence=text)
        for rule, text in old
        if (rule, text) not in new
    ]
    for key, linked in new.items():
        fault = linked.checked.fault
        if key in old and old[key].checked.fault == fault:
            continue
        if fault:
            remarks += note("working.dormant", rule=linked.rule, sentence=linked.text), fault
            task = note("working.dormant_task", rule=key[0], sentence=key[1], why=asdict(fault))
            open_task(decision, task)
        else:
            remarks.append(note("working.starts", rule=linked.rule, sentence=linked.text))
    dormant = {linked.text for linked in new.values() if linked.checked.fault}
    for each in decision.state.tasks.values():
        if each.what.code == "working.dormant_task" and each.what.facts["sentence"] not in dormant:
            decision.record(TaskClosed(each.number))
    remarks += flag_exceptions(decision, before)
    known = {(key, str(w)) for key, linked in old.items() for w in exposures(before, linked)}
    return remarks + [
        warning
        for key, linked in new.items()
        for warning in exposures(decision.state, linked)
        if (key, str(warning)) not in known
    ]


def exposures(state: Game, linked: Linked[Any]) -> Iterator[Note]:
    """Warnings that its public effects would give a secret away."""
    checked, settings, sentence = linked.checked, state.law.settings, linked.text
    if checked.fault or not checked.has_public_effect:
        return
    if checked.uses_author and settings.get("anonymous_proposals"):
        yield note("working.exposes", sentence=sentence, what="authors", nouns=[])
    if checked.uses_votes and settings.get("anonymous_votes"):
        yield note("working.exposes", sentence=sentence, what="votes", nouns=[])
    if checked.shows_actor:
        yield note("inventions.shows_actor", sentence=sentence, nouns=checked.shows_actor)
    if checked.secrets_read:
        nouns = sorted(set(checked.secrets_read))
        yield note("working.exposes", sentence=sentence, what="holdings", nouns=nouns)


def compile_prose_rule(decision: Decision[G], rule: Rule) -> None:
    """For a rule that was imported, or enacted while `working_rules` was off."""
    law = decision.state.law
    if not law.works:
        raise Refusal("game.switched_off", setting="working_rules")
    if rule.number in law.working:
        raise Refusal("working.already_carried_out", rule=rule.number)
    compiled = _compiled(decision.request.compiler, [rule])
    if not compiled[rule.number]:
        raise Refusal("working.all_prose", rule=rule.number)
    _record(decision, compiled)


def would_start(decision: Decision[G], action: CarryOutRule) -> list[Note]:
    """For the referee to read before confirming. If it would be refused, they hear so then."""
    trial = decision.trial()
    try:
        rule = find_rule(trial.state.law.rulebook, action.rule)
        compile_prose_rule(trial, rule)
    except Refusal:
        return []
    return [note("guidance.would_start", rule=rule.number), *read_as(trial.state, rule.number)]


def read_as(state: Game, rule: str) -> Iterator[Note]:
    for linked in program_of(state).all:
        if linked.rule == rule:
            yield from working_mark(linked)
            yield meaning(linked.provision, linked.text)
