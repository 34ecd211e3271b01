"""Builds actions and prohibitions: who may do what, and on what terms."""

from dataclasses import dataclass, replace
from typing import cast

from lark import Token

from bot.game.working import tree
from bot.game.working.nouns import BOARD_VERBS, CHARGEABLE_VERBS, deed_words, is_built_in, same_noun
from bot.game.working.tree import ACTOR, Consequence, Party, Piece
from bot.language.working.consequences import ConsequenceBuilder, Consequences, Proviso
from bot.language.working.expressions import NounText, narrowed
from bot.language.working.parsing import Parts, Unreadable

_HOURS = {"hou": 1, "day": 24, "wee": 168}
_CENTRES = ("centre", "centres", "center", "centers")
LONGEST_NOTICE = 24 * 366


@dataclass(frozen=True)
class WrittenDeed:
    """`sense` is the terminal that its verb matched, such as BUY."""

    deed: tree.Deed
    sense: str = "VERB"


@dataclass(frozen=True)
class Price:
    lots: list[tree.Lot]
    apiece: bool


def _lot_in(deed: tree.Deed) -> tree.Lot | None:
    for piece in deed.pieces:
        if isinstance(piece, tree.Goods):
            return tree.Lot(tree.Constant(piece.count), piece.noun)
        if isinstance(piece, tree.AnyNumber):
            return tree.Lot(tree.ThatMany(), piece.noun)
    return None


def _one_at_a_time(deed: tree.Deed, *, apiece: bool) -> tree.Deed:
    """ "Buy lamps for 3 coins each" is "buy a lamp for 3 coins"."""
    match deed.pieces:
        case (tree.AnyNumber(noun), *rest):
            return replace(deed, pieces=(tree.Goods(1, noun), *rest))
        case (tree.FixedWord(noun),) if apiece:
            return replace(deed, pieces=(tree.Goods(1, noun),))
        case (tree.Goods(count), *_) if apiece and count > 1:
            raise Unreadable
    return deed


def _recipient(deed: tree.Deed) -> Party | None:
    match deed.pieces:
        case (_, tree.FixedWord("to"), tree.FixedWord("the"), tree.FixedWord(name)):
            return tree.Named(name)
    return tree.Role("target") if deed.target else None


def _with_implied(action: tree.Permission, sense: str, prices: list[Price]) -> tree.Permission:
    """Adds the price, and whatever the verb itself says happens."""
    paid = [lot for price in prices for lot in price.lots]
    deed = action.deed
    if paid and sense in ("BUY", "SELL", "TRADE"):
        if deed.target:
            raise Unreadable
        deed = _one_at_a_time(deed, apiece=any(price.apiece for price in prices))
    elif any(price.apiece for price in prices):
        raise Unreadable
    lot, recipient = _lot_in(deed), _recipient(deed)
    costs, bought, done = [*action.costs], None, list[tree.Predicate]()
    if sense in ("SELL", "TRADE"):
        costs += [tree.Cost(lot)] if lot else []
        done += map(tree.Gain, paid)
    else:
        costs += map(tree.Cost, paid)
    if sense == "BECOME":
        done.append(tree.Becoming(cast(tree.FixedWord, deed.pieces[0]).text))
    elif lot and sense == "DRAW" and same_noun("card", lot.noun or ""):
        done.append(tree.CardDraw(lot.amount))
    elif lot and sense == "GIVE" and recipient:
        costs.append(tree.Cost(lot, recipient, optional=True))
    elif lot and sense in ("BUY", "COLLECT") and not deed.target:
        bought = lot
    effects = (tree.Doing(ACTOR, tuple(done)),) if done else ()
    return replace(action, deed=deed, costs=tuple(costs), bought=bought, effects=effects)


