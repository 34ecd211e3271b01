"""Builds effects, and settles whom their pronouns mean."""

from dataclasses import dataclass, replace
from typing import cast

from bot.game.working import tree
from bot.game.working.tree import ACTOR, IT, THEY, Condition, Consequence, Party, Predicate
from bot.language.text.numerals import value_of
from bot.language.working.expressions import (
    ExpressionBuilder,
    NounText,
    StateText,
    any_of,
    narrowed,
    times,
)
from bot.language.working.parsing import Parts, Unreadable

MOST_DICE = 100

Consequences = tuple[Consequence, ...]


@dataclass(frozen=True)
class Proviso:
    """`only` marks "only if"."""

    condition: Condition
    only: bool = False


@dataclass(frozen=True)
class FaceCase:
    """ "On 1 or 2, ..."."""

    condition: Condition
    effects: Consequences


@dataclass(frozen=True)
class Alternative:
    """ "Otherwise, ..."."""

    effects: Consequences


def extended(effects: Consequences, parts: Parts) -> Consequences:
    """With these parts after them. "Otherwise" answers all cases of a roll, or the last "if"."""
    done = list(effects)
    for part in parts:
        if isinstance(part, FaceCase):
            if not any(isinstance(effect, tree.DiceRoll) for effect in done):
                raise Unreadable
            done.append(tree.Branch(part.condition, part.effects))
        elif isinstance(part, Alternative):
            done[-1:] = _with_alternative(done, part.effects)
        elif isinstance(part, tuple):
            done += part
        elif isinstance(part, Consequence):
            done.append(part)
    return tuple(done)


def _with_alternative(done: list[Consequence], effects: Consequences) -> list[Consequence]:
    """What stands for the last of `done`."""
    last = done[-1] if done else None
    if not isinstance(last, tree.Branch) or last.otherwise:
        raise Unreadable
    cases: list[Condition] = []
    for effect in reversed(done):
        if not (isinstance(effect, tree.Branch) and _is_on_roll(effect.condition)):
            break
        cases.insert(0, effect.condition)
    if len(cases) > 1:
        return [last, tree.Branch(tree.Negation(any_of(cases)), effects)]
    return [replace(last, otherwise=effects)]


def _is_on_roll(condition: Condition) -> bool:
    if isinstance(condition, tree.AllOf | tree.AnyOf):
        return all(map(_is_on_roll, condition.parts))
    return isinstance(condition, tree.Comparison) and condition.left == tree.Rolled()


def with_antecedents(
    effects: Consequences, *, has_actor: bool, noun: str | None = None
) -> Consequences:
    """Puts whoever is meant for each "they" or "it" that is the subject of an effect.

    A bare "that many" is of the last thing mentioned, which at first is `noun`.
    """
    return _Antecedents(has_actor, noun).settle(effects)


class _Antecedents:
    def __init__(self, has_actor: bool, noun: str | None) -> None:
        self.has_actor, self.noun = has_actor, noun
        self.previous: Party | None = None

    def settle(self, effects: Consequences) -> Consequences:
        return tuple(self._settled(effect) for effect in effects)

    def _settled(self, effect: Consequence) -> Consequence:
        if isinstance(effect, tree.Doing):
            self.previous = self._meant(effect) if effect.who in (THEY, IT) else effect.who
            predicates = tuple(map(self._with_noun, effect.predicates))
            return replace(effect, who=self.previous, predicates=predicates)
        if isinstance(effect, tree.Branch):
            tested = effect.condition
            if isinstance(tested, tree.About) and tested.who not in (THEY, IT):
                self.previous = tested.who
                if isinstance(tested.who, tree.Group):
                    self.previous = narrowed(tested.who, tested.condition)
            return tree.Branch(tested, self.settle(effect.then), self.settle(effect.otherwise))
        return effect

    def _with_noun(self, predicate: Predicate) -> Predicate:
        if not isinstance(predicate, tree.Gain | tree.Loss | tree.Payment):
            return predicate
        amount = predicate.lot.amount
        self.noun = predicate.lot.noun or self.noun
        if tree.ThatMany() in (amount, isinstance(amount, tree.Share) and amount.amount):
            return replace(predicate, lot=tree.Lot(amount, self.noun))
        return predicate

    def _meant(self, effect: tree.Doing) -> Party:
        previous = self.previous
        if not self.has_actor:
            return previous or effect.who
        if previous is None or previous == ACTOR:
            return ACTOR
        if isinstance(previous, tree.Named):
            changes = isinstance(effect.predicates[0], tree.Becoming | tree.Assignment)
            return previous if effect.who == IT and changes else ACTOR
        return tree.Role("unclear")


