import hashlib
import hmac
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.game.audit import audit, public_record
from bot.game.nomic.election_methods import elect
from bot.game.nomic.state import Election
from tests.table import LIST, NAMES


@st.composite
def elections(draw):
    candidates = NAMES[: draw(st.integers(1, 6))]
    vote = st.lists(st.sampled_from(candidates), unique=True)
    return candidates, dict(enumerate(draw(st.lists(vote, max_size=12))))


@pytest.mark.parametrize("unlisted_below", [True, False])
@given(election=elections())
def test_the_count_agrees_with_a_pairwise_recount(election, unlisted_below):
    candidates, votes = election

    def prefers(vote, one, other):
        if one not in vote or one == other:
            return False
        return vote.index(one) < vote.index(other) if other in vote else unlisted_below

    recount = {
        one: sum(prefers(vote, one, other) for vote in votes.values() for other in candidates)
        for one in candidates
    }
    held = Election(
        "Oracle", "1.9", candidates, "", votes=votes, unlisted_rank_below=unlisted_below
    )
    assert elect(held, None).ranks == recount


@pytest.fixture
def contest(nomic):
    for name in ("Moth", "Quill", "Tansy"):
        nomic.do(name, "I stand for Oracle.")
    nomic.deadline()
    return nomic


def holder(table, post="Oracle"):
    return table.state.posts[post].holder


def test_the_result_shows_each_vote_the_sums_and_the_other_reading(contest):
    contest.do("Moth", "I vote for Oracle: Moth")
    contest.do("Quill", "I vote for Oracle: Quill > Moth")
    results = contest.deadline().one(LIST, "Results")
    (election,) = contest.shown["elections"]
    assert (election["ranks"], election["winner"]) == ({"Moth": 3, "Quill": 2, "Tansy": 0}, "Moth")
    assert holder(contest) == "Moth"
    assert "Quill Quill > Moth" in results
    assert "with unlisted_rank_below off, Quill would have won" in results


@pytest.mark.parametrize(
    "bad, why", [("Quill > Wren", "not a Candidate"), ("Quill > quill", "twice")]
)
def test_a_bad_vote_leaves_the_earlier_one_standing(contest, bad, why):
    contest.do("Moth", "I vote for Oracle: Tansy")
    assert why in contest.post("Moth", f"I vote for Oracle: {bad}").receipt("Moth")
    contest.deadline()
    assert holder(contest) == "Tansy"


def test_who_forfeits_is_struck_out_and_their_vote_dropped(contest):
    contest.do("Moth", "I vote for Oracle: Tansy > Quill > Moth")
    contest.do("Tansy", "I vote for Oracle: Moth")
    contest.do("Tansy", "I forfeit.")
    contest.deadline()
    assert contest.shown["elections"][0]["ranks"] == {"Moth": 0, "Quill": 1}


def test_anyone_can_repeat_the_draw_of_a_tie(contest):
    ballot = contest.sent.one(LIST, "Ballot")
    results = contest.deadline().one(LIST, "Results")
    (election,) = contest.view.results[0].elections
    secret = election.draw.secret
    assert secret in results and secret not in ballot
    assert hashlib.sha256(secret.encode()).hexdigest() in ballot
    number = int(hmac.new(secret.encode(), b"0:{}", "sha256").hexdigest(), 16) % 3
    assert holder(contest) == ["Moth", "Quill", "Tansy"][number]
    record = public_record(contest.state)
    assert audit(record).problems == []
    loser = next(name for name in election.candidates if name != election.winner)
    assert audit(replace(record, elections=(replace(election, winner=loser),))).problems


def test_candidatures_are_taken_only_through_rushnight(nomic):
    nomic.wait(days=7)
    assert nomic.shown["clock"] == {"nweek": 1, "nday": 8}
    nomic.do("Moth", "I stand for Registrar.")
    nomic.deadline()
    assert "Breakday through Rushnight" in nomic.post("Quill", "I stand for Registrar.").receipt(
        "Quill"
    )
    nomic.deadline()
    assert holder(nomic, "Registrar") == "Moth"
    nomic.deadline()
    assert nomic.view.elections == ()


def test_resigning_and_forfeiting_vacate(nomic):
    nomic.rule("Set the holder of Oracle to Moth.\nSet the holder of Registrar to Quill.")
    nomic.do("Moth", "I resign as Oracle.")
    nomic.do("Quill", "I forfeit.")
    assert [post["holder"] for post in nomic.shown["posts"]] == [None, None, None]


def test_a_proposal_creates_a_post_whose_term_ends(nomic):
    nomic.adopt(
        "Create a post called Lamplighter with a term of 1 nweek.\nAbolish the post of Registrar."
    )
    assert list(nomic.state.posts) == ["Rulekeeper", "Oracle", "Lamplighter"]
    nomic.do("Moth", "I stand for Lamplighter.")
    nomic.deadline(), nomic.deadline()
    assert holder(nomic, "Lamplighter") == "Moth"
    nomic.deadline()
    assert "Moth's term as Lamplighter has ended" in nomic.deadline().one(LIST, "Results")
    assert holder(nomic, "Lamplighter") is None


def test_a_setting_adopted_governs_only_the_next_election(nomic):
    nomic.do(
        "Moth",
        'I stand for Oracle.\nI propose "Strict": { Set unlisted_rank_below to off. }',
    )
    nomic.do("Quill", "I stand for Oracle.")
    nomic.deadline()
    nomic.do("Tansy", "I vote FOR proposal 1.\nI vote for Oracle: Quill")
    nomic.deadline()
    assert nomic.shown["elections"][0]["ranks"] == {"Moth": 0, "Quill": 1}
    assert nomic.shown["settings"]["unlisted_rank_below"] is False


@pytest.mark.parametrize(
    "decree, vote, winner",
    [
        ("election_ties to earliest", None, "Quill"),
        ("partial_rankings to off", "Moth > Quill", "Moth"),
    ],
)
def test_election_settings(nomic, decree, vote, winner):
    nomic.rule(f"Change the setting {decree}.")
    nomic.do("Quill", "I stand for Oracle.")
    nomic.do("Moth", "I stand for Oracle.")
    nomic.deadline()
    if vote:
        assert "must rank every" in nomic.post("Tansy", "I vote for Oracle: Quill").receipt("Tansy")
        nomic.do("Tansy", f"I vote for Oracle: {vote}")
    nomic.deadline()
    assert holder(nomic) == winner
    assert nomic.view.results[0].elections[0].draw is None
