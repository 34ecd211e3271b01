"""What a line such as "For example:" or "If 60 passes:" makes of the lines below it."""

from dataclasses import dataclass, replace
from enum import IntEnum, auto
from itertools import pairwise

from bot.language.finder import Statement
from bot.language.text.passage import Passage
from bot.language.text.qualifiers import (
    ALWAYS_CONDITIONS,
    has_condition,
    leads_to_document,
    opens_with,
    repeats,
)
from bot.language.text.tokens import FIRST_PERSON, Gap
from bot.language.text.vocabulary import cues, is_owner

FURTHEST = 60
_LONGEST = 2000
_OWN = FIRST_PERSON | {"my", "mine", "me", "now", "this", "orders", "votes", "moves"}


class Stance(IntEnum):
    """From the most meant to the least."""

    PLAIN = auto()
    CONDITIONAL = auto()
    # A plan, a draft or a story.
    UNSURE = auto()
    # Someone else's words, an example or a record.
    CITED = auto()


class ExampleScope(IntEnum):
    """How much of what follows is in doubt."""

    NONE = auto()
    # "Rulekeeper: Quill, Moth" may be anybody's list, but "I vote" is the sender's vote.
    STRANGE = auto()
    # So too is a statement with "I" that is indented, or numbered.
    FOREIGN = auto()
    # The sentence is unfinished, so all that follows is part of it.
    UNFINISHED = auto()


@dataclass(frozen=True)
class LeadIn:
    stance: Stance = Stance.PLAIN
    stop: int = 0


@dataclass(frozen=True)
class Framing:
    """Each `stop` is the token at which a frame ends."""

    lead_in: LeadIn = LeadIn()
    # The letter has cited someone, so an unsigned heading may lead to more of that.
    citing: bool = False
    # A lead-in that says nothing for sure, but does not look like the sender's own business.
    example: ExampleScope = ExampleScope.NONE
    example_stop: int = 0
    # In "I'll vote for 61 and against 62", the second half is as unsure as the first.
    doubt_stop: int = 0

    def stance_at(self, at: int, *, bare: bool = True) -> Stance:
        """A cited list may run past its paragraph, so `bare` lines stay in doubt."""
        if at < self.lead_in.stop:
            return self.lead_in.stance
        return Stance.UNSURE if bare and self.lead_in.stance is Stance.CITED else Stance.PLAIN

    def after_statement(
        self, passage: Passage, statement: Statement, *, doubted: bool
    ) -> "Framing":
        framing, meaning = self, statement.meaning
        if doubted and statement.first_person:
            framing = replace(framing, doubt_stop=passage.tokens[statement.first].stop)
        speaks = statement.first_person or not (meaning.actions or meaning.problem)
        if speaks and 0 < self.lead_in.stop <= statement.first:
            framing = replace(framing, lead_in=LeadIn())
        return framing

    def after_talk(self, passage: Passage, first: int, limit: int) -> tuple["Framing", bool]:
        """Also says whether this sentence is itself a lead-in."""
        tokens = passage.tokens
        lead_in = self.lead_in if first < self.lead_in.stop else LeadIn()
        new = _lead_in(passage, first, limit, citing=self.citing)
        citing = self.citing or (new is not None and new.stance is Stance.CITED)
        lead_in = new if new and new.stop >= lead_in.stop else lead_in
        example, stop = self.example, self.example_stop
        if limit < len(tokens) and passage.starts_line(limit) and tokens[limit].kind != "quote":
            scope = example_scope(passage, first, limit)
            if scope is not ExampleScope.NONE and (first >= stop or scope > example):
                example, stop = scope, passage.next_gap(limit, Gap.PARAGRAPH, most=_LONGEST)
        return Framing(lead_in, citing, example, stop, self.doubt_stop), new is not None


