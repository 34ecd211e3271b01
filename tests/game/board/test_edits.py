"""Changing the map and the position."""

from functools import reduce

import pytest

from bot.game.board.centres import starting_position
from bot.game.board.edits import edit
from bot.game.board.legality import Situation
from bot.game.board.mechanics import CLASSIC
from bot.game.board.orders import interpret
from bot.game.board.pieces import Unit
from bot.game.effects import (
    AddTerritory,
    AddUnit,
    MoveUnit,
    RemoveTerritory,
    RemoveUnit,
    SetBorder,
    SetCentre,
    SetOwner,
)
from bot.game.notes import Refusal
from tests.game.board.boards import INITIAL, STANDARD, play, read, say

START = starting_position(STANDARD)


def edited(*effects, start=START):
    return reduce(lambda state, effect: edit(*state, effect), effects, (STANDARD, start))


def is_legal(text, board, position):
    order = interpret(board, position, INITIAL, "movement", board.powers, read(text, board)[0])
    return Situation(board, position, INITIAL, "movement").fault(order) is None


def test_a_new_territory_can_be_named_in_orders():
    state = edited(AddTerritory("Switzerland", "land", ("Munich", "mar"), centre=True))
    assert is_legal("A Mun - Swi", *state)
    assert not is_legal("A Ven - Switzerland", *state)
    assert state[0].territories["swi"].centre


def test_a_new_abbreviation_takes_no_name_that_is_in_use():
    board, position = edited(AddTerritory("Parma", "coast", ("Ven", "Adr")))
    assert board.territories["pam"].navy_borders == {"pam": ("adr", "ven")}
    assert is_legal("A Par - Bur", board, position)


def test_a_territory_may_be_named_like_a_keyword():
    assert is_legal("A Par - Via", *edited(AddTerritory("Viaduct", "land", ("Par",))))


def test_removing_a_territory_removes_its_borders_and_owner():
    board, position = edited(RemoveUnit("StP"), RemoveTerritory("St Petersburg"))
    assert "stp" not in board.neighbours["bot"] | board.neighbours["mos"] | position.owners.keys()


def test_borders_change_both_ways():
    state = edited(SetBorder("Lon", "Bre", True, "navy"), SetBorder("Bur", "Par", False))
    assert is_legal("F Lon - Bre", *state) and is_legal("F Bre - Lon", *state)
    assert "bre" not in state[0].steps["army"]["lon"]
    assert not is_legal("A Par - Bur", *state)


def test_centres_owners_and_units():
    _, position = edited(
        SetCentre("Bur", True, "french"),
        SetCentre("Par", False),
        SetOwner("Bel", "Italy"),
        SetOwner("Mun", None),
        AddUnit("Italy", "navy", "Spain/sc"),
        MoveUnit("Mar", "Gas"),
    )
    assert [position.owners.get(at) for at in ("bur", "par", "bel", "mun")] == [
        "France",
        None,
        "Italy",
        None,
    ]
    assert {Unit("Italy", "navy", "spa/sc"), Unit("France", "army", "gas")} <= set(position.units)
    assert "mar" not in position.occupants


def test_a_unit_put_on_the_board_closes_a_retreat():
    start = play(CLASSIC, France="A par - bur, A mar S A par - bur", Germany="A bur H").position
    _, position = edited(AddUnit("Italy", "army", "Mun"), start=start)
    assert set(start.dislodged[0].retreats) - set(position.dislodged[0].retreats) == {"mun"}


@pytest.mark.parametrize(
    ("effect", "answer"),
    [
        (AddTerritory("Paris", "land", ()), "already means Paris"),
        (AddTerritory("Alps", "land", ("Mun",), "a/b"), "cannot be an abbreviation"),
        (AddTerritory("???", "land", ("Mun",)), "cannot be a name"),
        (AddTerritory("Alps", "land", ("Nth",)), "cannot have such a border"),
        (AddTerritory("Biscay", "sea", ("Spa",)), "/nc or /sc"),
        (RemoveTerritory("Paris"), "France's army in Paris must be moved"),
        (SetBorder("Par", "Bur", True), "already borders"),
        (SetBorder("Par", "Mun", False), "no such border"),
        (SetBorder("Par", "Paris", True), "cannot border itself"),
        (SetCentre("Par", True), "already a supply centre"),
        (SetOwner("Bur", "France"), "not a supply centre"),
        (SetOwner("Bel", "Spain"), 'no country called "Spain"'),
        (AddUnit("Italy", "army", "Nth"), "must stay on land"),
        (AddUnit("Italy", "navy", "Spa"), "/nc or /sc"),
        (MoveUnit("Bre", "Bur"), "inland"),
        (MoveUnit("Par", "Mar"), "is in the way"),
        (RemoveUnit("Bur"), "no unit in Burgundy"),
    ],
)
def test_refusals(effect, answer):
    with pytest.raises(Refusal) as caught:
        edited(effect)
    assert answer in say(caught.value.note)
