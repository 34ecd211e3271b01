"""Search for text whose cost grows faster than its length, in the reader and the amendment engine.

    python scripts/find_slow_inputs.py --seed 1 --seconds 300

Each trial repeats a small piece inside a sample, and compares two lengths by CPU time. It exits
with 1 if it finds any. Run it from the root of a checkout.
"""

import argparse
import re
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

from bot.game.actions import Kind
from bot.game.notes import Refusal
from bot.game.rulebook.amend import amend
from bot.game.rulebook.changes import RuleChange
from bot.game.rulebook.rules import Origin, Rule, Rulebook
from bot.language.reader import read_letter
from bot.language.working.compiler import sentences_of
from bot.mail.reader import read_mail

SHORT, LONG = 1_500, 12_000
# Eight times the text may cost twice that, and anything under the floor is noise.
GROWTH, FLOOR, PATIENCE = 16, 0.08, 3
MARKS = [*"{}[]()\"'`*_->|#=:;,.\n\t ", "\n\n", "[[", "]]", "/*", "\n> ", "\n- ", "\n1. ", "<p>"]
RULE = (
    "== Lamps ==\nEach lamp is red. A keeper is a player who has a lamp.\n\n"
    "The keeper may:\n1. light the lamp;\n2. sell the lamp [[for oil]].\n\nLamps burn oil."
)
CHANGES = (
    'In rule 1, replace every "lamp" with "torch".',
    'In rule 1, replace "Each lamp is red" with "Lamps glow".',
    'In rule 1, delete "burn oil, or tallow if there is none".',
    'In rule 1, insert "old" after "sell the".',
    "Delete the last sentence of rule 1.",
    "Delete the second paragraph of rule 1.",
    'Append to the list in rule 1: "hide the lamp".',
    "Delete item 2 of rule 1.",
    "Append to rule 1: { So be it. }",
)

Work = Callable[[str], object]


class _OutOfTime(BaseException):
    pass


def _read(kind: Kind, sort: str, text: str) -> list[RuleChange]:
    raw = f"From: moth@example.org\nSubject: Lamps\nContent-Type: text/{sort}\n\n{text}\n"
    reading = read_letter(read_mail(raw.encode()), kind)
    drafts = [each.action.draft for each in reading.understood if hasattr(each.action, "draft")]
    return [each for draft in drafts for each in draft.changes if isinstance(each, RuleChange)]


def _amend(changes: list[RuleChange], text: str) -> None:
    sentences_of(text)
    amend(Rulebook().revised([Rule("1", "Lamps", text)]), changes, Origin())


def _seconds(work: Work, text: str) -> float:
    started = time.process_time()
    with suppress(Refusal, _OutOfTime):
        signal.setitimer(signal.ITIMER_PROF, PATIENCE)
        try:
            work(text)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    return time.process_time() - started


def _stop(*_: object) -> None:
    raise _OutOfTime


def _samples() -> list[str]:
    texts = (path.read_text() for path in sorted(Path("tests/benchmarks/letters").glob("*.txt")))
    found = re.findall(r"(?ms)^=== .*?\n\n(.*?)\n=> ", "\n".join(texts))
    return [sample for sample in found if len(sample) < 500]


def _pumped(random: Random, sample: str) -> tuple[str, str, str]:
    """The text before a piece, the piece, and the text after."""
    parts = re.findall(r"\w+|\W", sample)
    start = random.randrange(len(parts))
    piece = parts[start : start + random.choice((0, 1, 2, 2, 3, 4, 6, 10))]
    for _ in range(random.choice((0, 0, 1, 2)) if piece else 2):
        piece.insert(random.randint(0, len(piece)), random.choice(MARKS))
    return "".join(parts[:start]), "".join(piece), "".join(parts[start:])


def _targets() -> tuple[dict[str, Work], dict[str, Work]]:
    readers: dict[str, Work] = {
        "nomic": partial(_read, "nomic", "plain"),
        "dipnomicy": partial(_read, "dipnomicy", "plain"),
        "html": partial(_read, "nomic", "html"),
    }
    read = {each: _read("nomic", "plain", f"I propose: {{ {each} }}") for each in CHANGES}
    assert all(read.values()), read
    return readers, {each: partial(_amend, changes) for each, changes in read.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=60, help="of CPU time")
    options = parser.parse_args()
    signal.signal(signal.SIGPROF, _stop)
    random, samples, found = Random(options.seed), _samples(), 0
    readers, amenders = _targets()
    for trial in count():
        if time.process_time() > options.seconds:
            print(f"{trial} trials, {found} slow.")
            break
        reading = random.random() < 0.5
        name, work = random.choice(list((readers if reading else amenders).items()))
        before, piece, after = _pumped(random, random.choice(samples) if reading else RULE)
        short, long = (f"{before}{piece * (n // len(piece))}{after}" for n in (SHORT, LONG))
        dear = _seconds(work, long)
        # A second look, with other text for the caches, rules out a pause of the collector.
        if dear > FLOOR and dear > GROWTH * (cheap := _seconds(work, short)):
            dear = min(dear, _seconds(work, f"{long}\n"))
            if dear > max(FLOOR, GROWTH * cheap):
                found += 1
                shown = f"{before[-40:]!r} + {piece!r} * n + {after[:30]!r}"
                print(f"{trial}, {name}: {cheap:.3f} s to {dear:.2f} s: {shown}", flush=True)
    return int(found > 0)


if __name__ == "__main__":
    sys.exit(main())
