"""Builds what sentences say about the board: kinds of unit, invented orders, strength and gifts."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, Literal

from bot.game.evaluator.unit_kinds import GIFT
from bot.game.working import tree
from bot.game.working.nouns import GIVING, UNIT_VERBS, deed_words, same_noun
from bot.game.working.stages import nodes_in
from bot.game.working.tree import ACTOR, Amount, Condition, Party, Predicate
from bot.language.working.consequences import Consequences
from bot.language.working.expressions import NounText, narrowed, pronoun_as_actor
from bot.language.working.parsing import Parts, Unreadable
from bot.language.working.permissions import WrittenDeed, condition_in
from bot.language.working.provisions import IfDone, ProvisionBuilder

_ONLY_ON_A_BOARD = (
    tree.Located
    | tree.NextTo
    | tree.OwnedBy
    | tree.Destruction
    | tree.ForcedHold
    | tree.TurnStrength
    | tree.Handover
    | tree.StrengthRule
)


def is_sure(meaning: object, kinds: Collection[str]) -> bool:
    """Whether every open word that was taken for a kind of unit must be one.

    "Judges may not vote" fits the grammar as "Tanks may not move" does. So the sentence has to
    speak of the board in some other way, unless its own rule has defined these `kinds`.
    """
    nodes = list(nodes_in(meaning))
    own = meaning.deed if isinstance(meaning, tree.Permission) else None
    if any(isinstance(n, tree.Deed) and n.recipient and n is not own for n in nodes):
        return False
    guessed = [
        node.unit_type
        for node in nodes
        if isinstance(node, tree.Group) and node.unit_type not in (None, "army", "navy")
    ]
    if all(any(same_noun(kind, words or "") for kind in kinds) for words in guessed):
        return True
    return any(map(_is_of_the_board, nodes))


def _is_of_the_board(node: object) -> bool:
    match node:
        case tree.Group():
            return node.sort in ("territory", "country")
        case tree.Deed():
            return node.verb in UNIT_VERBS and not deed_words(node)
        case tree.Timing():
            return node.period == "turn"
        case tree.Happening():
            return node.what == "dislodged"
        case tree.Permission():
            return node.instead_of_moving
    return isinstance(node, _ONLY_ON_A_BOARD) or node == tree.Role("owner")


def _terms(parts: Parts) -> dict[str, Any]:
    terms = {name: value for each in parts.every(dict) for name, value in each.items()}
    if any(terms[name] != value for each in parts.every(dict) for name, value in each.items()):
        raise Unreadable
    return terms


def _edge(parts: Parts) -> Literal["before", "after"]:
    return "before" if parts.token("BEFORE") else "after"


class BoardBuilder(ProvisionBuilder):
    # Kinds of unit

    def build_units_of_kind(self, parts: Parts) -> tree.Group:
        condition, words = tree.all_of(*parts.of(Condition)), str(parts.first(NounText))
        return tree.Group("unit", condition, words, bool(parts.token("OTHER")))

    def build_unit_definition(self, parts: Parts) -> tree.UnitDefinition:
        return tree.UnitDefinition(parts[0].lower(), **_terms(parts))

    def build_unit_trait(self, parts: Parts) -> tree.UnitTrait:
        return tree.UnitTrait(parts[0].lower(), **_terms(parts))

    def build_travels(self, parts: Parts) -> dict[str, Any]:
        terrain = "any" if parts.token("FLIES") else "sea" if parts.token("SAILS") else None
        return _terms(parts) | ({"terrain": terrain} if terrain else {})

    def build_ranges(self, parts: Parts) -> dict[str, Any]:
        return {"range": parts[0]}

    def build_crosses(self, parts: Parts) -> dict[str, Any]:
        return {"terrain": {"LAND": "land", "SEA": "sea"}.get(parts[0].type, "any")}

    def build_passes(self, parts: Parts) -> dict[str, Any]:
        return {"passes_over": True}

    def build_blocked(self, parts: Parts) -> dict[str, Any]:
        return {"passes_over": False}

    def build_immobile(self, parts: Parts) -> dict[str, Any]:
        return {"range": 0}

    def build_strong(self, parts: Parts) -> dict[str, Any]:
        if parts[0] < 1:
            raise Unreadable
        return {"strength": parts[0]}

    # Strength

    def build_strength_rule(self, parts: Parts) -> tree.StrengthRule:
        who = parts.first(Party)
        if not (isinstance(who, tree.Group) and who.sort == "unit"):
            raise Unreadable
        return tree.StrengthRule(narrowed(who, condition_in(parts)), parts.first(Amount))

    def build_has_strength(self, parts: Parts) -> list[Predicate]:
        return [tree.TurnStrength(parts[0])]

    def build_gains_strength(self, parts: Parts) -> list[Predicate]:
        return [tree.TurnStrength(tree.Constant(parts[0]), added=True)]

    def build_strength_is(self, parts: Parts) -> tree.Doing:
        return tree.Doing(parts[0], (tree.TurnStrength(parts[1]),))

    # Orders and actions

    def build_permission(self, parts: Parts) -> tree.Provision:
        who, is_order = parts.first(Party), bool(parts.token("INSTEAD_OF_MOVING"))
        is_secret = bool(parts.token("SECRETLY"))
        if is_order:
            if is_secret or not (isinstance(who, tree.Group) and who.sort == "unit"):
                raise Unreadable
            # An order has the terms that any action may have.
            parts = Parts(tree.Group("country") if part is who else part for part in parts)
        action = super().build_permission(parts)
        if not isinstance(action, tree.Permission):
            if is_order or is_secret:
                raise Unreadable
            return action
        if action.consent and (is_order or is_secret):
            raise Unreadable
        if action.deed.recipient:
            action = replace(action, effects=(GIFT,))
        return replace(action, who=who, instead_of_moving=is_order, secret=is_secret)

    def build_deed(self, parts: Parts) -> WrittenDeed:
        """Only a gift has two targets. What is given is the giver's own."""
        match [parts[0].lower(), *self.build_fixed(Parts(parts[1:]))]:
            case [str(verb), tree.Target(given), tree.FixedWord("to") as to, tree.Target(whom)] if (
                verb in GIVING and given.sort == "unit" and whom.sort in ("country", "player")
            ):
                if given.condition != tree.OwnedBy(ACTOR):
                    given = narrowed(given, tree.OwnedBy(ACTOR))
                return WrittenDeed(tree.Deed(verb, (tree.Target(given), to, tree.Target(whom))))
        return super().build_deed(parts)

    def build_own_target(self, parts: Parts) -> tree.Target:
        return tree.Target(narrowed(parts.first(tree.Group), tree.OwnedBy(ACTOR)))

    def build_stage(self, parts: Parts) -> tree.Stage:
        return tree.Stage(_edge(parts))

    def build_staged(self, parts: Parts) -> IfDone:
        return IfDone((parts.first(tree.Stage), *parts.first(tuple)))

    def build_around_moves(self, parts: Parts) -> tree.Timing:
        named = parts.token("PERIOD") or parts.first(tree.Timing)
        timing = self.build_timing(parts) if named else tree.Timing("start", "turn")
        if timing.period != "turn":
            raise Unreadable
        return replace(timing, edge=_edge(parts))

    def build_that_kind(self, parts: Parts) -> tree.Doing:
        return tree.Doing(tree.Mentioned("unit"), tuple(parts.first(list)))

    def build_that_kind_destroyed(self, parts: Parts) -> Consequences:
        return (self.build_that_kind(parts),)

    def build_halts(self, parts: Parts) -> list[Predicate]:
        return [tree.ForcedHold()]

    def build_handed_over(self, parts: Parts) -> list[Predicate]:
        if isinstance(parts[0], tree.Group):
            raise Unreadable
        return [tree.Handover(pronoun_as_actor(parts[0]))]

    # Where and whose

    def build_there(self, parts: Parts) -> Condition:
        return tree.Located(tree.Mentioned("territory"))

    def build_next_to(self, parts: Parts) -> Condition:
        return tree.NextTo(pronoun_as_actor(parts[0]))

    def build_owned_by(self, parts: Parts) -> Condition:
        return tree.OwnedBy(pronoun_as_actor(parts[0]))

    def build_adjacent(self, parts: Parts) -> Condition:
        """With a capital it is a state, as "Foreign" is."""
        return tree.NextTo(ACTOR) if parts[0].islower() else tree.InState(str(parts[0]))

    def build_foreign(self, parts: Parts) -> Condition:
        if not parts[0].islower():
            return tree.InState(str(parts[0]))
        return tree.Negation(tree.OwnedBy(ACTOR))
