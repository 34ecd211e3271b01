"""Fog, played by mail."""

import json
import re
from dataclasses import asdict

import pytest

from bot.game.audit import audit, public_record, whole_record
from bot.service.outgoing.site import publish_site
from tests.game.working.play import decree
from tests.table import LIST, REFEREE, Table, address

FOG = "Each player sees only the territories in or next to their units and centres."
ROB = "A country may sabotage a unit. If they do, the target is destroyed."
MORALE = (
    "Each unit has morale, starting at 1. At the end of each turn, each unit gains 1 morale. "
    "Each territory is Open or Frozen, starting as Open. "
    "A country may freeze a territory. If they do, the target becomes Frozen."
)


def pictures(text):
    return text.replace("pictures = false", "pictures = true")


def fogged(folder, *sentences, more=None):
    table = Table(folder, "dipnomicy", more=more)
    table.start()
    table.rule("Change the setting support to on.")
    table.fog = decree(table, FOG)
    if sentences:
        decree(table, *sentences)
    return table


@pytest.fixture
def game(tmp_path):
    with fogged(tmp_path) as table:
        yield table


def test_a_player_sees_what_is_near_and_the_list_sees_nothing(game):
    game.order(France="A Par - Bur", Germany="A Mun - Bur", Turkey="A Con - Bul")
    sent = game.deadline()
    mine = sent.one(game.player("France"), "what you see")
    assert "A Par - Bur FAILED The cause lies beyond your sight" in mine
    assert not re.search("Mun|Bul|Con", mine.text)
    assert "A Con - Bul" in sent.one(REFEREE, "the whole board")
    post = sent.one(LIST)
    assert f"Under rule {game.fog} the board is hidden" in post
    html = post.message.get_body(("html",)).get_content()
    assert not re.search(r"\b(Par|Bur|Bul|Mun)\b", post.text + html)
    assert (game.shown["units"], game.shown["centres"], game.shown["fog"]) == ([], {}, True)


def test_orders_and_units_in_sight_are_shown(game):
    game.order(France="A Par - Bur", Germany="A Mun - Ruh\nA Ber - Pru")
    mine = game.deadline().one(game.player("France"), "what you see")
    assert re.search(r"Germany +A Ruh\n", mine.text) and "Pru" not in mine
    game.order(France="A Bur - Bel", Germany="A Ruh - Bel")
    mine = game.deadline().one(game.player("France"), "what you see")
    assert "A Ruh - Bel FAILED" in mine and "beyond your sight" not in mine


def test_status_shows_what_is_in_sight_only_with_proof(game):
    france = game.player("France")
    proved = game.mail(france, "status").receipt(france)
    assert "A Par" in proved and "Mos" not in proved
    assert "A Par" not in game.mail(france, "status", trusted=False).receipt(france)
    assert "A Mos" in game.mail(REFEREE, "status").receipt(REFEREE)


def play(folder, first, second):
    """All that France and the list get, while others play differently out of France's sight."""
    with fogged(folder, MORALE, ROB, more=pictures) as game:
        france, start = game.player("France"), len(game.sent)
        game.order(France="A Par - Pic\nF Bre - Mao", **first)
        game.deadline()
        probes = [
            "A Mar S Ruh - Bur\nF Mao S Nth - Eng\nA Pic - Nwy via convoy",
            "A Ruh - Bur",
            "A Nth H",
            "I sabotage the army in Ruhr.",
            "Proposal: { Add a French army in Ruhr. }",
            "Proposal: { Remove the unit in the North Sea. }",
            "status",
            "picture",
        ]
        for probe in probes:
            game.mail(france, probe)
        game.order(**second)
        game.deadline()
        return [
            (mail.to, mail.subject, [p.get_payload(decode=True) for p in mail.message.walk()])
            for mail in game.sent[start:]
            if mail.to in (address(france), LIST)
        ], game.shown


def test_games_that_differ_only_out_of_sight_send_a_player_the_same_mail(tmp_path):
    one = play(
        tmp_path / "one",
        {"Germany": "A Mun - Ruh", "England": "F Edi - Nth", "Turkey": "A Con - Bul"},
        {"Germany": "A Ruh - Hol", "Russia": "I freeze the Black Sea."},
    )
    other = play(
        tmp_path / "other",
        {"Germany": "A Mun - Sil", "England": "F Edi - Yor", "Turkey": "A Con H"},
        {"Germany": "A Sil - War", "Russia": "I sabotage the army in Silesia."},
    )
    assert len(one[0]) > 12
    assert without_references(one[0]) == without_references(other[0])
    assert one[1] == other[1]


