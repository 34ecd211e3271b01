"""A line cut into the terminals of grammar/orders.lark, with the map's names found in it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache

from lark import Lark

from bot.language.grammar_files import cached_parser, grammar_text

Knows = Callable[[str], bool]
Word = tuple[str, str]  # its terminal, and its text

LONGEST_NAME = 6
# Terminals that find their own ends. The others are whole words or single marks.
_SPANS = (
    *("COAST", "REMARK", "INSTEAD", "TO", "NUMBER", "OPENER", "EXAMPLE", "OFF_THE_BOARD"),
    *("BACKED_BY", "BACKS_IT", "_STILL", "WORD"),
)
_MARKS = frozenset(
    {"COAST", "REMARK", "INSTEAD", "TO", "NUMBER", "SEPARATOR", "COLON", "QUESTION", "MARK"}
)
_BEFORE_A_UNIT = frozenset({"SUPPORT", "CONVOY"})


@dataclass(frozen=True)
class GameNames:
    """A `Knows` for a game whose rules define kinds of unit, which orders then name."""

    knows: Knows
    unit_kinds: frozenset[str]

    def __call__(self, name: str) -> bool:
        return self.knows(name)


@cache
def parser() -> Lark:
    return cached_parser(grammar_text("orders"), lexer="basic", start=["start", "short", "prose"])


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """One pattern that cuts a line up, and one that names each piece."""
    terminals = {each.name: each.pattern.to_regexp() for each in parser().terminals}
    cutter = "|".join([*(terminals[name] for name in _SPANS), r"\S"])
    names = sorted(terminals, key=lambda name: (name == "WORD", name))
    namer = "|".join(f"(?P<{name}>{terminals[name]})" for name in names)
    return re.compile(cutter, re.IGNORECASE), re.compile(namer)


@lru_cache(maxsize=4096)
def _terminal(piece: str) -> str:
    match = _patterns()[1].fullmatch(piece.lower().replace("’", "'"))
    return match.lastgroup or "MARK" if match else "MARK"


def cut(text: str, knows: Knows, *, names_first: bool = False) -> list[Word]:
    """With `knows`, a name is a PLACE. With `names_first`, it is one even if it is a keyword."""
    return list(_cut(text, knows, names_first))


@lru_cache(maxsize=32)  # A line is tried as orders, as short orders, and as a near miss.
def _cut(text: str, knows: Knows, names_first: bool) -> list[Word]:
    pieces = [piece for piece in _patterns()[0].findall(text) if piece != "."]
    kinds = [_terminal(piece) for piece in pieces]
    if isinstance(knows, GameNames):
        _join_unit_kinds(pieces, kinds, knows)
    words: list[Word] = []
    start, count = 0, len(pieces)
    while start < count:
        kind, piece = kinds[start], pieces[start]
        start += 1
        if kind not in _MARKS and piece[0].isalnum():
            end = start
            while end < count and end - start < LONGEST_NAME and _continues(kinds, pieces, end):
                end += 1
            while end > start and not (
                pieces[end - 1] != "-" and knows(name := " ".join(pieces[start - 1 : end]))
            ):
                end -= 1
            if end > start and name.lower().startswith("the ") and end == start + 1:
                continue  # "The English" may be a nation or a sea, as "English" may.
            if end > start:
                kind, piece, start = "PLACE", name.replace(" - ", "-"), end
            elif kind == "NATION":
                if knows(piece) and not _is_adjective(words, kinds[start : start + 1]):
                    kind = "PLACE"
            elif (kind == "WORD" or names_first) and knows(piece):
                kind = "PLACE"
        elif kind == "REMARK":
            words += _remark(piece, words, knows)
            continue
        elif kind == "INSTEAD":
            words += _replaced(piece, knows)
            continue
        if kind != "FILLER":
            words.append((kind, piece))
    return words


def _join_unit_kinds(pieces: list[str], kinds: list[str], names: GameNames) -> None:
    """Make one UNIT of each name of a kind. After a place, a keyword is still a verb."""
    for name in sorted(names.unit_kinds, key=len, reverse=True):
        parts = _patterns()[0].findall(name)
        for at in reversed(range(len(pieces))):
            span = slice(at, at + len(parts))
            if [piece.lower() for piece in pieces[span]] != parts or names(name):
                continue
            if kinds[at] == "WORD" or not (at and names(pieces[at - 1])):
                pieces[span], kinds[span] = [name], ["UNIT"]


def _continues(kinds: list[str], pieces: list[str], index: int) -> bool:
    """Could this piece be the next part of a name?"""
    kind = kinds[index]
    if kind in _MARKS:
        return pieces[index] == "-" or kind == "NUMBER"
    return kind == "WORD" or len(pieces[index]) > 1


def _is_adjective(before: list[Word], after: list[str]) -> bool:
    """Tells "the English army" from "to English", which is the Channel."""
    expects_unit = not before or before[-1][0] in {*_BEFORE_A_UNIT, "SEPARATOR", "AND"}
    return expects_unit and after in (["UNIT"], ["WORD"], ["ORDERS"], ["COLON"])


def _remark(piece: str, before: list[Word], knows: Knows) -> list[Word]:
    """What a remark adds to an order: usually nothing."""
    inner = cut(re.sub(r"[()\[\]#]|//", " ", piece), knows)
    kinds = [kind for kind, _ in inner]
    if kinds == ["AUXILIARY"] and inner[0][1].lower().endswith("ed"):
        return inner  # "(bounced)" makes it a record.
    if "HEDGE" in kinds or "EXAMPLE" in kinds:
        return [("HEDGE", piece)]
    if kinds in (["PLACE"], ["PLACE", "COAST"]) and before and before[-1][0] == "UNIT":
        return inner
    if before and before[-1][0] in _BEFORE_A_UNIT:
        return inner
    if kinds in (["VIA", "CONVOY"], ["CONVOY"], ["CONVOYED"]):
        return [("CONVOYED", piece)]
    return []


def _replaced(piece: str, knows: Knows) -> list[Word]:
    """ "Instead of Lon - Eng" adds nothing to an order, but ", not really" takes it back."""
    inner = cut(" ".join(piece.lstrip(", ").split()[1:]), knows)
    kinds = {kind for kind, _ in inner}
    if kinds & {"PLACE", "HOLD"} and not kinds & {"HEDGE", "AUXILIARY", "JOINER", "WORD"}:
        return []
    return [("SEPARATOR", ","), ("AUXILIARY", "not"), *inner]


def loosen(words: list[Word]) -> list[Word]:
    """Read words that the map does not know as whatever would fit where they stand.

    A run of them becomes one STRANGE name, unless it stands where a country's name would.
    """
    kinds = ["", *(kind for kind, _ in words), ""]
    loose: list[Word] = []
    for index, (kind, text) in enumerate(words):
        before, after = kinds[index], kinds[index + 2]
        last = loose[-1][0] if loose else ""
        if kind == "WORD" and (
            (after == "UNIT" and before in _BEFORE_A_UNIT)
            or (after == "COLON" and not before and text[0].isupper())
        ):
            loose.append(("NATION", text))
        elif kind == "MOVE" and after in {"COLON", "LABEL"}:
            loose.append(("LABEL", text))
        elif kind == after == "UNIT" and text.lower() in {"a", "an"}:
            continue
        elif kind == "UNIT" and len(text) > 2 and last == "PLACE" and after != "PLACE":
            loose.insert(-1, (kind, text))  # "my Paris army"
        elif kind in {"WORD", "SEA", "OF"} and last == "STRANGE":
            loose[-1] = ("STRANGE", f"{loose[-1][1]} {text}")
        elif kind == "WORD" and last == "PLACE" and _is_second_word(loose[-1][1], text, after):
            # The misspelt end of a long name: "Black See".
            loose[-1] = ("STRANGE", f"{loose[-1][1]} {text}")
        else:
            loose.append(("STRANGE" if kind == "WORD" else kind, text))
    return loose


def _is_second_word(first: str, second: str, after: str) -> bool:
    return len(first) > 3 and second.istitle() and after in {"TO", "HOLD", ""}
