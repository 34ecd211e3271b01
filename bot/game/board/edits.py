"""Changes to the map and the position, by proposal or by the referee."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import combinations, count

from bot.game import effects
from bot.game.board.kinds import destinations, footholds, how_it_moves
from bot.game.board.legality import describe
from bot.game.board.map import Board, Territory
from bot.game.board.names import find_place, require_power
from bot.game.board.pieces import (
    USUAL_KINDS,
    Dislodged,
    Position,
    Unit,
    UnitKind,
    UnitType,
    territory_of,
)
from bot.game.board.spelling import plain
from bot.game.board.validation import ID, map_problems, position_problems
from bot.game.notes import Refusal


def edit(
    board: Board, position: Position, effect: effects.BoardEffect, kinds: Iterable[UnitKind] = ()
) -> tuple[Board, Position]:
    """Raises Refusal if the change cannot be made, or would leave the game unplayable."""
    known = USUAL_KINDS | {kind.name: kind for kind in kinds}
    before = board
    match effect:
        case effects.AddTerritory():
            board = _add_territory(board, effect)
        case effects.RemoveTerritory():
            board = _remove_territory(board, position, _territory(board, effect.territory))
        case effects.SetBorder():
            one, other = find_place(board, effect.one), find_place(board, effect.other)
            board = _set_border(board, one, other, effect.present, effect.unit_type)
        case effects.SetCentre():
            board, position = _set_centre(board, position, effect)
        case effects.AddUnit():
            power = require_power(board, effect.power)
            if effect.unit_type not in known:
                raise Refusal("inventions.no_such_kind", type=effect.unit_type)
            position = _place(board, position, power, known[effect.unit_type], effect.at)
        case effects.MoveUnit():
            unit, position = _lift(board, position, effect.at)
            kind = known.get(unit.type, UnitKind(unit.type, "any"))
            position = _place(board, position, unit.power, kind, effect.to)
        case effects.RemoveUnit():
            _, position = _lift(board, position, effect.at)
        case effects.SetOwner():
            position = _set_owner(board, position, effect)
    problems = []
    if board is not before:
        centres = board.centres
        board = replace(board, victory_centres=min(board.victory_centres, len(centres)))
        owners = {key: owner for key, owner in position.owners.items() if key in centres}
        position = replace(position, owners=owners)
        problems = map_problems(board)
    for problem in problems or position_problems(board, position):
        raise Refusal(problem.code, **problem.facts)
    return board, _close_retreats(board, position, known)


def _territory(board: Board, name: str) -> Territory:
    return board.territories[territory_of(find_place(board, name))]


def _with(board: Board, territory: Territory) -> Board:
    return replace(board, territories=board.territories | {territory.id: territory})


def _add_territory(board: Board, effect: effects.AddTerritory) -> Board:
    name = " ".join(effect.name.split())
    taken = {
        plain(each): territory.name
        for territory in board.territories.values()
        for each in (territory.id, territory.name, *territory.aliases)
    }
    for wanted in (name, effect.abbreviation):
        if wanted and plain(wanted) in taken:
            raise Refusal("board.name_taken", name=wanted, place=taken[plain(wanted)])
    borders = dict.fromkeys(find_place(board, border) for border in effect.borders)
    key = (effect.abbreviation or "").lower() or next(
        each for each in _abbreviations(name) if each not in board.spellings
    )
    if not ID.fullmatch(key):
        raise Refusal("board.bad_id", id=key)
    waters: dict[str, tuple[str, ...]] = {} if effect.terrain == "land" else {key: ()}
    board = _with(
        board, Territory(key, name, effect.terrain, centre=effect.centre, navy_borders=waters)
    )
    for border in borders:
        board = _set_border(board, key, border, True, None)
    return board


def _abbreviations(name: str) -> Iterator[str]:
    letters = [each for each in plain(name).removeprefix("the ") if "a" <= each <= "z"] or ["x"]
    yield from (letters[0] + "".join(rest) for rest in combinations(letters[1:12], 2))
    yield from (f"{letters[0]}{number:02}" for number in count(1))


def _remove_territory(board: Board, position: Position, gone: Territory) -> Board:
    for unit in (*position.units, *(each.unit for each in position.dislodged)):
        if territory_of(unit.at) == gone.id:
            raise Refusal("board.territory_in_use", unit=describe(board, unit))

    def without(places: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(place for place in places if territory_of(place) != gone.id)

    territories = {
        key: replace(
            territory,
            army_borders=without(territory.army_borders),
            navy_borders={at: without(to) for at, to in territory.navy_borders.items()},
        )
        for key, territory in board.territories.items()
        if key != gone.id
    }
    starting = tuple(unit for unit in board.starting_units if territory_of(unit.at) != gone.id)
    return replace(board, territories=territories, starting_units=starting)


def _set_border(board: Board, one: str, other: str, present: bool, only: UnitType | None) -> Board:
    if territory_of(one) == territory_of(other):
        raise Refusal("board.borders_itself", at=board.name_of(one))
    links: list[tuple[UnitType, str, str]] = [
        (unit_type, start, end)
        for unit_type in board.steps
        if only in {unit_type, None}
        for start in footholds(board, USUAL_KINDS[unit_type].terrain, one)
        for end in footholds(board, USUAL_KINDS[unit_type].terrain, other)
    ]
    names = board.name_of(one), board.name_of(other)
    if present:
        if not links:
            raise Refusal("board.impossible_border", one=names[0], other=names[1])
        if any(unit_type == "navy" for unit_type, _, _ in links):
            for place in (one, other):
                _require_coast(board, place)
    changes = [link for link in links if (link[2] in board.steps[link[0]][link[1]]) != present]
    if not changes and present:
        raise Refusal("board.border_exists", one=names[0], other=names[1])
    if not changes:
        raise Refusal("board.no_border", one=names[0], other=names[1])
    for unit_type, start, end in changes:
        board = _toggle(_toggle(board, unit_type, start, end), unit_type, end, start)
    return board


def _require_coast(board: Board, place: str) -> None:
    if place in board.territories and (coasts := board.territories[place].coasts):
        raise Refusal(
            "board.which_coast", place=board.name_of(place), coasts=list(coasts), rule=None
        )


def _toggle(board: Board, unit_type: UnitType, start: str, end: str) -> Board:
    territory = board.territories[territory_of(start)]
    borders = tuple(sorted(board.steps[unit_type][start] ^ {end}))
    if unit_type == "army":
        return _with(board, replace(territory, army_borders=borders))
    return _with(board, replace(territory, navy_borders=territory.navy_borders | {start: borders}))


def _set_centre(
    board: Board, position: Position, effect: effects.SetCentre
) -> tuple[Board, Position]:
    """A new centre that is somebody's home starts as theirs, like every home centre."""
    territory = _territory(board, effect.territory)
    home = require_power(board, effect.home) if effect.home and effect.present else None
    if not effect.present and not territory.centre:
        raise Refusal("board.not_a_centre", place=territory.name)
    if effect.present and territory.centre and home in {None, territory.home}:
        raise Refusal("board.already_a_centre", place=territory.name)
    if home and not territory.centre:
        position = replace(position, owners=position.owners | {territory.id: home})
    return _with(board, replace(territory, centre=effect.present, home=home)), position


