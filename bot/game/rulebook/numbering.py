"""Rule numbers: reading one, finding the rule that a player means, and giving out the next."""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from bot.game.notes import Refusal
from bot.game.rulebook.phrases import excerpt, name_key
from bot.game.rulebook.rules import RULE_NUMBER, Rule, Rulebook, numeric

_NUMBER = re.compile(rf"(?:rule|r)? ?#?({RULE_NUMBER})(?:/[0-9]{{1,9}})?\.?", re.IGNORECASE)
_HYPHENS = str.maketrans("‐‑‒–—−", "------")
_SUGGESTIONS = 3


def read_number(reference: str) -> str | None:
    """The "3-4" of "Rule 03–4/2", or None for what is not a number."""
    match = _NUMBER.fullmatch(" ".join(reference.translate(_HYPHENS).split()))
    return re.sub(r"\d+", lambda digits: str(int(digits[0])), match[1].upper()) if match else None


def latest(rulebook: Rulebook) -> dict[str, Rule]:
    """The last revision under each number ever used, repealed or not."""
    return {rule.number: rule for rule in rulebook.history} | rulebook.rules


def spelled(rules: Mapping[str, Rule], number: str) -> str:
    """3.4 and 3-4 are one number: the spelling that these rules use, if they have it."""
    spellings = (number, number.replace(".", "-"), number.replace("-", "."))
    return next((spelling for spelling in spellings if spelling in rules), number)


def look_up(rules: Mapping[str, Rule], reference: str) -> Rule:
    """The rule in force that has this number or title. `rules` may hold repealed ones too."""
    number = read_number(reference)
    if number and (rule := rules.get(spelled(rules, number)) or _formerly(rules, number)):
        found = [rule]
    else:
        key = _title_key(reference)
        found = [rule for rule in rules.values() if rule.title and _title_key(rule.title) == key]
    in_force = [rule for rule in found if not rule.repealed]
    if len(in_force) > 1:
        in_force = [rule for rule in in_force if rule.title == reference] or in_force
    if len(in_force) == 1:
        return in_force[0]
    if in_force:
        numbers = [rule.number for rule in in_force]
        raise Refusal("rulebook.title_ambiguous", title=excerpt(reference), rules=numbers)
    if found:
        gone = found[-1]
        raise Refusal("rulebook.repealed", rule=gone.number, proposal=gone.origin.proposal)
    near = _near([rule for rule in rules.values() if not rule.repealed], number, reference)
    raise Refusal(
        "rulebook.unknown_rule",
        reference=number or excerpt(reference),
        suggestions=[[rule.number, rule.title] for rule in near[:_SUGGESTIONS]],
    )


def by_former_number(rules: Iterable[Rule]) -> dict[str, Rule]:
    return {number: rule for rule in rules for number in rule.former_numbers}


def _formerly(rules: Mapping[str, Rule], number: str) -> Rule | None:
    former = by_former_number(rules.values())
    return former.get(spelled(former, number))


def _title_key(title: str) -> str:
    return name_key(title).removeprefix("the ")


def _near(rules: list[Rule], number: str | None, reference: str) -> list[Rule]:
    if number is None:
        key = _title_key(excerpt(reference))
        titled = {_title_key(rule.title): rule for rule in rules if rule.title}
        holding = [title for title in titled if key and f" {key}" in f" {title}"]
        close = get_close_matches(key, titled, _SUGGESTIONS, 0.7)
        return [titled[title] for title in dict.fromkeys(close + holding)]
    *section, place = numeric(number)
    digits = sorted(filter(str.isdigit, number))
    slips = [rule for rule in rules if sorted(filter(str.isdigit, rule.number)) == digits]
    if not section:
        slips += [r for r in rules if r.number.endswith(f"E{place}") and r not in slips]
    beside = [r for r in rules if list(numeric(r.number)[:-1]) == section and r not in slips]
    return slips + sorted(beside, key=lambda rule: abs(numeric(rule.number)[-1] - place))[:2]


def next_number(rules: Mapping[str, Rule], sections: Mapping[str, str], section: str | None) -> str:
    """One past the highest ever used, in the section named or else the last one."""
    used = [number for rule in rules.values() for number in rule.numbers]
    numbers = [numeric(number) for number in used]
    compound = [number for number in numbers if len(number) > 1]
    if not compound and (numbers or not sections):
        if section and not sections:
            raise Refusal("rulebook.no_sections", section=excerpt(section))
        return str(max((number[0] for number in numbers), default=0) + 1)
    if section:
        home = _section_number(sections, section)
    else:
        home = max([number[0] for number in compound] + [numeric(key)[0] for key in sections])
    last = max((number[1] for number in compound if number[0] == home), default=0)
    separator = next((mark for mark in "E." if any(mark in number for number in used)), "-")
    return f"{home}{separator}{last + 1}"


def _section_number(sections: Mapping[str, str], section: str) -> int:
    key = _title_key(section).removeprefix("section ")
    number = read_number(key) or next(
        (number for number, title in sections.items() if _title_key(title) == key), None
    )
    if number is None:
        raise Refusal(
            "rulebook.unknown_section",
            section=excerpt(section),
            sections=[f"{number} ({title})" for number, title in sections.items()],
        )
    return numeric(number)[0]
