"""Finds the game's own names in a passage, whatever words they hold.

The slots for a player, a Post or a title try such a name first, and then what looks like one.
"""

from functools import lru_cache

from bot.language.parser.quotes import passage_of
from bot.language.text.passage import Passage
from bot.language.text.tokens import Gap

_Index = dict[str, list[tuple[str, list[str]]]]


@lru_cache(maxsize=64)
def _index(players: tuple[str, ...], posts: tuple[str, ...], titles: tuple[str, ...]) -> _Index:
    """By its first word, each name's kind and words, the shortest first."""
    index: _Index = {}
    for kind, names in (("player", players), ("post", posts), ("title", titles)):
        for name in sorted(names, key=len):
            words = [token.word for token in passage_of(name.replace("{", "(")[:200]).tokens]
            if words and all(words) and not words[0].isdigit():
                index.setdefault(words[0], []).append((kind, words))
    return index


def mark_names(
    passage: Passage, players: tuple[str, ...], posts: tuple[str, ...], titles: tuple[str, ...]
) -> None:
    index = _index(players, posts, titles)
    tokens = passage.tokens
    for at, token in enumerate(tokens if index else ()):
        for kind, words in index.get(token.word, ()):
            run = tokens[at : at + len(words)]
            unbroken = all(each.gap < Gap.PARAGRAPH for each in run[1:])
            if unbroken and [each.word for each in run] == words:
                token.names = {**(token.names or {}), kind: at + len(words)}