def without_references(mails):
    return [
        (to, subject, [re.sub(rb"\bM[0-9A-F]{8}\b", b"", part or b"") for part in parts])
        for to, subject, parts in mails
    ]


def test_a_warning_is_still_given_for_an_order_that_cannot_be_legal(game):
    france = game.player("France")
    assert "illegal" in game.mail(france, "A Mar S Ruh - Hol").receipt(france).text.lower()
    assert "illegal" not in game.mail(france, "A Mar S Ruh - Bur").receipt(france).text.lower()


def test_an_action_with_a_place_is_told_to_those_who_see_it(tmp_path):
    with fogged(tmp_path, MORALE) as game:
        game.order(France="I freeze the Black Sea.")
        sent = game.deadline()
        told = [mail.to for mail in sent if "freeze the Black Sea" in mail and mail.to != REFEREE]
        assert sorted(told) == sorted(
            address(game.player(p)) for p in ("France", "Russia", "Turkey")
        )
        assert game.shown["states"] == {} and game.shown["attributes"]["morale"] == {}


def test_the_site_and_the_export_wait_for_the_fog_to_lift(game, tmp_path):
    def site():
        publish_site(game.config, game.config.games["Lamp"], game.state, tmp_path / "site")
        return " ".join(p.read_text() for p in (tmp_path / "site").rglob("*.*"))

    game.order(Turkey="A Con - Bul")
    game.deadline()
    assert "Con - Bul" not in site() and "army in bul" not in site()
    assert '"at": "bul"' not in json.dumps(asdict(public_record(game.state)), default=str)
    checked = audit(whole_record(game.state))
    assert (checked.adjudications, checked.problems) == (1, [])
    game.rule(f"Repeal rule {game.fog}.")
    assert "Con - Bul" in site() and "army in bul" in site()
    assert '"at": "bul"' in json.dumps(asdict(public_record(game.state)), default=str)


def test_the_last_report_of_the_game_shows_everything(game):
    decree(game, "At the end of each turn, France wins.")
    game.order(Turkey="A Con - Bul")
    assert "A Con - Bul" in game.deadline().to(LIST)[0]
    assert game.unit("bul") == "Turkey"


ZEPPELIN = "A zeppelin is a unit that moves up to 3 territories, over land or sea."


def dislodge_a_zeppelin(folder, russia):
    """What France is sent, where Russia's army ends out of sight but in the zeppelin's range."""
    with fogged(folder, ZEPPELIN) as game:
        game.rule("Change the setting dislodgement to retreat.")
        game.rule("Decree: { Add a French zeppelin in Burgundy. Add a German army in Ruhr. }")
        france, start = game.player("France"), len(game.sent)
        game.order(Germany="A Ruh - Bur\nA Mun S Ruh - Bur", Russia=russia)
        game.deadline()
        for probe in ("Zeppelin Bur - Sil", "Zeppelin Bur - Gal", "status", "Zeppelin Bur - Mun"):
            game.mail(france, probe)
        game.deadline()
        mails = (mail for mail in game.sent[start:] if mail.to == address(france))
        return [re.sub(r"\bM[0-9A-F]{8}\b", "", mail.text) for mail in mails]


def test_where_a_unit_may_retreat_shows_nothing_out_of_sight(tmp_path):
    one = dislodge_a_zeppelin(tmp_path / "one", "A War - Sil")
    assert one == dislodge_a_zeppelin(tmp_path / "other", "A War - Gal")
    assert "cannot retreat to Munich" in one[-2]


def test_a_retreat_given_ahead_is_chosen_by_what_its_player_sees(tmp_path):
    with fogged(tmp_path, ZEPPELIN) as game:
        game.rule("Change the setting dislodgement to retreat.")
        game.rule("Decree: { Add a French zeppelin in Burgundy. Add a German army in Ruhr. }")
        game.order(
            France="If dislodged, Zeppelin Bur retreats to Mun, then Sil, then Gas.",
            Germany="A Ruh - Bur\nA Mun S Ruh - Bur",
            Russia="A War - Sil",
        )
        last = game.deadline().to(game.player("France"), "what you see")[-1]
        assert "Zeppelin Bur - Sil FAILED The cause lies beyond your sight" in last


