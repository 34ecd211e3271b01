"""What the SVG and the PNG show."""

import io
import random
import re
import xml.etree.ElementTree as ET
from dataclasses import replace

import pytest
from PIL import Image, ImageChops

from bot.game.board.adjudication import adjudicate
from bot.game.board.map import Territory
from bot.game.board.mechanics import CLASSIC
from bot.game.board.pieces import Outcome, Position, Unit
from bot.reports.picture.drawing import draw_svg
from bot.reports.picture.layout import lay_out
from bot.reports.picture.powers import power_styles
from bot.reports.picture.raster import draw_png
from bot.reports.wording import Wording
from bot.service.maps import load_map
from tests.reports.picture.scenes import (
    STANDARD,
    SVG,
    graph_board,
    on_map,
    opening,
    order,
    placed,
    play,
    texts,
    tip,
)

AT = lay_out(STANDARD).at
SIEGE = placed("France army bur", "France army ruh", "Germany army mun")
ATTACK = ("France move bur mun", "France support ruh bur mun")


def pieces(svg):
    return sorted(unit.find(SVG + "title").text for unit in on_map(svg, "unit"))


def intended(position, *orders):
    return draw_svg(STANDARD, position, [Outcome(order(each), True) for each in orders])


def test_the_opening_shows_every_label_and_a_lettered_shape_for_each_unit():
    svg = draw_svg(STANDARD, opening(), title="Spring")
    assert {text.lower() for text in texts(svg) if text} >= {*STANDARD.territories, "spring"}
    shown = [
        (unit.find(SVG + "use").get("href"), unit.find(SVG + "text").text)
        for unit in on_map(svg, "unit")
    ]
    assert shown == [(f"#{unit.type}", unit.power[0]) for unit in STANDARD.starting_units]
    assert "4 centres, 4 units" in texts(svg)
    assert "Natural Earth" in svg
    assert len(svg.encode()) < 45_000


def test_moves_point_at_their_destination_and_failures_differ():
    svg, _ = play(opening(), "France move par bur", "Germany move mun bur", "Russia move mos ukr")
    (moved,) = on_map(svg, "move")
    assert abs(tip(moved) - AT("ukr")) < 25
    assert [abs(tip(each) - AT("bur")) < 25 for each in on_map(svg, "move failed")] == [True] * 2
    assert "Failed" in texts(svg)
    assert "Convoy" not in texts(svg)


def test_a_convoyed_army_goes_by_way_of_its_navies():
    position = placed("England army lon", "England navy eng", "England navy mao")
    convoys = [f"England convoy {sea} lon por" for sea in ("eng", "mao")]
    svg, _ = play(position, "England move lon por", *convoys)
    assert abs(tip(on_map(svg, "move")[0]) - AT("por")) < 25
    for sea, wave in zip(("eng", "mao"), on_map(svg, "convoy"), strict=True):
        assert 20 < abs(tip(wave) - AT(sea)) < 90


def test_a_navy_leaves_from_its_coast_though_the_order_does_not_name_it():
    svg, _ = play(opening(), "Russia move stp bot")
    start = AT("stp/sc")
    assert f'<circle cx="{start.real:.0f}" cy="{start.imag:.0f}"' in svg


def test_a_dislodged_unit_waits_then_retreats_or_is_disbanded():
    svg, position = play(SIEGE, *ATTACK)
    assert (len(on_map(svg, "support")), len(on_map(svg, "dislodged"))) == (1, 1)
    assert "Germany: army in mun" in pieces(svg)

    svg, _ = play(position, "Germany move mun boh", phase="retreat")
    assert abs(tip(on_map(svg, "retreat")[0]) - AT("boh")) < 25
    assert [each for each in pieces(svg) if "Germany" in each] == ["Germany: army in boh"]

    for orders in ([], ["Germany move mun bur"], ["Germany hold mun"]):
        svg, _ = play(position, *orders, phase="retreat")
        assert (len(on_map(svg, "disband")), len(on_map(svg, "dislodged"))) == (1, 0)


def test_a_unit_destroyed_at_once_is_struck_out():
    mechanics = replace(CLASSIC, dislodgement="destroy")
    result = adjudicate(STANDARD, SIEGE, mechanics, "movement", map(order, ATTACK))
    svg = draw_svg(STANDARD, result.position, result.outcomes, before=SIEGE)
    assert len(on_map(svg, "disband")) == 1


def test_a_movement_and_its_retreats_can_share_a_picture():
    moves = adjudicate(STANDARD, SIEGE, CLASSIC, "movement", map(order, ATTACK))
    flight = adjudicate(
        STANDARD, moves.position, CLASSIC, "retreat", [order("Germany move mun boh")]
    )
    svg = draw_svg(STANDARD, flight.position, moves.outcomes + flight.outcomes, before=SIEGE)
    assert [len(on_map(svg, kind)) for kind in ("move", "retreat", "disband")] == [1, 1, 0]


def test_builds_and_disbands():
    position = replace(placed("Italy army tus"), owners={"bre": "France"})
    svg, _ = play(position, "France build bre navy", phase="adjustment")
    assert pieces(svg) == ["France: navy in bre", "Italy: army in tus"]
    assert (len(on_map(svg, "build")), len(on_map(svg, "disband"))) == (1, 1)


