"""The documented example, found through its entry point as an installed package would be."""

import tomllib
from pathlib import Path

import pytest

from bot.service.loop.engine import Engine
from bot.service.plugins import GROUP, plugins_for
from tests.table import LIST

EXAMPLE = Path(__file__).parents[3] / "examples" / "spoonbot-sieges"


@pytest.fixture
def sieges(tmp_path_factory, monkeypatch):
    declared = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"][
        GROUP
    ]
    info = tmp_path_factory.mktemp("site") / "spoonbot_sieges-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: spoonbot-sieges\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(f"[{GROUP}]\nsieges = {declared['sieges']}\n")
    monkeypatch.syspath_prepend(EXAMPLE)
    monkeypatch.syspath_prepend(info.parent)
    plugins_for.cache_clear()
    yield info
    plugins_for.cache_clear()


def test_a_plug_in_adds_a_setting_an_order_and_an_action(sieges, dip):
    france = dip.player("France")
    dip.order(France="A Mar - Spa")
    assert "sieges, which is off" in dip.mail(france, "A Par besieges").receipt(france)
    dip.adopt("Change the setting sieges to on.")
    assert "Only an army" in dip.mail(france, "A Bre besieges").receipt(france)
    assert not dip.order(France="A Spa besieges").to(LIST)
    assert "spa" not in dip.shown["centres"]
    assert 'France: "A Spa besieges"' in dip.deadline().one(LIST)
    assert dip.shown["centres"]["spa"] == "France"
    assert "your own" in dip.mail(france, "I cede Mun to France.").receipt(france)
    dip.order(France="I cede Spa to Italy.")
    assert dip.shown["centres"]["spa"] == "Italy"

    (sieges / "entry_points.txt").unlink()
    plugins_for.cache_clear()
    with Engine(dip.config) as without_it:
        assert without_it.state() == dip.state
