"""Where two features meet."""

from tests.games.table import LIST, REFEREE


def test_confirmed_mail_never_overwrites_later_mail_of_the_same_second(dip):
    france, moment = dip.player("France"), dip.now
    held = dip.mail(france, "A Par - Bur\nA Mar - Spa", trusted=False, at=moment).receipt(france)
    dip.mail(france, "A Par - Pic", at=moment)
    dip.mail(france, "confirm", reply_to=held, trusted=False, at=moment)
    dip.deadline()
    assert [dip.unit(place) for place in ("bur", "pic", "spa")] == [None, "France", "France"]


def test_a_build_is_replaced_by_later_mail_of_the_same_second(dip):
    dip.rule("Set builds to home.\nRemove the unit in Par.")
    dip.order(France="A Mar - Spa")
    dip.deadline()
    moment = dip.now
    for order in ("Build A Par", "Build F Mar"):
        dip.do(dip.player("France"), order, at=moment)
    dip.deadline()
    assert (dip.unit("par"), dip.unit("mar")) == (None, "France")


def test_candidatures_of_the_same_second_keep_their_order(nomic):
    nomic.rule("Set election_ties to earliest.")
    moment = nomic.now
    for name in ("Tansy", "Moth"):
        nomic.do(name, "I stand for Oracle.", at=moment)
    nomic.deadline()
    nomic.deadline()
    assert nomic.state.posts["Oracle"].holder == "Tansy"


def test_held_mail_can_still_be_accepted_while_the_report_is_in_review(dip):
    dip.rule("Review reports before publishing.")
    france, italy = dip.player("France"), dip.player("Italy")
    unconfirmed = dip.mail(france, "A Par - Bur", trusted=False).receipt(france)
    slow = dip.mail(italy, "A Rom - Tus", trusted=False).receipt(italy)
    dip.deadline()
    assert dip.mail(italy, "confirm", reply_to=slow, trusted=False).one(REFEREE, "your ruling")
    dip.rule(f"Accept message {unconfirmed.reference}\nAccept message {slow.reference}")
    dip.rule("Publish the report.")
    assert (dip.unit("bur"), dip.unit("tus")) == ("France", "Italy")


def test_a_pause_does_not_reopen_a_turn_in_review(dip):
    dip.rule("Review reports before publishing.")
    dip.deadline()
    assert "already waiting" in dip.mail(REFEREE, "Pause.").receipt(REFEREE)
    assert dip.view.in_review


def test_a_player_hears_that_their_held_message_was_discarded(dip):
    france = dip.player("France")
    held = dip.mail(france, "A Par - Bur", trusted=False).receipt(france)
    assert "A Par - Bur" in dip.rule(f"Discard message {held.reference}").one(france, "not count")


def test_a_player_hears_when_a_decree_spoils_an_order(dip):
    dip.order(France="A Par - Bur", Italy="A Rom - Tus")
    sent = dip.rule("Remove the border between Par and Bur.")
    assert "A Par - Bur Illegal" in sent.one(dip.player("France"))
    assert not sent.to(dip.player("Italy")) and "A Par" not in sent.one(LIST)


def test_nobody_is_seated_in_an_eliminated_country(dip):
    dip.do("Zinnia", "I join as Zinnia.")
    dip.rule("Set elimination to on.\nSet absentees to remove.")
    dip.rule("\n".join(f"Set the owner of {centre} to France." for centre in ("Rom", "Nap", "Ven")))
    dip.order(**{u.power: f"{u.at} H" for u in dip.view.position.units if u.power != "Italy"})
    dip.deadline()
    assert "nothing to play" in dip.mail(REFEREE, "Replace Italy with Zinnia.").receipt(REFEREE)
    assert dip.view.waiting == ("Zinnia",)


def test_the_last_survivor_wins_though_an_eliminated_player_has_left(dip):
    def conquer(*powers):
        owners = dip.view.position.owners.items()
        dip.rule("\n".join(f"Set the owner of {c} to France." for c, p in owners if p in powers))
        dip.deadline()

    dip.rule("Set elimination to on.")
    conquer("Italy")
    assert "replacement" not in dip.do(dip.player("Italy"), "I forfeit.").one(LIST)
    conquer("Austria", "England", "Germany", "Russia", "Turkey")
    assert dip.shown["winners"] == [dip.player("France")]


def test_the_administrator_answers_a_call_like_any_command(nomic):
    nomic.do("Moth", 'I call for judgment: "Lamps are players."')
    assert "HELD" in nomic.post(REFEREE, "I answer Judgment 1 TRUE.").receipt(REFEREE)
    nomic.rule("I answer Judgment 1 FALSE.")
    assert nomic.state.judgments[1].answer.upper() == "FALSE"


def test_no_nweek_opens_after_setting_the_clock_has_ended_the_game(nomic):
    nomic.rule("Set win_ends_game to on.")
    nomic.do("Moth", 'I propose "Mine": { Declare Moth the winner. }')
    nomic.deadline()
    nomic.do("Moth", "I vote FOR proposal 1.")
    sent = nomic.rule("Set the clock to nweek 2, nday 1.")
    assert "The game is over" in sent.one(LIST, "Results") and not sent.to(LIST, "opens")
