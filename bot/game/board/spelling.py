"""The ways in which a name may be written and shortened."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

_SHORTEST = 3
_INITIALS = frozenset(
    {"north", "south", "east", "west", "northern", "southern", "eastern", "western", "gulf"}
)
_SMALL_WORDS = frozenset({"the", "of"})
_COMMON_NOUNS = frozenset({"sea", "ocean", "bay", "coast", "land"})
_WORD = re.compile(r"[^\W_]+")


def plain(name: str) -> str:
    """Without case, accents or punctuation."""
    if name.isascii() and name.isalpha():
        return name.lower()
    if not name.isascii():
        letters = unicodedata.normalize("NFKD", name).replace("’", "")
        name = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(_WORD.findall(name.casefold().replace("'", "")))


def index_names(names: Mapping[str, Sequence[str]]) -> dict[str, tuple[str, ...]]:
    """Map spellings to ids. An id beats a name or alias, and those beat a shortened name."""
    exact: dict[str, set[str]] = defaultdict(set)
    short: dict[str, set[str]] = defaultdict(set)
    for key, (name, *aliases) in names.items():
        for spelling in map(plain, (name, *aliases)):
            exact[spelling].add(key)
            exact[spelling.replace(" ", "")].add(key)
        for spelling in _shortened(plain(name).split()):
            short[spelling].add(key)
    index = {spelling: tuple(sorted(keys)) for spelling, keys in (short | exact).items()}
    return index | {key: (key,) for key in names}


def _shortened(words: list[str]) -> Iterator[str]:
    telling = [word for word in words if word not in _SMALL_WORDS]
    yield from (word for word in telling[1:] if word not in _COMMON_NOUNS and len(word) > _SHORTEST)
    for version in (words, telling):
        for count in range(1, min(len(version), 3) + 1):
            if version[count - 1] in _SMALL_WORDS:
                continue
            choices = [_stems(word) for word in version[:count]]
            if count > 1 and version[0] in _INITIALS:
                choices[0].append(version[0][0])
            if count > 1 and version[0] == "st":
                choices[0].append("saint")
            spellings = map(" ".join, product(*choices))
            yield from (spelling for spelling in spellings if len(spelling) >= _SHORTEST)


def _stems(word: str) -> list[str]:
    return [word[:length] for length in range(_SHORTEST, min(len(word), 14))] + [word]
