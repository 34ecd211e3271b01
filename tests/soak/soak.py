"""Play both games twice through Dovecot and SMTP, calmly and under faults, and compare.

    python -m tests.soak.soak [--seed N] [--faults N] [--nweeks N] [--processes N] [--postgres]

The calm run writes the script: seeded players choose their letters from the game as it stands.
The rough run gets the same letters at the same game times. The seed fixes the letters and the
faults, but not the instant at which each fault strikes.
"""

import argparse
import contextlib
import random
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from bot.config import Config
from tests.bots import KINDS, Bot
from tests.servers.dovecot import dovecot
from tests.servers.postgres import postgres
from tests.servers.profiles import DOVECOT_CONFIG, SplitsAuthenticationResults
from tests.servers.proxy import proxy
from tests.servers.sink import smtp_sink
from tests.soak.comparing import account_for_mail, differences
from tests.soak.faults import plan
from tests.soak.leaks import leaks
from tests.soak.players import Players
from tests.soak.stage import Outcome, Stage

# Otherwise Dovecot starts two programs for each connection.
_LASTING_WORKERS = """
service imap-login {
  service_count = 0
}
service imap {
  process_limit = 100
  service_count = 0
}
"""


@dataclass(frozen=True)
class Soak:
    script: list
    calm: Outcome
    rough: Outcome
    config: Config

    def problems(self):
        found = list(differences(self.calm, self.rough, self.script))
        for name, run in (("calm", self.calm), ("rough", self.rough)):
            found += [f"{each} ({name} run)" for each in leaks(run, self.script, self.config)]
        return found

    def figures(self):
        rough, letters = self.rough, [each for scene in self.script for each in scene.letters]
        yield f"faults: {rough.faults.total()}"
        yield from (f"  {count} {kind}" for kind, count in rough.faults.most_common() if count)
        yield f"kills and cuts that came with work in hand: {rough.at_work}"
        yield f"letters in: {len(letters)}; journal entries: {len(self.calm.journal)}"
        yield f"secrets traced: {sum(len(each.secrets) for each in letters)}"
        yield f"messages out: {len(self.calm.mail)} in the calm run, {len(rough.mail)} in the rough"
        reasons, _ = account_for_mail(self.calm, rough)
        yield from (f"  {count} {reason}" for reason, count in reasons.most_common())
        yield rough.verify.strip()


@contextlib.contextmanager
def _stage(folder, imap, database, *options):
    user = imap.new_user()
    with smtp_sink() as sink, proxy(imap.port) as imap_line, proxy(sink.port) as smtp_line:
        bot = Bot(folder, database, tuple(KINDS)).configure(
            imap=imap.settings(user, port=imap_line.port),
            smtp=sink.settings(port=smtp_line.port),
            proof=SplitsAuthenticationResults.proof,
            limits={"replies_per_address_per_hour": 100_000},
        )
        with Stage(bot.found(), imap, user, sink, (imap_line, smtp_line), *options) as ready:
            yield ready


def soak(seed, faults, nweeks, processes=1, on_postgres=False, tell=lambda progress: None):
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        imap = stack.enter_context(dovecot(DOVECOT_CONFIG + _LASTING_WORKERS))
        cluster = stack.enter_context(postgres()) if on_postgres else None

        def run(name, *options):
            database = cluster.new_database() if cluster else "sqlite:///spoonbot.db"
            return _stage(folder / name, imap, database, *options)

        script, chance = [], random.Random(seed)
        with run("calm", 1) as stage:
            for scene in Players(chance, stage.state, lambda: stage.run.mail).scenes(nweeks):
                script.append(scene)
                stage.play(scene)
                tell(f"calm: scene {len(script)}")
            calm = stage.outcome()

        planned = plan(chance, script, calm.mail, faults, restores=not on_postgres)
        with run("rough", processes, chance, planned) as stage:
            for number, scene in enumerate(script, 1):
                stage.play(scene)
                tell(f"rough: scene {number} of {len(script)}, {stage.run.faults.total()} faults")
            return Soak(script, calm, stage.outcome(), stage.bot.config)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=2000)
    parser.add_argument("--nweeks", type=int, default=4)
    parser.add_argument("--processes", type=int, default=1)
    parser.add_argument("--postgres", action="store_true", help="with no restores")
    given, began = parser.parse_args(), time.monotonic()

    def tell(progress):
        print(f"{time.monotonic() - began:.0f} s, {progress}", file=sys.stderr)

    done = soak(given.seed, given.faults, given.nweeks, given.processes, given.postgres, tell)
    problems = done.problems()
    print(*done.figures(), f"seconds: {time.monotonic() - began:.0f}", sep="\n")
    print("\n".join(f"FAILED: {problem}" for problem in problems) or "The two runs agree.")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
