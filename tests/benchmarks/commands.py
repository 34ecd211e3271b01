"""Whole commands as processes, beside an interpreter that does nothing."""

import json
import subprocess
import sys
from functools import partial
from statistics import median

from tests.benchmarks.club import KINDS, Club
from tests.benchmarks.rows import ENVIRONMENT, SPOONBOT, Row, duration, timed
from tests.benchmarks.traffic import PLAYERS

_ACTIONS = {
    "nomic": 'I vote FOR proposal 3.\n\nI propose "Lamps":\n{\nRepeal rule 3-4.\n}',
    "dipnomicy": "A Par - Bur\nF Bre -> English Channel\nP1: FOR\nProposal: { Repeal rule 22. }",
}


def measure(folder, quick):
    repeats = 1 if quick else 9
    # The first run of each command fills an empty cache, as the first after installing does.
    environment = ENVIRONMENT | {"XDG_CACHE_HOME": str(folder / "cache")}
    run = partial(subprocess.run, stdout=subprocess.PIPE, check=True, env=environment)

    def row(what, arguments, limit):
        outputs = []
        first = timed(lambda: outputs.append(run([SPOONBOT, *arguments]).stdout))
        pairs = [
            (timed(run, [SPOONBOT, *arguments]), timed(run, [sys.executable, "-c", "pass"]))
            for _ in range(repeats)
        ]
        ours, bare = map(median, zip(*pairs, strict=True))
        return Row(
            what,
            f"{duration(ours)} (the first ever {duration(first)})",
            f"{duration(bare)} for Python alone",
            f"under {limit} s",
            ours < limit,
            {"actions": len(json.loads(outputs[0])["actions"])} if "--json" in arguments else {},
        )

    yield row("`spoonbot --help`", ["--help"], 0.2)
    with Club(folder / "club", KINDS) as club:
        for game in club.games:
            kind, path = game.kind, folder / f"{game.kind}.eml"
            path.write_bytes(club.traffic.post(game, PLAYERS[kind][0], _ACTIONS[kind], club.now))
            arguments = ["parse", path, "--kind", kind, "--json"]
            yield row(f"`spoonbot parse`, {kind.title()}", arguments, 0.6)
