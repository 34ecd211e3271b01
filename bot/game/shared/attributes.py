"""Attributes that rules define for players or countries, such as points or gold, and winning."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from bot.game.actions import Transfer
from bot.game.decision import Decision, G
from bot.game.effects import AttributeEffect, DefineAttribute, RemoveAttribute, SetAttribute
from bot.game.names import near_names, same_name
from bot.game.notes import Note, Refusal, note
from bot.game.records import Win
from bot.game.shared.people import find_player
from bot.game.shared.tasks import close_tasks_on_setting
from bot.game.state import Event, Game, without


@dataclass(frozen=True)
class AttributeDefined(Event, stored_as="AttributeDefined"):
    public = True
    terms: DefineAttribute
    rule: str | None

    def apply(self, state: Game) -> Game:
        name, law = self.terms.attribute, state.law
        ties = law.ties | {name: self.rule} if self.rule else law.ties
        law = replace(law, attributes=law.attributes | {name: self.terms}, ties=ties)
        return replace(state, law=law)


@dataclass(frozen=True)
class AttributeRemoved(Event, stored_as="AttributeRemoved"):
    public = True
    name: str

    def apply(self, state: Game) -> Game:
        attributes, ties = state.law.attributes, state.law.ties
        law = replace(
            state.law, attributes=without(attributes, self.name), ties=without(ties, self.name)
        )
        return replace(state, law=law, balances=without(state.balances, self.name))


@dataclass(frozen=True)
class BalancesSet(Event, stored_as="BalancesSet"):
    public = True
    attribute: str
    amounts: dict[str, int]

    def apply(self, state: Game) -> Game:
        held = state.balances.get(self.attribute, {}) | self.amounts
        return replace(state, balances=state.balances | {self.attribute: held})

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        name = self.attribute
        if current.era != before.era:
            raise Refusal("game.too_late_to_void")
        if name not in current.law.attributes:
            return ()
        amounts = {
            holder: balance(current, name, holder) - amount + balance(before, name, holder)
            for holder, amount in self.amounts.items()
        }
        if any(_clamped(current.law.attributes[name], n) != n for n in amounts.values()):
            raise Refusal("game.too_late_to_void")
        return [BalancesSet(name, amounts)]


@dataclass(frozen=True)
class GameWon(Event, stored_as="GameWon"):
    public = True
    win: Win
    over: bool

    def apply(self, state: Game) -> Game:
        return replace(state, wins=(*state.wins, self.win), over=state.over or self.over)


def balance(state: Game, attribute: str, holder: str) -> int:
    return state.balances.get(attribute, {}).get(holder, state.law.attributes[attribute].default)


def all_balances(state: Game) -> dict[str, dict[str, int]]:
    return {
        name: {holder: balance(state, name, holder) for holder in state.holders(terms.held_by)}
        for name, terms in state.law.attributes.items()
    }


def _purses(state: Game, terms: DefineAttribute, player: str) -> list[str]:
    return [player] if terms.held_by == "player" else state.countries(player)


def holding(state: Game, attribute: str, player: str) -> int:
    """What a player has, in person or through their countries."""
    purses = _purses(state, state.law.attributes[attribute], player)
    return sum(balance(state, attribute, purse) for purse in purses)


def find_attribute(state: Game, written: str) -> DefineAttribute:
    name, defined = " ".join(written.lower().split()), state.law.attributes
    for form in (name, name + "s", name.removesuffix("s")):
        if form in defined:
            return defined[form]
    raise Refusal("law.unknown_attribute", name=written, near=near_names(name, defined))


def _find_holder(state: Game, terms: DefineAttribute, written: str) -> str:
    """Where players have countries, either name stands for the other."""
    holders = state.holders(terms.held_by)
    if not same_name(written, holders):
        for player in state.players():
            if same_name(written, [player, *state.countries(player)]):
                purses = _purses(state, terms, player)
                if len(purses) > 1:
                    raise Refusal("law.which_holder", name=terms.attribute, countries=purses)
                return purses[0]
    return find_player(written, holders)


def _clamped(terms: DefineAttribute, amount: int) -> int:
    amount = amount if terms.minimum is None else max(amount, terms.minimum)
    return amount if terms.maximum is None else min(amount, terms.maximum)


def _check_range(terms: DefineAttribute, holder: str | None, amount: int) -> None:
    if _clamped(terms, amount) != amount:
        raise Refusal(
            "law.out_of_range",
            name=terms.attribute,
            holder=holder,
            amount=amount,
            minimum=terms.minimum,
            maximum=terms.maximum,
        )


def pay(decision: Decision[G], terms: DefineAttribute, gains: Mapping[str, int]) -> None:
    """Gains and losses stop at the ends of the range."""
    state, name = decision.state, terms.attribute
    if any(gains.values()):
        amounts = {h: _clamped(terms, balance(state, name, h) + gain) for h, gain in gains.items()}
        decision.record(BalancesSet(name, amounts))


def pay_income(decision: Decision[G], adopted_authors: list[str]) -> None:
    """`adopted_authors` has one name for each proposal that has just been adopted."""
    for terms in decision.state.law.attributes.values():
        gains = dict.fromkeys(decision.state.holders(terms.held_by), terms.income)
        for author in adopted_authors:
            for purse in _purses(decision.state, terms, author)[:1]:
                if purse in gains:
                    gains[purse] += terms.reward
        pay(decision, terms, gains)


def carry_out(decision: Decision[G], effect: AttributeEffect, rule: str | None) -> Note:
    if isinstance(effect, DefineAttribute):
        return _define(decision, effect, rule)
    terms = find_attribute(decision.state, effect.attribute)
    if isinstance(effect, RemoveAttribute):
        decision.record(AttributeRemoved(terms.attribute))
        close_tasks_on_setting(decision, terms.attribute)
        return note("law.attribute_removed", name=terms.attribute)
    return _set(decision, terms, effect)


def _define(decision: Decision[G], effect: DefineAttribute, rule: str | None) -> Note:
    name = " ".join(effect.attribute.lower().split())
    terms = replace(effect, attribute=name)
    if name in decision.settings() and name != "points":
        raise Refusal("law.attribute_is_setting", name=name)
    if terms.held_by == "country" and not decision.state.has_countries:
        raise Refusal("law.wrong_game", kind=decision.state.kind)
    _check_range(terms, None, terms.default)
    earlier = decision.state.law.attributes.get(name)
    if earlier and earlier.held_by != terms.held_by:
        decision.record(AttributeRemoved(name))
    kept = all_balances(decision.state).get(name, {})
    decision.record(AttributeDefined(terms, rule))
    if kept:
        decision.record(BalancesSet(name, {h: _clamped(terms, n) for h, n in kept.items()}))
    close_tasks_on_setting(decision, name)
    return note(
        "law.attribute_defined",
        name=name,
        held_by=terms.held_by,
        minimum=terms.minimum,
        maximum=terms.maximum,
        default=terms.default,
        income=terms.income,
        reward=terms.reward,
        transferable=terms.transferable,
    )


def _set(decision: Decision[G], terms: DefineAttribute, effect: SetAttribute) -> Note:
    everyone = decision.state.holders(terms.held_by)
    holder = _find_holder(decision.state, terms, effect.holder) if effect.holder else None
    amounts = dict.fromkeys([holder] if holder else everyone, effect.amount)
    if effect.relative:
        pay(decision, terms, amounts)
    else:
        _check_range(terms, holder, effect.amount)
        decision.record(BalancesSet(terms.attribute, amounts))
    return note(
        "law.attribute_set",
        name=terms.attribute,
        holder=holder,
        amount=effect.amount,
        relative=effect.relative,
    )


def transfer(decision: Decision[G], action: Transfer) -> None:
    state, player = decision.state, decision.player()
    terms = find_attribute(state, action.attribute)
    name, purses = terms.attribute, _purses(state, terms, player)
    if not terms.transferable:
        raise Refusal("law.not_transferable", name=name)
    if action.source is None and len(purses) != 1:
        raise Refusal("law.which_purse", name=name, countries=purses)
    source = find_player(action.source, purses) if action.source else purses[0]
    target = _find_holder(state, terms, action.to)
    if action.amount <= 0 or target == source:
        raise Refusal("law.empty_transfer")
    amounts = {
        source: balance(state, name, source) - action.amount,
        target: balance(state, name, target) + action.amount,
    }
    for holder, amount in amounts.items():
        _check_range(terms, holder, amount)
    decision.record(BalancesSet(name, amounts))
    done = note("law.transferred", name=name, amount=action.amount, source=source, target=target)
    decision.announce(done, urgent=False)


def declare_win(decision: Decision[G], winners: Iterable[str], why: Note) -> None:
    decision.record(GameWon(Win(tuple(winners), why), decision.state.win_ends_game()))


def check_for_win(decision: Decision[G]) -> None:
    """The most wins, once it is enough. If play goes on, everyone starts again."""
    state, name = decision.state, str(decision.state.setting("winning_attribute")).lower()
    if name == "none" or state.over:
        return
    held = {player: holding(state, name, player) for player in state.players()}
    best = max(held.values(), default=0)
    if best >= state.number("winning_amount"):
        winners = [player for player, amount in held.items() if amount == best]
        declare_win(decision, winners, note("law.won_by_attribute", name=name, amount=best))
        terms = state.law.attributes[name]
        if not decision.state.over:
            decision.record(
                BalancesSet(name, dict.fromkeys(state.holders(terms.held_by), terms.default))
            )
