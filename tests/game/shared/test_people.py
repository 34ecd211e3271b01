"""New names, agents and teammates, and co-authors, played by mail."""

import re

import pytest

from tests.table import BOT, LIST, REFEREE

WREN = "finch@example.org"
TEAMMATE = f"I authorise Finch <{WREN}> to act for me."


def orders(dip, power="France"):
    file = dip.state.file.get(dip.player(power), {})
    return {slot: entry.item.order.to for slot, entry in file.items() if slot.startswith("order")}


def submission(prompt):
    return re.search(r"(?s)--- submission ---\n(.*)--- end ---", prompt.text)[1]


def test_a_new_name_keeps_everything(nomic):
    nomic.rule("Set points to on.\nSet Moth's points to 7.\nSet the holder of Oracle to Moth.")
    nomic.do("Moth", 'I propose "Out": { Repeal rule 3-2. }\nI authorise Quill to act for me.')
    nomic.deadline()
    nomic.do("Moth", "I vote FOR proposal 1.")
    sent = nomic.do("Moth", "I change my name to Hawthorn.\nI give 2 points to Quill.")
    assert "Moth is now called Hawthorn" in sent.to(LIST)[0]
    assert nomic.view.balances["points"]["Hawthorn"] == 5
    assert nomic.state.posts["Oracle"].holder == "Hawthorn"
    nomic.do("Quill", "Act for Hawthorn: { I give 1 point to Tansy. }")
    nomic.deadline()
    proposal = nomic.view.proposals[1]
    assert (proposal.author, proposal.tally.votes) == ("Hawthorn", {"Hawthorn": "for"})
    nomic.do("Moth", "I'm changing my name from Hawthorn to Moth.")
    assert nomic.view.proposals[1].author == "Moth"


@pytest.mark.parametrize("name", ["Quill", "Oracle", "Administrator"])
def test_a_name_that_is_in_use_is_refused(nomic, name):
    assert "REFUSED" in nomic.post("Moth", f"I change my name to {name}.").receipt("Moth")


def test_a_forged_change_of_name_is_disowned(nomic):
    receipt = nomic.post("Moth", "I change my name to Mud.").receipt("Moth")
    nomic.mail("Moth", "disown", trusted=False, reply_to=receipt)
    assert "Moth" in nomic.view.players


def test_a_new_name_between_two_orders(dip):
    france = dip.player("France")
    text = "A Par - Bur\nI change my name to Hawthorn.\nA Mar - Spa\nProposal: { Repeal rule 23. }"
    assert "from Hawthorn" in dip.do(france, text).one(REFEREE).subject
    assert orders(dip) == {"order par": "bur", "order mar": "spa"}


@pytest.mark.parametrize(
    ("setting", "text"),
    [
        ("name_changes", "I change my name to Hawthorn."),
        ("agents", "I authorise Quill to act for me."),
    ],
)
def test_each_can_be_voted_out(nomic, setting, text):
    nomic.adopt(f"Change the setting {setting} to off.")
    assert f"{setting}, which is off" in nomic.post("Moth", text).receipt("Moth")


@pytest.mark.parametrize(
    "text",
    [
        "Act for Moth: { I vote FOR proposal 1. }\nI vote AGAINST proposal 1.",
        "On behalf of Moth, I vote FOR proposal 1. I vote AGAINST proposal 1.",
        "I vote AGAINST proposal 1.\n\nI act on behalf of Moth: I vote FOR proposal 1.",
    ],
)
def test_an_agent_acts_until_revoked(nomic, text):
    nomic.do("Moth", 'I propose "Out": { Repeal rule 3-2. }')
    nomic.deadline()
    assert (
        "may act for Moth"
        in nomic.do("Moth", "I authorise Quill to act for me.").one("Quill").subject
    )
    assert "Quill has acted for you" in nomic.do("Quill", text).one("Moth")
    nomic.do("Moth", "I revoke Quill's authority to act for me.")
    late = nomic.post("Quill", "Act for Moth: { I vote AGAINST proposal 1. }").receipt("Quill")
    assert "someone whom Moth has authorised" in late
    nomic.deadline()
    assert nomic.view.proposals[1].tally.votes == {"Moth": "for", "Quill": "against"}


@pytest.mark.parametrize(
    "deed",
    [
        "I forfeit.",
        "I change my name to Mud.",
        "Add my address quill2@example.org",
        "I authorise Tansy to act for me.",
        "new key",
        "Stop the clock.",
    ],
)
def test_what_an_agent_cannot_do(nomic, deed):
    nomic.do("Moth", "I authorise Quill to act for me.")
    before = nomic.state
    receipt = nomic.post("Quill", f"Act for Moth: {{ {deed} }}", trusted=True).receipt("Quill")
    assert "Only Moth can do that" in receipt and nomic.state == before


@pytest.mark.parametrize(
    ("who", "text"),
    [
        ("Moth", "I revoke my authorisation."),
        ("Moth", "I no longer authorise Quill to act for me."),
        ("Quill", "I no longer act for Moth."),
        ("Quill", "I forfeit."),
        ("Moth", "I forfeit."),
    ],
)
def test_how_an_authority_ends(nomic, who, text):
    nomic.do("Moth", "I authorize Quill to act on my behalf.")
    nomic.do(who, text)
    assert nomic.state.agencies == ()


