import json
import stat
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from typer.testing import CliRunner

from bot.cli.app import COMMANDS, app
from bot.cli.common import parse_time, printable
from tests.bots import BALLOT, DIPNOMICY, KINDS, NOMIC, START, Bot, join, propose
from tests.servers.local import free_port

AT = ("--at", START.isoformat())


def spoonbot(*words, env=None):
    return CliRunner().invoke(app, list(map(str, words)), env=env, catch_exceptions=False)


def test_help_lists_every_command_and_loads_nothing_heavy():
    script = (
        "import atexit, sys; from bot.cli import main; sys.argv[1:] = ['--help'];"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert all(f"\n  {name} " in done.stdout for name in COMMANDS)
    heavy = {"sqlalchemy", "pydantic", "lark", "jinja2", "rich", "asyncio"}
    assert "typer" in done.stderr.split() and not heavy.intersection(done.stderr.split())


def test_the_config_and_game_can_be_named_in_any_place(tmp_path, monkeypatch):
    bot, file = Bot(tmp_path, games=tuple(KINDS)).found(), tmp_path / "game.json"
    config, game = ("--config", bot.path), ("--game", DIPNOMICY.lower())
    assert DIPNOMICY in spoonbot(*config, *game, "export", file).stdout
    assert DIPNOMICY in spoonbot("export", file, *config, *game).stdout
    assert (
        DIPNOMICY in spoonbot(*game, "export", file, env={"SPOONBOT_CONFIG": str(bot.path)}).stdout
    )
    monkeypatch.chdir(tmp_path)
    assert DIPNOMICY in spoonbot("export", file, *game).stdout
    assert spoonbot("export", file).exit_code == 2


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["tick", "--at", "2999-01-01"], "in the future"),
        (["tick", "--at", "yesterday"], "is not a time"),
        (["tick", "--at", "0001-01-01T00:00+05:00"], "is not a time"),
        (["tick", "--game", "Spon Nomic"], "Spoon Nomic"),
        (["deliver", "nowhere.eml"], "no file nowhere.eml"),
        (["run"], "names no mail server"),
        (["retry"], "--all"),
    ],
)
def test_bad_usage_exits_2_with_its_cause(lone_bot, words, complaint):
    result = lone_bot.command(*words)
    assert (result.exit_code, result.stdout) == (2, "") and complaint in result.stderr


def test_a_missing_config_exits_2(tmp_path):
    result = spoonbot("tick", "--config", tmp_path / "none.toml")
    assert result.exit_code == 2 and "spoonbot init" in result.stderr


def test_a_game_that_was_never_created_stops_delivery(lone_bot):
    bot = Bot(lone_bot.folder, games=(NOMIC, DIPNOMICY))
    result = bot.command("deliver", "-", input=join("Moth", DIPNOMICY))
    assert result.exit_code == 1 and DIPNOMICY in result.stderr and bot.statuses() == []


@pytest.mark.parametrize(
    "text",
    ["2025-03-01T12:00:00Z", "2025-03-01 12:00", "2025-03-01t13:00+01:00", "20250301T120000Z"],
)
def test_times(text):
    assert parse_time(text) == START and parse_time(text).tzinfo is UTC


def test_deliver_keeps_the_order_of_its_arguments(lone_bot, tmp_path):
    (tmp_path / "z.eml").write_bytes(join("Moth"))
    (tmp_path / "empty.eml").touch()
    separator = b"From moth@example.org Sat Mar  1 12:00:00 2025\n"
    (tmp_path / "a.mbox").write_bytes(
        b"".join(separator + propose("Moth", t) + b"\n" for t in "YX")
    )
    files = tmp_path / "z.eml", "-", tmp_path / "empty.eml", tmp_path / "a.mbox"
    result = lone_bot.command("deliver", *files, *AT, input=propose("Moth", "Z"))
    assert result.exit_code == 0 and "4 accepted" in result.stdout
    assert "empty.eml holds no message" in result.stderr
    assert [each.draft.title for each in lone_bot.state().live.values()] == ["Z", "Y", "X"]


def test_an_unreadable_source_fails_but_spares_the_others(lone_bot, tmp_path):
    (tmp_path / "folder").mkdir()
    result = lone_bot.command("deliver", tmp_path / "folder", "-", *AT, input=join("Moth"))
    assert result.exit_code == 1 and "Moth" in lone_bot.state().people


def test_outbox_exports_whole_private_messages_and_changes_nothing(lone_bot, tmp_path):
    lone_bot.deliver(join("Moth"))
    before = lone_bot.unsent()
    assert "moth@example.org" in lone_bot.command("outbox").stdout
    assert lone_bot.command("outbox", "--export", tmp_path / "out").exit_code == 0
    files = sorted((tmp_path / "out").glob("*.eml"))
    assert [file.read_bytes() for file in files] == [mail.raw for mail in before]
    assert stat.S_IMODE(files[0].stat().st_mode) == 0o600 and lone_bot.unsent() == before


def test_other_peoples_text_cannot_steer_the_terminal():
    assert printable("a\x1b[2J\u202eb\n") == "a\ufffd[2J\ufffdb\n"


def test_health_shows_the_queues_and_fails_on_an_overdue_deadline(lone_bot, tmp_path):
    result = lone_bot.command("health", "--json")
    facts = json.loads(result.stdout)
    assert result.exit_code == 1 and any("overdue" in problem for problem in facts["problems"])
    assert facts["unsent"] == 2 and facts["next_deadlines"] == {NOMIC: BALLOT.isoformat()}
    assert Bot(tmp_path / "new").found(datetime.now(UTC)).command("health").exit_code == 0


def test_check_passes_a_sound_bot_and_sends_nothing(bot, imap, user, sink):
    result = bot.configure(imap=imap.settings(user), smtp=sink.settings()).command("check")
    assert result.exit_code == 0 and not sink.received
    assert all(f"OK      {name}" in result.stdout for name in ("Database", "IMAP", "SMTP"))


def test_check_reports_every_fault_at_once(lone_bot, sink):
    lone_bot.override("mail/receipt.txt", "{% if %}")
    lone_bot.configure(smtp=sink.settings(port=free_port()), maps="atlas")
    lone_bot.config.database_path.chmod(0o644)
    result = lone_bot.command("check")
    assert result.exit_code == 1 and "3 of the checks failed" in result.stderr
    assert "mail/receipt.txt, line 1" in result.stdout and "chmod 600" in result.stdout
