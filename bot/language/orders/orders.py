"""Orders as players write them."""

from typing import Any

from bot.game.actions import UnknownOrder, WrittenOrder
from bot.game.board.map import Board
from bot.game.board.orders import locate
from bot.game.board.pieces import territory_of
from bot.language.orders.forms import parse
from bot.language.orders.misses import read_loosely
from bot.language.orders.prose import plainly
from bot.language.orders.words import Knows, Word, cut

LONGEST_LINE = 4000

# Short for territories, but "Both hold" and "East - West" are not orders.
_PLAIN_ENGLISH = frozenset({"black", "both", "east", "live", "north", "port", "west"})


def read_orders(
    text: str, knows: Knows | None = None, *, submitting: bool = False
) -> list[WrittenOrder | UnknownOrder] | None:
    """The orders in one line or sentence, or None if it is something else.

    `knows` says whether a name is on the board. A clear order comes back even with a name that is
    not, for `interpret` to ask about. Raises Refusal for a near miss.
    """
    if len(text) > LONGEST_LINE or text.lstrip().startswith((">", "|")):
        return None
    knows = knows or _could_be_a_name
    words = _without_idle_commas(cut(text, knows))
    if _is_plain_english(words):
        return None
    return parse(words) or read_loosely(text, plainly(words, submitting=submitting), knows)


def order_json(written: WrittenOrder | UnknownOrder, board: Board) -> dict[str, Any]:
    """The order as `parse --json` prints it. A named coast has a key of its own."""
    if isinstance(written, UnknownOrder):
        at = locate(board, WrittenOrder("hold", written.at))["at"]
        return {"kind": "unknown_order", "at": territory_of(at), "text": written.text}
    result: dict[str, Any] = {"kind": "order", "order": written.order}
    for key, place in locate(board, written).items():
        result[key], _, coast = place.partition("/")
        if coast:
            result[f"{key}_coast"] = coast
    if written.via_convoy:
        result["via_convoy"] = True
    return result


def _without_idle_commas(words: list[Word]) -> list[Word]:
    """The one in "Edi - Nwy, by convoy" separates no orders."""
    if ("SEPARATOR", ",") not in words:
        return words
    following = [kind for kind, _ in words[1:]] + [""]
    return [
        word
        for word, after in zip(words, following, strict=True)
        if word != ("SEPARATOR", ",") or after not in ("VIA", "CONVOYED")
    ]


def _could_be_a_name(name: str) -> bool:
    """With no map to ask, only abbreviations are taken for names without more evidence."""
    return len(name) == 3 and name.isalpha()


def _is_plain_english(words: list[Word]) -> bool:
    for kind, text in words:
        if (kind == "UNIT" and text != "a") or (
            kind == "PLACE" and text.lower() not in _PLAIN_ENGLISH
        ):
            return False
    return any(kind == "PLACE" for kind, _ in words)
