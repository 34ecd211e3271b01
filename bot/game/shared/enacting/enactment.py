"""Carrying out changes to the rules, the settings and the game: wholly, or not at all.

The rule text is the law, and each setting is tied to the rule that grants it. So a setting under
an immutable rule cannot change. A setting follows the sentence that states it, and any other change
to a tied rule puts a question to the referee.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from bot.game.actions import Change
from bot.game.actions.working import CarryOutRule
from bot.game.decision import Decision, G
from bot.game.effects import AttributeEffect, DeclareWinners, Effect, SetSetting, SetState
from bot.game.evaluator.statements import statements_in
from bot.game.names import same_name
from bot.game.notes import Note, Refusal, note
from bot.game.records import Amendment, Law, Proposal
from bot.game.rulebook.amend import amend, find_rule
from bot.game.rulebook.changes import Freeform, RuleChange
from bot.game.rulebook.rules import Origin, Rule, Rulebook
from bot.game.rulebook.settings import SETTINGS, Value, checked_value, find_setting, identifier
from bot.game.shared import attributes
from bot.game.shared.enacting import stated_settings, working_rules
from bot.game.shared.enacting.states import set_state
from bot.game.shared.players.people import find_player
from bot.game.shared.power import outranks, uses_power
from bot.game.shared.proposals import matching
from bot.game.shared.tasks import close_tasks_on_setting, open_task
from bot.game.state import Event, Game, without


@dataclass(frozen=True)
class RulesRevised(Event, stored_as="RulesRevised"):
    public = True
    revisions: tuple[Rule, ...]

    def apply(self, state: Game) -> Game:
        rulebook = state.law.rulebook.revised(self.revisions)
        return replace(state, law=replace(state.law, rulebook=rulebook))


@dataclass(frozen=True)
class SettingChanged(Event, stored_as="SettingChanged"):
    public = True
    name: str
    value: Value
    rule: str | None

    def apply(self, state: Game) -> Game:
        settings = state.law.settings | {self.name: self.value}
        return Tied(self.name, self.rule).apply(
            replace(state, law=replace(state.law, settings=settings))
        )


@dataclass(frozen=True)
class Tied(Event, stored_as="Tied"):
    """The setting or attribute `name` now stands on `rule`, or on none."""

    public = True
    name: str
    rule: str | None

    def apply(self, state: Game) -> Game:
        ties = without(state.law.ties, self.name) | ({self.name: self.rule} if self.rule else {})
        return replace(state, law=replace(state.law, ties=ties))


@dataclass(frozen=True)
class Enactment:
    amendments: tuple[Amendment, ...]
    remarks: tuple[Note, ...]


def initial_law(kind: str, rulebook: Rulebook) -> Law:
    """Defaults are written down, so that a later release cannot change a running game's."""
    numbers = {rule.title.lower(): number for number, rule in rulebook.rules.items()}
    numbers |= {number: number for number in rulebook.rules}
    table = SETTINGS[kind].values()
    ties = {s.name: numbers[s.rule.lower()] for s in table if s.rule and s.rule.lower() in numbers}
    settings = {setting.name: setting.default for setting in table}
    if "rule_power" in settings:
        settings["rule_power"] = any(rule.power for rule in rulebook.rules.values())
    return Law(rulebook, settings, ties)


def first_ties(state: Game, compiled: working_rules.RulesCompiled) -> list[Tied]:
    """Each setting that a starter rule states is tied to that rule."""
    stated = statements_in(compiled.rules, SETTINGS[state.kind])
    return [Tied(s.name, s.rule) for s in stated if state.law.ties.get(s.name) != s.rule]


def settings_as_stated(
    state: Game, preset: working_rules.RulesCompiled, *, own_rules: bool
) -> list[Event]:
    """A new game takes a preset's values. The usual ties mean nothing in the preset's own rules."""
    untied: list[Event] = [Tied(name, None) for name in state.law.ties if own_rules]
    return untied + [
        SettingChanged(s.name, s.value, s.rule if own_rules else state.law.ties.get(s.name))
        for s in statements_in(preset.rules, SETTINGS[state.kind])
        if s.value is not None
    ]


def settings_in(decision: Decision[G], effect: SetSetting) -> dict[str, Value]:
    """The checked values that an effect stands for: several, for a preset."""
    written = {effect.setting: effect.value}
    if identifier(effect.setting) in ("preset", "rules"):
        presets = decision.rules.presets(decision.state)
        if identifier(effect.value) not in presets:
            raise Refusal("law.unknown_preset", name=effect.value, presets=list(presets))
        written = dict(presets[identifier(effect.value)])
    found = [(find_setting(decision.settings(), name), value) for name, value in written.items()]
    return {setting.name: checked_value(setting, value) for setting, value in found}


