"""Every name that the release stored or printed is still there. Additions pass."""

import json

import pytest

from bot.game.rulebook.settings import SETTINGS
from bot.game.state import EVENTS
from bot.reports.wording import wording
from bot.service.admin.parsing import parse_message
from tests.bots import KINDS, day
from tests.released.samples import released, stored_bot
from tests.released.shapes import json_paths, macros, stored_paths

STORED, MACROS = released("events"), released("macros")


@pytest.mark.parametrize("name", STORED)
def test_a_stored_event_keeps_its_fields_and_a_new_one_has_a_default(name):
    then, now = STORED[name], stored_paths(EVENTS[name])
    assert then.keys() - now.keys() == set()
    for path in (path for path, required in now.items() if required and not then.get(path)):
        holder = path.rpartition(".")[0]
        assert f"{holder}:object" not in then, f"{path} needs a default"


@pytest.mark.parametrize("template", MACROS)
def test_a_template_keeps_its_macros_and_a_new_argument_is_last_and_optional(template):
    """The macros in notes/ are the stored note codes. Operators' copies call the others."""
    today = macros(wording().environment, template)
    for name, then in MACROS[template].items():
        assert name in today
        now = today[name]
        assert len(now) >= len(then), name
        assert all(new in (old, f"{old}?") for old, new in zip(then, now, strict=False)), name
        assert all(new.endswith("?") for new in now[len(then) :]), name


@pytest.mark.parametrize("case", released("parse"), ids=lambda case: case["paths"][0])
def test_parse_keeps_its_kinds_and_keys(case):
    printed = parse_message(case["text"].encode(), case["kind"])
    assert set(case["paths"]) - json_paths(printed) == set(), case["text"]


def shown(bot, game):
    return json.loads(bot.command("show", "--json", "--game", game).stdout)


def test_show_keeps_its_keys(tmp_path):
    bot = stored_bot(tmp_path)
    bot.tick(day(16))
    for game, kind in KINDS.items():
        assert set(released("show")[kind]) - json_paths(shown(bot, game)) == set()


@pytest.mark.parametrize(("game", "kind"), KINDS.items())
def test_settings_keep_their_names_and_a_stored_game_its_values(tmp_path, game, kind):
    values = shown(stored_bot(tmp_path), game)["settings"]
    for name, then in released("settings")[kind].items():
        now = SETTINGS[kind][name]
        assert (now.form, values[name]) == (then["form"], then["default"]), name
        assert set(then["choices"]) <= set(now.choices), name
