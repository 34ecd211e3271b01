"""Each mechanic, alone and with the others."""

from dataclasses import replace

import pytest

from bot.game.board.centres import adjustments, capture
from bot.game.board.mechanics import CLASSIC, Mechanics
from bot.game.board.pieces import Unit
from tests.game.board.boards import INITIAL, STANDARD, outcome, places, play, position, why

SUPPORT = Mechanics(support=True)
DESTROY = replace(SUPPORT, dislodgement="destroy")
ATTACK = {"France": "A par - bur, A mar S A par - bur"}
CROSSING = {
    "England": "A lon - bel, F nth C A lon - bel",
    "Germany": "F hel - nth, F den S F hel - nth",
}


def test_a_bounce_cascades_and_names_the_unit_in_the_way():
    result = play(France="A par - bur, A bre - par", Germany="A mun - bur")
    assert places(result) == {"par", "bre", "mun"}
    assert (
        why(result, "par")
        == "It bounced: Germany's army in Munich also tried to enter Burgundy (rule 22)."
    )
    assert why(result, "bre") == "France's army in Paris failed to leave (rule 22)."


def test_units_swap_until_that_is_voted_out():
    orders = {"France": "A bur - mun", "Germany": "A mun - bur"}
    assert places(play(**orders), "France") == {"mun"}
    result = play(Mechanics(no_swapping=True), **orders)
    assert places(result, "France") == {"bur"}
    assert outcome(result, "bur").why.facts["setting"] == "no_swapping"


@pytest.mark.parametrize("mechanics", [INITIAL, CLASSIC])
def test_a_ring_turns_unless_it_is_disturbed(mechanics):
    ring = {"France": "A par - bur, A bur - gas, A gas - par"}
    assert all(each.succeeded for each in play(mechanics, **ring).outcomes)
    assert not any(
        each.succeeded for each in play(mechanics, **ring, Germany="A mun - bur").outcomes
    )


def test_a_convoy_needs_every_link_to_order_it():
    england = "A lon - por, F eng C A lon - por"
    assert "por" in places(play(England=england, France="F mao C A lon - por"))
    assert why(play(England=england, France="F mao H"), "lon").endswith(
        "London to Portugal (rule 29)."
    )


def test_a_navy_on_a_coast_convoys_unless_that_is_off():
    orders = {"Germany": "A kie - swe, F den C A kie - swe"}
    assert "swe" in places(play(**orders))
    assert "on a coast" in why(play(Mechanics(convoy_from_coast=False), **orders), "den")


def test_support_alone_wins_only_empty_territories():
    assert "bur" not in places(play(**ATTACK, Germany="A mun - bur"))
    contest = play(SUPPORT, **ATTACK, Germany="A mun - bur")
    assert "bur" in places(contest, "France")
    assert "strength 2 against 1" in why(contest, "mun")
    assert "bur" in places(play(SUPPORT, **ATTACK, Germany="A bur - ruh, A mun - bur"), "France")
    assert "only empty territories" in why(play(SUPPORT, **ATTACK, Germany="A bur H"), "par")


def test_support_is_cut_only_once_that_is_voted_in():
    orders = {**ATTACK, "Germany": "A mun - bur", "Italy": "A pie - mar, F lyo S A pie - mar"}
    uncut = play(DESTROY, **orders)
    assert "bur" in places(uncut, "France")
    assert outcome(uncut, "mar").succeeded and outcome(uncut, "mar").dislodged
    cut = play(replace(SUPPORT, cut_support=True), **orders)
    assert "bur" not in places(cut)
    assert "Italy's army in Piedmont" in why(cut, "mar")


def test_a_dislodged_unit_is_destroyed_or_waits_to_retreat():
    orders = {**ATTACK, "Germany": "A bur H, A mun - ruh", "England": "A hol - ruh"}
    destroyed = play(DESTROY, **orders)
    assert destroyed.dislodged == (Unit("Germany", "army", "bur"),)
    assert destroyed.position.dislodged == ()
    (waiting,) = play(CLASSIC, **orders).position.dislodged
    assert waiting.retreats == ("bel", "gas", "pic")


