"""Which moves succeed: decisions, settled by strengths.

There are two decisions for a moving unit: whether it *arrives* (a convoy may fail), and whether it
*moves*. Each is asked twice, once hoping and once fearing about all that is still open, and is
settled when the answers agree. What stays open after that is a convoy paradox or a ring of moves.
Nothing here depends on the order of the pieces.
"""

from collections.abc import Sequence
from typing import Literal

from bot.game.board import convoys
from bot.game.board.map import Board
from bot.game.board.mechanics import Mechanics
from bot.game.board.pieces import Order, Unit
from bot.game.notes import Note


class Contender:
    """A unit, its order, and its ties to the other pieces."""

    __slots__ = (
        "arrives", "at", "attackers", "by_sea", "fault", "given", "moves", "navies", "occupant",
        "order", "paradox", "rivals", "strength", "supporters", "target", "unit",
    )  # fmt: skip

    order: Order

    def __init__(self, unit: Unit, at: str) -> None:
        self.unit = unit
        self.at = at
        self.given = False
        self.strength = 1
        self.fault: Note | None = None
        # The territory that it legally moves to, or that it supports a move to.
        self.target: str | None = None
        self.occupant: Contender | None = None
        self.attackers: Sequence[Contender] = ()
        self.rivals: Sequence[Contender] = ()  # all that move to its target, itself among them
        self.supporters: tuple[Contender, ...] = ()
        self.navies: tuple[Contender, ...] = ()
        self.by_sea = False
        self.paradox = False
        self.arrives: bool | None = True
        self.moves: bool | None = False


Question = tuple[Contender, Literal["arrives", "moves"]]
Reason = Literal["stranded", "occupied", "own_unit", "head_on", "contested"]
# Why a move fails, the piece in the way, the move's strength and the strength against it.
Obstacle = tuple[Reason, Contender, int, int]


class Decisions:
    def __init__(self, board: Board, mechanics: Mechanics) -> None:
        self.board = board
        self.mechanics = mechanics
        self.dislodging = mechanics.dislodgement != "off"
        self.consulted: list[Question] = []

    def settle(self, movers: Sequence[Contender]) -> None:
        pending: list[Question] = [(piece, "arrives") for piece in movers if piece.arrives is None]
        pending += [(piece, "moves") for piece in movers]
        while pending:
            waiting: dict[Question, list[Question]] = {}
            for decision in pending:
                if not self._decide(decision):
                    waiting[decision] = self.consulted
                    self.consulted = []
            if len(waiting) == len(pending):
                _break_deadlock(waiting)
            pending = [each for each in waiting if getattr(*each) is None]

    def _decide(self, decision: Question) -> bool:
        """If this is false, `consulted` holds the open decisions that it waits for."""
        piece, question = decision
        ask = self._is_carried if question == "arrives" else self._wins
        answer = ask(piece, True)
        if answer and self.consulted and not ask(piece, False):
            return False
        setattr(piece, question, answer)
        self.consulted.clear()
        return True

    def _moves(self, piece: Contender, hope: bool) -> bool:
        if piece.moves is None:
            self.consulted.append((piece, "moves"))
            return hope
        return piece.moves

    def _arrives(self, piece: Contender, hope: bool) -> bool:
        if piece.arrives is None:
            self.consulted.append((piece, "arrives"))
            return hope
        return piece.arrives

    def _is_carried(self, army: Contender, hope: bool) -> bool:
        afloat = [
            navy.unit.at
            for navy in army.navies
            if not any(self._moves(attacker, not hope) for attacker in navy.attackers)
        ]
        return convoys.connects(self.board, afloat, army.at, army.target or "")

    def _wins(self, piece: Contender, hope: bool) -> bool:
        return self.obstacle(piece, hope) is None

    def obstacle(self, piece: Contender, hope: bool = True) -> Obstacle | None:
        """What stops a move. This both decides it and explains it."""
        if piece.by_sea and not self._arrives(piece, hope):
            return "stranded", piece, 0, 0
        occupant = piece.occupant
        head_on = self.head_on(piece)
        if occupant and (head_on or not self._moves(occupant, hope)):
            # Nobody dislodges, or helps to dislodge, a unit of their own country.
            attack = self._strength(piece, hope, against=occupant.unit.power)
            defence = occupant.strength
            if head_on or not occupant.rivals:
                defence = self._strength(occupant, not hope)
            own = occupant.unit.power == piece.unit.power
            if own or attack <= defence or not self.dislodging:
                reason: Reason = "head_on" if head_on else "occupied"
                if own and self.dislodging and self._strength(piece, hope) > defence:
                    reason = "own_unit"
                return reason, occupant, attack, defence
        elif len(piece.rivals) == 1:
            return None
        else:
            attack = self._strength(piece, hope)
        strongest: Obstacle | None = None
        for rival in piece.rivals:
            against = 0 if rival is piece else self.prevention(rival, not hope)
            if against >= attack and (strongest is None or against > strongest[3]):
                strongest = "contested", rival, attack, against
        return strongest

    def head_on(self, piece: Contender) -> bool:
        """Are it and the unit in its way trying to swap places where that is forbidden?"""
        other = piece.occupant
        return (
            other is not None
            and other.occupant is piece
            and self.mechanics.no_swapping
            and not (piece.by_sea or other.by_sea)
        )

    def prevention(self, piece: Contender, hope: bool = True) -> int:
        """The strength with which a move keeps others out of its target."""
        if piece.by_sea and not self._arrives(piece, hope):
            return 0
        if piece.occupant and self.head_on(piece) and self._moves(piece.occupant, not hope):
            return 0
        return self._strength(piece, hope)

    def _strength(self, piece: Contender, hope: bool, against: str | None = None) -> int:
        strength = piece.strength
        for supporter in piece.supporters:
            if supporter.unit.power != against and not self.cutter(supporter, not hope):
                strength += 1
        return strength

    def cutter(self, supporter: Contender, hope: bool = True) -> Contender | None:
        """The unit that cuts a support."""
        if self.mechanics.cut_support:
            for attacker in supporter.attackers:
                if attacker.unit.power == supporter.unit.power:
                    continue
                # The unit that the support is aimed at cuts it only by dislodging the supporter.
                cuts = self._moves if attacker.at == supporter.target else self._arrives
                if cuts(attacker, hope):
                    return attacker
        return None


def _break_deadlock(waiting: dict[Question, list[Question]]) -> None:
    """Settle each knot of decisions that wait only for one another.

    If convoys are in the knot, they fail (the Szykman rule). If not, it is a ring, and it turns.
    """
    needs = {decision: _needed(waiting, decision) for decision in waiting}
    for decision, knot in needs.items():
        if all(decision in needs[other] for other in knot):
            piece, question = decision
            if question == "arrives":
                piece.arrives, piece.paradox = False, True
            elif all(other == "moves" for _, other in knot):
                piece.moves = True


def _needed(waiting: dict[Question, list[Question]], decision: Question) -> set[Question]:
    found: set[Question] = set()
    frontier = [decision]
    while frontier:
        new = set(waiting[frontier.pop()]) - found
        found |= new
        frontier += new
    return found
