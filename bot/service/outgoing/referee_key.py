"""Sending a key to whoever the config names as a game's referee, once."""

from bot.game.referee.mail_events import KeyRenewed, RefereeNamed
from bot.service import credentials
from bot.service.outgoing.mailer import Mailer


def follow_config(mailer: Mailer) -> None:
    game = mailer.game
    former, named = game.state.referee_address, game.config.referee
    if former == named:
        return
    if former:
        # Should they be named again, they get a fresh key.
        game.record(KeyRenewed(credentials.referee_holder(former)), mailer.now)
    # An earlier release did not record its referee, but wrote to them.
    elif mailer.work.outbox.has_written_to(named):
        game.record(RefereeNamed(named), mailer.now)
        return
    greet_referee(mailer)


def greet_referee(mailer: Mailer) -> None:
    game = mailer.game
    game.record(RefereeNamed(game.config.referee), mailer.now)
    party = credentials.referee_of(game.config, game.state)
    key = credentials.key_of(game.state, party)
    mailer.tell(party, "key", key=key, renewed=False, referee=True)
    if tasks := list(game.state.tasks.values()):
        mailer.tell(party, "tasks", tasks=tasks, waiting=len(tasks))
