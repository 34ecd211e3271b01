"""Whatever an earlier release stored must open, verify and play on."""

import json

import pytest

from bot.store.database import SCHEMA
from bot.store.gamefile import VERSION
from tests.bots import DIPNOMICY, KINDS, NOMIC, Bot, day, join
from tests.released.samples import stored_bot
from tests.store.make_samples import SAMPLES, facts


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
    plays_on(stored_bot(tmp_path, sample / "dump.sql"), sample)


@each("game-file-*")
def test_stored_game_files(tmp_path, database, sample):
    bot = Bot(tmp_path, database, tuple(KINDS))
    for kind in KINDS.values():
        assert bot.command("verify", sample / f"{kind}-public.json").exit_code == 0
        assert bot.command("import", sample / f"{kind}.json").exit_code == 0
    plays_on(bot, sample)
