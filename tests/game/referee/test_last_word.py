"""Rulings in review, decrees for after the moves, private words, secret rolls and digests."""

import re

import pytest

from bot.game.audit import audit, public_record
from bot.store import codec
from tests.game.working.play import decree, held
from tests.table import LIST, REFEREE, Table, flat


@pytest.fixture
def table(tmp_path):
    with Table(tmp_path, "dipnomicy") as table:
        table.start()
        yield table


def in_review(table, decree="", **orders):
    table.rule(f"Review reports before publishing.\n{decree}")
    table.order(**orders)
    return table.deadline()


def publish(table):
    report = table.rule("Publish the report.").one(LIST)
    assert audit(public_record(table.state)).problems == []
    return report


def refusal(table, text):
    receipt = table.mail(REFEREE, text).receipt(REFEREE)
    assert "DONE" not in receipt
    return receipt


@pytest.mark.parametrize(
    "ruling",
    [
        "Rule that A Rom - Tus fails.",
        "I rule that Rome to Tuscany fails",
        "rule that a rom-tus fails, because the road is flooded.",
        'Rule that "A Rom -> Tus" does not succeed.',
        "Rule that the order in Rome fails.",
    ],
)
def test_an_order_fails_and_the_rest_is_adjudicated_again(table, ruling):
    in_review(table, Italy="A Rom - Tus\nF Nap - Rom\nA Ven H")
    sent = table.rule(ruling)
    assert "F Nap - Rom now fails." in sent.receipt(REFEREE)
    assert "The referee has ruled that it fails." in sent.one(REFEREE, "waits for your review")
    assert {mail.to for mail in sent} == {REFEREE}
    assert "The referee has ruled that A Rom - Tus fails" in publish(table)
    assert [table.unit(place) for place in ("tus", "rom", "nap")] == [None, "Italy", "Italy"]


def test_a_move_succeeds_and_lets_another_follow(table):
    in_review(table, France="A Par - Bur\nF Bre - Pic\nA Mar H", Germany="A Mun - Bur\nA Ber - Mun")
    table.rule("Rule that A Mun - Bur succeeds.")
    assert "an order against it succeeds" in publish(table)
    assert [table.unit(place) for place in ("bur", "mun", "par")] == ["Germany"] * 2 + ["France"]


def test_a_move_that_succeeds_dislodges_whoever_stays(table):
    classic = "Decree: { Set dislodgement to retreat. Set no_swapping to on. }"
    in_review(table, classic, Italy="A Ven - Tri", Austria="F Tri - Ven")
    assert "is dislodged" in table.rule("Rule that A Ven - Tri succeeds.").receipt(REFEREE)
    publish(table)
    assert (table.unit("tri"), table.state.phase) == ("Italy", "retreat")
    table.order(Austria="F Tri - Alb")
    table.deadline()
    table.rule("Rule that F Tri - Alb fails.")
    publish(table)
    assert table.unit("alb") is None


def test_a_support_that_succeeds_is_not_cut(table):
    decree = "Decree: { Set support to on. Set cut_support to on. Move the unit in Ven to Pie. }"
    orders = {"France": "A Par - Bur\nA Mar S Par - Bur", "Italy": "A Pie - Mar"}
    in_review(table, decree, **orders, Germany="A Mun - Bur")
    table.rule("Rule that A Mar S Par - Bur succeeds.")
    publish(table)
    assert table.unit("bur") == "France"


def test_an_illegal_move_can_succeed_if_the_unit_can_stand_there(table):
    in_review(table, Italy="A Rom - Tun\nF Nap - Mun")
    assert "would fail" in refusal(table, "Rule that F Nap - Mun succeeds.")
    table.rule("Rule that A Rom - Tun succeeds.")
    publish(table)
    assert (table.unit("tun"), table.unit("nap")) == ("Italy", "Italy")


def test_rulings_that_cannot_be_kept_are_refused(table):
    assert "Review reports" in refusal(table, "Rule that A Par - Bur fails.")
    in_review(table, France="A Par - Bur\nA Mar H", Germany="A Mun - Bur")
    assert "is A Par - Bur" in refusal(table, "Rule that A Par - Pic fails.")
    assert "No order is on file for Rome" in refusal(table, "Rule that A Rom - Tus fails.")
    assert "A hold cannot fail" in refusal(table, "Rule that A Mar H fails.")
    assert "Name one order" in refusal(table, "Rule that everything fails.")
    for turned_round in ("never fails", "has not succeeded", "no longer succeeds"):
        assert "Name one order" in refusal(table, f"Rule that A Par - Bur {turned_round}.")
    table.rule("Rule that A Mun - Bur succeeds.")
    assert "A Mun - Bur would fail" in refusal(table, "Rule that A Par - Bur succeeds.")
    player = table.player("France")
    assert "REFUSED" in table.mail(player, "Rule that A Mun - Bur fails.").receipt(player)


