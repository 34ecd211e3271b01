import pytest

from bot.demo.folder import Folder, FolderConflict
from bot.demo.people import Mail, ScriptedPerson


def mail(subject):
    return Mail(bytes(ScriptedPerson("Moth").write("bot@example.org", subject, "Hello")))


def mail_in(folder):
    return sorted(file.name for file in folder.glob("*.eml"))


def test_a_second_run_replaces_the_first_and_nothing_else(tmp_path):
    out = tmp_path / "deep" / "out"
    first = Folder(out)
    first.keep(mail("[Lamp] First/../one"))
    first.keep(mail("Second"))
    assert mail_in(out) == ["001-moth-to-bot-first-one.eml", "002-moth-to-bot-second.eml"]
    (out / "002-mine.eml").write_text("mine")

    Folder(out).keep(mail("Again"))
    assert mail_in(out) == ["001-moth-to-bot-again.eml", "002-mine.eml"]


def test_a_file_of_the_same_name_is_neither_overwritten_nor_later_deleted(tmp_path):
    theirs = tmp_path / "001-moth-to-bot-hello.eml"
    theirs.write_text("mine")
    for _ in range(2):
        with pytest.raises(FolderConflict, match="--out"):
            Folder(tmp_path).keep(mail("Hello"))
    assert theirs.read_text() == "mine"
