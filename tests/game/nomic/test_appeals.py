"""A call for judgment goes to another judge, by mail."""

import pytest

from bot.game.audit import audit, public_record
from tests.table import LIST, REFEREE


@pytest.fixture
def game(nomic):
    nomic.do("Umber", "I join as Umber.")
    nomic.rule("Set the holder of Oracle to Quill.")
    nomic.do("Moth", 'I call for judgment: "Rule 3-3 lets me win."')
    return nomic


def judgment(game):
    return game.state.judgments[1]


def test_an_appeal_goes_to_someone_with_no_part_in_it_and_is_final(game):
    assert "nothing to appeal" in game.post("Tansy", "I appeal Judgment 1.").receipt("Tansy")
    game.do("Quill", "I answer Judgment 1 TRUE.")
    notice = game.do("Tansy", "I appeal Judgment 1 because it misreads the rule.").one(LIST)
    assert "it misreads the rule" in notice and "is now Umber" in notice
    assert (judgment(game).answer, judgment(game).appealed.answer) == (None, "TRUE")
    assert "REFUSED" in game.post("Quill", "I answer Judgment 1 TRUE.").receipt("Quill")
    game.do("Umber", "I answer Judgment 1 FALSE.")
    assert "final" in game.post("Moth", "I appeal Judgment 1.").receipt("Moth")
    shown = game.shown["judgments"][0]
    assert (shown["judge"], shown["answer"], shown["appealed_by"]) == ("Umber", "FALSE", "Tansy")
    checked = audit(public_record(game.state))
    assert (checked.draws, checked.problems) == (1, [])


def test_the_time_for_an_appeal_runs_out(game):
    game.do("Quill", "I answer Judgment 1 TRUE.")
    game.rule("Set the clock to nweek 3, nday 1.")
    assert "or the next" in game.post("Moth", "I appeal CFJ 1.").receipt("Moth")


def test_a_disowned_appeal_restores_the_answer(game):
    game.do("Quill", "I answer Judgment 1 TRUE.")
    receipt = game.post("Moth", "I appeal the judgment.").receipt("Moth")
    assert judgment(game).answer is None
    game.mail("Moth", "disown", trusted=False, reply_to=receipt)
    assert (judgment(game).judge, judgment(game).answer) == ("Quill", "TRUE")


def test_judges_step_aside_until_only_the_administrator_is_left(game):
    assert "REFUSED" in game.post("Moth", "I recuse myself from Judgment 1.").receipt("Moth")
    judges = []
    while judge := judgment(game).judge:
        judges.append(judge)
        game.do(judge, "I recuse myself from Judgment 1.")
    assert sorted(judges) == ["Quill", "Tansy", "Umber"]
    game.rule("I answer Judgment 1 FALSE.")
    assert audit(public_record(game.state)).problems == []


def test_the_referee_reassigns(game):
    assert "REFUSED" in game.post("Tansy", "Reassign Judgment 1 to Tansy.").receipt("Tansy")
    assert "its caller" in game.mail(REFEREE, "Reassign Judgment 1 to Moth.").receipt(REFEREE)
    game.rule("Reassign Judgment 1 to Tansy.")
    assert judgment(game).judge == "Tansy"
    game.rule("Reassign Judgment 1.")
    assert judgment(game).judge == "Umber"


def test_both_can_be_voted_out(game):
    game.adopt("Change the setting appeals to off.\nChange the setting recusals to off.")
    assert "which is off" in game.post("Quill", "I recuse myself.").receipt("Quill")
    game.do("Quill", "I answer Judgment 1 TRUE.")
    assert "which is off" in game.post("Moth", "I appeal Judgment 1.").receipt("Moth")
