"""From a line's words to orders, by the grammar.

Lark parses a line's shape, which is its sequence of terminals. Lines come in few shapes, whatever
the map and the position, so each shape is parsed once and then filled in with a line's own words.
"""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

from lark import Token

from bot.game.actions import UnknownOrder, WrittenOrder
from bot.game.board.pieces import UNIT_WORDS, OrderKind
from bot.language.grammar_files import tree_of
from bot.language.orders.words import Word, parser

Orders = list[WrittenOrder | UnknownOrder]

_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5} | {str(n): n for n in range(2, 10)}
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


def parse(words: list[Word]) -> Orders | None:
    orders: Orders = []
    for form in _forms(tuple([kind for kind, _ in words])):
        unit = None if form.unit is None else words[form.unit][1].lower()
        order = WrittenOrder(
            form.kind,
            form.at and _name(words, form.at),
            form.origin and _name(words, form.origin),
            form.to and _name(words, form.to),
            UNIT_WORDS.get(unit, unit) if unit and unit not in ("an", "unit") else None,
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
    tree = tree_of(parser(), ("PLACE" if kind == "STRANGE" else kind for kind in shape))
    if tree is None:
        return ()
    forms: list[_Form] = []
    waiting: list[_Form] = []
    listing, between = False, ""
    for node in tree.children:
        if isinstance(node, Token):
            between = node.type
            continue
        form, separated = _form(node), bool(between)
        if waiting and node.data != "another":
            # "Mun and Ber hold"
            if node.data != "hold" or between != "AND":
                return ()
            forms += [_Form("hold", each.at, unit=each.unit) for each in waiting]
            waiting = []
        if node.data == "backing":
            if not forms or forms[-1].kind not in ("move", "hold"):
                return ()
            backed = forms[-1]
            forms.append(_Form("support", form.at, backed.at, backed.to, form.unit))
            listing = isinstance(node.children[0], Token) and node.children[0].type == "BACKED_BY"
        elif node.data != "another":
            forms.append(form)
            verb_first = isinstance(node.children[0], Token)
            listing = verb_first and form.kind in {"build", "disband", "hold"}
        elif listing and (separated or form.unit is not None):
            forms.append(replace(forms[-1], at=form.at, unit=form.unit))
        elif not (forms and forms[-1].via_convoy and separated and form.unit is None):
            if forms and not separated:
                return ()
            waiting.append(form)
        between = ""
    # "I hold Paris" is more likely a boast.
    only_holds = all(form.kind == "hold" for form in forms)
    boast = only_holds and shape[0] in {"I", "OPENER"} and ("HOLD", "PLACE") in pairwise(shape)
    return () if boast or waiting else tuple(forms)


def _form(node: Any) -> _Form:
    def tokens(tree: Any) -> dict[str, int]:
        return {child.type: child.start_pos for child in tree.children if hasattr(child, "type")}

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
