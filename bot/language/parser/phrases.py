"""Wordings that a plug-in adds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from lark import Lark, LarkError, Token

from bot.game.actions import Custom

LONGEST_PHRASE = 300


@dataclass(frozen=True)
class Phrase:
    """`grammar` is a Lark LALR grammar with a `start` rule, for one whole sentence.

    Spaces between its terminals are ignored, and so are case and a closing full stop.
    """

    name: str
    grammar: str


@cache
def _parser(phrase: Phrase) -> Lark:
    text = f"{phrase.grammar}\n%ignore /[ ]+/\n"
    return Lark(text, parser="lalr", propagate_positions=True, g_regex_flags=re.I)


def read_phrase(text: str, phrases: Sequence[Phrase]) -> Custom | None:
    text = text.lstrip("-*• ").rstrip(".! ")
    for phrase in phrases if len(text) <= LONGEST_PHRASE else ():
        parser = _parser(phrase)
        try:
            tree = parser.parse(text)
        except LarkError:
            continue
        words: dict[str, str] = {}
        for node in [] if isinstance(tree, Token) else reversed([*tree.iter_subtrees()]):
            if node.data != "start" and not node.meta.empty:
                words.setdefault(str(node.data), text[node.meta.start_pos : node.meta.end_pos])
        return Custom(phrase.name, text, words)
    return None
