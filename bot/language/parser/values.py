"""Numbers, titles and references, from the words that a grammar matched."""

import re

from bot.game.board.pieces import Phase
from bot.language.parser.grammar import Match
from bot.language.text.numerals import value_of

_TAKE = re.compile(
    r"[\s,;:(\[-]+(?:(?:take|try|attempt|version|rev\.?|revision|mk\.?) ?#?"
    r"(?:\d+|two|three|four|five|i{2,3})|v\d[\d.]*|revised|again)[)\]]?$",
    re.I,
)
# Some games put a proposal's adoption index after its title.
_INDEX = re.compile(r"(?:,? [(\[]|, )(?:AI|II) ?[=:]? ?\d.{0,40}$")


def number(word: str) -> int:
    """Of "1,000", "fifty" or "2 dozen"."""
    count, _, scale = word.partition(" ")
    return value_of(count) * value_of(f"one {scale}")


def ordinal(words: str) -> int:
    """From 1, or from -1 at the end."""
    words = words.lower()
    if "last" in words or words in ("final", "penultimate"):
        return -1 if words in ("last", "final") else -3 if "third" in words else -2
    return 1 if words == "opening" else value_of(words)


def proposal_number(word: str) -> str:
    """ "P061/2" is proposal 61."""
    return str(int(word.lower().lstrip("pro").partition("/")[0]))


def rule_number(word: str) -> str:
    return word.lower().lstrip("r").partition("/")[0].upper()


def title(text: str) -> str:
    """Without its marks, or the comma or full stop that its quotation marks swallowed."""
    text = _INDEX.sub("", " ".join(text.split())).strip("_* ").rstrip(",:; ")
    if len(text) > 2 and text[0] in "\"“'‘" and text[-1] in "\"”'’":
        return title(text[1:-1])
    return text if text.endswith("..") else text.removesuffix(".")


def without_take(text: str) -> str:
    return title(_TAKE.sub("", title(text)[:300]))


def references(match: Match) -> list[str]:
    """The proposals that a statement names, by number or title."""
    return [
        proposal_number(match.text(label))
        if label.name in ("ID", "P_ID")
        else without_take(match.text(label))
        for label in match.labels
        if label.name in ("ID", "P_ID", "LABEL", "TITLE", "PROPER")
    ]


def owner(match: Match) -> str:
    """The name in "Mad Hatter's"."""
    return " ".join(match.all("PROPER", "OWNER"))[:-2]


def phase_of(match: Match) -> Phase | None:
    word = match["PHASE"].lower()
    if not word:
        return None
    return "retreat" if word[0] == "r" else "movement" if word[0] == "m" else "adjustment"
