"""Whether a provision can run: who acts, on what occasion, at what cost and with what effects."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from bot.game.evaluator.expression_checker import (
    COUNTRY,
    PLAYER,
    CheckResult,
    ExpressionChecker,
    Roles,
    about,
)
from bot.game.evaluator.holders import Holder
from bot.game.evaluator.statements import check_statement
from bot.game.evaluator.vocabulary import Vocabulary
from bot.game.names import same_name
from bot.game.notes import Refusal
from bot.game.working import tree
from bot.game.working.nouns import (
    BOARD_VERBS,
    CHARGEABLE_VERBS,
    UNIT_VERBS,
    covers,
    deed_key,
    deed_words,
    is_built_in,
)
from bot.game.working.stages import stages_in

# The reader of orders takes these for a move or a hold.
_ORDER_VERBS = BOARD_VERBS | {"hold", "stand", "stay", "attack", "invade", "take", "march", "sail"}


def _acting(actor: Holder) -> Roles:
    return about({"actor": actor}, actor)


def check(
    provision: tree.Provision,
    vocabulary: Vocabulary,
    periods: Iterable[str],
    deeds: Sequence[tree.Deed],
) -> CheckResult:
    """`periods` are those that this game has, and `deeds` the actions that its rules define."""
    checker = _Checker(vocabulary, {*periods, "game"}, deeds)
    try:
        checker.provision(provision)
    except Refusal as refusal:
        checker.result.fault = refusal.note
    return checker.result


class _Checker(ExpressionChecker):
    def __init__(self, vocabulary: Vocabulary, periods: set[str], deeds: Sequence[tree.Deed]):
        super().__init__(vocabulary, periods)
        self.deeds = deeds

    def provision(self, provision: tree.Provision) -> None:
        if fault := self.glossary.faults.get(id(provision)):
            raise Refusal(fault.code, **fault.facts)
        match provision:
            case tree.NumberDefinition() | tree.StateDefinition():
                self._sort(provision.sort)
            case tree.NumberTrait() | tree.DeckDefinition():
                pass
            case tree.Permission():
                self._permission(provision)
            case tree.Fee():
                self._only_without_a_board("fees")
                roles = self._person_acting(provision.who)
                self._condition(provision.condition, roles)
                for cost in provision.costs:
                    self._payment(cost.lot, cost.to, roles)
            case tree.Exemption():
                self._standing(provision.who, (provision.deed,), provision.condition)
            case tree.Prohibition():
                self._standing(provision.who, provision.deeds, provision.condition)
                self.result.has_public_effect = True
            case tree.Trigger():
                self._effects(provision.effects, self._occasion(provision.when))
                early = isinstance(provision.when, tree.Timing) and provision.when.edge == "before"
                if stages_in(provision.effects) and not early:
                    raise Refusal("inventions.wrong_stage")
            case tree.UnitDefinition() | tree.UnitTrait():
                self._sort("unit")
                if fault := self.vocabulary.unit_kinds.faults.get(id(provision)):
                    raise Refusal(fault.code, **fault.facts)
            case tree.StrengthRule():
                unit = self._party(provision.who, {})
                self._amount(provision.amount, _acting(unit))
                self.result.has_public_effect = True
            case tree.VoteWeight():
                roles = self._person_acting(provision.who)
                self._condition(provision.condition, roles)
                self._amount(provision.weight, roles)
                self.result.uses_votes = self.result.has_public_effect = True
            case tree.Victory():
                self._person_acting(provision.who)
                self.result.has_public_effect = True
            case tree.SettingStatement():
                check_statement(provision, self.vocabulary.kind, self.vocabulary.law)
            case tree.Sight():
                self._sort("territory")
            case _:
                assert_never(provision)

    def _person_acting(self, who: tree.Party) -> Roles:
        actor = self._party(who, {})
        self._person(actor, "act")
        return _acting(actor)

    def _with_deed(self, deed: tree.Deed, roles: Roles) -> Roles:
        self.has_named_number |= any(isinstance(piece, tree.AnyNumber) for piece in deed.pieces)
        return roles | {"target": self._party(deed.target, roles)} if deed.target else roles

    def _permission(self, action: tree.Permission) -> None:
        roles = self._with_deed(action.deed, self._actor_of(action))
        if action.deed.recipient:
            roles = roles | {"recipient": self._party(action.deed.recipient, roles)}
        for limit in action.limits:
            self._period(limit.period)
        self._condition(action.condition, roles)
        for cost in action.costs:
            terms = self.glossary.number(cost.lot.noun or "")
            if terms or not cost.optional:
                # A unit's country pays what the unit itself cannot hold.
                for_unit = action.instead_of_moving and terms and terms.held_by != "unit"
                self._payment(cost.lot, cost.to, about(roles, COUNTRY) if for_unit else roles)
                if action.secret and terms and terms.attribute not in self.glossary.secret:
                    self.result.shows_actor.append(terms.attribute)
        if action.bought and self.glossary.number(action.bought.noun or ""):
            self._change(action.bought, roles)
        self._effects(action.effects, roles)

    def _actor_of(self, action: tree.Permission) -> Roles:
        """Also checks what only an action in a secret submission can be."""
        stages, kinds = stages_in(action.effects), self.vocabulary.unit_kinds
        if (stages or action.secret) and self.vocabulary.board is None:
            raise Refusal("working.not_in_this_game", word="secret moves")
        if len(stages) > 1 or (stages and action.consent):
            raise Refusal("inventions.wrong_stage")
        for noun in (piece.noun for piece in action.deed.pieces if isinstance(piece, tree.Goods)):
            if kinds.named(noun) in kinds.defined and not self.glossary.number(noun):
                raise Refusal("inventions.say_unit", noun=kinds.named(noun))
        if not action.instead_of_moving:
            return self._person_acting(action.who)
        if action.deed.verb in _ORDER_VERBS:
            raise Refusal("inventions.built_in_order", verb=action.deed.verb)
        return _acting(self._party(action.who, {}))

    def _standing(
        self, who: tree.Party, deeds: Iterable[tree.Deed], condition: tree.Condition | None
    ) -> None:
        actor = self._party(who, {})
        for deed in deeds:
            words = " ".join(deed_words(deed))
            verbs = UNIT_VERBS if actor.sort == "unit" else BOARD_VERBS
            of_kind = deed.verb == "build" and self.vocabulary.unit_kinds.named(words)
            on_board = self.vocabulary.board and deed.verb in verbs and (of_kind or not words)
            gives = deed.verb == "give" and (not words or self.glossary.number(words))
            if actor.sort != "unit" or is_built_in(deed):
                self._person(actor, deed.verb)
            if not (on_board or gives or is_built_in(deed)):
                self._defined_deed(deed)
            roles = self._with_deed(deed, _acting(actor))
            self._condition(condition, roles)

    def _defined_deed(self, general: tree.Deed) -> tree.Deed:
        found = next((deed for deed in self.deeds if covers(general, deed)), None)
        if found is None:
            raise Refusal("working.unknown_deed", deed=deed_key(general))
        return found

    def _occasion(self, when: tree.Timing | tree.Happening) -> Roles:
        if isinstance(when, tree.Timing):
            self._period(when.period)
            return {}
        if when.who is None:
            return {} if when.what == "count" else {"author": PLAYER}
        actor = self._party(when.who, {})
        roles = _acting(actor)
        if when.what == "becomes":
            self._state(actor, when.detail or "")
        elif when.what == "dislodged":
            self._unit(actor, "be dislodged")
        elif when.what == "captures":
            self._person(actor, "capture a centre")
            return roles | {"target": self._sort("territory")}
        elif not (when.deed and actor.sort == "unit"):
            self._person(actor, "do that")
        if when.what == "elected":
            self._only_without_a_board("election")
            self._post(when.detail)
        if when.deed and is_built_in(when.deed) and when.deed.verb in CHARGEABLE_VERBS:
            self._only_without_a_board("open proposing or standing")
        elif when.deed:
            self._with_deed(when.deed, roles)
            return self._with_deed(self._defined_deed(when.deed), roles)
        return roles

    def _effects(self, effects: Iterable[tree.Consequence], roles: Roles) -> None:
        for effect in effects:
            match effect:
                case tree.Doing():
                    inner = about(roles, self._party(effect.who, roles))
                    self._condition(effect.condition, inner)
                    for predicate in effect.predicates:
                        self._predicate(predicate, inner)
                case tree.Branch():
                    self._condition(effect.condition, roles)
                    self._effects((*effect.then, *effect.otherwise), roles)
                case tree.DiceRoll():
                    self.has_roll = self.has_number = True
                case tree.Announcement():
                    self.result.has_public_effect = True
                case tree.RefereeRequest() | tree.Afterwards() | tree.Stage():
                    pass
                case _:
                    assert_never(effect)

    def _predicate(self, predicate: tree.Predicate, roles: Roles) -> None:
        subject = roles["subject"]
        match predicate:
            case tree.Gain() | tree.Loss() | tree.Assignment():
                return self._change(predicate.lot, roles)
            case tree.Payment():
                self._payment(predicate.lot, predicate.to, roles)
                return self._read_from(subject, predicate.lot.noun)
            case tree.Becoming():
                self._state(subject, predicate.state)
            case tree.CardDraw():
                self._person(subject, "draw a card")
                self._amount(predicate.count, roles)
                if not self.glossary.deck:
                    raise Refusal("working.no_deck")
            case tree.Collection():
                source = self._party(predicate.source, roles)
                if source.sort != "game":
                    raise Refusal("working.not_a_number", name=predicate.source.name)
                if (noun := self.glossary.currency(predicate.noun)) is None:
                    raise Refusal("working.which_currency", name=predicate.source.name)
                self._read_from(source, None)
                self._written_to(subject, noun)
                self.has_number = True
            case tree.Appointment() | tree.Vacating():
                self._only_without_a_board("Posts")
                self._person(subject, "hold a Post")
                if isinstance(predicate, tree.Appointment):
                    self._post(predicate.post)
            case tree.Departure():
                self._only_without_a_board("removal by a sentence")
                self._person(subject, "leave the game")
            case tree.Winning():
                self._person(subject, "win")
            case tree.Destruction():
                self._unit(subject, "be destroyed")
            case tree.ForcedHold():
                self._unit(subject, "hold")
            case tree.TurnStrength():
                self._unit(subject, "have a strength")
                self._amount(predicate.amount, roles)
            case tree.Handover():
                self._unit(subject, "be given")
                self._person(self._party(predicate.to, roles), "be given a unit")
            case _:
                assert_never(predicate)
        self.result.has_public_effect = True
        return None

    def _post(self, name: str | None) -> None:
        if name and not same_name(name, self.vocabulary.posts):
            raise self._unknown_name(name)

    def _change(self, lot: tree.Lot, roles: Roles) -> None:
        self._amount(lot.amount, roles)
        self._written_to(roles["subject"], lot.noun)
        self.has_number = True

    def _payment(self, lot: tree.Lot, to: tree.Party | None, roles: Roles) -> None:
        self._change(lot, roles)
        if to:
            self._written_to(self._party(to, roles), lot.noun)

    def _written_to(self, holder: Holder, noun: str | None) -> None:
        terms = self._number(holder, noun)
        if terms.attribute in self.glossary.secret:
            self.secret_moved.append(terms.attribute)
        else:
            self.result.has_public_effect = True
