"""The commands that keep the record safe: verify, export, import and backup."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.common import (
    ConfigOption,
    GameOption,
    Misuse,
    open_engine,
    read_config,
    say,
    warn,
)

if TYPE_CHECKING:
    from bot.service.admin.verifying import Verification

FileArgument = Annotated[Path, typer.Argument(metavar="FILE")]


def verify(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="Check this export instead. Needs no config."),
    ] = None,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="First discard the snapshot of the state.")
    ] = False,
    config: ConfigOption = None,
    game: GameOption = None,
) -> None:
    """Replay the journal against the state, and re-check tallies, moves and draws."""
    from bot.service.admin.verifying import verify_file, verify_stored
    from bot.store.gamefile import read_game_file

    if file and rebuild:
        raise Misuse("--rebuild is for the database. Leave it out when checking a file.")
    if file:
        sound = _print_verdict(verify_file(read_game_file(file)))
    else:
        with open_engine(config, game) as engine:
            names = [engine.config.game(game).name] if game else list(engine.config.games)
            sound = True
            for name in names:
                if rebuild:
                    with engine.unit_of_work() as work:
                        work.journal.discard_snapshot(work.connection, name)
                sound &= _print_verdict(verify_stored(engine, name))
    if not sound:
        raise typer.Exit(1)


def export(
    file: FileArgument,
    public: Annotated[
        bool, typer.Option("--public", help="Only published results, for anyone to verify.")
    ] = False,
    config: ConfigOption = None,
    game: GameOption = None,
) -> None:
    """Write the game as one portable file."""
    from bot.service.admin.export_import import export_private, export_public
    from bot.store.gamefile import write_game_file

    with open_engine(config, game) as engine:
        name = engine.config.game(game).name
        write_game_file((export_public if public else export_private)(engine, name), file)
    say(f"Wrote {name} to {file}.")
    if not public:
        warn("It holds keys and secret moves: give it only to the next operator.")


def import_(file: FileArgument, config: ConfigOption = None, game: GameOption = None) -> None:
    """Continue a game from the file that `export` wrote."""
    from bot.service.admin.export_import import import_game
    from bot.store.gamefile import read_game_file

    settings = read_config(config, game)
    content = read_game_file(file)
    if game and settings.game(game).name != content.name:
        raise Misuse(f'{file} holds "{content.name}". A game keeps its name: leave out --game.')
    import_game(settings, content)
    say(f"Imported {content.name}. Stop the old service before you start this one.")


def backup(
    file: FileArgument,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    config: ConfigOption = None,
    game: GameOption = None,
) -> None:
    """Copy the whole database to an SQLite file. The service can keep running."""
    from bot.store.backup import back_up
    from bot.store.database import Database

    with Database(read_config(config, game).database_url) as database:
        back_up(database, file, overwrite=force)
    say(f"Backed up to {file}.")


def _print_verdict(verdict: "Verification") -> bool:
    from dataclasses import asdict

    counts = {} if verdict.replayed is None else {"journal entries": verdict.replayed}
    counts |= {what: n for what, n in asdict(verdict.audit).items() if isinstance(n, int)}
    checked = ", ".join(f"{what.replace('_', ' ')}: {count}" for what, count in counts.items())
    say(f"{verdict.game}: {'FAILED' if verdict.problems else 'OK'} ({checked})")
    for problem in verdict.problems:
        say(f"  {problem}")
    return not verdict.problems
