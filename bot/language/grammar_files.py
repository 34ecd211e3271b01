"""Loads the grammars, and keeps Lark's tables between runs.

A terminal is a list of phrases, written as a regular expression with only `|`, `( )` and `?`, or
else a pattern for a single word, told by its backslash or bracket.
"""

import re
import zlib
from collections.abc import Iterable, Iterator
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput
from lark.lexer import Lexer

from bot.caches import cache_folder
from bot.resources import GRAMMAR


class _NoLexer(Lexer):
    """Tokens are fed to the parser, so Lark need not compile a lexer."""

    def __init__(self, conf: Any) -> None:
        pass

    def lex(self, *_: Any) -> Iterator[Any]:
        return iter(())


def grammar_text(*names: str) -> str:
    return "\n".join((GRAMMAR / f"{name}.lark").read_text(encoding="utf-8") for name in names)


def load(text: str) -> Lark:
    """For tokens that are fed to it."""
    return cached_parser(text, lexer=_NoLexer, maybe_placeholders=False)


def cached_parser(text: str, **options: Any) -> Lark:
    folder = cache_folder()
    cache = str(folder / f"grammar-{zlib.crc32(text.encode()):08x}") if folder else False
    return Lark(text, parser="lalr", cache=cache, **options)


def tree_of(parser: Lark, terminals: Iterable[str], start: str = "start") -> Tree[Any] | None:
    """None if the grammar has no such sequence. A token's `start_pos` is its place in it."""
    reading = parser.parse_interactive("", start=start)
    try:
        for index, name in enumerate(terminals):
            reading.feed_token(Token(name, "", index))
        tree: Tree[Any] = reading.feed_token(Token("$END", ""))
    except UnexpectedInput:
        return None
    return tree


def is_pattern(terminal: str) -> bool:
    return "\\" in terminal or "[" in terminal


def phrases(terminal: str) -> list[str]:
    """Everything that a terminal such as `(re)?submit|put (in|forward)` stands for."""
    if "(" not in terminal and "?" not in terminal:
        return terminal.split("|")
    pieces = re.findall(r"[()|]|[^()|?]\?|[^()|?]+(?!\?)|\?", terminal.replace("(?:", "("))
    return _alternatives(pieces[::-1])


def _alternatives(pieces: list[str]) -> list[str]:
    done, current = list[str](), [""]
    while pieces and (piece := pieces.pop()) != ")":
        if piece == "|":
            done, current = done + current, [""]
            continue
        endings = [piece[0], ""] if piece.endswith("?") else [piece]
        if piece == "(":
            endings = _alternatives(pieces)
            if pieces and pieces[-1] == "?":
                endings.append(pieces.pop()[:0])
        current = [start + ending for start in current for ending in endings]
    return done + current
