import json
import os
import stat

import pytest
from typer.testing import CliRunner

from bot.cli.app import app
from bot.service.outgoing.site import MANIFEST, publish_site
from tests.reports.site.games import propose, with_config
from tests.table import Table


def publish(table, folder, config=None):
    return publish_site(config or table.config, table.config.game(), table.state, folder)


def command(table, *arguments):
    return CliRunner().invoke(app, [*map(str, arguments), "--config", str(table.config_path)])


def test_command_writes_a_site_that_anyone_can_read_whatever_the_umask(nomic, tmp_path):
    umask = os.umask(0o077)
    try:
        result = command(nomic, "publish", tmp_path / "www" / "lamp")
    finally:
        os.umask(umask)
    assert result.exit_code == 0 and str(tmp_path / "www/lamp/index.html") in result.stdout
    modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in tmp_path.rglob("*")}
    assert modes == {(True, 0o755), (False, 0o644)}


def test_command_needs_a_folder(nomic):
    assert command(nomic, "publish").exit_code == 2
    result = command(nomic, "publish", nomic.config_path)
    assert result.exit_code == 2 and "is a file" in result.stderr


def test_other_peoples_page_is_overwritten_only_by_force(nomic, tmp_path):
    (tmp_path / "index.html").write_text("My home page")
    result = command(nomic, "publish", tmp_path)
    assert result.exit_code == 1 and "index.html was not written by spoonbot" in result.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["My home page"]
    assert command(nomic, "publish", tmp_path, "--force").exit_code == 0
    assert "Nweek 3" in (tmp_path / "index.html").read_text()


def test_another_games_site_is_left_alone(nomic, tmp_path):
    (tmp_path / MANIFEST).write_text(json.dumps({"game": "Wick", "files": {}}))
    assert 'holds the site of "Wick"' in command(nomic, "publish", tmp_path).stderr


@pytest.mark.parametrize("damage", ["", "[]", '{"game": "Lamp", "files": {"../outside": ""}}'])
def test_damaged_list_of_files_does_no_harm(dip, tmp_path, damage):
    (tmp_path / "outside").write_text("mine")
    publish(dip, tmp_path / "site")
    (tmp_path / "site" / MANIFEST).write_text(damage)
    done = publish(dip, tmp_path / "site")
    assert (done.written, done.removed) == (0, 0) and (tmp_path / "outside").exists()


def test_maps_are_drawn_again_only_if_missing_or_changed(dip, tmp_path):
    site, own = tmp_path / "site", tmp_path / "templates"
    publish(dip, site)
    (site / "maps/1.svg").write_text("not drawn again")
    (site / "maps/2.svg").unlink()
    assert publish(dip, site).written == 1
    assert (site / "maps/1.svg").read_text() == "not drawn again"
    (own / "picture").mkdir(parents=True)
    (own / "picture/map.svg").write_text("<svg>{{ title }}</svg>")
    publish(dip, site, dip.config.model_copy(update={"templates": own}))
    assert (site / "maps/1.svg").read_text().startswith("<svg>Lamp: after turn 1</svg>")


def test_service_keeps_the_site_and_a_rollback_removes_only_our_stale_pages(tmp_path):
    with Table(tmp_path, "dipnomicy", more=lambda text: text + 'site_dir = "www"\n') as table:
        site = tmp_path / "www"
        table.start(2)
        propose(table, "Moth", "Lamps", "Repeal rule 23.")
        table.deadline()
        table.engine.refresh_sites()
        stale = [site / name for name in ("turns/1.html", "maps/1.svg", "proposals/1.html")]
        assert all(path.exists() for path in stale)
        (site / "turns/my-copy.html").write_bytes(stale[0].read_bytes())
        table.rule("Roll back to turn 1.")
        table.engine.refresh_sites()
    assert not any(path.exists() for path in stale) and (site / "turns/my-copy.html").exists()
    assert "turns/1.html" not in (site / "feed.xml").read_text()


def test_broken_template_is_named_and_the_old_page_stays(tmp_path):
    own = tmp_path / "own/site/rules.html"
    own.parent.mkdir(parents=True)
    with Table(tmp_path, "nomic", more=with_config('templates = "own"')) as table:
        publish(table, tmp_path / "www", table.config.model_copy(update={"templates": None}))
        own.write_text("{% if %}")
        result = command(table, "publish", tmp_path / "www")
    assert result.exit_code == 1 and str(own) in result.stderr
    assert "Rule 1-1" in (tmp_path / "www/rules.html").read_text()
