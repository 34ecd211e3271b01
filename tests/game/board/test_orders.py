"""Tying orders to units, and saying why one is illegal."""

import pytest

from bot.game.board.centres import starting_position
from bot.game.board.legality import Situation
from bot.game.board.mechanics import CLASSIC, Mechanics, conflict
from bot.game.board.names import find_place, find_power
from bot.game.board.orders import default_orders, interpret, notation
from bot.game.notes import Refusal
from tests.game.board.boards import INITIAL, STANDARD, position, read, say

START = starting_position(STANDARD)


def order(text, powers=STANDARD.powers, start=START, mechanics=INITIAL, phase="movement"):
    return interpret(STANDARD, start, mechanics, phase, powers, read(text)[0])


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("F StP - Bot", "F Stp/sc - Bot"),
        ("Lon - nor", "F Lon - Nth"),
        ("liv H", "A Lvp H"),
        ("A War - liv", "A War - Lvn"),
        ("F Par - Bur", "A Par - Bur"),
        ("A Mar - Spa/nc", "A Mar - Spa"),
    ],
)
def test_the_board_fills_in_what_an_order_leaves_out(text, meant):
    assert notation(order(text)) == meant


def test_a_coast_is_needed_only_where_two_are_in_reach():
    start = position(France="F gas, F por")
    assert order("F Gas - Spa", start=start).to == "spa/nc"
    assert "/nc or /sc" in say(
        Situation(STANDARD, start, INITIAL, "movement").fault(order("F Por - Spa", start=start))
    )


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("A Mun - Bur", "belongs to Germany"),
        ("A Yor H", "no unit in Yorkshire. Your units are in Edi, Lon and Lvp"),
        ("F Edi - nor", "North Sea (Nth) or Norwegian Sea (Nwg)"),
        ("Build F Lon", "cannot be given now"),
    ],
)
def test_an_order_that_fits_no_unit_is_refused(text, answer):
    with pytest.raises(Refusal) as caught:
        order(text, ["England"])
    assert answer in say(caught.value.note)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("A Par - Mun", "share no land border (rule 26)"),
        ("F Ank - Smy", "share no sea border or coastline (rule 26)"),
        ("A Lvp - Iri", "(rule 27)"),
        ("F Kie - Mun", "(rule 28)"),
        ("A Par - Par", "already in Paris"),
        ("A Lvp - Nap", "No navies are placed"),
        ("A Mar S A Par - Bur", "No rule provides for support"),
        ("A Mar C A Par - Bur", "Only a navy can convoy (rule 29)"),
        ("F Lon C F Edi - Wal", "no army in Edinburgh"),
        ("F Sev C A Mar - Spa", "No chain of navies"),
        ("Disband A Par", "cannot be given now"),
    ],
)
def test_an_illegal_order_says_why(text, answer):
    assert answer in say(Situation(STANDARD, START, INITIAL, "movement").fault(order(text)))


def test_a_build_on_a_coast_must_name_its_unit():
    start = position({"par": "France", "bre": "France"})
    assert order("Build Par", ["Italy", "France"], start, CLASSIC, "adjustment").power == "France"
    with pytest.raises(Refusal, match="build_what"):
        order("Build Bre", ["France"], start, CLASSIC, "adjustment")


def test_default_orders():
    start = position({"par": "France", "mun": "Germany"}, France="A pic, F nao")

    def defaults(phase, power):
        return [
            notation(each)
            for each in default_orders(Situation(STANDARD, start, CLASSIC, phase), power)
        ]

    assert defaults("movement", "France") == ["A Pic H", "F Nao H"]
    assert defaults("retreat", "France") == []
    assert defaults("adjustment", "France") == ["Disband F Nao"]
    assert defaults("adjustment", "Germany") == ["Waive"]


def test_names():
    assert find_place(STANDARD, "St. Petersburg (north coast)") == "stp/nc"
    assert [
        find_power(STANDARD, name) for name in ("french", "TURKEY", "the Germans", "Spain")
    ] == ["France", "Turkey", "Germany", None]
    with pytest.raises(Refusal, match="no_such_coast"):
        find_place(STANDARD, "Spa/ec")


def test_a_value_that_a_mechanic_lacks_is_refused():
    assert "off, home or any" in say(conflict(Mechanics(builds="sometimes")))
