"""spoonbot init."""

import sys
from pathlib import Path
from typing import Annotated, Any, get_args

import typer

from bot.cli.common import AtOption, Misuse, parse_time, say, warn

_QUESTIONS = {
    "kind": "Which game, nomic or dipnomicy",
    "name": "The game's name",
    "address": "The bot's mail address",
    "list": "The list's posting address",
    "referee": "The referee's mail address",
}


def init(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="Where the config and the database go.")
    ],
    kind: Annotated[str | None, typer.Option(metavar="nomic|dipnomicy", help="Which game.")] = None,
    name: Annotated[str | None, typer.Option(help="The game's name.")] = None,
    address: Annotated[str | None, typer.Option(metavar="BOT", help="The bot's address.")] = None,
    list_address: Annotated[
        str | None, typer.Option("--list", metavar="LIST", help="The list's address.")
    ] = None,
    referee: Annotated[
        str | None, typer.Option(metavar="ADDR", help="The referee's address.")
    ] = None,
    rules: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A ruleset. Default: the starter rules.")
    ] = None,
    preset: Annotated[
        str | None,
        typer.Option(metavar="classic", help="Standard Diplomacy, with no proposals."),
    ] = None,
    at: AtOption = None,
    imap: Annotated[
        str | None, typer.Option(metavar="HOST[:PORT]", help="The IMAP server.")
    ] = None,
    smtp: Annotated[
        str | None, typer.Option(metavar="HOST[:PORT]", help="The SMTP server.")
    ] = None,
    database: Annotated[
        str | None, typer.Option(metavar="URL", help="Default: SQLite in DIR.")
    ] = None,
    add: Annotated[
        bool, typer.Option("--add", help="Add this game to the bot that DIR already has.")
    ] = False,
) -> None:
    """Write DIR/config.toml and create a game."""
    moment, path = parse_time(at), folder / "config.toml"
    if path.exists() != add:
        raise Misuse(
            f"{path} does not exist. Leave out --add to create it."
            if add
            else f"{path} already exists, and is left as it is. Choose another folder, "
            "or use --add to give this bot one more game."
        )
    given = {
        "kind": kind,
        "name": name,
        "address": address,
        "list": list_address,
        "referee": referee,
    }
    answers = _ask(
        {option: value for option, value in given.items() if not add or option != "address"}
    )
    from bot.game.actions import Kind

    kind = answers["kind"].lower()
    if kind not in get_args(Kind):
        raise Misuse(f'"{answers["kind"]}" is not a game. Use --kind nomic or --kind dipnomicy.')

    from bot.service.admin.new_game import PRESETS
    from bot.service.admin.setup import add_game, create_bot

    preset = None if preset is None else preset.lower()
    if preset is not None and PRESETS.get(preset) != kind:
        choices = " or ".join(f"--kind {PRESETS[each]} --preset {each}" for each in PRESETS)
        raise Misuse(f'{answers["kind"].capitalize()} has no preset "{preset}". Use {choices}.')

    game = {
        "game": answers["name"].strip(),
        "kind": kind,
        "list_address": answers["list"],
        "referee": answers["referee"],
    }
    rulebook = _rulebook(rules) if rules else None
    if add:
        state = add_game(path, game, moment, rulebook, preset)
    else:
        bot = {
            "address": answers["address"],
            "database": database,
            "imap": _server(imap),
            "smtp": _server(smtp),
        }
        state = create_bot(path, bot | game, moment, rulebook, preset)
    say(f"Created {state.name}, with {len(state.law.rulebook.rules)} rules. Its config is {path}.")
    if not add:
        step = "Set SPOONBOT_PASSWORD" if imap and smtp else "Fill in [imap] and [smtp] there"
        say(f"{step}, then run: spoonbot check --config {path}")


def _ask(given: dict[str, str | None]) -> dict[str, str]:
    missing = [f"--{option}" for option, value in given.items() if not value]
    if missing and not sys.stdin.isatty():
        raise Misuse(f"Give {', '.join(missing)}. On a terminal, init asks for what is missing.")
    return {
        option: value or typer.prompt(_QUESTIONS[option], err=True)
        for option, value in given.items()
    }


def _server(written: str | None) -> dict[str, Any] | None:
    if written is None:
        return None
    host, _, port = written.partition(":")
    if port and not port.isdecimal():
        raise Misuse(f'"{written}" is not a server. Write it like mail.example.org:993.')
    table: dict[str, Any] = {"host": host, "password_env": "SPOONBOT_PASSWORD"}
    if port:
        table["port"] = int(port)
    return table


def _rulebook(path: Path) -> Any:
    from bot.game.notes import Refusal
    from bot.language.rulesets import read_ruleset_file
    from bot.reports.wording import wording

    try:
        read = read_ruleset_file(path.read_bytes())
    except OSError as error:
        raise Misuse(f"{path}: {error.strerror}. --rules takes a text file.") from None
    except Refusal as refusal:
        raise Misuse(f"{path}: {wording().say(refusal.note)}") from None
    say(wording().say(read.found))
    for warning in read.warnings:
        warn(f"Warning: {wording().say(warning)}")
    return read.rulebook