def stance_of(passage: Passage, first: int, stop: int) -> Stance:
    """What a sentence such as "For example:" or "If 60 passes:" makes of the lines below it."""
    words = passage.words(first, stop)
    pairs = list(pairwise(words))
    turns = [at for at, pair in enumerate(pairs) if pair in (("so", "here"), ("so", "here's"))]
    if words[-1] == ":" and turns:
        return stance_of(passage, first + turns[-1] + 1, stop)
    advises = any(
        one in ("you", "he", "she", "they") and two in cues("INTENDING") for one, two in pairs
    )
    if advises and words[-1].isalnum():
        return Stance.UNSURE
    if words[-1] in (":", "says", "said", "wrote", "writes"):
        if any(word in cues("DRAFT") for word in words):
            return Stance.UNSURE
        if any(f"{one} {two}" in cues("REPLACING") for one, two in pairs):
            return Stance.CONDITIONAL if has_condition(words) else Stance.PLAIN
        hints = cues("REPORTING", "SUPPOSING", "RECORD")
        if leads_to_document(words) or (words[0] != "as" and not hints.isdisjoint(words)):
            return Stance.CITED
        if has_condition(words):
            return Stance.CONDITIONAL
        if any(is_owner(one) and two in ("vote", "votes", "ballot") for one, two in pairs):
            return Stance.UNSURE
        if {("votes", "from"), ("votes", "by")} & set(pairs) and "me" not in words:
            return Stance.UNSURE
        if repeats(words) and not {"vote", "votes"} & {*words}:
            return Stance.UNSURE
        changed = "change" in words or "new" in words
        if not changed and any(w in cues("INTENDING", "LATER") for w in words):
            return Stance.UNSURE
    elif words[0] in ALWAYS_CONDITIONS and words[-1].isalnum() and "," not in words:
        return Stance.CONDITIONAL
    opening = [word for word in words[:6] if word.isalpha() or "'" in word]
    opening = [word for word in opening if word not in cues("FILLER") or word == "so"]
    opening = [] if "let's say so" in " ".join(opening) else [w for w in opening if w != "so"]
    imagined = "how" in words and {("would", "work"), ("could", "work")} & set(pairs)
    return Stance.UNSURE if imagined or opens_with(opening, "SCENARIO") else Stance.PLAIN


def _lead_in(passage: Passage, first: int, stop: int, *, citing: bool = False) -> LeadIn | None:
    """The same, with its reach: the next paragraph after a colon, and otherwise its own.

    Once a letter is `citing` others, "And the next day:" is likely to lead to more of that.
    """
    tokens = passage.tokens
    if stop >= len(tokens):
        return None
    if (stance := stance_of(passage, first, stop)) is not Stance.PLAIN:
        return LeadIn(stance, _reach(passage, stop - (tokens[stop - 1].word in (".", "?", "!"))))
    words = {token.word for token in tokens[first:stop]}
    cites_more = citing and tokens[stop - 1].word == ":" and not words & _OWN
    cites = words & {"said", "wrote", "posted"} and words & {"this", "following"}
    if cites_more or (cites and "i" not in words and tokens[stop].gap == Gap.PARAGRAPH):
        return LeadIn(Stance.UNSURE, _reach(passage, stop))
    own = words & {"votes", "vote", "orders", "moves", "ranking", "rankings"}
    if words & cues("LISTING") and words & cues("POINTER") and not own:
        return LeadIn(Stance.CITED, stop)
    return None


def _reach(passage: Passage, at: int) -> int:
    """Where the text that starts here ends: at its closing ruler, or else with its paragraph."""
    tokens = passage.tokens
    below = range(at + 1, min(len(tokens), at + _LONGEST)) if tokens[at].kind == "ruler" else ()
    closer = next((index for index in below if tokens[index].kind == "ruler"), 0)
    return closer or passage.next_gap(at, Gap.PARAGRAPH, most=_LONGEST)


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


def example_scope(passage: Passage, first: int, stop: int) -> ExampleScope:
    """What these words make of the lines below them."""
    tokens = passage.tokens[max(first, stop - FURTHEST) : stop]
    words = [token.word for token in tokens if token.kind == "word"]
    if not words:
        return ExampleScope.NONE
    last, said = tokens[-1].word, set(words)
    pairs = set(pairwise(words))
    if {("not", "orders"), ("not", "votes")} & set(pairwise(w for w in words if w != "my")):
        return ExampleScope.UNFINISHED
    own = any(one in ("my", "our") and two in cues("OWN_BUSINESS") for one, two in pairs)
    past = not cues("BYGONE").isdisjoint(said) and not said & cues("AFRESH")
    if own and not past:
        return ExampleScope.NONE
    if last in cues("UNFINISHED") and (len(words) > 2 or last in ("given", "like")):
        return ExampleScope.UNFINISHED
    if words[-2:] == ["e", "g"] or "illustration" in said:
        return ExampleScope.UNFINISHED
    if last == ":" and words[-1] in cues("UTTERING") and said.isdisjoint(FIRST_PERSON | {"the"}):
        return ExampleScope.UNFINISHED
    others = any(map(is_owner, words)) or not cues("OTHER_PEOPLE").isdisjoint(said)
    if last != ":":
        points = not said.isdisjoint({"below", "following"}) or ("which", "of") in pairs
        return (
            ExampleScope.FOREIGN
            if points and (others or past or "which" in said)
            else ExampleScope.NONE
        )
    if past or (others and not said & cues("AFRESH")):
        return ExampleScope.FOREIGN
    mine = said & (cues("OWN_BUSINESS", "AFRESH") | {"here", "here's", "my", "mine", "me"})
    return ExampleScope.NONE if len(words) <= 3 or mine else ExampleScope.STRANGE
