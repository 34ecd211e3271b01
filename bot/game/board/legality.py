"""Whether an order is legal. This depends on the public position alone, never on other orders."""

from functools import cached_property

from bot.game.board import convoys
from bot.game.board.centres import adjustments, balance
from bot.game.board.kinds import destinations, footholds, how_it_moves
from bot.game.board.map import Board
from bot.game.board.mechanics import Mechanics
from bot.game.board.pieces import (
    USUAL_KINDS,
    Order,
    Phase,
    Position,
    Terrain,
    Unit,
    territory_of,
)
from bot.game.notes import Note, note


class Situation:
    """A position under some rules, in one phase."""

    def __init__(
        self, board: Board, position: Position, mechanics: Mechanics, phase: Phase
    ) -> None:
        self.board = board
        self.position = position
        self.mechanics = mechanics
        self.phase = phase
        self.units = position.occupants
        self.kinds = {kind.name: kind for kind in mechanics.kinds}
        # The map's own tables serve every kind that no rule speaks of.
        self._usual = USUAL_KINDS.keys() - self.kinds.keys() if self.kinds else USUAL_KINDS
        # The units that can be given an order.
        self.actors = (
            {territory_of(each.unit.at): each.unit for each in position.dislodged}
            if phase == "retreat"
            else self.units
        )

    @cached_property
    def carriers(self) -> frozenset[str]:
        return convoys.carriers(self.board, self.mechanics, self.position.units)

    @cached_property
    def adjustments_due(self) -> dict[str, int]:
        return adjustments(self.board, self.position, self.mechanics)

    def steps(self, unit: Unit) -> frozenset[str]:
        """The places one move away. A unit whose kind has been repealed can only hold."""
        if unit.type in self._usual:
            return self.board.steps[unit.type][unit.at]
        kind = self.kinds.get(unit.type)
        return destinations(self.board, kind, unit.at, self.units) if kind else frozenset()

    def reach(self, unit: Unit) -> frozenset[str]:
        """As `steps`, but leading to territories, whatever the coast."""
        if unit.type in self._usual:
            return self.board.reach[unit.type][unit.at]
        return frozenset(map(territory_of, self.steps(unit)))

    def terrain(self, unit_type: str) -> Terrain:
        kind = self.kinds.get(unit_type) or USUAL_KINDS.get(unit_type)
        return kind.terrain if kind else "any"

    def fault(self, order: Order) -> Note | None:
        """Why an order is illegal. Its unit then acts as if it had none."""
        if order.ruled is False:
            return note("last_word.failed")
        if order.kind in {"build", "waive"}:
            return self._build_fault(order)
        unit = self.actors.get(territory_of(order.at))
        if unit is None or unit.power != order.power:
            return note("board.no_unit", power=order.power, place=self.board.name_of(order.at))
        return self.unit_fault(unit, order)

    def _may_be_put(self, unit: Unit, order: Order) -> bool:
        """Whether a move leads somewhere that the unit can stand, however far away."""
        places = self.board.steps.get(unit.type, self.board.territories)
        elsewhere = territory_of(order.to or unit.at) != territory_of(unit.at)
        return (
            self.phase == "movement" and order.kind == "move" and elsewhere and order.to in places
        )

    def unit_fault(self, unit: Unit, order: Order) -> Note | None:
        if order.ruled is not None:
            if not order.ruled:
                return note("last_word.failed")
            if self._may_be_put(unit, order):
                return None
        if self.phase == "retreat":
            return self._retreat_fault(unit, order)
        if self.phase == "adjustment":
            return self._disband_fault(order)
        kind, origin, to = order.kind, order.origin, order.to
        if kind == "move" and to:
            return self._move_fault(unit, to, order.via_convoy)
        if kind == "hold":
            return None
        if kind == "support" and origin:
            return self._support_fault(unit, origin, to)
        if kind == "convoy" and origin and to:
            return self._convoy_fault(unit, origin, to)
        return note("board.wrong_phase", kind=kind, phase=self.phase, rule="24")

    def _move_fault(self, unit: Unit, to: str, via_convoy: bool = False) -> Note | None:
        board = self.board
        if not via_convoy and to in self.steps(unit):
            return None
        target = board.territories.get(territory_of(to))
        start, place = board.name_of(unit.at), board.name_of(to)
        if target is None:
            return note("board.not_adjacent", type=unit.type, start=start, place=place, rule="26")
        if target.id == territory_of(unit.at):
            return note("board.already_there", place=target.name, rule="26")
        if unit.type not in self._usual and not self._sails(unit, to):
            return self._invented_move_fault(unit, to, via_convoy)
        if unit.type == "army":
            if target.terrain == "sea":
                return note("board.army_at_sea", place=place, rule="27")
            if board.territories[unit.at].terrain == target.terrain == "coast" or via_convoy:
                if convoys.connects(board, self.carriers, unit.at, to):
                    return None
                return note(
                    "board.no_chain", start=start, place=place, rule="29" if via_convoy else "26"
                )
        elif target.terrain == "land":
            return note("board.navy_inland", place=place, rule="28")
        elif via_convoy:
            return note("board.only_armies_convoyed", rule="29")
        elif to == target.id and to in board.reach["navy"][unit.at]:
            return note("board.which_coast", place=place, coasts=list(target.coasts), rule="26")
        return note("board.not_adjacent", type=unit.type, start=start, place=place, rule="26")

    def _sails(self, unit: Unit, to: str) -> bool:
        return unit.type == "army" and convoys.connects(self.board, self.carriers, unit.at, to)

    def _invented_move_fault(self, unit: Unit, to: str, via_convoy: bool) -> Note:
        kind, place = self.kinds.get(unit.type), self.board.name_of(to)
        if kind is None:
            return note("inventions.no_such_kind", type=unit.type)
        if via_convoy and unit.type != "army":
            return note("board.only_armies_convoyed", rule="29")
        if to in self.reach(unit) and (coasts := self.board.territories[to].coasts):
            return note("board.which_coast", place=place, coasts=list(coasts), rule=kind.rule)
        start = self.board.name_of(unit.at)
        if via_convoy:
            return note("board.no_chain", start=start, place=place, rule="29")
        return note("inventions.out_of_range", start=start, place=place, **how_it_moves(kind))

    def _support_fault(self, unit: Unit, origin: str, to: str | None) -> Note | None:
        if not self.mechanics.support:
            return note("board.no_support_yet", rule="1")
        board, helped = self.board, self.units.get(origin)
        if helped is None:
            return note(
                "board.nothing_to_support",
                place=board.name_of(origin),
                rule=None,
                setting="support",
            )
        if helped is unit:
            return note("board.supports_itself", rule=None, setting="support")
        target = territory_of(to) if to else origin
        if target not in self.reach(unit):
            kind = self.kinds.get(unit.type)
            return note(
                "board.support_out_of_reach",
                type=unit.type,
                place=board.name_of(target),
                rule=kind and kind.rule,
                setting=None if kind else "support",
            )
        if to and to not in self.reach(helped) and self._move_fault(helped, to):
            kind = self.kinds.get(helped.type)
            return note(
                "board.supports_illegal_move",
                unit=describe(board, helped),
                place=board.name_of(to),
                rule=kind.rule if kind else "26",
            )
        return None

    def _convoy_fault(self, unit: Unit, origin: str, to: str) -> Note | None:
        board, army = self.board, self.units.get(origin)
        if unit.type != "navy":
            return note("board.only_navies_convoy", rule="29")
        if unit.at not in self.carriers:
            return note("board.convoy_from_coast", rule="29", setting="convoy_from_coast")
        if army is None or army.type != "army":
            return note("board.nothing_to_convoy", place=board.name_of(origin), rule="29")
        if to == origin or to not in board.steps["army"]:
            return self._move_fault(army, to)
        if not convoys.is_link(board, self.carriers, unit.at, origin, to):
            return note(
                "board.not_a_link", start=board.name_of(origin), place=board.name_of(to), rule="29"
            )
        return None

    def _retreat_fault(self, unit: Unit, order: Order) -> Note | None:
        if order.kind == "disband":
            return None
        if order.kind != "move" or not order.to:
            return note("board.wrong_phase", kind=order.kind, phase=self.phase, rule=None)
        retreats = next(each.retreats for each in self.position.dislodged if each.unit == unit)
        if order.to in retreats:
            return None
        return note(
            "board.cannot_retreat",
            place=self.board.name_of(order.to),
            choices=[self.board.name_of(place) for place in retreats],
            rule=None,
            setting="dislodgement",
        )

    def _disband_fault(self, order: Order) -> Note | None:
        if order.kind != "disband":
            return note("board.wrong_phase", kind=order.kind, phase=self.phase, rule=None)
        if not self.mechanics.disbands or balance(self.position, order.power) >= 0:
            return note("board.no_disband_due", power=order.power, rule=None, setting="disbands")
        return None

    def _build_fault(self, order: Order) -> Note | None:
        if self.phase != "adjustment":
            return note("board.wrong_phase", kind=order.kind, phase=self.phase, rule=None)
        if order.kind == "build" and (why := self._site_fault(order)):
            return why
        if self.adjustments_due.get(order.power, 0) <= 0:
            return note("board.no_build_due", power=order.power, rule=None, setting="builds")
        return None

    def _site_fault(self, order: Order) -> Note | None:
        board, power = self.board, order.power
        site, place = board.territories.get(territory_of(order.at)), board.name_of(order.at)
        if site is None or self.position.owners.get(site.id) != power:
            return note("board.not_owned", power=power, place=place, rule=None, setting="builds")
        if self.mechanics.builds == "home" and site.home != power:
            return note("board.not_home", power=power, place=place, rule=None, setting="builds")
        if site.id in self.units:
            return note("board.site_occupied", unit=describe(board, self.units[site.id]), rule="21")
        if order.unit_type and order.unit_type not in USUAL_KINDS:
            return self._invented_site_fault(order.unit_type, order.at)
        if order.at in board.steps[order.unit_type or "army"]:
            return None
        if order.unit_type != "navy":
            return note("board.army_at_sea", place=place, rule="27")
        if site.coasts:
            return note("board.which_coast", place=site.name, coasts=list(site.coasts), rule="28")
        return note("board.navy_inland", place=place, rule="28")

    def _invented_site_fault(self, unit_type: str, at: str) -> Note | None:
        kind, site = self.kinds.get(unit_type), self.board.territories[territory_of(at)]
        if kind is None:
            return note("inventions.no_such_kind", type=unit_type)
        if at in footholds(self.board, kind.terrain, at):
            return None
        if site.coasts:
            coasts = list(site.coasts)
            return note("board.which_coast", place=site.name, coasts=coasts, rule=kind.rule)
        return note("inventions.wrong_terrain", place=site.name, **how_it_moves(kind))


def describe(board: Board, unit: Unit) -> dict[str, str]:
    """A unit as a fact in a note."""
    return {"power": unit.power, "type": unit.type, "place": board.name_of(unit.at)}
