"""Attributes that rules define for players or countries, such as points or gold, and winning."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from bot.game.actions import Transfer
from bot.game.board.names import find_place
from bot.game.board.pieces import territory_of
from bot.game.decision import Decision, G
from bot.game.effects import AttributeEffect, DefineAttribute, RemoveAttribute, SetAttribute
from bot.game.evaluator.built_in import leaders
from bot.game.evaluator.evaluation import Bindings, Evaluator
from bot.game.evaluator.holders import (
    UNIT_PREFIX,
    Holder,
    all_of_sort,
    as_sort,
    balances_of,
    clamped,
    in_purse,
    purses,
    shown,
)
from bot.game.evaluator.program import program_of
from bot.game.evaluator.standing import may_win
from bot.game.names import near_names, same_name
from bot.game.notes import Note, Refusal, note
from bot.game.records import Win
from bot.game.shared.players.people import find_player
from bot.game.shared.players.telling import tell_privately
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
        terms = current.law.numbers.get(name)
        if terms is None or name not in before.law.numbers:
            return ()
        amounts = {
            holder: balance(current, name, holder) - amount + balance(before, name, holder)
            for holder, amount in self.amounts.items()
        }
        if any(clamped(terms, n) != n for n in amounts.values()):
            raise Refusal("game.too_late_to_void")
        return [BalancesSet(name, amounts)]


@dataclass(frozen=True)
class GameWon(Event, stored_as="GameWon"):
    public = True
    win: Win
    over: bool

    def apply(self, state: Game) -> Game:
        return replace(state, wins=(*state.wins, self.win), over=state.over or self.over)

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        if self.over or current.era != before.era:
            raise Refusal("game.too_late_to_void")
        return [WinCancelled(self.win)]


@dataclass(frozen=True)
class WinCancelled(Event, stored_as="WinCancelled"):
    public = True
    win: Win

    def apply(self, state: Game) -> Game:
        index = max((n for n, win in enumerate(state.wins) if win == self.win), default=None)
        if index is None:
            return state
        return replace(state, wins=state.wins[:index] + state.wins[index + 1 :])


def balance(state: Game, attribute: str, holder: str) -> int:
    return in_purse(state, state.law.numbers[attribute], holder)


def all_balances(state: Game) -> dict[str, dict[str, int]]:
    """The public ones."""
    numbers, secret = state.law.numbers.items(), state.law.glossary.secret
    return {name: balances_of(state, terms) for name, terms in numbers if name not in secret}


def secret_holdings(state: Game, player: str | None) -> list[Note]:
    """What one player holds in secret, or with no `player`, what the referee may see."""
    rows = [
        [name, shown(state, holder), balance(state, name, holder.name)]
        for name in sorted(state.law.glossary.secret)
        for holder in all_of_sort(state, state.law.numbers[name].held_by)
        if player is None or Holder("player", player) in as_sort(state, holder, "player")
    ]
    return [note("working.secret_holdings", holdings=rows)] if rows else []


def _purses(state: Game, terms: DefineAttribute, player: str) -> list[str]:
    return purses(state, Holder("player", player), terms)


def find_attribute(state: Game, written: str) -> DefineAttribute:
    name = " ".join(written.lower().split())
    if terms := state.law.glossary.number(name):
        return terms
    raise Refusal("law.unknown_attribute", name=written, near=near_names(name, state.law.numbers))


def _find_holder(state: Game, terms: DefineAttribute, written: str) -> str:
    """Where players have countries, either name stands for the other."""
    holders, board = list(balances_of(state, terms)), state.game_board()
    if board and terms.held_by in ("territory", "unit"):
        place = territory_of(find_place(board, written))
        return find_player(place if terms.held_by == "territory" else UNIT_PREFIX + place, holders)
    if not same_name(written, holders):
        for player in state.players():
            if same_name(written, [player, *state.countries(player)]):
                theirs = _purses(state, terms, player)
                if len(theirs) > 1:
                    raise Refusal("law.which_holder", name=terms.attribute, countries=theirs)
                return theirs[0]
    return find_player(written, holders)


def _check_range(terms: DefineAttribute, holder: str | None, amount: int) -> None:
    if clamped(terms, amount) != amount:
        raise Refusal(
            "law.out_of_range",
            name=terms.attribute,
            holder=holder,
            amount=amount,
            minimum=terms.minimum,
            maximum=terms.maximum,
        )


def _add(decision: Decision[G], terms: DefineAttribute, gains: Mapping[str, int]) -> None:
    """Gains and losses stop at the ends of the range."""
    state, name = decision.state, terms.attribute
    if any(gains.values()):
        amounts = {h: clamped(terms, balance(state, name, h) + gain) for h, gain in gains.items()}
        decision.record(BalancesSet(name, amounts))


def carry_out(decision: Decision[G], effect: AttributeEffect, rule: str | None) -> Note:
    if isinstance(effect, DefineAttribute):
        return _define(decision, effect, rule)
    terms = find_attribute(decision.state, effect.attribute)
    if isinstance(effect, RemoveAttribute):
        if terms.attribute not in decision.state.law.attributes:
            raise Refusal("working.defined_by_sentence", name=terms.attribute)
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
    standing = decision.state.law.numbers.get(name)
    kept = balances_of(decision.state, standing) if standing else {}
    decision.record(AttributeDefined(terms, rule))
    if kept:
        decision.record(BalancesSet(name, {h: clamped(terms, n) for h, n in kept.items()}))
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
        period="turn" if decision.state.has_countries else "nweek",
    )


def _set(decision: Decision[G], terms: DefineAttribute, effect: SetAttribute) -> Note:
    everyone = list(balances_of(decision.state, terms))
    holder = _find_holder(decision.state, terms, effect.holder) if effect.holder else None
    amounts = dict.fromkeys([holder] if holder else everyone, effect.amount)
    if effect.relative:
        _add(decision, terms, amounts)
    else:
        _check_range(terms, holder, effect.amount)
        decision.record(BalancesSet(terms.attribute, amounts))
    if terms.attribute in decision.state.law.glossary.secret:
        _tell_holders(decision, terms, amounts, note("working.secrets_changed", rule=None))
        return note("working.secret_set", name=terms.attribute)
    return note(
        "law.attribute_set",
        name=terms.attribute,
        holder=holder,
        amount=effect.amount,
        relative=effect.relative,
    )


def _tell_holders(
    decision: Decision[G], terms: DefineAttribute, changed: Collection[str], what: Note
) -> None:
    state = decision.state
    for player in state.players():
        if any(purse in changed and purse != "game" for purse in _purses(state, terms, player)):
            tell_privately(decision, player, what, secret_holdings(state, player))


def transfer(decision: Decision[G], action: Transfer) -> None:
    state, player = decision.state, decision.player()
    terms = find_attribute(state, action.attribute)
    name, own = terms.attribute, _purses(state, terms, player)
    if not terms.transferable or terms.held_by not in ("player", "country"):
        raise Refusal("law.not_transferable", name=name)
    if action.source is None and len(own) != 1:
        raise Refusal("law.which_purse", name=name, countries=own)
    source = find_player(action.source, own) if action.source else own[0]
    target = _find_holder(state, terms, action.to)
    if action.amount <= 0 or target == source:
        raise Refusal("law.empty_transfer")
    amounts = {
        source: balance(state, name, source) - action.amount,
        target: balance(state, name, target) + action.amount,
    }
    secret = name in state.law.glossary.secret
    if secret and any(clamped(terms, amount) != amount for amount in amounts.values()):
        raise Refusal("working.secret_out_of_range", name=name)
    for holder, amount in amounts.items():
        _check_range(terms, holder, amount)
    decision.record(BalancesSet(name, amounts))
    done = note("law.transferred", name=name, amount=action.amount, source=source, target=target)
    if secret:
        _tell_holders(decision, terms, [target], done)
        decision.say(done)
    else:
        decision.announce(done, urgent=False)


def declare_win(decision: Decision[G], winners: Iterable[str], why: Note) -> None:
    decision.record(GameWon(Win(tuple(winners), why), decision.state.win_ends_game()))


def check_for_win(decision: Decision[G]) -> None:
    """The most wins, once it is enough. If play goes on, everyone starts again."""
    state, name = decision.state, str(decision.state.setting("winning_attribute")).lower()
    if name == "none" or state.over:
        return
    evaluator = Evaluator(state, program_of(state).vocabulary)
    leading = evaluator.parties(leaders(name, state.number("winning_amount")), Bindings())
    if winners := [each for each in leading if may_win(state, each.name)]:
        why = note("law.won_by_attribute", name=name, amount=evaluator.held(winners[0], name))
        declare_win(decision, [winner.name for winner in winners], why)
        terms = state.law.numbers[name]
        if not decision.state.over:
            decision.record(
                BalancesSet(name, dict.fromkeys(balances_of(state, terms), terms.default))
            )
