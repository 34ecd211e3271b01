"""Sending a key to whoever the config names as a game's referee, once."""

from bot.game.referee.mail_events import KeyRenewed, RefereeNamed
from bot.service import credentials
from bot.service.outgoing.mailer import Mailer


def greet_referee(mailer: Mailer) -> None:
    """A game stored before referees were recorded may have a new one, so its key is sent again."""
    game = mailer.game
    former = game.state.referee_address
    if former == game.config.referee:
        return
    if former:
        # Should they be named again, they get a fresh key.
        game.record(KeyRenewed(credentials.referee_holder(former)), mailer.now)
    game.record(RefereeNamed(game.config.referee), mailer.now)
    party = credentials.referee_of(game.config, game.state)
    key = credentials.key_of(game.state, party)
    mailer.tell(party, "key", key=key, renewed=False, referee=True)
    if tasks := list(game.state.tasks.values()):
        mailer.tell(party, "tasks", tasks=tasks, waiting=len(tasks))
