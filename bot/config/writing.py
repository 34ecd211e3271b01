"""The file that `init` writes: config.example.toml, with its comments and the operator's values."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from bot.config.errors import ConfigError
from bot.config.loading import parse_config
from bot.config.servers import ImapConfig, ListenerConfig, SmtpConfig
from bot.resources import EXAMPLE_CONFIG

_HEADING = re.compile(r"#?\[(\w+)[^\]]*\]")
_SETTING = re.compile(r"#?(\w+) = .*")

Values = Mapping[str, object]


def config_text(
    *,
    address: str,
    game: str,
    kind: str,
    list_address: str,
    referee: str,
    referee_name: str | None = None,
    name: str | None = None,
    database: str | None = None,
    imap: Values | None = None,
    smtp: Values | None = None,
    listener: Values | None = None,
) -> str:
    """A commented config for one game, called `game`; `name` is the bot's.

    The servers are given as their tables' keys. Whatever is not given stays commented out.
    Raises ConfigError rather than return a text that would not load.
    """
    tables: dict[str, Values | None] = {
        "": {"address": address, "name": name, "database": database},
        "imap": imap,
        "smtp": smtp,
        "listener": listener,
        "proof": {},
        "limits": {},
        "games": {
            "kind": kind,
            "list_address": list_address,
            "referee": referee,
            "referee_name": referee_name,
        },
    }
    for table, model in (("imap", ImapConfig), ("smtp", SmtpConfig), ("listener", ListenerConfig)):
        if unknown := sorted((tables[table] or {}).keys() - model.model_fields.keys()):
            raise ConfigError(f"{table}.{unknown[0]} is not a known key.")
    lines = []
    values = tables[""]
    for line in EXAMPLE_CONFIG.read_text(encoding="utf-8").splitlines():
        if heading := _HEADING.fullmatch(line):
            values = tables[heading[1]]
            title = f"games.{_toml(game.strip())}" if heading[1] == "games" else heading[1]
            line = f"#[{title}]" if values is None else f"[{title}]"
        elif setting := _SETTING.fullmatch(line):
            value = (values or {}).get(setting[1])
            line = f"#{line.lstrip('#')}" if value is None else f"{setting[1]} = {_toml(value)}"
        lines.append(line)
    text = "\n".join(lines) + "\n"
    parse_config(text, Path())
    return text


def _toml(value: object) -> str:
    # JSON's strings, numbers, booleans and arrays are TOML's too, except for a raw DEL.
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "\\u007f")
