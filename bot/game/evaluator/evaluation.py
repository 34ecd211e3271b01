"""Working out parties, amounts and conditions from one state of the game, within a budget."""

import operator
from typing import NamedTuple, assert_never

from bot.game.board.pieces import territory_of
from bot.game.effects import DefineAttribute
from bot.game.evaluator import holders
from bot.game.evaluator.holders import Holder, as_sort
from bot.game.evaluator.vocabulary import PostHolder, Vocabulary
from bot.game.records import Ballot, Proposal
from bot.game.state import Game
from bot.game.working import tree

# A step is one part of a sentence, worked out for one holder.
STEPS_FOR_A_SENTENCE = 100_000
# No amount goes beyond this, however often a rule doubles it.
LARGEST = 10**18

_OPERATORS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    ">=": operator.ge,
    ">": operator.gt,
}


class Overrun(Exception):
    """A stated limit has been passed. `limit` says which."""

    def __init__(self, limit: str, most: int) -> None:
        super().__init__(limit, most)
        self.limit, self.most = limit, most


class Budget:
    def __init__(self) -> None:
        self.spent = 0

    def spend(self, steps: int = 1) -> None:
        self.spent += steps
        if self.spent > STEPS_FOR_A_SENTENCE:
            raise Overrun("sentence", STEPS_FOR_A_SENTENCE)


class Bindings(NamedTuple):
    """What the roles stand for. `number` is the one that the actor named."""

    subject: Holder | None = None
    they: Holder | None = None
    actor: Holder | None = None
    target: Holder | None = None
    author: Holder | None = None
    number: int | None = None
    latest: int = 0
    rolled: int = 0
    recipient: Holder | None = None
    proposal: Proposal | None = None

    def about(self, subject: Holder) -> "Bindings":
        return Bindings(subject, self.they if subject.sort == "game" else subject, *self[2:])


def acting(actor: Holder, target: Holder | None = None, number: int | None = None) -> Bindings:
    return Bindings(actor=actor, target=target, number=number).about(actor)


def bounded(amount: int) -> int:
    return max(-LARGEST, min(amount, LARGEST))


