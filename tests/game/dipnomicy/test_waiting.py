"""Orders given ahead, absences, absentees and concessions, played by mail."""

from datetime import timedelta

import pytest

from bot.game.rulebook.settings import SETTINGS
from tests.table import LIST, REFEREE, Table

DAY = timedelta(days=1)
ATTACK = "A Mun - Bur\nA Ruh S A Mun - Bur"


@pytest.fixture
def table(tmp_path):
    with Table(tmp_path, "dipnomicy") as table:
        yield table


@pytest.fixture
def playing(table):
    table.start(3)
    return table


@pytest.fixture
def front(table):
    """Standard rules, with Germany about to dislodge France from Burgundy."""
    table.rule("Change the setting preset to classic.")
    table.start()
    table.rule("Move the unit in Par to Bur.\nMove the unit in Ber to Ruh.")
    return table


@pytest.fixture
def fall(front):
    """France is about to take Spain, and may then build one unit, in Paris or Marseilles."""
    front.deadline()
    front.order(France="A Mar - Spa")
    return front


def reports(sent):
    return [mail.subject.split("] ")[1].split(":")[0] for mail in sent.to(LIST, "move report")]


def stage(table):
    return table.state.turn, table.state.phase


# Orders ahead


def test_a_covered_retreat_is_resolved_at_once_and_keeps_the_calendar(front):
    deadline = front.view.deadline
    receipt = front.order(France="If dislodged, A Bur retreats to Gas, then Pic.", Germany=ATTACK)
    assert "If dislodged: A Bur - Gas, then A Bur - Pic" in receipt.receipt(front.player("France"))
    sent = front.deadline()
    assert reports(sent) == ["Turn 1", "Turn 1 retreats"]
    assert "that phase is resolved at once" in sent.to(LIST)[0]
    assert "Pic" not in sent.to(LIST)[1].text
    assert not sent.to(front.player("France"), "retreats")
    assert (front.unit("gas"), stage(front)) == ("France", (2, "movement"))
    assert front.view.deadline == deadline + 7 * DAY


def test_a_retreat_takes_the_first_choice_that_is_open(front):
    plan = "A Mar - Gas\nIf dislodged, A Bur retreats to Gas, then Mun, then Pic."
    front.order(France=plan, Germany=ATTACK)
    front.deadline()
    assert front.unit("pic") == "France"


def test_with_no_choice_open_the_player_is_asked(front):
    front.order(France="A Mar - Gas\nIf dislodged, A Bur retreats to Gas.", Germany=ATTACK)
    assert front.deadline().to(front.player("France"), "Turn 1 retreats")
    assert stage(front) == (1, "retreat")


def test_a_unit_may_be_disbanded_as_a_last_choice(front):
    front.order(France="If dislodged, A Bur retreats to Mun, else disbands.", Germany=ATTACK)
    front.deadline()
    assert stage(front) == (2, "movement")
    assert sum(unit.power == "France" for unit in front.view.position.units) == 2


def test_a_phase_waits_for_whoever_is_not_covered_and_the_others_may_change(front):
    front.rule("Move the unit in Vie to Tyr.")
    plan = "If dislodged, A Bur retreats to Gas."
    front.order(France=plan, Germany=ATTACK, Austria="F Tri - Ven\nA Tyr S F Tri - Ven")
    prompt = front.deadline().one(front.player("France"), "retreats")
    assert "What is on file stands, unless you replace it: A Bur - Gas" in prompt
    front.order(France="A Bur - Pic")
    front.deadline()
    assert (front.unit("pic"), front.unit("gas")) == ("France", None)


def test_a_phase_that_the_referee_resolves_early_is_followed_at_once(front):
    front.order(France="If dislodged, A Bur retreats to Gas.", Germany=ATTACK)
    assert reports(front.rule("Resolve turn 1.")) == ["Turn 1", "Turn 1 retreats"]


def test_a_covered_phase_is_still_reviewed(front):
    front.rule("Review reports before publishing.")
    front.order(France="If dislodged, A Bur retreats to Gas.", Germany=ATTACK)
    front.deadline()
    assert reports(front.rule("Publish the report.")) == ["Turn 1"]
    assert reports(front.rule("Publish the report.")) == ["Turn 1 retreats"]


