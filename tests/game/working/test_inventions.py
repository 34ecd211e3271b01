"""Units, orders and actions that rules invent on the board, played by mail."""

import pytest

from bot.language.working.compiler import compile_rule
from bot.service.admin.verifying import verify_stored
from tests.game.working.play import creating, decree, held, refused, tasks
from tests.table import LIST, REFEREE, Table

AIRCRAFT = "An aircraft is a unit that moves up to 2 territories, over land or sea."
TANK = "A tank is a unit that moves over land, with strength 2."
NO_CAPTURE = "Aircraft may not capture centres."
DIG_IN = "An army may dig in, instead of moving. If it does, its strength is 2 for that turn."
NUKE = (
    "A country may nuke a territory, once each game. "
    "If it does, after the moves, any unit there is destroyed."
)
BRIBE = (
    "A country may secretly bribe a unit, by paying 5 ducats. "
    "If it does, before the moves, that unit holds instead."
)
GIFT = "A country may give a unit to another country."
DUCATS = "Each country has ducats, starting at 10."
FOG = "Each player sees only the territories in or next to their units and centres."


@pytest.fixture
def game(tmp_path):
    with Table(tmp_path, "dipnomicy") as table:
        table.start()
        table.rule("Set support to on.\nSet dislodgement to retreat.")
        yield table
        assert verify_stored(table.engine, "Lamp").problems == []


def report(game):
    return game.deadline().one(LIST, "report")


def units(game):
    return {unit.at: (unit.power, unit.type) for unit in game.state.position.units}


def receipt(game, power, text):
    return game.mail(game.player(power), text).receipt(game.player(power))


def test_an_aircraft_passes_over_units_and_supports_wherever_it_could_move(game):
    rule = decree(game, AIRCRAFT)
    game.rule("Add a French aircraft in Gascony.\nAdd an English aircraft in Wales.")
    assert {"power": "France", "type": "aircraft", "at": "gas"} in game.shown["units"]
    too_far = receipt(game, "France", "Aircraft Gas - Ber")
    assert f"an aircraft moves up to 2 territories over land or sea (rule {rule})" in too_far
    game.order(France="Aircraft Gas - Pie\nA Par - Pic", England="Wal - Nth")
    moves = report(game)
    assert "Aircraft Gas - Pie succeeded An aircraft moves up to 2" in moves
    assert "Aircraft Pie" in moves
    assert units(game)["nth"] == ("England", "aircraft")
    game.order(Italy="A Ven - Tyr", Germany="A Mun - Tyr", France="Aircraft Pie S Mun - Tyr")
    game.order(England="my aircraft in the North Sea supports A Pic - Bel", France="A Pic - Bel")
    assert "No order failed" not in report(game)
    assert (game.unit("tyr"), game.unit("bel")) == ("Germany", "France")


@pytest.mark.parametrize(
    ("sentences", "unit", "good", "bad"),
    [
        (
            ["A U-boat is a unit that sails up to two territories."],
            "U-boat in Mao",
            "U-boat Mao - Nth",
            "Mao - Par",
        ),
        (
            [
                "A war elephant is a unit that moves up to 2 territories over land.",
                "War elephants may not pass over units.",
            ],
            "war elephant in Gas",
            "War elephant Gas - Ruh",
            "Gas - Pie",
        ),
        (["Armies move up to 2 territories."], "army in Gas", "A Gas - Ruh", "A Gas - Ber"),
    ],
)
def test_any_kind_has_its_own_range_and_terrain(game, sentences, unit, good, bad):
    rule = decree(game, *sentences)
    game.rule(f"Add a French {unit}.")
    assert f"(rule {rule})" in receipt(game, "France", bad)
    game.order(France=good)
    assert "No order failed" in report(game)
    assert game.unit(good[-3:].lower()) == "France"