def test_a_ruling_can_be_changed_or_voided_and_lasts_one_phase(table):
    in_review(table, France="A Par - Bur", Italy="A Rom - Tus", Germany="A Mun - Ruh")
    reference = table.rule("Rule that A Par - Bur fails.").receipt(REFEREE).reference
    table.rule(f"Void message {reference}.\nRule that A Mun - Ruh fails.")
    table.rule("Rule that A Rom - Tus fails.\nRule that A Rom - Tus succeeds.")
    publish(table)
    assert [table.unit(place) for place in ("bur", "tus", "ruh")] == ["France", "Italy", None]
    table.order(Germany="A Mun - Ruh")
    table.deadline()
    publish(table)
    assert table.unit("ruh") == "Germany"


def test_the_referee_chooses_when_a_decree_acts(table):
    in_review(
        table, "Decree: { Set capture to each_turn. }", France="A Par - Bur", Italy="A Rom - Tus"
    )
    assert "Burgundy" in refusal(table, "Decree: { Move the unit in Bur to Bel. }")
    assert "Paris" in refusal(table, "After the moves: { Move the unit in Par to Bel. }")
    sent = table.rule(
        "After the moves: { Move the unit in Bur to Bel. }\n"
        "Before the moves: { Remove the unit in Rom. }"
    )
    assert "This acts before the moves" in sent.receipt(REFEREE)
    assert "The unit in Bur is moved to Bel." in publish(table)
    assert [table.unit(place) for place in ("bur", "bel", "tus")] == [None, "France", None]
    assert table.view.position.owners["bel"] == "France"


def test_after_the_moves_needs_no_review_and_says_if_it_lapses(table):
    table.order(France="A Par - Bur")
    sent = table.rule(
        "After the moves, remove the unit in Mar.\nAfter the moves: { Remove the unit in Bur. }"
    )
    assert not sent.to(LIST)
    table.order(France="A Par H")
    assert "could not be carried out" in table.deadline().one(LIST, "move report")
    assert table.unit("mar") is None


def test_nothing_done_in_review_is_published_before_the_report(table):
    table.order(France='I propose "Swaps": { Set no_swapping to on. }')
    table.deadline()
    in_review(table, Italy="A Rom - Tus", France="A Par - Bur")
    player = table.player("France")
    questions = "status\nrules\nrule 23\nsettings\nproposal 1"

    def answers():
        return table.do(player, questions).receipt(player).text.partition("ASKED")[2]

    before = table.view, public_record(table.state), answers()
    sent = table.rule(
        "Decree: { Remove the unit in Par. Repeal rule 23. Set quorum to 2. }\n"
        "Clarification: Roads flood.\nVeto P1.\nRoll 2d6.\nRule that A Rom - Tus fails."
    )
    assert {mail.to for mail in sent} == {REFEREE}
    assert (table.view, public_record(table.state), answers()) == before
    state = table.state
    assert codec.adapter(type(state)).validate_json(codec.dump(state)) == state
    report = publish(table)
    for words in ("Par is removed", "Rule 23", "Roads flood", "vetoed proposal 1", "rolled 2d6"):
        assert words in report


def test_reopening_the_turn_posts_the_notices_but_no_order(table):
    in_review(table, Italy="A Rom - Tus")
    table.rule("Clarification: Roads flood.\nRule that A Rom - Tus fails.")
    notice = table.rule("Extend the deadline by 2 days.").one(LIST)
    assert "Roads flood" in notice
    assert "Tus" not in repr(table.view.notices)


def test_the_draft_comes_with_its_map(tmp_path):
    def with_pictures(text):
        return text.replace("pictures = false", "pictures = true")

    with Table(tmp_path, "dipnomicy", more=with_pictures) as table:
        table.start()
        draft = in_review(table, France="A Par - Bur").one(REFEREE, "waits for your review")
        for mail in (draft, table.rule("Preview.").receipt(REFEREE)):
            (picture,) = mail.message.iter_attachments()
            assert picture.get_content().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Tell Italy: {\nYour spy saw:\nA Par - Bur\n}", "| Your spy saw:\n| A Par - Bur\n"),
        ("Tell Italy: Your spy is back.", "| Your spy is back.\n"),
    ],
)
def test_tell_writes_to_one_player(table, text, words):
    before = table.view
    sent = table.rule(text)
    assert words in sent.one(table.player("Italy"), "From the Secretary General").text
    assert (len(sent), table.view) == (2, before)


def test_tell_works_in_nomic(tmp_path):
    with Table(tmp_path, "nomic") as table:
        table.join(2)
        assert "Well played." in table.rule("Tell Quill: { Well played. }").one("Quill")


@pytest.mark.parametrize(
    "text",
    [
        "Roll 1d999999 secretly for the spy.",
        "Secretly roll 1d999999 for the spy.",
        "Roll a secret d999999 for the spy.",
        "Roll 1d999999 for the spy, in secret.",
    ],
)
def test_a_secret_roll_can_be_checked_once_it_is_revealed(table, text):
    sent = table.rule(text)
    face = re.search(r'":\s+(\d+)', sent.receipt(REFEREE).text)[1]
    assert "made a secret roll" in sent.one(LIST)
    assert "spy" not in sent.one(LIST).text + repr(table.view.notices)
    assert face in table.rule("Reveal the secret rolls.").one(LIST)
    assert "No roll is still secret" in refusal(table, "Reveal the secret rolls.")
    checked = audit(public_record(table.state))
    assert (checked.draws, checked.problems) == (2, [])


