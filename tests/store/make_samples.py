"""Write the samples of today's formats: `python -m tests.store.make_samples`.

Run it once for each new format. Never replace the samples of a format that has been released.
"""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from bot.store.database import SCHEMA
from bot.store.gamefile import VERSION
from tests.bots import DIPNOMICY, KINDS, NOMIC, Bot, play_both_games

SAMPLES = Path(__file__).with_name("samples")


def facts(state):
    """What every later release must still find in a sample."""
    found = {
        "players": {name: state.countries(name) for name in state.people},
        "rules": len(state.law.rulebook.rules),
        "proposals": {str(number): each.status for number, each in state.settled.items()},
        "on file": sorted(name for name, file in state.file.items() if file),
        "held": len(state.holds),
        "period": state.period,
    }
    if state.kind == "dipnomicy":
        return found | {"units": sorted(f"{u.power} {u.at}" for u in state.position.units)}
    return found | {"posts": {name: post.holder for name, post in state.posts.items()}}


def main():
    databases, files = SAMPLES / f"database-{SCHEMA}", SAMPLES / f"game-file-{VERSION}"
    with tempfile.TemporaryDirectory() as scratch:
        bot = play_both_games(Bot(Path(scratch), games=(NOMIC, DIPNOMICY)).found())
        # As if all but the newest mail had been sent, which keeps the samples small.
        bot.sql(
            "UPDATE outbox SET status = 'sent', raw = x'', sent_at = queued_at, sent_number = id "
            "WHERE id < (SELECT max(id) FROM outbox)"
        )
        expected = {name: facts(bot.state(name)) for name in KINDS}
        for folder in (databases, files):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            (folder / "facts.json").write_text(json.dumps(expected, indent=1) + "\n")
        with closing(sqlite3.connect(bot.config.database_path)) as database:
            (databases / "dump.sql").write_text("\n".join(database.iterdump()) + "\n")
        for name, kind in KINDS.items():
            for file, options in ((f"{kind}.json", []), (f"{kind}-public.json", ["--public"])):
                assert bot.command("export", files / file, "--game", name, *options).exit_code == 0


if __name__ == "__main__":
    main()
