"""Walks through the sender's own text, and finds where each statement is.

Nothing becomes an action unless a grammar accounts for its whole clause, and the words around that
clause leave it plainly meant. What falls short is either asked about or, as conversation, ignored.
"""

from collections.abc import Sequence
from dataclasses import replace

from bot.game.notes import note
from bot.language.actions import rankings, tallies
from bot.language.actions.vote_tables import table_row
from bot.language.actions.votes import SHOUTED
from bot.language.context import Context, Meaning
from bot.language.intent import hints, openers
from bot.language.intent.buried_orders import buried_orders, missed_orders
from bot.language.intent.clauses import shares_subject, starts
from bot.language.intent.findings import Findings
from bot.language.intent.interpreter import Interpreter
from bot.language.lead_ins import (
    LeadIn,
    Tone,
    Verdict,
    disclaims,
    lead_of,
    mood_after,
    mood_before,
    mood_of,
    tone,
)
from bot.language.orders.lines import UNIT_OPENERS, Knows, is_clear
from bot.language.parser.phrases import Phrase, read_phrase
from bot.language.parser.quotes import ballot_line
from bot.language.parser.subjects import SubjectLine
from bot.language.proposals import proposals
from bot.language.proposals.instructions import instruction_at, past_bullet
from bot.language.reading import Understood
from bot.language.text.passage import Passage
from bot.language.text.tokens import Gap

_JOINERS = frozenset({",", ";", "and", "then", "but", "&", "/"})
_DEEPEST = 3