def test_a_secret_attribute_is_shown_only_to_its_holder_and_the_referee(table):
    table.rule(
        "Decree: { Create a rule: { Each country has coins, starting at 0. Coins are secret. } }"
    )
    sent = table.rule("Decree: { Give Italy 4711 coins. }")
    assert {mail.to for mail in sent if "4711" in mail} <= {
        REFEREE,
        *table.state.people[table.player("Italy")].addresses,
    }
    for power, sees in (("Italy", True), ("France", False)):
        assert ("4711" in table.order(**{power: "status"})[0]) == sees
    assert "4711" in table.rule("status")[0]
    assert "4711" not in table.deadline().one(LIST).text + repr(table.view)


def test_one_digest_a_day_takes_the_place_of_copies(table):
    table.rule("Send me a daily digest.")
    assert not table.order(France="A Par - Bur", Italy="A Rom - Tus").to(REFEREE)
    assert not table.wait(hours=23)
    assert "on holiday" in table.mail(table.player("France"), "A Mar H\nI am on holiday.").one(
        REFEREE
    )
    digest = table.wait(hours=1).one(REFEREE)
    assert all(order in digest for order in ("A Par - Bur", "A Mar H", "A Rom - Tus"))
    assert not table.wait(days=2)
    table.rule("Send me each submission.")
    assert "A Mun H" in table.order(Germany="A Mun H").one(REFEREE)


def test_the_sheet_takes_the_place_of_the_last_digest(table):
    table.rule("Send me one digest a day.")
    table.wait(days=6, hours=12)
    table.order(France="A Par - Bur")
    assert "A Par - Bur" in table.deadline().one(REFEREE, "sheet")
    assert not table.wait(days=1).to(REFEREE)


def test_the_dice_of_the_draft_are_published_whatever_is_ruled(table):
    decree(table, "At the end of each turn, roll 8d20.", "At the start of each turn, roll 8d20.")
    draft = in_review(table, Italy="A Rom - Tus").one(REFEREE, "review")
    table.wait(hours=5)
    table.rule("Rule that A Rom - Tus fails.")
    rolls = [re.findall(r"8d20: [\d, ]+", flat(each.text)) for each in (draft, publish(table))]
    assert rolls[0] == rolls[1] and len(set(rolls[0])) == 2


DIGGING = (
    "Each country has ducats, starting at 9.",
    "An army may dig in, instead of moving, by paying 2 ducats.",
    "If it does, its strength is 2 for that turn.",
    "A country may bribe a unit. If it does, before the moves, that unit holds instead.",
)


@pytest.mark.parametrize("order", ["A Par digs in", "the order in Paris"])
def test_an_invented_order_can_be_ruled_to_fail(table, order):
    decree(table, *DIGGING)
    in_review(table, France="A Par digs in\nA Mar H")
    assert "on file for Marseilles is A Mar H" in refusal(table, "Rule that A Mar digs in fails.")
    table.rule(f"Rule that {order} fails.")
    assert "A Par digs in FAILED The referee has ruled" in publish(table)
    assert held(table, "ducats")["France"] == 9


def test_an_invented_order_that_is_ruled_to_succeed_is_not_stopped_by_a_bribe(table):
    decree(table, *DIGGING)
    in_review(table, France="A Par digs in", Italy="I bribe the army in Paris.")
    table.rule("Rule that A Par digs in succeeds.")
    assert "A Par digs in succeeded The order is carried out" in publish(table)
    assert held(table, "ducats")["France"] == 7


def test_a_rule_can_roll_in_secret(table):
    spy = "A country may spy. If they do, secretly roll 2d6, and the actor gains that many secrets."
    decree(table, "Each country has secrets, starting at 0. Secrets are secret.")
    decree(table, spy)
    table.order(France="I spy.")
    sent = table.deadline()
    assert "rolls in secret" in sent.one(LIST) and "2d6 for" not in sent.one(LIST)
    told = sent.one(table.player("France"), "For you alone")
    one, two = map(int, re.search(r"2d6 for France: (\d), (\d)", told.text).groups())
    assert f"France +{one + two}" in told


def test_publishing_does_not_pass_off_a_retreat_given_ahead_as_the_referees(table):
    table.rule("Change the setting preset to classic.")
    in_review(
        table,
        "Decree: { Add a German army in Bur. Add a French army in Pic. }",
        France="A Par - Bur\nA Pic S Par - Bur",
        Germany="If dislodged, A Bur retreats to Ruh.",
    )
    sent = table.rule("Publish the report.")
    assert table.state.phase == "retreat" and not sent.to(table.player("Germany"), "changed")