def test_builds_given_ahead_pass_over_what_is_impossible(fall):
    fall.order(France="If I may build: F Bre, A Par, F Mar.")
    assert reports(fall.deadline()) == ["Turn 2", "Turn 2 builds"]
    assert (fall.unit("par"), fall.unit("mar"), stage(fall)) == ("France", None, (3, "movement"))


def test_disbands_and_waivers_can_be_given_ahead(fall):
    fall.order(France="If I may build: waive.\nA Bur - Bel")
    fall.order(Italy="A Ven - Tri", Austria="F Tri - Adr\nIf I must disband: A Ser, F Adr.")
    fall.order(Italy="If I may build: A Ven")
    fall.deadline()
    assert stage(fall) == (3, "movement")
    assert [fall.unit(place) for place in ("adr", "ven", "par")] == [None, "Italy", None]


def test_the_build_prompt_lists_where_to_build(fall):
    prompt = fall.deadline().one(fall.player("France"), "builds")
    assert "Marseilles Build A Mar or Build F Mar Paris Build A Par" in prompt
    assert "Brest" not in prompt


def test_invented_units_are_listed_and_can_be_ordered_ahead(fall):
    rule = "An aircraft is a unit that moves up to 2 territories, over land or sea."
    fall.rule(f"Decree: {{ Create a rule: {{ {rule} }} }}")
    fall.rule("Add a French aircraft in Picardy.\nRemove the unit in Bre.")
    fall.order(France="If dislodged, Aircraft Pic retreats to Mar.\nIf I may build: Aircraft Par.")
    fall.order(England="F Lon - Eng", Germany="A Ruh - Bel")
    prompt = fall.deadline().one(fall.player("Germany"), "builds")
    assert "Build A Ber or Build F Ber or Build Aircraft Ber" in prompt
    fall.deadline()
    assert fall.view.position.occupants["par"].type == "aircraft"


def test_a_game_without_the_settings_plays_as_it_did(front):
    for name in ("orders_ahead", "away_limit", "concessions"):
        assert not SETTINGS["dipnomicy"][name].fallback
        front.rule(f"Change the setting {name} to off.")
    player, deadline = front.player("France"), front.view.deadline
    for text in ("If dislodged, A Bur retreats to Gas.", "I am away until 15 March.", "I concede."):
        sent = front.mail(player, text)
        assert "REFUSED" in sent.receipt(player)
        assert text in sent.one(REFEREE)
    assert (front.view.deadline, front.state.file.get(player)) == (deadline, None)


@pytest.mark.parametrize(
    "text",
    [
        "If A Bur is dislodged, it retreats to Gascony or Picardy",
        "if my army in Burgundy gets dislodged, retreat to gas, otherwise pic",
        "A Bur H; if dislodged, retreat to Gas, then to Pic.",
        "A Bur - Mun (if dislodged, Gas or Pic)",
        "A Bur retreats to Gas or Pic if dislodged.",
        "If dislodged:\n- A Bur - Gas, Pic\n\nF Bre - Mao",
        "Proposal:\nUnits are brave.\nIf dislodged, A Bur retreats to Gas, then Pic.",
    ],
)
def test_retreats_as_people_write_them(front, text):
    receipt = front.order(France=text).receipt(front.player("France"))
    assert "If dislodged: A Bur - Gas, then A Bur - Pic " in receipt


@pytest.mark.parametrize(
    "text",
    [
        "If I can build, build an army in Paris and then a fleet in Brest.",
        "If I may build:\n- A Par\n- F Bre\nA Bur - Bel",
        "If I get a build: A Par. If I may build another: F Bre.",
    ],
)
def test_builds_as_people_write_them(fall, text):
    receipt = fall.order(France=text).receipt(fall.player("France"))
    assert "If you may build: Build A Par, then Build F Bre Missing" in receipt


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("A Bur retreats to Gas if dislodged by Germany.", "UNCLEAR"),
        ("If dislodged, A Bur retreats to Gas, unless Germany is in Par.", "UNCLEAR"),
        ("If dislodged, A Bur retreats to Gas, then Spa.", "cannot retreat to Spain"),
        ("If dislodged, A Mun retreats to Boh.", "no unit"),
        ("If dislodged, A Bur retreats to Gas, then Picasso.", "none of it counts"),
        ("If I may build: A Par.", "No builds can follow in this turn"),
    ],
)
def test_a_faulty_list_files_nothing(front, text, why):
    player = front.player("France")
    assert why in front.mail(player, text).receipt(player)
    assert not front.state.file.get(player)


