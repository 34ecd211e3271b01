"""An operator's copy of a released template goes on working."""

import logging
from typing import get_args, get_type_hints
from zipfile import ZipFile

import pytest

from bot.game.notes import note
from bot.reports.messages import write
from bot.reports.pages import pages
from bot.reports.receipts import ReceiptLine
from bot.reports.wording import Wording
from tests.bots import Bot
from tests.released.samples import RELEASE
from tests.reports.site.games import play_dipnomicy, play_nomic, with_config
from tests.table import LIST, REFEREE, Table

IMPORTED = ("notes/", "parts.", "words.txt", "frame.txt", "titles.txt", "symbols.svg", "base.html")
MIXTURES = {
    "all": lambda name: True,
    "only what is imported": lambda name: any(part in name for part in IMPORTED),
    "only what imports": lambda name: not any(part in name for part in IMPORTED),
}
QUESTIONS = ("help", "status", "rules", "settings", "proposal 1")


def copied(folder, chosen):
    with ZipFile(RELEASE / "templates.zip") as archive:
        archive.extractall(folder, filter(chosen, archive.namelist()))
    return folder


def own(folder, template, text):
    (folder / template).parent.mkdir(exist_ok=True)
    (folder / template).write_text(text)
    return Wording(folder)


@pytest.mark.parametrize("mixture", MIXTURES)
@pytest.mark.parametrize(("kind", "play"), [("nomic", play_nomic), ("dipnomicy", play_dipnomicy)])
def test_a_game_is_played_and_published(tmp_path, caplog, kind, play, mixture):
    copied(tmp_path / "old", MIXTURES[mixture])
    config = with_config('templates = "old"', "pictures = false")
    with Table(tmp_path, kind, more=config) as table:
        play(table)
        for question in QUESTIONS:
            assert "ASKED" in table.mail("Moth", question).receipt("Moth")
        assert "ASKED" in table.mail(REFEREE, "todo").receipt(REFEREE)
        assert all(post.message.get_body(("html",)) for post in table.sent.to(LIST))
    operator = Bot(tmp_path / "unused")
    operator.path = table.config_path
    assert operator.command("publish", tmp_path / "site").exit_code == 0
    assert "Lamp" in operator.command("show").stdout
    assert "Complaints" in (tmp_path / "site/proposals.html").read_text()
    assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []


@pytest.mark.parametrize("verdict", get_args(get_type_hints(ReceiptLine)["verdict"]))
def test_the_released_receipt_shows_every_verdict_of_today(tmp_path, verdict):
    parts = Wording(copied(tmp_path, MIXTURES["all"])).environment.get_template("mail/parts.txt")
    assert "I wave." in parts.module.receipt_lines([ReceiptLine(1, "I wave.", verdict)])


def test_a_table_gains_the_rows_that_it_lacks_and_keeps_its_own(tmp_path):
    macro = '{% macro phase_name(turn, phase) %}{{ {"retreat": "flight"}[phase] }}{% endmacro %}'
    parts = own(tmp_path, "mail/parts.txt", macro).environment.get_template("mail/parts.txt").module
    assert [parts.phase_name(1, phase) for phase in ("retreat", "adjustment")] == [
        "flight",
        " builds",
    ]


def test_bundled_macros_fill_in_and_call_the_operators(tmp_path):
    words = own(tmp_path, "mail/parts.txt", "{% macro rule_name(rule) %}Law{% endmacro %}")
    rule = {"repealed": False, "text": "Light."}
    for caller in (
        '{% import "mail/parts.txt" as parts %}{{ parts.change(none, rule) }}',
        '{% from "mail/parts.txt" import change with context %}{{ change(none, rule) }}',
    ):
        assert "New: Law" in words.environment.from_string(caller).render(rule=rule)


def test_a_note_that_the_copy_lacks_has_the_bundled_words(tmp_path):
    lacking = note("game.cannot_void")
    assert own(tmp_path, "notes/game.txt", "").say(lacking) == Wording().say(lacking) != ""


def test_an_argument_that_the_copy_does_not_take_is_left_out(tmp_path):
    words = own(tmp_path, "notes/game.txt", "{% macro cannot_void() %}No.{% endmacro %}")
    assert words.say(note("game.cannot_void", since=2)) == "No."
    assert words.environment.get_template("notes/game.txt").module.cannot_void(2) == "No."


def test_a_variable_that_the_copy_lacks_is_filled_in(tmp_path):
    words = own(tmp_path, "mail/frame.txt", '{% set first = "[spoonbot] Hello." %}')
    message = write(words, "part", subject="Rules", part=1, parts=2)
    assert message.frame == ("[spoonbot] Hello.", "[end of spoonbot's message]")


def test_a_filled_in_html_macro_escapes(tmp_path):
    environment = pages(own(tmp_path, "html/parts.html", "")).environment
    assert "&lt;b&gt;" in environment.get_template("html/parts.html").module.heading("<b>")
