"""A backlog through the engine, beside a bare loop over the same letters."""

import contextlib
import sqlite3
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.mime.text import MIMEText

from tests.benchmarks.club import KINDS, Club
from tests.benchmarks.rows import Row, timed
from tests.games.table import BOT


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


def bare_loop(path, raws, answer):
    """As durable as the bot's own database, and no more."""
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("PRAGMA synchronous = FULL")
        database.execute("CREATE TABLE IF NOT EXISTS mail (letter BLOB, reply BLOB)")
        for raw in raws:
            database.execute("INSERT INTO mail VALUES (?, ?)", (raw, answer(raw)))
            database.commit()


def measure(folder, quick):
    count = 60 if quick else 2000
    for kind in KINDS:
        with Club(folder / kind, [kind]) as club:
            club.reach_voting(proposals=12)
            raws = club.letters(club.games, count)
            club.counts.clear()
            # Half before and half after, in case the machine's speed drifts.
            seconds = timed(bare_loop, club.folder / "bare.db", raws[::2], reply)
            ours = count / timed(club.deliver, raws)
            bare = count / (seconds + timed(bare_loop, club.folder / "bare.db", raws[1::2], reply))
            legacy = count / timed(bare_loop, club.folder / "legacy.db", raws, legacy_reply)
            club.empty_outbox()
        yield Row(
            f"a backlog of {count:,} messages, {kind.title()}",
            f"{ours:,.0f} a second ({ours / bare:.2f} times)",
            f"{bare:,.0f} a second ({legacy:,.0f} with `compat32`)",
            "at least half its rate",
            ours >= bare / 2,
            club.counts,
        )
