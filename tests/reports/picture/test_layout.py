"""Diagrams of boards with no geometry, and changes made by a vote."""

from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.game.effects import AddTerritory, RemoveTerritory, SetBorder, SetCentre
from bot.reports.picture import diagram
from bot.reports.picture.drawing import draw_svg
from bot.reports.picture.layout import CARD, borders_of, lay_out
from bot.service.maps import load_map
from tests.reports.picture.scenes import STANDARD, graph_board, on_map, opening, texts, voted

ATLANTIS = AddTerritory("Atlantis", "coast", ("mao", "nao", "iri"), "atl", centre=True)


def overlap(a, b, room=CARD):
    return abs((a - b).real) < room.real and abs((a - b).imag) < room.imag


def assert_clean(layout):
    assert not any(overlap(a, b) for a, b in combinations(layout.cards.values(), 2))
    for at in layout.cards.values():
        assert CARD.real / 2 <= at.real <= layout.width - CARD.real / 2
        assert CARD.imag / 2 <= at.imag <= layout.height - CARD.imag / 2


def cross(a, b, c, d):
    def parts(start, end, one, other):
        return ((one - start) / (end - start)).imag * ((other - start) / (end - start)).imag < -1e-9

    return parts(a, b, c, d) and parts(c, d, a, b)


def crossings(layout):
    ends = [(link.line[0], link.line[-1]) for link in layout.links]
    return sum(cross(*one, *other) for one, other in combinations(ends, 2))


@pytest.mark.parametrize("name", ["standard", "ring"])
def test_a_flat_map_becomes_a_diagram_with_every_border_and_no_crossing(name):
    board = replace(load_map(name), name="no geometry")
    layout = lay_out(board)
    assert_clean(layout)
    assert layout.cards.keys() == board.territories.keys()
    assert {link.pair: link.kinds for link in layout.links} == borders_of(board)
    assert crossings(layout) == 0


def test_an_ocean_that_surrounds_the_world_is_drawn_around_it():
    board = load_map("ring")
    assert board.territories[lay_out(board).surround.territory].name == "Rim Ocean"


def test_a_diagram_is_the_same_each_time_and_in_any_order():
    board = replace(STANDARD, name="no geometry")
    first = lay_out(board).cards
    diagram.arrange.cache_clear()
    assert (
        lay_out(replace(board, territories=dict(reversed(board.territories.items())))).cards
        == first
    )


@st.composite
def graphs(draw):
    size = draw(st.integers(0, 18))
    pairs = list(combinations(range(size), 2))
    return size, draw(st.lists(st.sampled_from(pairs), unique=True, max_size=60)) if pairs else []


@settings(max_examples=40, deadline=None)
@given(graphs())
def test_any_graph_is_drawn_without_overlaps(graph):
    layout = lay_out(graph_board(*graph))
    assert_clean(layout)
    assert len(layout.links) == len(graph[1])
    assert max(layout.width, layout.height) < 3000


@pytest.mark.parametrize(
    "edges",
    [
        [(0, n) for n in range(1, 30)],
        [(n, n + 1) for n in range(29)],
        list(combinations(range(14), 2)),
        [(n, n + step) for step in (1, 2, 3) for n in range(30 - step)],
    ],
    ids=["star", "chain", "all joined", "nested triangles"],
)
def test_awkward_graphs_stay_a_sensible_size(edges):
    layout = lay_out(graph_board(1 + max(map(max, edges)), edges))
    assert_clean(layout)
    assert max(layout.width, layout.height) < 4000


def test_a_new_territory_is_a_card_near_its_neighbours_that_hides_nothing():
    board, position = voted(ATLANTIS)
    layout = lay_out(board)
    card = layout.cards["atl"]
    assert abs(card - layout.at("iri")) < 200
    others = [seat for name, seat in layout.seats.items() if name != "atl"]
    assert not any(overlap(card, p, CARD / 2 + 15 + 15j) for s in others for p in (s.unit, s.label))
    assert {link.pair for link in layout.links} == {("atl", sea) for sea in ATLANTIS.borders}
    assert "Atlantis" in texts(draw_svg(board, position))


def test_switzerland_voted_onto_the_board_takes_its_own_outline():
    neighbours = ("bur", "mar", "mun", "pie", "tyr")
    board, position = voted(AddTerritory("Switzerland", "land", neighbours, "swi"))
    layout = lay_out(board)
    assert (layout.cards, layout.links, layout.barriers) == ({}, [], [])
    assert "Swi" in texts(draw_svg(board, position))
    assert "swi" not in lay_out(STANDARD).seats


def test_many_new_territories_stay_apart_and_at_last_make_a_diagram():
    added = [AddTerritory(f"Canton {n}", "land", ("mun",), f"c{n}x") for n in "abcdefghijklm"]
    on_europe, too_many = lay_out(voted(*added[:12])[0]), lay_out(voted(*added)[0])
    assert on_europe.geometry and not too_many.geometry
    assert_clean(on_europe)
    assert_clean(too_many)


def test_a_removed_territory_is_hatched_and_loses_its_label():
    svg = draw_svg(*voted(RemoveTerritory("boh"), RemoveTerritory("adr")))
    assert len(on_map(svg, "removed")) == 2
    assert not {"Boh", "ADR"} & set(texts(svg))


def test_a_closed_border_is_barred_and_a_new_one_is_linked():
    board, position = voted(SetBorder("bur", "mun", False), SetBorder("naf", "spa", True, "army"))
    layout = lay_out(board)
    assert layout.barriers == [("bur", "mun")]
    assert [(link.pair, link.kinds) for link in layout.links] == [(("naf", "spa"), {"army"})]
    assert len(on_map(draw_svg(board, position), "barrier")) == 1


def test_a_border_closed_to_armies_shows_that_navies_still_pass():
    layout = lay_out(voted(SetBorder("bel", "hol", False, "army"))[0])
    assert layout.barriers == [("bel", "hol")]
    assert [link.kinds for link in layout.links] == [{"navy"}]


def test_centres_follow_the_vote():
    def count(board, position):
        return draw_svg(board, position).count('href="#centre"')

    usual = count(STANDARD, opening())
    assert count(*voted(SetCentre("boh", True))) == usual + 1
    assert count(*voted(SetCentre("bel", False))) == usual - 1
