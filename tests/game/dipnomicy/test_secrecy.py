import logging

import pytest

from bot.game.audit import public_record
from tests.table import LIST, Table

PROPOSALS = ["Repeal rule 23.", "Create a rule: { Herons fly. }", "Set support to on."]


def play(folder, authors, voters):
    with Table(folder, "dipnomicy") as table:
        table.start()
        for author, text in zip(authors, PROPOSALS, strict=True):
            table.do(author, f"Proposal: {{ {text} }}")
        table.deadline()
        for voter, vote in zip(voters, ["FOR", "FOR", "AGAINST"], strict=True):
            table.do(voter, f"I vote {vote} all.")
        table.deadline()
        return [mail.raw for mail in table.sent.to(LIST)], table.view, public_record(table.state)


def test_who_proposed_and_who_voted_how_leaves_no_public_trace(tmp_path):
    one = play(tmp_path / "one", ["Moth", "Quill", "Tansy"], ["Moth", "Quill", "Wren"])
    other = play(tmp_path / "other", ["Wren", "Moth", "Umber"], ["Yarrow", "Wren", "Moth"])
    assert [p.status for p in one[1].proposals.values()] == ["adopted"] * 3
    assert one == other


def test_nothing_public_or_logged_shows_an_order_before_its_turn_resolves(dip, caplog):
    caplog.set_level(logging.DEBUG)
    view, record, posts = dip.view, public_record(dip.state), len(dip.sent.to(LIST))
    dip.order(France='A Par - Gascony\nI propose "Heron": { Repeal rule 23. }')
    dip.mail(dip.player("Italy"), "A Rom - Tuscany", trusted=False)
    dip.wait(days=6, hours=12)
    assert (dip.view, public_record(dip.state), len(dip.sent.to(LIST))) == (view, record, posts)
    assert caplog.text and not any(word in caplog.text for word in ("Gas", "Tus", "Heron"))
    others = [mail for mail in dip.sent if "A Par - Gas" in mail]
    assert {mail.to.partition("@")[0] for mail in others} == {
        dip.player("France").lower(),
        "referee",
    }


@pytest.mark.parametrize(
    "slip",
    ["Thanks, {name}", "Write to {address} about it.", "A Par - Bur", "P1: FOR", "Yours, France"],
)
def test_a_proposal_that_would_give_its_author_away_is_queried(dip, slip):
    name = dip.player("France")
    slip = slip.format(name=name, address=f"{name.lower()}@example.org")
    receipt = dip.mail(
        name, f"A Mar - Spa\nProposal: {{\nCreate a rule: {{\nBe kind.\n{slip}\n}}\n}}"
    ).receipt(name)
    assert "seems to hold your name" in receipt
    dip.deadline()
    assert dip.shown["proposals"] == [] and dip.unit("spa") == "France"


def test_a_key_never_enters_a_proposal_or_a_receipt(dip):
    name = dip.player("France")
    key, before = dip.key(name), len(dip.sent)
    dip.do(
        name, f"Proposal: {{\nCreate a rule: {{ Be kind. }}\n{key}\n}}", trusted=False, subject=key
    )
    dip.deadline()
    assert dip.status(1) == "open"
    assert not any(key.encode() in mail.raw or key in mail for mail in dip.sent[before:])


def test_the_bots_own_mail_quoted_back_is_never_an_action(dip):
    smuggled = "Create a rule: {\nHerons fly.\n\nI forfeit.\n\nP2: a title\n\nA Par - Bur\n}"
    dip.order(Italy=f"Proposal: {{\n{smuggled}\n}}")
    dip.deadline()
    name, state = dip.player("France"), dip.state
    assert dip.status(1) == "open"
    for mail in list(dip.sent.to(LIST) + dip.sent.to(name)):
        outlook = f"From: bot@example.org\nSent: today\nTo: me\nSubject: x\n\n{mail.text}"
        for text in (mail.quoted(), outlook, mail.text):
            dip.mail(name, f"Thanks.\n\n{text}", reply_to=mail)
    assert dip.state == state
