"""From a letter's arrival in Dovecot to its receipt at the SMTP sink, through `spoonbot run`."""

import time
from functools import partial
from random import Random
from statistics import median, quantiles

from bot.service.loop.storage import wall_clock
from tests.benchmarks.club import KINDS, Club, receipt_for
from tests.benchmarks.rows import Row, duration
from tests.servers.dovecot import dovecot
from tests.servers.local import wait_until
from tests.servers.sink import smtp_sink
from tests.table import BOT


def measure(folder, quick):
    count, random, waits = 10 if quick else 100, Random(1), []
    with dovecot() as imap, smtp_sink() as sink, Club(folder / "club", KINDS, days_ago=9) as club:
        club.reach_voting(proposals=12)
        club.now = wall_clock()
        club.deliver([])
        club.empty_outbox()
        first, *raws = club.letters(club.games, count + 1, acting=True)
        with (
            club.running(imap=imap.settings(BOT), smtp=sink.settings()),
            imap.client(BOT) as client,
        ):

            def answered(raw):
                seen, started = len(sink.received), time.monotonic()
                client.append("INBOX", None, None, raw)
                return wait_until(partial(receipt_for, raw, sink, seen), "a receipt").at - started

            answered(first)  # This one waits for the service to start.
            for raw in raws:
                # Or each would arrive at the same point of the bot's round.
                time.sleep(random.uniform(0, 0.25))
                waits.append(answered(raw))
    most = quantiles(waits, n=20, method="inclusive")[-1]
    yield Row(
        f"arrival in Dovecot to the receipt, {count} messages",
        f"95% under {duration(most)} (median {duration(median(waits))}, "
        f"longest {duration(max(waits))})",
        target="95% under 0.5 s",
        met=most < 0.5,
    )