def test_a_tank_is_built_and_dislodges_alone(game):
    game.rule("Set capture to each_turn.\nSet builds to home.")
    rule = decree(game, TANK)
    game.order(France="A Par - Bur\nA Mar - Spa")
    game.deadline()
    game.order(France="Build a tank in Paris")
    assert "Build Tank Par succeeded" in report(game)
    game.order(France="A Bur - Gas\nTank Par - Bur", Germany="A Mun - Bur")
    assert f"with strength 2 against 1 (rule {rule})" in report(game)
    assert "only an army" in receipt(game, "France", "Tank Bur - Bel via convoy").text.lower()
    game.order(France="Tank Bur - Mun")
    assert f"Its own strength is 2 (rule {rule})" in report(game)
    assert units(game)["mun"] == ("France", "tank")
    assert game.state.position.dislodged[0].unit.power == "Germany"


def test_a_rule_can_forbid_building_a_kind(game):
    game.rule("Set capture to each_turn.\nSet builds to home.")
    rule = decree(game, TANK, "No country may build a tank.")
    game.order(France="A Mar - Spa")
    game.deadline()
    assert f"Rule {rule} forbids" in receipt(game, "France", "Build Tank Mar")
    assert "forbids" not in receipt(game, "France", "Build A Mar")


def test_an_aircraft_does_not_capture(game):
    game.rule("Set capture to each_turn.")
    decree(game, AIRCRAFT)
    rule = decree(game, NO_CAPTURE)
    game.rule("Add a French aircraft in Gascony.")
    game.order(France="Gas - Bel\nA Mar - Spa")
    assert f"France's aircraft does not capture Belgium (rule {rule})" in report(game)
    assert "bel" not in game.shown["centres"] and game.shown["centres"]["spa"] == "France"


def test_a_proposal_defines_a_kind_and_places_one(game):
    game.adopt(creating(AIRCRAFT) + "\nAdd a French aircraft in Gascony.")
    assert units(game)["gas"] == ("France", "aircraft") and not tasks(game)


def test_a_unit_outlives_its_rule_but_can_only_hold(game):
    assert "kind of unit called" in refused(game, REFEREE, "Add a French tank in Gascony.")
    rule = decree(game, TANK)
    assert "keeps to land" in refused(game, REFEREE, "Add a French tank in the North Sea.")
    game.rule("Add a French tank in Gascony.")
    game.rule(f"Repeal rule {rule}.")
    assert "No rule now defines" in receipt(game, "France", "Gas - Spa")
    game.deadline()
    decree(game, TANK)
    game.order(France="Tank Gas - Spa")
    game.deadline()
    assert units(game)["spa"] == ("France", "tank")


@pytest.mark.parametrize(
    "written",
    [
        "A Par digs in",
        "Par digs in.",
        "Dig in with A Par",
        "My army in Paris will dig in.",
        "I order A Par to dig in.",
        "A Par digs in, F Bre H",
    ],
)
def test_an_army_that_digs_in_withstands_a_supported_attack(game, written):
    rule = decree(game, DIG_IN)
    game.rule("Add a German army in Burgundy.\nAdd a German army in Picardy.")
    game.order(France="A Par - Gas")
    game.order(France=written, Germany="A Bur - Par\nA Pic S Bur - Par")
    moves = report(game)
    assert f"A Par digs in succeeded The order is carried out under rule {rule}" in moves
    assert f"held, with strength 2 against 2 (rule {rule})" in moves
    assert game.unit("par") == "France" and not tasks(game)
    game.order(Germany="A Bur - Par\nA Pic S Bur - Par")
    game.deadline()
    assert game.unit("par") == "Germany"


def test_an_invented_order_is_a_units_one_order(game):
    rule = decree(game, DIG_IN)
    france = game.player("France")
    assert f"Rule {rule} does not give that order" in refused(game, france, "F Bre digs in")
    assert "belongs to Germany" in refused(game, france, "A Mun digs in")
    assert "Did you mean Paris" in refused(game, france, "A Parr digs in")
    assert "one order in a turn" in refused(game, france, "A Par digs in twice")
    game.order(France="A Par digs in")
    game.order(France="A Par - Bur")
    assert "digs" not in report(game)
    assert game.unit("bur") == "France"