def test_unresolved_orders_leave_the_units_where_they_stand():
    svg = intended(
        opening(), "France move par bur", "France hold bre", "France support mar ven pie"
    )
    assert pieces(svg) == pieces(draw_svg(STANDARD, opening()))
    assert abs(tip(on_map(svg, "move")[0]) - AT("bur")) < 10
    assert [len(on_map(svg, kind)) for kind in ("hold", "support", "expected")] == [1, 1, 1]


def test_unresolved_builds_and_retreats():
    assert pieces(intended(placed(), "France build bre navy")) == ["France: navy in bre"]
    svg = intended(play(SIEGE, *ATTACK)[1], "Germany move mun boh")
    assert (len(on_map(svg, "retreat")), len(on_map(svg, "dislodged"))) == (1, 1)


def test_nonsense_orders_do_not_spoil_the_picture():
    orders = ["move par oz", "move oz par", "move par par", "support par par", "convoy par par par"]
    svg = intended(opening(), *(f"France {each}" for each in orders), "France support mar")
    assert len(pieces(svg)) == 22
    assert on_map(svg, "move") == []


@pytest.mark.parametrize(
    "name", ['</text><script>"&', "a\x00b\x1b[2J\ud800\uffff\u202e", "{{ 7 * 7 }}", "W" * 5000, " "]
)
def test_names_stay_text(name):
    territory = Territory(name, name, "coast", centre=True)
    board = replace(graph_board(0, []), powers=(name,), territories={name: territory})
    position = Position((Unit(name, "army", name),) * ("/" not in name), {name: name})
    svg = draw_svg(board, position, title=name)
    root = ET.fromstring(svg.encode())
    assert root.find(f".//{SVG}script") is None
    assert all(len(text or "") < 80 for text in texts(svg))
    assert not re.search("[\x00\x1b\u202e]", svg)
    assert draw_png(svg).startswith(b"\x89PNG")


def test_powers_differ_by_letter_and_by_colour():
    powers = ["Austria", "Albania", "Alba", "The Alps", "???", *(f"P{n}" for n in range(20))]
    found = power_styles(powers).values()
    assert len({each.letter for each in found}) == len({each.colour for each in found}) == 25
    assert [each.letter for each in found][:5] == ["A", "Al", "Ab", "Ap", "1"]


def test_units_wear_their_countrys_colour():
    svg, colours = draw_svg(STANDARD, opening()), power_styles(STANDARD.powers)
    for unit, drawn in zip(STANDARD.starting_units, on_map(svg, "unit"), strict=True):
        assert drawn.find(SVG + "use").get("fill") == colours[unit.power].colour


def test_an_operator_can_override_the_legend(tmp_path):
    (tmp_path / "picture").mkdir()
    (tmp_path / "picture" / "legend.svg").write_text(
        "{% set height = 30 %}{% macro tally(power) %}{% endmacro %}"
        "{% macro whole() %}<text>Our club</text>{% endmacro %}"
    )
    assert "Our club" in texts(draw_svg(STANDARD, opening(), wording=Wording(tmp_path)))


@pytest.mark.parametrize("max_bytes", [None, 25_000])
def test_text_appears_in_the_png(max_bytes):
    svg = draw_svg(STANDARD, opening())
    lettered, blank = (
        Image.open(io.BytesIO(draw_png(each, max_bytes))).convert("L")
        for each in (svg, svg.replace(">Ukr<", "><"))
    )
    changed = ImageChops.difference(lettered, blank).point(lambda value: 255 * (value > 100))
    left, top, right, bottom = (edge * 1200 / lettered.width for edge in changed.getbbox())
    label = lay_out(STANDARD).seats["ukr"].label
    assert left < label.real < right < left + 45
    assert top < label.imag < bottom


def test_the_png_fits_its_allowance_or_is_not_made():
    svg, _ = play(opening(), "France move par bur", "Germany move mun bur")
    small, large = draw_png(svg, 25_000), draw_png(svg, 60_000)
    assert len(small) <= 25_000 < len(large) <= 60_000
    assert draw_png(svg, 25_000) == small
    assert draw_png(svg, 8_000) is None


@pytest.mark.parametrize("name", ["standard", "ring"])
def test_any_turn_can_be_drawn_with_all_its_units(name):
    board, chance = load_map(name), random.Random(1)
    places = sorted(board.territories)
    position = opening(board)
    for _ in range(6):
        orders = []
        for unit in position.units:
            here = board.territories[unit.at.partition("/")[0]]
            near = [*here.army_borders, *here.navy_borders.get(unit.at, ())]
            kind = chance.choice(["move", "move", "move", "support", "convoy"])
            ends = [chance.choice(places)] * (kind != "move") + [chance.choice(near)]
            orders.append(" ".join([unit.power, kind, unit.at, *ends]))
        svg, position = play(position, *orders, board=board)
        assert set(pieces(svg)) >= {f"{u.power}: {u.type} in {u.at}" for u in position.units}
        position = replace(position, dislodged=())
