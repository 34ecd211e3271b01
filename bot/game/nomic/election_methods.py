"""The five ways to count an Election. The count and the audit both call `elect`."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import permutations, product

from bot.game.nomic.state import Election, RunoffRound
from bot.game.records import Draw
from bot.game.shared.draws import draw

# The methods in which the order of a whole Vote matters.
RANKED = ("borda", "instant_runoff", "schulze")


class _TieBreaker:
    """All of an Election's ties share one draw, and each takes its next number.

    With no secret, a tie favours whoever stood first.
    """

    def __init__(self, election: Election, secret: str | None) -> None:
        self._election, self._secret = election, secret
        self.draw: Draw | None = None

    def pick(self, tied: Sequence[str], *, loser: bool = False) -> str | None:
        if len(tied) < 2 or self._secret is None:
            in_order = [name for name in self._election.candidates if name in tied]
            return in_order[-1 if loser else 0] if in_order else None
        data = json.dumps(self._election.votes, sort_keys=True, separators=(",", ":"))
        self.draw = draw(self._secret, data, [*(self.draw.sides if self.draw else ()), len(tied)])
        return sorted(tied)[self.draw.numbers[-1]]


# An Election with its workings filled in, and the Candidates who lead it.
_Counted = tuple[Election, tuple[str, ...]]


def _with_score(totals: Mapping[str, int], score: int) -> tuple[str, ...]:
    return tuple(sorted(name for name, total in totals.items() if total == score))


def _scored(election: Election, totals: dict[str, int]) -> _Counted:
    return replace(election, ranks=totals), _with_score(totals, max(totals.values(), default=0))


def _borda(election: Election, ties: _TieBreaker) -> _Counted:
    """In each Vote, a Candidate gets one rank for each Candidate below, and none if unlisted."""
    totals = dict.fromkeys(election.candidates, 0)
    for vote in election.votes.values():
        ranked = len(election.candidates if election.unlisted_rank_below else vote)
        for place, candidate in enumerate(vote, 1):
            totals[candidate] += ranked - place
    return _scored(election, totals)


def _first_choices(election: Election, running: Sequence[str]) -> dict[str, int]:
    totals = dict.fromkeys(running, 0)
    for vote in election.votes.values():
        if first := next((name for name in vote if name in totals), None):
            totals[first] += 1
    return totals


def _plurality(election: Election, ties: _TieBreaker) -> _Counted:
    return _scored(election, _first_choices(election, election.candidates))


def _approval(election: Election, ties: _TieBreaker) -> _Counted:
    votes = election.votes.values()
    return _scored(election, {name: sum(name in v for v in votes) for name in election.candidates})


def _instant_runoff(election: Election, ties: _TieBreaker) -> _Counted:
    """The last goes out, until one has most of the Votes that still name a Candidate."""
    rounds: list[RunoffRound] = []
    totals = _first_choices(election, election.candidates)
    while 0 < 2 * max(totals.values(), default=0) <= sum(totals.values()):
        fewest = min(totals.values())
        last = _with_score(totals, fewest)
        # Those with no Votes pass none on, so the order in which they go cannot matter.
        if fewest == 0 or len(last) == 1:
            rounds.append(RunoffRound(totals, last))
        else:
            rounds.append(RunoffRound(totals, (str(ties.pick(last, loser=True)),), last))
        totals = _first_choices(election, [name for name in totals if name not in rounds[-1].out])
    election = replace(election, rounds=(*rounds, RunoffRound(totals)))
    return _scored(election, dict.fromkeys(election.candidates, 0) | totals)


def _schulze(election: Election, ties: _TieBreaker) -> _Counted:
    """A link is as strong as its winning votes. The score is how many others a Candidate beats."""
    names = election.candidates
    prefer = {one: {other: 0 for other in names if other != one} for one in names}
    for vote in election.votes.values():
        unlisted = [name for name in names if name not in vote and election.unlisted_rank_below]
        for place, one in enumerate(vote, 1):
            for other in (*vote[place:], *unlisted):
                prefer[one][other] += 1
    paths = {
        one: {other: votes if votes > prefer[other][one] else 0 for other, votes in row.items()}
        for one, row in prefer.items()
    }
    for via, (one, other) in product(names, permutations(names, 2)):
        if via not in (one, other):
            paths[one][other] = max(paths[one][other], min(paths[one][via], paths[via][other]))
    beats = {one: [o for o in paths[one] if paths[one][o] > paths[o][one]] for one in names}
    unbeaten = set(names).difference(*beats.values())
    ranks = {one: len(beaten) for one, beaten in beats.items()}
    return replace(election, ranks=ranks, pairwise=prefer, paths=paths), tuple(sorted(unbeaten))


METHODS: dict[str, Callable[[Election, _TieBreaker], _Counted]] = {
    "borda": _borda,
    "instant_runoff": _instant_runoff,
    "plurality": _plurality,
    "approval": _approval,
    "schulze": _schulze,
}


def elect(election: Election, tie_secret: str | None) -> Election:
    """The result that follows from its Candidates, Votes, method and `unlisted_rank_below`."""
    method, ties = METHODS[election.method], _TieBreaker(election, tie_secret)
    result, leaders = method(election, ties)
    other_reading = replace(election, unlisted_rank_below=not election.unlisted_rank_below)
    _, otherwise = method(other_reading, _TieBreaker(election, tie_secret))
    winner = ties.pick(leaders)
    return replace(
        result,
        winner=winner,
        tied=leaders if len(leaders) > 1 else (),
        draw=ties.draw,
        other_leaders=otherwise if otherwise != leaders else (),
    )
