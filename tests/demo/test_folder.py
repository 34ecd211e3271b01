import pytest

from bot.demo.folder import Folder, InTheWay
from bot.demo.people import Mail, Person


def mail(subject):
    return Mail(bytes(Person("Moth").write("bot@example.org", subject, "Hello")))


def files(folder):
    found = (file.relative_to(folder).as_posix() for file in folder.rglob("*"))
    return sorted(name for name in found if not name.startswith("."))


@pytest.fixture
def site(tmp_path):
    (tmp_path / "site" / "turns").mkdir(parents=True)
    (tmp_path / "site" / "turns" / "1.html").write_text("one")
    return tmp_path / "site"


def test_a_second_run_replaces_the_first_and_nothing_else(tmp_path, site):
    out = tmp_path / "deep" / "out"
    first = Folder(out)
    first.keep(mail("[Lamp] First/../one"))
    first.keep(mail("Second"))
    first.copy(site)
    assert files(out)[:2] == ["001-moth-to-bot-first-one.eml", "002-moth-to-bot-second.eml"]
    (out / "002-mine.eml").write_text("mine")
    (out / "site" / "notes.txt").write_text("mine")

    Folder(out).keep(mail("Again"))
    assert files(out) == ["001-moth-to-bot-again.eml", "002-mine.eml", "site", "site/notes.txt"]


def test_a_file_of_the_same_name_is_neither_overwritten_nor_later_deleted(tmp_path, site):
    out = tmp_path / "out"
    (theirs := out / "site" / "turns" / "1.html").parent.mkdir(parents=True)
    theirs.write_text("mine")
    for _ in range(2):
        with pytest.raises(InTheWay, match="--out"):
            Folder(out).copy(site)
    assert theirs.read_text() == "mine"


def test_an_edited_list_deletes_nothing_outside(tmp_path, site):
    out = tmp_path / "out"
    out.mkdir()
    page = site / "turns" / "1.html"
    (out / ".spoonbot-demo").write_text(f"../site/turns/1.html\n{page}\n\n.\n")
    Folder(out)
    assert page.exists()
