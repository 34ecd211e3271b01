"""Whether the sender means it, judged by the words around a statement."""

import re
from dataclasses import dataclass
from enum import IntEnum, auto
from itertools import pairwise

from bot.game.actions import Query
from bot.language.context import Meaning
from bot.language.parser.grammar import Match
from bot.language.text.passage import Passage
from bot.language.text.tokens import Gap, Token
from bot.language.text.tone import Tone as Tone
from bot.language.text.tone import is_sign_off as is_sign_off
from bot.language.text.tone import tone as tone
from bot.language.text.vocabulary import cues


class Verdict(IntEnum):
    """From the most meant to the least."""

    PLAIN = auto()
    CONDITIONAL = auto()
    # Perhaps meant, but wrapped in words that could change its sense.
    DOUBTFUL = auto()
    # Someone else's words, an example or a question.
    MENTIONED = auto()


@dataclass(frozen=True)
class LeadIn:
    """What a line such as "For example:" makes of the tokens below it, as far as `stop`.

    A list may run on past that, so bare lines stay in doubt until the sender speaks again.
    """

    verdict: Verdict = Verdict.PLAIN
    stop: int = 0

    def verdict_at(self, at: int, *, bare: bool = True) -> Verdict:
        if at < self.stop:
            return self.verdict
        return Verdict.DOUBTFUL if bare and self.verdict is Verdict.MENTIONED else Verdict.PLAIN


_NUMBERING = re.compile(r"\(?\d{1,2}[.):]")
_DATED = re.compile(
    r"^(?:on|at|by) (?:nday \d+|(?:mon|tues|wednes|thurs|fri|satur|sun)day)(?: ,)?$"
)
_BARE = frozenset({"vote_line", "stance", "vote_column", "answer", "rank", "rank_heading"})
_OWN = frozenset(
    {"i", "i'm", "i'll", "my", "mine", "me", "now", "this", "orders", "votes", "moves"}
)
_EXCEPTING = ["except", "that", "i", "vote"]
_CLAUSE_MARKS = frozenset(",;:-(")
_ALWAYS_CONDITIONS = frozenset({"if", "iff", "unless", "provided", "assuming", "otherwise"})


def _opens_with(words: list[str], name: str) -> bool:
    return any(" ".join(words[:length]) in cues(name) for length in range(1, 5))


def _has_condition(words: list[str]) -> bool:
    for index, word in enumerate(words):
        before = words[index - 1] if index else ","
        if word in cues("CONDITION") and before not in ("even", "as"):
            if _opens_with(words[index + 1 :], "POLITE"):
                continue
            opens = before in _CLAUSE_MARKS or before in cues("JOINT")
            if opens or word in _ALWAYS_CONDITIONS:
                return True
        elif f"{before} {word}" in cues("CONDITION_PAIR"):
            return True
    return False


def mood_of(match: Match, meaning: Meaning, clause: int, lead_in: LeadIn) -> Verdict:
    """Of a statement in the clause that starts at `clause`."""
    passage, tokens = match.passage, match.passage.tokens
    start, limit = match.first, tokens[match.first].stop
    while tokens[start].word in cues("FILLER") and start + 1 < match.stop:
        start += 1
    hereby = any(token.word == "hereby" for token in tokens[start : match.stop])
    before = mood_before(passage, clause, start) if clause < match.first else Verdict.PLAIN
    if before is Verdict.DOUBTFUL and not any(
        t.word in cues("LATER") for t in tokens[clause:start]
    ):
        # A block or a "hereby" shows that it is meant, and so does a line to itself.
        formal = hereby or any(token.kind == "block" for token in tokens[start : meaning.stop])
        alone = passage.starts_line(match.first) and passage.starts_line(meaning.stop)
        if formal or (alone and not match.first_person):
            before = Verdict.PLAIN
        elif not match.first_person:
            before = Verdict.MENTIONED
    after = Verdict.PLAIN
    asks = any(isinstance(action, Query) for action in meaning.actions)
    if meaning.stop <= limit and not asks and not match.has("INLINE", "PROSE"):
        after = mood_after(passage, meaning.stop, limit)
    bare = match.shape in _BARE and not match.first_person
    above = lead_in.verdict_at(match.first, bare=bare)
    if above is Verdict.DOUBTFUL and hereby:
        above = Verdict.PLAIN
    verdict = max(above, before, after)
    conditional = Verdict.CONDITIONAL in (before, after) and verdict is not Verdict.MENTIONED
    return Verdict.CONDITIONAL if conditional else verdict


