"""A bot in a folder of its own, and letters to send it."""

import asyncio
import contextlib
import itertools
import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta

from typer.testing import CliRunner

from bot.cli.app import app
from bot.config import load_config
from bot.service.admin.new_game import create_game
from bot.service.loop.engine import Engine
from bot.service.loop.runner import Service
from tests.servers.local import in_thread

BOT, REFEREE = "spoonbot@example.org", "referee@example.org"
NOMIC, DIPNOMICY = "Spoon Nomic", "Spoon Dipnomicy"
LISTS = {NOMIC: "nomic@lists.example.org", DIPNOMICY: "dipnomicy@lists.example.org"}
KINDS = {NOMIC: "nomic", DIPNOMICY: "dipnomicy"}
AUTHSERV = "mx.example.org"
START = datetime(2025, 3, 1, 12, tzinfo=UTC)
# Nomic's first Voting runs between these.
BALLOT, RESULTS = datetime(2025, 3, 9, tzinfo=UTC), datetime(2025, 3, 13, tzinfo=UTC)
SPOONBOT = (sys.executable, "-m", "bot")

_numbers = itertools.count(1)


def day(number, hours=0):
    return START + timedelta(days=number, hours=hours)


def letter(name, text, *, to=BOT, headers="", proved=True, number=None):
    """Private mail, which the bot's mail server vouches for unless told not to."""
    proof = f"Authentication-Results: {AUTHSERV}; dmarc=pass header.from=example.org\n"
    raw = (
        f"{proof * proved}From: {name} <{name.lower()}@example.org>\nTo: {to}\n{headers}"
        f"Subject: A letter\nMessage-ID: <{number or next(_numbers)}.letter@example.org>\n"
        f"\n{text}\n"
    )
    return raw.replace("\n", "\r\n").encode()


def post(name, text, game=NOMIC, **options):
    """As the game's list delivers it."""
    address = LISTS[game]
    return letter(name, text, to=address, headers=f"List-Post: <mailto:{address}>\n", **options)


def join(name, game=NOMIC, **options):
    return post(name, f"I join as {name}.", game, **options)


def propose(name, title, game=NOMIC, **options):
    rule = f"Create a rule:\n{{\n{title} is law.\n}}"
    return post(name, f'I submit a proposal titled "{title}":\n{{{{\n{rule}\n}}}}', game, **options)


class Bot:
    def __init__(self, folder, database="sqlite:///spoonbot.db", games=(NOMIC,)):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.path = folder, folder / "config.toml"
        self._games = games
        self._settings = {"address": BOT, "database": database, "proof": {"authserv_id": AUTHSERV}}
        self.configure()

    def configure(self, **changes):
        """Set top-level keys or whole tables. None removes one."""
        self._settings = {k: v for k, v in (self._settings | changes).items() if v is not None}
        tables = {key: value for key, value in self._settings.items() if isinstance(value, dict)}
        top = {key: value for key, value in self._settings.items() if key not in tables}
        for name in self._games:
            game = {"kind": KINDS[name], "list_address": LISTS[name], "referee": REFEREE}
            tables[f'games."{name}"'] = game | tables.get("games", {})
        tables.pop("games", None)
        sections = [("", top), *((f"[{title}]\n", table) for title, table in tables.items())]
        self.path.write_text(
            "".join(
                heading + "".join(f"{key} = {json.dumps(value)}\n" for key, value in table.items())
                for heading, table in sections
            )
        )
        self.path.chmod(0o600)
        self.config = load_config(self.path)
        return self

    def found(self, at=START):
        with Engine(self.config, create=True) as engine, engine.unit_of_work() as work:
            for name in self._games:
                create_game(work, name, at, secret=f"the secret of {name}")
        return self

    def override(self, template, text):
        folder = self.folder / f"templates{next(_numbers)}"
        (folder / template).parent.mkdir(parents=True)
        (folder / template).write_text(text)
        return self.configure(templates=folder.name)

    def engine(self, **options):
        return Engine(self.config, **options)

    def deliver(self, *raws, at=START):
        with self.engine() as engine:
            return engine.deliver(raws, at)

    def tick(self, at):
        return self.deliver(at=at)

    def state(self, name=NOMIC):
        with self.engine() as engine:
            return engine.state(name)

    def unsent(self, purpose=None):
        with self.engine() as engine:
            return [mail for mail in engine.unsent() if purpose in (None, mail.purpose)]

    def sql(self, statement):
        with self.engine() as engine, engine.database.write() as connection:
            result = connection.exec_driver_sql(statement)
            return [tuple(row) for row in result] if result.returns_rows else None

    def statuses(self):
        return [status for (status,) in self.sql("SELECT status FROM inbox ORDER BY id")]

    def command(self, *words, input=None):
        words = [*map(str, words), "--config", str(self.path)]
        return CliRunner().invoke(app, words, input=input, catch_exceptions=False)

    def once(self, now=START):
        """`run --once` at that time. Returns the problems."""
        return asyncio.run(Service(self.config, lambda: now).once())

    @contextlib.contextmanager
    def running(self, clock=lambda: START):
        """The service, on a thread."""

        @contextlib.asynccontextmanager
        async def serving():
            service = Service(self.config, clock)
            task = asyncio.create_task(service.run())
            await asyncio.wait_for(service.started.wait(), 20)
            yield service
            service.stop()
            await task

        with in_thread(serving()) as (service, _):
            yield service

    @contextlib.contextmanager
    def process(self, *words):
        """`spoonbot run` as the operator starts it. Its log is in `self.log`."""
        self.log = self.folder / f"log{next(_numbers)}"
        with self.log.open("w") as log:
            words = [*SPOONBOT, "run", *words, "--config", self.path]
            process = subprocess.Popen(words, stderr=log)
        try:
            yield process
        finally:
            process.kill()
            process.wait()


def play_both_games(bot):
    """Leaves results to verify, a secret order on file, and a held letter."""
    names = ("Moth", "Wren", "Newt")
    bot.deliver(*(join(name, game) for game in LISTS for name in names))
    bot.deliver(
        propose("Moth", "Lamp Tax"),
        post("Wren", "I stand for Oracle."),
        post("Newt", "I stand for Oracle."),
        letter("Referee", f"Game: {DIPNOMICY}\nStart the game."),
        at=day(1),
    )
    bot.deliver(orders(bot, "Moth"), orders(bot, "Wren"), at=day(2))
    bot.tick(BALLOT)
    bot.deliver(post("Moth", "I vote FOR proposal 1."), at=day(9))
    bot.tick(RESULTS)
    bot.deliver(orders(bot, "Moth"), orders(bot, "Wren", proved=False), at=day(12))
    return bot


def orders(bot, name, **options):
    return letter(name, f"Game: {DIPNOMICY}\n{a_move(bot.state(DIPNOMICY), name)}", **options)


def a_move(state, name, choose=min):
    armies = [
        unit.at
        for unit in state.position.units
        if unit.power in state.countries(name) and unit.type == "army"
    ]
    at = choose(sorted(armies))
    return f"A {at.title()} - {choose(sorted(state.board.steps['army'][at])).title()}"
