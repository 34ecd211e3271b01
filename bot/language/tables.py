"""Loads the grammars, and keeps Lark's tables between runs.

A terminal is a list of phrases, written as a regular expression with only `|`, `( )` and `?`, or
else a pattern for a single word, told by its backslash or bracket.
"""

import os
import re
import stat
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from lark import Lark
from lark.lexer import Lexer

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
    folder = _cache_folder()
    cache = str(folder / f"grammar-{zlib.crc32(text.encode()):08x}") if folder else False
    return Lark(text, parser="lalr", lexer=_NoLexer, cache=cache, maybe_placeholders=False)


def _cache_folder() -> Path | None:
    """Lark's cache is a pickle, so it is only kept where nobody else can write."""
    if not hasattr(os, "getuid"):
        return None
    home = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    for shared in (False, True):
        with suppress(OSError):
            if shared:
                folder = Path(tempfile.gettempdir(), f"spoonbot-{os.getuid()}")
            elif not (folder := home / "spoonbot").is_absolute():
                continue
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            found = folder.lstat()
            private = found.st_uid == os.getuid() and not found.st_mode & 0o022
            if private and stat.S_ISDIR(found.st_mode) and os.access(folder, os.W_OK):
                return folder
    return None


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
