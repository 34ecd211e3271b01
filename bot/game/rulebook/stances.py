"""What a rule's own text says about precedence: the rules it claims it over, and defers to.

Reading the text is the work of bot/language/stances.py, which callers pass in. Those of a rule with
working sentences are stored in the journal: a new field needs a default.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from bot.game.rulebook.rules import Rule, numeric


@dataclass(frozen=True)
class NumberedRules:
    """One rule, or those from `first` to `last`."""

    first: str
    last: str | None
    excepted: bool

    def include(self, number: str) -> bool:
        wanted, first, last = numeric(number), numeric(self.first), numeric(self.last or self.first)
        # Where numbers are plain, "rules 20-23" is a range.
        if len(wanted) == 1 and len(first) == 2:
            first, last = first[:1], first[1:]
        return first <= wanted <= last


@dataclass(frozen=True)
class AllRules:
    """With `mutable`, only those that are so, or only those that are not."""

    mutable: bool | None
    excepted: bool


RulesMeant = NumberedRules | AllRules


@dataclass(frozen=True)
class PrecedenceStatement:
    """`wins` is for the rule whose text it is, and None where the sentence denies either."""

    wins: bool | None
    over: tuple[RulesMeant, ...]
    sentence: str


StanceReader = Callable[[Rule], Sequence[PrecedenceStatement]]


def stance(
    statements: Sequence[PrecedenceStatement], number: str, mutable: bool = True
) -> PrecedenceStatement | None:
    """What a rule's statements say of the rule `number`. Naming it outweighs a word about all."""
    covered = [(each, _covers(each.over, number, mutable)) for each in statements]
    said = [each for each, how in covered if how == "named"] or [e for e, how in covered if how]
    decided = [each for each in said if each.wins is not None]
    return decided[0] if len({each.wins for each in decided}) == 1 else None


def _covers(
    listed: Sequence[RulesMeant], number: str, mutable: bool
) -> Literal["named", "all"] | None:
    found: Literal["all"] | None = None
    for rules in listed:
        if isinstance(rules, NumberedRules):
            if rules.include(number):
                return None if rules.excepted else "named"
        elif rules.mutable in (None, mutable):
            found = None if rules.excepted else "all"
    return found
