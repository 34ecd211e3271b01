"""Play both games twice through Dovecot and SMTP, calmly and under faults, and compare.

    python -m tests.soak.soak [--seed N] [--faults N] [--nweeks N] [--processes N] [--postgres]

The calm run writes the script: seeded players choose their letters from the game as it stands.
The second run gets the same letters at the same game times, while its services are killed and
their connections cut. The seed fixes the letters and the faults, but not the instant at which
each fault strikes.
"""

import argparse
import contextlib
import random
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.bots import KINDS, Bot
from tests.servers.dovecot import dovecot
from tests.servers.postgres import postgres
from tests.servers.proxy import proxy
from tests.servers.sink import smtp_sink
from tests.soak.players import scenes
from tests.soak.stage import Stage


@contextlib.contextmanager
def stage(folder, imap, database, processes):
    user = imap.new_user()
    with smtp_sink() as sink, proxy(imap.port) as imap_line, proxy(sink.port) as smtp_line:
        bot = Bot(folder, database, tuple(KINDS)).configure(
            imap=imap.settings(user, port=imap_line.port, poll_seconds=0.02),
            smtp=sink.settings(port=smtp_line.port),
            limits={"replies_per_address_per_hour": 100_000},
        )
        with Stage(bot.found(), imap, user, sink, imap_line, smtp_line, processes) as ready:
            yield ready


def differences(calm, rough):
    for part in ("states", "journal", "inbox"):
        if calm[part] != rough[part]:
            yield f"the two runs differ in their {part}"
    if lost := set(calm["mail"]) - set(rough["mail"]):
        yield f"{len(lost)} messages never went out"
    if extra := set(rough["mail"]) - set(calm["mail"]):
        yield f"{len(extra)} messages went out that the calm run never sent"
    if any(status != "accepted" for _, status in calm["inbox"]):
        yield "the bot did not act on every letter of the script"
    nomic, dipnomicy = calm["states"]
    if not (nomic.settled and dipnomicy.reports):
        yield "the script did not bring both games to a result"
    yield from (f"verify failed: {run['verify']}" for run in (calm, rough) if not run["verified"])


def soak(seed, faults, nweeks, processes, on_postgres):
    began = time.monotonic()
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        imap = stack.enter_context(dovecot())
        cluster = stack.enter_context(postgres()) if on_postgres else None

        def run(name, processes):
            database = cluster.new_database() if cluster else "sqlite:///spoonbot.db"
            return stage(folder / name, imap, database, processes)

        script = []
        with run("calm", 1) as calm_stage:
            for scene in scenes(random.Random(seed), calm_stage.engine.state, nweeks):
                script.append(scene)
                calm_stage.play(scene)
            calm = calm_stage.outcome()

        chance = random.Random(seed)
        with run("rough", processes) as rough_stage:
            for number, scene in enumerate(script):
                owed = faults * (number + 1) // len(script) - rough_stage.faults.total()
                rough_stage.play(scene, chance, max(owed, 0))
                print(f"scene {number + 1} of {len(script)}", file=sys.stderr)
            rough = rough_stage.outcome()

    problems = list(differences(calm, rough))
    letters = sum(len(scene.letters) for scene in script)
    if len(rough["inbox"]) != letters:
        problems.append(f"{letters} letters were sent, and {len(rough['inbox'])} stored")
    struck, repeats = rough_stage.faults, Counter(rough["mail"]) - Counter(calm["mail"])
    print(f"faults: {struck.total()} ({', '.join(f'{n} {k}' for k, n in sorted(struck.items()))})")
    print(f"letters in: {letters}; journal entries: {len(rough['journal'])}")
    print(f"messages out: {len(calm['mail'])}; repeated byte for byte: {repeats.total()}")
    print(rough["verify"].strip())
    print(f"seconds: {time.monotonic() - began:.0f}")
    print("\n".join(f"FAILED: {problem}" for problem in problems) or "The two runs agree.")
    return not problems


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=400)
    parser.add_argument("--nweeks", type=int, default=3)
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--postgres", action="store_true")
    given = parser.parse_args()
    sys.exit(not soak(given.seed, given.faults, given.nweeks, given.processes, given.postgres))


if __name__ == "__main__":
    main()
