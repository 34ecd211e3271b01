"""Each method against votelib, an independent library, and then played by mail."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from votelib import convert
from votelib.component.rankscore import Borda
from votelib.evaluate.condorcet import Schulze
from votelib.evaluate.core import Tie, get_n_best
from votelib.evaluate.sequential import TransferableVoteSelector

from bot.game.nomic.election_methods import elect
from bot.game.nomic.state import Election
from tests.game.nomic.published import everywhere, refusal, verify
from tests.table import LIST, NAMES, Table

ELECTIONS = 1000


def random_elections(method):
    """Each with its ballots as votelib takes them. Its candidates are objects, not strings."""
    chance = random.Random(method)
    for _ in range(ELECTIONS):
        names = tuple(NAMES[: chance.randint(2, 6)])
        lengths = [
            len(names),
            *(chance.randint(1, len(names)) for _ in range(chance.randint(0, 24))),
        ]
        votes = {f"Voter {n}": tuple(chance.sample(names, k)) for n, k in enumerate(lengths)}
        ballots = Counter(tuple(map(NAMES.index, vote)) for vote in votes.values())
        yield Election("Oracle", "1.9", names, "", votes=votes, method=method), ballots


def named(totals):
    return {NAMES[index]: total for index, total in totals.items() if index is not None and total}


def nonzero(totals):
    return {name: total for name, total in totals.items() if total}


def approvals(ballots):
    sets = Counter(frozenset(ballot) for ballot in ballots.elements())
    return convert.ApprovalToSimpleVotes().convert(sets)


@pytest.mark.parametrize(
    ("method", "scores"),
    [
        ("borda", convert.RankedToPositionalVotes(Borda(base=0)).convert),
        ("plurality", convert.RankedToFirstPreference().convert),
        ("approval", approvals),
    ],
)
def test_scores_and_leaders_agree_with_votelib(method, scores):
    for election, ballots in random_elections(method):
        ours, theirs = elect(election, "secret"), scores(ballots)
        assert nonzero(ours.ranks) == named(theirs)
        (best,) = get_n_best(theirs, 1)
        leaders = {NAMES[index] for index in (best if isinstance(best, Tie) else [best])}
        assert set(ours.tied or [ours.winner]) == leaders
        assert ours.winner in leaders


@pytest.mark.parametrize("unlisted_below", [True, False])
def test_schulze_agrees_with_votelib(unlisted_below):
    for election, ballots in random_elections("schulze"):
        ours = elect(replace(election, unlisted_rank_below=unlisted_below), "secret")
        pairs = convert.RankedToCondorcetVotes(unlisted_below).convert(ballots)
        for table, theirs in ((ours.pairwise, pairs), (ours.paths, Schulze.widest_paths(pairs))):
            cells = {(a, b): n for a, row in table.items() for b, n in row.items() if n}
            assert cells == {(NAMES[a], NAMES[b]): n for (a, b), n in theirs.items() if n}
        assert all(
            n >= ours.paths[other][ours.winner] for other, n in ours.paths[ours.winner].items()
        )
        if not ours.tied:
            assert [NAMES.index(ours.winner)] == Schulze().evaluate(pairs)


class KeepAllBut:
    """votelib will not break a tie for last. This gives it our draw, and only among those tied."""

    def __init__(self, election):
        self.drawn = {frozenset(r.tied): r.out[0] for r in election.rounds if r.tied}

    def evaluate(self, totals):
        last = [index for index, total in totals.items() if total == min(totals.values())]
        out = self.drawn.get(frozenset(NAMES[index] for index in last), NAMES[last[0]])
        assert NAMES.index(out) in last
        return [index for index in totals if NAMES[index] != out]


def test_instant_runoff_agrees_with_votelib():
    drawn = 0
    for election, ballots in random_elections("instant_runoff"):
        ours = elect(election, "secret")
        runoff = TransferableVoteSelector(quota_function=None, retainer=KeepAllBut(ours))
        assert [NAMES.index(ours.winner)] == runoff.evaluate(ballots, 1)
        drawn += bool(ours.draw)
    assert 0 < drawn < ELECTIONS


# Plurality, instant runoff and Schulze each give these another winner.
VOTES = ["Moth > Tansy"] * 4 + ["Quill > Tansy"] * 3 + ["Tansy > Quill"] * 2


@pytest.fixture
def crowd(tmp_path):
    with Table(tmp_path, "nomic") as table:
        table.join(9)
        for name in NAMES[:3]:
            table.do(name, "I stand for Oracle.")
        yield table


def held(table, votes):
    table.deadline()
    for name, vote in zip(NAMES, votes, strict=False):
        table.do(name, f"I vote for Oracle: {vote}")
    results = table.deadline().one(LIST, "Results")
    assert verify(table).exit_code == 0
    return results


@pytest.mark.parametrize(
    ("method", "winner", "told"),
    [
        ("borda", "Tansy", ["one point", "Points", "opened in nweek 1, nday 9"]),
        ("plurality", "Moth", ["first name on it"]),
        ("approval", "Tansy", ["Approvals", "Approves of", "Moth, Tansy"]),
        ("instant runoff", "Quill", ["Tansy goes out", "ound 2"]),
        ("schulze", "Tansy", ["Voters who prefer", "The strongest path"]),
    ],
)
def test_each_method_is_played_explained_and_verified(crowd, method, winner, told):
    crowd.rule(f"Change the setting election_method to {method}.")
    results = held(crowd, VOTES)
    assert crowd.state.posts["Oracle"].holder == winner
    assert crowd.shown["elections"][0]["method"] == method.replace(" ", "_")
    for shown in everywhere(crowd, results, "elections.html"):
        assert [words for words in told if words not in shown] == []
    assert (
        "winner does not follow"
        in verify(crowd, (f'"winner": "{winner}"', '"winner": "Wren"')).output
    )
    assert (
        "do not follow" in verify(crowd, ('"Moth": ["Moth", "Tansy"]', '"Moth": ["Quill"]')).output
    )


def test_every_tie_of_a_runoff_takes_the_next_number_of_one_draw(crowd):
    crowd.rule("Change the setting election_method to instant_runoff.")
    results = held(crowd, ["Moth", "Quill", "Tansy"])
    (election,) = crowd.view.results[0].elections
    left = ["Moth", "Quill", "Tansy"]
    assert [r.out for r in election.rounds[:2]] == [(left.pop(n),) for n in election.draw.numbers]
    assert [election.winner] == left
    assert "Moth, Quill and Tansy tie for last" in results
    assert verify(crowd, (election.draw.secret, "0" * 64)).exit_code == 1


@pytest.mark.parametrize(
    ("ties", "told"), [("draw", "The tie was drawn"), ("earliest", "Moth stood")]
)
def test_the_results_say_who_tied(crowd, ties, told):
    crowd.rule(f"Set election_method to schulze.\nSet election_ties to {ties}.")
    for shown in everywhere(crowd, held(crowd, ["Moth", "Quill"]), "elections.html"):
        assert f"Moth and Quill tie. {told}" in shown


def test_a_runoff_tie_may_favour_whoever_stood_first(crowd):
    crowd.rule("Set election_method to instant_runoff.\nSet election_ties to earliest.")
    assert "Tansy goes out, having stood last" in held(crowd, ["Moth", "Quill", "Tansy"])
    assert crowd.state.posts["Oracle"].holder == "Moth"


@pytest.mark.parametrize("method", ["instant_runoff", "plurality", "approval", "schulze"])
def test_with_no_votes_or_no_candidates(method):
    election = Election("Oracle", "1.9", ("Moth", "Quill"), "", method=method)
    assert elect(election, "secret").draw.sides == (2,)
    assert elect(replace(election, candidates=("Moth",)), "secret").winner == "Moth"
    assert elect(replace(election, candidates=()), "secret").winner is None


def test_approval_has_its_own_words_and_needs_no_full_list(crowd):
    crowd.rule("Set election_method to approval.\nSet partial_rankings to off.")
    assert "every Candidate you approve of" in crowd.deadline().one(LIST, "Ballot")
    text = "I approve of Quill and Moth for Oracle."
    assert "you approve of Quill and Moth" in crowd.do("Wren", text).receipt("Wren")
    crowd.rule("Set election_method to borda.")
    assert "not by approval" in refusal(crowd, "Wren", text)


@pytest.mark.parametrize(
    "text",
    [
        "Append to rule 3-4: { The count is by instant runoff. }",
        "Create a rule: { Elections go to a runoff, in the Australian manner. }",
        "From now on Elections use instant runoff.",
    ],
)
def test_a_result_under_a_rule_with_an_open_task_says_so(nomic, text):
    assert "Caution" not in nomic.adopt(text).one(LIST, "Results")
    nomic.do("Moth", "I stand for Oracle.")
    for shown in everywhere(nomic, held(nomic, ["Moth"]), "elections.html"):
        assert "Caution: Elections were counted by Borda count" in shown
    nomic.rule("\n".join(f"Close task {number}." for number in nomic.state.tasks))
    nomic.do("Moth", "I stand for Oracle.")
    assert "Caution" not in held(nomic, ["Moth"])


def test_so_does_the_count_of_proposals(nomic):
    nomic.adopt("Append to rule 2-3: { It takes two thirds. }")
    results = nomic.adopt("Repeal rule 3-2.").one(LIST, "Results")
    for shown in everywhere(nomic, results, "results/2.html"):
        assert "Caution: proposals were counted by the settings as they stand" in shown
        assert "rule 2-3" in shown
