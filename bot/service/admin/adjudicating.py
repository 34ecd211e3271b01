"""Positions and orders given as JSON, resolved by the code that live games run."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any, get_args

from bot.game.actions import UnknownOrder
from bot.game.board.adjudication import adjudicate
from bot.game.board.map import Board
from bot.game.board.mechanics import Mechanics
from bot.game.board.names import find_place, knows, require_power
from bot.game.board.orders import interpret, notation
from bot.game.board.pieces import (
    UNIT_WORDS,
    Adjudication,
    Dislodged,
    Order,
    Outcome,
    Phase,
    Position,
    Unit,
    territory_of,
)
from bot.game.board.validation import position_problems
from bot.game.notes import Note, Refusal, note
from bot.language.orders.orders import read_orders
from bot.reports.wording import wording

Json = dict[str, Any]
# The country, the text, and the order or why there is none.
_Line = tuple[str, str, Order | Note]


class CaseError(ValueError):
    """A case does not describe a position and orders."""


class CaseResolver:
    """Resolves cases on one board under one set of mechanics."""

    def __init__(self, board: Board, mechanics: Mechanics) -> None:
        self.board = board
        self.mechanics = mechanics
        self.knows = partial(knows, board)
        # Rule numbers are Dipnomicy's, and mean nothing once its mechanics have been changed.
        self.cites_rules = mechanics == Mechanics()

    def resolve(self, case: Any) -> Json:
        """`results` answers the orders in the order given. `defaults` is for units with none."""
        if not isinstance(case, dict):
            raise CaseError('a case must be an object with "units" and "orders"')
        phase = case.get("phase", "movement")
        if phase not in get_args(Phase):
            raise CaseError('"phase" must be "movement", "retreat" or "adjustment"')
        try:
            position = self._before_retreats(case) if phase == "retreat" else self._position(case)
            lines, result = self._play(case, position, phase)
        except Refusal as refusal:
            raise CaseError(wording().say(refusal.note)) from refusal
        return {
            "id": case.get("id"),
            "units": [asdict(unit) for unit in result.position.units],
            "dislodged": [asdict(unit) for unit in result.dislodged],
            "results": self._results(lines, result),
            "defaults": [
                self._result(each.order.power, notation(each.order), each.succeeded, each.why)
                for each in result.outcomes
                if not each.given
            ],
        }

    def _position(self, case: Json) -> Position:
        centres = case.get("centres") or {}
        if not isinstance(centres, dict) or not all(
            isinstance(v, str | None) for v in centres.values()
        ):
            raise CaseError('"centres" must be an object like {"par": "France"}')
        owners = {
            territory_of(find_place(self.board, centre)): self._power(owner)
            for centre, owner in centres.items()
            if owner
        }
        if "units" not in case:
            raise CaseError('it has no "units"')
        return self._checked(Position(self._units(case, "units"), owners))

    def _before_retreats(self, case: Json) -> Position:
        """The movement under "before" closes some retreats. Without it, any empty place will do."""
        if "before" not in case:
            position = self._position(case)
            beaten = self._units(case, "dislodged")
            self._checked(Position(beaten))
            waiting = [Dislodged(unit, self._empty_around(position, unit)) for unit in beaten]
            return replace(position, dislodged=tuple(waiting))
        if not isinstance(before := case["before"], dict):
            raise CaseError('"before" must be an object with "units" and "orders"')
        return self._play(before, self._position(before), "movement")[1].position

    def _empty_around(self, position: Position, unit: Unit) -> tuple[str, ...]:
        around = self.board.steps[unit.type][unit.at]
        return tuple(sorted(at for at in around if territory_of(at) not in position.occupants))

    def _checked(self, position: Position) -> Position:
        if problems := position_problems(self.board, position):
            raise CaseError(" ".join(map(wording().say, problems)))
        return position

    def _units(self, case: Json, key: str) -> tuple[Unit, ...]:
        units = []
        for power, kind, at in _records(case, key, "power", "type", "at"):
            unit_type = UNIT_WORDS.get(kind.lower())
            if unit_type is None:
                raise CaseError(f'a unit\'s type must be "army" or "navy", not "{kind}"')
            if at not in self.board.steps[unit_type]:
                at = find_place(self.board, at)
            units.append(Unit(self._power(power), unit_type, at))
        return tuple(units)

    def _power(self, name: str) -> str:
        return name if name in self.board.powers else require_power(self.board, name)

    def _play(
        self, case: Json, position: Position, phase: Phase
    ) -> tuple[list[_Line], Adjudication]:
        lines: list[_Line] = []
        for name, text in _records(case, "orders", "power", "text"):
            lines += self._read(position, phase, self._power(name), text)
        if phase != "adjustment":
            # As by mail, a later order for a unit replaces an earlier one.
            ordered = set()
            for index, (power, text, order) in reversed(list(enumerate(lines))):
                if isinstance(order, Order):
                    if order.at in ordered:
                        lines[index] = power, text, note("orders.replaced")
                    ordered.add(order.at)
        orders = [order for _, _, order in lines if isinstance(order, Order)]
        return lines, adjudicate(self.board, position, self.mechanics, phase, orders)

    def _read(self, position: Position, phase: Phase, power: str, text: str) -> list[_Line]:
        try:
            written = read_orders(text, self.knows)
        except Refusal as refusal:
            return [(power, text, refusal.note)]
        if not written:
            return [(power, text, note("orders.not_an_order"))]
        lines: list[_Line] = []
        for each in written:
            order: Order | Note
            try:
                if isinstance(each, UnknownOrder):
                    order = note("orders.not_an_order")
                else:
                    order = interpret(self.board, position, self.mechanics, phase, (power,), each)
            except Refusal as refusal:
                order = refusal.note
            shown = notation(order) if len(written) > 1 and isinstance(order, Order) else text
            lines.append((power, shown, order))
        return lines

    def _results(self, lines: list[_Line], result: Adjudication) -> list[Json]:
        # By identity, since the same build may be ordered twice, with different outcomes.
        outcomes: dict[int, Outcome] = {id(each.order): each for each in result.outcomes}
        return [
            self._result(power, text, outcome.succeeded, outcome.why)
            if (outcome := outcomes.get(id(order)))
            else self._result(power, text, False, order if isinstance(order, Note) else None)
            for power, text, order in lines
        ]

    def _result(self, power: str, text: str, succeeded: bool, why: Note | None) -> Json:
        if why and not self.cites_rules and why.facts.get("rule"):
            why = Note(why.code, why.facts | {"rule": None})
        return {
            "power": power,
            "order": text,
            "succeeded": succeeded,
            "why": why and wording().say(why),
        }


def _records(case: Json, key: str, *fields: str) -> list[list[str]]:
    try:
        records = [[record[field] for field in fields] for record in case.get(key) or ()]
        if all(type(value) is str for record in records for value in record):
            return records
    except (TypeError, KeyError):
        pass
    raise CaseError(f'"{key}" must be a list of objects, each with text under {", ".join(fields)}')