def values_set(decision: Decision[G], changes: Sequence[Change]) -> dict[str, Value]:
    effects = [change for change in changes if isinstance(change, SetSetting)]
    return {n: value for effect in effects for n, value in settings_in(decision, effect).items()}


def current_value(decision: Decision[G], name: str) -> Value:
    return decision.state.law.settings.get(name, decision.settings()[name].fallback)


def enact(
    decision: Decision[G],
    changes: Sequence[Change],
    origin: Origin,
    rule: str | None = None,
    counted: Sequence[Proposal] = (),
) -> Enactment:
    """Effects are tied to the first rule that the changes leave in force, or else to `rule`.

    `counted` are the proposals just decided, whose results may not be recorded yet.
    """
    for change in changes:
        if isinstance(change, Freeform):
            raise Refusal("law.needs_a_person", text=change.text)
    trial, law = decision.trial(), decision.state.law
    texts = [change for change in changes if isinstance(change, RuleChange)]
    revisions = amend(law.rulebook, texts, origin, partial(_was_adopted, decision.state, counted))
    rule = next((revision.number for revision in revisions if not revision.repealed), rule)
    settings = [change for change in changes if isinstance(change, SetSetting)]
    values = values_set(decision, settings)
    revisions, stating = stated_settings.restated(decision, revisions, values, origin)
    if revisions:
        trial.record(RulesRevised(revisions))
    remarks: list[Note] = []
    # Settings go first, since one may bring into being what another effect uses, as points do.
    for setting in settings:
        under = find_rule(trial.state.law.rulebook, setting.rule).number if setting.rule else rule
        for name, value in settings_in(decision, setting).items():
            remarks.append(_set(trial, name, value, stating.get(name, under), law))
    amendments = tuple(Amendment(law.rulebook.rules.get(r.number), r) for r in revisions)
    remarks += working_rules.compile_amended(trial, amendments)
    stated = stated_settings.called_for(trial, law, amendments)
    stated = [[each for each in group if each.name not in values] for group in stated]
    stated = [group for group, _ in _follow_sentences(trial, stated, remarks)]
    working_rules.keep_holdings(trial, decision.state)
    trial.rules.check_settings(trial)
    for change in changes:
        if isinstance(change, Effect) and not isinstance(change, SetSetting):
            remarks += _carry_out(trial, change, rule)
    _check_settings(trial)
    # An effect may have defined what a sentence needs, such as an attribute that weighs votes.
    _follow_or_leave_dormant(trial, stated, remarks)
    remarks += working_rules.review(trial, decision.state)
    remarks += _question_ties(trial, law, amendments)
    decision.record(*trial.events)
    return Enactment(amendments, tuple(remarks))


def carry_out_rule(decision: Decision[G], action: CarryOutRule) -> None:
    before = decision.state
    rule = find_rule(before.law.rulebook, action.rule)
    working_rules.compile_prose_rule(decision, rule)
    remarks: list[Note] = []
    stated = stated_settings.called_for(decision, before.law, [Amendment(rule, rule)])
    _follow_or_leave_dormant(decision, stated, remarks)
    working_rules.keep_holdings(decision, before)
    remarks += working_rules.review(decision, before)
    decision.announce(note("working.carried_out", rule=rule.number), details=remarks)
    # The receipt has the fuller marks in place of the notice's list.
    decision.notes[:] = [each for each in decision.notes if each.code != "working.starts"]
    started = working_rules.read_as(decision.state, rule.number)
    decision.say(note("guidance.how_read", rule=rule.number), *started)


def _follow_sentences(
    decision: Decision[G], groups: list[list[stated_settings.Wanted]], remarks: list[Note]
) -> list[tuple[list[stated_settings.Wanted], Note]]:
    """Sets all that can be set. Returns the groups that the game cannot take, and why."""
    together = [wanted for group in groups for wanted in group]
    if not together or _try_to_follow(decision, together, remarks) is None:
        return []
    tried = [(group, _try_to_follow(decision, group, remarks)) for group in groups]
    return [(group, why) for group, why in tried if why]


def _follow_or_leave_dormant(
    decision: Decision[G], groups: list[list[stated_settings.Wanted]], remarks: list[Note]
) -> None:
    """A sentence is dormant while it governs a setting that has another value."""
    for group, why in _follow_sentences(decision, groups, remarks):
        decision.record(*(Tied(each.name, each.rule) for each in group if each.rule))
        remarks.append(why)


