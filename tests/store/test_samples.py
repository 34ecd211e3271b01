"""Whatever an earlier release stored must open, verify and play on."""

import json
import sqlite3
from contextlib import closing

import pytest

from bot.store.database import SCHEMA
from bot.store.gamefile import VERSION
from tests.bots import DIPNOMICY, KINDS, NOMIC, Bot, day, join
from tests.store.make_samples import SAMPLES, facts, shapes


def each(pattern):
    return pytest.mark.parametrize("sample", sorted(SAMPLES.glob(pattern)), ids=lambda f: f.name)


def plays_on(bot, sample):
    expected = json.loads((sample / "facts.json").read_text())
    assert {name: facts(bot.state(name)) for name in KINDS} == expected
    assert len(bot.unsent()) == 1
    assert bot.deliver(join("Vole"), at=day(16)).outcomes == {"accepted": 1}
    assert "Vole" in bot.state(NOMIC).people and bot.state(DIPNOMICY).turn == 3
    assert bot.command("verify").exit_code == 0


def test_todays_formats_have_samples():
    assert (SAMPLES / f"database-{SCHEMA}").is_dir() and (SAMPLES / f"game-file-{VERSION}").is_dir()


@each("database-*")
def test_a_stored_database(tmp_path, sample):
    bot = Bot(tmp_path, games=tuple(KINDS))
    with closing(sqlite3.connect(bot.config.database_path)) as database:
        database.executescript((sample / "dump.sql").read_text())
    plays_on(bot, sample)


@each("game-file-*")
def test_stored_game_files(tmp_path, database, sample):
    bot = Bot(tmp_path, database, tuple(KINDS))
    for kind in KINDS.values():
        assert bot.command("verify", sample / f"{kind}-public.json").exit_code == 0
        assert bot.command("import", sample / f"{kind}.json").exit_code == 0
    plays_on(bot, sample)


@each("game-file-*")
def test_no_stored_type_has_lost_a_field_or_gained_one_without_a_default(sample):
    """This covers the events that the sample games do not happen to hold."""
    today = shapes()
    for name, fields in json.loads((sample / "shapes.json").read_text()).items():
        then, now = set(fields.split()), set(today[name].split())
        assert {field.rstrip("?") for field in then} <= {field.rstrip("?") for field in now}, name
        assert all(field.endswith("?") for field in now - then), name
