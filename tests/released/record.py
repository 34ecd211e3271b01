"""Made a418906/, with that release's own code. Never replace what it made.

    cd CHECKOUT_OF_a418906 && PYTHONPATH=. python PATH/TO/record.py

The imports are that release's. For a later release, adapt a copy, and give it a new folder.
"""

import itertools
import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from bot.service.parsing import parse_message
from shapes import json_paths, macros, stored_paths
from tests.operating import bots
from tests.operating.bots import DIPNOMICY, KINDS, NOMIC, day, join, letter, orders, post, propose

from bot.game.games import EVENTS
from bot.game.rulebook.settings import SETTINGS
from bot.reports.wording import wording
from tests.language.notation import cases

OUT = Path(__file__).with_name("a418906")
# For the kinds that the wordings do not show.
COMMANDS = (
    "Undo the rollback.",
    "Mark proposal 3 as text only.",
    "Keep the setting quorum.",
    "Close task 2.",
    "Void message M1234ABCD.",
    "Number P3 as rule 30.",
)
CHANGES = (
    "Remove the territory Bur.",
    "Set the owner of Bel to France.",
    "Make Bur a supply centre.",
    "Remove the unit in Par.",
    "Remove the attribute gold.",
    "Add a border between Par and Mun.",
    "Set the term of Oracle to 2 nweeks.",
    "Abolish the Post of Oracle.",
)


def save(name, value):
    (OUT / f"{name}.json").write_text(json.dumps(value, indent=1, sort_keys=True) + "\n")


def letters():
    """The shortest wording that shows each kind and key of `parse --json`."""
    corpus = []
    for path in sorted(Path("tests/language/wordings").glob("*.txt")):
        kind = "dipnomicy" if path.stem == "dipnomicy" else "nomic"
        for text, _ in cases(path):
            text = f"I propose: {{{{\n{text}\n}}}}" if path.stem == "changes" else text
            corpus.append((kind, f"From: moth@example.org\n\n{text}\n"))
    for text in (*COMMANDS, *(f"I propose: {{ {change} }}" for change in CHANGES)):
        corpus += [(kind, f"From: moth@example.org\n\n{text}\n") for kind in KINDS.values()]
    seen = set()
    for kind, text in sorted(corpus, key=lambda each: len(each[1])):
        if new := json_paths(parse_message(text.encode(), kind)) - seen:
            seen |= new
            yield {"kind": kind, "text": text, "paths": sorted(new)}


def mid_turn(bot):
    """Nomic in its first Voting, and Dipnomicy in turn 2. Returns what tests must answer."""

    def private(name, text, **options):
        return letter(name, f"Game: {DIPNOMICY}\n{text}", **options)

    def newest(name):
        return [mail for mail in bot.unsent() if mail.recipient == f"{name.lower()}@example.org"][
            -1
        ]

    bot.deliver(*(join(name, game) for game in KINDS for name in ("Moth", "Wren", "Newt")))
    bot.deliver(
        propose("Moth", "Lamp Tax"),
        post("Wren", "I stand for Oracle."),
        post("Newt", "I stand for Oracle."),
        private("Referee", "Start the game."),
        at=day(1),
    )
    bot.tick(day(8, 3))
    answer = {"prompt": newest("Moth").message_id}
    bot.deliver(
        post("Moth", "I vote FOR proposal 1.\nI vote for Oracle: Newt > Wren"), at=day(8, 6)
    )
    bot.deliver(orders(bot, "Moth"), private("Moth", "Proposal: Navies may fly."), at=day(9))
    # As if the mail so far had been sent, which keeps the samples small.
    bot.sql("UPDATE outbox SET status = 'sent', raw = x'', sent_at = queued_at, sent_number = id")
    for name, raw in {
        "Wren": orders(bot, "Wren", proved=False),
        "Newt": private("Newt", "Proposal: Armies may swim.", proved=False),
        "Referee": private("Referee", "Change the setting quorum to 2.", proved=False),
    }.items():
        bot.deliver(raw, at=day(9, 1))
        answer[name] = newest(name).message_id
    state = bot.state(DIPNOMICY)
    assert len(state.holds) == 3 and state.turn == 2
    return {
        "answer": answer,
        "unsent": [mail.raw.decode() for mail in bot.unsent()],
        "moves": {name: bots.a_move(state, name) for name in ("Moth", "Wren")},
    }


def main():
    OUT.mkdir(exist_ok=True)
    shutil.make_archive(OUT / "templates", "zip", "templates")
    save("events", {name: stored_paths(event) for name, event in EVENTS.items()})
    save("parse", list(letters()))
    environment = wording().environment
    save("macros", {name: macros(environment, name) for name in environment.list_templates()})
    save(
        "settings",
        {
            kind: {
                name: {key: getattr(each, key) for key in ("default", "choices", "form")}
                for name, each in table.items()
            }
            for kind, table in SETTINGS.items()
        },
    )
    # The Message-IDs must not be those that a test's own letters get.
    bots._numbers = itertools.count(10**9)
    with tempfile.TemporaryDirectory() as scratch:
        bot = bots.Bot(Path(scratch), games=(NOMIC, DIPNOMICY)).found()
        save("mid-turn", mid_turn(bot))
        with closing(sqlite3.connect(bot.config.database_path)) as database:
            (OUT / "mid-turn.sql").write_text("\n".join(database.iterdump()) + "\n")
        shown = {}
        for name, kind in KINDS.items():
            file = OUT / f"mid-turn-{kind}.json"
            file.unlink(missing_ok=True)
            assert bot.command("export", file, "--game", name).exit_code == 0
        bot.tick(day(16))
        for name, kind in KINDS.items():
            printed = bot.command("show", "--json", "--game", name).stdout
            shown[kind] = sorted(json_paths(json.loads(printed)))
        save("show", shown)


if __name__ == "__main__":
    main()
