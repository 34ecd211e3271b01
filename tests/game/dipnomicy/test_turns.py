import json
from datetime import timedelta

import pytest

from bot.game.audit import audit, public_record
from bot.language.rulesets import read_ruleset
from tests.shared import shared
from tests.table import LIST, REFEREE, START, Table


def test_the_real_first_turn_under_the_real_rules(tmp_path):
    rulebook, _ = read_ruleset(shared("real/dipnomicy-ruleset.txt").read_bytes())
    real = json.loads(shared("real/dipnomicy-turn-1.json").read_text())
    with Table(tmp_path, "dipnomicy", rulebook=rulebook) as table:
        prompts = table.start()
        for power, orders in real["orders_as_reported"].items():
            if power not in real["no_submission"]:
                player = table.player(power)
                table.do(player, "\n".join(orders), trusted=False, reply_to=prompts.one(player))
        assert "Turkey sent no orders" in table.deadline().one(LIST)
        assert sorted(map(str, table.shown["units"])) == sorted(map(str, real["expect_units"]))
        assert [rule["mutable"] for rule in table.shown["rules"]] == [False] * 14 + [True] * 15


def test_a_failed_order_names_the_unit_in_the_way_and_the_rule(dip):
    dip.order(France="A Par - Bur", Germany="A Mun - Bur\nA Ber - Kie\nF Kie - Ber")
    report = dip.deadline().one(LIST)
    assert "Germany's army in Munich also tried to enter Burgundy (rule 22)" in report
    units = {unit["at"]: unit["type"] for unit in dip.shown["units"]}
    assert (units["kie"], units["ber"], "bur" in units) == ("army", "navy", False)
    assert dip.shown["turn"] == 2
    checked = audit(public_record(dip.state))
    assert (checked.adjudications, checked.draws, checked.problems) == (1, 1, [])


def test_later_mail_replaces_only_what_it_mentions(dip):
    dip.order(France='A Par - Bur\nA Mar - Spa\nI propose "Out": { Repeal rule 23. }')
    sent = dip.order(France="A Par - Pic")
    receipt = sent.receipt(dip.player("France"))
    assert all(
        part in receipt for part in ("A Mar - Spa", "Proposal: Out", "Missing: orders for Bre.")
    )
    assert "A Par - Pic" in sent.one(REFEREE)
    assert "A Mar - Spa" in dip.deadline().one(REFEREE, "sheet")
    assert (dip.unit("pic"), dip.unit("spa"), dip.unit("bur")) == ("France", "France", None)


def test_an_illegal_order_is_warned_of_and_holds(dip):
    assert "ILLEGAL" in dip.order(France="A Par - Mun").receipt(dip.player("France"))
    assert "REFUSED" in dip.mail(dip.player("France"), "A Mun - Bur").receipt(dip.player("France"))
    dip.deadline()
    assert (dip.unit("par"), dip.unit("mun")) == ("France", "Germany")


def test_an_unknown_order_goes_to_the_referee(dip):
    assert "A Par fortifies" in dip.order(France="A Par fortifies").one(REFEREE, "to-do")


def test_orders_on_the_list_do_not_count(dip):
    france = dip.player("France")
    sent = dip.post(france, "A Par - Bur", trusted=True)
    assert [mail.to for mail in sent] == [sent.receipt(france).to]
    assert "do not count on a list" in sent[0]
    assert not dip.state.file


def test_those_with_something_missing_get_one_reminder(dip):
    dip.order(France='A Par H\nA Mar H\nF Bre H\nI propose "Out": { Repeal rule 23. }')
    sent = dip.wait(days=6, hours=1)
    assert len(sent) == 6 and not sent.to(dip.player("France"))
    assert all("Reminder" in mail.subject for mail in sent)
    assert dip.wait(hours=1) == []


def test_after_downtime_one_turn_resolves_and_the_next_is_whole(dip):
    first = dip.view.deadline
    dip.wait(days=30, hours=5)
    assert dip.shown["turn"] == 2
    assert dip.view.deadline.time() == first.time()
    assert timedelta(days=7) <= dip.view.deadline - dip.now < timedelta(days=8)


