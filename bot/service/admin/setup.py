"""A new bot's folder, or one more game in an old one. A failure leaves the folder as it was."""

import json
import os
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from bot.config import Config, ConfigError, config_text, load_config, parse_config
from bot.game.rulebook.rules import Rulebook
from bot.game.state import Game
from bot.service.admin.new_game import create_game
from bot.service.loop.engine import Engine


def create_bot(
    path: Path,
    values: Mapping[str, Any],
    at: datetime,
    rulebook: Rulebook | None,
    preset: str | None = None,
) -> Game:
    """`values` are the arguments of `config_text`. The bot's address is also its login."""
    logins = {
        server: {"user": values["address"], **values[server]}
        for server in ("imap", "smtp")
        if values[server]
    }
    text = config_text(**{**values, **logins})
    config = parse_config(text, path.parent.resolve())
    if config.database_path and config.database_path.exists():
        raise ConfigError(
            f"{config.database_path} already exists, and is left as it is. Choose another folder."
        )
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with os.fdopen(
        os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8"
    ) as file:
        file.write(text)
    try:
        return _create_in_database(config, config.game().name, at, rulebook, preset)
    except BaseException:
        path.unlink()
        raise


def add_game(
    path: Path,
    values: Mapping[str, str],
    at: datetime,
    rulebook: Rulebook | None,
    preset: str | None = None,
) -> Game:
    name = values["game"]
    if name.casefold() in map(str.casefold, load_config(path).games):
        raise ConfigError(f"{path} already has a game called {name}. Choose another name.")
    keys = [
        f"{key} = {json.dumps(value, ensure_ascii=False)}"
        for key, value in values.items()
        if key != "game"
    ]
    table = "\n".join(["", f"[games.{json.dumps(name, ensure_ascii=False)}]", *keys, ""])
    try:
        config = parse_config(path.read_text(encoding="utf-8-sig") + table, path.parent.resolve())
    except UnicodeDecodeError:
        raise ConfigError(
            f"{path} is not UTF-8, so nothing can be added. Save it as UTF-8."
        ) from None
    state = _create_in_database(config, name, at, rulebook, preset)
    with path.open("a", encoding="utf-8") as file:
        file.write(table)
    return state


def _create_in_database(
    config: Config, name: str, at: datetime, rulebook: Rulebook | None, preset: str | None
) -> Game:
    with Engine(config, create=True) as engine, engine.unit_of_work() as work:
        return create_game(work, name, at, rulebook, preset=preset).state
