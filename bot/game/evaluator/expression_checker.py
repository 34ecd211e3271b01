"""Whether a party, an amount or a condition names only what is defined, and of a sort that fits.

Nothing is evaluated. A holder here stands for its whole sort, except that the game's numbers and
states keep their names. Faults quote the author's own words.
"""

from dataclasses import dataclass, field
from typing import assert_never

from bot.game.effects import DefineAttribute
from bot.game.evaluator.holders import Holder, find_state, stands_for
from bot.game.evaluator.vocabulary import PostHolder, Vocabulary
from bot.game.names import near_names
from bot.game.notes import Note, Refusal
from bot.game.working import tree

PLAYER, COUNTRY = Holder("player", ""), Holder("country", "")
# The roles that a part of a sentence may use, by name.
Roles = dict[str, Holder]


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


def about(roles: Roles, subject: Holder) -> Roles:
    pronouns = {} if subject.sort == "game" else {"they": subject, "it": subject}
    return roles | pronouns | {"subject": subject}


def _cannot(holder: Holder, verb: str) -> Refusal:
    return Refusal("working.cannot", who=holder.name or holder.sort, verb=verb)


class ExpressionChecker:
    """Each method raises a Refusal for the first fault, and notes the rest in `result`."""

    def __init__(self, vocabulary: Vocabulary, periods: set[str]) -> None:
        self.vocabulary, self.glossary = vocabulary, vocabulary.glossary
        self.periods = periods
        self.result = CheckResult()
        self.has_number = self.has_roll = self.has_named_number = False
        # How much of a secret number was really moved depends on how much was held.
        self.secret_moved: list[str] = []

    def _sort(self, sort: tree.Sort) -> Holder:
        if sort not in ("player", "game") and self.vocabulary.board is None:
            raise Refusal("working.not_in_this_game", word=sort)
        return Holder(sort, "")

    def _only_without_a_board(self, word: str) -> None:
        if self.vocabulary.board:
            raise Refusal("working.not_in_this_game", word=word)

    def _period(self, period: tree.Period) -> None:
        if period not in self.periods:
            raise Refusal("working.not_in_this_game", word=period)

    def _person(self, holder: Holder, verb: str) -> None:
        if not stands_for("player", holder.sort):
            raise _cannot(holder, verb)

    def _unit(self, holder: Holder, verb: str) -> None:
        if holder.sort != "unit":
            raise _cannot(holder, verb)

    def _on_the_map(self, holder: Holder, verb: str) -> None:
        if holder.sort != "territory":
            self._unit(holder, verb)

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

    def _party(self, party: tree.Party, roles: Roles) -> Holder:
        match party:
            case tree.Role("owner"):
                if any(holder.sort == "unit" for holder in roles.values()):
                    return COUNTRY
                raise Refusal("working.no_such_role", role="owner")
            case tree.Role("it") if "they" not in roles:
                return self._party(tree.SUBJECT, roles)
            case tree.Role():
                if party.name not in roles:
                    written = "it" if party == tree.SUBJECT else party.name
                    raise Refusal("working.no_such_role", role=written)
                self.result.uses_author |= party.name == "author"
                return roles[party.name]
            case tree.Mentioned():
                if "recipient" in roles and party.sort != "unit":
                    raise Refusal("working.no_such_role", role="unclear")
                holders = [roles[name] for name in ("target", "actor", "they") if name in roles]
                if any(stands_for(holder.sort, party.sort) for holder in holders):
                    return self._sort(party.sort)
                raise Refusal("working.no_such_role", role=party.sort)
            case tree.Named():
                meant = self.vocabulary.meant_by(party.name)
                if meant is None:
                    raise self._unknown_name(party.name)
                if isinstance(meant, PostHolder):
                    return PLAYER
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
                        self._condition(tree.InState(word), about(roles, member))
                self._condition(party.condition, about(roles, member))
                return member
            case _:
                assert_never(party)

    def _amount(self, amount: tree.Amount, roles: Roles) -> None:
        match amount:
            case tree.Constant():
                pass
            case tree.Holding():
                self._read_from(self._party(amount.who, roles), amount.noun)
            case tree.Headcount():
                self._party(amount.group, roles)
            case tree.VoteCount():
                if "author" not in roles:
                    raise Refusal("working.no_such_role", role="proposal")
            case tree.PostsHeld():
                self._only_without_a_board("Posts")
                self._person(self._party(amount.who, roles), "hold a Post")
            case tree.PeriodNumber():
                self._period(amount.period)
            case tree.Share() | tree.Deduction():
                self._amount(amount.amount, roles)
            case tree.Product():
                self._amount(amount.left, roles)
                self._amount(amount.right, roles)
            case tree.Total():
                for part in amount.parts:
                    self._amount(part, roles)
            case tree.ThatMany():
                if not (self.has_number or self.has_named_number):
                    raise Refusal("working.no_such_role", role="number")
                self.result.secrets_read += [] if self.has_named_number else self.secret_moved
            case tree.Rolled():
                if not self.has_roll:
                    raise Refusal("working.no_such_role", role="roll")
            case _:
                assert_never(amount)

    def _condition(self, condition: tree.Condition | None, roles: Roles) -> None:
        match condition:
            case None:
                pass
            case tree.Comparison():
                self._amount(condition.left, roles)
                self._amount(condition.right, roles)
            case tree.Extreme():
                subject = self._party(tree.SUBJECT, roles)
                if subject.sort == "game":
                    raise _cannot(subject, "have the most")
                self._read_from(subject, condition.noun)
            case tree.InState():
                subject = self._party(tree.SUBJECT, roles)
                if not (subject.sort == "unit" and self.vocabulary.unit_adjective(condition.state)):
                    self._state(subject, condition.state)
            case tree.NextTo():
                for party in (tree.SUBJECT, condition.party):
                    self._on_the_map(self._party(party, roles), "be next to anything")
            case tree.OwnedBy():
                self._on_the_map(self._party(tree.SUBJECT, roles), "be owned")
                if (owner := self._party(condition.party, roles)).sort != "unit":
                    self._person(owner, "own anything")
            case tree.Voted():
                self._person(self._party(tree.SUBJECT, roles), "vote")
                self.result.uses_votes = True
                if condition.choice:
                    self._amount(tree.VoteCount(condition.choice), roles)
            case tree.Proposed():
                self._person(self._party(tree.SUBJECT, roles), "propose")
                self.result.uses_author = True
            case tree.Among():
                self._party(condition.party, roles)
            case tree.Located():
                subject, place = (self._party(p, roles) for p in (tree.SUBJECT, condition.place))
                if (subject.sort, place.sort) != ("unit", "territory"):
                    raise _cannot(subject, f"be in a {place.sort}")
            case tree.About():
                self._condition(
                    condition.condition, about(roles, self._party(condition.who, roles))
                )
            case tree.AllOf() | tree.AnyOf():
                for part in condition.parts:
                    self._condition(part, roles)
            case tree.Negation():
                self._condition(condition.condition, roles)
            case _:
                assert_never(condition)