def test_which_turn_is_meant(dip):
    france = dip.player("France")
    old_prompt = dip.sent.one(france, "Turn 1")
    dip.now = dip.view.deadline
    new_prompt = dip.wait(minutes=5).one(france, "Turn 2")
    assert "too late" in dip.mail(france, "Turn 1\nA Par - Bur").receipt(france)
    doubted = dip.mail(france, "A Par - Pic").receipt(france)
    assert "HELD" in doubted and not dip.state.file
    dip.do(france, "Turn 2\nA Mar - Spa")
    dip.do(france, "F Bre - Mao", reply_to=new_prompt, trusted=False)
    dip.wait(hours=3)
    assert "HELD" in dip.mail(france, "A Par - Gas", reply_to=old_prompt).receipt(france)
    dip.do(france, "confirm", reply_to=doubted, trusted=False)
    dip.deadline()
    assert [dip.unit(place) for place in ("pic", "spa", "mao")] == ["France"] * 3


@pytest.mark.parametrize(
    "count, holdings", [(2, [3, 3]), (3, [2, 2, 3]), (4, [1, 2, 2, 2]), (5, [1] * 5)]
)
def test_smaller_games(tmp_path, count, holdings):
    with Table(tmp_path, "dipnomicy") as table:
        table.start(count)
        assert sorted(len(player["countries"]) for player in table.shown["players"]) == holdings
        table.deadline()
        assert len(table.shown["units"]) == 22


def test_nine_players_need_the_larger_map(tmp_path):
    with Table(tmp_path, "dipnomicy") as table:
        table.join(9)
        assert "Use the map" in table.mail(REFEREE, "Start the game.").receipt(REFEREE)
        table.rule("Use the map ring.\nStart the game.")
        assert all(player["countries"] for player in table.shown["players"])
        assert table.view.deadline > START
        assert table.deadline().one(LIST, "move report")


def test_the_secretary_general_cannot_play(dip):
    assert "cannot be a player" in dip.mail(REFEREE, "I join as Sage.").receipt(REFEREE)


def test_a_late_comer_replaces_a_player_who_forfeits(dip):
    dip.do("Zinnia", "I join as Zinnia.")
    assert "waiting for a country" in dip.mail("Zinnia", "A Par - Bur").receipt("Zinnia")
    dip.order(France="A Par - Bur")
    dip.order(France="I forfeit.")
    prompt = dip.rule("Replace France with Zinnia.").one("Zinnia")
    assert "A Par H" in prompt
    dip.do("Zinnia", "A Mar - Spa", trusted=False, reply_to=prompt)
    dip.deadline()
    assert (dip.unit("par"), dip.unit("spa")) == ("France", "France")


def test_absentees_can_put_the_deadline_off_once(dip):
    dip.rule("Change the setting absentees to extend.")
    assert "put off" in dip.deadline().one(LIST)
    assert dip.shown["turn"] == 1
    dip.deadline()
    assert dip.shown["turn"] == 2


def test_absentees_can_be_replaced(dip):
    dip.rule("Change the setting absentees to remove.")
    dip.do("Zinnia", "I join as Zinnia.")
    dip.order(
        Austria="A Vie H",
        England="F Lon H",
        France="A Par H",
        Germany="A Mun H",
        Italy="A Rom H",
        Russia="A Mos H",
    )
    assert dip.deadline().one("Zinnia", "Turn 2")
    assert dip.player("Turkey") == "Zinnia" and len(dip.view.players) == 7


def test_the_turn_resolves_early_when_all_are_ready(dip):
    dip.rule("Change the setting resolve_early to on.")
    *others, last = dip.view.players
    for name in others:
        dip.do(name, "ready")
    assert dip.shown["turn"] == 1
    assert dip.do(last, "ready").one(LIST, "move report")
    assert dip.view.deadline >= dip.now + timedelta(days=7)


def test_the_reminder_asks_only_for_what_is_missing_or_illegal(dip):
    dip.order(France="A Par - Bur\nA Mar - Mun\nF Bre H\nProposal: { Repeal rule 23. }")
    france = dip.player("France")
    reminder = dip.wait(days=6, hours=1).one(france)
    assert "Still missing: legal orders for Mar." in reminder and "A Par - Bur" in reminder
    dip.do(france, f"A Mar - Spa\n\n{reminder.quoted()}", reply_to=reminder, trusted=False)
    dip.do(france, f"F Bre - Mao\n\n{reminder.quoted()}", reply_to=reminder, trusted=False)
    assert not dip.mail(france, f"Thanks.\n\n{reminder.quoted()}", reply_to=reminder)


def test_a_report_in_the_middle_of_a_turn_says_when_votes_are_counted(dip):
    notice = dip.rule("Set builds to home.\nRemove the unit in Par.").one(LIST)
    assert notice.text.count("by decree") == 1
    report = dip.deadline().one(LIST)
    assert "Votes are counted" in report and "by decree" not in report
    report = dip.deadline().one(LIST)
    assert "builds are resolved" in report and "Votes are counted" not in report
