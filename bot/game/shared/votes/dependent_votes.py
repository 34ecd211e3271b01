"""Working out endorsements and conditional votes. The count and the audit both call this.

Three kinds of question wait on each other: how a player votes, what a proposal's votes add up to,
and whether it is adopted. Each is answered after those that it waits on. The votes in a circle
all abstain together, so the order of players and proposals never matters.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from bot.game.actions import Choice
from bot.game.actions.ballots import Endorsement, VoteCondition, VoteValue
from bot.game.records import Basis, DependentVote, Tally, VoteWorking
from bot.game.shared.votes.circles import components
from bot.game.shared.votes.voting import counted


@dataclass(frozen=True)
class Poll:
    """One ballot. Each of `cast` has its terms and its votes as cast, and is not yet counted.

    `adopted` answers for any proposal, given the tallies that bear on it. None is undecided.
    """

    cast: Mapping[int, Tally]
    bearing_on: Callable[[int], set[int]]
    adopted: Callable[[int, Mapping[int, Tally]], bool | None]


class _Question(NamedTuple):
    about: Literal["vote", "count", "adoption"]
    number: int
    player: str = ""


def count_poll(poll: Poll) -> dict[int, Tally]:
    return _Resolver(poll).run()


class _Resolver:
    def __init__(self, poll: Poll) -> None:
        self.poll = poll
        self.votes = {number: dict(tally.votes) for number, tally in poll.cast.items()}
        self.workings: dict[int, dict[str, VoteWorking]] = {number: {} for number in poll.cast}
        self.tallies: dict[int, Tally] = {}
        self.adopted: dict[int, bool | None] = {}
        self.unanswered: set[_Question] = set()
        for number, tally in poll.cast.items():
            self.unanswered.add(_Question("count", number))
            for player, vote in tally.dependent.items():
                self.unanswered.add(_Question("vote", number, player))
                if vote.condition:
                    subject = _subject(vote.condition, number)
                    self.unanswered |= {subject} if subject.about == "adoption" else set()

    def run(self) -> dict[int, Tally]:
        groups = [sorted(self.unanswered)]
        while groups:
            group = [question for question in groups.pop() if question in self.unanswered]
            waits = {q: [w for w in self._waits_on(q) if w in self.unanswered] for q in group}
            # An answer can make a wait needless, so a group is split again when its turn comes.
            parts = components(waits)
            if len(parts) != 1:
                groups += reversed(parts)
            elif not waits[group[0]]:
                self._answer(group[0])
            else:
                for question in group:
                    if question.about == "vote":
                        self._record(question, "abstain", "circle")
                groups.append(group)
        return {number: self.tallies[number] for number in self.poll.cast}

    def _waits_on(self, question: _Question) -> list[_Question]:
        number = question.number
        if question.about == "count":
            return [_Question("vote", number, name) for name in self.poll.cast[number].dependent]
        if question.about == "adoption":
            return [_Question("count", each) for each in self._deciding(number)]
        vote = self.poll.cast[number].dependent[question.player]
        values: list[VoteValue | None] = [vote.then]
        waits = []
        if vote.condition:
            waits.append(_subject(vote.condition, number))
            if waits[0] in self.unanswered:
                values.append(vote.otherwise)
            else:
                values = [_branch(vote, self._is_met(vote.condition, number))]
        endorsed = (value.endorse for value in values if isinstance(value, Endorsement))
        return waits + [_Question("vote", number, name) for name in endorsed]

    def _deciding(self, number: int) -> list[int]:
        """Those whose counts decide this proposal. Nothing can save one that lost its own."""
        found = [number] if number in self.poll.cast else []
        seen = set(found)
        for each in found:
            if each not in self.tallies or self.tallies[each].passed:
                found += sorted(self.poll.bearing_on(each) - seen)
                seen |= self.poll.bearing_on(each)
        return found

    def _answer(self, question: _Question) -> None:
        number = question.number
        if question.about == "vote":
            self._work_out(question)
        elif question.about == "adoption":
            deciding = {each: self.tallies[each] for each in self._deciding(number)}
            self.adopted[number] = self.poll.adopted(number, deciding)
        else:
            cast, votes = self.poll.cast[number], self.votes[number]
            in_order = {name: votes[name] for name in cast.weights if name in votes}
            workings = {name: self.workings[number][name] for name in cast.dependent}
            self.tallies[number] = counted(replace(cast, votes=in_order, workings=workings))
        self.unanswered.discard(question)

    def _is_met(self, condition: VoteCondition, number: int) -> bool | None:
        """None if it cannot be settled."""
        _, about, player = _subject(condition, number)
        if not player:
            holds = self.adopted[about]
        elif about in self.poll.cast and player in self.poll.cast[about].weights:
            holds = self.votes[about].get(player) == condition.vote
        else:
            holds = None
        return None if holds is None else holds != condition.negated

    def _work_out(self, question: _Question) -> None:
        cast = self.poll.cast[question.number]
        vote = cast.dependent[question.player]
        met = self._is_met(vote.condition, question.number) if vote.condition else True
        value = _branch(vote, met)
        if value is None:
            self._record(question, "abstain", "unsettled")
        elif not isinstance(value, Endorsement):
            self._record(question, value, "stated", met)
        elif choice := self.votes[question.number].get(value.endorse):
            self._record(question, choice, "followed", met)
        else:
            why: Basis = "silent" if value.endorse in cast.weights else "no_voter"
            self._record(question, "abstain", why, met)

    def _record(
        self, question: _Question, choice: Choice, why: Basis, met: bool | None = None
    ) -> None:
        _, number, player = question
        self.votes[number][player] = choice
        self.workings[number][player] = VoteWorking(choice, why, met)
        self.unanswered.discard(question)


def _subject(condition: VoteCondition, number: int) -> _Question:
    about = int(condition.proposal or number)
    if condition.player:
        return _Question("vote", about, condition.player)
    return _Question("adoption", about)


def _branch(vote: DependentVote, met: bool | None) -> VoteValue | None:
    return None if met is None else vote.then if met else vote.otherwise
