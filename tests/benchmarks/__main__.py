"""Print the Speed table of docs/figures.md. Exits with 1 if a target is missed at full scale."""

import argparse
import contextlib
import os
import platform
import re
import sqlite3
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

import pytest

from tests.benchmarks.rows import HEADING

NAMES = (
    "adjudication",
    "backlog",
    "latency",
    "history",
    "games",
    "commands",
    "reading",
    "pictures",
    "working",
    "letters",
)
# `letters/` holds samples of mail.
MODULES = {"letters": "costs"}


def machine():
    processor = platform.machine()
    with contextlib.suppress(OSError, TypeError):
        processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[1]
    return (
        f"{processor}, {os.cpu_count()} cores, {platform.system()}, "
        f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}; "
        f"load {os.getloadavg()[0]:.1f} at the start."
    )


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(NAMES)}")
    parser.add_argument("--quick", action="store_true", help="too small to judge a target by")
    parser.add_argument(
        "--folder", default=".", help="where the databases go: a real disk, or commits cost nothing"
    )
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in NAMES]:
        parser.error(f"there is no benchmark {unknown[0]}. Choose from: {', '.join(NAMES)}")
    if not Path(options.folder).is_dir():
        parser.error(f"{options.folder} is not a folder")
    started, missed = time.monotonic(), False
    print(f"{machine()}\n\n{HEADING}", flush=True)
    for name in options.names or NAMES:
        measure = import_module(f"tests.benchmarks.{MODULES.get(name, name)}").measure
        with tempfile.TemporaryDirectory(prefix=".bench-", dir=options.folder) as folder:
            try:
                for row in measure(Path(folder).resolve(), options.quick):
                    print(row, flush=True)
                    missed |= row.met is False
            except pytest.skip.Exception as reason:
                print(f"| {name} | not measured: {reason} | | | |", flush=True)
    print(f"\nTook {time.monotonic() - started:.0f} s.", file=sys.stderr)
    return missed and not options.quick


if __name__ == "__main__":
    sys.exit(int(main()))
