"""`spoonbot check --send`: mail a probe, and say what changed on its way back.

A probe has the headers of the bot's real mail, so a running service discards it as its own.
"""

import asyncio
import secrets
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime

from bot.config import Config, GameConfig
from bot.mail.compose import Outgoing, compose
from bot.mail.letter import Letter
from bot.mail.reader import marked_as_junk, read_headers
from bot.mail.sender.proof import check_list_origin, provider_results
from bot.reports.messages import write
from bot.reports.wording import wording
from bot.service.admin.checks import Check, Status, advice, check_replies, is_from_list
from bot.transport.errors import ImapError, MessageError, ServerError
from bot.transport.imap import Cursor, Mailbox
from bot.transport.smtp import Sender

_POLL_SECONDS = 1.0


class Probe:
    """To the bot's own address, or through that game's list. `back` is how it arrived."""

    def __init__(self, config: Config, game: GameConfig | None = None) -> None:
        self.game = game
        self.name = f"Probe through {game.list_address}" if game else "Probe"
        self.code = secrets.token_hex(8)
        self.back: bytes | None = None
        message = write(wording(), "probe", code=self.code)
        own_id = f"<{self.code}.probe@{config.address.rpartition('@')[2]}>"
        to = config.address
        if config.plus_addressing:
            to = to.replace("@", f"+{self.code}@")
        self.outgoing = Outgoing(
            config.address,
            config.name,
            to,
            message.subject,
            message.text,
            own_id,
            datetime.now(UTC),
        )
        if game:
            self.outgoing = replace(
                self.outgoing, to=game.list_address, reply_to=config.address, automatic="unmarked"
            )

    def is_returned_in(self, letter: Letter) -> bool:
        return self.code in letter.raw_subject or self.outgoing.message_id in letter.references


async def check_by_probe(
    config: Config, through: Sequence[GameConfig], seconds: float
) -> list[Check]:
    """One probe to the bot, and one for the list of each game in `through`."""
    if not (config.smtp and config.imap):
        detail = "A probe goes out by [smtp] and is looked for by [imap], and one is not set."
        mend = "With a listener, mail the bot `help` from another address instead."
        return [Check("Probe", Status.FAILED, detail, mend)]
    lists = {game.list_address: game for game in through}
    probes = [Probe(config), *(Probe(config, game) for game in lists.values())]
    try:
        async with Mailbox(config.imap, config.limits.message_bytes) as mailbox:
            junk = await mailbox.junk()
            cursors = {folder: await folder.end() for folder in (mailbox, junk) if folder}
            refused = {probe: check for probe in probes if (check := await _send(config, probe))}
            sent = [probe for probe in probes if probe not in refused]
            await _collect(mailbox, cursors, sent, seconds)
    except ImapError as error:
        return [Check("Probe", Status.FAILED, str(error), advice(config.imap, error))]
    return [*refused.values(), *(each for probe in sent for each in _judge(config, probe, seconds))]


async def _send(config: Config, probe: Probe) -> Check | None:
    """Returns the failure, if any."""
    assert config.smtp
    to = str(probe.outgoing.to)
    try:
        async with Sender(config.smtp, config.address) as sender:
            await sender.send(to, compose(probe.outgoing))
    except ServerError as error:
        return Check(probe.name, Status.FAILED, str(error), advice(config.smtp, error))
    except MessageError as error:
        detail = f"{config.smtp.host} did not take the probe for {to}: {error}"
        return Check(probe.name, Status.FAILED, detail, "Check that address, and try again.")
    return None


async def _collect(
    mailbox: Mailbox, cursors: dict[Mailbox, Cursor], probes: list[Probe], seconds: float
) -> None:
    end = time.monotonic() + seconds
    while True:
        for folder in filter(None, (mailbox, await mailbox.junk())):
            batch = await folder.fetch(cursors.get(folder))
            cursors[folder] = batch.cursor
            for message in batch.messages:
                raw = message.raw if folder is mailbox else marked_as_junk(message.raw)
                letter = read_headers(raw)
                for probe in probes:
                    if probe.back is None and probe.is_returned_in(letter):
                        probe.back = raw
        if all(probe.back for probe in probes) or time.monotonic() >= end:
            return
        await asyncio.sleep(min(_POLL_SECONDS, mailbox.config.poll_interval))


