"""Disowning and voiding: all that the message did is undone, and nothing else."""

from tests.table import LIST, REFEREE


def disown(table, who, receipt):
    return table.mail(who, "disown", reply_to=receipt).receipt(who)


def test_a_vote_disowned_during_builds_restores_the_one_sent_with_the_moves(dip):
    dip.rule("Set builds to home.")
    dip.order(Italy="Proposal: { Repeal rule 23. }")
    dip.deadline()
    dip.rule("Remove the unit in Par.")
    dip.order(France="P1: FOR")
    dip.deadline()
    assert dip.shown["phase"] == "adjustment"
    france = dip.player("France")
    disown(dip, france, dip.do(france, "P1: AGAINST").receipt(france))
    dip.deadline()
    assert dip.status(1) == "adopted"


def test_voiding_restores_an_order_that_undoing_a_rollback_brought_back(dip):
    dip.order(France="A Par - Bur")
    dip.rule("Roll back to turn 1.")
    dip.rule("Undo the rollback.")
    dip.rule(f"Void message {dip.order(France='A Par - Pic').one(REFEREE).reference}")
    dip.deadline()
    assert dip.unit("bur") == "France"


def test_a_newcomer_never_inherits_the_orders_of_a_namesake(dip):
    name, newcomer = dip.player("France"), "other@example.org"
    dip.order(France="A Par - Bur")
    dip.do(name, "I forfeit.")
    dip.do(newcomer, f"I join as {name}.")
    dip.rule(f"Replace France with {name}.")
    answer = disown(dip, newcomer, dip.do(newcomer, "A Par - Pic").receipt(newcomer))
    assert "undone" in answer and "Bur" not in answer


def test_disowning_a_revision_does_not_lift_a_veto(nomic):
    nomic.do("Moth", 'I propose "Out": { Repeal rule 3-2. }')
    receipt = nomic.do("Moth", 'I revise "Out": { Repeal rule 3-1. }').receipt("Moth")
    nomic.rule("Veto P1.")
    disown(nomic, "Moth", receipt)
    assert nomic.status(1) == "vetoed"


def test_voiding_an_attachment_leaves_the_proposal_on_the_ballot(nomic):
    nomic.do("Moth", 'I propose "Lamps": { Append to rule 3-3: { Lamps. } }')
    receipt = nomic.rule("Attach to P1: { Set quorum to 2. }").receipt(REFEREE)
    nomic.deadline()
    nomic.rule(f"Void message {receipt.reference}")
    nomic.do("Moth", "I vote FOR proposal 1.")
    nomic.deadline()
    assert (nomic.status(1), nomic.shown["settings"]["quorum"]) == ("adopted", 0)


def test_what_a_report_has_published_cannot_be_disowned(nomic):
    nomic.rule("Set points to on.\nSet the holder of Registrar to Moth.")
    receipts = [
        nomic.do("Moth", text).receipt("Moth")
        for text in ("I give 3 points to Quill.", "I resign.", 'I call for judgment: "I win."')
    ]
    nomic.deadline()
    nomic.deadline()
    before = nomic.shown
    assert all("has moved on" in disown(nomic, "Moth", receipt) for receipt in receipts)
    assert nomic.shown == before


def test_a_counted_vote_cannot_be_disowned_while_the_nweek_runs_on(nomic):
    nomic.rule("Set voting_ends to 10.")
    nomic.do("Moth", 'I propose "Out": { Repeal rule 3-2. }')
    nomic.deadline()
    receipt = nomic.do("Moth", "I vote FOR proposal 1.").receipt("Moth")
    nomic.deadline()
    sent = nomic.mail("Moth", "disown", reply_to=receipt)
    assert "has moved on" in sent.receipt("Moth") and not sent.to(LIST)


def test_joining_cannot_be_disowned_once_seated(dip):
    receipt = dip.do("Zinnia", "I join as Zinnia.").receipt("Zinnia")
    dip.rule("Replace France with Zinnia.")
    assert "has moved on" in disown(dip, "Zinnia", receipt)
    assert dip.view.players["Zinnia"] == ["France"]


def test_joining_cannot_be_disowned_by_the_holder_of_a_post(nomic):
    receipt = nomic.do("Wren", "I join as Wren.").receipt("Wren")
    nomic.rule("Set the holder of Oracle to Wren.")
    assert "has moved on" in disown(nomic, "Wren", receipt)
