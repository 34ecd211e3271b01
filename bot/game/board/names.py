"""Territories and countries by the names that people write."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from bot.game.board.map import Board
from bot.game.board.pieces import territory_of
from bot.game.board.spelling import plain
from bot.game.notes import Refusal

_COAST = re.compile(r"(.+) (?:([nsew])c|([nsew])(?:orth|outh|ast|est)?(?:ern)? coast)")


def knows(board: Board, name: str) -> bool:
    """Is this the name of at least one territory? It may have a coast."""
    # Every run of words in a letter is asked about, and most are told by their first.
    first = name.partition(" ")[0].lower()
    if first.isascii() and first.isalpha() and first not in board.first_words:
        return False
    return name.lower() in board.spellings or bool(_look_up(board, name)[0])


def places_named(board: Board, name: str) -> tuple[str, ...]:
    """Every place that a name could mean. A coast is dropped where there is only one."""
    if found := board.spellings.get(name.lower()):
        return found
    found, coast = _look_up(board, name)
    if not found:
        raise _unknown(board, name)
    if not coast:
        return found
    return tuple(f"{key}/{coast}" if board.territories[key].coasts else key for key in found)


def find_place(board: Board, name: str) -> str:
    """The one place that a name means, with its coast if one is named."""
    places = places_named(board, name)
    if len(places) > 1:
        raise ambiguous(board, name, places)
    territory, _, coast = places[0].partition("/")
    if coast and coast not in board.territories[territory].coasts:
        raise Refusal(
            "orders.no_such_coast",
            place=board.name_of(territory),
            coasts=list(board.territories[territory].coasts),
        )
    return places[0]


def find_power(board: Board, name: str) -> str | None:
    wanted = plain(name).removeprefix("the ")
    for power in board.powers:
        adjective = plain(board.adjectives.get(power, power))
        if wanted in {plain(power).removeprefix("the "), adjective, f"{adjective}s"}:
            return power
    return None


def require_power(board: Board, name: str) -> str:
    if power := find_power(board, name):
        return power
    raise Refusal("board.unknown_power", name=name, powers=list(board.powers))


def ambiguous(board: Board, name: str, places: Iterable[str]) -> Refusal:
    return Refusal("orders.ambiguous", name=name, choices=_described(board, places))


def _look_up(board: Board, name: str) -> tuple[tuple[str, ...], str]:
    spelling = plain(name)
    index = board.spellings
    if found := index.get(spelling) or index.get(spelling.removeprefix("the ")):
        return found, ""
    if spelling.endswith(("c", "coast")) and (match := _COAST.fullmatch(spelling)):
        return index.get(match[1].removeprefix("the "), ()), f"{match[2] or match[3]}c"
    return (), ""


def _unknown(board: Board, name: str) -> Refusal:
    spelling = plain(territory_of(name))[:60]
    for barrier in board.impassable:
        if len(spelling) > 2 and plain(barrier).startswith(spelling):
            return Refusal("orders.impassable", place=barrier)
    names = {plain(each): t.id for t in board.territories.values() for each in (t.id, t.name)}
    close = [key for key in board.territories if sorted(key) == sorted(spelling)]
    close += [names[each] for each in get_close_matches(spelling, names, n=3, cutoff=0.65)]
    suggestions = _described(board, list(dict.fromkeys(close))[:3])
    return Refusal("orders.unknown_place", name=name, suggestions=suggestions)


def _described(board: Board, places: Iterable[str]) -> list[str]:
    return [f"{board.name_of(key)} ({key.capitalize()})" for key in map(territory_of, places)]
