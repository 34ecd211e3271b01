"""Saying what is wrong with a config: the key, the cause and the mend, but never the value."""

import difflib
from collections.abc import Iterable, Mapping
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

_SECRET_WORDS = {"password", "passwd", "pass", "token", "secret"}
_COMPLAINTS = {
    "missing": "is missing. Add it, as in config.example.toml",
    "string_type": "must be text in quotes",
    "int_type": "must be a whole number, without quotes",
    "float_type": "must be a number, without quotes",
    "bool_type": "must be true or false",
    "bool_parsing": "must be true or false",
    "literal_error": "must be {expected}",
    "greater_than": "must be more than {gt:g}",
    "greater_than_equal": "must be at least {ge:g}",
    "less_than_equal": "must be at most {le:g}",
    "model_type": "must be a table, headed [{key}]",
    "dict_type": "must hold tables, each headed [{key}.NAME]",
    "value_error": "{error}",
}


class ConfigError(Exception):
    """The operator must mend the config. The message says how."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    close = difflib.get_close_matches(word.lower(), choices, n=1, cutoff=0.65)
    close += [choice for choice in choices if choice.startswith(word.lower() + "_")]
    return f' Did you mean "{close[0]}"?' if close else ""


def explain(error: ValidationError, model: type[BaseModel]) -> list[str]:
    """One line for each mistake."""
    return [_explain_one(mistake, model) for mistake in error.errors(include_input=False)]


def _explain_one(mistake: Mapping[str, Any], model: type[BaseModel]) -> str:
    place = [str(part) for part in mistake["loc"]]
    key = ".".join(place)
    if mistake["type"] == "extra_forbidden":
        return f"{key} {_unknown_key(place, model)}"
    if mistake["type"] not in _COMPLAINTS:
        return f"{key}: {mistake['msg']}."
    complaint = _COMPLAINTS[mistake["type"]].format(key=key, **mistake.get("ctx", {}))
    return f"{key} {complaint}.".strip()


def _unknown_key(place: list[str], model: type[BaseModel]) -> str:
    name = place[-1]
    if name.lower() in _SECRET_WORDS:
        return (
            "must not be in this file. Under [imap] or [smtp], name an environment variable "
            "(password_env, token_env) or a command (password_command, token_command)."
        )
    tables = {
        field: table
        for field, info in model.model_fields.items()
        for table in (info.annotation, *get_args(info.annotation))
        if isinstance(table, type) and issubclass(table, BaseModel)
    }
    here = tables[place[0]] if len(place) > 1 else model
    if guess := did_you_mean(name, here.model_fields):
        return f"is not a known key.{guess}"
    if name in model.model_fields:
        return "belongs at the top of the file, above the first [table]."
    if homes := [f"[{field}]" for field, table in tables.items() if name in table.model_fields]:
        return f"belongs under {' or '.join(homes).replace('[games]', '[games.NAME]')}."
    return f"is not a known key. The keys here are: {', '.join(here.model_fields)}."
