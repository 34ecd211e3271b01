"""Map files, and the maps that ship."""

import re
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest

from bot.service.maps import MapError, load_map, map_names, read_map_file

MANUAL = (Path(__file__).parents[2] / "docs" / "maps.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "isles.toml").write_bytes(text.encode(encoding))
    return load_map("Isles", tmp_path)


def test_the_manuals_example_loads(tmp_path):
    board = load(tmp_path, EXAMPLE)
    assert board.setups == {2: (("Red",), ("Blue",))}
    assert board.territories["cap"].coasts == ("nc", "sc")
    assert map_names(tmp_path) == ["isles", "ring", "standard"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_with_a_title_loads(tmp_path, encoding):
    titled = ("Zoë's map\n=========\n\n" + EXAMPLE).replace("\n", "\r\n")
    assert load(tmp_path, titled, encoding) == load(tmp_path, EXAMPLE)


@pytest.mark.parametrize(
    ("old", "new", "answer"),
    [
        ('army = "ash elm"', 'army = "ash"', "border from elm to cap is one-way"),
        ('army = "ash elm"', 'army = "ash elm oak"', '"oak", which is an unknown territory'),
        ('army = "ash elm"', 'army = "ash elm sou"', "no army can stand in both"),
        ('"cap/nc sou"', '"cap sou"', "several coasts"),
        ("navy.sc", "navy.xc", "coasts of cap are wrong"),
        ('"A ash"', '"A sou"', 'No army can stand in "sou"'),
        ('"A ash"', '"A elm"', "more than one unit"),
        ('"A ash"', '"ash"', 'like "A par"'),
        ('home = "Red"', 'home = "Rde"', "home of Rde"),
        ('"Ashby"', '"Elmet"', "more than one territory"),
        ("centre = true", "center = true", 'Did you mean "centre"'),
        ("centre = true", 'centre = "yes"', "true or false"),
        ('"sea"', '"lake"', "terrain must be"),
        ("victory_centres = 3", "victory_centres = 9", "at most the map's 3"),
        ('2 = ["Red", "Blue"]', '2 = ["Red", "Red"]', "no country twice"),
        ('name = "Ashby"', "name = Ashby", "not valid TOML"),
    ],
)
def test_each_fault_is_named(tmp_path, old, new, answer):
    assert old in EXAMPLE
    with pytest.raises(MapError) as caught:
        load(tmp_path, EXAMPLE.replace(old, new))
    assert answer in str(caught.value)


def test_a_name_is_never_a_path(tmp_path):
    load(tmp_path, EXAMPLE)
    (tmp_path / "inner").mkdir()
    for name in ("../isles", str(tmp_path / "isles.toml")):
        with pytest.raises(MapError, match="The maps are: ring, standard"):
            load_map(name, tmp_path / "inner")
    with pytest.raises(MapError, match="cannot be read"):
        read_map_file(tmp_path / "missing.toml")


def test_the_shipped_maps_seat_two_to_ten():
    assert [sorted(load_map(name).setups) for name in ("standard", "ring")] == [
        [2, 3, 4, 5, 6, 7],
        [8, 9, 10],
    ]


def test_the_ring_is_the_same_for_every_country():
    ring = load_map("ring")
    ids = [key for key in ring.territories if key not in {"mer", "rim"}]
    turned = dict(zip(ids, ids[9:] + ids[:9], strict=True)) | {"mer": "mer", "rim": "rim"}
    following = dict(zip(ring.powers, ring.powers[1:] + ring.powers[:1], strict=True))
    for steps in ring.steps.values():
        assert {turned[at]: set(map(turned.get, to)) for at, to in steps.items()} == steps
    for key, territory in ring.territories.items():
        image = ring.territories[turned[key]]
        assert (image.centre, image.home) == (territory.centre, following.get(territory.home))
    units = {(unit.power, unit.type, unit.at) for unit in ring.starting_units}
    assert {(following[power], kind, turned[at]) for power, kind, at in units} == units


def test_the_ring_is_planar():
    """Its triangles cover a sphere: two meet at each border, and Euler's formula holds."""
    near = load_map("ring").neighbours
    triangles = {frozenset((a, b, c)) for a in near for b in near[a] for c in near[a] & near[b]}
    # Three seas that enclose an island are not a face.
    faces = [each for each in triangles if not any(near[other] == each for other in near)]
    sides = Counter(frozenset(side) for face in faces for side in combinations(face, 2))
    assert sides == {frozenset((a, b)): 2 for a in near for b in near[a]}
    assert len(near) - len(sides) + len(faces) == 2


def test_no_break_spaces_are_spaces(tmp_path):
    assert load(tmp_path, EXAMPLE.replace(" ", "\N{NO-BREAK SPACE}")) == load(tmp_path, EXAMPLE)
