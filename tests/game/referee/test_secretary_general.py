from datetime import timedelta

from bot.game.audit import audit, public_record
from tests.table import LIST, REFEREE


def test_a_veto_stops_a_proposal_and_is_posted_once(dip):
    dip.order(France='I propose "Out": { Repeal rule 23. }')
    dip.deadline()
    dip.order(France="P1: FOR")
    post = dip.rule("Veto P1: it breaks the game.\nClarification: centres are decorative.").one(
        LIST
    )
    assert "vetoed proposal 1" in post and "centres are decorative" in post
    assert "centres are decorative" not in dip.deadline().one(LIST)
    assert dip.status(1) == "vetoed" and "23" in dip.state.law.rulebook.rules


def test_acts_on_a_secret_submission_are_announced_without_it(dip):
    sent = dip.order(France='A Par - Bur\nI propose "Heron": { Repeal rule 23. }')
    italy = dip.order(Italy="A Rom - Tus").one(REFEREE)
    sent = dip.rule(
        f"Veto France's proposal.\nVoid message {italy.reference}.\n"
        "Act for Russia: { A War - Gal }"
    )
    assert not sent.to(LIST)
    assert "A War - Gal" in sent.one(dip.player("Russia"))
    assert "a proposal" in sent.one(dip.player("France"))
    report = dip.deadline().one(LIST)
    assert "vetoed a proposal before its publication" in report and "Heron" not in report
    assert [dip.unit(place) for place in ("bur", "tus", "gal")] == ["France", None, "Russia"]


def test_a_rollback_is_announced_and_can_be_undone(dip):
    dip.order(France="A Par - Bur")
    dip.adopt("Set support to on.")
    dip.order(France="A Bur - Bel")
    played, promised = dip.shown, dip.view.commitment
    sent = dip.rule("Roll back to turn 1.")
    assert "rolled the game back to the start of turn 1" in sent.one(LIST)
    assert "A Par H" in sent.one(dip.player("France"), "Turn 1")
    assert (dip.shown["turn"], dip.unit("par"), dip.shown["settings"]["support"]) == (
        1,
        "France",
        False,
    )
    assert len(dip.shown["rules"]) == 29 and dip.view.commitment != promised
    dip.rule("Undo the rollback.")
    assert dip.shown | {"deadline": None} == played | {"deadline": None}
    dip.deadline()
    assert dip.unit("bel") == "France"
    dip.rule("Roll back to turn 2.")
    assert (dip.unit("bur"), dip.status(1), len(dip.view.reports)) == ("France", "open", 1)


def test_moving_the_deadline_and_pausing(dip):
    first = dip.view.deadline
    assert "moved the deadline" in dip.rule("Extend the deadline by 2 days.").one(LIST)
    assert dip.view.deadline == first + timedelta(days=2)
    dip.rule("Pause.")
    dip.wait(days=30)
    dip.order(France="A Par - Bur")
    dip.rule("Resume.")
    assert dip.shown["turn"] == 1 and dip.view.deadline.time() == first.time()
    assert dip.view.deadline > dip.now + timedelta(days=8)


def test_only_the_named_turn_is_resolved(dip):
    dip.rule("Resolve turn 1.")
    assert "The game is in turn 2" in dip.mail(REFEREE, "Resolve turn 1.").receipt(REFEREE)
    assert dip.shown["turn"] == 2


def test_preview_and_who_is_missing_change_nothing(dip):
    dip.order(France="A Par - Bur")
    before = dip.state
    (answer,) = dip.rule("Preview.\nWho is missing?")
    assert "A Par - Bur succeeded" in answer
    assert f"France ({dip.player('France')}) is missing orders for" in answer
    assert dip.state == before


def test_a_report_waits_for_review(dip):
    dip.rule("Review reports before publishing.")
    dip.order(France="A Par - Bur")
    sent = dip.deadline()
    assert not sent.to(LIST) and "A Par - Bur" in sent.one(REFEREE, "review")
    assert dip.unit("par") == "France"
    assert "too late" in dip.mail(dip.player("Italy"), "Turn 1\nA Rom - Tus").receipt(
        dip.player("Italy")
    )
    dip.wait(days=20)
    dip.rule("Act for Italy: { A Ven - Pie }")
    assert dip.rule("Publish the report.").one(LIST, "move report")
    assert (dip.unit("bur"), dip.unit("pie"), dip.unit("tus")) == ("France", "Italy", None)


def test_decrees_change_the_board_and_the_rules(dip):
    sent = dip.rule(
        "Move the unit in Par to Bur.\nAdd a French navy in Nth.\nRemove the unit in Mun.\n"
        "Set the owner of Bel to France.\nDecree: { Append to rule 2: { They may nap. } }"
    )
    assert "is moved to" in sent.one(LIST) and "They may nap." in sent.one(LIST)
    assert [dip.unit(place) for place in ("par", "bur", "nth", "mun")] == [
        None,
        "France",
        "France",
        None,
    ]
    assert dip.shown["centres"]["bel"] == "France" and dip.text("2").endswith("They may nap.")


def test_a_dice_roll_can_be_checked(dip):
    promised = dip.view.commitment
    notice = dip.rule("Roll 2d6 for the weather.").one(LIST)
    assert promised in notice and dip.view.commitment in notice
    checked = audit(public_record(dip.state))
    assert (checked.draws, checked.problems) == (2, [])
