"""Reads the text of a proposal or decree: text in, and changes or a question out.

Every word ends up as exactly one of instruction, rule text, note, or prose for the referee. What
the bot cannot read takes along whatever it governs, so that no condition is ever left behind.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property

from bot.game.actions import Change, Draft, Piece, Role
from bot.game.effects import SetSetting
from bot.game.notes import Refusal
from bot.game.rulebook.changes import Condition, Conditional, Freeform, RuleChange
from bot.language.limits import MAX_ACTIONS
from bot.language.parser.values import title
from bot.language.proposals.citations import rule_list
from bot.language.proposals.clauses import ClauseReader, Sense, UnmarkedText
from bot.language.proposals.delimiters import Delimited
from bot.language.proposals.headings import (
    Headings,
    looks_like_title,
    note_heading,
    note_label,
    past_index,
)
from bot.language.proposals.layout import ProposalSentence, TextLayout, UnclearProposal
from bot.language.proposals.places import NOWHERE, Scope
from bot.language.proposals.prose import Prose
from bot.language.proposals.unmarked import old_text_end, text_end
from bot.language.proposals.wording import InstructionWords
from bot.language.text.passage import Passage
from bot.language.text.source import Source
from bot.language.text.tokens import Gap
from bot.language.text.tone import Tone, tone
from bot.mail.letter import Line

LONGEST_PROPOSAL = 300_000
_DEEPEST = 4
_MOST_UNMARKED_TEXTS = 20


@dataclass
class ProposalBody:
    """`citations` are the titles that were given beside rule numbers."""

    changes: list[Change] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    headings: Headings = field(default_factory=Headings)
    citations: list[tuple[str, str]] = field(default_factory=list)

    @property
    def recognised(self) -> list[Change]:
        return [change for change in self.changes if not isinstance(change, Freeform)]

    def draft(self, text: str) -> Draft:
        headings = self.headings
        return Draft(
            headings.title,
            text,
            tuple(self.changes),
            tuple(headings.depends),
            tuple(headings.conflicts),
            tuple(headings.headers.items()),
            tuple(dict.fromkeys(self.citations)),
            tuple(self.pieces),
        )


def read_body(text: str, *, enclosed: bool, scope: Scope = NOWHERE) -> ProposalBody:
    """`enclosed` text had delimiters. May raise UnclearProposal."""
    if len(text) > LONGEST_PROPOSAL:
        raise Refusal("rulebook.proposal_too_long", limit=LONGEST_PROPOSAL)
    source = Source([Line(0, text)])
    return _BodyReader(TextLayout(source, 0, len(source.text)), scope, enclosed, 0).read()


def first_instruction(text: str) -> tuple[Sense, int] | None:
    """What the statement that opens a text says, and its end. Its own text may be yet to come."""
    source = Source([Line(0, text + "\n\nText")])
    layout = TextLayout(source, 0, len(source.text))
    try:
        statement = layout.statement(layout.past_space(0), {})
        reader = _BodyReader(layout, NOWHERE, True, 1)
        sense = ClauseReader(InstructionWords(layout, statement), NOWHERE, reader.read_block).read()
    except UnmarkedText:
        return Sense(NOWHERE), len(text)
    except UnclearProposal:
        return None
    meant = sense and (sense.changes or (sense.opens and sense.scope.rules and not sense.condition))
    return (sense, min(statement.end, len(text))) if sense and meant else None


@dataclass
class _BodyItem:
    """A note, or a statement with what it came to. Prose has `prose` and no changes yet."""

    start: int
    end: int
    pieces: list[Piece]
    changes: list[Change] = field(default_factory=list)
    sense: Sense | None = None
    prose: Freeform | None = None
    conditional: bool = False

    @property
    def is_note(self) -> bool:
        return not (self.sense or self.prose or self.changes)

    @property
    def is_left_open(self) -> bool:
        return self.sense is not None and self.sense.opens


class _BodyReader:
    def __init__(self, layout: TextLayout, outer: Scope, enclosed: bool, depth: int) -> None:
        self.layout, self.outer, self.enclosed, self.depth = layout, outer, enclosed, depth
        self.scope = outer
        self.body = ProposalBody()
        self.entries: list[_BodyItem] = []
        # The last entry that is no note, and the first that an unread condition governs.
        self.previous: int | None = None
        self.governed_from: int | None = None
        self.count = 0
        self.has_had_scope = False
        # The pieces of the blocks of instructions within the statement being read.
        self.nested: list[Piece] = []

    @cached_property
    def passage(self) -> Passage:
        return Passage(self.layout.source, self.layout.start, self.layout.end)

    def read(self) -> ProposalBody:
        layout = self.layout
        at = layout.past_space(layout.start)
        while at < layout.end:
            if end := layout.note_end(at):
                self._add_note(at, end)
            elif (end := self._heading(at)) is None:
                end = self._statement(at)
            at = layout.past_space(max(end, at + 1))
        if self.previous is not None and self.entries[self.previous].is_left_open:
            self._leave_to_referee(self.previous)
        self._apply_cancellations()
        if self.governed_from is not None:
            self._leave_to_referee(self.governed_from)
        return self._gathered()

    def _add_note(self, start: int, end: int) -> None:
        self.entries.append(_BodyItem(start, end, [Piece("note", start, end)]))

    def _heading(self, at: int) -> int | None:
        """Past a title, a header or a dependency."""
        passage, headings = self.passage, self.body.headings
        first = passage.token_at(at)
        if first == len(passage.tokens) or passage.tokens[first].start != at:
            return None
        token, titled = passage.tokens[first], headings.title
        if token.kind == "title" and self.previous is None and not headings.title:
            headings.title, stop = title(passage.source.phrase(*token.inner)), first + 1
        elif not self.entries and (stop := note_label(passage, first, headings)) > first:
            pass
        elif (stop := note_heading(passage, first, headings)) == first:
            if self.entries or self.depth or not self._is_bare_title(first):
                return None
            stop = token.stop
            headings.title = title(passage.phrase(first, stop).strip("=#"))
        end = passage.tokens[stop - 1].end
        if headings.title != titled:
            end = past_index(self.layout.plain, end, self.layout.end)
            headings.note_index(self.layout.plain[at:end])
        end += self.layout.plain.startswith(".", end)
        self.entries.append(_BodyItem(at, end, [Piece("instruction", at, end)]))
        return end

    def _is_bare_title(self, first: int) -> bool:
        """On a line of its own, above an instruction."""
        passage = self.passage
        stop = passage.tokens[first].stop
        if stop == len(passage.tokens) or not passage.starts_line(stop):
            return False
        if (
            not looks_like_title(passage, first, stop)
            or tone(passage, first, stop) is not Tone.NEUTRAL
        ):
            return False
        above = Prose(
            InstructionWords(self.layout, self.layout.statement(passage.tokens[first].start, {}))
        )
        plain = not (above.governs or above.names_a_rule or self._instruction_at(first))
        return plain and self._instruction_at(stop) is not None

    def _instruction_at(self, index: int) -> Sense | None:
        tokens = self.passage.tokens
        end = tokens[tokens[index].stop - 1].end
        found = first_instruction(self.layout.source.text[tokens[index].start : end])
        return found[0] if found else None

    def _ends_unmarked_text(self, index: int) -> bool:
        token, sense = self.passage.tokens[index], self._instruction_at(index)
        if sense is None or not sense.sure:
            return False
        sets = any(isinstance(change, SetSetting) for change in sense.changes)
        return sets or token.gap >= Gap.WRAP or token.word == "then" or bool(sense.scope.rules)

    def _statement(self, at: int) -> int:
        unmarked: dict[int, int] = {}
        while True:
            statement = self.layout.statement(at, unmarked)
            wording, self.nested = InstructionWords(self.layout, statement), []
            try:
                sense = ClauseReader(wording, self.scope, self.read_block).read()
                if sense is None and (asides := self.layout.asides(statement)):
                    bare = InstructionWords(
                        self.layout, replace(statement, notes=statement.notes + asides)
                    )
                    sense = ClauseReader(bare, self.scope, self.read_block).read()
                    wording = bare if sense else wording
            except UnmarkedText as text:
                may_try = text.start not in unmarked and len(unmarked) < _MOST_UNMARKED_TEXTS
                if may_try and (end := self._end_of(text)):
                    unmarked[text.start] = end
                    continue
                sense = None
            break
        if sense:
            self._add_instruction(wording, sense)
        elif not self._add_enclosure(statement):
            self._add_prose(Prose(wording))
        return statement.end

    def _end_of(self, text: UnmarkedText) -> int | None:
        layout = self.layout
        if text.role == "list":
            found = rule_list(layout.plain, text.start, layout.end)
            return found.end if found else None
        if text.role == "old":
            return old_text_end(layout, text.start)
        return text_end(layout, self.passage, text.start, self._ends_unmarked_text)

    def _inner(self, text: Delimited, scope: Scope) -> ProposalBody | None:
        if self.depth >= _DEEPEST:
            return None
        layout = TextLayout(self.layout.source, text.inner_start, text.inner_end)
        inner = _BodyReader(layout, scope, True, self.depth + 1).read()
        return inner if inner.recognised else None

    def read_block(self, text: Delimited, scope: Scope) -> list[Change] | None:
        inner = self._inner(text, scope)
        if inner is None:
            return None
        self.nested += inner.pieces
        self.body.citations += inner.citations
        return inner.changes

    def _add_enclosure(self, statement: ProposalSentence) -> bool:
        """A block that stands alone holds instructions, unless its own title makes it a rule."""
        if statement.words or [text.kind for text in statement.texts] != ["block"]:
            return False
        inner, headings = self._inner(statement.texts[0], NOWHERE), self.body.headings
        if inner is None or (
            inner.headings.title and (headings.title or self.previous is not None)
        ):
            return False
        headings.take(inner.headings)
        self.body.citations += inner.citations
        pieces = _filled(statement, inner.pieces)
        self._append(_BodyItem(statement.start, statement.end, pieces, inner.changes))
        return True

    def _append(self, entry: _BodyItem) -> None:
        self.previous = len(self.entries)
        self.entries.append(entry)
        self.count += len(entry.changes) or bool(entry.sense)
        if self.count > MAX_ACTIONS:
            raise Refusal("reading.too_many", limit=MAX_ACTIONS)

    def _add_instruction(self, wording: InstructionWords, sense: Sense) -> None:
        statement, index = wording.statement, len(self.entries)
        inside = [Piece("text", text.inner_start, text.inner_end) for text in sense.texts]
        if sense.remark:
            statement.notes = [each for each in statement.notes if each[0] < sense.remark]
            statement.notes.append((sense.remark, statement.end))
        entry = _BodyItem(statement.start, statement.end, _filled(statement, inside + self.nested))
        entry.sense, entry.changes = sense, sense.changes
        entry.conditional = bool(sense.condition or sense.otherwise)
        self.body.citations += sense.citations
        # A part stays in force down a list of edits that was opened for it, and no further.
        keeps_part = sense.opens or sense.scope == self.scope
        self.scope = sense.scope if keeps_part else replace(sense.scope, parts=())
        before = self.previous
        self._append(entry)
        earlier = self.entries[before] if before is not None else None
        if sense.otherwise and earlier and earlier.sense and earlier.sense.cancels:
            entry.conditional = False
        elif sense.opens and entry.conditional:
            # Nothing shows how far it reaches.
            self._govern(before if sense.otherwise and before is not None else index)
        elif sense.otherwise:
            if not (earlier and _attach_otherwise(earlier, entry)):
                self._leave_to_referee(index if before is None else before)
        elif before is not None and self._continues_condition(before, Prose(wording)):
            self._leave_to_referee(before)
        elif sense.condition and not sense.cancels and not _put_under(sense.condition, entry):
            self._leave_to_referee(index)

    def _continues_condition(self, before: int, prose: Prose) -> bool:
        """ "If so, do this. Then do that." may well mean both."""
        earlier = self.entries[before]
        between = self.layout.plain[earlier.end : prose.statement.start]
        cancels = earlier.sense is not None and earlier.sense.cancels
        lower = self.layout.plain[prose.statement.start].islower()
        return (
            earlier.conditional
            and not cancels
            and prose.goes_on
            and (lower or "\n\n" not in between)
        )

    def _add_prose(self, prose: Prose) -> None:
        statement, before, index = prose.statement, self.previous, len(self.entries)
        governs = prose.governs
        self.has_had_scope |= bool(self.scope.rules)
        rewrites = prose.rewrites(self.has_had_scope)
        is_talk = not governs and prose.is_talk(self.enclosed)
        if prose.names_a_rule or statement.last == ":" or not is_talk:
            # What follows may not be about the last rule that was read.
            self.scope = NOWHERE if prose.names_a_rule else self.outer
        if is_talk:
            self._add_note(statement.start, statement.end)
            return
        entry = _BodyItem(statement.start, statement.end, _filled(statement, [], "prose"))
        entry.prose = Freeform("", prose.rule, rewrites=rewrites)
        entry.conditional = prose.is_conditional
        self._append(entry)
        if governs in ("all", "rest"):
            self._govern(0 if governs == "all" else index)
        elif before is not None and (
            governs or self.entries[before].is_left_open or self._continues_condition(before, prose)
        ):
            self._leave_to_referee(before)

    def _govern(self, first: int) -> None:
        self.governed_from = first if self.governed_from is None else min(first, self.governed_from)

    def _leave_to_referee(self, first: int) -> None:
        """The entries from this one on become prose. Their notes stay notes."""
        for entry in self.entries[first:]:
            if entry.sense or entry.changes:
                rule = next((getattr(change, "rule", None) for change in entry.changes), None)
                rewrites = any(
                    isinstance(c, RuleChange) or getattr(c, "rewrites", False)
                    for c in entry.changes
                )
                entry.prose = Freeform("", rule, rewrites=rewrites)
                entry.sense, entry.changes = None, []
                entry.pieces = [
                    p if p.role == "note" else replace(p, role="prose") for p in entry.pieces
                ]

    def _apply_cancellations(self) -> None:
        """ "If …, this proposal has no effect" puts the other changes under its condition."""
        for index in reversed(range(len(self.entries))):
            sense = self.entries[index].sense
            if not (sense and sense.cancels and sense.condition):
                continue
            first = 0 if sense.cancels == "all" else index
            governed = self.entries[first:]
            changes = [change for entry in governed for change in entry.changes]
            readable = all(isinstance(change, RuleChange) for change in changes)
            unread = any(entry.prose for entry in governed) or self.governed_from is not None
            earlier = any(e.sense and e.sense.cancels for e in self.entries[first:index])
            if unread or earlier or not readable or not changes or self.depth:
                self._govern(first)
                continue
            for entry in governed:
                entry.changes = []
            self.entries[index].changes = changes
            opposite = replace(sense.condition, negated=not sense.condition.negated)
            _put_under(opposite, self.entries[index])

    def _gathered(self) -> ProposalBody:
        """Neighbouring prose makes one Freeform."""
        body, source = self.body, self.layout.source
        run: list[_BodyItem] = []
        for entry in [*self.entries, None]:
            if entry is not None and (entry.prose or entry.is_note):
                run += [entry] if entry.prose else []
                continue
            if prose := [each.prose for each in run if each.prose]:
                text = source.excerpt(run[0].start, run[-1].end)
                rule = next((each.rule for each in prose if each.rule), None)
                body.changes.append(Freeform(text, rule, rewrites=any(p.rewrites for p in prose)))
            body.changes += entry.changes if entry else []
            run = []
        body.pieces = _joined([p for entry in self.entries for p in entry.pieces], source.text)
        return body


def _put_under(condition: Condition, entry: _BodyItem) -> bool:
    """False if the entry does more than change rules, which is all that a Conditional can hold."""
    changes = tuple(change for change in entry.changes if isinstance(change, RuleChange))
    if len(changes) < len(entry.changes):
        return False
    entry.changes = [Conditional(condition, changes)]
    return True


def _attach_otherwise(earlier: _BodyItem, entry: _BodyItem) -> bool:
    changes = tuple(change for change in entry.changes if isinstance(change, RuleChange))
    branch = earlier.changes[0] if earlier.sense and earlier.sense.condition else None
    if not isinstance(branch, Conditional) or len(changes) < len(entry.changes):
        return False
    earlier.changes, earlier.end = [replace(branch, otherwise=changes)], entry.end
    earlier.pieces += entry.pieces
    entry.pieces, entry.changes, entry.sense = [], [], None
    return True


def _filled(
    statement: ProposalSentence, inside: list[Piece], role: Role = "instruction"
) -> list[Piece]:
    """The statement's notes and these pieces, with the rest of it in between."""
    inside = inside + [Piece("note", start, end) for start, end in statement.notes]
    pieces: list[Piece] = []
    at = statement.start
    for piece in sorted(inside, key=lambda piece: piece.start):
        pieces += [Piece(role, at, piece.start), piece]
        at = piece.end
    return [*pieces, Piece(role, at, statement.end)]


def _joined(pieces: list[Piece], text: str) -> list[Piece]:
    """In order, without empty ones, and with neighbours of one role as one."""
    joined: list[Piece] = []
    for piece in sorted(pieces, key=lambda piece: piece.start):
        if not text[piece.start : piece.end].strip():
            continue
        if joined and joined[-1].role == piece.role != "text":
            piece = replace(piece, start=joined.pop().start)
        joined.append(piece)
    return joined
