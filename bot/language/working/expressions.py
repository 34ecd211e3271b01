"""Builds the parts that every sort of sentence uses: parties, amounts and conditions."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby
from typing import Literal, cast

from lark import Token

from bot.game.working import tree
from bot.game.working.nouns import same_noun
from bot.game.working.tree import SUBJECT, THEY, Amount, Condition, Party
from bot.language.text.numerals import value_of
from bot.language.working.parsing import Builder, Parts, Unreadable

_SORTS: dict[str, tree.Sort] = {
    "pla": "player",
    "cou": "country",
    "pow": "country",
    "ter": "territory",
    "pro": "territory",
}
_UNIT_TYPES = {"arm": "army", "nav": "navy", "fle": "navy"}
_OPERATORS: dict[str, tree.Operator] = {
    "AT_LEAST": ">=",
    "OR_MORE": ">=",
    "AT_MOST": "<=",
    "OR_FEWER": "<=",
    "MORE_THAN": ">",
    "MORE": ">",
    "FEWER_THAN": "<",
    "FEWER": "<",
    "EXACTLY": "=",
}


class NounText(str):
    """The name of a number, as written."""


class StateText(str):
    """The name of a state, as written."""


@dataclass(frozen=True)
class Threshold:
    """Such as "at least 3". A bare number has no `operator`."""

    operator: tree.Operator | None
    amount: Amount

    def met_by(self, amount: Amount) -> Condition:
        return tree.Comparison(amount, self.operator or "=", self.amount)


@dataclass(frozen=True)
class FurtherHolding:
    """The "2 lamps" of "has 5 coins and 2 lamps"."""

    condition: Condition


@dataclass(frozen=True)
class Conjunction:
    """An "and", or an "or"."""

    either: bool
    after_comma: bool = False


def _grouped(joined: list[Condition | Conjunction]) -> Condition:
    """Cut at the loosest sort of joint first."""
    joints = [each for each in joined if isinstance(each, Conjunction)]
    if not joints:
        return cast(Condition, joined[0])
    loosest = max(joints, key=lambda joint: (joint.after_comma, joint.either))
    runs = groupby(joined, key=lambda each: each == loosest)
    parts = tuple(_grouped(list(run)) for is_joint, run in runs if not is_joint)
    return tree.AnyOf(parts) if loosest.either else tree.AllOf(parts)


def _choice(parts: Parts) -> Literal["for", "against"]:
    return "against" if parts.token("CHOICE") == "against" else "for"


def sort_in(parts: Parts) -> tree.Sort:
    if parts.token("UNIT"):
        return "unit"
    return _SORTS[(parts.token("SORT") or "territory")[:3]]


def scaled(amount: Amount, by: Fraction | int | None) -> Amount:
    return amount if by in (None, 1) else tree.Share(amount, *Fraction(by or 0).as_integer_ratio())


def times(count: int, per: Amount | None) -> Amount:
    if per is None:
        return tree.Constant(count)
    return per if count == 1 else tree.Product(tree.Constant(count), per)


def total(amounts: list[Amount]) -> Amount:
    return amounts[0] if len(amounts) == 1 else tree.Total(tuple(amounts))


def any_of(conditions: list[Condition]) -> Condition:
    return conditions[0] if len(conditions) == 1 else tree.AnyOf(tuple(conditions))


def narrowed(group: tree.Group, condition: Condition | None) -> tree.Group:
    return replace(group, condition=tree.all_of(group.condition, condition))


def pronoun_as_actor(party: Party) -> Party:
    """In "a unit next to it", "it" is not that unit."""
    return tree.ACTOR if party in (THEY, tree.IT) else party


def _operator(parts: Parts) -> tree.Operator | None:
    return next((_OPERATORS[t.type] for t in parts.every(Token) if t.type in _OPERATORS), None)


def _holds(noun: str | None, operator: tree.Operator, amount: Amount) -> Condition:
    return tree.Comparison(tree.Holding(SUBJECT, noun), operator, amount)


@dataclass(frozen=True)
class Claim:
    """A condition with a subject of its own, which the tests that follow it share."""

    condition: Condition
    who: Party | None = None


class ExpressionBuilder(Builder):
    # Open words

    def build_noun(self, parts: Parts) -> NounText:
        return NounText(" ".join(parts))

    def build_state(self, parts: Parts) -> StateText:
        return StateText(" ".join(parts))

    def build_name(self, parts: Parts) -> tree.Named:
        return tree.Named(" ".join(parts))

    # Who

    def build_role(self, parts: Parts) -> tree.Role:
        return tree.Role(parts[0].type.lower())

    def build_mentioned(self, parts: Parts) -> tree.Mentioned:
        return tree.Mentioned(sort_in(parts))

    def build_named(self, parts: Parts) -> tree.Named:
        return parts.every(tree.Named)[0]

    def build_post(self, parts: Parts) -> tree.Named:
        """Without a capital, several words are more likely a description than a Post."""
        post = self.build_named(parts)
        if " " in post.name and post.name.islower():
            raise Unreadable
        return post

    def build_everyone(self, parts: Parts) -> tree.Group:
        return tree.Group("player", other=parts[0].lower().endswith("else"))

    def build_nobody(self, parts: Parts) -> tree.Group:
        return tree.Group("player")

    def build_group(self, parts: Parts) -> tree.Group:
        unit_type = _UNIT_TYPES.get((parts.token("UNIT") or "")[:3])
        condition = tree.all_of(*parts.of(Condition))
        return tree.Group(sort_in(parts), condition, unit_type, bool(parts.token("OTHER")))

    def build_adjective(self, parts: Parts) -> Condition:
        if parts.token("NON_STATE"):
            return tree.Negation(tree.InState(parts[0][4:]))
        return tree.InState(str(parts[0]))

    def build_lacking(self, parts: Parts) -> Condition:
        return _holds(parts.first(NounText), "=", tree.Constant(0))

    build_none_of = build_lacking

    def build_other_than(self, parts: Parts) -> Condition:
        party = parts.first(Party)
        return tree.Negation(tree.Among(tree.ACTOR if party == THEY else party))

    def build_located(self, parts: Parts) -> Condition:
        return tree.Located(parts.first(Party))

    def build_possessor(self, parts: Parts) -> Party:
        return cast(Party, parts.first(Party, THEY))

    # Conditions

    def build_condition(self, parts: Parts) -> Condition:
        joined: list[Condition | Conjunction] = []
        claim: Claim | None = None
        last: Condition | None = None
        for part in parts:
            if isinstance(part, Token | Conjunction):
                joined.append(
                    part if isinstance(part, Conjunction) else Conjunction(part.lower() == "or")
                )
            elif isinstance(part, Claim):
                claim = part
                last = part.condition.condition if isinstance(part.condition, tree.About) else None
                joined.append(part.condition)
            else:
                # "Does not have a lamp or 2 coins" reads two ways, and so does "a player has a
                # lamp and is Calm".
                if isinstance(part, FurtherHolding) and isinstance(last, tree.Negation):
                    raise Unreadable
                if claim and claim.who is None:
                    raise Unreadable
                test: Condition = part.condition if isinstance(part, FurtherHolding) else part
                joined.append(tree.About(claim.who, test) if claim and claim.who else test)
                last = test
        return _grouped(joined)

    def build_after_comma(self, parts: Parts) -> Conjunction:
        return Conjunction(parts[0].lower() == "or", after_comma=True)

    build_tests = build_condition

    def build_further_holding(self, parts: Parts) -> FurtherHolding:
        return FurtherHolding(parts[0])

    def build_claim(self, parts: Parts) -> Claim:
        who, test = parts
        return Claim(tree.About(who, test, every=isinstance(who, tree.Group)), who)

    def build_some_claim(self, parts: Parts) -> Claim:
        group = replace(parts.every(tree.Group)[0], other=bool(parts.token("ANOTHER")))
        return Claim(tree.About(group, parts[-1]))

    def build_no_claim(self, parts: Parts) -> Claim:
        return Claim(tree.Negation(tree.About(*parts)))

    def build_there_are(self, parts: Parts) -> Claim:
        bound = parts.first(Threshold, Threshold("=", tree.Constant(0)))
        count = tree.Headcount(parts.first(tree.Group))
        return Claim(bound.met_by(count))

    def build_denial(self, parts: Parts) -> Claim:
        return Claim(tree.Negation(parts[0].condition))

    def build_amount_claim(self, parts: Parts) -> Claim:
        bound, noun = parts.first(Threshold), parts.first(NounText)
        amount = tree.Holding(parts.first(Party), noun) if noun else tree.Rolled()
        return Claim(bound.met_by(amount))

    def build_has(self, parts: Parts) -> Condition:
        return cast(Condition, parts[0])

    build_is_so = build_has

    def build_has_not(self, parts: Parts) -> Condition:
        return tree.Negation(parts.first(Condition) or self.build_so_many(parts))

    def build_is_not(self, parts: Parts) -> Condition:
        return tree.Negation(parts[0])

    def build_in_state(self, parts: Parts) -> Condition:
        return any_of([tree.InState(str(state)) for state in parts.every(StateText)])

    def build_among(self, parts: Parts) -> Condition:
        return tree.Among(parts[0])

    def build_of_size(self, parts: Parts) -> Condition:
        return parts.every(Threshold)[0].met_by(tree.Holding(SUBJECT, None))

    def build_voted(self, parts: Parts) -> Condition:
        return tree.Voted(_choice(parts) if parts else None)

    def build_not_voted(self, parts: Parts) -> Condition:
        return tree.Negation(tree.Voted())

    def build_so_many(self, parts: Parts) -> Condition:
        """Whoever has 6 lamps "has 5 lamps", but not "0 lamps"."""
        bound = parts.first(Threshold) or Threshold(
            _operator(parts), tree.Constant(parts.first(int, 1))
        )
        operator = bound.operator or ("=" if bound.amount == tree.Constant(0) else ">=")
        return _holds(parts.first(NounText), operator, bound.amount)

    def build_extreme(self, parts: Parts) -> Condition:
        return tree.Extreme(parts.first(NounText), most=bool(parts.token("MOST")))

    def build_more_than(self, parts: Parts) -> Condition:
        noun, rival = parts.first(NounText), parts.first(Party)
        if isinstance(rival, tree.Group):
            raise Unreadable
        return _holds(noun, _operator(parts) or "=", tree.Holding(pronoun_as_actor(rival), noun))

    def build_bound(self, parts: Parts) -> Threshold:
        return Threshold(_operator(parts), parts.first(Amount) or tree.Constant(parts.first(int)))

    # Amounts

    def build_lot(self, parts: Parts) -> tree.Lot:
        lots = parts.every(tree.Lot)
        nouns = [lot.noun for lot in lots if lot.noun]
        if any(not same_noun(nouns[0], noun) for noun in nouns):
            raise Unreadable
        return tree.Lot(total([lot.amount for lot in lots]), next(iter(nouns), None))

    def build_counted_lot(self, parts: Parts) -> tree.Lot:
        return tree.Lot(times(parts.first(int), parts.first(Amount)), parts.first(NounText))

    def build_share_lot(self, parts: Parts) -> tree.Lot:
        noun = parts.first(NounText)
        return tree.Lot(scaled(tree.Holding(parts.first(Party), noun), parts[0]), noun)

    def build_that_many_lot(self, parts: Parts) -> tree.Lot:
        return tree.Lot(scaled(tree.ThatMany(), parts.first(Fraction | int)), parts.first(NounText))

    def build_equal_lot(self, parts: Parts) -> tree.Lot:
        amount, noun = parts.first(Amount), parts.first(NounText)
        if isinstance(amount, tree.Holding) and amount.noun is None:
            amount = replace(amount, noun=noun)
        return tree.Lot(amount, noun)

    def build_per(self, parts: Parts) -> Amount:
        if parts.first(int) == 0:
            raise Unreadable
        return scaled(parts.first(Amount), Fraction(1, parts.first(int, 1)))

    def build_own_count(self, parts: Parts) -> Amount:
        return tree.Holding(parts.first(Party, THEY), parts.first(NounText))

    build_held_count = build_own_count

    def build_votes(self, parts: Parts) -> Amount:
        return tree.VoteCount(_choice(parts))

    def build_headcount(self, parts: Parts) -> Amount:
        """A bare "for each army" counts the subject's own."""
        group = parts.every(tree.Group)[0]
        if group.sort == "unit" and group.condition is None and not group.other:
            return tree.Holding(THEY, group.unit_type or "unit")
        return tree.Headcount(group)

    def build_constant(self, parts: Parts) -> Amount:
        return tree.Constant(parts[0])

    def build_value_of(self, parts: Parts) -> Amount:
        counted: Amount | None = parts.first(Amount)
        return counted or tree.Holding(parts.first(Party), parts.first(NounText))

    def build_rolled(self, parts: Parts) -> Amount:
        return tree.Rolled()

    def build_scaled(self, parts: Parts) -> Amount:
        return scaled(parts.first(Amount), parts[0])

    def build_fraction(self, parts: Parts) -> Fraction:
        if percent := parts.token("PERCENT"):
            return Fraction(percent.rstrip(" %")) / 100
        if ratio := parts.token("RATIO"):
            return Fraction(ratio)
        if denominator := parts.token("DENOMINATOR"):
            return Fraction(parts.first(int, 1), value_of(denominator.removesuffix("s")))
        if parts.token("ALL", "HALF"):
            return Fraction(1, 2 if parts.token("HALF") else 1)
        return Fraction(parts[0], 100)

    def build_number(self, parts: Parts) -> int:
        return parts[0] if isinstance(parts[0], int) else value_of(parts[0])

    build_count = build_times = build_ordinal = build_number

    def build_integer(self, parts: Parts) -> int:
        return parts[0] if isinstance(parts[0], int) else -value_of(parts[0][1:])

    def build_negative(self, parts: Parts) -> int:
        return -parts.every(int)[0]
