"""A game that an earlier release stored does not start carrying out its rules."""

import json

from bot.game.games import public_view
from bot.reports.summary import summary
from tests.bots import KINDS, NOMIC, Bot
from tests.store.make_samples import SAMPLES


def test_working_rules_are_off_in_a_stored_game(tmp_path):
    bot, file = Bot(tmp_path, games=tuple(KINDS)), SAMPLES / "game-file-1" / "nomic.json"
    assert "working_rules" not in json.dumps(json.loads(file.read_text()))
    assert bot.command("import", file).exit_code == 0
    state = bot.state(NOMIC)
    shown = summary(public_view(state))
    assert state.setting("working_rules") is shown["settings"]["working_rules"] is False
    assert not any(rule["working"] for rule in shown["rules"])