def _judge(config: Config, probe: Probe, seconds: float) -> list[Check]:
    if probe.back is None:
        return [_missing(config, probe, seconds)]
    letter = read_headers(probe.back)
    if letter.nature in ("bounce", "notice"):
        detail = f'It was not delivered: the answer was "{letter.raw_subject[:200]}".'
        return [Check(probe.name, Status.FAILED, detail, "Read that answer in the bot's mailbox.")]
    changes = list(_changes(config, probe, letter))
    if probe.game:
        changes += _list_changes(config, probe, probe.game, letter)
    else:
        changes += _authentication_results(config, probe)
    came_back = Check(probe.name, Status.OK, "It came back." if changes else "It came back whole.")
    return [came_back, *changes]


def _missing(config: Config, probe: Probe, seconds: float) -> Check:
    if probe.game:
        mend = (
            f"See whether the list holds it for a moderator, and let {config.address} post "
            "unmoderated and get its own posts. Gmail hides those: if subscribers got it, all is "
            "well, but see for yourself that a reply to it does not go to the list."
        )
    elif config.plus_addressing:
        mend = f"If your provider does not deliver {probe.outgoing.to}, unset plus_addressing."
    else:
        mend = f"See that no filter or forward takes mail for {config.address} from the folder."
    detail = f"It was sent, but did not come back within {seconds:g} s (--wait)."
    return Check(probe.name, Status.FAILED, detail, mend)


def _changes(config: Config, probe: Probe, letter: Letter) -> Iterator[Check]:
    name, own_id = probe.name, probe.outgoing.message_id
    if letter.from_junk:
        detail = "It was filed as junk. The bot reads that folder, but holds what it finds there."
        mend = "Add the list and the players to the account's safe senders."
        yield Check(name, Status.WARNING, detail, mend)
    if letter.message_id != own_id and own_id in letter.references:
        detail = "Its Message-ID was replaced. References was kept, so replies still prove senders."
        yield Check(name, Status.OK, detail)
    elif letter.message_id != own_id and not (probe.game or config.plus_addressing):
        detail = "Its Message-ID and References were replaced, so players' replies will be held."
        yield Check(name, Status.WARNING, detail, "Set plus_addressing = true, and check again.")
    if letter.author != config.address and not probe.game:
        detail = f"Its From was changed to {letter.author or 'one that cannot be read'}."
        yield Check(name, Status.WARNING, detail, "Set address to the account's own address.")


def _authentication_results(config: Config, probe: Probe) -> Iterator[Check]:
    """Many providers check no mail from their own users, so a lack of results says nothing."""
    server, results = provider_results(probe.back or b"", config.proof.authserv_id)
    if failed := sorted({each.method.upper() for each in results if each.result == "fail"}):
        detail = f"It failed {' and '.join(failed)}, so players' providers may junk the bot's mail."
        yield Check(probe.name, Status.WARNING, detail, "Correct the DNS records of its domain.")
    elif server and server.isprintable() and not results:
        detail = "It has Authentication-Results, which the bot does not use."
        mend = f'If every message gets them, set authserv_id = "{server}" under [proof].'
        yield Check(probe.name, Status.OK, detail, mend)


def _list_changes(config: Config, probe: Probe, game: GameConfig, post: Letter) -> Iterator[Check]:
    name = probe.name
    if not is_from_list(game, post):
        detail = "Neither its List-Id nor its List-Post is the game's, so no post would count."
        known = post.lists and f'Set list_id = "{post.lists[-1]}".'
        yield Check(name, Status.FAILED, detail, known or "Have the list add its List-Id header.")
    elif post.author != config.address:
        detail = "The list hides who wrote it, so every post would wait for the referee."
        yield Check(name, Status.FAILED, detail, "Turn off the list's anonymous posting.")
    marks = config.proof.authserv_id, game.list_dkim_domain, game.list_envelope_sender
    if not check_list_origin(probe.back or b"", *marks):
        detail = "It lacks the proof of origin that the config asks for, so posts would be held."
        mend = "Correct or remove list_dkim_domain and list_envelope_sender."
        yield Check(name, Status.FAILED, detail, mend)
    for sharing in config.games.values():
        if sharing.list_address == game.list_address:
            yield from check_replies(config, sharing, post)
