"""The sentences that state settings: which there are, and why one is not in force."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from bot.game.notes import Refusal
from bot.game.records import Law
from bot.game.rulebook.rules import numeric
from bot.game.rulebook.settings import SETTINGS, Setting, Value, checked_value
from bot.game.working.tree import SettingStatement, WorkingText


class StatedSetting(NamedTuple):
    """What one sentence says of one setting. `value` is None if the setting cannot take it."""

    rule: str
    text: WorkingText
    name: str
    value: Value | None


def statements_in(
    working: Mapping[str, Iterable[WorkingText]], table: Mapping[str, Setting]
) -> Iterator[StatedSetting]:
    """By rule number, then by position. Settings that the game lacks are left out."""
    for rule in sorted(working, key=numeric):
        for text in working[rule]:
            if isinstance(text.provision, SettingStatement):
                for name, value in _values(text.provision, table).items():
                    yield StatedSetting(rule, text, name, value)


def _values(sentence: SettingStatement, table: Mapping[str, Setting]) -> dict[str, Value | None]:
    """A sentence holds wholly or not at all."""
    try:
        return {each.name: checked_value(table[each.name], each.value) for each in sentence.stated}
    except (Refusal, KeyError):
        return {each.name: None for each in sentence.stated if each.name in table}


def check_statement(sentence: SettingStatement, kind: str, law: Law) -> None:
    """Raises why it is dormant. Giving way to another sentence of equal standing is no fault."""
    table = SETTINGS[kind]
    for each in sentence.stated:
        if each.name not in table and each.name not in law.settings:
            raise Refusal("working.no_such_setting", name=each.name)
    known = [each for each in sentence.stated if each.name in table]
    for name, value in [(e.name, checked_value(table[e.name], e.value)) for e in known]:
        current = law.settings.get(name, table[name].fallback)
        if value == current:
            continue
        tied = law.rulebook.rules.get(law.ties.get(name, ""))
        if tied and not tied.mutable:
            raise Refusal("law.setting_locked", name=name, rule=tied.number)
        governing = {tied.number: law.working_in(tied.number)} if tied else {}
        if not any((s.name, s.value) == (name, current) for s in statements_in(governing, table)):
            raise Refusal("working.setting_stays", name=name, value=current)
