"""Imported once, by the process from which the services are forked, so that a restart is cheap.

It plays a few letters to a bot that is then thrown away. That loads the modules, grammars and
templates, and leaves no database, socket or thread open.
"""

import gc
import random
import tempfile
from itertools import islice
from pathlib import Path

import tests.soak.services  # noqa: F401
from bot.demo.people import Mail
from tests.bots import KINDS, Bot, day
from tests.soak.players import Players


def _play(bot):
    mail = []
    with bot.engine() as engine:
        for scene in islice(Players(random.Random(0), engine.state, lambda: mail).scenes(1), 12):
            engine.deliver([each.written() for each in scene.letters], scene.at, trusted=True)
            mail.extend([(each.recipient, Mail(each.raw)) for each in engine.unsent()[len(mail) :]])
        for today in (8, 13):
            engine.tick(day(today))


with tempfile.TemporaryDirectory() as _folder:
    _play(Bot(Path(_folder), games=tuple(KINDS)).found())
gc.collect()
gc.freeze()