class Evaluator:
    """For provisions that the checker has passed."""

    def __init__(self, state: Game, vocabulary: Vocabulary, budget: Budget | None = None) -> None:
        self.state, self.vocabulary, self.glossary = state, vocabulary, vocabulary.glossary
        self.budget = budget or Budget()
        # Kept so that "each player with the most" costs no more than "each player".
        self._members: dict[tuple[object, ...], list[Holder]] = {}
        self._extremes: dict[tuple[object, ...], int] = {}
        self._voters: set[str] | None = None
        self._proposers: set[str] | None = None

    def parties(self, party: tree.Party, bound: Bindings) -> list[Holder]:
        """None where a Post is vacant, or an author has left."""
        self.budget.spend()
        match party:
            case tree.Role():
                return self._role(party.name, bound)
            case tree.Mentioned():
                roles = [role for role in (bound.target, bound.actor, bound.they) if role]
                fitting = [role for role in roles if role.sort == party.sort]
                fitting += [role for role in roles if holders.stands_for(role.sort, party.sort)]
                return as_sort(self.state, fitting[0], party.sort) if fitting else []
            case tree.Named():
                return self._named(party.name)
            case tree.Group():
                members = self._group(party, bound)
                if party.other and bound.they:
                    self.budget.spend(len(members) // 20)
                    left_out = as_sort(self.state, bound.they, party.sort)
                    return [member for member in members if member not in left_out]
                return members
            case _:
                assert_never(party)

    def _role(self, name: tree.RoleName, bound: Bindings) -> list[Holder]:
        if name == "owner":
            units = [role for role in (bound.they, bound.target, bound.actor) if role and role.unit]
            return as_sort(self.state, units[0], "country") if units else []
        holder = bound.they or bound.subject if name == "it" else getattr(bound, name)
        return [holder] if holder else []

    def _named(self, name: str) -> list[Holder]:
        meant = self.vocabulary.meant_by(name)
        if isinstance(meant, PostHolder):
            holder = self.state.post_holders().get(meant.post)
            return [Holder("player", holder)] if holder else []
        if meant and meant.sort in ("player", "country"):
            return [meant] if meant in holders.all_of_sort(self.state, meant.sort) else []
        return [meant] if meant else []

    def _group(self, group: tree.Group, bound: Bindings) -> list[Holder]:
        key = (id(group), *bound[2:-1], id(bound.proposal))
        if key not in self._members:
            everyone = holders.all_of_sort(self.state, group.sort)
            self.budget.spend(len(everyone))
            self._members[key] = [each for each in everyone if self._fits(group, each, bound)]
        return self._members[key]

    def _fits(self, group: tree.Group, holder: Holder, bound: Bindings) -> bool:
        if group.unit_type:
            kind, states = self.vocabulary.unit_kinds.described(group.unit_type) or ("", [])
            if not (holder.unit and holder.unit.type == kind):
                return False
            if not all(self.holds(tree.InState(word), bound.about(holder)) for word in states):
                return False
        return group.condition is None or self.holds(group.condition, bound.about(holder))

    def as_member(self, party: tree.Party, holder: Holder, bound: Bindings) -> list[Holder]:
        """The holder, or those that it stands for, so far as they are of the party."""
        if not isinstance(party, tree.Group):
            named = self.parties(party, bound)
            return [each for each in named if each in as_sort(self.state, holder, each.sort)]
        left_out = as_sort(self.state, bound.they, party.sort) if party.other and bound.they else []
        candidates = as_sort(self.state, holder, party.sort)
        return [
            each for each in candidates if each not in left_out and self._fits(party, each, bound)
        ]

    def terms_for(self, holder: Holder, noun: str | None) -> DefineAttribute:
        terms = self.glossary.number(holder.name if holder.sort == "game" else noun or "")
        assert terms is not None
        return terms

    def held(self, holder: Holder, noun: str | None) -> int:
        self.budget.spend()
        state = self.state
        numbers = self.glossary.numbers_called(holder.name if holder.sort == "game" else noun or "")
        if numbers:
            return sum(
                holders.in_purse(state, terms, purse)
                for terms in numbers
                for purse in holders.purses(state, holder, terms)
            )
        counted, position = self.vocabulary.board_count(noun or ""), state.board_position()
        powers = [country.name for country in as_sort(state, holder, "country")]
        if counted == "centre":
            return sum(owner in powers for owner in position.owners.values())
        return sum(u.power in powers and counted in ("unit", u.type) for u in position.units)

    def amount(self, amount: tree.Amount, bound: Bindings) -> int:
        self.budget.spend()
        match amount:
            case tree.Constant():
                return amount.value
            case tree.Holding():
                return sum(self.held(each, amount.noun) for each in self.parties(amount.who, bound))
            case tree.Headcount():
                return len(self.parties(amount.group, bound))
            case tree.VoteCount():
                tally = bound.proposal.tally if bound.proposal else None
                assert tally is not None
                return tally.in_favour if amount.choice == "for" else tally.against
            case tree.PostsHeld():
                names = {each.name for each in self.parties(amount.who, bound)}
                return sum(holder in names for holder in self.state.post_holders().values())
            case tree.PeriodNumber():
                return self.state.calendar()[amount.period]
            case tree.Deduction():
                return -self.amount(amount.amount, bound)
            case tree.Share():
                return self.amount(amount.amount, bound) * amount.numerator // amount.denominator
            case tree.Product():
                return self.amount(amount.left, bound) * self.amount(amount.right, bound)
            case tree.Total():
                return sum(self.amount(part, bound) for part in amount.parts)
            case tree.ThatMany():
                return bound.latest if bound.number is None else bound.number
            case tree.Rolled():
                return bound.rolled
            case _:
                assert_never(amount)

    def holds(self, condition: tree.Condition | None, bound: Bindings) -> bool:
        self.budget.spend()
        match condition:
            case None:
                return True
            case tree.Comparison():
                left, right = (self.amount(n, bound) for n in (condition.left, condition.right))
                return bool(_OPERATORS[condition.operator](left, right))
            case tree.About():
                subjects = self.parties(condition.who, bound)
                tests = (self.holds(condition.condition, bound.about(each)) for each in subjects)
                return bool(subjects) and all(tests) if condition.every else any(tests)
            case tree.AllOf():
                return all(self.holds(part, bound) for part in condition.parts)
            case tree.AnyOf():
                return any(self.holds(part, bound) for part in condition.parts)
            case tree.Negation():
                return not self.holds(condition.condition, bound)
            case tree.NextTo() | tree.OwnedBy():
                return self._is_placed(condition, bound)
            case _:
                assert bound.subject is not None
                return self._is_true_of(bound.subject, condition, bound)

    def _is_placed(self, test: tree.NextTo | tree.OwnedBy, bound: Bindings) -> bool:
        state, subject, board = self.state, bound.subject, self.vocabulary.board
        assert subject and board
        others = self.parties(test.party, bound)
        self.budget.spend(len(others))
        here = holders.place_of(subject) or ""
        if isinstance(test, tree.NextTo):
            return any(holders.place_of(each) in board.neighbours[here] for each in others)
        owner = subject.unit.power if subject.unit else state.board_position().owners.get(here)
        return any(c.name == owner for each in others for c in as_sort(state, each, "country"))

    def _is_true_of(
        self,
        subject: Holder,
        test: tree.Extreme | tree.InState | tree.Voted | tree.Proposed | tree.Among | tree.Located,
        bound: Bindings,
    ) -> bool:
        state = self.state
        match test:
            case tree.Extreme():
                held = self.held(subject, test.noun)
                return held == self._extreme(subject.sort, test) and (held != 0 or not test.most)
            case tree.InState():
                found = holders.find_state(self.glossary, subject, test.state)
                if found is None:
                    assert subject.unit is not None
                    meant = self.vocabulary.unit_adjective(test.state)
                    return meant in (subject.unit.type, subject.unit.power)
                defined, wanted = found
                bearers = as_sort(state, subject, defined.sort)
                return any(holders.state_of(state, each, defined) == wanted for each in bearers)
            case tree.Voted(choice) if choice and bound.proposal:
                # A tally leaves secret votes out, but they are still on file.
                tally, cast = bound.proposal.tally, Ballot(bound.proposal.number, choice)
                return any(
                    tally.votes.get(player.name) == choice
                    if tally and tally.votes
                    else cast in state.filed(player.name, Ballot)
                    for player in as_sort(state, subject, "player")
                )
            case tree.Voted():
                self._voters = state.voters() if self._voters is None else self._voters
                return any(p.name in self._voters for p in as_sort(state, subject, "player"))
            case tree.Proposed():
                self._proposers = state.proposers() if self._proposers is None else self._proposers
                return any(p.name in self._proposers for p in as_sort(state, subject, "player"))
            case tree.Among():
                return bool(self.as_member(test.party, subject, bound))
            case tree.Located():
                assert subject.unit is not None
                here = Holder("territory", territory_of(subject.unit.at))
                return bool(self.as_member(test.place, here, bound))
            case _:
                assert_never(test)

    def _extreme(self, sort: tree.Sort, test: tree.Extreme) -> int:
        if (sort, test) not in self._extremes:
            held = [self.held(each, test.noun) for each in holders.all_of_sort(self.state, sort)]
            self._extremes[sort, test] = (max if test.most else min)(held, default=0)
        return self._extremes[sort, test]
