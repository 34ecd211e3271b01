"""A backlog through the engine, beside a bare loop over the same letters."""

import contextlib
import sqlite3
import time
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.mime.text import MIMEText
from itertools import islice

from tests.benchmarks.club import KINDS, Club
from tests.benchmarks.rows import Row
from tests.table import BOT


def reply(raw):
    letter = message_from_bytes(raw, policy=policy.default)
    answer = EmailMessage()
    answer.set_content(f"Received:\n{letter.get_body(('plain',)).get_content()[:200]}")
    return _addressed(answer, letter)


def legacy_reply(raw):
    """The package's older interface leaves headers undecoded, and so is several times as fast."""
    letter = message_from_bytes(raw)
    plain = next(part for part in letter.walk() if part.get_content_type() == "text/plain")
    text = plain.get_payload(decode=True).decode()
    return _addressed(MIMEText(f"Received:\n{text[:200]}"), letter)


def _addressed(answer, letter):
    answer["From"], answer["To"] = BOT, letter["From"]
    answer["Subject"], answer["In-Reply-To"] = f"Re: {letter['Subject']}", letter["Message-ID"]
    return answer.as_bytes()


class BareLoop:
    """As durable as the bot's own database, and no more."""

    def __init__(self, path, raws, answer):
        self.seconds, self.done = 0.0, 0
        self._raws, self._answer = iter(raws), answer
        self._database = sqlite3.connect(path)
        self._database.execute("PRAGMA journal_mode = WAL")
        self._database.execute("PRAGMA synchronous = FULL")
        self._database.execute("CREATE TABLE mail (letter BLOB, reply BLOB)")

    def advance(self, count):
        started = time.perf_counter()
        for raw in islice(self._raws, count):
            self._database.execute("INSERT INTO mail VALUES (?, ?)", (raw, self._answer(raw)))
            self._database.commit()
            self.done += 1
        self.seconds += time.perf_counter() - started

    def close(self):
        self._database.close()


def measure(folder, quick):
    count = 60 if quick else 2000
    for kind in KINDS:
        with Club(folder / kind, [kind]) as club:
            club.reach_voting(proposals=12)
            ours, bare, legacy = (count / seconds for seconds in _race(club, count))
        yield Row(
            f"a backlog of {count:,} messages, {kind.title()}",
            f"{ours:,.0f} a second ({ours / bare:.2f} times)",
            f"{bare:,.0f} a second ({legacy:,.0f} with `compat32`)",
            "at least 0.35 times its rate",
            ours >= 0.35 * bare,
            club.counts,
        )


def _race(club, count):
    """The loops catch up between the engine's rounds, so a busy machine slows all three alike."""
    raws = club.letters(club.games, count)
    with (
        contextlib.closing(BareLoop(club.folder / "bare.db", raws, reply)) as bare,
        contextlib.closing(BareLoop(club.folder / "legacy.db", raws, legacy_reply)) as legacy,
    ):

        def catch_up(handled):
            bare.advance(handled)
            legacy.advance(handled)

        started = time.perf_counter()
        club.counts = club.engine.deliver(raws, club.now, on_progress=catch_up).outcomes
        ours = time.perf_counter() - started - bare.seconds - legacy.seconds
    assert bare.done == legacy.done == count
    club.empty_outbox()
    return ours, bare.seconds, legacy.seconds