def _set_owner(board: Board, position: Position, effect: effects.SetOwner) -> Position:
    territory = _territory(board, effect.territory)
    if not territory.centre:
        raise Refusal("board.not_a_centre", place=territory.name)
    owners = {key: owner for key, owner in position.owners.items() if key != territory.id}
    if effect.power:
        owners[territory.id] = require_power(board, effect.power)
    return replace(position, owners=owners)


def _lift(board: Board, position: Position, name: str) -> tuple[Unit, Position]:
    territory = _territory(board, name)
    unit = position.occupants.get(territory.id)
    if unit is None:
        raise Refusal("board.empty_territory", place=territory.name)
    return unit, replace(position, units=tuple(each for each in position.units if each != unit))


def _place(board: Board, position: Position, power: str, kind: UnitKind, name: str) -> Position:
    place = find_place(board, name)
    if occupant := position.occupants.get(territory_of(place)):
        raise Refusal("board.site_occupied", unit=describe(board, occupant), rule="21")
    spots = footholds(board, kind.terrain, place)
    if not spots and kind.name not in USUAL_KINDS:
        raise Refusal("inventions.wrong_terrain", place=board.name_of(place), **how_it_moves(kind))
    if not spots and kind.terrain == "land":
        raise Refusal("board.army_at_sea", place=board.name_of(place), rule="27")
    if not spots:
        raise Refusal("board.navy_inland", place=board.name_of(place), rule="28")
    if kind.terrain == "sea":
        _require_coast(board, place)
    return replace(position, units=(*position.units, Unit(power, kind.name, spots[0])))


def _close_retreats(board: Board, position: Position, kinds: Mapping[str, UnitKind]) -> Position:
    """An edit during a retreat phase can fill, or cut off, a place that was open."""

    def still_open(each: Dislodged) -> Dislodged:
        kind = kinds.get(each.unit.type)
        steps = destinations(board, kind, each.unit.at) if kind else frozenset()
        free = (at for at in each.retreats if territory_of(at) not in position.occupants)
        return Dislodged(each.unit, tuple(at for at in free if at in steps))

    return replace(position, dislodged=tuple(map(still_open, position.dislodged)))
