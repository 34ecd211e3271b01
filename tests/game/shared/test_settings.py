"""Each setting does what docs/settings.md says. The rest are tested beside their mechanics."""

from datetime import timedelta

from tests.table import LIST


def refusal(table, who, text):
    receipt = table.post(who, text).receipt(who)
    assert "REFUSED" in receipt, receipt
    return receipt


def test_ndays_change_at_their_hour_and_go_by_their_names(nomic):
    nomic.rule("Set nday_hour to 6.\nChange the setting nday_names to Dawn, Noon, Dusk.")
    nomic.wait(days=2)
    assert nomic.state.clock.ends.hour == 6
    nomic.rule("Set the clock to Noon.")
    assert "Today is Noon, nday 2 of nweek 1" in nomic.mail("Moth", "status").receipt("Moth")


def test_a_game_closed_to_newcomers(nomic):
    nomic.rule("Set open_to_newcomers to off.")
    assert "open_to_newcomers" in refusal(nomic, "Wren", "I join as Wren.")


def test_a_limit_on_proposals_holds_for_each_ballot(nomic):
    nomic.rule("Set proposals_per_nweek to 1.")
    nomic.do("Moth", 'I propose "One": { Repeal rule 3-2. }')
    refusal(nomic, "Moth", 'I propose "Two": { Repeal rule 3-1. }')
    nomic.deadline()
    nomic.do("Moth", 'I propose "Two": { Repeal rule 3-1. }')
    assert (nomic.status(1), nomic.status(2)) == ("open", "pending")


def test_a_late_proposal_opens_at_once_and_a_first_vote_stands(nomic):
    nomic.rule("Set late_proposals to open.\nSet vote_changes to off.")
    nomic.deadline()
    nomic.do("Moth", 'I propose "Late": { Repeal rule 3-2. }\nI vote FOR proposal 1.')
    refusal(nomic, "Moth", "I vote AGAINST proposal 1.")
    nomic.deadline()
    assert nomic.status(1) == "adopted"


def test_who_may_stand_and_when(nomic):
    nomic.rule("Set candidatures_open to 3.\nSet elect_held_posts to off.")
    nomic.rule("Set the holder of Oracle to Quill.")
    assert "from Mulberry" in refusal(nomic, "Moth", "I stand for Registrar.")
    nomic.wait(days=2)
    assert "is held" in refusal(nomic, "Moth", "I stand for Oracle.")
    nomic.do("Moth", "I stand for Registrar.")


def test_a_sole_candidate_may_need_a_vote(nomic):
    nomic.rule("Set sole_candidate_wins to off.")
    nomic.do("Moth", "I stand for Oracle.\nI stand for Registrar.")
    nomic.deadline()
    nomic.do("Quill", "I vote for Oracle: Moth")
    nomic.deadline()
    assert [nomic.state.posts[post].holder for post in ("Oracle", "Registrar")] == ["Moth", None]


def test_elections_may_follow_the_proposals(nomic):
    nomic.rule("Set elections_first to off.")
    nomic.do("Quill", "I stand for Oracle.")
    nomic.adopt("Set the holder of Oracle to Tansy.")
    assert nomic.state.posts["Oracle"].holder == "Quill"


def test_another_post_judges(nomic):
    nomic.rule("Set judge_post to Registrar.\nSet the holder of Registrar to Tansy.")
    nomic.do("Moth", 'I call for judgment: "Lamps are players."')
    assert (nomic.state.judgments[1].judge, nomic.state.judgments[1].draw) == ("Tansy", None)


def test_the_rates_of_points(nomic):
    nomic.rule("Set points to on.\nSet points_for_voting to 2.\nSet points_for_adoption to 7.")
    nomic.adopt("Repeal rule 3-2.")
    assert nomic.view.balances["points"] == {"Moth": 9, "Quill": 2, "Tansy": 2}


def test_a_majority_transmutes_once_the_threshold_is_lowered(dip):
    dip.adopt("Transmute rule 8.")
    dip.adopt("Set transmutation_threshold to majority.")
    dip.order(France="Proposal: { Transmute rule 9. }")
    dip.deadline()
    dip.order(France="P3: FOR")
    dip.deadline()
    assert dip.state.law.rulebook.rules["9"].mutable


def test_the_length_of_a_short_phase(dip):
    dip.rule("Set phase_length to 3 days.\nSet builds to home.\nRemove the unit in Par.")
    first = dip.view.deadline
    assert "France may build 1" in dip.deadline().one(LIST)
    assert dip.view.deadline == first + timedelta(days=3)
