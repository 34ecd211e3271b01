"""spoonbot publish."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.common import ConfigOption, Failure, GameOption, Misuse, open_engine, progress, say


def publish(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="Default: the game's site_dir.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Overwrite other files that have the pages' names.")
    ] = False,
    config: ConfigOption = None,
    game: GameOption = None,
) -> None:
    """Write the game's public web site into a folder."""
    from jinja2 import TemplateError

    from bot.service.outgoing.site import publish_site

    with open_engine(config, game) as engine:
        settings, state = engine.config.game(game), engine.state(game)
    folder = folder or settings.site_dir
    if folder is None:
        raise Misuse('Name a folder, as in "spoonbot publish site", or set site_dir in the config.')
    if folder.exists() and not folder.is_dir():
        raise Misuse(f"{folder} is a file. Name a folder for the site.")
    try:
        with progress("Pages") as advance:
            done = publish_site(
                engine.config, settings, state, folder, force=force, progress=advance
            )
    except TemplateError as error:
        if engine.config.templates is None:
            raise
        where = getattr(error, "filename", None) or f"A template in {engine.config.templates}"
        raise Failure(f"{where} does not work: {error}. Mend or remove it.") from error
    say(f"{done.files} files: {done.written} written, {done.removed} stale ones removed.")
    say(f"The site starts at {folder.resolve() / 'index.html'}")
