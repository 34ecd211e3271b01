"""Our own format of map."""

import re
import tomllib
from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from bot.game.board.map import Board, Territory
from bot.game.board.pieces import UNIT_WORDS, Unit
from bot.service.maps.files import MapError, lines_of

_KINDS = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    dict: "a table",
    list: "a list",
}


def read_toml_map(path: Path) -> tuple[Board, list[str]]:
    """The board, and all that has the wrong shape."""
    reader = _TomlReader()
    return reader.board(_document(path), path.stem), reader.problems


def _document(path: Path) -> dict[str, Any]:
    lines = lines_of(path)
    # Blank out a title, so that errors keep their line numbers.
    for number, line in enumerate(lines):
        if re.match(r"\s*(\[|[\w.\"' -]+=\s*[^=\s])", line):
            lines[:number] = [""] * number
            break
    try:
        return tomllib.loads("\n".join(lines))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise MapError(f"The map {path.name} is not valid TOML: {error}.") from error


class _TomlReader:
    """Turns a document into a Board, noting each thing that has the wrong shape."""

    def __init__(self) -> None:
        self.problems: list[str] = []

    def board(self, document: dict[str, Any], stem: str) -> Board:
        top = self._table(
            document, "The map", ("countries", "territories"),
            name=str, victory_centres=int, impassable=list,
            countries=dict, setups=dict, territories=dict,
        )  # fmt: skip
        territories = [self._territory(*item) for item in top.get("territories", {}).items()]
        by_id = {territory.id: territory for territory in territories}
        if len(by_id) < len(territories):
            self.problems.append("Two territories have abbreviations that differ only in case.")
        countries = {
            power: self._table(table, f"Country {power}", (), adjective=str, units=list)
            for power, table in top.get("countries", {}).items()
        }
        units = [
            unit
            for power, table in countries.items()
            for text in self._texts(table.get("units", []), f"The units of {power}")
            if (unit := self._unit(power, text))
        ]
        majority = sum(territory.centre for territory in territories) // 2 + 1
        return Board(
            name=top.get("name", stem),
            powers=tuple(countries),
            territories=by_id,
            starting_units=tuple(units),
            setups={len(countries): tuple((power,) for power in countries)}
            | self._setups(top.get("setups", {})),
            victory_centres=top.get("victory_centres", majority),
            adjectives={
                power: t["adjective"] for power, t in countries.items() if "adjective" in t
            },
            impassable=self._texts(top.get("impassable", []), "impassable"),
        )

    def _territory(self, key: str, raw: Any) -> Territory:
        key, where = key.lower(), f"Territory {key}"
        table = self._table(
            raw, where, ("name", "terrain"),
            name=str, terrain=str, aliases=list, centre=bool, home=str, army=object, navy=object,
        )  # fmt: skip
        terrain = table.get("terrain", "land").lower()
        if terrain not in {"land", "sea", "coast"}:
            self.problems.append(f'{where}: terrain must be "land", "sea" or "coast".')
        navy = table.get("navy", {} if terrain == "land" else "")
        coasts = (
            {f"{key}/{coast.lower()}": to for coast, to in navy.items()}
            if isinstance(navy, dict)
            else {key: navy}
        )
        return Territory(
            id=key,
            name=table.get("name", key),
            terrain=terrain,
            aliases=self._texts(table.get("aliases", []), f"{where}: aliases"),
            centre=table.get("centre", "home" in table),
            home=table.get("home"),
            army_borders=self._places(table.get("army", ""), f"{where}: army"),
            navy_borders={at: self._places(to, f"{where}: navy") for at, to in coasts.items()},
        )

    def _unit(self, power: str, text: str) -> Unit | None:
        match text.lower().split():
            case [letter, at] if letter in UNIT_WORDS:
                return Unit(power, UNIT_WORDS[letter], at)
        self.problems.append(
            f'Country {power}: write the unit "{text}" like "A par" or "F stp/sc".'
        )
        return None

    def _setups(self, table: dict[str, Any]) -> dict[int, tuple[tuple[str, ...], ...]]:
        setups = {}
        for players, hands in table.items():
            if players.isdecimal() and isinstance(hands, list):
                where = f"Set-up {players}"
                setups[int(players)] = tuple(self._texts(hand, where) for hand in hands)
            else:
                self.problems.append(
                    f'Write the set-up "{players}" like 2 = ["Red", ["Blue", "Green"]].'
                )
        return setups

    def _places(self, value: Any, where: str) -> tuple[str, ...]:
        return tuple(" ".join(self._texts(value, where)).lower().replace(",", " ").split())

    def _texts(self, value: Any, where: str) -> tuple[str, ...]:
        items = value if isinstance(value, list) else [value]
        if all(isinstance(item, str) for item in items):
            return tuple(items)
        self.problems.append(f"{where} must be text in quotes, or a list of such.")
        return ()

    def _table(
        self, raw: Any, where: str, required: Sequence[str], /, **kinds: type
    ) -> dict[str, Any]:
        """The entries of a table that are known and of the right kind."""
        if not isinstance(raw, dict):
            self.problems.append(f"{where} must be a table.")
            return {}
        self.problems += [f'{where} needs "{key}".' for key in required if key not in raw]
        table = {}
        for key, value in raw.items():
            if key not in kinds:
                meant = get_close_matches(key.lower(), kinds, n=1)
                hint = f'Did you mean "{meant[0]}"?' if meant else f"Use {', '.join(kinds)}."
                self.problems.append(f'{where} has an unknown key "{key}". {hint}')
            elif kinds[key] not in {object, type(value)}:
                self.problems.append(f"{where}: {key} must be {_KINDS[kinds[key]]}.")
            else:
                table[key] = value
        return table
