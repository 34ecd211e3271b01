"""Finding quoted words in a rule, however mail re-wrapped or re-punctuated them.

Both sides are cut into words and marks, and spacing is ignored, so a match never starts or ends
inside a word or a number such as 3-4.
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from bot.game.rulebook.prose import Extent, comments, masked

_DASHES = "-‐‑‒–—―−"
_TOKEN = re.compile(
    rf"\d+(?:[{_DASHES}.,:]\d+)+|(?:[^\W_]|[\u0300-\u036f])+|[{_DASHES}]+|\.\.\."
    r"|(?P<marks>={2,})|[^\s\0\u00ad\u200b\ufeff]"
)
_STRAIGHT = str.maketrans(
    dict.fromkeys(_DASHES, "-") | dict.fromkeys('"“”„«»‘’‚`´', "'") | {"…": "..."}
)
_FEWEST_WORDS = 5


class Word(NamedTuple):
    text: str
    start: int
    end: int


def tokens(text: str, within: Extent | None = None) -> list[Word]:
    """Words and marks in a plain form, without heading marks or hidden comments."""
    return [
        Word(_plain(match[0]), *match.span())
        for match in _TOKEN.finditer(text, *(within or (0, len(text))))
        if not match["marks"]
    ]


def token_texts(text: str) -> list[str]:
    return [token.text for token in tokens(text)]


def _plain(token: str) -> str:
    if token.isascii() and token.isalnum():
        return token
    token = unicodedata.normalize("NFC", token.translate(_STRAIGHT))
    return token if token.strip("-") else "-"


def name_key(name: str) -> str:
    """What is left of a title or heading when case, spacing and punctuation are set aside."""
    words = [word for word in token_texts(name) if word[0].isalnum()]
    return " ".join(words).casefold() or name.strip()


def has_comment(text: str) -> bool:
    return next(comments(text), None) is not None


def find_phrase(text: str, phrase: str, within: Extent) -> list[Extent]:
    """The matches in exact case or, failing any, in any case.

    Comments are passed over unless the phrase itself quotes one, marks and all.
    """
    return search(text if has_comment(phrase) else masked(text), phrase, within)


def search(text: str, phrase: str, within: Extent) -> list[Extent]:
    """Matches do not overlap, except that a second is given where it makes a sole one ambiguous."""
    wanted = token_texts(phrase)
    if not wanted:
        return []
    found, words = _cut(text, within)
    starts = _starts(words, wanted) or _starts(
        [word.casefold() for word in words], [word.casefold() for word in wanted]
    )
    return [Extent(found[at].start(), found[at + len(wanted) - 1].end()) for at in starts]


@lru_cache(maxsize=2)
def _cut(text: str, within: Extent) -> tuple[list[re.Match[str]], list[str]]:
    """As `tokens`, but quicker: every edit searches its whole rule, and some do so twice."""
    found = [match for match in _TOKEN.finditer(text, *within) if not match.lastgroup]
    return found, [
        word if word.isascii() and word.isalnum() else _plain(word)
        for word in map(re.Match.group, found)
    ]


def but_for_commas(text: str, phrase: str, within: Extent) -> Extent | None:
    """The only place that has a longer phrase word for word, with other commas inside it."""
    quoted = token_texts(phrase)
    wanted = [word for word in quoted if word != ","]
    if sum(map(str.isalnum, wanted)) < _FEWEST_WORDS or "," in (quoted[0], quoted[-1]):
        return None
    found = [token for token in tokens(masked(text), within) if token.text != ","]
    starts = _starts([token.text for token in found], wanted)
    if len(starts) != 1:
        return None
    return Extent(found[starts[0]].start, found[starts[0] + len(wanted) - 1].end)


def _starts(words: list[str], wanted: list[str]) -> list[int]:
    # str.find is linear even on repetitive text, which comparing lists at each word is not.
    haystack, needle = f" {' '.join(words)} ", f" {' '.join(wanted)} "
    offsets = []
    at = haystack.find(needle)
    while at >= 0:
        offsets.append(at)
        at = haystack.find(needle, at + len(needle) - 1)
    if len(offsets) == 1 and (again := haystack.find(needle, offsets[0] + 1)) >= 0:
        offsets.append(again)
    starts = []
    index = counted = 0
    for offset in offsets:
        index += haystack.count(" ", counted, offset)
        counted = offset
        starts.append(index)
    return starts


def excerpt(text: str, limit: int = 80) -> str:
    """Enough of a player's words to recognise them in a refusal."""
    line = " ".join(text.split())
    return line if len(line) <= limit else line[: limit - 3].rstrip() + "..."
