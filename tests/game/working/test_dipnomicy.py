"""Working rules in Dipnomicy, played by mail."""

import pytest

from bot.game.audit import audit, public_record
from tests.game.working.play import ACTIVITY, COINS, HATS, creating, decree, held, refused
from tests.table import LIST, REFEREE, Table

DUCATS = "Each country has ducats, starting at 10."
ICE = "Each territory is Open or Frozen, starting as Open."
WEATHER = "The weather is Calm or Stormy, starting as Calm."
ROB = (
    "A player may rob another player, once each turn, by paying 2 coins. "
    "If they do, the target loses 5 coins and the actor gains 5 coins."
)


@pytest.fixture
def game(tmp_path):
    with Table(tmp_path, "dipnomicy") as table:
        table.start()
        yield table


def report(sent):
    return sent.to(LIST)[0]


def test_an_action_is_secret_until_it_takes_effect_with_the_turn(game):
    decree(game, COINS, HATS, "A player may buy a hat for 10 coins.")
    france, before = game.player("France"), game.view
    sent = game.order(France="A Par - Bur\nI buy 2 hats.\nF Bre H")
    assert game.view == before and not sent.to(LIST)
    assert "buy 2 hats" in sent.one(REFEREE)
    assert "REFUSED" in game.post(france, "I buy a hat.", trusted=True).receipt(france)
    assert "I buy 2 hats" in report(game.deadline())
    assert (held(game, "coins")[france], held(game, "hats")[france]) == (0, 2)
    assert game.unit("bur") == "France"
    game.deadline()
    assert held(game, "hats")[france] == 2


def test_a_later_letter_replaces_the_same_action_and_can_cancel_it(game):
    decree(game, COINS, HATS, "A player may buy a hat for 5 coins.", ROB)
    france, italy, russia = map(game.player, ("France", "Italy", "Russia"))
    game.order(France=f"I buy a hat.\nI rob {italy}.", Italy="I buy a hat.")
    assert "It replaces" in game.order(France="Buy a hat\nI rob Russia.").receipt(france)
    game.order(Italy="I cancel my actions.")
    assert "asks for 25" in refused(game, russia, "I buy 5 hats.")
    game.deadline()
    assert [held(game, "coins")[name] for name in (france, italy, russia)] == [18, 20, 15]
    assert [held(game, "hats")[name] for name in (france, italy)] == [1, 0]


def test_an_action_that_fails_with_the_turn_is_told_to_its_player_alone(game):
    decree(game, COINS, HATS, "A player may buy a hat for 20 coins.", ROB)
    game.order(Austria="I rob Turkey.", Turkey="I buy a hat.")
    sent = game.deadline()
    assert "was not carried out" in sent.one(game.player("Turkey"), "For you alone")
    assert "I buy a hat" not in report(sent)
    assert held(game, "hats")[game.player("Turkey")] == 0


def test_income_is_counted_after_captures(game):
    game.rule("Set capture to each_turn.")
    decree(
        game,
        DUCATS,
        "At the end of each turn, each country gains 1 ducat for each centre it owns.",
        "When a country captures a centre, it gains 100 ducats.",
    )
    game.order(France="A Mar - Spa")
    game.deadline()
    assert (held(game, "ducats")["France"], held(game, "ducats")["Russia"]) == (114, 14)


def test_no_unit_enters_a_frozen_sea(game):
    rule = decree(
        game,
        ICE,
        "At the start of each odd turn, the Black Sea becomes Frozen.",
        "At the start of each even turn, each territory becomes Open.",
        "No unit may enter a Frozen territory.",
    )
    game.deadline()
    assert game.shown["states"]["bla"] == ["Open"]
    game.deadline()
    assert game.shown["states"]["bla"] == ["Frozen"]
    turkey = game.player("Turkey")
    assert f"Rule {rule} forbids" in game.mail(turkey, "F Ank - Bla\nA Con - Bul").receipt(turkey)
    assert f"Rule {rule} forbids" in report(game.deadline())
    assert (game.unit("ank"), game.unit("bla"), game.unit("bul")) == ("Turkey", None, "Turkey")
    assert audit(public_record(game.state)).problems == []


def test_a_die_sets_the_weather_and_a_storm_stops_navies(game):
    decree(
        game,
        WEATHER,
        "At the start of each turn, roll a die.",
        "On 1 or 2, the weather becomes Stormy; otherwise it becomes Calm.",
        "While the weather is Stormy, navies may not move.",
    )
    seen = set()
    game.deadline()
    while len(seen) < 2:
        (face,) = [n for n in game.view.notices if n.draw][-1].what.facts["faces"]
        stormy = face <= 2
        assert game.shown["states"]["weather"] == ["Stormy" if stormy else "Calm"]
        at, to = ("lon", "nth") if game.unit("lon") else ("nth", "lon")
        army, field = ("par", "bur") if game.unit("par") else ("bur", "par")
        game.order(England=f"F {at} - {to}", France=f"A {army} - {field}")
        game.deadline()
        assert game.unit(at if stormy else to) == "England" and game.unit(field) == "France"
        seen.add(stormy)
    assert audit(public_record(game.state)).problems == []


