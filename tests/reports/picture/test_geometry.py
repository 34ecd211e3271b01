"""The drawn Europe says the same as the map file."""

from itertools import combinations, pairwise

import pytest

from bot.game.board.pieces import territory_of
from bot.reports.picture.geometry import geometry_of
from bot.reports.picture.layout import borders_of, lay_out
from bot.reports.picture.plane import length, nearest_on
from tests.reports.picture.scenes import STANDARD

GEOMETRY = geometry_of("standard")


def inside(point, rings):
    crossed = sum(
        (a.imag > point.imag) != (b.imag > point.imag)
        and point.real < a.real + (point - a).imag * (b - a).real / (b - a).imag
        for ring in rings
        for a, b in pairwise((*ring, ring[0]))
    )
    return crossed % 2 == 1


def distance(point, lines):
    return min(abs(point - nearest_on(point, a, b)) for line in lines for a, b in pairwise(line))


def test_every_territory_is_drawn_with_its_terrain():
    assert {name: shape.sea for name, shape in GEOMETRY.shapes.items()} == {
        name: each.terrain == "sea" for name, each in STANDARD.territories.items()
    }


@pytest.mark.parametrize("kind", ["army", "navy"])
def test_territories_touch_exactly_where_a_unit_may_cross(kind):
    drawn = {pair for pair, kinds in GEOMETRY.crossings.items() if kind in kinds}
    legal = {pair for pair, kinds in borders_of(STANDARD).items() if kind in kinds}
    assert drawn - legal == set(), "drawn, but not on the map"
    assert legal - drawn == set(), "on the map, but not drawn"


def test_every_border_is_long_enough_to_see():
    lengths = {pair: sum(map(length, lines)) for pair, lines in GEOMETRY.borders.items()}
    assert {pair: size for pair, size in lengths.items() if size < 7} == {}


@pytest.mark.parametrize(
    "pair", [("naf", "spa"), ("bal", "ska"), ("bal", "hel"), ("aeg", "bla"), ("bel", "lon")]
)
def test_what_a_strait_parts_is_visibly_apart(pair):
    one, other = (GEOMETRY.shapes[name].rings for name in pair)
    assert min(abs(a - b) for r in one for a in r for s in other for b in s) >= 7


@pytest.mark.parametrize("name", ["bul", "spa", "stp"])
def test_a_navy_on_a_split_coast_lies_on_that_coast(name):
    shores = {}
    for place, reach in STANDARD.territories[name].navy_borders.items():
        seas = [sea for sea in map(territory_of, reach) if GEOMETRY.shapes[sea].sea]
        shores[place] = [line for sea in seas for line in GEOMETRY.borders[*sorted((name, sea))]]
    for place, shore in shores.items():
        berth = GEOMETRY.shapes[name].seat.coasts[place.partition("/")[2]]
        assert distance(berth, shore) < 20
        # Spain's coasts share an ocean, so look at the seas that only the other coast has.
        elsewhere = [line for lines in shores.values() for line in lines if line not in shore]
        assert not elsewhere or distance(berth, elsewhere) > 40


def test_units_and_centres_stand_in_their_own_territory():
    for name, shape in GEOMETRY.shapes.items():
        assert inside(shape.seat.unit, shape.rings), name
        assert inside(shape.seat.centre, shape.rings) or not STANDARD.territories[name].centre, name


def test_no_two_units_can_overlap():
    seats = [shape.seat for shape in GEOMETRY.shapes.values()]
    assert min(abs(a.unit - b.unit) for a, b in combinations(seats, 2)) > 42


def test_the_unchanged_board_needs_no_extra_marks():
    layout = lay_out(STANDARD)
    assert (layout.cards, layout.links, layout.barriers) == ({}, [], [])
