"""Where, in a sentence, a statement may start."""

from collections.abc import Iterator
from itertools import pairwise

from bot.language.text.passage import Passage
from bot.language.text.tokens import FIRST_PERSON, Gap, Token
from bot.language.text.vocabulary import cues

# These are no deeds, but one may follow them: "I thank you all and resign".
_COURTEOUS = frozenset({"thank", "apologise", "apologize", "note"})
_NO_INFINITIVE = frozenset({"the", "a", "my", "myself", "it", "be", "and"})


def starts(passage: Passage, first: int, limit: int) -> Iterator[int]:
    tokens = passage.tokens
    yield first
    if (past := passage.past_bullet(first)) > first:
        yield past
    for at in range(past + 1, limit):
        token, before = tokens[at], tokens[at - 1]
        new_line = token.gap >= Gap.WRAP and not token.text.islower()
        if (
            token.word in FIRST_PERSON
            or token.word == "id"
            or shares_subject(passage, first, at)
            or (before.word not in cues("DANGLING") if new_line else _restarts(passage, first, at))
        ):
            passage.source.count_clause(token.start)
            yield at


def _restarts(passage: Passage, first: int, at: int) -> bool:
    """Whether a statement with no "I" may start here, in mid-line."""
    tokens = passage.tokens
    token, before = tokens[at], tokens[at - 1]
    if before.word in (",", "so") and token.text.isupper():
        following = tokens[at + 1].word if at + 1 < token.stop else "."
        if (token.word, following) in (("cfj", ":"), ("true", "."), ("false", ".")):
            return True
    if before.word == "so":
        return token.text in ("please", "my", "put", "here's", "FOR", "AGAINST")
    if before.word == "and":
        if at == first + 1:
            return token.word in cues("RESTARTING") or token.word == "a"
        return tokens[at - 2].word == "," and _resumes_voting(tokens[max(first, at - 40) : at + 1])
    if before.word == ":" and tokens[at - 2].word in ("proposals", "props", "ballot"):
        return True
    return (
        before.word in (",", "-", ":") and token.word in cues("RESTARTING") and token.text != "FOR"
    )


def _resumes_voting(said: list[Token]) -> bool:
    """After the reason in "I vote against 61, since it is dull, and for 62"."""
    words = [token.word for token in said]
    own = {("i", "vote"), ("i'm", "voting"), ("am", "voting")} & set(pairwise(words))
    others = {"voted", "votes", "you", "he", "she", "e", "they"} & set(words)
    return words[-1] == "my" or (words[-1] in ("for", "against") and bool(own) and not others)


def shares_subject(passage: Passage, first: int, at: int) -> bool:
    """Whether this is the second verb of "I pay the fee and submit", whose first means nothing."""
    tokens = passage.tokens
    if tokens[at].word not in cues("VERB") or tokens[at - 1].word not in ("and", "then", "to"):
        return False
    words = [t.word for t in tokens[max(first, at - 30) : at] if t.word not in cues("FILLER")]
    if "i" not in words[:-1]:
        return False
    verb, *rest = words[words.index("i") + 1 :]
    if rest[:2] in (["that", "vote"], ["my", "vote"]):
        rest = rest[2:]
    if tokens[at - 1].word == "to" and verb not in ("pay", "spend"):
        return False
    infinitives = pairwise(tokens[max(first, at - 30) : at])
    if tokens[at - 2].word != "," and any(
        one.word == "to" and two.text.islower() and two.word not in _NO_INFINITIVE
        for one, two in infinitives
    ):
        return False
    if tokens[at].word == "against":
        return verb == "vote"
    # In "I support letting players join and forfeit", the second verb is someone else's.
    embeds = (cues("PRONOUN") - {"it", "this"}) | cues("UNREAL", "REASON", "EMBEDDING")
    if tokens[at - 2].word != ",":
        embeds |= cues("VERB") - {"vote", "then"}
    return (verb in cues("VERB") or verb in _COURTEOUS or is_doing(verb)) and not embeds & {*rest}


def is_doing(verb: str) -> bool:
    """Whether "I" and this word may be a deed, and tell of no state, thought or past."""
    past = verb.endswith("ed") and not verb.endswith("eed")
    return not (past or verb in cues("NO_DEED", "NOBODY", "PRONOUN"))
