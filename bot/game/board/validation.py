"""What makes a map or a position unplayable. Each check gives all that it finds."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from bot.game.board.map import Board, Territory
from bot.game.board.pieces import Position, Unit, territory_of
from bot.game.board.spelling import plain
from bot.game.notes import Note, note

ID = re.compile(r"[a-z][a-z0-9]{2,11}")
_COASTS = {"nc", "sc", "ec", "wc"}


def map_problems(board: Board) -> list[Note]:
    problems = [*_names(board), *_borders(board), *_countries(board)]
    for territory in board.territories.values():
        if not _has_proper_coasts(territory):
            problems.append(note("board.bad_coasts", id=territory.id))
        if territory.home and not (territory.centre and territory.home in board.powers):
            problems.append(note("board.bad_home", id=territory.id, power=territory.home))
    centres = len(board.centres)
    if not 1 <= board.victory_centres <= centres:
        problems.append(note("board.bad_victory", centres=centres))
    return [*problems, *_units(board, board.starting_units)]


def position_problems(board: Board, position: Position) -> list[Note]:
    problems = [
        *_units(board, position.units),
        *_units(board, [each.unit for each in position.dislodged]),
    ]
    for centre, owner in position.owners.items():
        if centre not in board.territories or not board.territories[centre].centre:
            problems.append(note("board.not_a_centre", place=board.name_of(centre)))
        if owner not in board.powers:
            problems.append(note("board.unknown_power", name=owner, powers=list(board.powers)))
    return problems


def _names(board: Board) -> Iterator[Note]:
    meanings = defaultdict(set)
    for territory in board.territories.values():
        if not ID.fullmatch(territory.id):
            yield note("board.bad_id", id=territory.id)
        for name in (territory.id, territory.name, *territory.aliases):
            meanings[plain(name)].add(territory.id)
            if not _is_name(name):
                yield note("board.bad_name", name=name)
    for name, ids in meanings.items():
        if len(ids) > 1:
            yield note("board.shared_name", name=name, ids=sorted(ids))


def _is_name(name: str) -> bool:
    return len(name) <= 60 and name.isprintable() and any(letter.isalpha() for letter in name)


def _has_proper_coasts(territory: Territory) -> bool:
    if territory.terrain == "land":
        return not territory.navy_borders
    coasts = territory.coasts
    if not coasts:
        return list(territory.navy_borders) == [territory.id]
    several = len(coasts) == len(territory.navy_borders) > 1
    return several and territory.terrain == "coast" and set(coasts) <= _COASTS


def _borders(board: Board) -> Iterator[Note]:
    every = board.territories
    listed = {
        "army": {territory.id: territory.army_borders for territory in every.values()},
        "navy": {
            at: to for territory in every.values() for at, to in territory.navy_borders.items()
        },
    }
    for unit_type, steps in board.steps.items():
        for at, borders in listed[unit_type].items():
            for to in borders:
                other = every.get(territory_of(to))
                if other is None or (to != other.id and to not in steps):
                    yield note("board.unknown_border", at=at, to=to)
                elif other.id == territory_of(at):
                    yield note("board.borders_itself", at=at)
                elif to not in steps and other.coasts:
                    yield note("board.border_needs_coast", at=at, to=to, coasts=list(other.coasts))
                elif at not in steps or to not in steps:
                    yield note("board.wrong_terrain", type=unit_type, at=at, to=to)
                elif at not in steps[to]:
                    yield note("board.one_way_border", type=unit_type, at=at, to=to)


def _countries(board: Board) -> Iterator[Note]:
    if len(set(map(plain, board.powers))) < max(len(board.powers), 2):
        yield note("board.bad_powers")
    yield from (note("board.bad_name", name=name) for name in board.powers if not _is_name(name))
    for players, hands in board.setups.items():
        held = [power for hand in hands for power in hand]
        dealt = len(hands) == players > 0 and all(hands)
        if not dealt or len(set(held) & set(board.powers)) != len(held):
            yield note("board.bad_setup", players=players)


def _units(board: Board, units: Iterable[Unit]) -> Iterator[Note]:
    crowd: Counter[str] = Counter()
    for unit in units:
        crowd[territory_of(unit.at)] += 1
        # Where an invented kind may stand is a matter of its rule, which can change under it.
        stands = unit.at if unit.type in board.steps else territory_of(unit.at)
        if stands not in board.steps.get(unit.type, board.territories):
            yield note("board.misplaced_unit", type=unit.type, at=unit.at)
        if unit.power not in board.powers:
            yield note("board.unknown_power", name=unit.power, powers=list(board.powers))
    yield from (note("board.crowded", at=at) for at, count in crowd.items() if count > 1)