class ConsequenceBuilder(ExpressionBuilder):
    def build_provided(self, parts: Parts) -> Proviso:
        return Proviso(parts[0])

    def build_only_if(self, parts: Parts) -> Proviso:
        return Proviso(parts[0], only=True)

    def build_unless(self, parts: Parts) -> Proviso:
        return Proviso(tree.Negation(parts[0]))

    def build_effects(self, parts: Parts) -> Consequences:
        return extended((), parts)

    build_then = build_effects

    def build_branch(self, parts: Parts) -> tree.Branch:
        otherwise = parts.first(Alternative, Alternative(()))
        return tree.Branch(parts[0].condition, parts[1], otherwise.effects)

    def build_guarded(self, parts: Parts) -> tree.Doing:
        return replace(parts.every(tree.Doing)[0], condition=parts[1].condition)

    def build_otherwise(self, parts: Parts) -> Alternative:
        return Alternative(parts[0])

    def build_face_case(self, parts: Parts) -> FaceCase:
        return FaceCase(any_of(parts.of(Condition)), tuple(parts.of(Consequence)))

    def build_faces(self, parts: Parts) -> Condition:
        written = parts.token("FACE_RANGE")
        ends = [*map(int, written.replace("–", "-").split("-"))] if written else parts.every(int)
        operators: list[tree.Operator] = [">=", "<="]
        if len(ends) == 1:
            operators = [
                ">=" if parts.token("OR_MORE") else "<=" if parts.token("OR_FEWER") else "="
            ]
        tests = (
            tree.Comparison(tree.Rolled(), operator, tree.Constant(end))
            for operator, end in zip(operators, ends, strict=True)
        )
        return cast(Condition, tree.all_of(*tests))

    def build_afterwards(self, parts: Parts) -> tree.Afterwards:
        return tree.Afterwards()

    def build_doing(self, parts: Parts) -> tree.Doing:
        who, *said = parts
        return tree.Doing(who, tuple(predicate for each in said for predicate in each))

    def build_whichever(self, parts: Parts) -> tree.Group:
        """ "A player with no lamps" is each of them. A bare "a player" does not say which."""
        group = parts.every(tree.Group)[0]
        if group.condition is None:
            raise Unreadable
        return group

    def build_reset(self, parts: Parts) -> tree.Doing:
        who, noun, amount = parts
        return tree.Doing(who, (tree.Assignment(tree.Lot(amount, noun)),))

    def build_gains(self, parts: Parts) -> list[Predicate]:
        return [tree.Gain(lot) for lot in parts]

    def build_loses(self, parts: Parts) -> list[Predicate]:
        return [tree.Loss(lot) for lot in parts]

    def build_pays(self, parts: Parts) -> list[Predicate]:
        return [tree.Payment(lot, parts.first(Party)) for lot in parts.every(tree.Lot)]

    def build_takes_state(self, parts: Parts) -> list[Predicate]:
        return [tree.Becoming(str(parts.first(StateText)))]

    def build_takes_value(self, parts: Parts) -> list[Predicate]:
        return [tree.Assignment(tree.Lot(parts[0], parts.first(NounText)))]

    def build_draws(self, parts: Parts) -> list[Predicate]:
        return [tree.CardDraw(times(parts[0], parts.first(tree.Amount)))]

    def build_wins(self, parts: Parts) -> list[Predicate]:
        return [tree.Winning()]

    def build_destroyed(self, parts: Parts) -> list[Predicate]:
        return [tree.Destruction()]

    def build_dice(self, parts: Parts) -> tree.DiceRoll:
        count, sides = parts.first(int, 1), 6
        if code := parts.token("DICE_CODE"):
            count, sides = (int(number or 1) for number in code.split("d"))
        elif sided := parts.token("SIDED"):
            try:
                sides = value_of(sided.removesuffix("-sided"))
            except KeyError:
                raise Unreadable from None
        if not 1 <= count <= MOST_DICE or sides < 2:
            raise Unreadable
        return tree.DiceRoll(count, sides, bool(parts.token("SECRETLY")))

    def build_announcement(self, parts: Parts) -> tree.Announcement:
        return tree.Announcement(parts[0][1:-1])

    def build_referee_request(self, parts: Parts) -> tree.RefereeRequest:
        return tree.RefereeRequest(parts[0][1:-1])
