"""The power of rules, and the adoption index that a proposal needs in order to change them.

Both are kept as decimal text, and compared exactly.
"""

import re
from collections.abc import Iterable
from fractions import Fraction

from bot.game.actions import Draft
from bot.game.notes import Note, Refusal, note
from bot.game.records import Amendment, Law
from bot.game.rulebook.rules import Rule

ORDINARY = "1"
_HEADER = "Adoption index"
_INDEX = re.compile(r"([1-9](?:[.,][0-9]{1,3})?)[.:;]?(?: *\(.*\))?")


def uses_power(law: Law) -> bool:
    return bool(law.settings.get("rule_power"))


def written_index(draft: Draft) -> str | None:
    return dict(draft.headers).get(_HEADER)


def index_of(draft: Draft) -> str:
    """One that cannot be read was filed before rules had power, and counts as none."""
    found = _INDEX.fullmatch(written_index(draft) or "")
    return found[1].replace(",", ".") if found else ORDINARY


def check_index(draft: Draft) -> None:
    written = written_index(draft)
    if written is not None and not _INDEX.fullmatch(written):
        raise Refusal("votes.bad_index", written=written)


def power_of(rule: Rule) -> str:
    return rule.power or ORDINARY


def outranks(rule: Rule, other: Rule) -> bool:
    return Fraction(power_of(rule)) > Fraction(power_of(other))


def rules_changed(amendments: Iterable[Amendment]) -> list[Rule]:
    """As they were and as they become, since an index can neither undo nor grant more power."""
    return [rule for each in amendments for rule in (each.before, each.after) if rule]


def rules_overridden(before: Law, after: Law) -> list[Rule]:
    """Those whose settings or attributes differ. Each has the power of the rule it is tied to."""
    return [
        before.rulebook.rules[number]
        for name, number in before.ties.items()
        if number in before.rulebook.rules and _terms(before, name) != _terms(after, name)
    ]


def too_weak(index: str, touched: Iterable[Rule]) -> Note | None:
    """Why a proposal with this index cannot change these rules."""
    strongest = max(touched, key=lambda rule: Fraction(power_of(rule)), default=None)
    if strongest is None or Fraction(power_of(strongest)) <= Fraction(index):
        return None
    return note(
        "votes.index_too_low", index=index, rule=strongest.number, power=power_of(strongest)
    )


def _terms(law: Law, name: str) -> object:
    return law.settings.get(name), law.attributes.get(name), law.ties.get(name)
