"""A movement phase: tie the orders together, have them decided, and say what became of each."""

from collections.abc import Mapping
from typing import Any

from bot.game.board import convoys
from bot.game.board.decisions import Contender, Decisions
from bot.game.board.legality import Situation, describe
from bot.game.board.pieces import (
    Adjudication,
    Dislodged,
    Order,
    Outcome,
    Position,
    Strength,
    Unit,
    territory_of,
)
from bot.game.board.rulings import settle_upheld
from bot.game.notes import Note, note


class Movement:
    def __init__(
        self, situation: Situation, orders: Mapping[str, Order], strengths: Mapping[str, Strength]
    ) -> None:
        """`orders` and `strengths` have at most one for each unit, under its territory."""
        self.strengths = strengths
        self.situation = situation
        self.board = situation.board
        self.mechanics = situation.mechanics
        self.decisions = Decisions(self.board, self.mechanics)
        ranked = sorted([(unit.power, at, unit) for at, unit in situation.units.items()])
        self.pieces = {at: Contender(unit, at) for _, at, unit in ranked}
        for at in strengths.keys() & self.pieces.keys() if strengths else ():
            self.pieces[at].strength = strengths[at].value
        self.movers: list[Contender] = []
        self.into: dict[str, list[Contender]] = {}
        self._tie(orders)

    def resolve(self) -> Adjudication:
        movers = self.movers
        if upheld := [piece for piece in self.pieces.values() if piece.order.ruled]:
            settle_upheld(self.decisions, upheld)
            movers = [piece for piece in movers if piece.moves is None]
        self.decisions.settle(movers)
        units, outcomes = [], []
        beaten: list[tuple[Contender, Contender]] = []
        for piece in self.pieces.values():
            unit, order = piece.unit, piece.order
            if piece.moves:
                units.append(Unit(unit.power, unit.type, order.to or unit.at))
                outcomes.append(Outcome(order, True))
                continue
            why = piece.fault or self._failure(piece)
            for attacker in piece.attackers:
                if attacker.moves:
                    beaten.append((piece, attacker))
                    outcomes.append(self._dislodged(piece, attacker, why))
                    break
            else:
                units.append(unit)
                outcomes.append(Outcome(order, why is None, why, piece.given))
        position = Position(
            tuple(units), self.situation.position.owners, self._retreats(beaten, units)
        )
        return Adjudication(position, tuple(outcomes), tuple([piece.unit for piece, _ in beaten]))

    def _tie(self, orders: Mapping[str, Order]) -> None:
        pieces, helpers = self.pieces, []
        for at, piece in pieces.items():
            unit, order = piece.unit, orders.get(at)
            if order is None:
                piece.order = Order(unit.power, "hold", unit.at, unit.type)
                continue
            piece.order, piece.given = order, True
            piece.fault = self.situation.unit_fault(unit, order)
            if piece.fault or order.kind == "hold":
                continue
            target = piece.target = order.to and territory_of(order.to)
            if order.kind != "move" or not target:
                helpers.append(piece)
                continue
            piece.moves = None
            piece.rivals = rivals = self.into.setdefault(target, [])
            rivals.append(piece)
            self.movers.append(piece)
            if occupant := pieces.get(target):
                piece.occupant, occupant.attackers = occupant, rivals
        for piece in helpers:
            self._tie_helper(piece)
        by_land = self.situation.steps
        for piece in self.movers:
            if piece.unit.type == "army":
                must_sail = piece.order.via_convoy or piece.target not in by_land(piece.unit)
                if must_sail or piece.navies:
                    self._choose_route(piece, must_sail)

    def _tie_helper(self, piece: Contender) -> None:
        order = piece.order
        helped = self.pieces[order.origin or ""]
        going_to = (helped.order.to, helped.target) if helped.rivals else (None,)
        if order.to not in going_to:
            unit = describe(self.board, helped.unit)
            place = order.to and self.board.name_of(order.to)
            piece.fault = (
                note("board.convoy_unused", unit=unit, place=place, rule="29")
                if order.kind == "convoy"
                else note(
                    "board.support_unused", unit=unit, place=place, rule=None, setting="support"
                )
            )
        elif order.kind == "support":
            helped.supporters += (piece,)
        else:
            helped.navies += (piece,)

    def _choose_route(self, army: Contender, must_sail: bool) -> None:
        """An army that could walk sails only if a navy of its own country is in a whole chain."""
        navies = [navy.unit.at for navy in army.navies]
        whole = convoys.connects(self.board, navies, army.at, army.target or "")
        own = any(navy.unit.power == army.unit.power for navy in army.navies)
        army.by_sea = must_sail or (whole and own)
        if army.by_sea:
            army.arrives = None if whole and self.mechanics.convoy_disruption else whole

    def _failure(self, piece: Contender) -> Note | None:
        """Why the legal order of a piece that stayed where it was has failed, if it has."""
        kind = piece.order.kind
        if kind == "move":
            return self._move_failure(piece)
        if kind == "support" and piece.attackers and (cutter := self.decisions.cutter(piece)):
            unit = describe(self.board, cutter.unit)
            return note("board.support_cut", unit=unit, rule=None, setting="cut_support")
        if kind == "convoy":
            army = self.pieces[piece.order.origin or ""]
            if not army.by_sea:
                return note("board.went_by_land", unit=describe(self.board, army.unit), rule="26")
            if not army.arrives:
                return self._stranded(army)
        return None

    def _move_failure(self, piece: Contender) -> Note:
        obstacle = self.decisions.obstacle(piece)
        assert obstacle, "a move fails only by meeting an obstacle"
        reason, other, strength, against = obstacle
        if reason == "stranded":
            return self._stranded(piece)
        unit, place = describe(self.board, other.unit), self.board.name_of(piece.target or "")
        if reason == "own_unit":
            return note("board.own_unit", unit=unit, rule="22", setting="dislodgement")
        if reason == "head_on":
            return note("board.no_swapping", unit=unit, rule=None, setting="no_swapping")
        if reason == "contested":
            if against == 1:
                return note("board.bounced", unit=unit, place=place, rule="22")
            return note(
                "board.outmatched",
                unit=unit,
                place=place,
                strength=strength,
                against=against,
                **self._cause_of_strength(other, "support"),
            )
        if self.decisions.dislodging and against > 1:
            return note(
                "board.repelled",
                unit=unit,
                strength=strength,
                against=against,
                **self._cause_of_strength(other, "dislodgement"),
            )
        futile = strength > against and not self.decisions.dislodging
        return note("board.occupied", unit=unit, tried=bool(other.rivals), futile=futile, rule="22")

    def _cause_of_strength(self, piece: Contender, setting: str) -> dict[str, Any]:
        if piece.strength > 1:
            return {"rule": self.strengths[piece.at].rule, "setting": None}
        return {"rule": None, "setting": setting}

    def _stranded(self, army: Contender) -> Note:
        if army.paradox:
            return note("board.paradox", rule="29", setting="convoy_disruption")
        if self.mechanics.convoy_disruption:
            for navy in army.navies:
                if any(attacker.moves for attacker in navy.attackers):
                    unit = describe(self.board, navy.unit)
                    return note(
                        "board.convoy_disrupted", unit=unit, rule="29", setting="convoy_disruption"
                    )
        start, place = self.board.name_of(army.at), self.board.name_of(army.target or "")
        return note("board.not_convoyed", start=start, place=place, rule="29")

    def _dislodged(self, piece: Contender, attacker: Contender, failure: Note | None) -> Outcome:
        """A support or convoy outlasts its unit, unless a mechanic says that it does not."""
        kind = piece.order.kind
        served = failure is None and (
            kind == "support" or (kind == "convoy" and not self.mechanics.convoy_disruption)
        )
        unit = describe(self.board, attacker.unit)
        why = note("board.dislodged", unit=unit, rule=None, setting="dislodgement")
        if piece.fault or (failure and kind == "move" and piece.occupant is not attacker):
            why = failure or why
        return Outcome(piece.order, served, why, piece.given, dislodged=True)

    def _retreats(
        self, beaten: list[tuple[Contender, Contender]], units: list[Unit]
    ) -> tuple[Dislodged, ...]:
        """A retreat is to an empty place with no stand-off, and not where the attack came from."""
        if not beaten or self.mechanics.dislodgement != "retreat":
            return ()
        closed = {territory_of(unit.at) for unit in units}
        waiting = []
        for piece, attacker in beaten:
            places = tuple(
                place
                for place in sorted(self.situation.steps(piece.unit))
                if (territory := territory_of(place)) not in closed
                and (territory != attacker.at or attacker.by_sea)
                and not any(map(self.decisions.prevention, self.into.get(territory, ())))
            )
            if places:
                waiting.append(Dislodged(piece.unit, places))
        return tuple(waiting)