def test_an_order_may_have_a_target_a_cost_and_a_limit_that_follows_its_unit(game):
    decree(
        game,
        DUCATS,
        "An army may shell an adjacent enemy unit, instead of moving, once each game, by paying 2 "
        "ducats. If it does, before the moves, that unit is destroyed.",
    )
    italy = game.player("Italy")
    for text in ("A Ven shells A Rom", "A Ven shells the army in Munich"):
        assert "does not allow that" in refused(game, italy, text)
    game.order(Italy="A Ven shells F Tri", Austria="F Tri - Alb")
    game.deadline()
    assert not game.unit("tri") and not game.unit("alb") and held(game, "ducats")["Italy"] == 8
    game.order(Italy="A Ven - Tyr\nA Rom - Ven")
    game.deadline()
    assert "once" in refused(game, italy, "A Tyr shells Mun")


def test_a_nuke_destroys_whatever_is_there_after_the_moves(game):
    rule = decree(game, NUKE)
    assert "would name you" in refused(game, game.player("France"), "I secretly nuke London.")
    game.order(France="I nuke London.", England="F Lon - Eng\nA Lvp - Wal", Italy="I nuke Wales.")
    moves = report(game)
    assert (
        f'Italy, under rule {rule}: "I nuke Wales." Destroyed: the English army in Wales' in moves
    )
    assert (game.unit("eng"), game.unit("wal")) == ("England", None)
    assert "once" in refused(game, game.player("France"), "I nuke Munich.")


def test_a_bribe_stops_a_unit_and_names_nobody(game):
    assert "can work out who" in game.rule(creating(DUCATS, BRIBE)).receipt(REFEREE)
    decree(game, "Ducats are secret.")
    sent = game.order(France="I secretly bribe the army in Munich.", Germany="A Mun - Bur")
    assert "before the moves" in sent.receipt(game.player("France"))
    moves = report(game)
    assert "A Mun - Bur FAILED The unit was made to hold instead (rule" in moves
    notices = moves.text[moves.text.index("Somebody") :]
    assert "the German army in Munich" in notices
    assert "France" not in notices and game.player("France") not in notices
    assert game.unit("mun") == "Germany" and game.state.balances["ducats"]["France"] == 5


def test_the_order_of_secret_actions_does_not_show_who_took_them(tmp_path):
    def notices(folder, **orders):
        with Table(tmp_path / folder, "dipnomicy") as table:
            table.start()
            decree(table, DUCATS, BRIBE)
            table.order(**orders)
            table.deadline()
            return [(n.what, n.details) for n in table.view.notices]

    one = notices("one", Austria="I bribe A Par.", Turkey="I bribe the army in Munich.")
    assert one == notices("two", Turkey="I bribe Paris.", Austria="I bribe Mun.")


def test_a_bribed_army_does_not_dig_in(game):
    decree(game, DUCATS, BRIBE, DIG_IN)
    game.order(France="A Par digs in", Italy="I bribe A Par.")
    moves = report(game)
    assert (
        "A Par digs in FAILED The unit was made to hold" in moves
        and "strength" not in moves.text.split("Notices")[0]
    )


def test_a_gift_follows_its_unit(game):
    rule = decree(game, GIFT)
    france = game.player("France")
    for text in ("I give the army in Munich to Italy.", "I give the army in Paris to France."):
        assert f"Rule {rule} does not allow" in refused(game, france, text)
    game.order(France="I give Russia the army in Paris.")
    game.order(France="I give the army in Paris to Italy.\nA Par - Bur\nF Bre - Pic")
    assert "Given to Italy: the French army in Burgundy" in report(game)
    game.order(Italy="A Bur - Bel")
    game.deadline()
    assert game.unit("bel") == "Italy"


def test_a_unit_that_was_dislodged_is_not_confused_with_its_attacker(game):
    decree(game, TANK, "A country may curse a unit. If it does, that unit is destroyed.")
    game.rule("Add a French tank in Burgundy.")
    game.order(France="Bur - Mun", Italy="I curse the army in Munich.")
    assert "was dislodged" in game.deadline().one(game.player("Italy"), "For you alone")
    assert game.unit("mun") == "France"


