"""Lines that the grammar does not take as they stand.

Some are orders with a misspelt name, or a verb for the referee. Some are near misses, to ask about.
Most are conversation, which gets no reply.
"""

from collections.abc import Iterator
from difflib import get_close_matches
from string import ascii_lowercase

from bot.game.actions import UnknownOrder
from bot.game.notes import Refusal
from bot.language.orders.forms import Orders, parse
from bot.language.orders.words import Knows, Word, cut, loosen

_VERBS = ("holds", "moves", "supports", "convoys", "retreats", "disbands")
_ACTS = frozenset({"TO", "HOLD", "MOVE", "ATTACK", "SUPPORT", "CONVOY"})
# "A war looms" is not about Warsaw.
_EVERYDAY = frozenset(
    {"arm", "bar", "black", "both", "bud", "channel", "con", "den", "east", "gal", "gas", "gulf"}
    | {"live", "mid", "nap", "nor", "north", "pic", "pie", "port", "rum", "war", "west"}
)


def read_loosely(text: str, words: list[Word], knows: Knows) -> Orders | None:
    kinds = {kind for kind, _ in words}
    if not words or words[-1][0] == "QUESTION":
        return None
    if {"EVERY", "HOLD"} <= kinds <= {"EVERY", "HOLD", "UNIT", "I", "ORDERS", "TO", "OF"}:
        raise Refusal("orders.name_each_unit")
    if orders := _parse_loosely(words, knows) or _bare_unknown_order(text, words):
        return orders
    # A territory that players added may be named like a keyword.
    if "UNIT" in kinds and (orders := parse(cut(text, knows, names_first=True))):
        return orders
    starts = _unit_ordered(words) is not None or _starts_like_an_order(_body(words))
    if not (starts or _has_order_inside(words)):
        return None
    if "HEDGE" in kinds:
        raise Refusal("orders.conditional")
    if not starts:
        raise Refusal("orders.unreadable")
    return _read_clauses(text, words, knows)


def _bare_unknown_order(text: str, words: list[Word]) -> Orders | None:
    """The rules' own notation names no unit. Only abbreviations set such a line apart from talk."""
    match words:
        case [("PLACE", at), ("WORD", verb), ("PLACE", to)]:
            if len(at) == len(to) == 3 and verb.endswith("s") and not {at, to} <= _EVERYDAY:
                unknown = _unknown_order([("UNIT", "unit"), *words], text.strip())
                return [unknown] if unknown else None
    return None


def _read_clauses(text: str, words: list[Word], knows: Knows) -> Orders | None:
    clauses: list[list[Word]] = [[]]
    for index, word in enumerate(words):
        if word[0] == "SEPARATOR" or (
            word[0] == "AND" and _unit_ordered(words[index + 1 : index + 4])
        ):
            clauses.append([])
        else:
            clauses[-1].append(word)
    clauses = [clause for clause in clauses if clause]
    orders: Orders = []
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


def _parse_loosely(words: list[Word], knows: Knows) -> Orders | None:
    loose = loosen(words)
    if not any(kind in {"PLACE", "UNIT", "WAIVE"} for kind, _ in loose):
        return None
    orders = parse(loose)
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
    long = all(len(name) > 4 for name in strange)
    if not ((known and (signs or long or units)) or (units and (signs or capitals))):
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
    opening = {"TO", "NUMBER", "NATION", "COLON", "I", "ORDERS", "LABEL", "OPENER"}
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
    match [word for word in words[:6] if word[0] != "COAST"]:
        case [("PLACE", _), ("TO", sign), ("PLACE", _), *_]:
            return _is_sign(sign)
        case [("PLACE", _), ("HOLD" | "SUPPORT" | "CONVOY", sign), *_]:
            return _is_sign(sign)
        case [("MOVE" | "BUILD" | "DISBAND", _), ("UNIT", _), ("PLACE", name), *_]:
            return name not in _EVERYDAY
        case [("MOVE", "moves"), ("PLACE", _), ("TO", _), ("PLACE", _), *_]:
            return True
        case [("UNIT", _), ("PLACE", name), (act, _), *_]:
            return name not in _EVERYDAY and act in _ACTS
    return False


def _has_order_inside(words: list[Word]) -> bool:
    """Does an order follow other words, which do not show that it is only being talked about?"""
    conditional = False
    for index, (kind, _) in enumerate(words):
        if _starts_like_an_order(words[index : index + 6]):
            return _is_near_miss(words[index:])
        conditional = conditional or kind == "HEDGE"
        if kind in {"CAPTION", "EXAMPLE"} or (kind == "AUXILIARY" and not conditional):
            return False
    return False


def _is_near_miss(words: list[Word]) -> bool:
    """Starts as an order, and does not go on as a remark about one."""
    found = _unit_ordered(words)
    if found and found[1] and found[1][0][0] not in {*_ACTS, "PLACE", "COLON", "BUILD", "DISBAND"}:
        return False
    prose = (kind for kind, _ in words if kind in {"WORD", "JOINER", "AUXILIARY"})
    return next(prose, None) != "AUXILIARY"


def _unknown_order(words: list[Word], text: str | None) -> UnknownOrder | None:
    found = _unit_ordered(words)
    if not found or not found[1]:
        return None
    at, rest = found
    if rest[0][0] in {"TO", "COLON"} and _body(words)[0] != words[0] and len(rest) > 1:
        rest = rest[1:]  # "I order A Par to dig in"
    kinds = [kind for kind, _ in rest]
    if kinds[0] not in {"WORD", "BUILD"} or "AUXILIARY" in kinds[:3]:
        return None
    # "A Paris trip" has only an article where an order has a unit.
    if len(at) > 3 and _body(words)[0][1].lower() == "a":
        verb = rest[0][1].endswith("s") or "PLACE" in kinds or "I" in dict(words)
        if not verb or kinds.count("WORD") > 3 or "AUXILIARY" in kinds:
            return None
    if _has_order_inside(rest):
        raise Refusal("orders.unreadable")
    if meant := get_close_matches(rest[0][1].lower(), _VERBS, n=1, cutoff=0.75):
        raise Refusal("orders.misspelt_verb", written=rest[0][1], meant=meant[0])
    return UnknownOrder(at, text or " ".join(word for _, word in words))
