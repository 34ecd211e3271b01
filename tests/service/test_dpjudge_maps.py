import shutil

import pytest

from bot.reports.picture.layout import lay_out
from bot.service.maps import MapError, read_map_file
from tests.shared import shared
from tests.table import REFEREE, Table

ISLES = """\
# Two shores, a cape with two coasts, and a port between them.
BEGIN SPRING 1 MOVEMENT
VICTORY 3
NORTH (NORTHERN:N) ALD
A ALD
SOUTH (SOUTHERN) CED
F CED
UNOWNED BIR ISL

Alder = ALD alder+town
Birch = BIR
Birch (north coast) = BIR/NC
Cedar = CED wood?
Isle = ISL wood?
Peaks = PEA
North Water = NWA
South Water = SWA

COAST ALD ABUTS bir NWA BIR/NC Isl PEA
COAST bir ABUTS ALD CED NWA SWA
COAST BIR/NC ABUTS ALD NWA
COAST BIR/SC ABUTS CED SWA
COAST CED ABUTS BIR/SC SWA Isl
PORT  ISL ABUTS Ald Ced
WATER NWA ABUTS ALD BIR/NC
WATER SWA ABUTS CED BIR/SC
SHUT  PEA ABUTS ALD
"""
POSITIONS = "territory,x,y\nald,0,0\nBirch,10,5\nced,0,10\nisl,-5,5\nnwa,12,-3\nswa,12,13\n"


def read(folder, text=ISLES, positions=None):
    (folder / "isles.map").write_text(text)
    if positions:
        (folder / "isles.positions").write_text(positions)
    return read_map_file(folder / "isles.map")


def playing(folder, file):
    shutil.copy(file, folder / file.name)
    return Table(folder, "dipnomicy", more=lambda text: f'maps = "."\n{text}')


def test_borders_coasts_and_centres(tmp_path):
    board = read(tmp_path)
    assert board.steps["army"] == {
        "ald": {"bir"},
        "bir": {"ald", "ced"},
        "ced": {"bir"},
        "isl": set(),
    }
    assert board.steps["navy"]["ald"] == {"nwa", "bir/nc", "isl"}
    assert board.territories["bir"].coasts == ("nc", "sc")
    assert board.territories["ald"].aliases == ("alder town",)
    assert board.territories["ced"].aliases == ()
    assert (board.victory_centres, board.impassable) == (3, ("Peaks",))
    assert board.adjectives == {"North": "Northern", "South": "Southern"}
    assert board.not_honoured == ()


def test_a_navy_convoys_from_a_port_and_the_referee_hears_what_is_not_honoured(tmp_path):
    read(tmp_path, ISLES.replace("F CED", "F ISL\nOWNS BIR") + "RULE BUILD_ANY\n")
    (tmp_path / "game").mkdir()
    with playing(tmp_path / "game", tmp_path / "isles.map") as table:
        receipt = table.rule("Use the map isles.").receipt(REFEREE)
        assert '"OWNS BIR"; "RULE BUILD_ANY".' in receipt
        table.rule("Decree: { Change the setting convoy_from_coast to off. }")
        table.start(2)
        table.order(North="A Ald - Ced", South="F Isl C Ald - Ced")
        table.deadline()
        assert table.unit("ced") == "North"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("DROP ISL", '"DROP ISL" changes another map'),
        ("USE standard", 'It uses "standard"'),
        ("VICTORY soon", "line 28 cannot be read"),
        ("WEATHER changes yearly", "line 28 cannot be read"),
        ("UNOWNED XYZ", "no terrain: xyz"),
        ("LAND MOO ABUTS ALD", "moo"),
    ],
)
def test_what_cannot_be_used_is_named(tmp_path, line, cause):
    with pytest.raises(MapError, match=cause):
        read(tmp_path, ISLES + line)


def test_a_map_may_use_another(tmp_path):
    read(tmp_path)
    (tmp_path / "fleets.map").write_text("USE isles fleets\nNORTH\nF ALD\n")
    units = read_map_file(tmp_path / "fleets.map").starting_units
    assert [(unit.type, unit.at) for unit in units] == [("navy", "ald"), ("navy", "ced")]


def test_positions_shape_the_picture(tmp_path):
    cards = lay_out(read(tmp_path, positions=POSITIONS)).cards
    assert cards["isl"].real < cards["ald"].real < cards["bir"].real
    assert cards["nwa"].imag < cards["bir"].imag < cards["swa"].imag


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("ced,0,10", "ced,0", "line 4: write a territory and two numbers"),
        ("ald,0,0", "ald,0,", "line 2: write a territory and two numbers"),
        ("ald,0,0", "0,ald,0", "line 2: write a territory and two numbers"),
        ("ced,0,10", "ced;0;10,5", "line 4: .* no commas or spaces inside a number"),
        ("ced,", "oak,", 'no territory "oak"'),
        ("ced,0,10\n", "", "no position for ced"),
        ("ced,0,10", "ced,0,0", "the same position"),
    ],
)
def test_a_wrong_position_is_named(tmp_path, old, new, cause):
    with pytest.raises(MapError, match=cause):
        read(tmp_path, positions=POSITIONS.replace(old, new))


def test_positions_may_be_pasted_with_a_fence_and_typeset_minus_signs(tmp_path):
    clean = read(tmp_path, positions=POSITIONS).positions
    pasted = "```text\n" + POSITIONS.replace("-", "\N{MINUS SIGN}") + "```\n"
    (tmp_path / "isles.positions").write_text(pasted, encoding="utf-8")
    assert read(tmp_path).positions == clean


def test_the_ancient_mediterranean_loads_as_it_is_and_plays(tmp_path):
    with playing(tmp_path, shared("ancmed.map")) as table:
        table.rule("Use the map ancmed.")
        board = table.view.board
        centres = sum(each.centre for each in board.territories.values())
        assert (len(board.territories), centres, board.victory_centres) == (79, 34, 18)
        table.start(5)
        table.order(Rome="A Roma - Etruria")
        table.deadline()
        assert table.unit("etr") == "Rome"
