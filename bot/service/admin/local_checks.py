"""The half of `spoonbot check` that needs no mail server: files, templates and the database."""

import os
from collections.abc import Iterator
from pathlib import Path

from jinja2 import TemplateSyntaxError

from bot.config import Config
from bot.reports.wording import Wording
from bot.resources import TEMPLATES
from bot.service.admin.checks import Check, Status
from bot.service.loop.engine import Engine
from bot.store import codec
from bot.store.errors import StoreError
from bot.store.journal import entries


def check_locally(config: Config, config_file: Path) -> Iterator[Check]:
    yield Check("Config", Status.OK, f"{config_file} is sound.")
    yield from _privacy("Config", config_file)
    yield from _database(config)
    for key, folder in (("templates", config.templates), ("maps", config.maps)):
        if folder and not folder.is_dir():
            mend = f"Create it, or remove `{key}` from the config."
            yield Check(key.title(), Status.FAILED, f"There is no folder {folder}.", mend)
    if config.templates and config.templates.is_dir():
        yield from _templates(config.templates)
    for game in config.games.values():
        if game.site_dir and not _can_write_in(game.site_dir):
            detail = f"{game.site_dir} cannot be written."
            yield Check(f"Site of {game.name}", Status.FAILED, detail, "Correct site_dir.")


def _database(config: Config) -> Iterator[Check]:
    try:
        with Engine(config, patience=5) as engine:
            engine.database.check_integrity()
            with engine.unit_of_work() as work:
                unlisted = [name for name in work.journal.games if name not in config.games]
            with engine.reading() as work:
                refusal = work.outbox.server_refusal()
                # A snapshot would hide damage to the entries before it.
                for name in config.games:
                    codec.final_state(name, entries(work.connection, work.game(name).name))
    except StoreError as error:
        yield Check("Database", Status.FAILED, str(error))
        return
    yield Check("Database", Status.OK, f"{engine.database.name} holds {', '.join(config.games)}.")
    if refusal:
        mend = (
            "The mail waits. Mend the account at its provider, try `check --send`, and run again."
        )
        yield Check("Outbox", Status.FAILED, f"At the last try: {refusal}", mend)
    if unlisted:
        detail = f"It also holds {', '.join(unlisted)}, which this config does not run."
        mend = "Every process that shares a database must list all its live games."
        yield Check("Database", Status.WARNING, detail, mend)
    if config.database_path:
        yield from _privacy("Database", config.database_path)


def _privacy(name: str, file: Path) -> Iterator[Check]:
    if file.stat().st_mode & 0o077:
        yield Check(name, Status.WARNING, f"Other users can open {file}.", f"Run: chmod 600 {file}")


def _templates(folder: Path) -> Iterator[Check]:
    environment = Wording(folder).environment
    files = [file for file in sorted(folder.rglob("[!.]*")) if file.is_file()]
    sound = 0
    for name in (file.relative_to(folder).as_posix() for file in files):
        try:
            environment.get_template(name)
        except TemplateSyntaxError as error:
            detail = f"{name}, line {error.lineno}: {error.message}"
            yield Check("Templates", Status.FAILED, detail, "Mend it, or remove the file.")
        except (OSError, UnicodeError):
            detail = f"{name} cannot be read as text."
            yield Check("Templates", Status.FAILED, detail, "Save it as UTF-8, or remove it.")
        else:
            if not (folder / name).read_text(encoding="utf-8-sig").strip():
                detail = f"{name} is empty, so what it makes would be too."
                yield Check("Templates", Status.FAILED, detail, "Fill it in, or remove the file.")
                continue
            sound += 1
            if not (TEMPLATES / name).is_file():
                detail = f"{name} replaces no bundled template."
                yield Check("Templates", Status.WARNING, detail, f"Their names are in {TEMPLATES}.")
    if sound == len(files):
        yield Check("Templates", Status.OK, f"{sound} of your own compile.")


def _can_write_in(folder: Path) -> bool:
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    return nearest.is_dir() and os.access(nearest, os.W_OK)