def test_orders_ahead_are_secret_and_can_be_cancelled(front):
    player, text = front.player("France"), "If dislodged, A Bur retreats to Gas."
    assert "REFUSED" in front.post(player, text, trusted=True).receipt(player)
    front.order(France=text, Germany=ATTACK)
    front.do(player, "Cancel my conditional orders.")
    front.deadline()
    assert stage(front) == (1, "retreat")


# Absences. Turn 1 is due on Saturday 8 March.


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("I am away until 15 March.", 16),
        ("I'll be on holiday until March 10th, sorry.", 11),
        ("I'm away from 7 to 9 March", 10),
        ("I am away from Friday until Sunday.", 10),
        ("I am away until 2025-03-12.", 13),
        ("I am away for two weeks.", 16),
        ("I am away until Monday.", 8),
        ("I am away until 30 June.", 22),
    ],
)
def test_an_absence_puts_the_deadline_off(playing, text, day):
    before = playing.view.deadline
    sent = playing.do("Moth", text)
    assert playing.view.deadline == before.replace(day=day)
    assert bool(sent.to(LIST)) == (day != 8)


def test_the_limit_is_for_all_players_together_and_ends_the_absence(playing):
    playing.rule("Change the setting away_limit to 5.")
    playing.do("Moth", "I am away until 10 March.")
    assert "only 5 days in all" in playing.do("Quill", "I am away until 1 May.").receipt("Quill")
    playing.do("Tansy", "I am away until 1 May.")
    assert playing.view.deadline.day == 13
    playing.deadline()
    assert playing.view.deadline.day == 20


def test_a_later_absence_moves_a_later_deadline_unless_cancelled(playing):
    playing.do("Moth", "I am away from 14 March to 17 March.")
    playing.do("Quill", "I am away from 14 March to 25 March.")
    playing.do("Quill", "I am no longer away.")
    assert playing.view.deadline.day == 8
    assert "Tue 18 Mar" in playing.deadline().one(LIST, "move report")


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("I am away until 20 February.", "has passed"),
        ("I am away until 31 April.", "does not exist"),
        ("I am away until Monday 15 March.", "which is Sat 15 Mar"),
        ("I am away until 3/4.", "cannot tell which day"),
        ("If it rains, I am away until 15 March.", "UNCLEAR"),
    ],
)
def test_a_doubtful_absence_moves_nothing(playing, text, why):
    assert why in playing.mail("Moth", text).receipt("Moth")
    assert playing.view.deadline.day == 8


# Pauses


def test_pauses_together_move_the_deadline_a_day_at_most(playing):
    deadline = playing.view.deadline
    for minutes in (5, 7, 10):
        playing.rule("Pause.")
        playing.wait(minutes=minutes)
        playing.rule("Resume.")
    assert playing.view.deadline == deadline + DAY
    playing.rule("Pause.")
    playing.wait(hours=23, minutes=50)
    playing.rule("Resume.")
    assert playing.view.deadline == deadline + 2 * DAY


# Absentees


def write(table, *names):
    for name in names:
        table.do(name, "All units hold.")


def test_a_player_is_warned_and_then_removed_after_turns_in_a_row(playing):
    playing.rule("Change the setting absentees to remove.\nChange the setting absentee_turns to 2.")
    write(playing, "Moth")
    assert "misses 2 in a row is removed" in playing.deadline().one("Tansy", "For you alone")
    write(playing, "Moth", "Quill")
    assert "2 turns in a row" in playing.deadline().one("Tansy", "no longer play")
    write(playing, "Moth")
    playing.deadline()
    assert list(playing.view.players) == ["Moth", "Quill"]