def _try_to_follow(
    decision: Decision[G], group: list[stated_settings.Wanted], remarks: list[Note]
) -> Note | None:
    trial, said = decision.trial(), []
    for name, value, rule in group:
        if value != current_value(trial, name):
            changed = note("law.setting_changed", name=name, value=value)
            unstated = note("working.setting_unstated", name=name, value=value)
            said.append(changed if rule else unstated)
        trial.record(SettingChanged(name, value, rule))
        close_tasks_on_setting(trial, name)
    try:
        _check_settings(trial)
    except Refusal as refusal:
        return refusal.note
    decision.record(*trial.events)
    remarks += said
    return None


def _was_adopted(state: Game, counted: Sequence[Proposal], reference: str) -> bool:
    """A title means a proposal of this count before an earlier one."""
    found = matching(reference, counted) or matching(reference, state.live.values())
    found = found or matching(reference, state.settled.values())
    if not found:
        raise Refusal("rulebook.condition_unknown", reference=reference)
    if any(proposal.status in ("pending", "open") for proposal in found):
        raise Refusal("rulebook.condition_undecided", reference=reference)
    return any(proposal.status == "adopted" for proposal in found)


def _carry_out(decision: Decision[G], effect: Effect, rule: str | None) -> list[Note]:
    state = decision.state
    if isinstance(effect, AttributeEffect):
        return [attributes.carry_out(decision, effect, rule)]
    if isinstance(effect, SetState):
        return [set_state(decision, effect)]
    if isinstance(effect, DeclareWinners):
        winners = list(dict.fromkeys(_winner(state, name) for name in effect.winners))
        attributes.declare_win(decision, winners, note("law.won_by_declaration"))
        return [note("law.winners_declared", winners=winners)]
    return [decision.rules.carry_out(decision, effect)]


def _winner(state: Game, written: str) -> str:
    countries = {
        country: player for player in state.players() for country in state.countries(player)
    }
    country = None if same_name(written, state.players()) else same_name(written, countries)
    return countries[country] if country else find_player(written, state.players())


def _set(decision: Decision[G], name: str, value: Value, rule: str | None, law: Law) -> Note:
    """`law` is as it stood before these changes, so one proposal cannot unlock and then set."""
    tied = law.rulebook.rules.get(law.ties.get(name, ""))
    if tied and not tied.mutable:
        if value != current_value(decision, name):
            raise Refusal("law.setting_locked", name=name, rule=tied.number)
        rule = tied.number
    in_force = decision.state.law.rulebook.rules
    if tied and tied.number in in_force:
        # A setting that passed to a weaker rule could then be changed with a lower index.
        weaker = rule in in_force and uses_power(law) and outranks(tied, in_force[rule])
        rule = tied.number if rule is None or weaker else rule
    decision.record(SettingChanged(name, value, rule))
    close_tasks_on_setting(decision, name)
    return note("law.setting_changed", name=name, value=value)


def _check_settings(decision: Decision[G]) -> None:
    decision.rules.check_settings(decision)
    for setting in ("vote_weight", "winning_attribute"):
        name = str(decision.state.setting(setting)).lower()
        if name != "none" and name not in decision.state.law.numbers:
            raise Refusal("law.attribute_needed", setting=setting, name=name)


def _question_ties(decision: Decision[G], law: Law, amendments: Iterable[Amendment]) -> list[Note]:
    just_set = {e.name for e in decision.events if isinstance(e, SettingChanged)}
    just_set |= {
        e.terms.attribute for e in decision.events if isinstance(e, attributes.AttributeDefined)
    }
    questions = []
    for amendment in amendments:
        before, after = amendment.before, amendment.after
        if before is None or (before.text == after.text and not after.repealed):
            continue
        ties = decision.state.law.ties
        names = [n for n, rule in ties.items() if rule == after.number and n not in just_set]
        rule, repealed = after.number, after.repealed
        settings = [name for name in names if name in decision.settings()]
        others = [name for name in names if name not in settings]
        settings = [n for n in settings if stated_settings.in_doubt(decision, law, amendment, n)]
        for question in (
            note("law.tied_rule_changed", rule=rule, repealed=repealed, names=settings),
            note("law.attribute_rule_changed", rule=rule, repealed=repealed, names=others),
        ):
            if governed := question.facts["names"]:
                if all(task.what != question for task in decision.state.tasks.values()):
                    open_task(decision, question, settings=governed)
                questions.append(question)
    return questions
