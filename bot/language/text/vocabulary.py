"""The word lists of grammar/cues.lark, and the slips of the keys that are forgiven."""

from functools import cache, lru_cache

from rapidfuzz.distance import OSA

from bot.language.grammar_files import grammar_text, load, phrases


@cache
def _lists() -> dict[str, frozenset[str]]:
    terminals = load(grammar_text("cues")).terminals
    return {terminal.name: frozenset(phrases(terminal.pattern.value)) for terminal in terminals}


@cache
def cues(*names: str) -> frozenset[str]:
    """The words that are in any of these lists."""
    return frozenset(word for name in names for word in _lists()[name])


def slip_of(word: str, name: str) -> str | None:
    """The word of a list that this is one slip away from. Another form of it is no slip."""
    if len(word) < 4 or word in cues("NO_SLIP"):
        return None
    for meant in cues(name):
        if meant[0] == word[0] and OSA.distance(word, meant, score_cutoff=1) == 1:
            return None if word[:-1] == meant and word[-1] in "sdnr" else meant
    return None


@lru_cache(maxsize=4096)
def respelt(word: str) -> str:
    return word if word in cues("FORGIVEN") else slip_of(word, "FORGIVEN") or word


def is_owner(word: str) -> bool:
    """Whether what follows is someone else's: "her" or "Moth's", but not "here's" or "today's"."""
    if word.endswith("'s"):
        return word not in cues("NO_OWNER") and not word.endswith("week's")
    return word in cues("THEIR")


def names_an_office(word: str) -> bool:
    return word.lower().endswith(tuple(cues("OFFICE_ENDING")))