def mood_before(passage: Passage, first: int, start: int) -> Verdict:
    """What the words from `first` make of a statement at `start`, in the same sentence."""
    tokens = passage.tokens
    words = [token.word for token in tokens[max(first, start - 80) : start]]
    if not words or _NUMBERING.fullmatch("".join(words)):
        return Verdict.PLAIN
    if words[-1] in cues("CONDITION") and words[-1] not in ("otherwise", "else"):
        return Verdict.MENTIONED
    if words[-1] in ("vote", "voted", "voting", "not", "never") and tokens[start].word != "i":
        # The line break in "I do not vote / FOR 61" starts nothing new.
        return Verdict.MENTIONED
    cut = max((i + 1 for i, word in enumerate(words) if word in _CLAUSE_MARKS), default=0)
    clause = [word for word in words[cut:] if word not in cues("FILLER")]
    past_bullet = words[1:] if words[0] == "-" else words
    if _is_mention(clause or past_bullet[-8:], direct=bool(clause) or words[-1] == ":"):
        return Verdict.MENTIONED
    if _has_condition(words):
        return Verdict.CONDITIONAL
    if "behalf" in words or _is_for_later(words):
        return Verdict.DOUBTFUL
    if words[-1] == ":" and len(words) == 2 and words[0] not in cues("HEADING"):
        # "Quill: I forfeit" is a line of a log.
        return Verdict.DOUBTFUL
    if words[-1] == "and" and (words[0] in cues("IMPERATIVE") or _opens_with(words, "THREAT")):
        return Verdict.DOUBTFUL
    if (
        not clause
        or words[-1] in ("and", "so", "but", "then", "to")
        or tokens[start].gap >= Gap.LINE
    ):
        return Verdict.PLAIN
    if clause[-1] == "that" and any(word in cues("CEREMONY") for word in clause[-4:]):
        return Verdict.PLAIN
    if clause[-1] == "which" and words[-2:-1] in ([], [","], ["on"]):
        return Verdict.PLAIN
    if clause[-1] in cues("SUBORDINATING"):
        return Verdict.MENTIONED
    return Verdict.PLAIN if clause[0] in cues("LEAD_IN") else Verdict.DOUBTFUL


def _is_for_later(words: list[str]) -> bool:
    """A proposal "for next nweek" is made now, but a vote "on nday 9" may not be."""
    last = " ".join(words[-6:]).replace("for next", "for")
    return any(word in cues("LATER") for word in last.split()) or bool(_DATED.search(last))


def _is_mention(words: list[str], *, direct: bool) -> bool:
    if any(word in cues("SUPPOSING") for word in words[: None if direct else 2]):
        return True
    if words[:2] in (["as", "i"], ["like", "i"]) or words[:1] in (["as"], ["that"]):
        return False
    return any(word in cues("REPORTING") for word in words[-4 if direct else -2 :])


def mood_after(passage: Passage, stop: int, limit: int) -> Verdict:
    """What the rest of its sentence, and the start of the next, make of a statement."""
    tokens = passage.tokens
    if stop < limit and tokens[stop].word == "?":
        return Verdict.MENTIONED
    if _has_outcome(tokens[max(0, stop - 3) : stop + 3]):
        return Verdict.MENTIONED
    rest: list[str] = []
    for token in tokens[stop : min(limit, stop + 40)]:
        if token.word in cues("REASON") or token.kind == "block":
            break
        if token.gap >= Gap.WRAP and token.word == "i" and rest:
            break
        rest.append(token.word)
    words = [word for word in rest if word[:1].isalnum() and word not in cues("FILLER")]
    if words[1:2] and words[1] in cues("REPORTING") and words[0] not in ("i", "as", "and", "like"):
        return Verdict.MENTIONED
    # A remark with a subject of its own keeps its "if" to itself.
    own = next((i for i, word in enumerate(rest) if word in cues("PRONOUN")), len(rest))
    wishful = rest[:2] == ["(", "would"] and ")" in rest
    if _has_condition(rest[: own + 1]) and _has_condition(rest) and not wishful:
        return Verdict.CONDITIONAL
    if [token.word for token in tokens[stop : stop + 5] if token.word != ","][:4] == _EXCEPTING:
        return Verdict.PLAIN
    if words[:1] in (["or"], ["except"]) or words == ["not"] or "behalf" in words:
        return Verdict.DOUBTFUL
    if any(word in cues("LATER") for word in words[:1]):
        return Verdict.DOUBTFUL
    if limit < len(tokens) and tokens[limit].gap < Gap.PARAGRAPH:
        return _afterthought(tokens[limit : min(tokens[limit].stop, limit + 30)])
    return Verdict.PLAIN


def _has_outcome(near: list[Token]) -> bool:
    """ "25 FOR (passed)" is a record."""
    words = " ".join(token.word for token in near)
    return "(" in words and any(f"( {word} )" in words for word in cues("OUTCOME"))