def test_a_unit_keeps_its_holdings_as_it_moves_and_is_dislodged(game):
    game.rule("Turn on support.\nSet dislodgement to retreat.")
    decree(
        game,
        DUCATS,
        "Each unit has scars, starting at 0. Each unit is Fresh or Tired, starting as Fresh.",
        "A country may tire a unit. If it does, the target becomes Tired and gains 2 scars.",
        "When a unit is dislodged, it gains 1 scar and its owner loses 4 ducats.",
    )
    game.order(Germany="A Mun - Bur")
    game.deadline()
    game.order(Italy="I tire the German army in Burgundy.")
    game.deadline()
    game.order(France="A Par - Bur\nA Mar S A Par - Bur")
    game.deadline()
    game.order(Germany="A Bur - Ruh")
    game.deadline()
    assert (held(game, "scars")["unit@ruh"], held(game, "scars")["unit@bur"]) == (3, 0)
    assert game.shown["states"]["unit@ruh"] == ["Tired"] and held(game, "ducats")["Germany"] == 6


def test_a_unit_is_destroyed(game):
    decree(game, ICE, "At the end of each turn, each unit in a Frozen territory is destroyed.")
    decree(game, "A country may freeze a territory. If it does, the target becomes Frozen.")
    game.order(Russia="I freeze Paris.")
    assert "Destroyed: the French army in Paris" in report(game.deadline())
    assert game.unit("par") is None and game.unit("mar") == "France"


def test_a_win_ends_the_game(game):
    decree(game, DUCATS, "A country with more than 12 ducats wins.")
    decree(game, "A country may collect 3 ducats, once each turn.")
    game.order(Italy="I collect 3 ducats.")
    game.deadline()
    assert game.shown["over"] and game.shown["winners"] == [game.player("Italy")]


def test_an_intent_is_public_and_runs_on_its_own_clock(game):
    banish = "A player may banish another player, without objection."
    decree(game, ACTIVITY, banish, "If they do, the target becomes Inactive.")
    assert "Intent 1" in game.order(France="I intend to banish Italy.").one(LIST)
    game.order(France="I intend to banish Russia.", Turkey="I object to intent 2.")
    game.wait(days=4, hours=1)
    assert [intent["status"] for intent in game.shown["intents"]] == ["done", "failed"]
    assert game.shown["states"][game.player("Italy")] == ["Inactive"]


def test_a_sentence_that_would_expose_an_author_draws_a_warning(game):
    decree(game, COINS)
    text = creating("When a proposal is adopted, its author gains 5 coins.")
    sent = game.order(France=f'I propose "Pay": {{ {text} }}')
    assert "who wrote an anonymous proposal" in sent.receipt(game.player("France"))
    assert "who wrote an anonymous proposal" in report(game.deadline())


def test_a_rollback_restores_rules_holdings_states_and_limits(game):
    rule = decree(game, COINS, ACTIVITY, ROB.replace("each turn", "each game"))
    decree(game, "At the end of turn 2, each player becomes Inactive.")
    game.deadline()
    keys = ("attributes", "states", "rules")
    before = [game.shown[key] for key in keys]
    game.order(France="I rob Italy.")
    game.deadline()
    game.rule(f"Repeal rule {rule}.")
    game.rule("Roll back to turn 2.")
    assert [game.shown[key] for key in keys] == before
    game.wait(hours=2)
    game.order(France="I rob Russia.")


def test_a_secret_card_is_told_to_its_drawer_alone(game):
    decree(game, "The deck holds 9 spies. Cards are secret. A player may draw a card.")
    game.order(France="I draw a card.")
    sent = game.deadline()
    assert "Spies:" in sent.one(game.player("France"), "For you alone")
    assert "spies:" not in repr(sent.to(LIST)).lower() and game.shown["attributes"] == {}


def test_a_player_with_several_countries_says_which_acts(tmp_path):
    with Table(tmp_path, "dipnomicy") as game:
        game.start(3)
        decree(game, DUCATS, "A country may feast, by paying 4 ducats, once each turn.")
        player, (first, second, *_) = next(iter(game.view.players.items()))
        game.do(player, f"I feast as {second}.")
        game.deadline()
        assert (held(game, "ducats")[first], held(game, "ducats")[second]) == (10, 6)
