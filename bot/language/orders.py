"""Orders as players write them.

Lark parses a line's shape, which is its sequence of terminals. Lines come in few shapes, whatever
the map and the position, so each shape is parsed once and then filled in with a line's own words.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from string import ascii_lowercase
from typing import Any

from bot.game.actions import UnknownOrder, WrittenOrder
from bot.game.board.map import Board
from bot.game.board.orders import locate
from bot.game.board.pieces import OrderKind, UnitType, territory_of
from bot.game.notes import Refusal
from bot.language.order_words import Knows, Word, cut, loosen, parser

LONGEST_LINE = 4000

_UNIT_TYPES: dict[str, UnitType] = {
    "a": "army",
    "army": "army",
    "f": "navy",
    "n": "navy",
    "fleet": "navy",
    "navy": "navy",
}
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5} | {str(n): n for n in range(2, 10)}
_VERBS = ("holds", "moves", "supports", "convoys", "retreats", "disbands")
_ACTS = frozenset({"TO", "HOLD", "MOVE", "ATTACK", "SUPPORT", "CONVOY"})
# "A war looms" is not about Warsaw.
_EVERYDAY = frozenset(
    {"arm", "bar", "black", "both", "bud", "channel", "con", "den", "east", "gal", "gas", "gulf"}
    | {"live", "mid", "nap", "nor", "north", "pic", "pie", "port", "rum", "war", "west"}
)

_Place = tuple[int, int | None]  # where the name and the coast are among the words


@dataclass(frozen=True, slots=True)
class _Form:
    """An order with, in place of each word, that word's position in the line."""

    kind: OrderKind
    at: _Place | None = None
    origin: _Place | None = None
    to: _Place | None = None
    unit: int | None = None
    via_convoy: bool = False
    count: int | None = None


def read_orders(text: str, knows: Knows | None = None) -> list[WrittenOrder | UnknownOrder] | None:
    """The orders in one line or sentence, or None if it is something else.

    `knows` says whether a name is on the board. A clear order comes back even with a name that is
    not, for `interpret` to ask about. Raises Refusal for a near miss.
    """
    if len(text) > LONGEST_LINE:
        return None
    knows = knows or _could_be_a_name
    words = cut(text, knows)
    return _parse(words) or _read_loosely(text, words, knows)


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


def _could_be_a_name(name: str) -> bool:
    """With no map to ask, only abbreviations are taken for names without more evidence."""
    return len(name) == 3 and name.isalpha()


def _parse(words: list[Word]) -> list[WrittenOrder | UnknownOrder] | None:
    orders: list[WrittenOrder | UnknownOrder] = []
    for form in _forms(tuple([kind for kind, _ in words])):
        unit = None if form.unit is None else words[form.unit][1].lower()
        order = WrittenOrder(
            form.kind,
            form.at and _name(words, form.at),
            form.origin and _name(words, form.origin),
            form.to and _name(words, form.to),
            _UNIT_TYPES.get(unit) if unit else None,
            form.via_convoy,
        )
        orders.append(order)
        if form.count is not None:
            orders += [order] * (_COUNTS.get(words[form.count][1].lower(), 1) - 1)
    return orders or None


def _name(words: list[Word], place: _Place) -> str:
    name, coast = place
    if coast is None:
        return words[name][1]
    compass = next(letter for letter in words[coast][1].lower() if letter.isalpha())
    return f"{words[name][1]}/{compass}c"


@lru_cache(maxsize=1024)
def _forms(shape: tuple[str, ...]) -> tuple[_Form, ...]:
    """The orders that a line of this shape gives. Empty if the grammar has no such line."""
    from lark import Token, Tree, UnexpectedInput

    reading = parser().parse_interactive(start="start")
    try:
        for index, kind in enumerate(shape):
            reading.feed_token(Token("PLACE" if kind == "STRANGE" else kind, index))
        tree = reading.feed_eof()
    except UnexpectedInput:
        return ()
    forms: list[_Form] = []
    for node in tree.children:
        if not isinstance(node, Tree):
            continue
        form = _form(node)
        if node.data != "another":
            forms.append(form)
        elif forms and forms[-1].kind in {"build", "disband"}:
            forms.append(_Form(forms[-1].kind, form.at, unit=form.unit))
        elif not (forms and forms[-1].via_convoy and form.unit is None):
            return ()
    # "I hold Paris" is more likely a boast.
    return () if shape == ("I", "HOLD", "PLACE") else tuple(forms)


def _form(node: Any) -> _Form:
    def tokens(tree: Any) -> dict[str, int]:
        return {child.type: child.value for child in tree.children if isinstance(child, str)}

    def place(role: str) -> _Place | None:
        found = parts.get(role)
        return (found["PLACE"], found.get("COAST")) if found else None

    branches = [child for child in node.children if not isinstance(child, str)]
    parts = {str(branch.data): tokens(branch) for branch in branches}
    own = tokens(node)
    if node.data == "waive":
        return _Form("waive", count=own.get("COUNT", own.get("NUMBER")))
    if "carrier" in parts:
        parts["unit"], parts["origin"] = parts["carrier"], parts["unit"]
    stops = sum(branch.data == "to" for branch in branches)
    by_sea = node.data == "move" and ("by_sea" in parts or "CONVOY" in own or stops > 1)
    kind: Any = str(node.data)
    unit = parts["unit"].get("UNIT")
    return _Form(kind, place("unit"), place("origin"), place("to"), unit, by_sea)