def test_a_teammate_gets_the_prompt_and_sends_the_orders(dip):
    france = dip.player("France")
    sent = dip.do(france, TEAMMATE)
    assert dip.key(WREN) != dip.key(france)
    prompt = sent.one(WREN, "Turn 1")
    assert f"Finch, you act for {france}, who plays France" in prompt
    sent = dip.do(WREN, "A Par - Bur", trusted=False, reply_to=prompt)
    assert orders(dip) == {"order par": "bur"}
    assert "Finch has acted for you" in sent.one(france) and not sent.to(LIST)
    assert f"Finch acts for {france}" in sent.one(REFEREE)
    assert "Only" in dip.mail(WREN, "I forfeit.").receipt(WREN)

    sent = dip.deadline()
    assert dip.unit("bur") == "France"
    assert not any(WREN in mail.text for mail in dip.sent.to(LIST))
    prompt = sent.one(WREN, "Turn 2")
    dip.do(france, "I revoke Finch's authority.")
    late = dip.mail(WREN, f"{dip.key(WREN)}\nA Bur - Mun", trusted=False, reply_to=prompt)
    assert "not a player" in late.receipt(WREN) and orders(dip) == {}
    assert not dip.deadline().to(WREN)


def test_a_leaked_token_makes_no_teammate(dip):
    france = dip.player("France")
    sent = dip.mail(france, TEAMMATE, trusted=False, reply_to=dip.sent.one(france, "Turn 1"))
    assert "HELD" in sent.receipt(france) and not sent.to(WREN)
    assert dip.mail(france, "confirm", trusted=False, reply_to=sent.receipt(france)).to(WREN)


def test_a_teammate_disowns_a_forgery(dip):
    prompt = dip.do(dip.player("France"), TEAMMATE).one(WREN, "Turn 1")
    key = dip.key(WREN)
    receipt = dip.do(WREN, "A Par - Bur", trusted=False, reply_to=prompt).receipt(WREN)
    dip.mail(WREN, "disown", trusted=False, reply_to=receipt)
    assert orders(dip) == {} and dip.key(WREN) != key


@pytest.mark.parametrize("address", [LIST, BOT, REFEREE, WREN])
def test_an_address_that_cannot_be_a_teammates(dip, address):
    dip.do(dip.player("Italy"), TEAMMATE)
    france = dip.player("France")
    receipt = dip.mail(france, f"I authorise Robin <{address}> to act for me.").receipt(france)
    assert "already in use" in receipt and len(dip.state.agencies) == 1


def test_another_player_as_teammate_keeps_the_two_files_apart(dip):
    france, italy = dip.player("France"), dip.player("Italy")
    prompt = dip.do(france, f"I make {italy} my teammate.").one(italy, "Turn 1")
    text = submission(prompt).replace("A Par H", "A Par - Bur").replace("Proposal: { }\n", "")
    sent = dip.do(italy, text + "A Rom - Tus", trusted=False, reply_to=prompt)
    assert orders(dip)["order par"] == "bur" and orders(dip, "Italy") == {"order rom": "tus"}
    assert len(sent.to(REFEREE)) == 2 and "Tus" not in sent.one(france)
    assert "secret" in dip.post(italy, "Act for France: { A Par - Pic }").receipt(italy)
    assert "REFUSED" in dip.mail(france, "Act for Italy: { A Rom - Nap }").receipt(france)


def test_a_teammate_who_joins_is_prompted_to_say_whose_orders_they_are(dip):
    dip.do(dip.player("France"), TEAMMATE)
    dip.do(WREN, "I join as Lark.")
    assert "Act for" in submission(dip.deadline().one(WREN, "Turn 2"))
    dip.do(WREN, "Act for France: { A Par - Bur }")
    assert orders(dip) == {"order par": "bur"}


def test_a_teammate_gives_no_hidden_player_away(dip):
    france, italy = dip.player("France"), dip.player("Italy")
    dip.rule("Change the setting anonymous_players to on.")
    receipt = dip.mail(france, f"I authorise {italy} to act for me.").receipt(france)
    assert "outside the game" in receipt
    dip.do(france, TEAMMATE)
    assert "Finch" not in dip.deadline().one(LIST) and dip.shown["agents"] == {}


def test_coauthors_are_shown_and_outlast_a_revision(nomic):
    text = "I submit this proposal:\n\nTitle: Oil\nCo-authors: quill, Tansy and Nemo\n\n"
    receipt = nomic.do("Moth", text + "{\nRepeal rule 3-2.\n}").receipt("Moth")
    assert "Co-authors: Quill and Tansy." in receipt and "Nemo is not listed" in receipt
    nomic.do("Quill", "I change my name to Hawthorn.")
    nomic.do("Moth", 'I revise "Oil": { Repeal rule 3-1. }')
    assert nomic.shown["proposals"][0]["coauthors"] == ["Hawthorn", "Tansy"]
    assert "REFUSED" in nomic.post("Tansy", "I withdraw proposal 1.").receipt("Tansy")
    assert "Co-authors: Hawthorn and Tansy." in nomic.deadline().one(LIST)


@pytest.mark.parametrize(
    "text",
    [
        'I propose "Oil": {\nCo-author: Quill\nRepeal rule 3-2.\n}',
        'I propose "Oil", with co-author Quill: { Repeal rule 3-2. }',
        "I submit the following proposal, co-authored with Quill: { Repeal rule 3-2. }",
        'I propose "Oil" (coauthor: Quill): { Repeal rule 3-2. }',
    ],
)
def test_ways_to_name_a_coauthor(nomic, text):
    nomic.do("Moth", text)
    assert nomic.view.proposals[1].coauthors == ("Quill",)


def test_coauthors_can_be_voted_out(nomic):
    nomic.adopt("Change the setting coauthors to off.")
    sent = nomic.do("Moth", 'I propose "Oil": {\nCo-author: Quill\nRepeal rule 3-2.\n}')
    assert "no co-author is listed" in sent.receipt("Moth")
    assert nomic.view.proposals[2].coauthors == ()
