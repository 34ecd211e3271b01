"""The words before a statement, in its own sentence."""

import re

from bot.language.text.passage import Passage
from bot.language.text.qualifiers import CLAUSE_MARKS, has_condition, leads_to_document, opens_with
from bot.language.text.tokens import Gap
from bot.language.text.vocabulary import cues

_FURTHEST = 80
_NUMBERING = re.compile(r"\(?\d{1,2}[.):]|next,")
_DATED = re.compile(
    r"^(?:on|at|by) (?:nday \d+|(?:mon|tues|wednes|thurs|fri|satur|sun)day)(?: ,)?$"
)


class WordsBefore:
    """`words` run from `first` to the statement at `start`. `clause` is those since any mark."""

    def __init__(self, passage: Passage, first: int, start: int) -> None:
        self.words = passage.words(max(first, start - _FURTHEST), start)
        if self.words and _NUMBERING.fullmatch("".join(self.words)):
            self.words = []
        self.last = self.words[-1] if self.words else ""
        cut = max((i + 1 for i, word in enumerate(self.words) if word in CLAUSE_MARKS), default=0)
        self.clause = [word for word in self.words[cut:] if word not in cues("FILLER")]
        self._token = passage.tokens[start]

    @property
    def embeds(self) -> bool:
        """The statement is a clause of another: "if I forfeit", "do I", "Quill said I forfeit"."""
        clause = self.clause
        if not clause or (self._token.gap >= Gap.WRAP and self.last not in cues("DANGLING")):
            return False
        if self.last in cues("CONDITION"):
            return self.last not in ("otherwise", "else")
        if self.last in cues("EMBEDS"):
            return True
        verb = clause[-2] if self.last == "that" and len(clause) > 1 else self.last
        return verb in cues("SAYING") and "i" not in clause[-3:] and clause[0] != "as"

    @property
    def breaks_off(self) -> bool:
        """The line break in "I do not vote / FOR 61" starts nothing new."""
        return self.last in ("vote", "voted", "voting", "not", "never") and self._token.word != "i"

    @property
    def cites(self) -> bool:
        """Someone's words, an example or a supposition: "Quill joked,", "For example,"."""
        if not self.words:
            return False
        if self.last in cues("CONDITION") and self.last not in ("otherwise", "else"):
            return True
        if leads_to_document(self.words):
            return True
        direct = bool(self.clause) or self.last == ":"
        words = self.clause or (self.words[1:] if self.words[0] == "-" else self.words)[-8:]
        if not words:
            return False
        if not direct:
            return self._cites_before_comma(words)
        if not cues("SUPPOSING").isdisjoint(words) and words[:2] != ["as", "always"]:
            return True
        return not _is_a_reason(words) and not cues("REPORTING").isdisjoint(words[-4:])

    @staticmethod
    def _cites_before_comma(words: list[str]) -> bool:
        if _is_a_reason(words):
            return False
        supposes = words[0] in cues("SUPPOSING") or (
            words[1:2] and words[1] in cues("SUPPOSING") and words[0] in cues("FILLER") | {"let's"}
        )
        last = words[-2] if len(words) > 1 else ""
        return bool(supposes) or last in cues("SAYING", "EXEMPLIFYING")

    @property
    def sets_condition(self) -> bool:
        return has_condition(self.words)

    @property
    def postpones(self) -> bool:
        """A proposal "for next nweek" is made now, but a vote "on nday 9" may not be."""
        last = " ".join(self.words[-6:]).replace("for next", "for")
        return not cues("LATER").isdisjoint(last.split()) or bool(_DATED.search(last))

    @property
    def names_speaker(self) -> bool:
        """ "Quill: I forfeit" is a line of a log."""
        words = self.words
        proxy = "behalf" in words or words[:2] == ["acting", "for"]
        return proxy or (words[1:] == [":"] and words[0] not in cues("HEADING"))

    @property
    def threatens(self) -> bool:
        """ "One more scam and I forfeit"."""
        words = self.words
        return self.last == "and" and (
            words[0] in cues("IMPERATIVE") or opens_with(words, "THREAT")
        )

    @property
    def _touches(self) -> bool:
        clause = self.clause
        if not clause or self.last in ("and", "so", "but", "then", "to"):
            return False
        if clause[-1] in cues("PONDERING"):
            return False
        if clause[-1] == "that" and not cues("CEREMONY").isdisjoint(clause[-4:]):
            return False
        if clause[-1] == "which" and self.words[-2:-1] in ([], [","], ["on"]):
            return False
        return self._token.gap < Gap.LINE

    @property
    def subordinates(self) -> bool:
        """ "The reason that I vote FOR 61"."""
        return self._touches and self.clause[-1] in cues("SUBORDINATING")

    @property
    def runs_in(self) -> bool:
        """Other words run into the statement with no mark, and are no usual way to lead to one."""
        return self._touches and self.clause[0] not in cues("LEAD_IN")


def _is_a_reason(words: list[str]) -> bool:
    """ "As I said," and "That said," cite nobody."""
    return words[:2] == ["like", "i"] or words[0] in ("as", "that")