def test_no_country_dislodges_itself_or_helps_another_to():
    assert "its own unit" in why(play(CLASSIC, France=ATTACK["France"] + ", A bur H"), "par")
    assert not play(CLASSIC, France="A bur H, A mar S A mun - bur", Germany="A mun - bur").dislodged


def test_a_supported_hold_repels_an_equal_attack():
    assert "strength 2 against 2" in why(
        play(CLASSIC, **ATTACK, Germany="A bur H, A mun S A bur"), "par"
    )


def test_a_convoy_outlasts_its_navy_until_disruption_is_voted_in():
    assert "bel" in places(play(DESTROY, **CROSSING))
    assert "North Sea was dislodged" in why(play(CLASSIC, **CROSSING), "lon")


def test_a_convoy_that_would_decide_its_own_fate_fails():
    result = play(
        CLASSIC, Italy="A tun - nap, F tys C A tun - nap", Turkey="F ion - tys, F nap S F ion - tys"
    )
    assert outcome(result, "tun").why.code == "board.paradox"
    assert result.dislodged == (Unit("Italy", "navy", "tys"),)


def test_neighbours_swap_by_a_convoy_of_their_own():
    orders = {"France": "A pic - bel, F eng C A pic - bel", "Germany": "A bel - pic"}
    assert places(play(CLASSIC, **orders), "Germany") == {"pic"}
    foreign = {**orders, "France": "A pic - bel", "England": "F eng C A pic - bel"}
    assert places(play(CLASSIC, **foreign), "Germany") == {"bel"}


def test_two_different_orders_for_a_unit_cancel_out():
    result = play(start=position(France="A par"), France="A par - bur, A par - pic")
    assert places(result) == {"par"}


@pytest.mark.parametrize(
    ("orders", "survivors"),
    [
        ("A bur - ruh, A tyr - boh", {"ruh", "boh"}),
        ("A bur - mun, A tyr - mun", set()),
        ("A bur - par, A tyr - mun", {"mun"}),
        ("Disband A bur", set()),
    ],
)
def test_retreats(orders, survivors):
    before = play(
        CLASSIC, **ATTACK, Germany="A bur H, A tyr H", Italy="A ven - tyr, A pie S A ven - tyr"
    )
    result = play(CLASSIC, before.position, "retreat", Germany=orders)
    assert places(result, "Germany") == survivors
    assert len(result.outcomes) == 2
    assert result.position.dislodged == ()


def test_capture_and_builds():
    start = position({"par": "France", "bre": "France", "spa": "France"}, France="A bel")
    start = capture(STANDARD, start)
    assert start.owners["bel"] == "France"
    anywhere = replace(CLASSIC, builds="any")
    assert [adjustments(STANDARD, start, each) for each in (INITIAL, CLASSIC, anywhere)] == [
        {},
        {"France": 2},
        {"France": 3},
    ]
    orders = "Build F Spa/sc, F Par, F Bre, A Bre"
    result = play(CLASSIC, start, "adjustment", France=orders)
    assert places(result) == {"bel", "bre"}
    assert [each.why and each.why.code for each in result.outcomes] == [
        "board.not_home",
        "board.navy_inland",
        None,
        "board.ordered_twice",
        None,
    ]
    assert places(play(anywhere, start, "adjustment", France=orders)) == {"bel", "bre", "spa/sc"}


def test_disbands_are_made_up_from_the_furthest_units():
    start = position({"par": "France"}, France="A par, A pic, F nao")
    assert places(play(CLASSIC, start, "adjustment", France="Remove Par")) == {"pic"}
    assert places(play(CLASSIC, start, "adjustment", France="Remove Par, Pic, Nao")) == {"nao"}
    assert len(places(play(INITIAL, start, "adjustment", France="Remove Par"))) == 3
