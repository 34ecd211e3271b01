"""Whether a provision can run: all that it names is defined, and of a sort that fits.

Nothing is evaluated. A holder here stands for its whole sort, except that the game's numbers and
states keep their names. Faults quote the author's own words.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import assert_never

from bot.game.effects import DefineAttribute
from bot.game.evaluator.holders import Holder, find_state, stands_for
from bot.game.evaluator.statements import check_statement
from bot.game.evaluator.vocabulary import PostHolder, Vocabulary
from bot.game.names import near_names, same_name
from bot.game.notes import Note, Refusal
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

_PLAYER, _COUNTRY = Holder("player", ""), Holder("country", "")
# The reader of orders takes these for a move or a hold.
_ORDER_VERBS = BOARD_VERBS | {"hold", "stand", "stay", "attack", "invade", "take", "march", "sail"}


@dataclass
class CheckResult:
    """`fault` makes a provision dormant. The rest says what it could give away."""

    fault: Note | None = None
    secrets_read: list[str] = field(default_factory=list)
    uses_author: bool = False
    uses_votes: bool = False
    has_public_effect: bool = False
    # The public numbers that a secret action costs.
    shows_actor: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Bound:
    """The roles that a part of a sentence may use."""

    roles: dict[str, Holder] = field(default_factory=dict)

    def about(self, subject: Holder) -> "_Bound":
        pronouns = {} if subject.sort == "game" else {"they": subject, "it": subject}
        return replace(self, roles=self.roles | pronouns | {"subject": subject})

    def with_role(self, name: str, holder: Holder) -> "_Bound":
        return replace(self, roles=self.roles | {name: holder})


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


class _Checker:
    def __init__(self, vocabulary: Vocabulary, periods: set[str], deeds: Sequence[tree.Deed]):
        self.vocabulary, self.glossary = vocabulary, vocabulary.glossary
        self.periods, self.deeds = periods, deeds
        self.result = CheckResult()
        self.has_number = self.has_roll = self.has_named_number = False
        # How much of a secret number was really moved depends on how much was held.
        self.secret_moved: list[str] = []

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
                self._in_the_open("fees")
                bound = self._acting(provision.who)
                self._condition(provision.condition, bound)
                for cost in provision.costs:
                    self._payment(cost.lot, cost.to, bound)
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
                unit = self._party(provision.who, _Bound())
                self._amount(provision.amount, _Bound({"actor": unit}).about(unit))
                self.result.has_public_effect = True
            case tree.VoteWeight():
                bound = self._acting(provision.who)
                self._condition(provision.condition, bound)
                self._amount(provision.weight, bound)
                self.result.uses_votes = self.result.has_public_effect = True
            case tree.Victory():
                self._acting(provision.who)
                self.result.has_public_effect = True
            case tree.SettingStatement():
                check_statement(provision, self.vocabulary.kind, self.vocabulary.law)
            case tree.Sight():
                self._sort("territory")
            case _:
                assert_never(provision)

    def _sort(self, sort: tree.Sort) -> Holder:
        if sort not in ("player", "game") and self.vocabulary.board is None:
            raise Refusal("working.not_in_this_game", word=sort)
        return Holder(sort, "")

    def _in_the_open(self, word: str) -> None:
        """For what only Nomic has."""
        if self.vocabulary.board:
            raise Refusal("working.not_in_this_game", word=word)

    def _period(self, period: tree.Period) -> None:
        if period not in self.periods:
            raise Refusal("working.not_in_this_game", word=period)

    def _person(self, holder: Holder, verb: str) -> None:
        if not stands_for("player", holder.sort):
            raise Refusal("working.cannot", who=holder.name or holder.sort, verb=verb)

    def _unit(self, holder: Holder, verb: str) -> None:
        if holder.sort != "unit":
            raise Refusal("working.cannot", who=holder.name or holder.sort, verb=verb)

    def _on_the_map(self, holder: Holder, verb: str) -> None:
        if holder.sort != "territory":
            self._unit(holder, verb)

    def _acting(self, who: tree.Party) -> _Bound:
        actor = self._party(who, _Bound())
        self._person(actor, "act")
        return _Bound({"actor": actor}).about(actor)

    def _with_deed(self, deed: tree.Deed, bound: _Bound) -> _Bound:
        self.has_named_number |= any(isinstance(piece, tree.AnyNumber) for piece in deed.pieces)
        return bound.with_role("target", self._party(deed.target, bound)) if deed.target else bound

    def _permission(self, action: tree.Permission) -> None:
        bound = self._with_deed(action.deed, self._actor_of(action))
        if action.deed.recipient:
            bound = bound.with_role("recipient", self._party(action.deed.recipient, bound))
        for limit in action.limits:
            self._period(limit.period)
        self._condition(action.condition, bound)
        for cost in action.costs:
            if not cost.optional or self.glossary.number(cost.lot.noun or ""):
                terms = self.glossary.number(cost.lot.noun or "")
                # A unit's country pays what the unit itself cannot hold.
                for_unit = action.instead_of_moving and terms and terms.held_by != "unit"
                self._payment(cost.lot, cost.to, bound.about(_COUNTRY) if for_unit else bound)
                if action.secret and terms and terms.attribute not in self.glossary.secret:
                    self.result.shows_actor.append(terms.attribute)
        if action.bought and self.glossary.number(action.bought.noun or ""):
            self._change(action.bought, bound)
        self._effects(action.effects, bound)

    def _actor_of(self, action: tree.Permission) -> _Bound:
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
            return self._acting(action.who)
        if action.deed.verb in _ORDER_VERBS:
            raise Refusal("inventions.built_in_order", verb=action.deed.verb)
        unit = self._party(action.who, _Bound())
        return _Bound({"actor": unit}).about(unit)

    def _standing(
        self, who: tree.Party, deeds: Iterable[tree.Deed], condition: tree.Condition | None
    ) -> None:
        actor = self._party(who, _Bound())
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
            bound = self._with_deed(deed, _Bound({"actor": actor}).about(actor))
            self._condition(condition, bound)

    def _defined_deed(self, general: tree.Deed) -> tree.Deed:
        found = next((deed for deed in self.deeds if covers(general, deed)), None)
        if found is None:
            raise Refusal("working.unknown_deed", deed=deed_key(general))
        return found

    def _occasion(self, when: tree.Timing | tree.Happening) -> _Bound:
        if isinstance(when, tree.Timing):
            self._period(when.period)
            return _Bound()
        if when.who is None:
            return _Bound({"author": _PLAYER} if when.what != "count" else {})
        actor = self._party(when.who, _Bound())
        bound = _Bound({"actor": actor}).about(actor)
        if when.what == "becomes":
            self._state(actor, when.detail or "")
        elif when.what == "dislodged":
            if actor.sort != "unit":
                raise Refusal("working.cannot", who=actor.sort, verb="be dislodged")
        elif when.what == "captures":
            self._person(actor, "capture a centre")
            return bound.with_role("target", self._sort("territory"))
        elif not (when.deed and actor.sort == "unit"):
            self._person(actor, "do that")
        if when.what == "elected" and self.vocabulary.board:
            raise Refusal("working.not_in_this_game", word="election")
        post = when.detail if when.what == "elected" else None
        if post and not same_name(post, self.vocabulary.posts):
            raise self._unknown_name(post)
        if when.deed and is_built_in(when.deed) and when.deed.verb in CHARGEABLE_VERBS:
            self._in_the_open("open proposing or standing")
        elif when.deed:
            self._with_deed(when.deed, bound)
            return self._with_deed(self._defined_deed(when.deed), bound)
        return bound

    def _effects(self, effects: Iterable[tree.Consequence], bound: _Bound) -> None:
        for effect in effects:
            match effect:
                case tree.Doing():
                    inner = bound.about(self._party(effect.who, bound))
                    self._condition(effect.condition, inner)
                    for predicate in effect.predicates:
                        self._predicate(predicate, inner)
                case tree.Branch():
                    self._condition(effect.condition, bound)
                    self._effects((*effect.then, *effect.otherwise), bound)
                case tree.DiceRoll():
                    self.has_roll = self.has_number = True
                case tree.Announcement():
                    self.result.has_public_effect = True
                case tree.RefereeRequest() | tree.Afterwards() | tree.Stage():
                    pass
                case _:
                    assert_never(effect)

    def _predicate(self, predicate: tree.Predicate, bound: _Bound) -> None:
        subject = bound.roles["subject"]
        match predicate:
            case tree.Gain() | tree.Loss() | tree.Assignment():
                return self._change(predicate.lot, bound)
            case tree.Payment():
                self._payment(predicate.lot, predicate.to, bound)
                return self._read_from(subject, predicate.lot.noun)
            case tree.Becoming():
                self._state(subject, predicate.state)
            case tree.CardDraw():
                self._person(subject, "draw a card")
                self._amount(predicate.count, bound)
                if not self.glossary.deck:
                    raise Refusal("working.no_deck")
            case tree.Collection():
                source = self._party(predicate.source, bound)
                if source.sort != "game":
                    raise Refusal("working.not_a_number", name=predicate.source.name)
                if (noun := self.glossary.currency(predicate.noun)) is None:
                    raise Refusal("working.which_currency", name=predicate.source.name)
                self._read_from(source, None)
                self._written_to(subject, noun)
                self.has_number = True
            case tree.Appointment() | tree.Vacating():
                self._in_the_open("Posts")
                self._person(subject, "hold a Post")
                post = predicate.post if isinstance(predicate, tree.Appointment) else None
                if post and not same_name(post, self.vocabulary.posts):
                    raise self._unknown_name(post)
            case tree.Departure():
                self._in_the_open("removal by a sentence")
                self._person(subject, "leave the game")
            case tree.Winning():
                self._person(subject, "win")
            case tree.Destruction():
                if subject.sort != "unit":
                    who = subject.name or subject.sort
                    raise Refusal("working.cannot", who=who, verb="be destroyed")
            case tree.ForcedHold():
                self._unit(subject, "hold")
            case tree.TurnStrength():
                self._unit(subject, "have a strength")
                self._amount(predicate.amount, bound)
            case tree.Handover():
                self._unit(subject, "be given")
                self._person(self._party(predicate.to, bound), "be given a unit")
            case _:
                assert_never(predicate)
        self.result.has_public_effect = True
        return None

    def _change(self, lot: tree.Lot, bound: _Bound) -> None:
        self._amount(lot.amount, bound)
        self._written_to(bound.roles["subject"], lot.noun)
        self.has_number = True

    def _payment(self, lot: tree.Lot, to: tree.Party | None, bound: _Bound) -> None:
        self._change(lot, bound)
        if to:
            self._written_to(self._party(to, bound), lot.noun)

    def _written_to(self, holder: Holder, noun: str | None) -> None:
        terms = self._number(holder, noun)
        if terms.attribute in self.glossary.secret:
            self.secret_moved.append(terms.attribute)
        else:
            self.result.has_public_effect = True

    def _number(self, holder: Holder, noun: str | None) -> DefineAttribute:
        """The game's own number is the same whatever it is counted in."""
        if holder.sort == "game":
            if (own := self.glossary.number(holder.name)) is None or own.held_by != "game":
                raise Refusal("working.not_a_number", name=holder.name)
            return own
        if noun is None:
            raise Refusal("working.no_noun", sort=holder.sort)
        terms = self.glossary.number(noun)
        if terms is None:
            if self.vocabulary.board_count(noun) or self.glossary.numbers_called(noun):
                raise Refusal("working.only_counted", noun=noun)
            near = near_names(noun, self.glossary.numbers)
            raise Refusal("working.unknown_noun", noun=noun, near=near)
        if not stands_for(holder.sort, terms.held_by):
            raise Refusal("working.not_held", sort=holder.sort, noun=noun, by=terms.held_by)
        return terms

    def _read_from(self, holder: Holder, noun: str | None) -> None:
        if noun and holder.sort != "game" and not self.glossary.number(noun):
            if self.vocabulary.board_count(noun):
                return self._person(holder, f"have {noun}")
            names = [terms.attribute for terms in self.glossary.numbers_called(noun)] or [noun]
            read = [self._number(holder, name) for name in names]
        else:
            read = [self._number(holder, noun)]
        secret = self.glossary.secret
        self.result.secrets_read += [t.attribute for t in read if t.attribute in secret]
        return None

    def _state(self, holder: Holder, written: str) -> None:
        if find_state(self.glossary, holder, written) is None:
            raise Refusal("working.unknown_state", who=holder.name or holder.sort, state=written)

    def _unknown_name(self, name: str) -> Refusal:
        own = [n for n, terms in self.glossary.numbers.items() if terms.held_by == "game"]
        own += [each.name for each in self.glossary.state_definitions if each.name]
        near = near_names(name, [*own, *self.vocabulary.posts])
        return Refusal("working.unknown_name", name=name, near=near)

    def _party(self, party: tree.Party, bound: _Bound) -> Holder:
        match party:
            case tree.Role("owner"):
                if any(holder.sort == "unit" for holder in bound.roles.values()):
                    return _COUNTRY
                raise Refusal("working.no_such_role", role="owner")
            case tree.Role("it") if "they" not in bound.roles:
                return self._party(tree.SUBJECT, bound)
            case tree.Role():
                if party.name not in bound.roles:
                    written = "it" if party == tree.SUBJECT else party.name
                    raise Refusal("working.no_such_role", role=written)
                self.result.uses_author |= party.name == "author"
                return bound.roles[party.name]
            case tree.Mentioned():
                if "recipient" in bound.roles and party.sort != "unit":
                    raise Refusal("working.no_such_role", role="unclear")
                roles = [bound.roles[r] for r in ("target", "actor", "they") if r in bound.roles]
                if any(stands_for(role.sort, party.sort) for role in roles):
                    return self._sort(party.sort)
                raise Refusal("working.no_such_role", role=party.sort)
            case tree.Named():
                meant = self.vocabulary.meant_by(party.name)
                if meant is None:
                    raise self._unknown_name(party.name)
                if isinstance(meant, PostHolder):
                    return _PLAYER
                if meant.sort == "player" and meant.name in self.vocabulary.hidden:
                    raise Refusal("press.name_the_country")
                return meant if meant.sort == "game" else Holder(meant.sort, "")
            case tree.Group():
                member = self._sort(party.sort)
                if party.unit_type:
                    found = self.vocabulary.unit_kinds.described(party.unit_type)
                    if found is None:
                        raise Refusal("inventions.no_such_kind", type=party.unit_type.lower())
                    for word in found[1]:
                        self._condition(tree.InState(word), bound.about(member))
                self._condition(party.condition, bound.about(member))
                return member
            case _:
                assert_never(party)

    def _amount(self, amount: tree.Amount, bound: _Bound) -> None:
        match amount:
            case tree.Constant():
                pass
            case tree.Holding():
                self._read_from(self._party(amount.who, bound), amount.noun)
            case tree.Headcount():
                self._party(amount.group, bound)
            case tree.VoteCount():
                if "author" not in bound.roles:
                    raise Refusal("working.no_such_role", role="proposal")
            case tree.PostsHeld():
                self._in_the_open("Posts")
                self._person(self._party(amount.who, bound), "hold a Post")
            case tree.PeriodNumber():
                self._period(amount.period)
            case tree.Share() | tree.Deduction():
                self._amount(amount.amount, bound)
            case tree.Product():
                self._amount(amount.left, bound)
                self._amount(amount.right, bound)
            case tree.Total():
                for part in amount.parts:
                    self._amount(part, bound)
            case tree.ThatMany():
                if not (self.has_number or self.has_named_number):
                    raise Refusal("working.no_such_role", role="number")
                self.result.secrets_read += [] if self.has_named_number else self.secret_moved
            case tree.Rolled():
                if not self.has_roll:
                    raise Refusal("working.no_such_role", role="roll")
            case _:
                assert_never(amount)

    def _condition(self, condition: tree.Condition | None, bound: _Bound) -> None:
        match condition:
            case None:
                pass
            case tree.Comparison():
                self._amount(condition.left, bound)
                self._amount(condition.right, bound)
            case tree.Extreme():
                subject = self._party(tree.SUBJECT, bound)
                if subject.sort == "game":
                    raise Refusal("working.cannot", who=subject.name, verb="have the most")
                self._read_from(subject, condition.noun)
            case tree.InState():
                subject = self._party(tree.SUBJECT, bound)
                if not (subject.sort == "unit" and self.vocabulary.unit_adjective(condition.state)):
                    self._state(subject, condition.state)
            case tree.NextTo():
                for party in (tree.SUBJECT, condition.party):
                    self._on_the_map(self._party(party, bound), "be next to anything")
            case tree.OwnedBy():
                self._on_the_map(self._party(tree.SUBJECT, bound), "be owned")
                if (owner := self._party(condition.party, bound)).sort != "unit":
                    self._person(owner, "own anything")
            case tree.Voted():
                self._person(self._party(tree.SUBJECT, bound), "vote")
                self.result.uses_votes = True
                if condition.choice:
                    self._amount(tree.VoteCount(condition.choice), bound)
            case tree.Proposed():
                self._person(self._party(tree.SUBJECT, bound), "propose")
                self.result.uses_author = True
            case tree.Among():
                self._party(condition.party, bound)
            case tree.Located():
                subject, place = (self._party(p, bound) for p in (tree.SUBJECT, condition.place))
                if (subject.sort, place.sort) != ("unit", "territory"):
                    who = subject.name or subject.sort
                    raise Refusal("working.cannot", who=who, verb=f"be in a {place.sort}")
            case tree.About():
                self._condition(condition.condition, bound.about(self._party(condition.who, bound)))
            case tree.AllOf() | tree.AnyOf():
                for part in condition.parts:
                    self._condition(part, bound)
            case tree.Negation():
                self._condition(condition.condition, bound)
            case _:
                assert_never(condition)