class Walker:
    """With `expected`, the subject has said that the text is a proposal or a revision."""

    def __init__(
        self,
        passage: Passage,
        context: Context,
        knows: Knows,
        phrases: Sequence[Phrase],
        expected: SubjectLine | None = None,
        depth: int = 0,
    ) -> None:
        self.passage, self.tokens = passage, passage.tokens
        self.context = context
        self.interpreter = Interpreter(passage, context, knows, phrases, self._read_inner)
        self.expected = expected
        self.depth = depth
        self._findings = Findings(passage, context)
        self.understood, self.unclear = self._findings.understood, self._findings.unclear
        self.met_opener = False
        self._several = self._citing = False
        self._lead_in = LeadIn()
        self._doubted = self._searched = 0

    def walk(self) -> "Walker":
        tokens, context = self.tokens, self.context
        last_quote = max((i for i, token in enumerate(tokens) if token.kind == "quote"), default=0)
        at = 0
        while at < len(tokens):
            token = tokens[at]
            if token.kind == "quote":
                context.meet_quote(self.passage.source.quotes[token.start])
                context.more_quotes = at < last_quote or context.has_spoken
                self._lead_in = LeadIn()
                self._findings.frames.clear()
                at += 1
            elif token.kind in ("key", "ruler"):
                at += 1
            else:
                at = max(at + 1, self._sentence(at))
                context.answering, context.keep_answering = context.keep_answering, False
                context.has_spoken = context.has_spoken or not context.answering
        return self

    def _read_inner(self, passage: Passage) -> Meaning:
        if self.depth >= _DEEPEST:
            return Meaning(0)
        interpreter = self.interpreter
        context = replace(self.context, voting=True)
        inner = Walker(
            passage, context, interpreter.knows, interpreter.phrases, None, self.depth + 1
        )
        inner.walk()
        problem = inner.unclear[0].why if inner.unclear else None
        return Meaning(0, [item.action for item in inner.understood], problem)

    def _sentence(self, first: int) -> int:
        """Reads on from here to the end of a sentence or beyond, and says how far it got."""
        tokens = self.tokens
        limit = tokens[first].stop
        if tokens[first].opens and (stop := self._whole(first)):
            return stop
        clause, tried = first, -1
        for start in starts(self.passage, first, limit):
            if start < clause or start == tried:
                continue
            at, implied_i = start, start > first and shares_subject(self.passage, first, start)
            while at < limit and (found := self._clause(clause, at, implied_i)):
                clause = at = max(found[0], at + 1)
                implied_i = found[1]
                while at < limit and tokens[at].word in _JOINERS:
                    at += 1
                joined = any(token.word in ("and", "then", ",") for token in tokens[clause:at])
                implied_i = implied_i and joined
                clause, tried = at, at
            if clause >= limit or (self._several and clause > first):
                return clause
        if clause == first:
            return self._unread(first, limit)
        if stop := self._announced_proposal(clause, limit):
            return stop
        self._hint(clause, limit)
        self._trailing_block(clause, limit)
        return limit

    def _whole(self, first: int) -> int:
        """What is read by the line or the sentence: orders, rankings and plug-ins' phrases."""
        passage, token = self.passage, self.tokens[first]
        meaning = table_row(passage, first, self.context) or rankings.answer(
            passage, first, self.context
        )
        if meaning is None and token.word == "[" and token.gap >= Gap.LINE:
            return self._past_brackets(first)
        if (
            meaning is None
            and self.interpreter.phrases
            and (custom := read_phrase(passage.phrase(first, token.stop), self.interpreter.phrases))
            and not self.interpreter.statement(first)
        ):
            meaning = Meaning(token.stop, [custom])
        if meaning is None:
            return 0
        verdict, limit = self._lead_in.verdict_at(first), self.tokens[meaning.stop - 1].stop
        if verdict is Verdict.PLAIN:
            verdict = mood_after(passage, meaning.stop, limit)
        return self._findings.record(first, meaning, verdict)

    def _past_brackets(self, first: int) -> int:
        """Single brackets around whole sentences are a comment on some lists."""
        for at in range(first, min(first + 400, len(self.tokens))):
            if self.tokens[at].word == "]":
                self.context.keep_answering = self.context.answering
                return at + 1
            if self.tokens[at].kind == "quote":
                break
        return 0

    def _clause(self, clause: int, at: int, implied_i: bool) -> tuple[int, bool] | None:
        """Records the statement at `at`, and says where it ends and whether its subject is "I"."""
        passage, tokens, interpreter = self.passage, self.tokens, self.interpreter
        limit = tokens[at].stop
        opening = at == clause or passage.starts_line(at)
        # Most lines of a submission are plain orders, and need no trying as anything else.
        names_unit = opening and tokens[at].text in UNIT_OPENERS
        orders = interpreter.orders(at) if names_unit else None
        plain = orders is not None and is_clear(orders)
        found = None if plain else interpreter.statement(at, implied_i=implied_i)
        if opening and (not found or found[1].problem or found[0].shape == "answer"):
            decree = not found and tokens[at].word == "move" and self._unopened(at)
            if decree:
                return decree
            if orders := orders if names_unit else interpreter.orders(at):
                return self._orders(clause, at, orders), False
        if not found:
            return self._unopened(at) if at == clause and not self.expected else None
        match, meaning = found
        verdict = mood_of(match, meaning, clause, self._lead_in)
        own_subject = match.first_person and not implied_i
        if at < self._doubted and not own_subject:
            # In "I'll vote for 61 and against 62", the second half is as unsure as the first.
            verdict = max(verdict, Verdict.DOUBTFUL)
        if match.first_person and (
            verdict is Verdict.DOUBTFUL or (meaning.problem and match.shape == "stance")
        ):
            self._doubted = limit
        heading = not (meaning.actions or meaning.problem)
        if at >= self._lead_in.stop and (match.first_person or heading):
            self._lead_in = LeadIn()
        if verdict is Verdict.MENTIONED and match.shape not in proposals.OPENERS:
            return None
        if match.shape in proposals.OPENERS:
            self.met_opener = self.met_opener or match.shape != "repropose"
            self._several = match.shape == "several" and verdict is Verdict.PLAIN
        if match.has("OTHERS"):
            meaning = self._findings.without_earlier_votes(meaning)
        if verdict is Verdict.CONDITIONAL:
            meaning.stop = max(meaning.stop, limit)
        shown = clause if verdict is not Verdict.PLAIN else at
        opener = match.stop if match.shape in proposals.OPENERS else None
        return self._findings.record(shown, meaning, verdict, opener), match.first_person

    def _orders(self, clause: int, at: int, orders: Meaning) -> int:
        if orders.problem and (stop := self._buried_orders(at, orders.stop, ":")):
            return stop
        verdict = self._lead_in.verdict_at(at)
        if at > clause and mood_before(self.passage, clause, at) is Verdict.CONDITIONAL:
            verdict = Verdict.CONDITIONAL
        elif self.context.drafting and not self.context.submitting:
            verdict = max(verdict, Verdict.DOUBTFUL)
        return self._findings.record(at, orders, verdict)

    def _unopened(self, at: int) -> tuple[int, bool] | None:
        """An instruction, or a block, with no opener."""
        token = self.tokens[at]
        if self._several:
            return None
        if token.kind in ("block", "title"):
            in_a_run = at > 0 and self.tokens[at - 1].kind == token.kind == "title"
            meaning = self.interpreter.bare_proposal(at) if token.opens and not in_a_run else None
        else:
            meaning = self.interpreter.bare_instruction(at)
        if meaning is None:
            return None
        verdict = self._lead_in.verdict_at(at)
        if self.context.drafting and meaning.problem:
            meaning.problem = note("reading.draft")
        elif self.context.drafting:
            verdict = Verdict.DOUBTFUL
        return self._findings.record(at, meaning, verdict), False

    def _unread(self, first: int, limit: int) -> int:
        """A sentence with no statement in it."""
        passage, context = self.passage, self.context
        if (self.expected or self._several) and (stop := self._expected_proposal(first)):
            return stop
        if passage.starts_line(first) and (stop := self._pasted_ballot_line(first)):
            return stop
        context.drafting = context.drafting or disclaims(passage, first, limit)
        if first >= self._lead_in.stop:
            self._lead_in = LeadIn()
        if lead_in := lead_of(passage, first, limit, citing=self._citing):
            self._citing = self._citing or lead_in.verdict is Verdict.MENTIONED
            self._lead_in = lead_in if lead_in.stop >= self._lead_in.stop else self._lead_in
        elif self._lead_in.verdict_at(first) is not Verdict.MENTIONED:
            if stop := self._announced_proposal(first, limit):
                return stop
            self._hint(first, limit)
            self._trailing_block(first, limit)
        self._findings.frames.meet(first, limit)
        if context.has_proposed and openers.changes_the_subject(self.tokens[first:limit]):
            context.has_proposed = False
        word = self.tokens[first].text
        context.keep_answering = context.answering and limit == first + 1 and not word.isalnum()
        return limit

    def _announced_proposal(self, first: int, limit: int) -> int:
        """Instructions, after words that only loosely call them a proposal."""
        tokens = self.tokens
        block = limit - 1 if tokens[limit - 1].kind == "block" else limit
        if block == first or block == len(tokens):
            return 0
        lead_in = tokens[first:block]
        braced = tokens[block].kind == "block"
        # Text that has been searched for instructions once is not searched again.
        subject = openers.offer_in(lead_in, self.context) if first >= self._searched else None
        if subject is None and not (braced and openers.announces(lead_in, self.context)):
            return 0
        name = openers.title_in(self.passage, first, block)
        body = self.interpreter.drafts.read(block, name)
        if body.draft is None or not body.instructs:
            self._searched = max(self._searched, 0 if body.marked else body.stop)
            if subject is not None and name and self._lead_in.verdict_at(first) is Verdict.PLAIN:
                self._findings.ask(first, block, note("reading.no_text"))
                return block
            return 0
        before = first + (subject or openers.subject_of(lead_in) or 0)
        verdict = max(self._lead_in.verdict_at(first), mood_before(self.passage, first, before))
        if verdict is Verdict.MENTIONED and self._lead_in.verdict_at(first) is Verdict.PLAIN:
            return 0
        self.met_opener = True
        action = proposals.from_subject("proposing", self.context.subject_title, body.draft)
        return self._findings.record(first, Meaning(body.stop, [action]), verdict, block)

    def _trailing_block(self, first: int, limit: int) -> None:
        asked = self.unclear and self.unclear[-1].line >= self.passage.line_of(first)
        if not asked and hints.runs_into_changes(self.passage, first, limit):
            self._findings.ask(first, limit, note("reading.bare_change"))

    def _pasted_ballot_line(self, first: int) -> int:
        """A ballot line copied with no quote marks. Its answer is below it, or at its end."""
        passage, tokens, limit = self.passage, self.tokens, self.tokens[first].stop
        if limit >= first + 40 or not (ballot := ballot_line(passage.phrase(first, limit))):
            return 0
        quoting = self._lead_in.verdict_at(first) is Verdict.MENTIONED
        if (ballot.loose and quoting) or (ballot.faint and not self.context.voting):
            return 0
        if end := tallies.count_end(passage, first):
            return end
        self.context.meet_pasted(ballot)
        for at in range(first + 2, limit):
            if passage.starts_line(at) and ballot_line(passage.phrase(at, limit)):
                self._hint(first, at)
                return at
            marked = (
                tokens[at - 1].word in (")", ":", "-", ">", "...") or tokens[at].gap >= Gap.WRAP
            )
            shouted = tokens[at].text in SHOUTED
            if shouted and (self.context.voting or not ballot.loose):
                marked = marked or passage.starts_line(at + 1)
            if marked and (found := self.interpreter.statement(at)):
                match, meaning = found
                formal = tokens[at].text.isupper() or tokens[at - 1].word == ")"
                after_title = at > first + 3 and passage.starts_line(match.stop)
                if match.shape in ("answer", "vote_here") and (
                    formal or after_title or tokens[at].gap >= Gap.WRAP
                ):
                    self.context.keep_answering = False
                    end = self._findings.record(
                        first, meaning, mood_of(match, meaning, at, self._lead_in)
                    )
                    return max(end, min(limit, passage.next_gap(at, Gap.WRAP, most=40)))
        if ballot.loose:
            self._hint(first, limit)
        self._trailing_block(first, limit)
        return limit

    def _expected_proposal(self, first: int) -> int:
        """The subject, or "Here are two proposals:", stands in for the opener."""
        passage, token = self.passage, self.tokens[first]
        if token.kind == "word" and not instruction_at(passage, first, token.stop, depth=-1):
            has_block = any(t.kind == "block" for t in self.tokens[first : token.stop])
            if tone(passage, first, token.stop) is Tone.TALK and not has_block:
                return 0
        body = self.interpreter.drafts.read(past_bullet(passage, first) if self._several else first)
        unsure = self._several or (self.expected and self.expected.unsure)
        if unsure and not (body.marked or body.instructs):
            return 0
        if body.problem:
            return self._findings.record(
                first, Meaning(body.stop, problem=body.problem), Verdict.PLAIN
            )
        if body.draft is None:
            return 0
        subject = self.expected or SubjectLine("proposing")
        action = proposals.from_subject(subject.verb or "", subject.name, body.draft)
        if self.expected:
            self.understood.append(Understood(0, self.context.subject, action))
            self.expected, self.met_opener = None, True
            return body.stop
        return self._findings.record(first, Meaning(body.stop, [action]), Verdict.PLAIN)

    def _hint(self, first: int, limit: int) -> None:
        if hint := hints.near_miss(self.passage, first, limit, self.context):
            self._findings.ask(first, limit, hint)
        elif self.context.kind == "dipnomicy" and not self._buried_orders(first, limit):
            knows = self.interpreter.knows
            if knows and (missed := missed_orders(self.passage, first, limit, knows)):
                self._findings.record(first, missed, self._lead_in.verdict_at(first))

    def _buried_orders(self, first: int, limit: int, after: str = ":,") -> int:
        if found := buried_orders(self.passage, first, limit, self.interpreter.orders, after):
            return self._findings.record(
                first, found[0], max(found[1], self._lead_in.verdict_at(first))
            )
        return 0
