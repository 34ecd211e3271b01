from tests.game.nomic.published import refusal
from tests.table import LIST


def test_a_nominee_stands_only_by_accepting(nomic):
    notice = nomic.do("Moth", "I nominate Quill and Tansy for Oracle.").to(LIST)
    assert any("Moth has nominated Quill for Oracle" in mail for mail in notice)
    assert nomic.state.candidates("Oracle") == ()
    assert "already been nominated" in refusal(nomic, "Tansy", "I nominate Quill for Oracle.")
    nomic.do("Quill", "I accept the nomination.")
    assert "already a Candidate" in refusal(nomic, "Tansy", "I nominate Quill for Oracle.")
    nomic.deadline()
    assert nomic.state.elections["Oracle"].candidates == ("Quill",)
    nomic.deadline()
    assert nomic.state.posts["Oracle"].holder == "Quill"


def test_who_declines_is_not_asked_again_that_nweek_but_may_stand(nomic):
    nomic.do("Moth", "I nominate Quill for Oracle.")
    assert "has declined" in nomic.do("Quill", "I decline the nomination.").receipt("Quill")
    assert "not to stand" in refusal(nomic, "Tansy", "I nominate Quill for Oracle.")
    nomic.do("Quill", "I stand for Oracle.")
    assert nomic.state.candidates("Oracle") == ("Quill",)


def test_an_answer_that_could_mean_two_posts_is_asked_about(nomic):
    nomic.do("Moth", "I nominate Quill for Oracle and Registrar.")
    for answer in ("accept", "decline"):
        assert "Oracle or Registrar" in refusal(nomic, "Quill", f"I {answer} the nomination.")


def test_a_nomination_needs_a_post_the_season_and_the_setting(nomic):
    assert "I nominate Quill for Rulekeeper" in refusal(nomic, "Moth", "I nominate Quill.")
    nomic.deadline()
    assert "before Voting" in refusal(nomic, "Moth", "I nominate Quill for Oracle.")
    nomic.rule("Set nominations to off.")
    assert "nominations" in refusal(nomic, "Moth", "I nominate Quill for Oracle.")


def test_a_disowned_nomination_is_gone(nomic):
    receipt = nomic.do("Moth", "I nominate Quill for Oracle.").receipt("Moth")
    nomic.rule(f"Void message {receipt.reference}.")
    assert "not a Candidate" in refusal(nomic, "Quill", "I decline the nomination for Oracle.")


def test_a_vacant_post_can_be_taken_once_a_setting_allows_it(nomic):
    assert "I stand for Oracle" in refusal(nomic, "Moth", "I take the vacant Post of Oracle.")
    nomic.adopt("Change the setting take_vacant_posts to on.")
    nomic.do("Moth", "I take the vacant Post of Oracle.")
    assert "Moth holds it" in refusal(nomic, "Quill", "I assume the Post of Oracle.")
    assert nomic.state.posts["Oracle"].holder == "Moth"