def _read_loosely(
    text: str, words: list[Word], knows: Knows
) -> list[WrittenOrder | UnknownOrder] | None:
    """Misspelt names, unknown verbs and near misses, as against conversation."""
    if not words or words[-1][0] == "QUESTION":
        return None
    if orders := _parse_loosely(words, knows):
        return orders
    if _unit_ordered(words) is None and not _starts_like_an_order(words):
        return _parse(cut(text, knows, names_first=True)) if words[0][0] == "UNIT" else None
    if any(kind == "HEDGE" for kind, _ in words):
        raise Refusal("orders.conditional")
    if orders := _parse(cut(text, knows, names_first=True)):
        return orders
    clauses = [
        list(clause)
        for is_separator, clause in groupby(words, lambda word: word[0] == "SEPARATOR")
        if not is_separator
    ]
    orders = []
    for clause in clauses:
        if found := _parse_loosely(clause, knows):
            orders += found
        elif unknown := _unknown_order(clause, text.strip() if len(clauses) == 1 else None):
            orders.append(unknown)
        elif orders or _is_near_miss(clause):
            raise Refusal("orders.unreadable")
        else:
            return None
    return orders


def _parse_loosely(words: list[Word], knows: Knows) -> list[WrittenOrder | UnknownOrder] | None:
    loose = loosen(words)
    if not any(kind in {"PLACE", "UNIT", "WAIVE"} for kind, _ in loose):
        return None
    orders = _parse(loose)
    return orders if orders and _is_convincing(loose, knows) else None


def _is_convincing(words: list[Word], knows: Knows) -> bool:
    """Is this line an order, although the map lacks some of its names?"""
    strange = [text for kind, text in words if kind == "STRANGE"]
    known = sum(kind == "PLACE" and text not in _EVERYDAY for kind, text in words)
    units = [text.lower() for kind, text in words if kind == "UNIT"]
    signs = [text for kind, text in words[1:] if kind in _ACTS and _is_sign(text)]
    if any(len(name.split()) > 4 for name in strange):
        return False
    if not strange or known >= 2:
        return True
    # "A" may be only the article, and one dash only punctuation.
    named_unit = any(unit not in {"a", "an", "unit"} for unit in units)
    arrow = any(len(sign) > 1 or sign in "→⇒" for sign in signs)
    capitals = all(name[0].isupper() for name in strange)
    short = all(len(name) <= 4 for name in strange)
    if known and ((units and (signs or capitals or named_unit)) or (arrow and capitals)):
        return True
    if units and signs and (named_unit or (capitals and short)):
        return True
    if named_unit and capitals:
        return True
    if not (known or (units and (signs or capitals))):
        return False
    return all(any(map(knows, _slips(name.lower()))) for name in strange)


def _is_sign(text: str) -> bool:
    return len(text) == 1 or not text.isalpha()


def _slips(name: str) -> Iterator[str]:
    """Everything that is one slip of the finger away from a name."""
    for index in range(len(name) + 1 if len(name) < 30 else 0):
        head, tail = name[:index], name[index:]
        yield head + tail[1:]
        yield head + tail[1:2] + tail[:1] + tail[2:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]


def _body(words: list[Word]) -> list[Word]:
    """The words after any bullet, label or opener."""
    opening = {"TO", "NUMBER", "NATION", "COLON", "I", "ORDERS"}
    return words[next((i for i, (kind, _) in enumerate(words) if kind not in opening), 0) :]


def _unit_ordered(words: list[Word]) -> tuple[str, list[Word]] | None:
    """If the line starts by naming a unit, its place and the words that follow."""
    match _body(words):
        case [("UNIT", unit), ("PLACE", name), *rest]:
            if unit.lower() in {"a", "an"} and name in _EVERYDAY:
                return None
            return name, [word for word in rest if word[0] != "COAST"]
    return None


def _starts_like_an_order(words: list[Word]) -> bool:
    match _body(words):
        case [("PLACE", _), ("TO", sign), ("PLACE", _), *_]:
            return _is_sign(sign)
        case [("PLACE", _), ("HOLD" | "SUPPORT" | "CONVOY", sign), *_]:
            return _is_sign(sign)
        case [("MOVE" | "BUILD" | "DISBAND", _), ("UNIT", _), ("PLACE", name), *_]:
            return name not in _EVERYDAY
    return False


def _is_near_miss(words: list[Word]) -> bool:
    """Starts as an order, and does not go on as a remark about one."""
    found = _unit_ordered(words)
    if found and not (found[1] and found[1][0][0] in _ACTS):
        return False
    return not any(kind == "AUXILIARY" and text.lower() != "or" for kind, text in words)


def _unknown_order(words: list[Word], text: str | None) -> UnknownOrder | None:
    from difflib import get_close_matches

    found = _unit_ordered(words)
    if not found or not found[1]:
        return None
    at, rest = found
    if rest[0][0] in {"TO", "COLON"} and _body(words)[0] != words[0] and len(rest) > 1:
        rest = rest[1:]  # "I order A Par to dig in"
    kinds = [kind for kind, _ in rest]
    if kinds[0] not in {"WORD", "BUILD"} or "AUXILIARY" in kinds:
        return None
    if kinds.count("WORD") > (3 if len(at) > 3 else 8):
        return None
    if meant := get_close_matches(rest[0][1].lower(), _VERBS, n=1, cutoff=0.75):
        raise Refusal("orders.misspelt_verb", written=rest[0][1], meant=meant[0])
    return UnknownOrder(at, text or " ".join(word for _, word in words))
