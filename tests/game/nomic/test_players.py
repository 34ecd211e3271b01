import pytest

from bot.game.audit import audit, public_record
from tests.table import LIST, REFEREE


@pytest.mark.parametrize(
    "name", ["the Administrator", "all", "MOTH", "Móth", "Mоth", "M0th", "QuiII", "Oracle"]
)
def test_a_name_that_poses_is_refused(nomic, name):
    receipt = nomic.post("new@example.org", f'I join as "{name}".').receipt("new@example.org")
    assert "Join under another name" in receipt
    assert len(nomic.shown["players"]) == 3


def test_with_no_name_the_from_name_serves(nomic):
    nomic.post("Wren Lark <wren@example.org>", "I join the game.")
    assert "Wren Lark" in nomic.view.players


def test_a_stranger_is_told_how_to_join(nomic):
    assert "I join as NAME" in nomic.post("Wren", "I stand for Oracle.").receipt("Wren")


def test_an_action_sent_privately_does_not_count(nomic):
    assert "only on the list" in nomic.mail("Moth", "I stand for Oracle.").receipt("Moth")
    assert nomic.view.candidates["Oracle"] == ()


def test_one_bad_line_does_not_spoil_the_others(nomic):
    receipt = nomic.post("Moth", "I vote FOR proposal 7.\nI stand for Oracle.").receipt("Moth")
    assert "REFUSED (line 1)" in receipt and "DONE (line 2)" in receipt
    assert nomic.view.candidates["Oracle"] == ("Moth",)


def test_the_oracle_judges_and_the_answer_stands_beside_the_rule(nomic):
    nomic.rule("Set the holder of Oracle to Quill.")
    sent = nomic.do("Moth", 'I call for judgment: "Rule 3-3 lets me hold two Posts."')
    assert "The judge is Quill" in sent.one(LIST)
    assert "No call" in nomic.post("Tansy", "I answer Judgment 1 FALSE.").receipt("Tansy")
    assert "Quill answers TRUE" in nomic.do("Quill", "I answer Judgment 1 TRUE.").one(LIST)
    assert "Judgment 1 found" in nomic.mail("Tansy", "rule 3-3").receipt("Tansy")
    assert "Judgment 1 found" not in nomic.mail("Tansy", "rule 3-4").receipt("Tansy")


def test_another_player_is_drawn_when_the_oracle_calls(nomic):
    nomic.rule("Set the holder of Oracle to Moth.")
    promised = nomic.view.commitment
    nomic.do("Moth", 'I call for judgment: "Lamps are players."')
    (judgment,) = nomic.view.judgments
    assert judgment.judge in ("Quill", "Tansy")
    assert judgment.draw.commitment == promised != nomic.view.commitment
    checked = audit(public_record(nomic.state))
    assert (checked.draws, checked.problems) == (1, [])


def test_points_are_voted_in_earned_and_win(nomic):
    nomic.adopt("Change the setting points to on.")
    assert nomic.view.balances == {"points": {"Moth": 0, "Quill": 0, "Tansy": 0}}
    nomic.adopt(
        "Change the setting winning_attribute to points.\nChange the setting winning_amount to 10."
    )
    assert nomic.view.balances == {"points": {"Moth": 6, "Quill": 1, "Tansy": 1}}
    results = nomic.adopt("Repeal rule 3-2.").one(LIST, "Results")
    assert "Moth wins. The win came with 12 points." in results
    assert not nomic.state.over and nomic.view.balances["points"]["Moth"] == 0


def test_an_attribute_is_paid_transferred_and_weighs_votes(nomic):
    nomic.adopt(
        "Define an attribute gold with range 0 to 20, default 3 and income 1.\n"
        "Change the setting vote_weight to gold."
    )
    nomic.do("Quill", "I give 3 gold to Moth.")
    assert "with -1 gold" in nomic.post("Quill", "I give 1 gold to Moth.").receipt("Quill")
    nomic.do("Moth", 'I propose "Out": { Repeal rule 3-2. }')
    nomic.deadline()
    for who, vote in [("Moth", "FOR"), ("Quill", "AGAINST"), ("Tansy", "AGAINST")]:
        nomic.do(who, f"I vote {vote} proposal 2.")
    assert "ADOPTED, with 6 for, 3 against" in nomic.deadline().one(LIST, "Results")
    assert nomic.view.balances == {"gold": {"Moth": 7, "Quill": 1, "Tansy": 4}}
    assert "would not exist" in nomic.mail(REFEREE, "Abolish the attribute gold.").receipt(REFEREE)
    assert audit(public_record(nomic.state)).problems == []


def test_a_proposal_declares_winners(nomic):
    nomic.adopt("Declare Moth and Quill the winners.")
    assert nomic.shown["winners"] == ["Moth", "Quill"]


@pytest.mark.parametrize(
    "decree, votes, status",
    [
        ("quorum to 2", ["FOR"], "rejected"),
        ("quorum to 2", ["FOR", "ABSTAIN"], "adopted"),
        ("threshold to 3/4", ["FOR", "FOR", "AGAINST"], "rejected"),
        ("threshold to 2/3", ["FOR", "FOR", "AGAINST"], "adopted"),
        ("threshold to unanimous", ["FOR", "FOR"], "rejected"),
    ],
)
def test_thresholds_and_quorum(nomic, decree, votes, status):
    nomic.rule(f"Change the setting {decree}.")
    nomic.do("Moth", 'I propose "Out": { Repeal rule 3-2. }')
    nomic.deadline()
    for who, vote in zip(nomic.view.players, votes, strict=False):
        nomic.do(who, f"Proposal 1: {vote}")
    nomic.deadline()
    assert nomic.status(1) == status


def test_one_proposal_can_turn_points_on_and_give_some(nomic):
    nomic.adopt("Give Quill 3 points.\nChange the setting points to on.")
    assert nomic.view.balances["points"]["Quill"] == 3


def test_the_referee_acts_for_a_player_in_public_but_keeps_addresses_private(nomic):
    assert "Candidate for Oracle" in nomic.rule("Act for Moth: { I stand for Oracle. }").one(LIST)
    assert nomic.view.candidates["Oracle"] == ("Moth",)
    nomic.rule("Act for Moth: { Change my address to new@example.org }")
    assert nomic.state.people["Moth"].addresses == ("new@example.org",)
    assert "new@example.org" not in repr(nomic.view)