def with_effects(action: tree.Permission, stated: Consequences) -> tree.Permission:
    """What the verb implies happens once, even where "If they do" spells it out."""
    said = tree.predicates_of(stated)

    def is_said(lot: tree.Lot | None, sort: type | tuple[type, ...]) -> bool:
        lots = [getattr(each, "lot", None) for each in said if isinstance(each, sort)]
        nouns = [each.noun for each in lots if each and each.noun]
        return any(lot and same_noun(noun, lot.noun or "") for noun in nouns)

    if action.deed.recipient:
        repeats = any(isinstance(predicate, tree.Handover) for predicate in said)
        return replace(action, effects=(*(() if repeats else action.effects), *stated))
    implied = tree.predicates_of(action.effects)
    kept = tuple(predicate for predicate in implied if not _actor_does(stated, predicate))
    moved = (tree.Gain, tree.Loss, tree.Payment)
    costs = tuple(c for c in action.costs if not (c.optional and is_said(c.lot, moved)))
    sold = [tree.Loss(cost.lot) for cost in costs if cost.lot == _lot_in(action.deed)]
    first: Consequences = (tree.Doing(ACTOR, kept), tree.Afterwards()) if kept else ()
    return replace(
        action,
        costs=costs,
        bought=None if is_said(action.bought, tree.Gain) else action.bought,
        effects=(*first, *(_without(effect, sold) for effect in stated)),
    )


def _actor_does(effects: Consequences, predicate: tree.Predicate) -> bool:
    doings = (effect for effect in effects if isinstance(effect, tree.Doing))
    return any(doing.who == ACTOR and predicate in doing.predicates for doing in doings)


def _without(effect: Consequence, predicates: list[tree.Loss]) -> Consequence:
    if isinstance(effect, tree.Doing) and effect.who == ACTOR:
        return replace(
            effect, predicates=tuple(p for p in effect.predicates if p not in predicates)
        )
    return effect


def _for_units(deed: tree.Deed) -> tree.Deed:
    """ "Move into the Black Sea" is "enter" with a territory for its target."""
    words, verb = deed_words(deed), deed.verb
    if verb == "move" and words[:1] in (["to"], ["into"]):
        verb, words = "enter", words[1:]
    if verb in ("capture", "take") and " ".join(words[words[:1] == ["supply"] :]) in _CENTRES:
        return tree.Deed("capture")
    if verb not in ("enter", "leave") or bool(words) == bool(deed.target):
        return deed
    place = deed.target or tree.Group("territory", tree.Among(tree.Named(" ".join(words))))
    return tree.Deed(verb, (tree.Target(place),))


def _is_units(who: Party) -> bool:
    return isinstance(who, tree.Group) and who.sort == "unit"


def _deeds(who: Party, parts: Parts) -> tuple[tree.Deed, ...]:
    deeds = (written.deed for written in parts.every(WrittenDeed))
    return tuple(_for_units(deed) if _is_units(who) else deed for deed in deeds)


def condition_in(parts: Parts) -> tree.Condition | None:
    return tree.all_of(*(proviso.condition for proviso in parts.every(Proviso)))


def _consent(given: list[tree.Consent]) -> tree.Consent | None:
    if not given:
        return None
    return tree.Consent(
        min((each.objections for each in given if each.objections), default=None),
        max(each.support for each in given),
        max(each.notice_hours for each in given),
    )


