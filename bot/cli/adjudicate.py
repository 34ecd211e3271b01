"""spoonbot adjudicate."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

import typer

from bot.cli.common import warn

if TYPE_CHECKING:
    from bot.game.board.mechanics import Mechanics

_SWITCHES = {"on": True, "true": True, "off": False, "false": False}


class Rules(StrEnum):
    DIPNOMICY = "dipnomicy"
    CLASSIC = "classic"


def adjudicate(
    file: Annotated[Path, typer.Argument(help="A JSON array of cases, or - for standard input.")],
    rules: Annotated[
        Rules, typer.Option(help="Dipnomicy's initial rules, or standard Diplomacy.")
    ] = Rules.DIPNOMICY,
    map_name: Annotated[
        str, typer.Option("--map", help="A shipped map's name, or a map file.")
    ] = "standard",
    changes: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Change a mechanic, such as support=on."),
    ] = None,
) -> None:
    """Resolve positions, and print one line of JSON for each. Needs no config or game."""
    from bot.service.admin.adjudicating import CaseError, CaseResolver
    from bot.service.maps import MapError, load_map, read_map_file

    mechanics = _mechanics(rules, changes or [])
    try:
        board = read_map_file(Path(map_name)) if Path(map_name).suffix else load_map(map_name)
    except MapError as error:
        _stop(str(error), 2)
    for line in board.not_honoured:
        warn(f'Warning: spoonbot cannot honour the map\'s line "{line}", and plays without it.')
    cases, failed = CaseResolver(board, mechanics), False
    for number, case in enumerate(_load(file), start=1):
        try:
            print(json.dumps(cases.resolve(case)))
        except CaseError as error:
            name = f" ({case['id']})" if isinstance(case, dict) and "id" in case else ""
            typer.echo(f"Case {number}{name} was not resolved: {error}", err=True)
            failed = True
    if failed:
        raise typer.Exit(1)


def _mechanics(rules: Rules, changes: list[str]) -> "Mechanics":
    from bot.game.board.mechanics import CLASSIC, Mechanics, conflict
    from bot.reports.wording import wording

    values = (CLASSIC if rules == Rules.CLASSIC else Mechanics()).switches()
    for change in changes:
        name, _, value = change.lower().partition("=")
        if name not in values:
            _stop(f'There is no mechanic "{name}". The mechanics are: {", ".join(values)}.', 2)
        values[name] = value if isinstance(values[name], str) else _SWITCHES.get(value, value)
    mechanics = Mechanics(**values)
    if why := conflict(mechanics):
        _stop(wording().say(why), 2)
    return mechanics


def _load(file: Path) -> list[Any]:
    try:
        cases = json.loads(sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes())
    except OSError as error:
        _stop(f"Cannot read {file}: {error.strerror}.", 2)
    except (ValueError, RecursionError) as error:
        _stop(f"{file} is not valid JSON: {error}.", 1)
    if not isinstance(cases, list | dict):
        _stop(f'{file} must hold an array of cases, each with "units" and "orders".', 1)
    return cases if isinstance(cases, list) else [cases]


def _stop(message: str, code: int) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(code)