def test_a_teammate_sees_and_tries_only_what_the_player_does(tmp_path):
    with fogged(tmp_path, ROB) as game:
        game.order(France="I authorise Finch <finch@example.org> to act for me.")
        tried = game.mail("Finch", "Try: { Move the unit in Mos to Ukr. }").receipt("Finch")
        assert "no unit in Moscow" in tried
        assert "REFUSED" not in game.mail("Finch", "Try: { Move the unit in Par to Gas. }")[0]
        assert "I sabotage" in game.mail("Finch", "What can I do?").receipt("Finch")
        sent = game.deadline()
        theirs, mine = (sent.one(who, "see") for who in ("Finch", game.player("France")))
        assert "A Par H" in theirs and theirs.text == mine.text


def test_a_deputy_gets_the_whole_board(game):
    game.rule("Appoint Robin <robin@example.org> as deputy.")
    assert "A Mos H" in game.deadline().one("Robin", "the whole board")


def test_a_unit_out_of_sight_is_not_said_to_be_absent(tmp_path):
    with fogged(tmp_path, ROB) as game:
        france = game.player("France")
        assert "Munich is out of your sight" in game.mail(france, "I sabotage A Mun.")[-1]
        assert "no unit in Gascony" in game.mail(france, "I sabotage A Gas.")[-1]


@pytest.mark.parametrize(
    ("action", "written"),
    [
        ("A country may skate, if the Black Sea is Frozen.", "I skate."),
        ("A country may drill a Frozen territory.", "I drill the Black Sea."),
    ],
)
def test_an_action_that_depends_on_the_unseen_is_judged_with_the_turn(tmp_path, action, written):
    reward = "Each country has fish, starting at 0. {} If they do, the actor gains 1 fish."
    with fogged(tmp_path, MORALE, reward.format(action)) as game:
        game.order(Russia="I freeze the Black Sea.")
        game.deadline()
        for _ in range(2):
            filed = game.order(France=written).receipt(game.player("France"))
            assert "as far as you can see" in filed
        game.deadline()
        assert game.shown["attributes"]["fish"]["France"] == 1


def test_whoever_is_given_a_unit_out_of_sight_is_told(tmp_path):
    with fogged(tmp_path, "A country may give a unit to another country.") as game:
        game.order(France="I give the army in Paris to Turkey.")
        told = game.deadline().one(game.player("Turkey"), "For you alone")
        assert "Given to Turkey: the French army in Paris" in told


def test_an_absence_does_not_show_who_must_retreat(game):
    game.rule("Change the setting dislodgement to retreat.")
    game.rule("Decree: { Add a French army in Burgundy. Add a German army in Ruhr. }")
    game.order(Germany="A Ruh - Bur\nA Mun S Ruh - Bur", Turkey="I am away from 9 to 12 March.")
    game.deadline()
    assert (game.state.phase, game.view.deadline.day) == ("retreat", 13)


def test_a_trial_in_review_knows_nothing_of_the_referees_decrees(tmp_path):
    with Table(tmp_path, "dipnomicy") as game:
        game.start()
        game.rule("Review reports before publishing.")
        game.deadline()
        game.rule("Decree: { Remove the unit in Moscow. }")
        tried = game.mail(game.player("France"), "Try: { Move the unit in Mos to Ukr. }")
        assert "This was a trial" in tried[0]


def test_a_units_die_is_told_to_its_player_alone(tmp_path):
    forage = "An army may forage, instead of moving. If it does, roll a die. On 1, it is destroyed."
    with fogged(tmp_path, forage) as game:
        game.order(France="A Par forages")
        told = [m.to for m in game.deadline() if "rolls 1d6" in m or "rolls in secret" in m]
        assert told == [address(game.player("France"))]


def test_a_report_lists_only_the_countries_in_sight_and_names_units_plainly(tmp_path):
    with fogged(tmp_path, MORALE) as game:
        mine = game.deadline().one(game.player("France"), "what you see")
        assert "Turkey" not in mine and "2 unit in Par" in mine


def test_a_prompt_gives_the_wordings_of_inventions_and_they_are_read_freely(tmp_path):
    with fogged(tmp_path, ROB, ZEPPELIN, "An army may dig in, instead of moving.") as game:
        game.rule("Decree: { Add a French zeppelin in Gascony. }")
        france = game.player("France")
        prompt = game.deadline().one(france, "your submission")
        assert '"I sabotage the unit in PLACE" and "I order the army in PLACE to' in prompt
        text = "I dig in my army in Paris.\nDig in A Mar\nMy zeppelin in Gas flies to Belgium."
        filed = game.order(France=text).receipt(france)
        assert all(order in filed for order in ("A Par digs in", "A Mar digs in", "Gas - Bel"))
