"""What the commands share: options, times, exit codes and progress.

Results go to stdout; progress and errors to stderr. Exit 1 is a failure, 2 bad usage or config.
Heavy imports stay inside functions, here and in every command, to keep `--help` quick.
"""

import functools
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ParamSpec

import typer

if TYPE_CHECKING:
    from bot.config import Config
    from bot.service.loop.engine import Engine

P = ParamSpec("P")


class Failure(Exception):
    """The command could not do its job. The message names the cause and the mend."""

    exit_code = 1


class Misuse(Failure):
    """The command was asked for wrongly."""

    exit_code = 2


def _or_before_the_command(name: str) -> Callable[..., Any]:
    def choose(context: typer.Context, value: Any) -> Any:
        return value or context.find_root().params.get(name)

    return choose


ConfigOption = Annotated[
    Path | None,
    typer.Option(
        "--config",
        metavar="PATH",
        help="The config. Default: $SPOONBOT_CONFIG, or ./config.toml.",
        callback=_or_before_the_command("config"),
    ),
]
GameOption = Annotated[
    str | None,
    typer.Option(
        "--game",
        metavar="NAME",
        help="Which game, if there are several.",
        callback=_or_before_the_command("game"),
    ),
]
AtOption = Annotated[
    str | None,
    typer.Option("--at", metavar="TIME", help="ISO 8601, in UTC unless it says. Default: now."),
]


def parse_time(text: str | None) -> datetime:
    """The time given with --at. Now is in whole seconds, like a mailbox's arrival times."""
    now = datetime.now(UTC)
    if text is None:
        return now.replace(microsecond=0)
    try:
        given = datetime.fromisoformat(text.strip().upper().removesuffix(" UTC"))
        given = given.astimezone(UTC) if given.tzinfo else given.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise Misuse(f'"{text}" is not a time. Write it like 2025-03-01T18:00:00Z.') from None
    if given > now + timedelta(seconds=1):
        raise Misuse(
            f"{text} is in the future: it is now {now:%Y-%m-%dT%H:%M:%SZ}. Give an earlier time."
        )
    if given.year < 1970:
        raise Misuse(f"{text} is before 1970. Check the year.")
    return given


def read_config(path: Path | None, game: str | None = None) -> "Config":
    """The config, having checked that `game`, if given, is in it."""
    from bot.config import find_config, load_config

    config = load_config(find_config(path))
    if game is not None:
        config.game(game)
    return config


def open_engine(path: Path | None, game: str | None = None) -> "Engine":
    config = read_config(path, game)
    from bot.service.loop.engine import Engine

    return Engine(config)


def printable(text: str, stand_in: str = "\ufffd") -> str:
    """Other people's text, unable to steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else stand_in for c in text.expandtabs())


def say(text: str) -> None:
    print(printable(text))


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr)


@contextmanager
def progress(doing: str) -> Iterator[Callable[[int], None]]:
    """Yields `advance(count)`. Quick work shows nothing; slow work, a running count on stderr."""
    live = sys.stderr.isatty()
    done, shown, next_at = 0, False, time.monotonic() + 1

    def advance(count: int) -> None:
        nonlocal done, shown, next_at
        done += count
        if time.monotonic() >= next_at:
            print(f"{doing}: {done:,}", end="\r" if live else "\n", file=sys.stderr, flush=True)
            shown, next_at = True, time.monotonic() + (0.1 if live else 5)

    try:
        yield advance
    finally:
        if shown and live:
            print("\x1b[K", end="", file=sys.stderr, flush=True)


def without_tracebacks(command: Callable[P, None]) -> Callable[P, None]:
    @functools.wraps(command)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            command(*args, **kwargs)
        except Exception as error:
            failure = _as_failure(error)
            if failure is None:
                raise
            warn(f"spoonbot: {failure}")
            raise typer.Exit(failure.exit_code) from None

    return guarded


def _as_failure(error: Exception) -> Failure | None:
    """None for a bug, and for what Typer deals with itself."""
    if isinstance(error, Failure):
        return error
    if isinstance(error, typer.Exit | typer.Abort | typer.BadParameter | BrokenPipeError):
        return None
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return Failure(f"{place}{error.strerror or error}.")

    from bot.config import ConfigError
    from bot.game.notes import Refusal
    from bot.store.errors import StoreError
    from bot.transport.errors import ServerError

    if isinstance(error, ConfigError):
        return Misuse(str(error))
    if isinstance(error, StoreError | ServerError):
        return Failure(str(error))
    if isinstance(error, Refusal):
        from bot.reports.wording import wording

        return Failure(wording().say(error.note))
    return None
