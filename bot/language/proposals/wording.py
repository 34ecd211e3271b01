"""A statement as the grammar sees it, and the way back from a match to the author's own words."""

from dataclasses import dataclass

from bot.language.parser.grammar import Label, Match, grammar
from bot.language.proposals.delimiters import Delimited
from bot.language.proposals.layout import ProposalSentence, TextLayout
from bot.language.text.passage import Passage, passage_of
from bot.language.text.tokens import Token


class InstructionWords:
    """Each text of the statement is one token, whatever it holds and however it was set off."""

    def __init__(self, layout: TextLayout, statement: ProposalSentence) -> None:
        self.layout, self.statement = layout, statement
        self.passage = passage_of(layout.outline(statement))
        self.tokens = self.passage.tokens
        self._texts = {text.start - statement.start: text for text in statement.texts}

    def clauses(self, at: int, limit: int) -> list["Clause"]:
        """Every reading of what starts here, the longest first."""
        return [
            Clause(m.shape, m.passage, m.first, m.stop, m.labels, m.said, wording=self)
            for m in grammar("changes", "effects").matches(self.passage, at, limit)
        ]

    def delimited(self, token: Token) -> Delimited | None:
        return self._texts.get(token.start)

    def offset(self, index: int) -> int:
        """Where a token starts in the proposal."""
        if index >= len(self.tokens):
            return self.statement.end
        return self.statement.start + self.tokens[index].start

    def end_of(self, index: int) -> int:
        token = self.tokens[index]
        text = self.delimited(token)
        return text.end if text else self.statement.start + token.end

    def blocks_in(self, token: Token) -> list[str]:
        """The texts of a block that holds nothing but blocks, or else its own."""
        text, source = self.delimited(token), self.layout.source
        inner = Passage(source, text.inner_start, text.inner_end).tokens if text else []
        if all(each.kind in ("block", "mark") or each.word == "and" for each in inner):
            texts = [source.excerpt(*each.inner) for each in inner if each.kind == "block"]
            return texts or [self.written(token)]
        return [self.written(token)]

    def written(self, token: Token) -> str:
        """Wrapping inside quotation marks is the mail's. Inside braces it may be the author's."""
        text, source = self.delimited(token), self.layout.source
        if text is None:
            return self.passage.source.phrase(*token.inner)
        inner = text.inner_start, text.inner_end
        in_lines = text.kind == "block" or "\n\n" in source.text[slice(*inner)]
        return source.excerpt(*inner) if in_lines else source.phrase(*inner)


@dataclass(slots=True, kw_only=True)
class Clause(Match):
    """One instruction of a statement."""

    wording: InstructionWords

    def text(self, label: Label) -> str:
        _, first, stop = label
        if stop == first + 1 and self.wording.delimited(self.passage.tokens[first]):
            return " ".join(self.wording.written(self.passage.tokens[first]).split())
        return Match.text(self, label)

    def texts(self, *names: str) -> list[str]:
        """With their lines as written."""
        return [self.wording.written(token) for token in self.tokens(*names)]
