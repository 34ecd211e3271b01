import pytest

from tests.shared import shared
from tests.table import LIST, REFEREE

NOBODY_ACTS = 'In rule 3-3, replace "The Administrator acts" with "Nobody acts".'


def propose(table, who, title, text):
    return table.do(who, f'I propose "{title}":\n{{\n{text}\n}}').receipt(who)


def vote(table, **votes):
    for who, text in votes.items():
        table.do(who, text)
    return table.deadline()


def test_an_adopted_proposal_rewrites_the_rule_and_keeps_its_history(nomic):
    receipt = propose(nomic, "Moth", "Idle", NOBODY_ACTS)
    assert "[-The Administrator-]{+Nobody+} acts" in receipt
    assert "The Administrator acts" in nomic.text("3-3")
    assert "Proposal 1/0: Idle (Moth)" in nomic.deadline().one(LIST, "Ballot")
    sent = vote(nomic, Moth="I vote FOR proposal 1.", Quill="1 AGAINST", Tansy="Proposal 1: yes")
    assert "ADOPTED, with 2 for, 1 against" in sent.one(LIST, "Results")
    assert "{+Nobody+}" in sent.one(LIST, "Rule changes")
    assert sent.one(LIST, "Nweek 2 opens")
    assert "Nobody acts for a vacant Post." in nomic.text("3-3")
    history = nomic.mail("Quill", "history of rule 3-3", trusted=False).receipt("Quill")
    assert "Revision 0, by the initial rules" in history
    assert "Revision 1, by proposal 1" in history


def test_a_tied_vote_rejects_and_the_latest_vote_counts(nomic):
    propose(nomic, "Moth", "Idle", NOBODY_ACTS)
    nomic.deadline()
    nomic.do("Quill", "I vote FOR proposal 1.")
    vote(nomic, Moth="I vote FOR proposal 1.", Quill="I vote AGAINST proposal 1.")
    assert nomic.status(1) == "rejected"
    assert "The Administrator acts" in nomic.text("3-3")


def test_answering_the_ballot_inline_is_a_vote(nomic):
    propose(nomic, "Moth", "Idle", NOBODY_ACTS)
    propose(nomic, "Moth", "No draws", "Repeal rule 3-2.")
    nomic.do("Moth", "I stand for Oracle.")
    nomic.do("Quill", "I stand for Oracle.")
    ballot = nomic.deadline().one(LIST, "Ballot")
    text = ballot.quoted()
    for line, answer in [
        ("Idle (Moth)", "FOR"),
        ("rule 3-2.", "No."),
        ("Moth, Quill", "Quill, Moth"),
    ]:
        text = text.replace(f"{line}\n", f"{line}\n\n{answer}\n\n")
    nomic.do("Tansy", text, reply_to=ballot)
    assert nomic.view.votes == {1: {"Tansy": "for"}, 2: {"Tansy": "against"}}
    assert nomic.view.elections[0].votes == {"Tansy": ("Quill", "Moth")}


@pytest.mark.parametrize(
    "reference", ['my proposal "Lamp Tax, take 3"', 'my proposal "Lamp Tx"', "proposal 1"]
)
def test_a_revision_finds_its_proposal(nomic, reference):
    propose(nomic, "Moth", "Lamp Tax", NOBODY_ACTS)
    nomic.do("Moth", f"I revise {reference}:\n{{ Repeal rule 3-2. }}")
    assert [(p["number"], p["revision"], p["text"]) for p in nomic.shown["proposals"]] == [
        (1, 1, "Repeal rule 3-2.")
    ]


def test_a_revision_of_another_players_proposal_is_filed_as_new(nomic):
    propose(nomic, "Moth", "Lamp Tax", NOBODY_ACTS)
    sent = nomic.do("Quill", 'I revise my proposal "Lamp Tax":\n{ Repeal rule 3-2. }')
    assert "filed as a new one" in sent.receipt("Quill")
    assert [(p["author"], p["revision"]) for p in nomic.shown["proposals"]] == [
        ("Moth", 0),
        ("Quill", 0),
    ]


def test_only_the_author_withdraws_and_only_before_voting(nomic):
    propose(nomic, "Moth", "One", NOBODY_ACTS)
    propose(nomic, "Moth", "Two", "Repeal rule 3-2.")
    assert "You have no pending proposal" in nomic.post("Quill", "I withdraw proposal 1.").receipt(
        "Quill"
    )
    nomic.do("Moth", "I withdraw proposal 1.")
    nomic.deadline()
    assert "being voted on" in nomic.post("Moth", "I withdraw proposal 2.").receipt("Moth")
    assert "waits for the next" in propose(nomic, "Moth", "Three", NOBODY_ACTS)
    assert [nomic.status(n) for n in (1, 2, 3)] == ["withdrawn", "open", "pending"]


