"""The kinds of value that a config holds.

A validator's message completes the sentence "<key> ...". It never repeats the value, which could
be a password pasted in the wrong place.
"""

import ipaddress
import re
import shlex
from pathlib import Path
from typing import Annotated

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationInfo,
)

_DOMAIN = r"[a-z0-9_](?:[a-z0-9_-]|\.(?=[a-z0-9_]))*"
_ATOM = r"[a-z0-9!#$%&'*+/=?^_`{|}~-]+"


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def folder_of(info: ValidationInfo) -> Path:
    """The config file's folder, or the working directory for a config built in code."""
    return Path(info.context["folder"]) if info.context else Path.cwd()


def with_home(path: str) -> Path:
    """With any ~ written out."""
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise ValueError("starts with ~ and an unknown user. Write the path in full") from None


def _address(text: str) -> str:
    address = text.strip().lower()
    if not re.fullmatch(rf"{_ATOM}(?:\.{_ATOM})*@{_DOMAIN}", address):
        raise ValueError('must be one bare ASCII mail address, such as "someone@example.org"')
    return address


def _line(text: str) -> str:
    if not text.strip():
        raise ValueError("is empty. Give it a value")
    if re.search(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]", text):
        raise ValueError("must be one line of text, without control characters")
    return text.strip()


def _host(text: str) -> str:
    host = text.strip().lower()
    try:
        return str(ipaddress.ip_address(host.strip("[]")))
    except ValueError:
        if re.fullmatch(rf"{_DOMAIN}\.?", host) and max(map(len, host.split("."))) < 64:
            return host
    raise ValueError('must be a bare host name, such as "mail.example.org", with no port or scheme')


def _list_id(text: str) -> str:
    bracketed = re.search(r"<([^<>]+)>", text)
    identifier = (bracketed[1] if bracketed else text).strip().lower()
    if not re.fullmatch(r"[^\s<>]+", identifier):
        raise ValueError('must be as in the List-Id header, such as "game.lists.example.org"')
    return identifier


def _url(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s<>\"/][^\s<>\"]*", text):
        raise ValueError('must be a web address, such as "https://example.org/game/"')
    return text


def _variable(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", text):
        raise ValueError(
            'must be the name of an environment variable, such as "SPOONBOT_PASSWORD": '
            "no $, and not the secret itself"
        )
    return text


def _path(value: object, info: ValidationInfo) -> Path:
    if not isinstance(value, str | Path):
        raise ValueError("must be a path in quotes")
    return folder_of(info) / with_home(_line(str(value)))


def _command(value: object) -> object:
    words = value
    if isinstance(value, str):
        try:
            words = shlex.split(value)
        except ValueError:
            raise ValueError("has a quotation mark that is never closed") from None
        if {"|", "||", "&&", ";", "<", ">"} & set(words) or re.search(r"[$`]", value):
            raise ValueError(
                'is not run by a shell. For pipes or variables, write ["sh", "-c", "..."]'
            )
    if not isinstance(words, list | tuple) or not words or "\0" in "".join(map(str, words)):
        raise ValueError('must be a command, such as ["pass", "show", "spoonbot"]')
    return words


def _lower(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_lower)
Address = Annotated[str, AfterValidator(_address)]
Line = Annotated[str, AfterValidator(_line)]
Host = Annotated[str, AfterValidator(_host)]
ListId = Annotated[str, AfterValidator(_list_id)]
Url = Annotated[str, AfterValidator(_url)]
Variable = Annotated[str, AfterValidator(_variable)]
LocalPath = Annotated[Path, BeforeValidator(_path)]
Command = Annotated[tuple[str, ...], BeforeValidator(_command)]
Port = Annotated[int, Field(ge=1, le=65535, strict=True)]
Count = Annotated[int, Field(ge=1, strict=True)]
Seconds = Annotated[float, Field(gt=0, le=86400, strict=True)]
