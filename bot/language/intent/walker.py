"""Walks through the sender's own text, and has every part of it judged.

The walk only keeps its place and what has been said so far. finder.py says what stands at a
token, and rules.py what is to be done with it.
"""

from dataclasses import replace

from bot.game.notes import note
from bot.language import finder
from bot.language.actions import openers
from bot.language.actions.people import MARKERS
from bot.language.actions.voting import tallies
from bot.language.clauses import shares_subject, starts
from bot.language.context import Context, Meaning
from bot.language.finder import Form, Statement
from bot.language.intent.findings import Finding, Findings
from bot.language.intent.framing import Framing, Stance, disclaims
from bot.language.intent.rules import judge
from bot.language.intent.utterance import Utterance
from bot.language.parser.names import mark_names
from bot.language.parser.quotes import ballot_line
from bot.language.parser.subjects import SubjectLine
from bot.language.proposals.proposals import OPENERS
from bot.language.statements import break_before_commands
from bot.language.text.passage import Passage
from bot.language.text.tokens import BARRIERS, Gap

_JOINERS = frozenset({",", ";", "and", "then", "but", "&", "/"})
_DEEPEST = 3
_LONGEST_BALLOT_LINE = 40
_LONGEST_COMMENT = 400


def read_inner(passage: Passage, context: Context) -> Meaning:
    """The statements of a block or of an "Act for", and the first thing amiss among them."""
    if context.depth >= _DEEPEST:
        return Meaning(0)
    inner = Walker(passage, replace(context, voting=True, depth=context.depth + 1)).walk()
    if any(finding.utterance.statement.shape in MARKERS for finding in inner.all):
        return Meaning(0, problem=note("transactions.in_block"))
    actions = [item.action for item in inner.understood]
    return Meaning(0, actions, inner.first_problem)


