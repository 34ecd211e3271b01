"""The words, marks, blocks and quotations that text is cut into."""

from dataclasses import dataclass
from enum import IntEnum


class Gap(IntEnum):
    """What lies before a token. WRAP is a line break that a mail client probably made."""

    NONE = 0
    SPACE = 1
    WRAP = 2
    LINE = 3
    PARAGRAPH = 4


@dataclass(slots=True)
class Token:
    """`word` is in lower case, and is empty for all but words and marks. `inner` spans what is
    between the delimiters. `stop` is the index of the first token of the next sentence."""

    kind: str
    text: str
    word: str
    start: int
    end: int
    gap: Gap
    inner: tuple[int, int]
    opens: bool = False
    stop: int = 0
    # Where each of the game's own names that starts here ends, by what it is the name of.
    names: dict[str, int] | None = None

    @property
    def is_initial(self) -> bool:
        """Not "H", which ends an order to hold."""
        return len(self.text) == 1 and self.text.isupper() and self.text not in "HI"


ENCLOSED = frozenset({"block", "quoted", "title"})
BARRIERS = frozenset({"quote", "key", "ruler"})
# What is learnt about a word is remembered, but not if it is longer than any keyword could be.
LONGEST_WORD = 100
FIRST_PERSON = frozenset({"i", "i'm", "i'd", "i'll", "i've", "im"})
BULLETS = frozenset("-*•+·")
ABBREVIATIONS = frozenset({"st", "mr", "mrs", "dr", "vs", "e", "g", "prop", "cf", "nos"})
