"""What a statement that is no instruction is: talk, or prose, and how much that prose governs."""

import re
from typing import Literal

from bot.language.parser.values import rule_number
from bot.language.proposals.wording import InstructionWords
from bot.language.text.tone import Tone, tone
from bot.language.text.vocabulary import cues

_RULE_NUMBER = re.compile(r"\b(?:rules? |r)(\d[\w.-]*)")
_CHANGE = r"(?:rule )?(?:proposal|changes?|amendments?|repeals?|provisions?|instructions?|steps?)"
_ABOUT_THE_CHANGES = re.compile(
    rf"\b(?:this|these|those|that|above|preceding|previous|foregoing|following|next) {_CHANGE}\b"
    r"|\bthe (?:above|foregoing|rest|remainder|repeals?|amendments?|changes?)\b"
    r"|\b(?:above|preceding|previous|next) paragraphs?\b|\b(?:do|none of) (?:this|that|these|so)\b"
    r"|^(?:all (?:of )?)?(?:this|that|it|these)\b(?! rule)"
)
_LIMITS_THEM = re.compile(
    r"\b(?:if|unless|until|provided|conditional|contingent|no (?:\w+ )?effect|does nothing|void"
    r"|(?:takes?|comes? into) (?:effect|force)|only (?:appl\w+|after|when|once)|appl\w+ only"
    r"|(?:ignore|skip|disregard|delay|postpone)\w*|expires?|lapses?)\b"
)
_POINTS_ON = re.compile(r"\b(?:following|follows|below)\b")
# In a sentence that leads up to instructions, these put them off or make them optional.
_HEDGES = re.compile(
    r"\b(?:after|before|upon|at the (?:end|start|beginning)|in \w+ n?(?:days|weeks)|next"
    r"|one of|choose|either|example|not|never|ignore|skip)\b"
)
_QUALIFIES = re.compile(
    r"(?:but |and )?(?:unless|only (?:if|when|once|after)|provided|except|otherwise|else|or"
    r"|alternatively|if (?:not|so)|in that case)\b"
)
_OPINION = re.compile(r"\b(?:think|hope|thoughts|sorry|guess|let me know)\b")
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
_ABOUT_A_RULE = re.compile(r"\brule(?:s|set)?\b|\br\d|^amend\b")
_PARTS = re.compile(
    r"\b(?:paragraphs?|sentences?|items?|list|words?|text|instances?|following|follows)\b"
)
# 'the patent title "Bard"' is a thing in the game, where 'the word "Bard"' is a piece of a rule.
_NAMES_A_THING = re.compile(r'[^"{]{0,40}\b(?:the|each|every) ((?:[a-z]+ ){1,3})"')
_WORDING = re.compile(
    r"\b(?:\w*(?:word|phras|text|spell)\w*|(?:string|term|line|clause|passage|sentence|paragraph"
    r"|item|bullet|point|entry|list|section|heading|number|typo|instance|occurrence)s?"
    r"|following|first|second|third|last|final|old|\w+ing|of|with|to)\b"
)
_LABELS_A_NOTE = re.compile(
    r"(?:comments?|commentary|notes?|rationale|explanation|summary|reasoning)\b[^.:]{0,20}:"
)


class Prose:
    def __init__(self, wording: InstructionWords) -> None:
        self.wording, self.statement = wording, wording.statement
        self.words = " ".join(self.statement.words)

    @property
    def governs(self) -> Literal["all", "rest", "previous"] | None:
        """Which instructions depend on this, and so must go to the referee with it."""
        statement, words = self.statement, _TELLS_A_TIME.sub("", self.words)
        if self.is_labelled_note:
            return None
        limits = _LIMITS_THEM.search(words) and _ABOUT_THE_CHANGES.search(words)
        if limits and not _OPINION.search(words):
            return "all"
        if _QUALIFIES.match(words) and not _OPINION.search(words):
            return "previous" if statement.ended else "all"
        hedged = cues("CONDITION").intersection(statement.words) or _HEDGES.search(words)
        return "rest" if hedged and self._leads_up and not self._is_bracketed else None

    @property
    def _leads_up(self) -> bool:
        """Whether it is about what comes next."""
        statement = self.statement
        if statement.last in (":", ",", "then"):
            return True
        breaks_off = self.is_conditional and not statement.ended
        points = _POINTS_ON.search(self.words) is not None
        return (breaks_off or points) and all(text.kind != "block" for text in statement.texts)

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
        names_parts = _PARTS.search(words) is not None
        gives_words = any(text.kind != "title" for text in self.statement.texts)
        definite = names_parts or ("power of" not in words and (gives_words or self._leads_up))
        aimed = _ABOUT_A_RULE.search(words) or (
            scoped and self._opens_with_verb and not self._names_a_thing
        )
        return bool(definite and aimed and _REWRITES.search(words))

    @property
    def _names_a_thing(self) -> bool:
        found = _NAMES_A_THING.match(self.wording.layout.outline(self.statement))
        return bool(found and not _WORDING.search(found[1]))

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
