"""The mail half of `spoonbot check`: try each server, and say how to mend what fails.

Nothing is sent, and nothing in the mailbox changes.
"""

import asyncio
import contextlib
import enum
import re
from collections import Counter
from dataclasses import dataclass
from email.message import Message
from email.parser import HeaderParser
from typing import TypeVar

from bot.config import Account, Config, GameConfig, ListenerConfig
from bot.config.fields import is_loopback
from bot.game.games import STATES
from bot.mail.letter import Letter
from bot.mail.reader import read_headers
from bot.mail.sender.proof import provider_results
from bot.transport.errors import ListenerError, MessageError, ServerError, Trouble
from bot.transport.imap import Mailbox
from bot.transport.listener import IDENT, listen
from bot.transport.smtp import Sender

_PATIENCE_SECONDS = 15
_RECENT_MESSAGES = 200
_GMAIL = re.compile(r"(^|\.)(gmail|googlemail)\.com$")
_MICROSOFT = re.compile(r"(^|\.)(outlook|office365|hotmail)\.com$")
_APP_PASSWORDS = re.compile(r"(^|\.)(gmail|googlemail|fastmail|yahoo|me)\.com$")

AnAccount = TypeVar("AnAccount", bound=Account)


class Status(enum.StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    detail: str
    mend: str = ""


async def check_mail(config: Config) -> list[Check]:
    """All the checks below, run side by side."""
    groups = await asyncio.gather(check_imap(config), check_smtp(config), check_listener(config))
    return [check for group in groups for check in group]


async def check_imap(config: Config) -> list[Check]:
    if not (imap := config.imap):
        if config.listener:
            return []
        detail = "No mailbox or listener is set, so mail comes in only by `spoonbot deliver`."
        return [Check("IMAP", Status.WARNING, detail, "Fill in [imap] or [listener].")]
    try:
        async with Mailbox(_impatient(imap), config.limits.message_bytes) as mailbox:
            newest_first = (await mailbox.recent_headers(_RECENT_MESSAGES))[::-1]
            how = "with IDLE" if mailbox.idling else f"every {imap.poll_interval:g} s"
            if junk := await mailbox.junk():
                await junk.end()
                how += f', and the junk folder "{junk.config.folder}" too'
    except ServerError as error:
        return [Check("IMAP", Status.FAILED, str(error), advice(imap, error))]
    headers = [HeaderParser().parsestr(raw.decode(errors="replace")) for raw in newest_first]
    games = config.games.values()
    detail = f'Logged in to {imap.host} as {imap.user}; "{imap.folder}" can be read {how}.'
    return [
        Check("IMAP", Status.OK, detail),
        *(_subscription(config, game, headers) for game in games),
        *(check for game in games for check in _replies(config, game, newest_first)),
        *check_proof(config, newest_first),
    ]


async def check_smtp(config: Config) -> list[Check]:
    if not (smtp := config.smtp):
        detail = "No server is set, so the bot's mail stays in the outbox."
        return [Check("SMTP", Status.WARNING, detail, "Fill in [smtp].")]
    try:
        async with Sender(_impatient(smtp), config.address) as sender:
            # A server that will not relay still takes the account's own address.
            await sender.verify(sorted({game.list_address for game in config.games.values()}))
    except ServerError as error:
        return [Check("SMTP", Status.FAILED, str(error), advice(smtp, error))]
    except MessageError as error:
        detail = f"{smtp.host} refuses even an empty message: {error}"
        return [Check("SMTP", Status.FAILED, detail, "See whether the account is over its quota.")]
    detail = f"{smtp.host} takes mail from {config.address}."
    return [Check("SMTP", Status.OK, detail), *_send_limits(config, smtp.host)]


async def check_listener(config: Config) -> list[Check]:
    if not (listener := config.listener):
        return []

    async def store_nothing(raw: bytes) -> None:
        raise ConnectionRefusedError  # Whoever calls at this very moment is told to retry.

    where = f"{listener.host}:{listener.port}"
    try:
        async with listen(listener, config.address, store_nothing, config.limits.message_bytes):
            checks = [Check("Listener", Status.OK, f"{where} is free to listen on.")]
    except ListenerError as error:
        if not await _is_ours(listener):
            mend = "Set listener.port to a free port above 1023, and listener.host to 127.0.0.1."
            return [Check("Listener", Status.FAILED, str(error), mend)]
        checks = [Check("Listener", Status.OK, f"A running spoonbot is listening on {where}.")]
    if not is_loopback(listener.host):
        detail = "Other machines can reach it, without TLS, and can forge any header."
        mend = "Set listener.host to 127.0.0.1, or let only your mail server through a firewall."
        checks.append(Check("Listener", Status.WARNING, detail, mend))
    return checks


def advice(account: Account, error: ServerError) -> str:
    """How the operator can mend a failure of this server."""
    table, source = account.table, f"{account.table}.{account.secret_source}"
    pairs = ", ".join(f'"{mode}" on {port}' for mode, port in account.usual_ports.items())
    ports = (
        f'Check that {table}.security ("{account.security}") suits {table}.port '
        f"({account.port}). The usual pairs are {pairs}."
    )
    match error.trouble:
        case Trouble.UNREACHABLE:
            return f"Check {table}.host, the firewall, and that the server is running. {ports}"
        case Trouble.SILENT | Trouble.DROPPED | Trouble.NO_TLS | Trouble.PROTOCOL:
            return ports
        case Trouble.CA_FILE:
            return f"Point {table}.ca_file at a PEM file, or remove it to trust the system's."
        case Trouble.AUTHORITY:
            return (
                f"Issue the certificate in {table}.ca_file again with the extensions "
                '"keyUsage = critical, keyCertSign" and "basicConstraints = critical, CA:TRUE", '
                "and the server's with an authorityKeyIdentifier. Python 3.13 and later need them."
            )
        case Trouble.CERTIFICATE:
            return (
                f"{table}.host must be the name in the certificate, which must be in date. "
                f"If it is self-signed or from a private authority, set {table}.ca_file."
            )
        case Trouble.SECRET if source.endswith("_env"):
            return (
                "Export that variable wherever spoonbot runs: in its systemd unit or crontab too."
            )
        case Trouble.SECRET:
            return f"Run {source} by hand in the config's folder. It must print the secret unasked."
        case Trouble.NO_LOGIN:
            return (
                'Servers often offer a login only under "starttls" or "tls". Use password_env or '
                "token_command to suit what it offers; if it needs no login, remove those and user."
            )
        case Trouble.LOGIN:
            return _login_advice(account)
        case Trouble.FOLDER:
            return (
                "Create the folder, or correct imap.folder or imap.junk_folder. "
                'New mail usually lands in "INBOX".'
            )
        case Trouble.ACCOUNT:
            return (
                "Log in to the provider's web site: it may have blocked the account, or want the "
                "address verified. If it will not relay, it needs smtp.user and a password."
            )
        case Trouble.SENDER:
            return "Set address to one that this account may send from, or add it as an alias."
        case Trouble.THROTTLED:
            return "The server is busy or limiting this account. Try again later."


def _login_advice(account: Account) -> str:
    table, source = account.table, f"{account.table}.{account.secret_source}"
    if not account.user:
        return f"This server needs a login: set {table}.user and {table}.password_env."
    if account.uses_oauth:
        return (
            f"Check {table}.user, and that {source} gives a fresh access token (not a refresh "
            f"token) whose scope covers {table.upper()}."
        )
    if _MICROSOFT.search(account.host):
        return f"Microsoft takes no passwords, only OAuth: set {table}.token_command instead."
    if _APP_PASSWORDS.search(account.host):
        return f"This provider needs an app password in {source}, not the account's own password."
    return (
        f"Check {table}.user and the password from {source}. Some providers need an app password, "
        f"or OAuth ({table}.token_command)."
    )


def _impatient(account: AnAccount) -> AnAccount:
    seconds = min(account.timeout_seconds, _PATIENCE_SECONDS)
    return account.model_copy(update={"timeout_seconds": seconds})


async def _is_ours(listener: ListenerConfig) -> bool:
    with contextlib.suppress(OSError, ValueError):
        async with asyncio.timeout(2):
            reader, writer = await asyncio.open_connection(listener.host, listener.port)
            with contextlib.closing(writer):
                return (await reader.readline()).rstrip().endswith(f" {IDENT}".encode())
    return False


def _send_limits(config: Config, host: str) -> list[Check]:
    if _GMAIL.search(host) and config.limits.sends_per_day > 2000:
        detail, setting = "Gmail sends about 500 messages a day.", "sends_per_day = 500"
    elif _MICROSOFT.search(host) and config.limits.sends_per_minute > 30:
        detail, setting = "Microsoft sends 30 messages a minute.", "sends_per_minute = 30"
    else:
        return []
    return [Check("SMTP", Status.WARNING, detail, f"Under [limits], set {setting}.")]


def _subscription(config: Config, game: GameConfig, newest_first: list[Message]) -> Check:
    """Judged by the newest message that shows anything about it."""
    name, address = f"List of {game.name}", game.list_address
    local, _, domain = map(re.escape, address.rpartition("@"))
    robot = re.compile(rf"\b{local}-(bounces|request|owner|confirm|leave)(\+\S*)?@{domain}\b")
    subscribe = f"Subscribe {config.address} to {address}, with delivery on and digests off."
    other_lists = set()
    for headers in newest_first:
        subject, sender, their_id, post = (
            " ".join(headers.get(header, "").lower().split())
            for header in ("Subject", "From", "List-Id", "List-Post")
        )
        their_id = their_id.rpartition("<")[2].rstrip(">")
        from_robot = robot.search(sender)
        if not (from_robot or their_id == game.expected_list_id or f"mailto:{address}" in post):
            other_lists |= {their_id} if their_id.isprintable() and their_id else set()
        elif headers.get_content_type() == "multipart/digest" or (
            re.search(r"digest, vol \d", subject) and not subject.startswith("re:")
        ):
            detail = f"The bot gets {address} as digests, so it cannot act on posts."
            return Check(name, Status.WARNING, detail, subscribe)
        elif not from_robot:
            return Check(name, Status.OK, f"Posts from {address} reach the mailbox.")
        elif subject.startswith("welcome"):
            return Check(name, Status.OK, f"{address} has welcomed the bot; no post has come yet.")
        elif re.search("unsubscribed|disabled|confirm", subject):
            detail = f"The last notice from {address} says that the bot's subscription is not live."
            return Check(name, Status.WARNING, detail, f"Read that notice. {subscribe}")
    detail = (
        f"No post from {address} is in the mailbox's recent mail: the bot may not be subscribed."
    )
    mend = f"{subscribe} Then post to the list, and check again."
    if other_lists := other_lists - {each.list_id for each in config.games.values()}:
        mend += f" If it is one of these, set list_id: {', '.join(sorted(other_lists)[:5])}."
    return Check(name, Status.WARNING, detail, mend)


def _replies(config: Config, game: GameConfig, newest_first: list[bytes]) -> list[Check]:
    """Judged by the bot's own newest post, since players set Reply-To as they please."""
    for letter in map(read_headers, newest_first):
        if letter.nature == "spoonbot" and is_from_list(game, letter):
            return check_replies(config, game, letter)
    return []


def is_from_list(game: GameConfig, letter: Letter) -> bool:
    return not {game.list_address, game.expected_list_id}.isdisjoint(letter.lists)


def check_replies(config: Config, game: GameConfig, post: Letter) -> list[Check]:
    """`post` is the bot's own, as the list delivered it."""
    if not STATES[game.kind].secret_play or game.list_address not in post.replies_go_to:
        return []
    detail = "The list sends replies to itself, so a plain reply to a report publishes its orders."
    mend = (
        'Have the list leave Reply-To alone: "No munging" in Mailman 3, reply_goes_to_list = '
        '"Poster" in Mailman 2, reply_to_header value "sender" in Sympa, and in Google Groups '
        f'"Post replies to" the sender\'s choice. The bot sets it to {config.address}.'
    )
    return [Check(f"List of {game.name}", Status.WARNING, detail, mend)]


def check_proof(config: Config, newest_first: list[bytes]) -> list[Check]:
    """It reads the headers just as the service does."""
    trusted = config.proof.authserv_id
    if not trusted or not newest_first:
        return []
    found = [provider_results(raw, trusted) for raw in newest_first]
    if any(results for _, results in found):
        return [Check("Proof", Status.OK, f"{trusted} adds its Authentication-Results.")]
    detail = f"No recent message has a topmost SPF, DKIM or DMARC result from {trusted}."
    names = Counter(name for name, _ in found if name and name.isprintable())
    if not names or trusted.lower() in names:
        mend = (
            "Mail the bot from another provider, and check again. If yours splits its results "
            'over several headers, write proof.authserv_id as "*.its-domain".'
        )
    else:
        mend = (
            f'The topmost header suits authserv_id = "{names.most_common(1)[0][0]}". Set that '
            "under [proof] if your provider adds it to every message, or else remove the key."
        )
    return [Check("Proof", Status.WARNING, detail, mend)]
