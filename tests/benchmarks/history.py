"""An old installation beside a young one: a message, a start, and the memory of the service."""

import re
import subprocess
import time
from functools import partial
from pathlib import Path
from statistics import median

from bot.game.games import next_due
from bot.service.loop.storage import wall_clock
from bot.store.inbox import Arrival
from tests.benchmarks.club import KINDS, Club, one_by_one, receipt_for
from tests.benchmarks.rows import Row, duration, slowdown_row
from tests.servers.local import wait_until
from tests.servers.sink import smtp_sink

NDAYS = 12
# Of an nweek's 1,000 letters, 900 are Nomic's, and more come on its four days of Voting.
_A_DAY = {"nomic": [65] * 8 + [95] * 4, "dipnomicy": [8] * 8 + [9] * 4}
_QUICK_DAY = {"nomic": [2] * 8 + [4] * 4, "dipnomicy": [1] * 8 + [0] * 4}


def measure(folder, quick):
    nweeks, starts, plan = (2, 1, _QUICK_DAY) if quick else (100, 5, _A_DAY)
    an_nweek = sum(map(sum, plan.values()))
    after, label = f"after {nweeks * an_nweek:,}", f"after {an_nweek:,}"
    with (
        _aged(folder / "old", nweeks, plan) as old,
        _aged(folder / "young", 1, plan) as young,
        smtp_sink() as sink,
    ):
        clubs, counts = (old, young), _size(old)
        for kind, seconds in _one_more_nweek(clubs, plan).items():
            yield slowdown_row(f"a message {after}, {kind.title()}", *seconds, label, counts)
        # The first start has a week's deadlines to pass and a map to draw, which takes most memory.
        runs = [[_start(club, sink) for club in clubs] for _ in range(starts + 1)]
        seconds = [median(run[side][0] for run in runs[1:]) for side in (0, 1)]
        yield slowdown_row(f"start-up {after}, to a receipt in each game", *seconds, label, counts)
        ours, baseline = (max(run[side][1] for run in runs) for side in (0, 1))
        yield Row(
            f"peak resident memory {after}",
            f"{ours:.0f} MB",
            f"{baseline:.0f} MB {label}",
            "under 150 MB",
            ours < 150,
            counts,
        )
        with old.engine.unit_of_work() as work:
            for game in old.games:
                work.journal.discard_snapshot(work.connection, game.name)
        raws = old.letters(old.games, 2, acting=True)
        seconds, memory = _start(old, sink, raws)
        yield Row(
            "the first start after an upgrade, which replays "
            "{events:,} events, {proposals:,} proposals and {turns:,} turns".format(**counts),
            f"{duration(seconds)}, {memory:.0f} MB",
            counts=counts,
        )


def _aged(folder, nweeks, plan):
    """Its history ends so that one more nweek leaves it a week behind the real clock."""
    club = Club(folder, KINDS, days_ago=NDAYS * (nweeks + 1) + 7)
    club.counts.clear()
    for nday in list(range(NDAYS)) * nweeks:
        club.deliver([raw for g in club.games for raw in club.letters([g], plan[g.kind][nday])])
        club.pass_days(1)
    return club


def _size(club):
    nomic, dipnomicy = (club.engine.state(game.name) for game in club.games)
    with club.engine.reading() as work:
        events = sum(book.length for book in work.journal.games.values())
    return {
        "handled": club.counts["accepted"] + club.counts["discarded"],
        "events": events,
        "proposals": nomic.proposals_numbered + dipnomicy.proposals_numbered,
        "nweeks": nomic.clock.nweek - 1,
        "turns": dipnomicy.turn - 1,
    }


def _one_more_nweek(clubs, plan):
    """For each kind, each club's mean seconds for a message. The snapshots that fall due count."""
    days = {kind: [] for kind in KINDS}
    for nday in range(NDAYS):
        for kind in KINDS:
            days[kind].append(one_by_one(clubs, kind, plan[kind][nday]))
        for club in clubs:
            club.pass_days(1)
    return {
        kind: [sum(side) / sum(plan[kind]) for side in zip(*days[kind], strict=True)]
        for kind in KINDS
    }


def _start(club, sink, raws=None):
    """Seconds from launching `spoonbot run` until the waiting letters are answered; and its MB."""
    raws = raws or club.letters(club.games, 2, acting=True)
    club.engine.receive([Arrival(raw, club.now) for raw in raws])
    seen, started = len(sink.received), time.monotonic()
    with club.running(smtp=sink.settings()) as process:
        receipts = [wait_until(partial(receipt_for, r, sink, seen), "a receipt", 120) for r in raws]
        wait_until(partial(_has_caught_up, club), "the deadlines to pass", 120)
        memory = _resident_megabytes(process.pid)
    club.now = wall_clock()
    club.note_prompts(sink.received[seen:])
    club.empty_outbox()
    return max(each.at for each in receipts) - started, memory


def _has_caught_up(club):
    return all(next_due(club.engine.state(game.name)) > wall_clock() for game in club.games)


def _resident_megabytes(pid):
    """Its peak on Linux, and elsewhere its present size."""
    status = Path(f"/proc/{pid}/status")
    if status.exists():
        return int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) * 1024 / 1e6
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) * 1024 / 1e6
