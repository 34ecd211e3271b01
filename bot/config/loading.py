"""Finding and reading the config file, as editors really save it."""

import os
import re
import tomllib
from pathlib import Path

from pydantic import ValidationError

from bot.config.errors import ConfigError, explain
from bot.config.models import Config
from bot.textfiles import file_text


def find_config(path: Path | str | None = None) -> Path:
    """`path`, else $SPOONBOT_CONFIG, else ./config.toml. A folder stands for its config.toml."""
    found = Path(path or os.environ.get("SPOONBOT_CONFIG") or "config.toml")
    try:
        found = found.expanduser().absolute()
        if found.is_dir():
            found /= "config.toml"
        if found.exists():
            return found
    except (OSError, RuntimeError) as error:
        raise ConfigError(f"Cannot look for a config at {found}: {error}") from None
    raise ConfigError(
        f"There is no config at {found}. Point to one with --config or SPOONBOT_CONFIG, "
        "or make one with `spoonbot init`."
    )


def load_config(path: Path | str) -> Config:
    path = Path(path).absolute()
    try:
        data = path.read_bytes()
    except OSError as error:
        raise ConfigError(
            f"Cannot read {path}: {error.strerror}. Check the path, and who may read the file."
        ) from None
    try:
        return parse_config(file_text(data), path.parent)
    except ConfigError as error:
        separator = "\n  " if "\n" in str(error) else " "
        raise ConfigError(separator.join([f"{path}:", *str(error).splitlines()])) from None


def parse_config(text: str, folder: Path) -> Config:
    """Read the text of a config file that lies in `folder`."""
    lines = re.split(r"\r\n|\r|\n", text)
    # A code fence comes along when the text is copied from the docs.
    lines = _without_title(["" if re.fullmatch(r"```\w*", line) else line for line in lines])
    try:
        tables = tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError as error:
        raise ConfigError(_syntax_mistake(str(error), lines)) from None
    try:
        return Config.model_validate(tables, context={"folder": folder})
    except ValidationError as error:
        raise ConfigError("\n".join(explain(error, Config))) from None


def _without_title(lines: list[str]) -> list[str]:
    """Blank a first line of prose, keeping the line numbers. A mistyped setting is not prose."""
    first = next((number for number, line in enumerate(lines) if line.strip()), 0)
    title = lines[first].strip()
    if "=" in title or title.startswith("[") or re.split(r"[\s:]", title)[0] in Config.model_fields:
        return lines
    return [*lines[:first], "", *lines[first + 1 :]]


def _syntax_mistake(message: str, lines: list[str]) -> str:
    where = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)", message)
    number = int(where[1]) if where and where[1] else len(lines)
    line = lines[number - 1]
    cause = message[: where.start()] if where else message
    if "overwrite" in cause or "twice" in cause:
        mend = "Each key and each [table] may appear only once."
    elif re.search("[“”‘’\u00a0]", line):
        mend = 'Use straight quotes (") and ordinary spaces.'
    elif "\\" in line:
        mend = "Put text with backslashes in 'single quotes'."
    else:
        mend = 'Write key = "text", key = 12, key = true or [table]; start a comment with #.'
    key = re.match(r"\s*([a-z_]+)\s*=", line)
    return f"line {number}{f' ({key[1]})' if key else ''} is not valid TOML: {cause}. {mend}"
