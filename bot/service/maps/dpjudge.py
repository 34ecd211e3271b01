"""Maps in DPjudge's format, as the `diplomacy` package ships them too.

A line is a directive, told by its first word. In a list of borders, PAR is open to both kinds of
unit, par only to armies, and Par only to navies.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from bot.game.board.map import Board, Territory
from bot.game.board.pieces import UNIT_WORDS, Unit, territory_of
from bot.game.board.spelling import plain
from bot.service.maps.files import lines_of

_TERRAINS: dict[str, Literal["land", "sea", "coast"]] = {
    "LAND": "land",
    "WATER": "sea",
    "COAST": "coast",
    "PORT": "coast",
}
_NOBODY = ("UNOWNED", "NEUTRAL", "CENTERS")
# These change how DPjudge plays, and have no counterpart here.
_BEGINNING = re.compile(r"BEGIN SPRING ([1-9][0-9]{0,3}) MOVEMENT", re.IGNORECASE)
_UNSUPPORTED = re.compile(
    "ALTERNATIVE|CONTROL|DUMM(Y|IES)|FLAG|FLOW|HOMES?|INHABITS|LEAGUE|MILITIA|MONEY|NEWYEAR|OWNS"
    "|RESERVES|ROTATE|RULES?|TEXTONLY|UNPLAYED"
)
_POWER = re.compile(r"(\S+)\s*(?:\(([^):]*)[^)]*\))?(.*)")


@dataclass
class _Place:
    """`written` is as the file has it: in small letters, no navy may stand there."""

    written: str
    terrain: str
    borders: list[str]


@dataclass
class _Power:
    adjective: str = ""
    homes: list[str] = field(default_factory=list)
    units: dict[str, tuple[str, str]] = field(default_factory=dict)


def read_dpjudge_map(path: Path) -> tuple[Board, list[str]]:
    """The board, and all that cannot be read. What was read but not honoured is on the board."""
    reader = _DpjudgeReader()
    reader.read(path)
    return reader.board(path.stem), reader.problems


class _DpjudgeReader:
    def __init__(self) -> None:
        self.problems: list[str] = []
        self._ignored: list[str] = []
        self._files: list[Path] = []
        self._names: dict[str, tuple[str, list[str]]] = {}
        self._places: dict[str, _Place] = {}
        self._powers: dict[str, _Power] = {}
        self._power: _Power | None = None
        self._neutral: list[str] = []
        self._victory: int | None = None
        self._first_year: int | None = None

    def read(self, path: Path) -> None:
        self._files.append(path)
        for number, line in enumerate(lines_of(path), 1):
            words = line.partition("#")[0].split()
            if words and not self._directive(words, path):
                self.problems.append(
                    f'{path.name}, line {number} cannot be read: "{line.strip()}".'
                )

    def _directive(self, words: list[str], path: Path) -> bool:
        first, rest, line = words[0].upper(), words[1:], " ".join(words)
        if "->" in line or first in ("AMEND", "DROP"):
            # Leaving one of these out would give another board.
            self.problems.append(f'"{line}" changes another map. Write this one out in full.')
        elif "=" in line:
            return self._name(line)
        elif first in ("USE", "USES", "MAP"):
            self._use(rest, path, needed=first != "MAP")
        elif first == "BEGIN":
            if begins := _BEGINNING.fullmatch(line):
                self._first_year = int(begins[1])
            else:
                self._ignored.append(line)
        elif first == "VICTORY":
            return self._set_victory(rest, line)
        elif first in _TERRAINS or first == "SHUT":
            return self._place(first, rest)
        elif first in _NOBODY:
            self._power = None
            self._neutral += self._centres(rest, line)
        elif first == "UNITS":
            for power in [self._power] if self._power else self._powers.values():
                power.units.clear()
        elif first in ("A", "F") and self._power and len(rest) == 1:
            at = rest[0].lower()
            # A later unit takes the place of one from a map that this uses.
            for power in self._powers.values():
                power.units.pop(territory_of(at), None)
            self._power.units[territory_of(at)] = first.lower(), at
        elif _UNSUPPORTED.fullmatch(first):
            self._ignored.append(line)
        else:
            return self._add_power(line)
        return True

    def _name(self, line: str) -> bool:
        name, _, rest = line.partition("=")
        if not rest.split():
            return False
        place, *aliases = rest.split()
        if "/" not in place:
            spelt = [alias.replace("+", " ").rstrip("?") for alias in aliases]
            self._names[place.lower()] = name.strip(), spelt
        return True

    def _use(self, names: list[str], path: Path, *, needed: bool) -> None:
        """Only a file in the same folder, and each only once."""
        beside = {each.name.lower(): each for each in path.parent.iterdir()}
        for name in names:
            other = beside.get(f"{name.lower().removesuffix('.map')}.map")
            if other and other not in self._files:
                self.read(other)
            elif other is None and needed:
                self.problems.append(f'It uses "{name}". Put that .map file in the same folder.')

    def _set_victory(self, counts: list[str], line: str) -> bool:
        if not counts or not all(count.isdecimal() and len(count) < 6 for count in counts):
            return False
        self._victory = int(counts[-1])
        if len(set(counts)) > 1:
            self._ignored.append(line)
        return True

    def _place(self, terrain: str, words: list[str]) -> bool:
        if not words or [word.upper() for word in words[1:2]] not in ([], ["ABUTS"]):
            return False
        self._places[words[0].lower()] = _Place(words[0], terrain, words[2:])
        return True

    def _centres(self, words: list[str], line: str) -> list[str]:
        """A mark before a centre makes it a factory, a partisan site or the like."""
        centres = [word.lower() for word in words if word.isalnum()]
        if len(centres) < len(words):
            self._ignored.append(line)
        return centres

    def _add_power(self, line: str) -> bool:
        match = _POWER.fullmatch(line)
        assert match
        name, adjective, centres = match.groups()
        if not name[0].isalpha() or any(len(each.strip("+-*&?")) > 4 for each in centres.split()):
            return False
        self._power = self._powers.setdefault(name.replace("+", " ").title(), _Power())
        self._power.adjective = (adjective or "").replace("+", " ").title() or self._power.adjective
        self._power.homes += self._centres(centres.split(), line)
        return True

    def board(self, name: str) -> Board:
        playable = [at for at, place in self._places.items() if place.terrain != "SHUT"]
        ids = list(dict.fromkeys(map(territory_of, playable)))
        homes = {at: power for power, each in self._powers.items() for at in each.homes}
        centres = {*homes, *self._neutral}
        if unknown := sorted(centres - set(ids)):
            self.problems.append(f"These centres have no terrain: {', '.join(unknown)}.")
        uses = Counter(
            spelling
            for at, (full, aliases) in self._names.items()
            for spelling in set(map(plain, (at, full, *aliases)))
        )
        return Board(
            name=name,
            powers=tuple(self._powers),
            territories={at: self._territory(at, at in centres, homes.get(at), uses) for at in ids},
            starting_units=tuple(
                Unit(power, UNIT_WORDS[letter], at)
                for power, each in self._powers.items()
                for letter, at in each.units.values()
            ),
            setups={len(self._powers): tuple((power,) for power in self._powers)},
            victory_centres=self._victory or len(centres) // 2 + 1,
            adjectives={p: each.adjective for p, each in self._powers.items() if each.adjective},
            impassable=tuple(
                self._names.get(at, (at,))[0] for at in self._places if at not in playable
            ),
            not_honoured=tuple(self._ignored),
            first_year=self._first_year,
        )

    def _territory(self, at: str, centre: bool, home: str | None, uses: Counter[str]) -> Territory:
        name, aliases = self._names.get(at, (at.upper(), []))
        coasts = [place for place in self._places if place.startswith(f"{at}/")]
        whole = self._places.get(at) or self._places[coasts[0]]
        return Territory(
            id=at,
            name=name,
            terrain=_TERRAINS.get(whole.terrain, "coast"),
            # A spelling that two territories share is left to the reader, which asks.
            aliases=tuple(alias for alias in aliases if uses[plain(alias)] == 1),
            centre=centre,
            home=home,
            army_borders=self._army_borders(whole),
            navy_borders={
                place: self._navy_borders(self._places[place])
                for place in coasts or [at]
                if self._takes_navies(place)
            },
            port=whole.terrain == "PORT",
        )

    def _terrain(self, at: str) -> str | None:
        place = self._places.get(at.lower())
        return place.terrain if place else None

    def _takes_navies(self, at: str) -> bool:
        """An unknown place does, so that the map's checks name it."""
        place = self._places.get(at.lower())
        return place is None or (
            place.terrain not in ("LAND", "SHUT") and not place.written.islower()
        )

    def _army_borders(self, place: _Place) -> tuple[str, ...]:
        if place.terrain == "WATER":
            return ()
        open_to_armies = (
            territory_of(to.lower()) for to in place.borders if to.isupper() or to.islower()
        )
        ashore = (to for to in open_to_armies if self._terrain(to) not in ("WATER", "SHUT"))
        return tuple(dict.fromkeys(ashore))

    def _navy_borders(self, place: _Place) -> tuple[str, ...]:
        return tuple(
            to.lower() for to in place.borders if not to.islower() and self._takes_navies(to)
        )
