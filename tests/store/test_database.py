import sqlite3
import stat
import subprocess
import sys

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from bot.store.database import Database
from bot.store.errors import StoreError, Unavailable
from bot.store.tables import metadata
from tests.bots import Bot, join


def test_the_migrations_make_the_tables_that_the_code_expects(bot):
    with Database(bot.config.database_url) as database, database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_missing_database_is_not_made_by_accident(tmp_path, database):
    bot = Bot(tmp_path, database)
    with pytest.raises(StoreError, match="spoonbot init"):
        bot.engine()
    assert [file.name for file in tmp_path.iterdir()] == ["config.toml"]


def test_a_newer_database_is_refused(bot):
    bot.sql("UPDATE alembic_version SET version_num = '0999'")
    with pytest.raises(StoreError, match=r"format 0999.*Upgrade"):
        bot.engine(create=True)


def test_a_newer_database_is_left_untouched(lone_bot):
    lone_bot.sql("UPDATE alembic_version SET version_num = '0999'")
    before = lone_bot.config.database_path.read_bytes()
    assert lone_bot.command("tick").exit_code == 1
    assert lone_bot.config.database_path.read_bytes() == before


def test_a_file_that_is_no_database_is_named_and_kept(tmp_path):
    bot = Bot(tmp_path)
    bot.config.database_path.write_text("a shopping list, " * 100)
    result = bot.command("tick")
    assert result.exit_code == 1
    assert "spoonbot.db" in result.stderr and "not a database" in result.stderr
    assert bot.config.database_path.read_text() == "a shopping list, " * 100


def test_sqlite_is_durable_and_private(lone_bot):
    with lone_bot.engine() as engine, engine.database.right_to_send():
        engine.deliver([join("Moth")])
        with engine.database.read() as connection:
            assert connection.exec_driver_sql("PRAGMA journal_mode").scalar() == "wal"
            assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2
        files = list(lone_bot.folder.glob("spoonbot.db*"))
        assert len(files) == 4
        assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}


def test_an_odd_folder_name_is_only_a_name(tmp_path):
    bot = Bot(tmp_path / "100% of? the #games").found()
    assert bot.command("backup", bot.folder / "copy%41?.db").exit_code == 0
    with sqlite3.connect(bot.folder / "copy%41?.db") as copy:
        assert copy.execute("SELECT count(*) FROM games").fetchone() == (1,)
    assert (bot.folder / "spoonbot.db").exists()


def test_writers_take_turns_and_readers_do_not_wait(bot):
    with bot.engine() as first, bot.engine(patience=0.05) as second:
        with first.unit_of_work():
            assert second.state().name
            with pytest.raises(Unavailable, match="lock"):
                second.deliver([join("Moth")])
        assert second.deliver([join("Moth")]).outcomes == {"accepted": 1}


def test_one_process_at_a_time_may_send(bot):
    with bot.engine() as first, bot.engine() as second:
        with first.database.right_to_send() as mine, second.database.right_to_send() as theirs:
            assert (mine, theirs) == (True, False)
        with second.database.right_to_send() as theirs:
            assert theirs


def test_an_unreachable_server_is_named_without_its_password(tmp_path, cluster):
    url = cluster.new_database().replace("spoonbot@", "spoonbot:hunter2@") + "_missing"
    result = Bot(tmp_path, url).command("health")
    assert result.exit_code == 1
    assert "does not exist" in result.stderr and "hunter2" not in result.output


def test_alembic_is_not_loaded_for_a_database_that_is_up_to_date(lone_bot):
    script = (
        "import sys; from bot.store.database import Database; Database(sys.argv[1]);"
        "sys.exit('alembic' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, lone_bot.config.database_url], check=True)
