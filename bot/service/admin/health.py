"""Whether the service is doing its job, judged from the database alone."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from bot.config import Config
from bot.game.games import next_deadline, next_due
from bot.service.loop.engine import Engine
from bot.service.unit_of_work import UnitOfWork
from bot.store import heartbeat, inbox, outbox

# The longest that greylisting or an hourly cap should hold a message back.
UNSENT_TOO_LONG = timedelta(hours=2)


@dataclass(frozen=True)
class Health:
    last_poll: datetime | None
    last_tick: datetime | None
    waiting: int
    set_aside: int
    unsent: int
    failed: int
    next_deadlines: dict[str, datetime | None]
    problems: list[str] = field(default_factory=list)


def examine(engine: Engine, now: datetime, patience: timedelta) -> Health:
    """`patience` is how long the service may go without polling, or leave work undone."""
    config = engine.config
    with engine.reading() as work:
        games = [work.game(name) for name in config.games]
        mailbox = heartbeat.mailbox_name(config.imap) if config.imap else None
        health = Health(
            last_poll=heartbeat.bookmark(work.connection, mailbox).read_at if mailbox else None,
            last_tick=heartbeat.last_tick(work.connection),
            waiting=work.inbox.count(inbox.WAITING) + work.inbox.count(inbox.DELAYED),
            set_aside=work.inbox.count(inbox.SET_ASIDE),
            unsent=work.outbox.count(outbox.WAITING),
            failed=work.outbox.count(outbox.FAILED),
            next_deadlines={game.name: next_deadline(game.state) for game in games},
        )
        health.problems.extend(_silence(config, health, now - patience))
        health.problems.extend(_backlog(work, health, now, patience))
        health.problems.extend(_server_problems(work))
        for game in games:
            due = next_due(game.state)
            if game.state.halt:
                health.problems.append(f"{game.name} is stopped. Its referee has been told why.")
            elif game.name in work.journal.stuck:
                health.problems.append(f"{game.name} is stuck at a deadline. See the log.")
            elif due and due < now - patience:
                health.problems.append(f"{game.name} is overdue since {show_time(due)}.")
    return health


def _server_problems(work: UnitOfWork) -> list[str]:
    """What the mail servers were refusing when the service last asked."""
    problems = []
    if refusal := work.outbox.server_refusal():
        problems.append(
            f"{refusal}. The mail waits in the outbox, and goes once the account is mended."
        )
    if imap := work.config.imap:
        problems += [
            f"The IMAP server withholds the message with UID {mark.last_uid}. Read it in the "
            f'provider\'s webmail, and move it out of "{imap.folder}".'
            for mark in heartbeat.withheld(work.connection, heartbeat.mailbox_name(imap))
        ]
    return problems


def show_time(time: datetime | None) -> str:
    return f"{time:%Y-%m-%d %H:%M:%S} UTC" if time else "never"


def _silence(config: Config, health: Health, long_ago: datetime) -> list[str]:
    if config.imap and not (health.last_poll and health.last_poll >= long_ago):
        when = f"since {show_time(health.last_poll)}" if health.last_poll else "yet"
        return [
            f"The mailbox has not been read {when}. Start `spoonbot run`, or try `spoonbot check`."
        ]
    if config.listener and not (health.last_tick and health.last_tick >= long_ago):
        return ["The service is not running. Start `spoonbot run`."]
    return []


def _backlog(work: UnitOfWork, health: Health, now: datetime, patience: timedelta) -> list[str]:
    problems = []
    if (oldest := work.inbox.oldest_waiting()) and oldest < now - patience:
        problems.append(f"Mail has waited since {show_time(oldest)} to be handled.")
    if health.set_aside:
        problems.append(f"Set aside: {health.set_aside}. See `spoonbot inbox`.")
    if (oldest := work.outbox.oldest_waiting()) and oldest < now - max(patience, UNSENT_TOO_LONG):
        problems.append(
            f"Mail has waited since {show_time(oldest)} to be sent. See `spoonbot outbox`."
        )
    if capped := work.outbox.over_allowance(now):
        problems.append(
            f"Mail to {', '.join(capped)} waits, past `limits.replies_per_address_per_hour`."
        )
    if health.failed:
        problems.append(f"Could not be sent: {health.failed}. See `spoonbot outbox`.")
    return problems
