import subprocess
import sys

_UNKNOWN_EVENTS = """
import importlib, pkgutil
import bot.game, bot.store.codec
from bot.game.state import EVENTS

known = set(EVENTS)
for module in pkgutil.walk_packages(bot.game.__path__, "bot.game."):
    importlib.import_module(module.name)
print(sorted(set(EVENTS) - known))
"""


def test_a_process_that_only_reads_a_journal_knows_every_event():
    found = subprocess.run([sys.executable, "-c", _UNKNOWN_EVENTS], capture_output=True, text=True)
    assert found.stdout.strip() == "[]", found.stderr
