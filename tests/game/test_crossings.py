"""Where two features meet."""

import re
from datetime import timedelta
from itertools import pairwise

from bot.language.rulesets import read_ruleset
from tests.table import LIST, REFEREE, Table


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


def test_a_newcomer_joins_privately_by_confirming(dip):
    held = dip.mail("Zinnia", "I join as Zinnia.", trusted=False).receipt("Zinnia")
    assert dip.view.waiting == () and "for turn" not in held
    dip.mail("Zinnia", "confirm", reply_to=held, trusted=False)
    assert dip.view.waiting == ("Zinnia",)


def test_an_answer_that_does_not_confirm_is_told_so(dip):
    france = dip.player("France")
    held = dip.mail(france, "A Par - Bur", trusted=False).receipt(france)
    assert "still held" in dip.mail(france, "Of course.", reply_to=held, trusted=False).one(france)
    dip.mail(france, "confirm", reply_to=held, trusted=False)
    assert not dip.mail(france, "Thanks.", reply_to=held, trusted=False)


def test_an_administrator_who_is_the_oracle_judges_like_any_player(nomic):
    nomic.post(REFEREE, "I join as Wren.")
    nomic.rule("Set the holder of Oracle to Wren.")
    nomic.do("Moth", 'I call for judgment: "Lamps are players."')
    nomic.post(REFEREE, "I answer Judgment 1 TRUE.")
    assert nomic.state.judgments[1].answer.upper() == "TRUE"


def test_review_outlasts_a_rollback(dip):
    dip.rule("Review reports before publishing.\nRoll back to turn 1.")
    assert not dip.deadline().to(LIST)
    assert "can go back only" in dip.mail(REFEREE, "Roll back to turn 5.").receipt(REFEREE)


def test_every_nday_has_its_length_though_that_is_no_whole_number_of_days(nomic):
    nomic.rule("Set nday_length to 36 hours.")
    ends = []
    for _ in range(4):
        nomic.now = nomic.state.clock.ends
        nomic.wait(seconds=0)
        ends.append(nomic.state.clock.ends)
    assert {later - earlier for earlier, later in pairwise(ends)} == {timedelta(hours=36)}


def test_a_player_and_their_country_stand_for_each_other(tmp_path):
    with Table(tmp_path, "dipnomicy") as table:
        table.start(4)
        table.rule("Define the attribute gold for countries, default 5.")
        table.rule("Define the attribute fame for players, default 5.")
        england, italy = table.player("England"), table.player("Italy")
        table.order(England="I give 1 fame to Italy.")
        table.order(Italy=f"I give 2 gold from Italy to {england}.")
        assert (table.view.balances["fame"][italy], table.view.balances["gold"]["England"]) == (
            6,
            7,
        )
        assert "Italy or Russia" in table.mail(england, f"I give 1 gold to {italy}.").one(england)


def test_awkward_names_can_be_ranked_under_a_wrapped_line_of_the_ballot(nomic):
    names = ["李明", "Ann and Bob", "Wolfgang Amadeus Theophilus Mozart", "O'Brien", "Moth II"]
    for number, name in enumerate(names):
        nomic.do(f"p{number}", f"I join as {name}.\nI stand for Oracle.")
    ballot = nomic.deadline().one(LIST)
    above, hashes, below = ballot.quoted().partition("> Hashes")
    nomic.do("Moth", f"{above}\n{', '.join(names)}\n\n{hashes}{below}", reply_to=ballot)
    assert nomic.view.elections[0].votes == {"Moth": tuple(names)}


def test_a_proposal_signed_with_a_first_name_is_queried(dip):
    dip.do("zinnia", "I join as Zinnia Elegans.")
    dip.rule("Replace France with Zinnia Elegans.")
    text = "Proposal: {\nCreate a rule: {\nBe kind.\n\nCheers,\nZinnia\n}\n}"
    assert "seems to hold your name" in dip.mail("zinnia", text).receipt("zinnia")


def test_a_turn_resolved_by_a_slow_confirm_still_has_its_hour_of_doubt(dip):
    held = dip.mail(REFEREE, "Resolve turn 1.", trusted=False).receipt(REFEREE)
    dip.wait(days=1)
    dip.mail(REFEREE, "confirm", reply_to=held, trusted=False)
    france = dip.player("France")
    assert "names no turn" in dip.mail(france, "A Par - Bur").receipt(france)


def test_the_proposal_that_the_nweek_teaches_applies_to_an_imported_ruleset(tmp_path):
    rulebook = read_ruleset(b"101. Obey the rules.\n\n102. Light the lamps.\n")[0]
    with Table(tmp_path, "nomic", rulebook=rulebook) as table:
        table.join(1)
        (taught,) = re.findall(r"I propose .*", table.sent.one(LIST).text)
        assert "New: Rule 103" in table.do("Moth", taught).receipt("Moth")
