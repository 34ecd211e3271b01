"""Finds where a proposal's text starts and ends, and makes a Draft of it.

A Dipnomicy draft is published anonymously, so unbraced text ends at the first thing that is the
sender's own business: an order, a vote, a key, a sign-off or closing talk.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.game.actions import Draft, Piece
from bot.game.effects import Effect
from bot.game.notes import Note, Refusal, note
from bot.game.rulebook.changes import Freeform
from bot.language.dialects import Dialect
from bot.language.limits import MAX_ACTIONS
from bot.language.parser.values import title
from bot.language.proposals.body import ProposalBody, read_body
from bot.language.proposals.changes import new_rule
from bot.language.proposals.headings import Headings, heading_at, looks_like_title, note_heading
from bot.language.proposals.instructions import instruction_at, read_contents, text_between, written
from bot.language.proposals.layout import UnclearProposal
from bot.language.proposals.patches import patch_in
from bot.language.text.passage import Passage
from bot.language.text.tokens import BARRIERS, Gap
from bot.language.text.tone import Tone, is_sign_off, tone
from bot.language.text.vocabulary import cues

# How many sentences of talk may stand between an opener and its block.
_PREAMBLE = 12
_NAMES_THE_AUTHOR = ("Author", "Co", "By", "Proposer", "Sponsor")


class _Unreadable(Exception):
    def __init__(self, why: Note, stop: int) -> None:
        super().__init__(why)
        self.why, self.stop = why, stop


@dataclass
class DraftBody:
    """With neither `draft` nor `problem`, there was no text. `marked` text had delimiters."""

    stop: int
    draft: Draft | None = None
    problem: Note | None = None
    marked: bool = False

    @property
    def instructs(self) -> bool:
        return bool(self.draft and any(not isinstance(c, Freeform) for c in self.draft.changes))


class DraftReader:
    """`interrupts` says whether one of the sender's own statements starts at a token."""

    def __init__(
        self, passage: Passage, dialect: Dialect, interrupts: Callable[[int], bool]
    ) -> None:
        self.passage = passage
        self.tokens = passage.tokens
        self.dialect = dialect
        self.interrupts = interrupts

    def read(
        self, at: int, name: str | None = None, *, as_rule: bool = False, inline: bool = False
    ) -> DraftBody:
        """With `as_rule` the text is a new rule's. `inline` text continues the opener."""
        try:
            return self._read(at, Headings(name), as_rule, inline)
        except _Unreadable as unreadable:
            return DraftBody(unreadable.stop, problem=unreadable.why, marked=True)

    def patch(self, at: int) -> DraftBody | None:
        """Edits to an earlier proposal's text, as in "by replacing "two" with "three"."."""
        tokens = self.tokens
        while at < len(tokens) and tokens[at].word in (":", ","):
            at += 1
        if at >= len(tokens) or tokens[at].kind in BARRIERS:
            return None
        if tokens[at].kind == "block":
            text, stop = written(self.passage, *tokens[at].inner), at + 1
        else:
            stop = self.unbraced_end(at)
            text = text_between(self.passage, at, stop)
        draft = patch_in(text)
        return DraftBody(stop, draft) if draft else None

    def _read(self, at: int, heads: Headings, as_rule: bool, inline: bool) -> DraftBody:
        opener = self.passage.sentence_start(max(0, min(at, len(self.tokens)) - 1), 40)
        if not inline:
            at = self._past_headings(at, heads)
            opening = self.passage.phrase(opener, min(at, opener + 60))
            heads.note_index(opening)
            heads.note_coauthors(opening)
            if marked := self._delimited(at):
                return self._marked(*marked, heads, as_rule)
        if at < len(self.tokens) and self.tokens[at].kind == "quote":
            return DraftBody(at, problem=note("reading.quoted_proposal"))
        end = self.unbraced_end(at)
        kinds = {token.kind for token in self.tokens[at:end]}
        if "unclosed" in kinds:
            return DraftBody(len(self.tokens), problem=note("reading.unclosed"), marked=True)
        if at >= end:
            return DraftBody(at)
        return self._unbraced(at, end, heads, as_rule)

    def _past_index(self, at: int) -> int:
        """Past an "(AI=2)" that the opener's own words stopped short of."""
        words = [token.word for token in self.tokens[at : at + 30]]
        if words[0] != "(" or ")" not in words:
            return at
        stop, aside = at + words.index(")") + 1, Headings()
        aside.note_index(self.passage.phrase(at, stop))
        aside.note_coauthors(self.passage.phrase(at, stop))
        return (
            stop if aside.headers and not cues("CONDITION").intersection(words[: stop - at]) else at
        )

    def _past_headings(self, at: int, heads: Headings) -> int:
        tokens = self.tokens
        for _ in range(2 * _PREAMBLE):
            if at >= len(tokens):
                break
            token = tokens[at]
            if token.word in (":", ".", ",", "!", "...") or (token.word == "-" and not token.opens):
                at += 1
            elif (past := self._past_index(at)) > at:
                at = past
            elif token.kind == "title":
                heads.title = heads.title or title(self.passage.source.phrase(*token.inner))
                at += 1
            elif (past := note_heading(self.passage, at, heads)) > at or (
                past := self._rest_of_opener(at)
            ) > at:
                at = past
            elif token.text.isupper() and self._between_lines(at):
                break
            elif not heads.title and (past := self._bare_title(at)) > at:
                heads.title = title(self.passage.phrase(at, past).strip("={}#")) or None
                at = past
            elif token.kind == "block" and self._bare_title(at) > at:
                at += 1
            else:
                break
        return at

    def _rest_of_opener(self, at: int) -> int:
        """Past the "and pay its fee:" or "with AI 2:" that finishes an opener."""
        tokens, token = self.tokens, self.tokens[at]
        describes = tokens[at - 1].word == "," and token.text.islower() and token.word[-2:] == "ed"
        continues = describes or token.word == "and" or token.text in ("with", "which")
        if token.opens or tokens[at - 1].word == ":" or not continues:
            return at
        for index in range(at, token.stop):
            if tokens[index].word in cues("CONDITION", "LATER"):
                break
            if tokens[index].word in (":", ".") or tokens[index].kind == "block":
                return index
        return at

    def _bare_title(self, at: int) -> int:
        """Where a title that has only its place to show for it ends; `at` if there is none."""
        passage, tokens = self.passage, self.tokens
        token = tokens[at]
        stop = at + 1
        if token.kind == "block":
            inside = passage.inside(token)
            short = len(token.text) < 60 and looks_like_title(inside, 0, len(inside.tokens))
            if not (short and stop < len(tokens) and tokens[stop].kind == "block"):
                return at
            return at if instruction_at(inside, 0, len(inside.tokens)) else stop
        while stop < min(token.stop, at + 14) and tokens[stop - 1].word != ":":
            if tokens[stop].kind in ("block", "unclosed"):
                break
            stop += 1
        if stop >= len(tokens) or token.kind in BARRIERS or not looks_like_title(passage, at, stop):
            return at
        if instruction_at(passage, at, len(tokens)) or heading_at(passage, at, ("opening",)):
            return at
        if token.word in ("begin", "and") and any(t.kind == "quoted" for t in tokens[at:stop]):
            return at
        if tokens[stop].kind == "block":
            law = token.word in cues("IMPERATIVE") and any(
                t.word == "rule" for t in tokens[at:stop]
            )
            talk = token.opens and token.kind != "quoted" and tone(passage, at, stop) is Tone.TALK
            return at if law or talk else stop
        if tokens[stop].kind in ("quote", "key") or self.interrupts(at):
            return at
        if self.interrupts(stop) or is_sign_off(passage, stop):
            return at
        if token.opens and tone(passage, at, stop) is not Tone.NEUTRAL and token.kind != "quoted":
            return at
        if tokens[stop].opens:
            return stop
        return stop if instruction_at(passage, stop, len(tokens)) else at

    def _delimited(self, at: int) -> tuple[Passage, int] | None:
        """The text between delimiters that open here, or after a little talk, and its end."""
        passage, tokens = self.passage, self.tokens
        if at < len(tokens) and tokens[at].kind == "quoted" and at + 2 >= tokens[at].stop:
            return passage.inside(tokens[at]), at + 1
        for _ in range(_PREAMBLE):
            if at >= len(tokens) or tokens[at].kind in ("quote", "key"):
                break
            token = tokens[at]
            if token.kind == "block":
                return passage.inside(token), at + 1
            if fenced := self._between_lines(at):
                return fenced
            block = next((i for i in range(at, token.stop) if tokens[i].kind == "block"), None)
            sounds = tone(passage, at, token.stop if block is None else block)
            prose = sounds is Tone.NEUTRAL and self.dialect.by_submission
            if sounds is Tone.LAW or prose or self.interrupts(at):
                break
            if instruction_at(passage, at, len(tokens)):
                break
            if block is not None and (passage.starts_line(block) or tokens[block - 1].word == ":"):
                at = block
            else:
                at = token.stop
        return None

    def _between_lines(self, at: int) -> tuple[Passage, int] | None:
        """Rows of dashes, BEGIN and END, or any one word in capitals, above and below."""
        passage, tokens = self.passage, self.tokens
        opener = tokens[at]
        begins = heading_at(passage, at, ("opening",)) if opener.kind != "ruler" else None
        first = begins.stop if begins else at + 1
        declared = opener.text.isupper() and passage.starts_line(at) and passage.starts_line(first)
        if not (begins or declared or opener.kind == "ruler"):
            return None
        for index in range(first, len(tokens)):
            token = tokens[index]
            if token.kind == "quote":
                break
            if not passage.starts_line(index):
                continue
            ends = heading_at(passage, index, ("closing",)) if begins else None
            same = token.text == opener.text or token.kind == opener.kind == "ruler"
            if ends or (same and not begins and passage.starts_line(index + 1)):
                inside = Passage(passage.source, tokens[first - 1].end, token.start)
                return inside, ends.stop if ends else index + 1
            if opener.kind == "ruler" and index > first and token.opens and self.interrupts(index):
                break
        return None

    def _marked(self, inside: Passage, stop: int, heads: Headings, as_rule: bool) -> DraftBody:
        text = written(self.passage, inside.start, inside.end)
        if inside.tokens and all(token.kind == "quote" for token in inside.tokens):
            return DraftBody(stop, problem=note("reading.quoted_proposal"), marked=True)
        if as_rule and inside.tokens:
            body = _as_rule(text, heads)
        else:
            body = _body_of(text, stop, enclosed=True)
        if not body.changes and any(token.kind == "word" for token in inside.tokens):
            body.changes, body.pieces = [Freeform(text)], [Piece("prose", 0, len(text))]
        end = self._riders(stop, body)
        if end > stop:
            riders = self.passage.source.excerpt(
                self.tokens[stop - 1].end, self.tokens[end - 1].end
            )
            text += "\n\n" + riders
            body.pieces.append(Piece("instruction", len(text) - len(riders), len(text)))
        return DraftBody(end, self._draft(heads, body, text), marked=True)

    def _riders(self, at: int, body: ProposalBody) -> int:
        """Effects and dependencies right after a block belong to its proposal."""
        passage, tokens, end = self.passage, self.tokens, at
        while at < len(tokens):
            token = tokens[at]
            if token.kind == "mark" or token.word in ("and", "effect", "effects"):
                at += 1
            elif heading_at(passage, at, ("depends", "conflicts")):
                at = end = note_heading(passage, at, body.headings)
            elif token.kind == "block":
                inside = passage.inside(token)
                more = read_contents(inside, 0, len(inside.tokens), strict=True).changes
                if not more or not all(isinstance(change, Effect) for change in more):
                    break
                body.changes += more
                at = end = at + 1
            elif (
                (found := instruction_at(passage, at, token.stop)) and found.sure and found.changes
            ):
                body.changes += found.changes
                at = end = found.stop
            else:
                break
            if len(body.changes) > MAX_ACTIONS:
                raise Refusal("reading.too_many", limit=MAX_ACTIONS)
        return end

    def unbraced_end(self, first: int) -> int:
        passage, tokens = self.passage, self.tokens
        example = False
        for at in range(first, len(tokens)):
            token = tokens[at]
            if token.kind in BARRIERS and not (token.kind == "ruler" and at == first):
                return at
            if token.opens:
                lead_in = [word.word for word in tokens[max(first, at - 8) : at]]
                shows = lead_in[-1:] == [":"] and any(word in cues("SHOWING") for word in lead_in)
                shows = shows or (token.gap == Gap.LINE and self._follows_showing(at))
                example = shows or (example and token.gap == Gap.LINE and token.word == "-")
            elif (
                token.gap != Gap.WRAP
                or token.text.islower()
                or tokens[at - 1].word in cues("DANGLING")
                or tokens[at - 1].word in (":", ",", "vote")
                or self._follows_showing(at)
            ):
                continue
            if at > first and is_sign_off(passage, at):
                return at
            if not example and (self.interrupts(at) or (at > first and self._speaks_later(at))):
                return at
        return len(tokens)

    def _speaks_later(self, at: int) -> bool:
        """Whether this sentence goes on to an action, as in "After all, I vote FOR P1"."""
        tokens = self.tokens
        return tokens[at].opens and any(
            tokens[index].word == "i"
            and tokens[index - 1].word in (",", "but")
            and self.interrupts(index)
            for index in range(at + 1, min(tokens[at].stop, at + 20))
        )

    def _follows_showing(self, at: int) -> bool:
        """Whether this is within the example of "It is written A Par S Bur"."""
        for token in reversed(self.tokens[max(0, at - 6) : at]):
            if token.word in (".", "!", "?"):
                break
            if token.word in cues("SHOWING") - {"like"}:
                return True
        return False

    def _unbraced(self, first: int, end: int, heads: Headings, as_rule: bool) -> DraftBody:
        passage, tokens = self.passage, self.tokens
        first += tokens[first].kind == "ruler"
        if first >= end:
            return DraftBody(end)
        if as_rule:
            return self._unbraced_rule(first, end, heads)
        text = text_between(passage, first, self._before_talk(first, end))
        body = _body_of(text, end, enclosed=False)
        if self.dialect.by_submission and all(isinstance(c, Effect) for c in body.recognised):
            body = _body_of(text, end, enclosed=True)
        if not body.changes and self.dialect.by_submission:
            body.changes, body.pieces = [Freeform(text)], [Piece("prose", 0, len(text))]
        return DraftBody(end, self._draft(heads, body, text))

    def _unbraced_rule(self, first: int, end: int, heads: Headings) -> DraftBody:
        """The rule's text runs up to the first instruction."""
        passage, rule_end = self.passage, first
        while rule_end < end and not (
            rule_end > first and instruction_at(passage, rule_end, end, one_sentence=True)
        ):
            rule_end = min(end, self.tokens[rule_end].stop)
        text = text_between(passage, first, self._before_talk(first, rule_end))
        body = _as_rule(text, heads)
        if rule_end < end:
            rest = text_between(passage, rule_end, self._before_talk(rule_end, end))
            more, shift = _body_of(rest, end, enclosed=False), len(text) + 2
            body.changes += more.changes
            body.headings.take(more.headings)
            body.pieces += [Piece(p.role, p.start + shift, p.end + shift) for p in more.pieces]
            text += "\n\n" + rest
        return DraftBody(end, self._draft(heads, body, text))

    def _draft(self, heads: Headings, body: ProposalBody, text: str) -> Draft | None:
        if not body.changes:
            return None
        heads.take(body.headings)
        if self.dialect.by_submission:
            named = [name for name in heads.headers if name.startswith(_NAMES_THE_AUTHOR)]
            heads.headers = {n: value for n, value in heads.headers.items() if n not in named}
        return replace(body, headings=heads).draft(text)

    def _before_talk(self, first: int, end: int) -> int:
        """Where the talk that closes these tokens starts."""
        tokens, stop = self.tokens, end
        personal = cues("CHATTY", "PERSONAL")
        for at in range(end - 1, first, -1):
            if not tokens[at].opens:
                continue
            sentence, sounds = tokens[at:stop], tone(self.passage, at, stop)
            if sounds is Tone.LAW or any(token.kind in ("block", "quoted") for token in sentence):
                break
            name = len(sentence) <= 3 and all(token.text.istitle() for token in sentence)
            signed = name and tokens[at - 1].word in (".", "!", "?")
            talk = sounds is Tone.TALK and any(token.word in personal for token in sentence)
            # A paragraph that opens as talk takes the plain sentences after it along.
            if (stop == end and (signed or talk)) or (talk and tokens[at].gap == Gap.PARAGRAPH):
                end = at
            stop = at
        return end


def _body_of(text: str, stop: int, *, enclosed: bool) -> ProposalBody:
    try:
        return read_body(text, enclosed=enclosed)
    except UnclearProposal as question:
        raise _Unreadable(question.why, stop) from None


def _as_rule(text: str, heads: Headings) -> ProposalBody:
    rule = new_rule(text, heads.title)
    return ProposalBody([rule], [Piece("text", 0, len(text))], Headings(rule.title))
