import json

from typer.testing import CliRunner

from bot.cli.app import app
from tests.reports.site.games import play_dipnomicy, play_nomic
from tests.table import Table, flat


def show(table, *options, width=120):
    arguments = ["show", "--config", str(table.config_path), *options]
    result = CliRunner().invoke(app, arguments, env={"COLUMNS": str(width)})
    assert result.exit_code == 0, result.output
    return result.stdout


def test_nomic_is_summed_up(tmp_path):
    with Table(tmp_path, "nomic") as table:
        play_nomic(table)
        text = flat(show(table))
        assert json.loads(show(table, "--json")) == table.shown
        assert max(map(len, show(table, width=50).splitlines())) <= 50
    assert "nweek 3, nday 9 (Ballotday) Voting ends: Sun 6 Apr 2025" in text
    assert "Oracle Tansy" in text and "1 Open doors Moth adopted 2 1" in text
    assert "points on 4-2" in text


def test_dipnomicy_is_summed_up_without_its_secrets(tmp_path):
    with Table(tmp_path, "dipnomicy") as table:
        assert "The game starts when" in show(table)
        play_dipnomicy(table)
        before = show(table)
        table.order(France="A Par - Gas\nP4: FOR")
        assert show(table) == before
        assert f"France {table.player('France')} 5 A Par, F Por, A Spa" in flat(before)
    assert "4 Support anonymous open" in flat(before)


def test_players_text_is_neither_markup_nor_an_escape_code(tmp_path):
    with Table(tmp_path, "nomic") as table:
        table.join(1)
        title = "[/nothing] [link=x]y[/link] :smile: \x1b[2J \x9b31m \u202eend"
        table.do("Moth", f'I propose "{title}": {{ Repeal rule 4-2. }}')
        text = show(table)
    assert "[/nothing] [link=x]y[/link] :smile:" in text
    assert not set(text) & set("\x1b\x9b\u202e")