def test_when_all_are_silent_the_game_pauses(playing):
    playing.rule("Change the setting absentees to remove.")
    sent = playing.deadline()
    assert (playing.view.paused, stage(playing)) == (True, (1, "movement"))
    assert all("paused" in sent.to(who)[-1] for who in (LIST, REFEREE, "Moth", "Quill", "Tansy"))
    assert not playing.wait(days=30)
    playing.rule("Resume.")
    assert playing.view.deadline >= playing.now + 7 * DAY
    playing.rule("Resolve turn 1.")
    assert len(playing.view.players) == 3


def test_a_replaced_player_is_told_and_one_who_forfeits_is_not_told_twice(playing):
    playing.do("Umber", "I join as Umber.")
    assert "replaced" in playing.rule("Replace Moth with Umber.").one("Moth", "no longer play")
    assert not playing.do("Quill", "I forfeit.").to("Quill", "no longer play")


@pytest.mark.parametrize(("turns", "drawn_in"), [(3, 3), (0, None)])
def test_a_long_absentee_does_not_block_a_draw(playing, turns, drawn_in):
    playing.rule("Change the setting agreed_draws to on.")
    playing.rule(f"Change the setting draw_absentee_turns to {turns}.")
    while not playing.state.over and playing.state.turn < 5:
        for name in ("Moth", "Quill"):
            playing.do(name, "I agree to a draw.")
        report = playing.deadline().one(LIST, "move report")
    assert playing.state.turn == (drawn_in or 5)
    assert playing.shown["winners"] == (["Moth", "Quill"] if drawn_in else [])
    assert ("Tansy, long absent, was passed over" in report) == bool(drawn_in)


def test_nobody_draws_alone(playing):
    playing.rule("Change the setting agreed_draws to on.")
    for _ in range(4):
        playing.do("Moth", "I agree to a draw.")
        playing.deadline()
    assert not playing.state.over


# Concessions


def test_the_game_ends_when_all_but_one_have_conceded(playing):
    assert not playing.do("Moth", "I concede.").to(LIST)
    assert "conceded" not in playing.deadline().one(LIST, "move report").text.lower()
    country = playing.view.players["Tansy"][0]
    assert "Tansy wins" in playing.do("Quill", f"I concede to {country}.").one(LIST)
    assert (playing.state.over, playing.shown["winners"]) == (True, ["Tansy"])


def test_a_concession_to_another_or_one_withdrawn_does_not_count(playing):
    playing.do("Moth", "I concede to Quill.")
    playing.do("Quill", "I concede to Tansy.")
    playing.do("Quill", "I withdraw my concession.")
    playing.do("Moth", "I concede to Tansy.")
    playing.deadline()
    assert not playing.state.over


def test_whoever_concedes_neither_blocks_nor_shares_a_draw(playing):
    playing.rule("Change the setting agreed_draws to on.")
    playing.do("Moth", "I concede the game.")
    playing.do("Quill", "I agree to a draw.")
    playing.do("Tansy", "I agree to a draw.")
    playing.deadline()
    assert playing.shown["winners"] == ["Quill", "Tansy"]


@pytest.mark.parametrize("text", ["I concede that you are right.", "I concede the point."])
def test_conceding_a_point_is_talk(playing, text):
    playing.mail("Moth", text)
    assert not playing.state.file.get("Moth")


def test_no_concession_or_absence_reveals_a_secret_country(table):
    table.rule("Change the setting anonymous_players to on.")
    table.start(3)
    assert "Name a country" in table.mail("Moth", "I concede to Quill.").receipt("Moth")
    table.do("Moth", f"I concede to {table.state.countries('Quill')[0]}.")
    assert "A player is away" in table.do("Moth", "I am away until 15 March.").one(LIST)


def test_under_fog_a_covered_retreat_is_seen_only_by_neighbours(front):
    rule = "Each player sees only the territories in or next to their units and centres."
    front.rule(f"Decree: {{ Create a rule: {{ {rule} }} }}")
    front.order(France="If dislodged, A Bur retreats to Gas.", Germany=ATTACK)
    sent = front.deadline()
    assert "A Bur - Gas" in sent.one(front.player("France"), "retreats: what you see")
    assert not any(
        "- Gas" in mail or "A Gas" in mail
        for mail in sent.to(LIST) + sent.to(front.player("Turkey"))
    )
