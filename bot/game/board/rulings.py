"""Orders that the referee has ruled to succeed. They are settled first, and the rest around them.

One that is ruled to fail needs nothing here: legality.py gives it a fault.
"""

from collections.abc import Iterable, Sequence

from bot.game.board.decisions import Contender, Decisions
from bot.game.notes import note


def settle_upheld(decisions: Decisions, upheld: Iterable[Contender]) -> None:
    for piece in upheld:
        if piece.fault:
            continue
        in_the_way: Sequence[Contender] = piece.attackers
        if piece.order.kind == "move":
            piece.moves = piece.arrives = True
            in_the_way = [rival for rival in piece.rivals if rival is not piece]
            if piece.occupant and decisions.head_on(piece):
                in_the_way = [*in_the_way, piece.occupant]
        for other in in_the_way:
            # An attack that never arrives cuts no support.
            other.moves = other.arrives = False
            other.fault = note("last_word.overruled")
