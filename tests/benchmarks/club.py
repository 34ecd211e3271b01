"""An installation with its games under way: a config, a SQLite file and the real engine."""

import contextlib
import json
import re
import subprocess
from collections import Counter
from datetime import timedelta
from email import message_from_bytes

from sqlalchemy import update

from bot.config import parse_config
from bot.service.admin.new_game import create_game
from bot.service.loop.engine import Engine
from bot.service.loop.storage import wall_clock
from bot.store.outbox import SENT, WAITING
from bot.store.tables import outbox
from tests.benchmarks.rows import ENVIRONMENT, SPOONBOT, timed
from tests.benchmarks.traffic import PLAYERS, Traffic
from tests.table import BOT, REFEREE

KINDS = ("nomic", "dipnomicy")
_TROUBLE = re.compile(rb"^(REFUSED|UNCLEAR|HELD) ", re.MULTILINE)


class Club:
    """One game of each of `kinds`, begun `days_ago`. `counts` is what became of its mail."""

    def __init__(self, folder, kinds, *, days_ago=30, seed=1):
        folder.mkdir()
        self.folder, self.traffic, self.counts = folder, Traffic(seed), Counter()
        self.now = wall_clock().replace(hour=6, minute=0, second=0) - timedelta(days=days_ago)
        self._games = "".join(
            _table(
                f'games."Lamp {number}"',
                {"kind": kind, "list_address": f"l{number}@lists.example.org", "referee": REFEREE},
            )
            for number, kind in enumerate(kinds, 1)
        )
        config = self.config_in(folder)
        self.games = list(config.games.values())
        self.engine = Engine(config, create=True)
        with self.engine.unit_of_work() as work:
            for game in self.games:
                create_game(work, game.name, self.now, secret=game.name)
        self._seat_players()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.engine.close()

    def config_in(self, folder):
        return parse_config(f'address = "{BOT}"\npictures = false\n{self._games}', folder)

    def of_kind(self, kind):
        return [game for game in self.games if game.kind == kind]

    def letters(self, games, count, **options):
        """Written for the games as they stand, and shared among them in turn."""
        turns = [(game, self.engine.state(game.name)) for game in games[:count]]
        return [
            self.traffic.ordinary(*turns[number % len(turns)], self.now, **options)
            for number in range(count)
        ]

    def deliver(self, raws, *, trusted=False):
        self.now += timedelta(seconds=1)
        self.counts.update(self.engine.deliver(raws, self.now, trusted).outcomes)

    def pass_days(self, days):
        for _ in range(days):
            self.now = self.now.replace(hour=6, minute=0, second=0) + timedelta(days=1)
            self.engine.tick(self.now)
        self.empty_outbox()

    def reach_voting(self, proposals):
        """On to nday 9 and turn 2, with something to vote on in every game."""
        for game in self.of_kind("nomic"):
            state, names = self.engine.state(game.name), PLAYERS["nomic"]
            texts = [self.traffic.proposal(state) for _ in range(proposals)]
            texts += ["I stand for Oracle."] * 3
            self.deliver(
                self.traffic.post(game, names[number % len(names)], text, self.now)
                for number, text in enumerate(texts)
            )
        self.deliver(
            [
                self.traffic.private(game, who, f"I propose: {{ Create a rule: {law} }}", self.now)
                for game in self.of_kind("dipnomicy")
                for who in PLAYERS["dipnomicy"][:proposals]
                for law in [f"{{ {self.traffic.law(2)} }}"]
            ],
            trusted=True,
        )
        self.pass_days(8)

    def empty_outbox(self):
        """Leave it as sending would. A refusal is less work, so over 1% of them is a failure."""
        assert set(self.counts) <= {"accepted", "discarded", "sent", "troubled"}, self.counts
        for mail in self.engine.unsent():
            if _TROUBLE.search(mail.raw):
                self.counts["troubled"] += 1
                assert 100 * self.counts["troubled"] <= self.counts["accepted"], mail.raw.decode()
            self.counts["sent"] += 1
            if mail.purpose == "prompt":
                self._keep_prompt(mail.game, mail.raw)
        sent = {"status": SENT, "raw": b"", "sent_at": self.now, "sent_number": outbox.c.id}
        with self.engine.database.write() as connection:
            connection.execute(update(outbox).where(outbox.c.status == WAITING).values(sent))

    def note_prompts(self, received):
        """From what the service sent by itself, where there is one game of Dipnomicy."""
        for each in received:
            if b"--- submission ---" in each.raw and b"In-Reply-To" not in each.raw:
                self._keep_prompt(self.of_kind("dipnomicy")[0].name, each.raw)

    @contextlib.contextmanager
    def running(self, **servers):
        """`spoonbot run` in a process of its own, with every setting but the servers at default."""
        tables = "".join(_table(name, values) for name, values in servers.items())
        (self.folder / "config.toml").write_text(f'address = "{BOT}"\n{tables}{self._games}')
        with (self.folder / "log").open("w+") as log:
            command = [SPOONBOT, "run", "--config", self.folder / "config.toml"]
            process = subprocess.Popen(command, stderr=log, env=ENVIRONMENT)
            try:
                yield process
            except Exception as error:
                log.seek(0)
                error.add_note(log.read())
                raise
            finally:
                process.terminate()
                process.wait()

    def _keep_prompt(self, game, raw):
        prompt = message_from_bytes(raw)
        if "Reminder" not in prompt["Subject"]:
            self.traffic.prompts[game, prompt["To"]] = prompt["Message-ID"], text_of(raw)

    def _seat_players(self):
        self.deliver(
            self.traffic.post(game, who, f"I join as {who}.", self.now)
            for game in self.games
            for who in PLAYERS[game.kind]
        )
        self.deliver(
            [
                self.traffic.private(game, "Referee", "Start the game.", self.now)
                for game in self.of_kind("dipnomicy")
            ],
            trusted=True,
        )
        self.empty_outbox()


def one_by_one(clubs, kind, count):
    """Each club's seconds for `count` letters, with a commit for each. Turns even out the noise."""
    batches = [club.letters(club.of_kind(kind), count) for club in clubs]
    seconds = [0.0] * len(clubs)
    for letters in zip(*batches, strict=True):
        for index, (club, raw) in enumerate(zip(clubs, letters, strict=True)):
            seconds[index] += timed(club.deliver, [raw])
    for club in clubs:
        club.empty_outbox()
    return seconds


def receipt_for(raw, sink, start):
    """The bot's answer to this letter, if it is among what the sink has taken since `start`."""
    asked = message_from_bytes(raw)["Message-ID"]
    wanted = f"In-Reply-To: {asked}".encode()
    found = next((each for each in sink.received[start:] if wanted in each.raw), None)
    assert not (found and _TROUBLE.search(found.raw)), found.raw.decode()
    return found


def text_of(raw):
    parts = message_from_bytes(raw).walk()
    plain = next(part for part in parts if part.get_content_type() == "text/plain")
    return plain.get_payload(decode=True).decode()


def _table(name, values):
    lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items())
    return f"[{name}]\n{lines}"
