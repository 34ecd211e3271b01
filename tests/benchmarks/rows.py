"""A line of the table, and the ways of timing that the benchmarks share."""

import os
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

SPOONBOT = Path(sys.executable).with_name("spoonbot")
# An installed package has its bytecode, so a checkout must be allowed to write its own.
ENVIRONMENT = {name: os.environ[name] for name in os.environ.keys() - {"PYTHONDONTWRITEBYTECODE"}}
SLOWDOWN = 1.3


@dataclass(frozen=True)
class Row:
    """`met` is None where there is no target. `counts` says how much work was really done."""

    what: str
    ours: str
    baseline: str = ""
    target: str = ""
    met: bool | None = None
    counts: dict[str, int] = field(default_factory=dict)

    def __str__(self):
        verdict = {True: "yes", False: "**no**", None: ""}[self.met]
        return f"| {self.what} | {self.ours} | {self.baseline} | {self.target} | {verdict} |"


HEADING = "| what | ours | baseline | target | met |\n|---|---|---|---|---|"


def slowdown_row(what, ours, baseline, label, counts):
    """Both times are in seconds."""
    return Row(
        what,
        f"{duration(ours)} ({ours / baseline:.2f} times)",
        f"{duration(baseline)} {label}",
        f"within {SLOWDOWN} times",
        ours <= SLOWDOWN * baseline,
        counts,
    )


def duration(seconds):
    if seconds >= 0.1:
        return f"{seconds:.2f} s"
    return f"{1000 * seconds:.{0 if seconds >= 0.01 else 2}f} ms"


def timed(work, *arguments, clock=time.perf_counter):
    started = clock()
    work(*arguments)
    return clock() - started


def least_cpu(work, *arguments, repeats):
    return min(timed(work, *arguments, clock=time.process_time) for _ in range(repeats))