class PermissionBuilder(ConsequenceBuilder):
    def build_permission(self, parts: Parts) -> tree.Provision:
        who, written = parts.first(Party), parts.first(WrittenDeed)
        (deed,), condition = _deeds(who, parts), condition_in(parts)
        action = tree.Permission(
            who,
            deed,
            tuple(parts.every(tree.UseLimit)),
            tuple(cost for costs in parts.every(list) for cost in costs),
            condition,
            _consent(parts.every(tree.Consent)),
        )
        on_the_board = deed.target and deed.target.sort == "unit" and deed.verb in BOARD_VERBS
        prices = parts.every(Price)
        if not (_is_units(who) or is_built_in(deed) or on_the_board):
            return _with_implied(action, written.sense, prices)
        fees = (*action.costs, *(tree.Cost(lot) for price in prices for lot in price.lots))
        is_fee = fees and deed.verb in CHARGEABLE_VERBS and not _is_units(who)
        if is_fee and action == tree.Permission(who, deed, costs=action.costs):
            return tree.Fee(who, deed, fees)
        # The game's own actions have no limits or consent that a sentence could set.
        plain = action == tree.Permission(who, deed, condition=condition)
        if not plain or prices or on_the_board:
            raise Unreadable
        if condition is None and (is_built_in(deed) or deed.verb in BOARD_VERBS):
            return tree.Exemption(who, deed)
        if condition and all(proviso.only for proviso in parts.every(Proviso)):
            return tree.Prohibition(who, (deed,), tree.Negation(condition))
        raise Unreadable

    def build_prohibition(self, parts: Parts) -> tree.Prohibition:
        who = parts.first(Party)
        if any(proviso.only for proviso in parts.every(Proviso)):
            raise Unreadable
        return tree.Prohibition(who, _deeds(who, parts), condition_in(parts))

    def build_only(self, parts: Parts) -> tree.Prohibition:
        allowed = parts.first(Party)
        sort = allowed.sort if isinstance(allowed, tree.Group) else "player"
        others = narrowed(tree.Group(sort), tree.Negation(tree.Among(allowed)))
        return tree.Prohibition(others, _deeds(others, parts))

    # The words after "may"

    def build_deed(self, parts: Parts) -> WrittenDeed:
        verb, *rest = parts
        deed = tree.Deed(verb.lower(), tuple(self.build_fixed(Parts(rest))))
        if len(Parts(deed.pieces).every(tree.Target)) > 1:
            raise Unreadable
        if len(Parts(deed.pieces).every(tree.AnyNumber)) > 1:
            raise Unreadable
        return WrittenDeed(deed, verb.type)

    def build_becoming_deed(self, parts: Parts) -> WrittenDeed:
        return WrittenDeed(tree.Deed("become", (tree.FixedWord(str(parts[1])),)), "BECOME")

    def build_proposing_deed(self, parts: Parts) -> WrittenDeed:
        return WrittenDeed(tree.Deed("propose"))

    def build_voting_deed(self, parts: Parts) -> WrittenDeed:
        return WrittenDeed(tree.Deed("vote"))

    def build_standing_deed(self, parts: Parts) -> WrittenDeed:
        return WrittenDeed(tree.Deed("stand"))

    def build_fixed(self, parts: Parts) -> list[Piece]:
        pieces: list[Piece] = []
        for part in parts:
            if isinstance(part, Token):
                pieces.append(tree.FixedWord("their" if " " in part else part.lower()))
            elif isinstance(part, NounText):
                pieces.append(tree.FixedWord(str(part)))
            else:
                pieces += part if isinstance(part, list) else [part]
        return pieces

    build_complement = build_fixed

    def build_goods(self, parts: Parts) -> tree.Goods:
        if parts[0] == 0:
            raise Unreadable
        return tree.Goods(*parts)

    def build_any_number(self, parts: Parts) -> tree.AnyNumber:
        return tree.AnyNumber(parts[0])

    def build_target(self, parts: Parts) -> tree.Target:
        group = parts.every(tree.Group)[0]
        return tree.Target(replace(group, other=group.other or bool(parts.token("ANOTHER"))))

    # Terms

    def build_limit(self, parts: Parts) -> tree.UseLimit:
        return tree.UseLimit(parts[0], cast(tree.Period, parts.token("PERIOD")))

    def build_cost(self, parts: Parts) -> list[tree.Cost]:
        return [tree.Cost(lot, parts.first(Party)) for lot in parts.every(tree.Lot)]

    def build_payee(self, parts: Parts) -> Party:
        return cast(Party, parts[0])

    def build_price(self, parts: Parts) -> Price:
        return Price(parts.every(tree.Lot), bool(parts.token("APIECE")))

    def build_objections(self, parts: Parts) -> tree.Consent:
        return tree.Consent(objections=max(1, parts.first(int, 1)))

    def build_support(self, parts: Parts) -> tree.Consent:
        return tree.Consent(support=max(1, parts.first(int, 1)))

    def build_notice(self, parts: Parts) -> tree.Consent:
        hours = parts[0] * _HOURS[(parts.token("TIME_UNIT") or "")[:3]]
        if not 0 < hours <= LONGEST_NOTICE:
            raise Unreadable
        return tree.Consent(notice_hours=hours)
