"""The whole demo: both games, and where their mail and sites are left."""

import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.demo import dipnomicy, nomic
from bot.demo.folder import Folder
from bot.demo.narrator import Narrator
from bot.demo.running_game import RunningGame

_GAMES = (
    (nomic.SETUP, nomic.LASTS, nomic.Nweek),
    (dipnomicy.SETUP, dipnomicy.LASTS, dipnomicy.Turns),
)


async def perform(out: Path) -> None:
    began = time.monotonic()
    folder, narrator = Folder(out), Narrator()
    narrator.title("spoonbot")
    narrator.say(
        "The players are scripted, and the clock is fast. The rest is real: the bot reads an IMAP "
        "mailbox and sends by SMTP to a mailing list, all on this machine's loopback address."
    )
    # Each game ends about now, so that its site shows a deadline still to come.
    morning = datetime.now(UTC).replace(hour=9, minute=0, second=0, microsecond=0)
    sites = {}
    for setup, lasts, script in _GAMES:
        narrator.title(setup.name)
        game = RunningGame(setup, morning - lasts - timedelta(days=1), folder.keep)
        sites[setup.kind] = out.absolute() / f"{setup.kind}-site"
        with TemporaryDirectory(prefix="spoonbot-demo-") as scratch:
            async with game.open(Path(scratch)):
                await script(game, narrator).play()
                await game.publish(sites[setup.kind])

    narrator.title(f"Done in {time.monotonic() - began:.0f} s")
    narrator.place(f"{folder.mail_count} mails", str(out.absolute() / "*.eml"))
    for kind, site in sites.items():
        narrator.place(f"{kind.capitalize()} site", str(site / "index.html"))