class Walker:
    """With `promised`, the subject has said that the text is a proposal or a revision."""

    def __init__(
        self, passage: Passage, context: Context, promised: SubjectLine | None = None
    ) -> None:
        self._passage, self._tokens = passage, passage.tokens
        self._context = context
        self._framing = Framing()
        self._findings = Findings(passage, private=context.background.private)
        self._promised = promised
        # A heading has promised several proposals.
        self._several = False
        # The next sentence still answers the quote above.
        self._still_answering = False
        # Text that has been searched for a proposal's instructions is not searched again.
        self._searched = 0

    def walk(self) -> Findings:
        passage, tokens = self._passage, self._tokens
        known = self._context.background
        mark_names(passage, known.players, known.posts, known.titles)
        break_before_commands(passage, self._context)
        last_quote = max((i for i, token in enumerate(tokens) if token.kind == "quote"), default=0)
        at = 0
        while at < len(tokens):
            token = tokens[at]
            if token.kind == "quote":
                lines = passage.source.quotes[token.start]
                self._context = self._context.under_quote(lines, last=at == last_quote)
                self._framing = Framing(citing=self._framing.citing)
            if token.kind in BARRIERS:
                at += 1
                continue
            self._still_answering = False
            at = max(at + 1, self._sentence(at))
            answering = self._context.answering and self._still_answering
            if self._context.answering != answering or not self._context.has_spoken:
                spoken = self._context.has_spoken or not answering
                self._context = replace(self._context, answering=answering, has_spoken=spoken)
        self._findings.close()
        return self._findings

    def _sentence(self, first: int) -> int:
        """Reads on from here to the end of a sentence or beyond, and says how far it got."""
        passage, tokens = self._passage, self._tokens
        limit = tokens[first].stop
        if tokens[first].opens:
            if line := finder.whole_line(passage, first, self._context):
                return self._record(self._judged(line))
            if stop := self._comment_end(first):
                self._still_answering = True
                return self._talk(first, stop)
        clause, tried = first, -1
        passed_over: Finding | None = None
        for start in starts(passage, first, limit):
            if start < clause or start == tried:
                continue
            at, implied_i = start, start > first and shares_subject(passage, first, start)
            while at < limit and (finding := self._clause(clause, at, implied_i)):
                if finding.is_passed_over:
                    passed_over = finding
                    break
                if clause < at and finding.outcome != "asked":
                    self._talk(clause, at)
                elif clause < at and tokens[at - 1].word == ":" and passage.starts_line(at):
                    # A lead-in that has wrapped into its first line casts its doubt on the rest.
                    self._framing, _ = self._framing.after_talk(passage, clause, at)
                clause = at = max(self._record(finding), at + 1)
                while at < limit and tokens[at].word in _JOINERS:
                    at += 1
                joined = any(token.word in ("and", "then", ",") for token in tokens[clause:at])
                said = finding.utterance.statement
                own = said.form is Form.LINE and (implied_i or tokens[said.first].word == "i")
                implied_i = (said.first_person or own) and joined
                clause, tried, passed_over = at, at, None
            if clause >= limit or (self._several and clause > first):
                return clause
        if clause == first:
            return self._without_statement(first, limit, passed_over)
        return self._loosely_worded(clause, limit) or self._talk(clause, limit, passed_over)

    def _comment_end(self, first: int) -> int:
        """Single brackets around whole sentences are a comment on some lists."""
        tokens = self._tokens
        if tokens[first].word == "[" and tokens[first].gap >= Gap.LINE:
            for at in range(first, min(first + _LONGEST_COMMENT, len(tokens))):
                if tokens[at].word == "]":
                    return at + 1
                if tokens[at].kind == "quote":
                    break
        return 0

    def _clause(self, clause: int, at: int, implied_i: bool) -> Finding | None:
        bare = not (self._promised or self._several)
        statement = finder.in_clause(
            self._passage, clause, at, self._context, implied_i=implied_i, bare=bare
        )
        return self._judged(statement) if statement else None

    def _without_statement(self, first: int, limit: int, passed_over: Finding | None) -> int:
        passage = self._passage
        if stop := self._promised_proposal(first) or self._pasted_ballot_line(first):
            return stop
        if not self._context.drafting and disclaims(passage, first, limit):
            self._context = replace(self._context, drafting=True)
        framing, leads = self._framing.after_talk(passage, first, limit)
        cited = self._framing.stance_at(first, bare=False) is Stance.CITED
        stop = 0 if leads else self._loosely_worded(first, limit, cited=cited)
        stop = stop or self._talk(first, limit, passed_over, leads=leads)
        if stop > limit:
            return stop
        self._framing = framing
        if self._context.has_proposed and openers.changes_the_subject(self._tokens[first:limit]):
            self._context = replace(self._context, has_proposed=False)
        self._still_answering = limit == first + 1 and not self._tokens[first].text.isalnum()
        return limit

    def _loosely_worded(self, first: int, limit: int, *, cited: bool = False) -> int:
        """A proposal or orders, after words that no grammar has. 0 if there are none."""
        passage, context = self._passage, self._context
        offers = first >= self._searched and not cited
        found, searched = finder.announced_proposal(passage, first, limit, context, offers=offers)
        self._searched = max(self._searched, searched)
        found = found or finder.buried_orders(passage, first, limit, context)
        finding = self._judged(found) if found else None
        return self._record(finding) if finding and not finding.is_passed_over else 0

    def _promised_proposal(self, first: int) -> int:
        subject = self._promised
        if not (subject or self._several):
            return 0
        found = finder.promised_proposal(self._passage, first, self._context, subject)
        if not found:
            return 0
        finding = self._judged(found)
        if subject and found.meaning.actions:
            self._promised, finding = None, replace(finding, by_subject=True)
        return self._record(finding)

    def _pasted_ballot_line(self, first: int) -> int:
        """A ballot line copied with no quote marks. Its answer is below it, or at its end."""
        passage, limit = self._passage, self._tokens[first].stop
        if not passage.starts_line(first) or limit >= first + _LONGEST_BALLOT_LINE:
            return 0
        ballot = ballot_line(passage.phrase(first, limit))
        cited = self._framing.stance_at(first) is Stance.CITED
        if not ballot or (ballot.loose and cited) or (ballot.faint and not self._context.voting):
            return 0
        if end := tallies.count_end(passage, first):
            tally = Statement(Form.LINE, first, first, Meaning(end, tally=True))
            return self._record(self._judged(tally))
        self._context = self._context.under_pasted(ballot)
        found = finder.answer_on_ballot_line(passage, first, self._context)
        if isinstance(found, int):
            self._still_answering = True
            return self._talk(first, found, ballot_line=not ballot.loose and found == limit)
        stop = self._record(replace(self._judged(found), shown_from=first))
        line_end = min(limit, passage.next_gap(found.first, Gap.WRAP, most=_LONGEST_BALLOT_LINE))
        return self._talk(stop, line_end, ballot_line=True) if stop < line_end else stop

    def _talk(
        self,
        first: int,
        stop: int,
        passed_over: Finding | None = None,
        *,
        leads: bool = False,
        ballot_line: bool = False,
    ) -> int:
        """Words with no statement that the grammars know, or only one that is `passed_over`."""
        end = stop
        while end > first + 1 and self._tokens[end - 1].word in _JOINERS:
            end -= 1
        if extra := finder.extra_wording(self._passage, first, end, self._context):
            self._record(self._judged(extra))
            return stop
        talk = Statement(Form.TALK, first, first, Meaning(stop))
        utterance = Utterance(self._passage, talk, self._context, self._framing, leads, ballot_line)
        self._findings.defer(utterance, passed_over)
        return stop

    def _judged(self, statement: Statement) -> Finding:
        utterance = Utterance(self._passage, statement, self._context, self._framing)
        return Finding(utterance, judge(utterance))

    def _record(self, finding: Finding) -> int:
        """Enters a statement, takes note of what it changes, and says where it ends."""
        statement, rule = finding.utterance.statement, finding.verdict.rule
        meaning = statement.meaning
        self._findings.add(finding)
        if finding.outcome == "acted":
            self._context = self._context.after(meaning.actions)
        if statement.shape in ("vote", "vote_heading") and not self._context.voting:
            self._context = replace(self._context, voting=True)
        self._still_answering |= statement.shape == "vote_heading"
        if statement.shape in OPENERS:
            self._several = statement.shape == "several" and not finding.utterance.is_framed
        if statement.form is Form.CLAUSE:
            self._framing = self._framing.after_statement(
                self._passage, statement, doubted=rule.spreads
            )
        return finding.stop
