"""Every note that the code can give has its words, and every macro is used."""

import ast
from pathlib import Path

import pytest

import bot
from bot.game.rulebook.settings import SETTINGS
from bot.reports.wording import wording

ENVIRONMENT = wording().environment


def notes_in_code():
    for path in sorted(Path(bot.__file__).parent.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            called = isinstance(node, ast.Call) and getattr(node.func, "id", None)
            if called in ("note", "Refusal") and isinstance(node.args[0], ast.Constant):
                yield node.args[0].value, {keyword.arg for keyword in node.keywords}


def macro(code):
    area, name = code.split(".")
    return getattr(ENVIRONMENT.get_template(f"notes/{area}.txt").module, name)


@pytest.mark.parametrize("name", ENVIRONMENT.list_templates(["txt"]))
def test_template_compiles(name):
    assert ENVIRONMENT.get_template(name).name == name


def test_every_note_has_a_macro_that_takes_its_facts():
    notes = list(notes_in_code())
    assert len(notes) > 200
    for code, facts in notes:
        assert facts - {None} <= set(macro(code).arguments), code


@pytest.mark.parametrize("area", ["game", "law", "referee", "nomic", "dipnomicy", "intake"])
def test_no_macro_is_left_unused(area):
    used = {code for code, _ in notes_in_code()} | {"law.takes"}
    module = ENVIRONMENT.get_template(f"notes/{area}.txt").module
    assert {f"{area}.{name}" for name in vars(module) if not name.startswith("_")} <= used


def test_every_setting_is_described():
    described = vars(ENVIRONMENT.get_template("notes/settings.txt").module)
    names = {name for table in SETTINGS.values() for name in table}
    assert {name for name in described if not name.startswith("_")} == names
