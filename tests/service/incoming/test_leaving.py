"""A forfeit among other actions, meant or forged."""

from tests.table import REFEREE


def test_disowning_a_half_held_letter_undoes_all_of_it(nomic):
    nomic.do("Moth", 'I propose "Out": { Repeal rule 3-2. }')
    receipt = nomic.post("Moth", "I withdraw proposal 1.\nI forfeit.").receipt("Moth")
    assert nomic.status(1) == "withdrawn" and nomic.state.holds
    sent = nomic.mail("Moth", "disown", trusted=False, reply_to=receipt)
    assert (nomic.status(1), nomic.state.holds) == ("pending", {})
    assert "was not theirs" in sent.one(REFEREE) and sent.one("Moth", "new key")
    assert "only held" not in sent.receipt("Moth")


def test_a_token_that_got_only_a_forfeit_held_is_revoked_too(dip):
    france = dip.player("France")
    prompt = dip.sent.one(france, "Turn 1")
    receipt = dip.mail(france, "I forfeit.", trusted=False, reply_to=prompt).receipt(france)
    sent = dip.mail(france, "disown", trusted=False, reply_to=receipt)
    assert "only held" in sent.receipt(france) and sent.one(REFEREE)
    assert "HELD" in dip.mail(france, "A Par - Pic", trusted=False, reply_to=prompt).receipt(france)


def test_what_follows_a_forfeit_is_refused(dip):
    france = dip.player("France")
    receipt = dip.mail(france, "I forfeit.\nProposal: { Repeal rule 23. }").receipt(france)
    assert "has forfeited" in receipt and "REFUSED" in receipt
    assert france not in dip.state.people


def test_what_comes_before_a_forfeit_goes_with_the_player(dip):
    france = dip.player("France")
    sent = dip.mail(france, "A Par - Bur\nI forfeit.\n\nWork has become too much for me.")
    assert "Work has become" in sent.one(REFEREE)
    dip.deadline()
    assert dip.unit("par") == "France"