def _afterthought(sentence: list[Token]) -> Verdict:
    words = [token.word for token in sentence if token.kind == "word"]
    if words[:1] == ["unless"] or ["only", "if"] in (words[:2], words[1:3]):
        return Verdict.CONDITIONAL
    taken_back = len(words) <= 4 and any(word in cues("JOKING") for word in words)
    return Verdict.DOUBTFUL if taken_back or words == ["not", "really"] else Verdict.PLAIN


def mood_of_lead(passage: Passage, first: int, stop: int) -> Verdict:
    """What a sentence such as "For example:" or "If 60 passes:" makes of the lines below it."""
    words = [token.word for token in passage.tokens[first:stop]]
    pairs = list(pairwise(words))
    turns = [at for at, pair in enumerate(pairs) if pair in (("so", "here"), ("so", "here's"))]
    if words[-1] == ":" and turns:
        return mood_of_lead(passage, first + turns[-1] + 1, stop)
    advises = any(
        one in ("you", "he", "she", "they") and two in cues("INTENDING") for one, two in pairs
    )
    if advises and words[-1].isalnum():
        return Verdict.DOUBTFUL
    if words[-1] in (":", "says", "said", "wrote", "writes"):
        if any(word in cues("DRAFT") for word in words):
            return Verdict.DOUBTFUL
        if any(f"{one} {two}" in cues("REPLACING") for one, two in pairs):
            return Verdict.CONDITIONAL if _has_condition(words) else Verdict.PLAIN
        hints = cues("REPORTING") | cues("SUPPOSING") | cues("RECORD")
        if words[0] != "as" and any(word in hints for word in words):
            return Verdict.MENTIONED
        if _has_condition(words):
            return Verdict.CONDITIONAL
        if any(_is_owner(one) and two in ("vote", "votes", "ballot") for one, two in pairs):
            return Verdict.DOUBTFUL
        if {("votes", "from"), ("votes", "by")} & set(pairs) and "me" not in words:
            return Verdict.DOUBTFUL
        changed = "change" in words or "new" in words
        if not changed and any(w in cues("INTENDING") or w in cues("LATER") for w in words):
            return Verdict.DOUBTFUL
    elif words[0] in _ALWAYS_CONDITIONS and words[-1].isalnum() and "," not in words:
        return Verdict.CONDITIONAL
    opening = [word for word in words[:6] if word.isalpha() or "'" in word]
    opening = [word for word in opening if word not in cues("FILLER") or word == "so"]
    opening = [] if "let's say so" in " ".join(opening) else [w for w in opening if w != "so"]
    imagined = "how" in words and {("would", "work"), ("could", "work")} & set(pairs)
    return Verdict.DOUBTFUL if imagined or _opens_with(opening, "SCENARIO") else Verdict.PLAIN


def lead_of(passage: Passage, first: int, stop: int, *, citing: bool = False) -> LeadIn | None:
    """The same, with its reach: the next paragraph after a colon, and otherwise its own.

    Once a letter is `citing` others, "And the next day:" is likely to lead to more of that.
    """
    tokens = passage.tokens
    if stop >= len(tokens):
        return None
    if (verdict := mood_of_lead(passage, first, stop)) is not Verdict.PLAIN:
        closed = tokens[stop - 1].word in (".", "?", "!")
        return LeadIn(verdict, passage.next_gap(stop - closed, Gap.PARAGRAPH, most=2000))
    words = {token.word for token in tokens[first:stop]}
    if citing and tokens[stop - 1].word == ":" and not words & _OWN:
        return LeadIn(Verdict.DOUBTFUL, passage.next_gap(stop, Gap.PARAGRAPH, most=2000))
    cites = words & {"said", "wrote", "posted"} and words & {"this", "following"}
    if cites and "i" not in words and tokens[stop].gap == Gap.PARAGRAPH:
        return LeadIn(Verdict.DOUBTFUL, passage.next_gap(stop, Gap.PARAGRAPH, most=2000))
    own = words & {"votes", "vote", "orders", "moves", "ranking", "rankings"}
    if words & cues("LISTING") and words & cues("POINTER") and not own:
        return LeadIn(Verdict.MENTIONED, stop)
    return None


def disclaims(passage: Passage, first: int, stop: int) -> bool:
    """ "This is not a proposal" and "Just a proto" make a draft of what follows."""
    words = [token.word for token in passage.tokens[first:stop] if token.kind == "word"]
    for at, word in enumerate(words):
        before = words[max(0, at - 3) : at]
        if word in ("proto", "draft", "protoproposal", "proto-proposal") and (
            not before or "a" in before
        ):
            return True
        if word in ("proposal", "submission") and "a" in before and {"not", "isn't"} & {*before}:
            return True
    return False


def _is_owner(word: str) -> bool:
    """ "Moth's", but not "here's" or "this nweek's"."""
    mine = word in cues("POINTING") or word.endswith(("week's", "turn's", "today's"))
    return word in ("his", "her", "their", "eir", "your") or (word.endswith("'s") and not mine)
