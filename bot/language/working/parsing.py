"""Earley parsers, for grammars whose nouns and verbs may be almost any word."""

import re
from functools import cache
from typing import Any, NamedTuple, TypeVar

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedInput

from bot.language.grammar_files import grammar_text
from bot.language.parser.lark_tables import EarleyParse, TooManySteps, grammar_of, whole_words

T = TypeVar("T")

# For one sentence. The dearest that people write take a few thousand.
MOST_STEPS = 10_000

_STRAIGHT = str.maketrans("“”„‘’", '"""\'\'')
# Files that add to a grammar's rules with %extend.
_EXTENSIONS = {"working": ("working_board", "working_players")}


class Unreadable(Exception):
    """The words fit the grammar, but could be taken two ways, or in none that makes sense."""


class Parts(list[Any]):
    """What a grammar rule's children have been built into."""

    def every(self, sort: type[T]) -> list[T]:
        return [part for part in self if isinstance(part, sort)]

    def of(self, union: Any) -> list[Any]:
        """As `every`, whose type does not admit a union."""
        return [part for part in self if isinstance(part, union)]

    def first(self, union: Any, default: Any = None) -> Any:
        return next(iter(self.of(union)), default)

    def token(self, *names: str) -> str | None:
        """The text of the first terminal with one of these names, in lower case."""
        return next((part.lower() for part in self.every(Token) if part.type in names), None)


class Builder(Transformer[Token, Any]):
    """Has a method `build_x` for each rule `x` of its grammar, which is given the rule's Parts."""

    def __default__(self, data: str, children: list[Any], meta: Any) -> Any:
        return getattr(self, f"build_{data}")(Parts(children))


def plain(text: str) -> str:
    """On one line, with straight quotation marks."""
    return " ".join(text.translate(_STRAIGHT).split())


@cache
def earley(*names: str) -> Lark:
    files = [file for name in names for file in (name, *_EXTENSIONS.get(name, ()))]
    return Lark(
        f'{grammar_text(*files)}\n%ignore " "',
        parser="earley",
        lexer="dynamic",
        g_regex_flags=re.IGNORECASE,
        edit_terminals=whole_words,
        maybe_placeholders=False,
    )


def read(parser: Lark, builder: Builder, text: str) -> Any:
    """What the builder makes of the whole text, or None."""
    return attempt(parser, builder, text).meaning


class ParseResult(NamedTuple):
    """`stuck` is how far the grammar read, if not to the end. `steps` is what that cost."""

    meaning: Any
    stuck: int | None
    steps: int


def attempt(parser: Lark, builder: Builder, text: str) -> ParseResult:
    parse = EarleyParse(grammar_of(parser), text, MOST_STEPS)
    try:
        parsed = parse.tree()
    except UnexpectedCharacters as error:
        at = error.pos_in_stream or 0
        return ParseResult(None, at + text.startswith(" ", at), parse.steps)
    except (UnexpectedInput, TooManySteps):
        return ParseResult(None, len(text), parse.steps)
    # Choosing among the readings costs as much again as finding them.
    try:
        return ParseResult(builder.transform(parsed), None, 2 * parse.steps)
    except Unreadable:
        return ParseResult(None, None, 2 * parse.steps)
