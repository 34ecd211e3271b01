"""The game as some countries know it, where a rule limits sight. The public is no country.

Whatever a player or the list is told under fog is made from this, and never from the true state.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import TypeVar

from bot.game.board.legality import Situation
from bot.game.board.map import Board
from bot.game.board.mechanics import Mechanics
from bot.game.board.pieces import Dislodged, Order, Outcome, Position, Unit, territory_of
from bot.game.dipnomicy.state import Dipnomicy, Report
from bot.game.evaluator.holders import UNIT_PREFIX
from bot.game.evaluator.sight import fog_of, in_sight
from bot.game.notes import Note, note

T = TypeVar("T")
# The power of a unit that is only supposed to stand somewhere.
_SUPPOSED = ""


def unseen_by(state: Dipnomicy, countries: Collection[str]) -> frozenset[str]:
    fog = fog_of(state)
    if fog is None:
        return frozenset()
    seen = in_sight(state.board, state.position, fog.provision, countries)
    return frozenset(state.board.territories) - seen


def known_to(state: Dipnomicy, player: str | None) -> Dipnomicy:
    """For trying out a player's orders and actions. It has no reports."""
    countries = state.countries(player) if player else []
    unseen = unseen_by(state, countries)
    return replace(without_unseen(state, unseen, countries), reports=()) if unseen else state


def without_unseen(
    state: Dipnomicy, unseen: frozenset[str], countries: Collection[str]
) -> Dipnomicy:
    return replace(
        state,
        position=_position(state.board, state.mechanics, state.position, unseen, countries),
        balances={name: seen_holders(held, unseen) for name, held in state.balances.items()},
        working=replace(state.working, states=seen_holders(state.working.states, unseen)),
    )


def seen_holders(held: Mapping[str, T], unseen: Collection[str]) -> dict[str, T]:
    """Without the territories that are unseen, or the units in them."""

    def place(key: str) -> str:
        return key.rpartition(":")[2].removeprefix(UNIT_PREFIX).removesuffix(" dislodged")

    return {key: value for key, value in held.items() if place(key) not in unseen}


def _position(
    board: Board,
    mechanics: Mechanics,
    position: Position,
    unseen: Collection[str],
    countries: Collection[str],
) -> Position:
    """Where a unit may retreat to would show what lies around it.

    So another's unit has no retreats, and one's own may try any place that is out of sight.
    """
    seen = Position(
        tuple(unit for unit in position.units if territory_of(unit.at) not in unseen),
        {centre: power for centre, power in position.owners.items() if centre not in unseen},
    )

    def retreats(beaten: Dislodged) -> tuple[str, ...]:
        steps = Situation(board, Position(), mechanics, "retreat").steps(beaten.unit)
        untried = {place for place in steps if territory_of(place) in unseen}
        known = {place for place in beaten.retreats if territory_of(place) not in unseen}
        return tuple(sorted(known | untried))

    dislodged = tuple(
        replace(each, retreats=retreats(each) if each.unit.power in countries else ())
        for each in position.dislodged
        if territory_of(each.unit.at) not in unseen
    )
    return replace(seen, dislodged=dislodged)


def certain_fault(in_view: Situation, order: Order, unseen: Collection[str]) -> Note | None:
    """Why the order is illegal, whatever stands out of sight."""
    board, position = in_view.board, in_view.position
    supposed = [_helpful_unit(board, place, order) for place in sorted(unseen)]
    hopeful = replace(position, units=(*position.units, *supposed)) if supposed else position
    why = Situation(board, hopeful, in_view.mechanics, in_view.phase).fault(order)
    # A supposed unit must not be what blocks the way.
    if why and supposed and not in_view.fault(order):
        return None
    return None if why and any(u["power"] == _SUPPOSED for u in _units_in(why)) else why


def _helpful_unit(board: Board, place: str, order: Order) -> Unit:
    """An army to be convoyed or supported, and elsewhere a navy to carry it."""
    territory = board.territories[place]
    if territory.navy_borders and (place != order.origin or territory.terrain == "sea"):
        return Unit(_SUPPOSED, "navy", min(territory.navy_borders))
    return Unit(_SUPPOSED, "army", place)


def _units_in(why: Note) -> list[dict[str, str]]:
    return [fact for fact in why.facts.values() if isinstance(fact, dict) and "power" in fact]


def seen_report(state: Dipnomicy, report: Report, countries: Collection[str], rule: str) -> Report:
    """A report of a phase that was played in fog, which `rule` still brings."""
    assert report.sight
    board, board_after = state.boards[report.board], state.boards[report.board_after]
    was_unseen = board.territories.keys() - in_sight(board, report.before, report.sight, countries)
    unseen = board_after.territories.keys() - in_sight(
        board_after, report.after, report.sight, countries
    )
    before = _position(board, report.mechanics, report.before, was_unseen, countries)
    after = _position(board_after, report.mechanics, report.after, unseen, countries)
    # A centre that has only now come into sight may have changed hands long ago.
    newly_seen = {c: p for c, p in after.owners.items() if c in was_unseen and p not in countries}
    seen = replace(
        report,
        before=replace(before, owners=before.owners | newly_seen),
        moved=_position(board, report.mechanics, report.moved, unseen, countries),
        after=after,
        states=seen_holders(report.states, unseen),
        silent=tuple(power for power in report.silent if power in countries),
        remarks=tuple(each for each in report.remarks if _is_known(each, countries)),
        balances={name: seen_holders(held, unseen) for name, held in report.balances.items()},
    )
    beyond = note("fog.out_of_sight", rule=rule)
    outcomes = [
        _with_seen_retreats(board, seen, each)
        if _is_explained(board, seen, each, was_unseen)
        else replace(each, why=beyond)
        for each in report.outcomes
        if each.order.power in countries or (each.order.at and not _places(each.order) & was_unseen)
    ]
    return replace(seen, outcomes=tuple(outcomes))


def _with_seen_retreats(board: Board, seen: Report, outcome: Outcome) -> Outcome:
    """The reason for a failed retreat lists the places that were open."""
    if outcome.why is None or outcome.why.code != "board.cannot_retreat":
        return outcome
    beaten = (each for each in seen.before.dislodged if each.unit.at == outcome.order.at)
    choices = [board.name_of(place) for each in beaten for place in each.retreats]
    why = replace(outcome.why, facts=outcome.why.facts | {"choices": choices})
    return replace(outcome, why=why)


def _is_known(remark: Note, countries: Collection[str]) -> bool:
    """Remarks on the players are public. Any other may tell of the board."""
    return remark.code.startswith("dipnomicy.") or remark.facts.get("by") in countries


def _places(order: Order) -> set[str]:
    return {territory_of(place) for place in (order.at, order.origin, order.to) if place}


def _is_explained(board: Board, seen: Report, outcome: Outcome, unseen: set[str]) -> bool:
    """Whether its explanation follows from what was in sight."""
    why, order = outcome.why, outcome.order
    if why is None:
        return True
    hidden = {board.territories[place].name for place in unseen}
    if any(unit["place"].partition(" (")[0] in hidden for unit in _units_in(why)):
        return False
    in_view = Situation(board, seen.before, seen.mechanics, seen.phase)
    if certain_fault(in_view, order, unseen):
        return True
    return not (_places(order) & unseen or in_view.fault(order))
