"""Whether words that no grammar accounts for still announce the block below them as a proposal."""

from bot.language.context import Context
from bot.language.tokens import Token
from bot.language.values import title
from bot.language.vocabulary import cues

_SUBMITTING = frozenset({"submit", "propose", "submitting", "proposing"})
_OBJECTS = frozenset(
    {"this", "these", "following", "another", "one", "it", "new", "proposal", ":", ""}
)
_NAMING = frozenset({"titled", "entitled", "called", "named", "need"})


def announces(lead: list[Token], context: Context) -> bool:
    """`lead` is the sentence before the block. Any word that could cast doubt rules it out."""
    words = [token.word for token in lead if token.kind == "word"]
    if context.has_proposed and set(words) <= cues("ANOTHER"):
        return True
    if context.drafting or context.reporting or not lead or lead[-1].word == "?":
        return False
    if (at := subject_of(lead)) is not None:
        return not any(_casts_doubt(token.word) for token in lead[at + 1 :] if token.word != "like")
    points = words[:3] in (["the", "following", "proposal"], ["this", "proposal", "should"])
    rest = [word for word in words[:-1] if word != "should"]
    return points and context.fresh and "should" in words and not any(map(_casts_doubt, rest))


def changes_the_subject(sentence: list[Token]) -> bool:
    """After such talk, a block is no longer taken as one more of the sender's proposals."""
    return any(_casts_doubt(token.word) for token in sentence)


def subject_of(lead: list[Token]) -> int | None:
    """Where "I submit" or "I'd like to propose" starts."""
    for at, token in enumerate(lead):
        if token.word in ("i", "i'm", "i'd"):
            words = [t.word for t in lead[at + 1 : at + 7] if t.word not in cues("FILLER")]
            if token.word == "i'd":
                words = words[2:] if words[:2] == ["like", "to"] else []
            if words and words[0] in _SUBMITTING and set(words[1:2]) <= _OBJECTS:
                return at
    return None


def quoted_title(lead: list[Token]) -> str | None:
    named = [token for token in lead if token.kind in ("quoted", "title")]
    return title(named[0].text) if len(named) == 1 else None


def _casts_doubt(word: str) -> bool:
    lists = ("UNREAL", "DRAFT", "REPORTING", "SUPPOSING", "CONDITION", "LATER")
    past = word.endswith("ed") and word not in _NAMING
    other = word in ("that", "something", "revision", "instead") or word.endswith("'s")
    return past or other or any(word in cues(name) for name in lists)
