"""Finds the game's own names in a passage, whatever words they hold.

The slots for a player, a Post or a title try such a name first, and then what looks like one.
"""

from functools import lru_cache

from bot.language.text.passage import Passage, passage_of
from bot.language.text.tokens import Gap

_Index = dict[str, list[tuple[str, list[str]]]]


@lru_cache(maxsize=64)
def _index(players: tuple[str, ...], posts: tuple[str, ...], titles: tuple[str, ...]) -> _Index:
    """By its first word, each name's kind and words, the shortest first."""
    index: _Index = {}
    people = {tuple(_words(name)) for name in players}
    for kind, names in (("player", players), ("post", posts), ("title", titles)):
        for words in sorted(map(_words, names), key=len):
            if words and all(words) and not _could_capture(kind, words, people):
                index.setdefault(words[0], []).append((kind, words))
    return index


def _words(name: str) -> list[str]:
    return [token.word for token in passage_of(name.replace("{", "(")[:200]).tokens]


def _could_capture(kind: str, words: list[str], people: set[tuple[str, ...]]) -> bool:
    """A proposal titled "P1 and P2", or a player named "Moth for Oracle", must be quoted, or it
    would take the votes that were meant for others."""
    if kind == "title":
        return any(word[-1].isdigit() for word in words) or words[0] in ("all", "everything")
    joins = (at for at, word in enumerate(words) if word in ("for", "and", "over", "then", "as"))
    return words[0].isdigit() or any(tuple(words[:at]) in people for at in joins)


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
