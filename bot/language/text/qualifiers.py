"""The words after a statement that change its sense: a condition, a retraction, an alternative."""

from itertools import pairwise

from bot.language.text.numerals import count_in
from bot.language.text.passage import Passage
from bot.language.text.tokens import Gap
from bot.language.text.vocabulary import cues

CLAUSE_MARKS = frozenset(",;:-(")
ALWAYS_CONDITIONS = frozenset({"if", "iff", "unless", "provided", "assuming", "otherwise"})
_EXCEPTING = ["except", "that", "i", "vote"]


def opens_with(words: list[str], name: str) -> bool:
    return any(" ".join(words[:length]) in cues(name) for length in range(1, 5))


def has_condition(words: list[str]) -> bool:
    for index, word in enumerate(words):
        before = words[index - 1] if index else ","
        if word in cues("CONDITION") and before not in ("even", "as"):
            if opens_with(words[index + 1 :], "POLITE"):
                continue
            if before in CLAUSE_MARKS or before in cues("JOINT") or word in ALWAYS_CONDITIONS:
                return True
        elif f"{before} {word}" in cues("CONDITION_PAIR"):
            return True
    return False


def leads_to_document(words: list[str]) -> bool:
    """ "I create this promise:" and "The message in question:", but not "I do the following:"."""
    said = set(words)
    if words[-1:] != [":"] or said & {"as", "per", "under", "do", "perform", "vote", "votes"}:
        return False
    points = said & {"following", "this", "text", "these"}
    anothers = "message" in said and said.isdisjoint({"i", "my", "in", "me"})
    return bool(points and said & cues("DOCUMENT")) or anothers or "in question" in " ".join(words)


def repeats(words: list[str]) -> bool:
    pairs = list(pairwise(words))
    counted = any(two == "times" and count_in(one) for one, two in pairs)
    return counted or "twice" in words or ("for", "each") in pairs or ("for", "every") in pairs


class WordsAfter:
    """The rest of a statement's sentence, from `stop` to `limit`, and the start of the next."""

    def __init__(self, passage: Passage, stop: int, limit: int) -> None:
        tokens = passage.tokens
        self.is_question = stop < limit and tokens[stop].word == "?"
        self._near = " ".join([token.word for token in tokens[max(0, stop - 3) : stop + 3]])
        self._rest: list[str] = []
        for token in tokens[stop : min(limit, stop + 40)]:
            if token.word in cues("REASON") or token.kind == "block":
                break
            if token.gap >= Gap.WRAP and token.word == "i" and self._rest:
                break
            self._rest.append(token.word)
        self._words = [w for w in self._rest if w[:1].isalnum() and w not in cues("FILLER")]
        self._next: list[str] = []
        if [token.word for token in tokens[stop : stop + 5] if token.word != ","][:4] == _EXCEPTING:
            self._words = []
        elif limit < len(tokens) and tokens[limit].gap < Gap.PARAGRAPH:
            following = tokens[limit : min(tokens[limit].stop, limit + 30)]
            self._next = [token.word for token in following if token.kind == "word"]

    @property
    def gives_outcome(self) -> bool:
        """ "25 FOR (passed)" is a record."""
        return "(" in self._near and any(f"( {word} )" in self._near for word in cues("OUTCOME"))

    @property
    def names_speaker(self) -> bool:
        """ "I forfeit, Quill said"."""
        words = self._words
        says = len(words) > 1 and words[1] in cues("REPORTING")
        return says and words[0] not in ("i", "as", "and", "like")

    @property
    def sets_condition(self) -> bool:
        rest, following = self._rest, self._next
        if following[:1] == ["unless"] or ["only", "if"] in (following[:2], following[1:3]):
            return True
        # A remark with a subject of its own keeps its "if" to itself.
        own = next((i for i, word in enumerate(rest) if word in cues("PRONOUN")), len(rest))
        wishful = rest[:2] == ["(", "would"] and ")" in rest
        return has_condition(rest[: own + 1]) and has_condition(rest) and not wishful

    @property
    def hedges(self) -> bool:
        """ "or perhaps 62", "tomorrow", "on behalf of Quill"."""
        words = self._words
        if not words:
            return False
        later = words[0] in cues("LATER")
        return later or words[0] in ("or", "except") or words == ["not"] or "behalf" in words

    @property
    def takes_back(self) -> bool:
        """ "Just kidding."."""
        joking = len(self._next) <= 4 and not cues("JOKING").isdisjoint(self._next)
        return joking or self._next == ["not", "really"]


def is_qualified(passage: Passage, stop: int, limit: int) -> bool:
    """Whether anything that follows a statement changes its sense."""
    after = WordsAfter(passage, stop, limit)
    reported = after.is_question or after.gives_outcome or after.names_speaker
    return reported or after.sets_condition or after.hedges or after.takes_back