def test_the_receipt_warns_of_a_clash_and_the_loser_goes_to_the_referee(nomic):
    propose(nomic, "Moth", "Idle", NOBODY_ACTS)
    second = f"Repeal rule 3-2.\n{NOBODY_ACTS.replace('Nobody', 'The Oracle')}"
    assert "proposal 1 touches the same text" in propose(nomic, "Quill", "Busy", second)
    assert "does not apply" in propose(nomic, "Tansy", "Lost", "Repeal rule 9-9.")
    nomic.deadline()
    sent = vote(nomic, Moth="I vote FOR all proposals.")
    assert "It has not taken effect" in sent.one(LIST, "Results")
    assert "Proposal 2 was adopted but has not taken effect" in sent.one(REFEREE, "to-do")
    assert "3-2" in nomic.state.law.rulebook.rules


def test_dependencies_and_conflicts(nomic):
    propose(nomic, "Moth", "A", "Append to rule 1-1: { A. }")
    propose(nomic, "Moth", "B", "Append to rule 1-2: { B. }\nThis conflicts with proposal 1.")
    propose(nomic, "Moth", "C", "Append to rule 1-3: { C. }\nThis depends on proposal 2.")
    propose(nomic, "Moth", "D", "Append to rule 2-1: { D. }\nThis conflicts with proposal 1.")
    nomic.deadline()
    sent = vote(nomic, Moth="I vote FOR all proposals.", Quill="1 FOR\n4 FOR")
    assert [nomic.status(n) for n in (1, 2, 3, 4)] == ["rejected", "adopted", "adopted", "adopted"]
    assert "It conflicts with proposal 4" in sent.one(LIST, "Results")


def test_a_proposal_falls_with_the_one_it_depends_on(nomic):
    propose(nomic, "Moth", "A", "Append to rule 1-1: { A. }")
    propose(nomic, "Moth", "B", "Append to rule 1-2: { B. }\nThis depends on proposal 1.")
    nomic.deadline()
    vote(nomic, Moth="1 AGAINST\n2 FOR")
    assert nomic.status(2) == "rejected"


def test_the_referee_carries_out_what_the_bot_cannot(nomic):
    nomic.rule("Set changes_beside_prose to off.")
    nomic.adopt("Repeal rule 3-2.\nPut an accent on the second word of rule 1-1.")
    assert "3-2" in nomic.state.law.rulebook.rules
    nomic.rule('Attach to P1: { In rule 1-1, replace "The game is" with "The gáme is". }')
    assert "3-2" not in nomic.state.law.rulebook.rules
    assert nomic.text("1-1").startswith("The gáme")
    assert not [task for task in nomic.state.tasks.values() if task.proposal == 1]


def test_the_real_election_amendment(nomic):
    subject, _, body = shared("real/amend-elections.txt").read_text().partition("\n")
    propose(nomic, "Moth", "more elections", "Repeal rule 3-2.")
    before = nomic.text("3-3")
    nomic.do("Moth", body.split("\n", 2)[2], subject=subject)
    nomic.deadline()
    vote(nomic, Moth="I vote FOR proposal 1.")
    assert [(p["title"], p["revision"], p["status"]) for p in nomic.shown["proposals"]] == [
        ("more elections", 1, "adopted")
    ]
    assert nomic.text("3-3") == before.rpartition("\n\n")[0]
    assert nomic.text("3-4").split() == body[body.index("{") + 1 : body.rindex("}")].split()


def test_what_the_to_do_list_advises_settles_a_proposal_that_does_not_apply(nomic):
    lamps = "Append to rule 3-2: { Lamps. }"
    for text in ("Give every player 3 gold.", "Repeal rule 3-2.", lamps, lamps):
        nomic.do("Moth", f"I propose: {{ {text} }}")
    nomic.deadline()
    nomic.do("Moth", "I vote FOR all proposals.")
    nomic.deadline()
    nomic.rule("Attach to P1: { Define the attribute gold. }\nMark P2 as text only.")
    assert "passed over" in nomic.rule("Mark P3 as text only.").one(LIST)
    nomic.rule("Attach to P4: { Set quorum to 2. }")
    assert nomic.view.balances["gold"]["Quill"] == 3 and nomic.shown["settings"]["quorum"] == 2
    assert nomic.state.tasks == {}
