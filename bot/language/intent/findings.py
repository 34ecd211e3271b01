"""Every judged part of a letter, and the actions, questions, notes and sentences that they make."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import NamedTuple

from bot.game.actions import Action
from bot.game.notes import Note, Refusal, note
from bot.language.finder import Form
from bot.language.intent.rules import Verdict, judge
from bot.language.intent.utterance import Utterance
from bot.language.limits import MAX_ACTIONS
from bot.language.orders.slips import misspelt
from bot.language.proposals.proposals import OPENERS
from bot.language.reading import Noted, Sentence, SentenceOutcome, Unclear, Understood
from bot.language.text.passage import Passage
from bot.language.text.tokens import BARRIERS

# The most tokens of a remark such as "As always,".
_REMARK = 5
_WEIGHT: dict[SentenceOutcome, int] = {"chat": 0, "noted": 1, "acted": 2, "asked": 3}


@dataclass(frozen=True)
class Finding:
    utterance: Utterance
    verdict: Verdict
    # The subject is its opener.
    by_subject: bool = False
    # Where its line starts, if that is a ballot line and it is the answer at the end.
    shown_from: int | None = None

    @property
    def outcome(self) -> SentenceOutcome:
        return self.verdict.rule.outcome

    @property
    def is_passed_over(self) -> bool:
        """Words that looked like a statement and are none, so that another may start among them."""
        meaning = self.utterance.statement.meaning
        if self.outcome != "chat" or self.utterance.statement.shape in OPENERS:
            return False
        return bool(meaning.actions or meaning.problem)

    @property
    def first(self) -> int:
        statement = self.utterance.statement
        if self.shown_from is not None:
            return self.shown_from
        if statement.form in (Form.BURIED_ORDERS, Form.ANNOUNCED):
            return statement.clause
        # The words that cast the doubt are shown with it.
        doubted = self.outcome == "asked" and (self.utterance.actions or self._is_conditional)
        return statement.clause if doubted and statement.match else statement.first

    @property
    def stop(self) -> int:
        statement = self.utterance.statement
        whole = self._is_conditional and statement.match
        return max(statement.meaning.stop, self.utterance.limit if whole else 0)

    @property
    def _is_conditional(self) -> bool:
        return self.verdict.rule.name == "conditional"


class _JudgedSpan(NamedTuple):
    """What became of the tokens from `first` to the next part, and by which rule."""

    first: int
    outcome: SentenceOutcome
    rule: str
    idle: bool


def _further_changes(action: Action) -> int:
    """Beyond the first, which the action itself stands for."""
    changes = getattr(getattr(action, "draft", action), "changes", ())
    return max(0, len(changes) - 1)


class Findings:
    def __init__(self, passage: Passage, *, private: bool) -> None:
        self._passage, self._private = passage, private
        self._pending: list[Finding | tuple[Utterance, Finding | None]] = []
        self._count = 0
        self._parts: list[_JudgedSpan] = []
        self.all: list[Finding] = []
        self.understood: list[Understood] = []
        self.unclear: list[Unclear] = []
        self.noted: list[Noted] = []

    def add(self, finding: Finding) -> None:
        self._count_sentence(finding.utterance)
        self._pending.append(finding)
        acted = finding.outcome == "acted"
        self._tally(len(finding.utterance.actions) if acted else finding.outcome == "asked")
        if finding.outcome != "chat":
            self._tally(sum(map(_further_changes, finding.utterance.actions)))

    def defer(self, talk: Utterance, passed_over: Finding | None) -> None:
        """Talk is judged once the letter's actions are known."""
        self._count_sentence(talk)
        self._pending.append((talk, passed_over))

    def _count_sentence(self, utterance: Utterance) -> None:
        self._passage.source.count_sentence(self._passage.tokens[utterance.first].start)

    def close(self) -> None:
        acted = [e for e in self._pending if isinstance(e, Finding) and e.outcome == "acted"]
        done = frozenset(type(action) for finding in acted for action in finding.utterance.actions)
        for item in self._pending:
            if not isinstance(item, Finding):
                talk, passed_over = item
                talk = replace(talk, done=done)
                finding = Finding(talk, judge(talk))
                self._tally(finding.outcome != "chat")
                if passed_over and finding.outcome == "chat":
                    finding = replace(finding, verdict=passed_over.verdict)
            elif item.outcome == "asked":
                finding = replace(item, verdict=judge(replace(item.utterance, done=done)))
            else:
                finding = item
            self._enter(finding)

    def _tally(self, count: int) -> None:
        self._count += count
        if self._count > MAX_ACTIONS:
            raise Refusal("reading.too_many", limit=MAX_ACTIONS)

    def _enter(self, finding: Finding) -> None:
        self.all.append(finding)
        passage, utterance, rule = self._passage, finding.utterance, finding.verdict.rule
        first, statement = finding.first, utterance.statement
        part = _JudgedSpan(first, rule.outcome, rule.name, rule.idle)
        if rule.outcome != "chat":
            line, offset = passage.line_of(first), passage.tokens[first].start
            shown = finding.stop if rule.name == "conditional" else statement.shown or finding.stop
            text = passage.summary(first, max(first + 1, min(shown, finding.stop)))
            asked = len(self.unclear)
            if rule.outcome == "noted":
                self.noted.append(Noted(line, passage.phrase(first, finding.stop), offset))
            elif finding.verdict.why:
                best = tuple(utterance.actions) if rule.offers else ()
                own = passage.span(statement.first, finding.stop) if best else None
                self.unclear.append(Unclear(line, text, finding.verdict.why, own, best, offset))
            elif finding.by_subject:
                self._act(utterance, 0, utterance.context.subject, offset)
            else:
                self._act(utterance, line, text, offset)
            if rule.outcome == "acted" and len(self.unclear) > asked:
                name = "incomplete" if statement.meaning.problem else "misspelt_place"
                part = _JudgedSpan(first, "asked", name, False)
        self._parts.append(part)

    def _act(self, utterance: Utterance, line: int, text: str, offset: int) -> None:
        background, answers = utterance.context.background, utterance.statement.meaning.answers
        for action, answered in zip_longest(utterance.actions, answers):
            if answered is not None:
                wording = background.asked[answered].suggestion or text
                self.understood.append(Understood(line, wording, action, offset, answered))
            elif slip := misspelt(action, background):
                self.unclear.append(Unclear(line, text, slip[0], None, (slip[1],), offset))
            else:
                self.understood.append(Understood(line, text, action, offset))
        if problem := utterance.statement.meaning.problem:
            self.unclear.append(Unclear(line, text, problem, offset=offset))

    @property
    def first_problem(self) -> Note | None:
        """For a statement that holds these, and has no place for a deed."""
        if self.unclear:
            return self.unclear[0].why
        return note("reading.unknown_part", text=self.noted[0].text[:200]) if self.noted else None

    @property
    def has_opener(self) -> bool:
        statements = [finding.utterance.statement for finding in self.all]
        return any(
            statement.shape in OPENERS - {"repropose"}
            or (statement.form in (Form.ANNOUNCED, Form.PROMISED) and statement.meaning.actions)
            for statement in statements
        )

    def sentences(self) -> list[Sentence]:
        """The whole text, in order. A sentence is cut between parts that fared differently."""
        passage, tokens = self._passage, self._passage.tokens
        firsts = [part.first for part in self._parts]
        found: list[Sentence] = []
        at = 0
        while at < len(tokens):
            limit = tokens[at].stop
            if tokens[at].kind not in BARRIERS:
                low = max(0, bisect_right(firsts, at) - 1)
                parts = self._parts[low : max(low + 1, bisect_right(firsts, limit - 1))]
                found += self._cut(at, limit, parts)
            at = limit
        for start, end in passage.comments():
            line, text = passage.source.line_at(start), passage.source.phrase(start, end)
            found.append(Sentence(line, text, "chat", "commented", offset=start))
        return sorted(found, key=lambda sentence: sentence.offset)

    def _cut(self, first: int, limit: int, parts: list[_JudgedSpan]) -> list[Sentence]:
        """Chat in mid-line goes with the part beside it, unless it is worth passing on."""
        passage = self._passage
        kept = [parts[0]._replace(first=first)]
        ends = [part.first for part in parts[2:]] + [limit]
        for part, end in zip(parts[1:], ends, strict=False):
            last, start, outcome = kept[-1], part.first, part.outcome
            apart = passage.starts_line(start) and not passage.tokens[start].text.islower()
            chat = end - start if outcome == "chat" else start - last.first
            apart = apart or (self._private and outcome != last.outcome and chat > _REMARK)
            if apart or (outcome != last.outcome and "chat" not in (outcome, last.outcome)):
                kept.append(part)
            elif _WEIGHT[outcome] > _WEIGHT[last.outcome] or (last.idle and not part.idle):
                kept[-1] = part._replace(first=last.first)
        stops = [part.first for part in kept[1:]] + [limit]
        return [
            Sentence(
                passage.line_of(start),
                passage.phrase(start, stop),
                outcome,
                name,
                idle,
                passage.tokens[start].start,
            )
            for (start, outcome, name, idle), stop in zip(kept, stops, strict=True)
        ]
