"""The commands that look after unhandled and unsent mail."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import ConfigOption, Failure, GameOption, Misuse, open_engine, say, warn

ExportOption = Annotated[
    Path | None, typer.Option("--export", metavar="DIR", help="Write each as an .eml file.")
]
InboxNumbers = Annotated[
    list[int] | None,
    typer.Option("--inbox", metavar="N", min=1, max=2**31 - 1, help="A number from `inbox`."),
]
OutboxNumbers = Annotated[
    list[int] | None,
    typer.Option("--outbox", metavar="N", min=1, max=2**31 - 1, help="A number from `outbox`."),
]
AllOption = Annotated[bool, typer.Option("--all", help="All set-aside and failed mail.")]


def inbox(
    everything: Annotated[bool, typer.Option("--all", help="Handled mail too.")] = False,
    export: ExportOption = None,
    config: ConfigOption = None,
    game: GameOption = None,
) -> None:
    """List mail that is set aside or waits to be handled. Changes nothing."""
    from bot.store.inbox import UNHANDLED

    with open_engine(config, game) as engine, engine.reading() as work:
        name = engine.config.game(game).name if game else None
        rows = work.inbox.rows(None if everything else UNHANDLED)
        chosen = (row for row in rows if not name or row.game in (name, None))
        if export:
            _write_all(export, ((row.id, row.raw) for row in chosen if row.raw is not None))
            return
        lines = (
            f"{row.id:>5}  {row.arrived_at:%Y-%m-%d %H:%M}  {row.status:<9}  "
            + "  ".join(filter(None, (row.sender, row.reason)))
            for row in chosen
        )
        _list(lines, "No mail is waiting or set aside.")


def outbox(
    export: ExportOption = None, config: ConfigOption = None, game: GameOption = None
) -> None:
    """List unsent mail, or write each as a complete .eml file. Changes nothing."""
    with open_engine(config, game) as engine, engine.reading() as work:
        name = engine.config.game(game).name if game else None
        chosen = (mail for mail in work.outbox.unsent() if not name or mail.game == name)
        if export:
            _write_all(export, ((mail.id, mail.raw) for mail in chosen))
            return
        lines = (
            f"{mail.id:>5}  {mail.queued_at:%Y-%m-%d %H:%M}  {mail.status:<7}  {mail.recipient}  "
            + " ".join(mail.subject.split())
            + (f"\n       tried {mail.attempts}×: {mail.problem}" if mail.attempts else "")
            for mail in chosen
        )
        _list(lines, "No mail is waiting to be sent.")


def retry(
    received: InboxNumbers = None,
    unsent: OutboxNumbers = None,
    everything: AllOption = False,
    config: ConfigOption = None,
    game: GameOption = None,
) -> None:
    """Put set-aside or failed mail back in line."""
    _require_choice(received, unsent, everything)
    with open_engine(config, game) as engine, engine.unit_of_work() as work:
        again = work.inbox.retry(None if everything else received or [])
        resend = work.outbox.retry(None if everything else unsent or [])
        _require_found(received, again, unsent, resend)
    say(f"Back in line: {len(again)} to handle and {len(resend)} to send.")
    if again or resend:
        warn("A running service takes them up at once. Otherwise, run `spoonbot run --once`.")


def dismiss(
    received: InboxNumbers = None,
    unsent: OutboxNumbers = None,
    everything: AllOption = False,
    config: ConfigOption = None,
    game: GameOption = None,
) -> None:
    """Give up on set-aside or unsent mail, so that `health` stops reporting it."""
    _require_choice(received, unsent, everything)
    with open_engine(config, game) as engine, engine.unit_of_work() as work:
        unhandled = work.inbox.dismiss(None if everything else received or [])
        dropped = work.outbox.dismiss(None if everything else unsent or [])
        _require_found(received, unhandled, unsent, dropped)
    say(f"Dismissed: {len(unhandled)} received and {len(dropped)} unsent.")


def _require_choice(received: list[int] | None, unsent: list[int] | None, everything: bool) -> None:
    if everything == bool(received or unsent):
        raise Misuse("Say which mail: either --inbox N and --outbox N, or --all.")


def _require_found(
    received: list[int] | None, in_inbox: list[int], unsent: list[int] | None, in_outbox: list[int]
) -> None:
    for box, asked, found in (("inbox", received, in_inbox), ("outbox", unsent, in_outbox)):
        if missing := set(asked or []) - set(found):
            raise Failure(
                f"Message {min(missing)} is not held up in the {box}. Nothing was changed. "
                f"See `spoonbot {box}`."
            )


def _list(lines: Iterable[str], if_none: str) -> None:
    empty = True
    for line in lines:
        empty = False
        say(line)
    if empty:
        warn(if_none)


def _write_all(folder: Path, messages: Iterable[tuple[int, bytes]]) -> None:
    if folder.exists() and not folder.is_dir():
        raise Misuse(f"{folder} is a file. Give --export a folder.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    count = 0
    for number, raw in messages:
        # They hold keys and secret moves.
        flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
        with os.fdopen(os.open(folder / f"{number:08}.eml", flags, 0o600), "wb") as file:
            file.write(raw)
        count += 1
    say(f"Wrote {count} message{'s' * (count != 1)} to {folder}.")
