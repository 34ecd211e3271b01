"""Whether an order is legal. This depends on the public position alone, never on other orders."""

from functools import cached_property

from bot.game.board import convoys
from bot.game.board.centres import adjustments, balance
from bot.game.board.map import Board
from bot.game.board.mechanics import Mechanics
from bot.game.board.pieces import Order, Phase, Position, Unit, territory_of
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
        # The units that can be given an order.
        self.actors = (
            {territory_of(each.unit.at): each.unit for each in position.dislodged}
            if phase == "retreat"
            else self.units
        )

    @cached_property
    def carriers(self) -> frozenset[str]:
        return convoys.carriers(self.board, self.mechanics, self.position.units)

    def fault(self, order: Order) -> Note | None:
        if order.kind in {"build", "waive"}:
            return self._build_fault(order)
        unit = self.actors.get(territory_of(order.at))
        if unit is None or unit.power != order.power:
            return note("board.no_unit", power=order.power, place=self.board.name_of(order.at))
        return self.unit_fault(unit, order)

    def unit_fault(self, unit: Unit, order: Order) -> Note | None:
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
        if not via_convoy and to in board.steps[unit.type][unit.at]:
            return None
        target = board.territories.get(territory_of(to))
        start, place = board.name_of(unit.at), board.name_of(to)
        if target is None:
            return note("board.not_adjacent", type=unit.type, start=start, place=place, rule="26")
        if target.id == territory_of(unit.at):
            return note("board.already_there", place=target.name, rule="26")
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
        if target not in board.reach[unit.type][unit.at]:
            return note(
                "board.support_out_of_reach",
                type=unit.type,
                place=board.name_of(target),
                rule=None,
                setting="support",
            )
        if to and to not in board.reach[helped.type][helped.at] and self._move_fault(helped, to):
            return note(
                "board.supports_illegal_move",
                unit=describe(board, helped),
                place=board.name_of(to),
                rule="26",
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
        if adjustments(self.board, self.position, self.mechanics).get(order.power, 0) <= 0:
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
        if order.at in board.steps[order.unit_type or "army"]:
            return None
        if order.unit_type != "navy":
            return note("board.army_at_sea", place=place, rule="27")
        if site.coasts:
            return note("board.which_coast", place=site.name, coasts=list(site.coasts), rule="28")
        return note("board.navy_inland", place=place, rule="28")


def describe(board: Board, unit: Unit) -> dict[str, str]:
    """A unit as a fact in a note."""
    return {"power": unit.power, "type": unit.type, "place": board.name_of(unit.at)}
