"""The DATC, the facts of the standard board, and the real game's first turn."""

import json

from bot.game.board.centres import starting_position
from bot.game.board.mechanics import CLASSIC
from bot.game.board.names import places_named
from bot.game.board.pieces import Unit
from bot.service.admin.adjudicating import CaseResolver
from tests.game.board.boards import STANDARD, play
from tests.shared import shared


def load(name):
    return json.loads(shared(name).read_text(encoding="utf-8"))


def units(records):
    return {Unit(**record) for record in records}


def test_every_datc_record_has_its_expected_outcome():
    records, wrong = load("datc.json"), []
    for record in records:
        got = CaseResolver(STANDARD, CLASSIC).resolve(record)
        if any(units(got[key]) != units(record[f"expect_{key}"]) for key in ("units", "dislodged")):
            wrong.append(record["id"])
        assert [each["order"] for each in got["results"]] == [o["text"] for o in record["orders"]]
        assert all(each["succeeded"] or each["why"] for each in got["results"])
    assert len(records) == 165
    assert wrong == []


def test_the_real_first_turn_gives_the_real_positions():
    turn = load("real/dipnomicy-turn-1.json")
    sent = {
        power: ", ".join(orders)
        for power, orders in turn["orders_as_reported"].items()
        if power not in turn["no_submission"]
    }
    result = play(start=starting_position(STANDARD), **sent)
    assert set(result.position.units) == units(turn["expect_units"])
    assert all(each.succeeded for each in result.outcomes)
    assert {each.order.power for each in result.outcomes if not each.given} == {"Turkey"}


def test_the_standard_map_has_the_facts_of_the_standard_board():
    facts = load("standard-map.json")
    assert STANDARD.territories.keys() == facts["provinces"].keys()
    assert set(STANDARD.starting_units) == units(facts["starting_units"])
    for key, fact in facts["provinces"].items():
        ours = STANDARD.territories[key]
        assert (ours.terrain, ours.centre, ours.home) == (
            fact["type"],
            fact["supply_centre"],
            fact["home"],
        )
        assert list(ours.army_borders) == fact["army_adjacent"]
        assert {at: list(to) for at, to in ours.navy_borders.items()} == fact["navy_adjacent"]
        assert {places_named(STANDARD, name) for name in (fact["name"], *fact["aliases"])} == {
            (key,)
        }
    for name, meanings in facts["ambiguous"].items():
        assert set(places_named(STANDARD, name)) == set(meanings)
