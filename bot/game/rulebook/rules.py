"""Rules and their revisions. A revision is never altered: a change adds the next one."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache

# 12, 3-4, 3.4.1, or 4E14 for the fourteenth rule of a fourth era.
RULE_NUMBER = r"[0-9]{1,9}(?:[-.Ee][0-9]{1,9}){0,3}"


@dataclass(frozen=True)
class Origin:
    """What made a revision. `era` counts reports, so changes from one report are equally old."""

    proposal: int | None = None
    era: int = 0
    votes_for: int = 0
    by_referee: bool = False


@dataclass(frozen=True)
class Rule:
    """`power` is as the ruleset wrote it, such as "3.0" or "1/2": `Fraction` reads either.

    `former_numbers` still lead to the rule, unless another has been given one since.
    """

    number: str
    title: str
    text: str
    mutable: bool = True
    revision: int = 0
    repealed: bool = False
    origin: Origin = Origin()
    power: str | None = None
    former_numbers: tuple[str, ...] = ()

    @property
    def numbers(self) -> tuple[str, ...]:
        return (self.number, *self.former_numbers)


# Each change to the rules sorts all their numbers again.
@lru_cache(maxsize=8192)
def numeric(number: str) -> tuple[int, ...]:
    """A sort key under which 3-10 follows 3-9, and 4E10 follows 4E9."""
    return tuple(int(piece) for piece in re.split("[-.Ee]", number))


@dataclass(frozen=True)
class Rulebook:
    """`rules` holds those in force, in order; `history` holds every revision, oldest first."""

    rules: dict[str, Rule] = field(default_factory=dict)
    history: tuple[Rule, ...] = ()
    sections: dict[str, str] = field(default_factory=dict)

    def revised(self, revisions: Iterable[Rule]) -> "Rulebook":
        added = tuple(revisions)
        latest = self.rules | {rule.number: rule for rule in added}
        in_force = sorted((n for n, rule in latest.items() if not rule.repealed), key=numeric)
        return replace(self, rules={n: latest[n] for n in in_force}, history=self.history + added)

    def revisions_of(self, number: str) -> tuple[Rule, ...]:
        return tuple(rule for rule in self.history if rule.number == number)
