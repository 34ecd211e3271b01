"""What the dearest letters cost, beside ordinary ones.

`python -m tests.benchmarks.costs [WORDS]` prints each case whose name has those words.
"""

import argparse
import cProfile
import gc
import math
import multiprocessing
import pstats
import resource
import shutil
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

from bot.service.loop.engine import Engine
from tests.benchmarks.club import KINDS, Club, text_of
from tests.benchmarks.rows import Row, duration, timed
from tests.benchmarks.shapes import AMENDED, SHAPES, Shape

LARGEST = 99_000
MOST_LETTERS = 200
LINEAR = 15
MEMORY = 512 * 2**20
# Seconds of CPU, after which a case is stopped and fails.
PATIENCE = 15
_QUICK = (
    "HTML, Nomic, stranger",
    "orders, Dipnomicy, player",
    "replace every, Nomic, player",
    "a decree of working sentences, Nomic, referee",
    "the history of a rule, Dipnomicy, player",
)
_WRITERS = {"player": "Moth", "stranger": "Stranger", "referee": "Referee"}


class Case(NamedTuple):
    shape: Shape
    kind: str
    sender: str

    def __str__(self):
        return f"{self.shape.name}, {self.kind.title()}, {self.sender}"


class Cost(NamedTuple):
    seconds: float
    # The replies, or with none what became of the letter.
    answer: str


def cases():
    return [Case(s, kind, sender) for s in SHAPES for kind in s.kinds for sender in s.senders]


class Bench:
    """A game of each kind during a vote. Each case plays on a copy, in a process of its own."""

    def __init__(self, folder, letters):
        self.folder, self.clubs, self.ordinary, self._ballot = folder, {}, {}, {}
        for kind in KINDS:
            with Club(folder / kind, [kind]) as club:
                club.reach_voting(proposals=4)
                raws = club.letters(club.games, letters + 10)
                each = [timed(club.deliver, [raw], clock=time.process_time) for raw in raws]
                # The first letters also load grammars and templates.
                self.ordinary[kind] = sum(each[10:]) / letters
                self._ballot[kind] = (
                    club.engine.state(club.games[0].name).open_proposals()[0].number
                )
                self.clubs[kind] = club
                # These load the rest, which a service does only once.
                for text in ("Try: { Every week, lamps shall glow. }", "I object to it."):
                    club.deliver([self._letter(kind, "player", text)], trusted=True)
        # Or each process would copy every page that the collector looks at.
        gc.freeze()

    def close(self):
        gc.unfreeze()

    def cost(self, case, count, *, profile=False):
        context = multiprocessing.get_context("fork")
        ours, theirs = context.Pipe()
        process = context.Process(target=lambda: theirs.send(self._capped(case, count, profile)))
        process.start()
        theirs.close()
        try:
            return ours.recv()
        except EOFError:
            return Cost(float("inf"), "out of time or memory")
        finally:
            ours.close()
            process.join()

    def _capped(self, case, count, profile):
        shape, kind, sender = case
        club = self.clubs[kind]
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        with ExitStack() as stack:
            copy = stack.enter_context(tempfile.TemporaryDirectory(dir=self.folder))
            shutil.copytree(club.folder, copy, dirs_exist_ok=True)
            engine = stack.enter_context(closing(Engine(club.config_in(Path(copy)))))
            earlier = [self._letter(kind, "referee", text) for text in shape.before(count)]
            engine.deliver([*earlier, self._letter(kind, "player", "status")], club.now, True)
            sent = len(engine.unsent())
            raw = self._letter(kind, sender, shape.text(count), shape.html)
            limit = int(time.process_time()) + PATIENCE * (4 if profile else 1)
            resource.setrlimit(resource.RLIMIT_CPU, (limit, limit))
            profiler = stack.enter_context(cProfile.Profile()) if profile else None
            started = time.process_time()
            (outcome,) = engine.deliver([raw], club.now, True).outcomes
            seconds = time.process_time() - started
            if profiler:
                pstats.Stats(profiler).sort_stats("cumulative").print_stats("/bot/", 48)
            # The engine sets aside a letter that raises, as one does that runs out of memory.
            if outcome not in ("accepted", "held", "rejected", "discarded"):
                return Cost(float("inf"), outcome)
            replies = [text_of(mail.raw) for mail in engine.unsent()[sent:]]
            return Cost(seconds, "\n".join(replies) or outcome)

    def _letter(self, kind, sender, text, html=False):
        """Where players act: on the list in Nomic, and in private in Dipnomicy."""
        club = self.clubs[kind]
        text = text.replace("$v", str(self._ballot[kind])).replace("$r", AMENDED[kind])
        (game,) = club.games
        return club.traffic.bare(game, _WRITERS[sender], text, club.now, html=html)


def _both_sizes(bench, case, size):
    """The cost of as many pieces as fit, and of a tenth as many."""
    count = case.shape.pieces(size)
    return bench.cost(case, count), bench.cost(case, max(1, round(count / 10)))


def measure(folder, quick):
    chosen = [case for case in cases() if str(case) in _QUICK or not quick]
    with closing(Bench(folder, 5 if quick else 200)) as bench:
        costs = {case: _both_sizes(bench, case, 2_000 if quick else LARGEST) for case in chosen}
    letters = {c: large.seconds / bench.ordinary[c.kind] for c, (large, _) in costs.items()}
    growth = {case: large.seconds / small.seconds for case, (large, small) in costs.items()}
    answers = [cost.answer for pair in costs.values() for cost in pair]
    counts = {mark: sum(mark in each for each in answers) for mark in ("DONE", "REFUSED", "ASKED")}
    counts["failed"] = sum(math.isinf(cost.seconds) for pair in costs.values() for cost in pair)
    dearest, steepest = max(letters, key=letters.get), max(growth, key=growth.get)
    yield Row(
        f"the dearest of {len(costs)} letters under 100 KB ({dearest})",
        f"{duration(costs[dearest][0].seconds)} ({letters[dearest]:.0f} letters)",
        f"{duration(bench.ordinary[dearest.kind])} for an ordinary letter",
        f"at most {MOST_LETTERS} letters",
        letters[dearest] <= MOST_LETTERS and not counts["failed"],
        counts,
    )
    yield Row(
        f"the one that grows fastest ({steepest})",
        f"{duration(costs[steepest][0].seconds)} ({growth[steepest]:.1f} times)",
        f"{duration(costs[steepest][1].seconds)} for a tenth of it",
        f"linear: within {LINEAR} times",
        growth[steepest] <= LINEAR,
        counts,
    )


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.costs", description=__doc__)
    parser.add_argument("words", nargs="*", help='such as "HTML" or "Nomic, stranger"')
    parser.add_argument("--size", type=int, default=LARGEST, help="in bytes")
    parser.add_argument("--profile", action="store_true", help="show where the time goes")
    options = parser.parse_args()
    chosen = [c for c in cases() if any(words in str(c) for words in options.words or [""])]
    with tempfile.TemporaryDirectory() as folder, closing(Bench(Path(folder), 100)) as bench:
        print("Ordinary:", *(f"{kind} {duration(s)}" for kind, s in bench.ordinary.items()))
        for case in chosen:
            if options.profile:
                bench.cost(case, case.shape.pieces(options.size), profile=True)
                continue
            large, small = _both_sizes(bench, case, options.size)
            letters, times = (
                large.seconds / bench.ordinary[case.kind],
                large.seconds / small.seconds,
            )
            print(f"{letters:4.0f} letters, {times:4.1f} times a tenth: {case}", flush=True)


if __name__ == "__main__":
    main()
