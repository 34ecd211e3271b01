"""The kinds of unit that the rules in force define or alter."""

from dataclasses import replace
from typing import Any

from bot.game.board.pieces import USUAL_KINDS, Strength, UnitKind
from bot.game.notes import Note, note
from bot.game.records import Law
from bot.game.working import tree
from bot.game.working.glossary import Glossary
from bot.game.working.nouns import GIVING, forms

GIFT = tree.Doing(tree.Role("target"), (tree.Handover(tree.Role("recipient")),))


class UnitKinds:
    """The first definition of a name stands, and the last trait decides.

    `faults` says, by a provision's id, why it does nothing.
    """

    def __init__(self, law: Law) -> None:
        self.defined: dict[str, UnitKind] = {}
        self.strengths: dict[str, Strength] = {}
        self.faults: dict[int, Note] = {}
        usual = {"army": "army", "navy": "navy", "fleet": "navy"}
        self._names = {form: name for word, name in usual.items() for form in forms(word)}
        stated = [(rule, text.provision) for rule, text in law.working_texts()]
        for rule, provision in stated:
            if isinstance(provision, tree.UnitDefinition):
                self._define(rule, provision)
        for rule, provision in stated:
            if isinstance(provision, tree.UnitTrait):
                self._alter(rule, provision)

    def named(self, noun: str) -> str | None:
        return self._names.get(noun.lower())

    def described(self, words: str) -> tuple[str, list[str]] | None:
        """The kind that "Tired heavy tanks" ends with, and the words before it."""
        each = words.split()
        for start in range(len(each)):
            if kind := self.named(" ".join(each[start:])):
                return kind, each[:start]
        return None

    def aimed(self, action: tree.Permission, glossary: Glossary) -> tree.Permission:
        """Read alone, "a tank" is goods, as "a hat" is. Where it is a kind, it is the target."""
        pieces, verb = action.deed.pieces, action.deed.verb
        goods = [
            piece
            for piece in pieces
            if isinstance(piece, tree.Goods) and piece.count == 1
            if self.named(piece.noun) and not glossary.number(piece.noun)
        ]
        sold = any(self.named(c.lot.noun or "") and not c.optional for c in action.costs)
        if len(goods) != 1 or action.bought or sold:
            return action
        units, whom = tree.Group("unit", unit_type=goods[0].noun), action.deed.target
        if whom:
            is_gift = verb in GIVING and pieces == (*goods, tree.FixedWord("to"), tree.Target(whom))
            if not (is_gift and whom.sort in ("country", "player")):
                return action
            units = replace(units, condition=tree.OwnedBy(tree.ACTOR))
            costs = tuple(cost for cost in action.costs if not cost.optional)
            action = replace(action, costs=costs, effects=(GIFT, *action.effects))
        aimed = tuple(tree.Target(units) if piece is goods[0] else piece for piece in pieces)
        return replace(action, deed=tree.Deed(verb, aimed))

    def _define(self, rule: str, stated: tree.UnitDefinition) -> None:
        name = stated.name
        if name in self._names or name in forms("unit") or len(name) == 1:
            self.faults[id(stated)] = note("inventions.name_in_use", name=name)
            return
        self._names = dict.fromkeys(forms(name), name) | self._names
        self.defined[name] = UnitKind(name, stated.terrain, stated.range, stated.passes_over, rule)
        if stated.strength != 1:
            self.strengths[name] = Strength(stated.strength, rule)

    def _alter(self, rule: str, trait: tree.UnitTrait) -> None:
        name = self.named(trait.name)
        if name is None:
            self.faults[id(trait)] = note("inventions.no_such_kind", type=trait.name)
        elif name in USUAL_KINDS and trait.terrain not in (None, USUAL_KINDS[name].terrain):
            self.faults[id(trait)] = note("inventions.fixed_terrain", type=name)
        else:
            terms = {"terrain": trait.terrain, "range": trait.range}
            terms["passes_over"] = trait.passes_over
            changed: dict[str, Any] = {k: v for k, v in terms.items() if v is not None}
            kind = self.defined.get(name) or USUAL_KINDS[name]
            self.defined[name] = replace(kind, rule=rule, **changed)