def test_standing_rules_and_events_go_by_territories_and_kinds(game):
    decree(
        game,
        TANK,
        "Each territory is Open or Fortified, starting as Open.",
        "Each unit has fuel, starting at 1.",
    )
    rule = decree(
        game,
        "A country may fortify a territory it owns.",
        "If it does, before the moves, that territory becomes Fortified.",
        "A unit in a Fortified territory has strength 3.",
        "Before the moves, each tank with no fuel holds instead.",
        "At the end of each turn, each tank loses 1 fuel.",
    )
    game.rule("Add a French tank in Burgundy.")
    assert "does not allow" in refused(game, game.player("France"), "I fortify Munich.")
    game.order(France="Bur - Mun", Germany="I fortify Munich.")
    assert f"with strength 3 against 2 (rule {rule})" in report(game)
    assert game.state.reports[-1].states == {"mun": ["Fortified"]}
    game.order(France="Bur - Ruh\nA Par - Pic")
    assert "made to hold" in report(game)
    assert (game.unit("bur"), game.unit("pic")) == ("France", "France")


@pytest.mark.parametrize(
    ("sentence", "why"),
    [
        ("Zeppelins may not move.", 'kind of unit called "zeppelins"'),
        ("An army is a unit that flies.", "cannot name a new kind"),
        ("Navies move over land.", "The map says where a navy may stand"),
        ("An army may attack a territory, instead of moving.", "Orders already use"),
        ("At the end of each turn, each army holds instead.", "only before the moves"),
        (
            "A country may jinx a unit. If it does, after the moves, that unit holds instead.",
            "only before the moves",
        ),
        (f"{TANK} A country may buy a tank for 5 ducats.", "and not a holding"),
    ],
)
def test_a_sentence_that_cannot_work_says_why(game, sentence, why):
    assert why in game.rule(creating(sentence)).receipt(REFEREE)


def test_fog_hides_invented_units_and_the_states_of_territories(game):
    decree(game, AIRCRAFT, DIG_IN, "Each territory is Open or Mined, starting as Open.")
    game.rule("Add a Turkish aircraft in Syria.\nAdd a French aircraft in Gascony.")
    game.deadline()
    decree(game, FOG, "After the moves, Armenia becomes Mined.")
    game.order(Turkey="A Smy digs in\nSyr - Sev", France="Gas - Ruh")
    sent = game.deadline()
    assert "Aircraft Gas - Ruh" in sent.one(game.player("France"), "what you see")
    for mail in (*sent.to(LIST), *sent.to(game.player("France"))):
        assert not any(word in mail for word in ("Syr", "Smy", "digs", "Mined: Arm"))
    assert game.state.reports[-1].states and not game.view.reports[-1].states


def test_an_invented_unit_retreats_by_orders_given_ahead(game):
    decree(game, AIRCRAFT, TANK)
    game.rule("Add a French aircraft in Ruhr.\nAdd a German tank in Holland.")
    game.order(
        Germany="Tank Hol - Ruh",
        France="If dislodged, Aircraft Ruh retreats to Nth.",
    )
    game.deadline()
    assert units(game)["nth"] == ("France", "aircraft")


def test_a_gift_in_a_standing_rule_and_words_that_only_look_like_units_stay_prose():
    for text in (
        "A country may not give a unit to an Inactive country.",
        "Judges may not vote.",
        "An aircraft is a unit.",
        "An army may secretly dig in, instead of moving.",
        "A blimp is a unit that moves over land and by sea, with strength 0.",
    ):
        assert compile_rule(text) == (), text
    assert len(compile_rule(f"{TANK} Tanks may not dig in.")) == 2


def test_an_action_may_be_aimed_at_a_kind_that_another_rule_defines(game):
    decree(game, TANK, AIRCRAFT, DIG_IN)
    game.rule("Add a French tank in Gascony.\nAdd a German aircraft in Ruhr.")
    sentences = (
        "A country may give a tank to another country.",
        "A country may ground an aircraft. If it does, that aircraft holds instead.",
    )
    decree(game, *sentences)
    france = game.player("France")
    choices = receipt(game, "France", "What can I do?")
    assert "I give the tank in PLACE to COUNTRY." in choices and choices.text.count("dig in") == 1
    assert "does not allow" in refused(game, france, "I give the army in Paris to Italy.")
    assert "does not allow" in refused(game, france, "I ground the army in Munich.")
    game.order(France="I give the tank in Gascony to Italy.\nI ground the aircraft in Ruhr.")
    game.order(Germany="Ruh - Par")
    assert "made to hold" in report(game)
    assert units(game)["gas"] == ("Italy", "tank")
