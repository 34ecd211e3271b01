"""Prose beside changes that the bot can make: what counts as prose, and when it is set apart."""

from collections.abc import Sequence

from bot.game.actions import Change
from bot.game.decision import Decision, G
from bot.game.effects import DefineAttribute, SetAttribute, SetSetting
from bot.game.notes import Refusal
from bot.game.rulebook.changes import Freeform, RuleChange, SetPower
from bot.game.shared.attributes import find_attribute
from bot.game.shared.enacting.enactment import current_value, settings_in

_SETTING = "changes_beside_prose"


def goes_apart(decision: Decision[G]) -> bool:
    return _SETTING in decision.settings() and bool(current_value(decision, _SETTING))


def with_foreign_effects_as_prose(
    decision: Decision[G], changes: Sequence[Change]
) -> tuple[Change, ...]:
    """ "Set the Tide to 25" has the form of an effect, but is about something that people track."""
    law = decision.state.law
    has_powers = law.settings.get("rule_power") or any(r.power for r in law.rulebook.rules.values())
    beside_rules = goes_apart(decision) and any(isinstance(c, RuleChange) for c in changes)
    may_define = any(isinstance(change, DefineAttribute | SetSetting) for change in changes)

    def as_read(change: Change) -> Change:
        if isinstance(change, SetPower) and not has_powers:
            return Freeform(f"Set the power of rule {change.rule} to {change.power}.", change.rule)
        if isinstance(change, SetSetting) and beside_rules and _is_foreign(decision, change):
            return Freeform(f"Set {change.setting.replace('_', ' ')} to {change.value}.")
        if isinstance(change, SetAttribute) and beside_rules and not may_define:
            return Freeform(_worded(change)) if _is_foreign(decision, change) else change
        return change

    return tuple(map(as_read, changes))


def _is_foreign(decision: Decision[G], effect: SetSetting | SetAttribute) -> bool:
    """A name that is near one of the game's is a slip, and is answered as one."""
    try:
        if isinstance(effect, SetSetting):
            settings_in(decision, effect)
        else:
            find_attribute(decision.state, effect.attribute)
    except Refusal as refusal:
        unknown = refusal.note.code in ("law.unknown_setting", "law.unknown_attribute")
        return unknown and not refusal.note.facts["near"]
    return False


def _worded(effect: SetAttribute) -> str:
    holder = effect.holder or "everyone"
    if not effect.relative:
        return f"Set the {effect.attribute} of {holder} to {effect.amount}."
    if effect.amount < 0:
        return f"Take {-effect.amount} {effect.attribute} from {holder}."
    return f"Give {holder} {effect.amount} {effect.attribute}."
