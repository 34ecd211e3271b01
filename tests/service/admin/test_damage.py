"""Damage is named by `check`, and never passes for a good backup."""

import sqlite3

import pytest

from tests.bots import Bot, join


def spoil_a_page(bot):
    """One of the inbox's index, which loading a game never reads."""
    ((page,), *_) = bot.sql(
        "SELECT rootpage FROM sqlite_master WHERE type = 'index' AND tbl_name = 'inbox'"
    )
    ((size,),) = bot.sql("PRAGMA page_size")
    with bot.config.database_path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)


def test_check_names_a_damaged_page(lone_bot):
    lone_bot.deliver(join("Moth"))
    assert lone_bot.command("check").exit_code == 0
    spoil_a_page(lone_bot)
    result = lone_bot.command("check")
    assert result.exit_code == 1
    assert "spoonbot.db" in result.output
    assert "damaged" in result.output or "malformed" in result.output


def test_check_names_an_empty_template(lone_bot):
    result = lone_bot.override("mail/ballot.txt", "\n").command("check")
    assert result.exit_code == 1
    assert "mail/ballot.txt is empty" in result.output


def test_a_copy_that_does_not_replay_leaves_the_last_backup_alone(bot, tmp_path):
    file = tmp_path / "My backups" / "mon.db"
    assert bot.command("backup", file).exit_code == 0
    good = file.read_bytes()
    assert good.startswith(b"SQLite format 3")
    bot.sql("UPDATE journal SET data = '{}' WHERE number = 1")
    result = bot.command("backup", file, "--force")
    assert result.exit_code == 1
    assert "could not be read back" in result.stderr and "Entry 1" in result.stderr
    assert file.read_bytes() == good
    assert list(file.parent.iterdir()) == [file]


def test_an_old_sqlite_is_refused_at_the_start(lone_bot, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    result = lone_bot.command("tick")
    assert result.exit_code == 1
    assert "SQLite 3.31.1" in result.stderr and "3.35 or later" in result.stderr


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "UTF8"])
def test_postgresql_plays_in_either_encoding(tmp_path, cluster, encoding):
    bot = Bot(tmp_path, cluster.new_database(encoding)).found()
    bot.deliver(join("Moth"))
    with bot.engine() as engine:
        assert engine.state().players() == ["Moth"]


def test_a_byte_order_mark_in_a_template_stays_out_of_the_subject(lone_bot):
    lone_bot.override("mail/receipt.txt", "\ufeffGot it\nThank you.\n").deliver(join("Moth"))
    assert [mail.subject for mail in lone_bot.unsent("receipt")] == ["Got it"]
