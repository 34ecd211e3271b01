"""What record.py kept of the release."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.bots import KINDS, Bot

RELEASE = Path(__file__).with_name("a418906")


def released(name):
    return json.loads((RELEASE / f"{name}.json").read_text(encoding="utf-8"))


def stored_bot(folder, dump=RELEASE / "mid-turn.sql"):
    bot = Bot(folder, games=tuple(KINDS))
    with closing(sqlite3.connect(bot.config.database_path)) as database:
        database.executescript(dump.read_text(encoding="utf-8"))
    return bot
