"""Reads the plain requests that players propose in place of an instruction."""

from bot.game.working.wishes import Wish
from bot.language.working.parsing import Builder, Parts, earley, plain, read

LONGEST_WISH = 200


def read_wish(text: str) -> Wish | None:
    words = plain(text).rstrip(".!")
    if len(words) > LONGEST_WISH:
        return None
    wish: Wish | None = read(earley("wishes"), _WishBuilder(), words)
    return wish


def _subject(parts: Parts) -> str:
    return " ".join(parts).replace('"', "")


class _WishBuilder(Builder):
    def build_repeal(self, parts: Parts) -> Wish:
        return Wish("repeal", _subject(parts))

    def build_removal(self, parts: Parts) -> Wish:
        return Wish("removal", _subject(parts))

    def build_classic(self, parts: Parts) -> Wish:
        return Wish("classic")

    def build_fog(self, parts: Parts) -> Wish:
        return Wish("fog")
