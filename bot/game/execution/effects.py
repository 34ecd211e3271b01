"""Carrying out one provision's effects on a scratch copy of the game.

Who is affected, and by how much, is worked out from the game as it stood before the sentence.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any, assert_never

from bot.game.decision import Decision
from bot.game.effects import DefineAttribute
from bot.game.evaluator import holders
from bot.game.evaluator.evaluation import Bindings, Budget, Evaluator, Overrun, bounded
from bot.game.evaluator.holders import Holder, as_sort, clamped, place_of
from bot.game.evaluator.program import Linked, Program
from bot.game.execution import chance
from bot.game.execution.events import CardsDrawn, UnitsRuled
from bot.game.names import same_name
from bot.game.notes import Note, Refusal, note
from bot.game.shared.attributes import BalancesSet
from bot.game.shared.enacting.working_rules import StatesSet, with_state
from bot.game.shared.tasks import open_task
from bot.game.state import Game
from bot.game.working import tree

# Dice, announcements and requests to the referee, from one sentence at one moment.
MOST_NOTICES = 100
MOST_CARDS = 1000


class Performance:
    """`scratch` gathers the events that are kept as they are. Balances and states are gathered
    apart, so that the journal and the report get only what changed in all.
    """

    def __init__(self, decision: Decision[Any], program: Program, linked: Linked[Any]) -> None:
        self.scratch, self.program, self.linked = decision.trial(), program, linked
        self.budget = Budget()
        self.balances: dict[str, dict[str, int]] = {}
        self.purses: dict[tuple[str, str], Holder] = {}
        self.states: dict[tuple[Holder, int], tuple[tree.StateDefinition, str]] = {}
        self.destroyed: list[Holder] = []
        self.halted: list[Holder] = []
        self.strengths: dict[Holder, int] = {}
        self.added_strength: dict[Holder, int] = {}
        self.handed_over: dict[Holder, str] = {}
        # Those whom no notice may name, where the action is secret.
        self.unnamed: list[Holder] = []
        self.winners: list[str] = []
        self.post_holders: dict[str, str | None] = {}
        self.post_notes: list[Note] = []
        self.leaving: list[str] = []
        self._notices = 0
        self.evaluator = Evaluator(decision.state, program.vocabulary, self.budget)

    def changes(self, state: Game) -> list[BalancesSet | StatesSet]:
        """The events that bring the game up to what has been done so far."""
        states: dict[str, tuple[str, ...]] = {}
        for (holder, _), (defined, new) in self.states.items():
            had = states.get(holder.key, state.working.states.get(holder.key, ()))
            states[holder.key] = with_state(had, defined, new)
        balances = [BalancesSet(name, dict(held)) for name, held in self.balances.items()]
        return [*balances, StatesSet(states)] if states else [*balances]

    def for_the_moves(self) -> list[UnitsRuled]:
        def by_place(values: dict[Holder, int]) -> dict[str, int]:
            return {place_of(unit) or "": value for unit, value in values.items()}

        halted = tuple(place_of(unit) or "" for unit in self.halted)
        ruled = halted, by_place(self.strengths), by_place(self.added_strength)
        return [UnitsRuled(self.linked.rule, *ruled)] if any(ruled) else []

    def refresh_evaluator(self) -> None:
        state = self.scratch.state
        self.budget.spend(len(self.purses) + len(self.states))
        for event in self.changes(state):
            state = event.apply(state)
        self.evaluator = Evaluator(state, self.program.vocabulary, self.budget)

    def run(self, effects: Iterable[tree.Consequence], bound: Bindings) -> Bindings:
        """Returns the bindings with the last number rolled or moved."""
        for effect in effects:
            self.budget.spend()
            match effect:
                case tree.Doing():
                    bound = self._doing(effect, bound)
                case tree.Branch():
                    met = self.evaluator.holds(effect.condition, bound)
                    bound = self.run(effect.then if met else effect.otherwise, bound)
                case tree.DiceRoll():
                    self._count_notice()
                    named = not self.unnamed
                    total = chance.roll(self.scratch, self.linked, effect, bound.actor, named=named)
                    bound = bound._replace(rolled=total, latest=total)
                case tree.Announcement():
                    self._count_notice()
                    told = note("working.announced", rule=self.linked.rule, text=effect.text)
                    self.scratch.announce(told)
                case tree.RefereeRequest():
                    self._count_notice()
                    open_task(self.scratch, self._request(effect, bound))
                case tree.Afterwards():
                    self.refresh_evaluator()
                case tree.Stage():
                    pass
                case _:
                    assert_never(effect)
        return bound

    def _count_notice(self) -> None:
        self._notices += 1
        if self._notices > MOST_NOTICES:
            raise Overrun("notices", MOST_NOTICES)

    def _request(self, request: tree.RefereeRequest, bound: Bindings) -> Note:
        state = self.scratch.state
        actor, target = (who and holders.shown(state, who) for who in (bound.actor, bound.target))
        rule = self.linked.rule
        return note("working.asked", rule=rule, text=request.text, actor=actor, target=target)

    def _doing(self, doing: tree.Doing, bound: Bindings) -> Bindings:
        evaluator = self.evaluator
        subjects = evaluator.parties(doing.who, bound)
        if doing.condition:
            subjects = [s for s in subjects if evaluator.holds(doing.condition, bound.about(s))]
        moved = dict.fromkeys(subjects, bound.latest)
        for predicate in doing.predicates:
            each = [bound.about(subject)._replace(latest=n) for subject, n in moved.items()]
            if isinstance(predicate, tree.CardDraw):
                self._draw(predicate, each)
            elif isinstance(predicate, tree.Collection):
                moved = self._share_out(predicate, subjects, bound)
            else:
                moved = {s: self._do(predicate, s, b) for s, b in zip(subjects, each, strict=True)}
        moves = any(hasattr(p, "lot") or isinstance(p, tree.Collection) for p in doing.predicates)
        return bound._replace(latest=sum(moved.values())) if moves else bound

    def _do(self, predicate: tree.Predicate, subject: Holder, bound: Bindings) -> int:
        """Returns how much was really gained, lost or paid."""
        self.budget.spend()
        match predicate:
            case tree.Gain():
                return self.add(subject, predicate.lot.noun, self.size(predicate.lot, bound))
            case tree.Loss():
                return -self.add(subject, predicate.lot.noun, -self.size(predicate.lot, bound))
            case tree.Payment():
                noun, size = predicate.lot.noun, self.size(predicate.lot, bound)
                payees = self.evaluator.parties(predicate.to, bound)
                return sum(self._pay(subject, payee, noun, size) for payee in payees)
            case tree.Assignment():
                wanted = self.evaluator.amount(predicate.lot.amount, bound)
                terms = self.evaluator.terms_for(subject, predicate.lot.noun)
                return abs(self.add(subject, terms.attribute, wanted - self.has(subject, terms)))
            case tree.Becoming():
                self._become(subject, predicate.state)
            case tree.Appointment():
                post = same_name(predicate.post, self.scratch.state.post_holders())
                self.post_holders |= {post: subject.name} if post else {}
            case tree.Vacating():
                held = self.scratch.state.post_holders() | self.post_holders
                self.post_holders |= {post: None for post in held if held[post] == subject.name}
            case tree.Departure():
                self.leaving.append(subject.name)
            case tree.Winning():
                self.winners += [p.name for p in as_sort(self.scratch.state, subject, "player")]
            case tree.Destruction():
                self.destroyed.append(subject)
            case tree.ForcedHold():
                self.halted.append(subject)
            case tree.TurnStrength():
                amount = bounded(self.evaluator.amount(predicate.amount, bound))
                if predicate.added:
                    self.added_strength[subject] = self.added_strength.get(subject, 0) + amount
                else:
                    self.strengths[subject] = max(1, amount)
            case tree.Handover():
                for whom in self.evaluator.parties(predicate.to, bound):
                    for country in as_sort(self.scratch.state, whom, "country")[:1]:
                        self.handed_over[subject] = country.name
        return bound.latest

    def _share_out(
        self, taking: tree.Collection, subjects: list[Holder], bound: Bindings
    ) -> dict[Holder, int]:
        """Equally. What cannot be divided, or cannot be held, stays where it is."""
        (source,) = self.evaluator.parties(taking.source, bound)
        noun, moved = self.program.glossary.currency(taking.noun), {}
        held = max(0, self.has(source, self.evaluator.terms_for(source, None)))
        self.budget.spend(len(subjects))
        for subject in subjects:
            taken = -self.add(source, None, -(held // len(subjects)))
            moved[subject] = self.add(subject, noun, taken)
            self.add(source, None, taken - moved[subject])
        return moved

    def size(self, lot: tree.Lot, bound: Bindings) -> int:
        """A share of a debt is nothing, so that no loss is a gain."""
        return max(0, self.evaluator.amount(lot.amount, bound))

    def _in_purse(self, terms: DefineAttribute, purse: str) -> int:
        changed = self.balances.get(terms.attribute, {}).get(purse)
        return holders.in_purse(self.scratch.state, terms, purse) if changed is None else changed

    def has(self, holder: Holder, terms: DefineAttribute) -> int:
        purses = holders.purses(self.scratch.state, holder, terms)
        return sum(self._in_purse(terms, purse) for purse in purses)

    def add(self, holder: Holder, noun: str | None, amount: int) -> int:
        """As far as the range allows. A player's countries are taken in turn."""
        terms, left = self.evaluator.terms_for(holder, noun), amount
        for owner in as_sort(self.scratch.state, holder, terms.held_by):
            purse = "game" if owner.sort == "game" else owner.name
            had = self._in_purse(terms, purse)
            now = bounded(clamped(terms, had + left))
            if now != had:
                self.balances.setdefault(terms.attribute, {})[purse] = now
                self.purses[terms.attribute, purse] = owner
                left -= now - had
        return amount - left

    def _pay(self, payer: Holder, payee: Holder, noun: str | None, amount: int) -> int:
        self.budget.spend()
        paid = -self.add(payer, noun, -amount)
        self.add(payee, noun, paid)
        return paid

    def check_can_pay(self, payer: Holder, noun: str | None, amount: int) -> None:
        """Nobody can pay with a debt, even where the range allows one."""
        terms = self.evaluator.terms_for(payer, noun)
        purses = holders.purses(self.scratch.state, payer, terms)
        floor = max(0, terms.minimum or 0)
        means = sum(max(0, self._in_purse(terms, purse) - floor) for purse in purses)
        if means < amount:
            secret = terms.attribute in self.program.glossary.secret
            raise Refusal(
                "working.cannot_pay",
                rule=self.linked.rule,
                noun=terms.attribute,
                amount=None if secret else amount,
                held=None if secret else means,
            )

    def charge(self, cost: tree.Cost, bound: Bindings) -> None:
        """In full, or raises a Refusal. With nobody to receive it, it is paid even so."""
        assert bound.actor is not None
        noun, size = cost.lot.noun, self.size(cost.lot, bound)
        payees = self.evaluator.parties(cost.to, bound) if cost.to else []
        due = size * max(1, len(payees))
        self.check_can_pay(bound.actor, noun, due)
        self.add(bound.actor, noun, -due)
        for payee in payees:
            self.add(payee, noun, size)

    def _become(self, subject: Holder, written: str) -> None:
        found = holders.find_state(self.program.glossary, subject, written)
        assert found is not None
        for holder in as_sort(self.scratch.state, subject, found[0].sort):
            self.states[holder, id(found[0])] = found

    def _draw(self, predicate: tree.CardDraw, each: list[Bindings]) -> None:
        drawers: list[Holder] = []
        for bound in each:
            count = max(0, self.evaluator.amount(predicate.count, bound))
            if len(drawers) + count > MOST_CARDS:
                raise Overrun("cards", MOST_CARDS)
            drawers += [bound.subject] * count if bound.subject else []
        if drawers:
            self._count_notice()
            self.budget.spend(len(drawers) * len(self.program.glossary.deck))
            glossary = self.program.glossary
            cards = chance.deal(self.scratch, self.linked, glossary, drawers, self.unnamed)
            for drawer, card in zip(drawers, cards, strict=False):
                self.add(drawer, card, 1)
            self.scratch.record(CardsDrawn(dict(Counter(cards))))
