"""What a statement that is no instruction is: talk, or prose, and how much that prose governs."""

import re
from typing import Literal

from bot.language.parser.values import rule_number
from bot.language.proposals.wording import Wording
from bot.language.text.tone import Tone, tone
from bot.language.text.vocabulary import cues

_RULE_NUMBER = re.compile(r"\b(?:rules? |r)(\d[\w.-]*)")
_ABOUT_THE_CHANGES = re.compile(
    r"\b(?:this|these|those|that|above|preceding|previous|foregoing|following|next) "
    r"(?:rule )?(?:proposal|changes?|amendments?|repeals?|provisions?"
    r"|instructions?|paragraphs?|steps?)\b"
    r"|\bthe (?:above|foregoing|rest|remainder)\b"
    r"|^(?:all (?:of )?)?(?:this|that|it|these)\b(?! rule)"
    r"|\bnone of (?:this|that|these)\b"
)
_LIMITS_THEM = re.compile(
    r"\b(?:if|unless|until|provided|conditional|contingent|no (?:\w+ )?effect|does nothing|void"
    r"|(?:takes?|comes? into) (?:effect|force)|applies only|apply only|only appl\w+)\b"
)
_PUTS_OFF = re.compile(
    r"\b(?:after|before|upon|at the (?:end|start|beginning)|in \w+ n?(?:days|weeks)|next)\b"
)
_QUALIFIES = re.compile(
    r"(?:but |and )?(?:unless|only|provided|except|otherwise|else|if (?:not|so)|in that case)\b"
)
_GOES_ON = re.compile(r"(?:then|also|and|next|additionally|furthermore|afterwards?)\b")
_REWRITES = re.compile(
    r"\b(?:amend|replac|append|prepend|insert|delet|remov|add|chang|strik|rewrit|retitl|renam)(?:e|ing|ed)?\b"
)
_MAKES_OR_REPEALS = re.compile(
    r"\b(?:repeal|re-?enact)(?:ing)?\b|\b(?:enact|create)\b.{0,40}\brules?\b"
    r"|\brules? (?:\S+ ){1,12}(?:is|are) (?:hereby )?repealed"
)
# "…who held it before this proposal took effect" tells a time, and sets no condition.
_TELLS_A_TIME = re.compile(
    r"\b(?:before|prior to|after|when|time|as|by|of|if) this proposal"
    r"(?: \w+){0,3}? (?:effect|adopted|adoption|passes|passing)\b|\bby this proposal\b"
)
_PARTS = re.compile(
    r"\b(?:paragraphs?|sentences?|items?|list|words?|text|instances?|following|follows)\b"
)
_LABELS_A_NOTE = re.compile(
    r"(?:comments?|commentary|notes?|rationale|explanation|summary|reasoning)\b[^.:]{0,20}:"
)


class Prose:
    def __init__(self, wording: Wording) -> None:
        self.wording, self.statement = wording, wording.statement
        self.words = " ".join(self.statement.words)

    @property
    def governs(self) -> Literal["all", "rest", "previous"] | None:
        """Which instructions depend on this, and so must go to the referee with it."""
        words, unfinished = _TELLS_A_TIME.sub("", self.words), self.statement.last == ":"
        if self.is_labelled_note or (self._is_bracketed and not _QUALIFIES.match(words)):
            return None
        limits = _LIMITS_THEM.search(words)
        if limits and _ABOUT_THE_CHANGES.search(words) and not self._is_opinion:
            return "all"
        if _QUALIFIES.match(words) and (self.statement.words[0] != "only" or limits):
            return "all" if unfinished else "previous"
        conditional = cues("CONDITION").intersection(self.statement.words) or _PUTS_OFF.search(
            words
        )
        dangles = self.statement.last in (":", ",", "then") or (
            not self.statement.ended and not self.statement.texts and self.is_conditional
        )
        return "rest" if conditional and dangles else None

    @property
    def _is_opinion(self) -> bool:
        """As in "If this proposal passes, I hope that we all calm down"."""
        return (
            bool(
                cues("CHATTY").intersection(self.statement.words)
                & {"think", "hope", "thoughts", "sorry", "guess"}
            )
            or "let me know" in self.words
        )

    @property
    def _is_bracketed(self) -> bool:
        marks = [token.word for token in self.wording.tokens]
        return marks[:1] == ["("] and ")" in marks[-2:] and marks.count(")") <= marks.count("(")

    @property
    def is_conditional(self) -> bool:
        return bool(self.statement.words) and self.statement.words[0] in cues("CONDITION")

    @property
    def goes_on(self) -> bool:
        """Whether it reads as the next step of the sentence before."""
        return _GOES_ON.match(self.words) is not None

    @property
    def is_labelled_note(self) -> bool:
        start = self.statement.start
        return (
            _LABELS_A_NOTE.match(self.wording.layout.plain[start : start + 60].lower()) is not None
        )

    def rewrites(self, scoped: bool) -> bool:
        """Whether it is a definite rule change. `scoped`: an earlier statement named the rule."""
        words = self.words
        if _MAKES_OR_REPEALS.search(words):
            return True
        about_a_rule = _RULE_NUMBER.search(words) or re.search(
            r"\brule(?:s|set)?\b|^amend\b", words
        )
        gives_words = (
            any(text.kind != "title" for text in self.statement.texts) or self.statement.last == ":"
        )
        if "power of" in words and not _PARTS.search(words):
            return False
        definite = (about_a_rule and (gives_words or _PARTS.search(words))) or (
            scoped and (gives_words or _PARTS.search(words)) and self._opens_with_verb
        )
        return bool(definite and _REWRITES.search(words))

    @property
    def _opens_with_verb(self) -> bool:
        return any(_REWRITES.fullmatch(word) for word in self.statement.words[:4])

    def is_talk(self, enclosed: bool) -> bool:
        """Inside delimiters only plain talk is; without them, all but plain law."""
        tokens = self.wording.tokens
        if not tokens or self.is_labelled_note:
            return True
        if tokens[0].kind in ("block", "quoted"):
            return not (enclosed or tokens[0].kind == "block")
        first = next((n for n, token in enumerate(tokens) if token.word == ")"), -1) + 1
        first = first if tokens[0].word == "(" and not self._is_bracketed else 0
        sounds = tone(self.wording.passage, first, len(tokens))
        commands = cues("IMPERATIVE").intersection(self.statement.words) and self.names_a_rule
        gives_text = any(token.kind == "block" for token in tokens)
        if sounds is Tone.TALK:
            introduces = any(token.word == ":" for token in tokens) or gives_text
            leads_in = self.statement.last == ":" and self.names_a_rule
            return not (enclosed and (leads_in or (introduces and commands)))
        return sounds is Tone.NEUTRAL and not (enclosed or commands or gives_text)

    @property
    def names_a_rule(self) -> bool:
        return _RULE_NUMBER.search(self.words) is not None

    @property
    def rule(self) -> str | None:
        """The rule that it sets out to change, as against one that it only mentions."""
        opening = self.statement.words[0] if self.statement.words else ""
        found = _RULE_NUMBER.search(self.words)
        aims = opening in cues("IMPERATIVE") or opening in ("in", "if", "rule")
        return rule_number(found[1]) if found and aims else None
