import json
import stat

import pytest

from bot.service import credentials
from bot.service.unit_of_work import Arrival
from tests.bots import (
    DIPNOMICY,
    KINDS,
    NOMIC,
    Bot,
    a_move,
    day,
    join,
    letter,
    play_both_games,
    propose,
)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Tests only read it."""
    bot = play_both_games(Bot(tmp_path_factory.mktemp("played"), games=tuple(KINDS)).found())
    for name, kind in KINDS.items():
        bot.command("export", bot.folder / f"{kind}.json", "--game", name)
        bot.command("export", bot.folder / f"{kind}-public.json", "--game", name, "--public")
    return bot


def test_an_imported_game_is_the_same_game_with_its_unsent_mail(played, tmp_path, database):
    heir = Bot(tmp_path, database, tuple(KINDS))
    for name, kind in KINDS.items():
        assert heir.command("import", played.folder / f"{kind}.json").exit_code == 0
        assert heir.state(name) == played.state(name)
    assert sorted(mail.raw for mail in heir.unsent()) == sorted(m.raw for m in played.unsent())
    assert heir.command("verify").stdout == played.command("verify").stdout


def test_a_held_letter_can_be_confirmed_after_the_move(played, tmp_path, database):
    heir = Bot(tmp_path, database, (DIPNOMICY,))
    heir.command("import", played.folder / "dipnomicy.json")
    state = heir.state(DIPNOMICY)
    (reference,) = state.holds
    wren = credentials.party_at(heir.config.game(), state, "wren@example.org")
    code = credentials.confirmation_code(state, wren, reference)
    heir.deliver(letter("Wren", f"confirm {code}", proved=False), at=day(12, 1))
    assert not state.file.get("Wren") and heir.state(DIPNOMICY).file["Wren"]


def test_old_mail_is_not_applied_again_and_waiting_mail_is_not_lost(bot, tmp_path):
    old = propose("Moth", "Old")
    bot.deliver(join("Moth"), old)
    with bot.engine() as engine:
        engine.receive([Arrival(propose("Moth", "Waiting"), day(1))])
    bot.command("export", tmp_path / "game.json")
    heir = Bot(tmp_path / "heir")
    heir.command("import", tmp_path / "game.json")
    heir.deliver(old, b"Received: by the new mailbox\r\n" + old, at=day(2))
    assert [each.draft.title for each in heir.state().live.values()] == ["Old", "Waiting"]


def test_one_games_export_holds_no_mail_of_another(played):
    file = json.loads((played.folder / "nomic.json").read_text())
    assert not any(each["raw"] for each in file["received"])
    assert {each["game"] for each in file["unsent"]} == {NOMIC}


def test_an_import_replaces_an_unplayed_game_only(played, bot):
    with bot.engine() as bystander:
        assert not bystander.state().people
        assert bot.command("import", played.folder / "nomic.json").exit_code == 0
        assert bystander.state() == played.state()
    assert len(bot.unsent()) == sum(mail.game == NOMIC for mail in played.unsent())
    bot.deliver(join("Vole"), at=day(13))
    result = bot.command("import", played.folder / "nomic.json")
    assert result.exit_code == 1 and "has been played" in result.stderr
    assert "Vole" in bot.state().people


def test_the_public_export_has_no_secrets(played):
    state = played.state(DIPNOMICY)
    text = (played.folder / "dipnomicy-public.json").read_text()
    assert state.secret in (played.folder / "dipnomicy.json").read_text()
    assert state.secret not in text and "@example.org" not in text
    assert a_move(state, "Moth") not in text
    assert stat.S_IMODE((played.folder / "dipnomicy.json").stat().st_mode) == 0o600


def test_the_public_export_is_unmoved_by_secret_mail(played, tmp_path):
    heir = Bot(tmp_path, games=(DIPNOMICY,))
    heir.command("import", played.folder / "dipnomicy.json")
    move = letter("Newt", a_move(heir.state(DIPNOMICY), "Newt"))
    assert heir.deliver(move, at=day(12, 1)).outcomes == {"accepted": 1}
    heir.command("export", tmp_path / "public.json", "--public")
    before = (played.folder / "dipnomicy-public.json").read_text()
    assert (tmp_path / "public.json").read_text() == before


@pytest.mark.parametrize(
    ("kind", "true", "false"),
    [
        ("nomic", '"in_favour": 1', '"in_favour": 2'),
        ("dipnomicy", '"succeeded": true', '"succeeded": false'),
    ],
)
def test_anyone_can_verify_a_public_export(played, tmp_path, kind, true, false):
    file, forged = played.folder / f"{kind}-public.json", tmp_path / "forged.json"
    assert played.command("verify", file).exit_code == 0
    forged.write_text(file.read_text().replace(true, false, 1))
    result = played.command("verify", forged)
    assert result.exit_code == 1 and "not follow" in result.stdout


@pytest.mark.parametrize(
    ("spoil", "code", "complaint"),
    [
        (lambda text: text.replace('"version": 1', '"version": 99', 1), 1, "newer"),
        (lambda text: text[: len(text) // 2], 1, "cut short"),
        (lambda text: "[]", 1, "not a game file"),
        (lambda text: text.replace('"number": 3,', '"number": 4,'), 1, "lost or repeated"),
        (lambda text: text.replace('"Joined"', '"Unheard"'), 1, "newer spoonbot"),
        (lambda text: text.replace('"seat"', '"chair"'), 1, "damaged"),
        (lambda text: json.dumps(json.loads(text), sort_keys=True), 1, "has been altered"),
        (lambda text: text.replace('"unsent"', '"unseen"'), 1, "damaged at unsent"),
        (lambda text: text.replace(NOMIC, "Other"), 2, '[games."Other"]'),
    ],
)
def test_a_bad_file_is_refused_before_anything_is_made(played, tmp_path, spoil, code, complaint):
    heir, file = Bot(tmp_path / "heir"), tmp_path / "game.json"
    file.write_text(spoil((played.folder / "nomic.json").read_text()))
    result = heir.command("import", file)
    assert result.exit_code == code and complaint in result.stderr
    assert not heir.config.database_path.exists()


def test_a_public_export_cannot_be_imported(played, tmp_path):
    result = Bot(tmp_path).command("import", played.folder / "nomic-public.json")
    assert result.exit_code == 1 and "private export" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_imports(played, tmp_path, encoding):
    text = (played.folder / "nomic.json").read_text()
    (tmp_path / "game.json").write_text(text, encoding, newline="\r\n")
    heir = Bot(tmp_path)
    assert heir.command("import", tmp_path / "game.json").exit_code == 0
    assert heir.state() == played.state()


def test_an_export_overwrites_only_its_own_kind(lone_bot):
    file = lone_bot.folder / "game.json"
    assert [lone_bot.command("export", file).exit_code for _ in "ab"] == [0, 0]
    assert lone_bot.command("export", file, "--public").exit_code == 1
    assert lone_bot.command("export", lone_bot.config.database_path).exit_code == 1
    assert lone_bot.command("verify").exit_code == 0


def test_a_backup_taken_beside_a_writer_plays_on(bot, tmp_path):
    bot.deliver(join("Moth"))
    copy = Bot(tmp_path / "copy")
    with bot.engine() as engine, engine.unit_of_work():
        assert bot.command("backup", copy.config.database_path).exit_code == 0
    assert [file.name for file in sorted(copy.folder.iterdir())] == ["config.toml", "spoonbot.db"]
    assert stat.S_IMODE(copy.config.database_path.stat().st_mode) == 0o600
    assert copy.state() == bot.state() and copy.unsent() == bot.unsent()
    assert copy.deliver(join("Wren")).outcomes == {"accepted": 1}


def test_a_backup_overwrites_only_when_told_and_never_the_database(lone_bot):
    file = lone_bot.folder / "copy.db"
    codes = [lone_bot.command("backup", file, *flag).exit_code for flag in ([], [], ["--force"])]
    assert codes == [0, 1, 0]
    assert lone_bot.command("backup", lone_bot.config.database_path, "--force").exit_code == 1
