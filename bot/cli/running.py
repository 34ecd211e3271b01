"""The commands that move mail and time: run, deliver, tick, and the checks on them."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import (
    AtOption,
    ConfigOption,
    Failure,
    GameOption,
    Misuse,
    open_engine,
    parse_time,
    progress,
    read_config,
    say,
    warn,
)

if TYPE_CHECKING:
    from bot.service.loop.progress import Progress


def run(
    once: Annotated[bool, typer.Option("--once", help="Read, tick, send and exit.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="Log only what goes wrong.")] = False,
    config: ConfigOption = None,
    game: GameOption = None,
) -> None:
    """Run the service: read mail, keep the clock, and send. It serves every game."""
    settings = read_config(config, game)
    if not (settings.imap or settings.listener or settings.smtp):
        raise Misuse(
            "The config names no mail server. Fill in [imap] (or [listener]) and [smtp], then run "
            "`spoonbot check`. To play without one, use `deliver`, `tick` and `outbox`."
        )
    _log_to_stderr(quiet)

    import asyncio
    import signal

    from bot.service.loop.runner import Service

    async def serve() -> list[str]:
        service = Service(settings)
        for stop_signal in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(stop_signal, service.stop)
        if once:
            return await service.once()
        await service.run()
        return []

    if problems := asyncio.run(serve()):
        raise Failure("\n".join(problems))


def deliver(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="An .eml, mbox or Maildir; - is stdin.")
    ],
    at: AtOption = None,
    trusted: Annotated[bool, typer.Option("--trusted", help="Vouch for each From.")] = False,
    config: ConfigOption = None,
    game: GameOption = None,
) -> None:
    """Take mail from files as arriving at TIME, after running the clock up to it."""
    for file in files:
        if str(file) != "-" and not file.exists():
            raise Misuse(f"There is no file {file}. Nothing was delivered.")
    unread: list[str] = []
    with open_engine(config, game) as engine, progress("Messages handled") as advance:
        handled = engine.deliver(_messages(files, unread), parse_time(at), trusted, advance)
    _report(handled, unread)


def tick(at: AtOption = None, config: ConfigOption = None, game: GameOption = None) -> None:
    """Run the clock of every game up to TIME."""
    with open_engine(config, game) as engine:
        moment = parse_time(at)
        handled = engine.tick(moment)
    _report(handled)
    say(f"The clock has run up to {moment:%Y-%m-%dT%H:%M:%SZ}.")


def check(
    send: Annotated[
        bool, typer.Option("--send", help="Also mail the bot a probe, and see how it arrives.")
    ] = False,
    through_list: Annotated[
        bool, typer.Option("--through-list", help="As --send, and post a probe to the list too.")
    ] = False,
    wait: Annotated[
        float, typer.Option("--wait", min=0, max=3600, help="Seconds to wait for the probes.")
    ] = 120,
    config: ConfigOption = None,
    game: GameOption = None,
) -> None:
    """Try the config, database and mail servers, and say how to mend what fails."""
    settings = read_config(config, game)

    import asyncio

    from bot.config import find_config
    from bot.service.admin.checks import Check, Status, check_mail
    from bot.service.admin.local_checks import check_locally
    from bot.service.admin.probes import check_by_probe

    def failed(found: Check) -> bool:
        say(f"{found.status.upper():<8}{found.name}: {found.detail}")
        if found.mend:
            say(f"{'':8}{found.mend}")
        return found.status is Status.FAILED

    failures = sum(map(failed, check_locally(settings, find_config(config))))
    failures += sum(map(failed, asyncio.run(check_mail(settings))))
    if send or through_list:
        games = [settings.game(game)] if game else list(settings.games.values())
        probing = check_by_probe(settings, games if through_list else [], wait)
        failures += sum(map(failed, asyncio.run(probing)))
    if failures:
        raise Failure(f"{failures} of the checks failed.")


def health(
    minutes: Annotated[
        float, typer.Option("--minutes", min=0, max=1e6, help="How long the service may be silent.")
    ] = 15,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    config: ConfigOption = None,
    game: GameOption = None,
) -> None:
    """Show the last poll, the queues and the next deadlines. Exit 1 if anything is wrong."""
    import json
    from dataclasses import asdict
    from datetime import datetime, timedelta

    from bot.service.admin.health import examine, show_time

    with open_engine(config, game) as engine:
        found = examine(engine, parse_time(None), timedelta(minutes=minutes))
    if as_json:
        facts = {"healthy": not found.problems, **asdict(found)}
        print(json.dumps(facts, indent=2, default=datetime.isoformat))
    else:
        say("\n".join(f"PROBLEM: {problem}" for problem in found.problems) or "Healthy.")
        polled = show_time(found.last_poll) if engine.config.imap else "no mailbox is set"
        say(f"Last poll: {polled}")
        say(f"Last tick: {show_time(found.last_tick)}")
        say(f"Inbox queue: {found.waiting} waiting, {found.set_aside} set aside")
        say(f"Outbox queue: {found.unsent} waiting, {found.failed} failed")
        for name, deadline in found.next_deadlines.items():
            say(f"Next deadline in {name}: {show_time(deadline) if deadline else 'none'}")
    if found.problems:
        raise typer.Exit(1)


def _report(handled: "Progress", problems: list[str] | None = None) -> None:
    """Say what was handled, and fail if the clock could not run."""
    problems = list(problems or [])
    if handled.outcomes:
        say(f"Handled {handled}.")
    if handled.repeats:
        say(f"Skipped {handled.repeats} that had been delivered before.")
    if handled.blocked:
        problems.append(
            f"{handled.mailbox_problem}. No deadline passes until the mailbox has been read. "
            "Mail that cannot be handled before then is stored, and waits. Try `spoonbot check`."
        )
    elif handled.mailbox_problem:
        warn(f"{handled.mailbox_problem}. No deadline was due, so the rest went ahead.")
    problems += [
        f"{name} is stuck at a deadline, or stopped for its referee. `spoonbot health` says which. "
        "Mend the cause, then run `spoonbot tick`."
        for name in handled.stuck
    ]
    if problems:
        raise Failure("\n".join(problems))


def _messages(files: list[Path], unread: list[str]) -> Iterator[bytes]:
    from bot.mail.reader import is_mail
    from bot.mail.sources import messages_in

    for file in files:
        count = not_mail = 0
        try:
            for raw in messages_in(sys.stdin.buffer.read() if str(file) == "-" else file):
                count += 1
                if is_mail(raw):
                    yield raw
                else:
                    not_mail += 1
        except OSError as error:
            unread.append(f"Cannot read {file}: {error.strerror or error}.")
        else:
            if not count:
                warn(f"{file} holds no message.")
        if not_mail:
            what = file if count == 1 else f"Of the {count} messages in {file}, {not_mail}"
            unread.append(
                f"{what} {'is' if not_mail == 1 else 'are'} not mail, having no From, Subject or "
                "other header, and went undelivered. Save each message whole, as an .eml file."
            )


def _log_to_stderr(quiet: bool) -> None:
    import logging

    # systemd's journal has its own times.
    stamp = "" if "JOURNAL_STREAM" in os.environ else "%(asctime)s "
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter(f"{stamp}%(levelname)s %(message)s", "%FT%T%z"))
    # The libraries' own lines can quote mail.
    handler.addFilter(logging.Filter("bot"))
    logging.getLogger().addHandler(handler)
    logging.getLogger("bot").setLevel(logging.WARNING if quiet else logging.INFO)
