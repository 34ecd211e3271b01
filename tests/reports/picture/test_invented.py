"""Kinds of unit and states of territories that rules define."""

from dataclasses import replace
from xml.etree import ElementTree

import pytest

from bot.game.board.centres import starting_position
from bot.game.board.pieces import Unit
from bot.reports.picture.drawing import draw_svg
from bot.reports.scenes import scene_of
from bot.reports.wording import wording
from bot.service.maps import load_map
from tests.game.working.play import decree
from tests.table import Table

SVG = "{http://www.w3.org/2000/svg}"


def groups(svg, name):
    found = ElementTree.fromstring(svg).iterfind(f".//{SVG}g[@class='{name}']")
    return {group.findtext(f"{SVG}title"): group for group in found}


@pytest.mark.parametrize("name", ["standard", "ring"])
def test_each_kind_and_state_has_its_own_symbol_and_a_place_in_the_legend(name):
    board = load_map(name)
    places, kinds = list(board.territories)[:8], [f"kind{letter}" for letter in "abcdefgh"]
    units = tuple(Unit(board.powers[0], *each) for each in zip(kinds, places, strict=True))
    position = replace(starting_position(board), units=units)
    svg = draw_svg(board, position, states={places[0]: ["Frozen", "Mined"], "gone": ["Lost"]})
    drawn = groups(svg, "unit").values()
    assert len({(g.find(f"{SVG}path").get("d"), g[-1].text) for g in drawn}) == len(kinds)
    assert len({group[1].get("fill") for group in groups(svg, "state").values()}) == 2
    legend = "".join(groups(svg, "legend")[None].itertext())
    assert all(word in legend for word in ("Kinda", "Kindh", "Frozen", "Mined"))
    assert "Lost" not in svg


def test_a_report_keeps_the_states_of_its_own_turn(tmp_path):
    with Table(tmp_path, "dipnomicy") as game:
        game.start()
        decree(
            game,
            "Each territory is Open or Frozen, starting as Open.",
            "At the start of each even turn, the Black Sea becomes Frozen.",
            "At the start of each odd turn, the Black Sea becomes Open.",
        )
        game.deadline()
        assert scene_of(wording(), game.view).states == {"bla": ["Frozen"]}
        game.deadline()
        svgs = [scene_of(wording(), game.view, each).svg(wording()) for each in game.view.reports]
        assert [list(groups(svg, "state")) for svg in svgs] == [["Black Sea: Frozen"], []]
