"""Standard Diplomacy, from `init --preset classic`, played by mail."""

import json

import pytest
from typer.testing import CliRunner

from bot.cli.app import app
from bot.game.board.mechanics import CLASSIC, SWITCHES
from bot.language.rulesets import read_ruleset
from bot.service.outgoing.site import publish_site
from tests.table import BOT, LIST, NAMES, REFEREE, Table

GROVE = """
BEGIN SPRING 1 MOVEMENT
NORTH (NORTHERN) AAA
A AAA
SOUTH (SOUTHERN) CCC
A CCC
UNOWNED BBB
Alder = AAA
Birch = BBB
Cedar = CCC
LAND AAA ABUTS BBB
LAND BBB ABUTS AAA CCC
LAND CCC ABUTS BBB
"""


def with_maps(folder):
    (folder / "maps").mkdir()
    (folder / "maps" / "grove.map").write_text(GROVE)
    return lambda config: f'maps = "maps"\n{config}'


@pytest.fixture
def table(tmp_path):
    with Table(tmp_path, "dipnomicy", preset="classic", more=with_maps(tmp_path)) as table:
        yield table


def init(folder, *options):
    given = ["--name", "Lamp", "--address", BOT, "--list", LIST, "--referee", REFEREE]
    return CliRunner().invoke(app, ["init", str(folder), *given, *options])


def test_init_makes_a_standard_game(tmp_path):
    assert init(tmp_path, "--kind", "dipnomicy", "--preset", "classic").exit_code == 0
    config = ["--config", str(tmp_path / "config.toml")]
    settings = json.loads(CliRunner().invoke(app, ["show", "--json", *config]).stdout)["settings"]
    wanted = {"victory_centres": 18, "proposals_per_turn": 0, "first_year": 1901}
    switches = {name: getattr(CLASSIC, name) for name in SWITCHES}
    assert settings.items() >= (switches | wanted | {"elimination": True}).items()
    assert CliRunner().invoke(app, ["verify", *config]).exit_code == 0


@pytest.mark.parametrize(("kind", "preset"), [("nomic", "classic"), ("dipnomicy", "../nomic")])
def test_init_refuses_a_preset_that_does_not_fit(tmp_path, kind, preset):
    result = init(tmp_path, "--kind", kind, "--preset", preset)
    assert result.exit_code == 2
    assert "--kind dipnomicy --preset classic" in result.output
    assert not list(tmp_path.iterdir())


def test_a_preset_gives_its_settings_to_other_rules(tmp_path):
    rulebook = read_ruleset(b"Rule 1: House\n\nBe kind.\n")[0]
    with Table(tmp_path, "dipnomicy", preset="classic", rulebook=rulebook) as table:
        assert (table.state.mechanics, list(table.state.law.rulebook.rules)) == (CLASSIC, ["1"])


def test_a_year_is_named_by_its_seasons_everywhere(table, tmp_path):
    table.start()
    france = table.player("France")
    prompt = table.sent.one(france, "Spring 1901: your submission")
    table.do(france, "Spring 1901\nA Mar - Spa", reply_to=prompt, trusted=False)
    table.deadline()
    assert "Spring 1901 has closed" in table.mail(france, "S1901M\nA Par - Bur").receipt(france)
    table.do(france, "Autumn 1901 orders: A Par - Bur")
    table.rule("Resolve Fall 1901.")
    assert (table.shown["season"], table.shown["year"]) == ("winter", 1901)
    table.do(france, "Winter 1901 builds\nBuild A Par\nReady")
    assert table.unit("par") == "France"
    assert [mail.subject for mail in table.sent.to(LIST, "move report")] == [
        f"[Lamp] {name}: move report" for name in ("Spring 1901", "Fall 1901", "Winter 1901 builds")
    ]
    assert table.sent.one(france, "Spring 1902")
    table.rule("Roll back to Fall 1901.")
    assert table.state.turn == 2
    for mail in table.sent:
        said = f"{mail.subject} {mail.text}".lower()
        assert not any(word in said for word in ("turn 1", "turn 2", "proposal")), mail
    publish_site(table.config, table.config.games["Lamp"], table.state, tmp_path / "site")
    for page in ("index.html", "turns.html", "turns/1.html", "feed.xml", "maps/1.svg"):
        text = (tmp_path / "site" / page).read_text().lower()
        assert "spring 1901" in text
        assert "turn 1" not in text


def test_there_are_no_proposals_and_none_is_missed(table):
    table.start()
    assert "no proposals" in table.mail("Moth", "I propose: { Repeal rule 3. }").receipt("Moth")
    assert "Missing: nothing." in table.do("Moth", "All units hold.").receipt("Moth")


def test_preferences_are_followed_in_the_order_drawn(table):
    table.do("Moth", "I join as Moth. I prefer Turkey, then Italy.")
    table.post("Quill", "I join as Quill.\nMy preferences:\n1. Turkey\n2. Italy")
    for name in NAMES[2:7]:
        table.do(name, f"I join as {name}.")
    table.do("Tansy", "I would like to play England.")
    table.rule("Start the game.")
    order = [seat.facts["name"] for seat in table.view.notices[-1].details]
    rivals = [name for name in order if name in ("Moth", "Quill")]
    assert [table.player(power) for power in ("Turkey", "Italy", "England")] == [*rivals, "Tansy"]
    assert not any(table.state.file.values())
    assert CliRunner().invoke(app, ["verify", "--config", str(table.config_path)]).exit_code == 0


def test_a_misspelt_preference_is_asked_about_and_other_wishes_are_talk(table):
    table.join(1)
    assert "UNCLEAR" in table.mail("Moth", "I prefer France, Turky, Italy.").receipt("Moth")
    assert not table.post("Moth", "I prefer shorter turns. I'd like Germany to be friendly.")
    assert not table.state.file


def test_victory_follows_the_map_and_so_does_its_rule(table):
    assert "victory_centres" in table.rule("Use the map grove.").one(LIST)
    assert "A country that owns 2 centres wins." in table.text("13")
    assert table.state.first_year() == 1
    table.start(2)
    table.order(North="A Aaa - Bbb")
    table.deadline()
    table.deadline()
    assert table.shown["winners"] == [table.player("North")]


@pytest.mark.parametrize(("before", "after"), [("preset to classic", 2), ("victory to 3", 3)])
def test_in_dipnomicy_only_the_old_maps_number_is_replaced(tmp_path, before, after):
    with Table(tmp_path, "dipnomicy", more=with_maps(tmp_path)) as table:
        table.rule(f"Change the setting {before}.")
        table.rule("Use the map grove.")
        assert table.state.number("victory_centres") == after
