"""Cuts a proposal into notes and statements, and finds the texts that each statement gives.

A text is set off by braces, tags, a fence, quotation marks or indentation. Nothing inside one is
looked at here, so no word of it can be taken for an instruction, or for a note.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.game.notes import Note, note
from bot.game.rulebook.phrases import excerpt
from bot.language.proposals.citations import cited_title
from bot.language.proposals.delimiters import RULER, Delimited, Delimiters
from bot.language.text.source import Source
from bot.language.text.tokens import ABBREVIATIONS
from bot.language.text.vocabulary import cues

BULLET = re.compile(r"(?:[-*•+·o]|\(?(?:\d{1,2}|[a-z]|ii|iii|iv)[.)/])[ \t]+")
# A line that takes an instruction up again after its text.
LINK = re.compile(
    r"(?:(?:and|then|also),? )*(?:(?:with|by|to(?: read)?|the)(?: (?:the|this|following|text))* ?"
    r"(?::|$|[\"{])|(?:by |\d\) )*(?:replac|remov|delet|append|add|insert|chang|prepend)ing\b)"
    r"|(?:and|then) (?:then )?(?:replace|remove|delete|append|add|insert)\b[^\n]{0,60}:$"
    r"|otherwise[:,]?$",
    re.I | re.M,
)
_OPENS_AN_INSTRUCTION = re.compile(
    r"(?:Amend|Repeal|Enact|Re-?enact|Create|Re-?title|Rename|Transmute|Append|Replace|Delete"
    r"|Remove|Insert|Add|Change|Set|In [Rr]ule)\b"
)
_ABOUT_A_RULE = re.compile(r"(?:Amend|Repeal|Enact|Re-?title|In|If)\b[^\n]{0,30}\b(?:[Rr]ule|R\d)")
_PIECE = re.compile(r"[^\W_]+(?:[-'./_][^\W_]+)*|\S|\n")
_SPACE = re.compile(r"\s*")
_LINKS_A_QUOTATION = re.compile(r"[.,;:]*[ \t]*(?:$|(?:with|to|and|by|in|after|before)\b)", re.M)
_BEFORE_A_TEXT = frozenset(
    "with to read reads reading follows following text replacing changing removing deleting "  # noqa: SIM905
    "appending adding inserting prepending paragraph sentence".split()
)
_CLOSING_REMARK = re.compile(r"[.!?]\s+(\[[^\[\]]+\])\.?\Z")
_ASIDE = re.compile(r"\([a-z][a-z ,;'-]{6,300}\)")
_NARROWS = frozenset(
    "only except excepting excluding but not without after before instead first second third last "  # noqa: SIM905
    "final each every all both paragraph paragraphs sentence sentences section item items".split()
)
# No mail client wraps a line that is shorter than this.
_SHORT_LINE = 50
_FULL_LINE = 70


def _joins_clauses(word: str) -> bool:
    """As against a name that is written in lower case."""
    joins = word in cues("DANGLING", "JOINT", "CONDITION", "IMPERATIVE")
    return joins or word in ("after", "before", "so", "also") or word.endswith("ing")


def _bears_on_the_sense(words: list[str]) -> bool:
    return any(
        word in _NARROWS or word in cues("CONDITION", "LATER", "IMPERATIVE") for word in words
    )


class UnclearProposal(Exception):
    """Only the author can say what the proposal is."""

    def __init__(self, why: Note) -> None:
        super().__init__(why)
        self.why = why


def doubt_about_end(words: str) -> UnclearProposal:
    return UnclearProposal(note("rulebook.text_end", words=excerpt(words)))


@dataclass
class ProposalSentence:
    """A sentence, with its texts and the notes inside it. `words` leaves those out."""

    start: int
    end: int
    texts: list[Delimited] = field(default_factory=list)
    notes: list[tuple[int, int]] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    # The last word or mark, or the kind of text in angle brackets.
    last: str = ""
    brackets: int = 0

    @property
    def ended(self) -> bool:
        return self.last in (".", "!", "?")

    @property
    def promises_text(self) -> bool:
        """As "Add the following to the end." does."""
        points = "following" in self.words or "follows" in self.words
        return points and not any(text.kind == "block" for text in self.texts)


class TextLayout:
    """Of the stretch of `source` from `start` to `end`."""

    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source, self.plain, self.start, self.end = source, source.plain, start, end
        self.delimiters = Delimiters(source, start, end)

    def past_space(self, at: int) -> int:
        found = _SPACE.match(self.plain, at, self.end)
        return found.end() if found else at

    def line_end(self, at: int) -> int:
        end = self.plain.find("\n", at, self.end)
        return self.end if end < 0 else end

    def _line_start(self, at: int) -> int:
        return self.plain.rfind("\n", 0, at) + 1

    def starts_line(self, at: int) -> bool:
        while at > self.start and self.plain[at - 1] == " ":
            at -= 1
        return at == self.start or self.plain[at - 1] == "\n"

    def _width(self, start: int, end: int) -> int:
        return len(self.source.text[start:end].expandtabs())

    def note_end(self, at: int) -> int | None:
        """Past the note that opens here, between statements."""
        plain = self.plain
        if end := self.delimiters.note_end(at):
            return end + plain.startswith(".", end)
        if plain[at] == "[":
            raise UnclearProposal(note("rulebook.note_end", words=excerpt(plain[at : at + 200])))
        if not self.starts_line(at):
            return None
        if plain.startswith("//", at) and not RULER.match(plain, at):
            end = plain.find("\n\n", at, self.end)
            lines = plain[at : self.end if end < 0 else end].split("\n")
            wrapped = len(lines[0]) > _SHORT_LINE and not any(
                map(_OPENS_AN_INSTRUCTION.match, lines)
            )
            return at + len("\n".join(lines if wrapped else lines[:1]))
        if RULER.match(plain, at, self.end) or plain.startswith(("# ", "#\n", "## ", "| "), at):
            return self.line_end(at)
        return None

    def lone_note_end(self, at: int) -> int | None:
        """Past a [note] that has its lines to itself. A [[comment]] may be part of a rule."""
        if self.plain[at] != "[" or self.plain.startswith("[[", at):
            return None
        end = self.delimiters.note_end(at)
        return end if end and self.plain[end : self.line_end(end)].strip() in ("", ".") else None

    def statement(self, start: int, unmarked: Mapping[int, int]) -> ProposalSentence:
        """`unmarked` has the start and end of each text that the instruction showed to be one."""
        statement, at = ProposalSentence(start, start), start
        bullet = BULLET.match(self.plain, start, self.end)
        at = statement.end = bullet.end() if bullet else start
        margin = self._margin(start, at)
        while (following := self.past_space(at)) < self.end:
            breaks = self.plain.count("\n", at, following)
            text: Delimited | None
            if following in unmarked:
                text = Delimited(
                    "block", following, unmarked[following], following, unmarked[following]
                )
            elif breaks and statement.last:
                text = self._text_below(statement, following, margin, breaks > 1)
                if text is None and not self._goes_on(statement, at, following, breaks > 1):
                    break
            elif following > at and self._stops(statement, following):
                break
            else:
                text = None
            at = self._take(statement, following, text)
        return statement

    def _margin(self, start: int, past_bullet: int) -> int:
        if self.starts_line(start):
            return self._width(self._line_start(start), past_bullet)
        line = self.plain.rfind("\n", max(0, start - 200), start) + 1
        return self._width(line, self.past_space(line)) if line else 0

    def _take(self, statement: ProposalSentence, at: int, text: Delimited | None) -> int:
        """Adds the word, mark, note or text that is here, and says where it ends."""
        if text := text or self._text_at(statement, at):
            statement.texts.append(text)
            statement.last, statement.end = f"<{text.kind}>", text.end
            return text.end
        # "[x]" among an instruction's words is a note; touching one, it is part of the word.
        if not self.plain[at - 1].isalnum() and (end := self.delimiters.note_end(at)):
            statement.notes.append((at, end))
            statement.end = end
            return end
        found = _PIECE.match(self.plain, at, self.end)
        piece = found[0] if found else self.plain[at]
        if piece == ">" and self.starts_line(at):
            raise UnclearProposal(note("reading.quoted_proposal"))
        statement.brackets = max(0, statement.brackets + (piece == "(") - (piece == ")"))
        abbreviates = piece == "." and self._abbreviated(statement, at)
        if not (abbreviates or (piece == ")" and statement.ended)):
            statement.last = piece.lower()
        statement.end = at + len(piece)
        if piece[0].isalnum():
            statement.words.append(piece.lower())
        if piece[-1].isdigit() and (
            title := cited_title(self.plain, statement.words, statement.end, self.end)
        ):
            return self._take(statement, title.start, title)
        return statement.end

    def _abbreviated(self, statement: ProposalSentence, at: int) -> bool:
        if statement.last in ABBREVIATIONS or statement.last in ("e.g", "i.e"):
            return True
        initial = len(statement.last) == 1 and self.plain[at - 1].isupper()
        return initial and (len(statement.words) == 1 or self.plain[at + 2 : at + 3].islower())

    def _text_at(self, statement: ProposalSentence, at: int) -> Delimited | None:
        mark, delimiters = self.plain[at], self.delimiters
        if mark == "{":
            if text := delimiters.braces(at):
                return text
            raise UnclearProposal(note("reading.unclosed"))
        if mark in "<_":
            return delimiters.tags(at) or delimiters.underscores(at)
        if mark not in "\"'`" or (at and self.plain[at - 1].isalnum()):
            return None
        announced = statement.last == ":" or statement.last in _BEFORE_A_TEXT
        text = delimiters.quotation(at, paragraphs=announced or self.starts_line(at))
        if text is None and announced and mark == '"':
            raise UnclearProposal(
                note("rulebook.quotation_end", words=excerpt(self.plain[at : at + 200]))
            )
        return text

    def _stops(self, statement: ProposalSentence, following: int) -> bool:
        """Whether the statement ends within a line."""
        if statement.brackets:
            return False
        if statement.ended:
            return not (self.plain[following] == "{" and statement.promises_text) and not (
                statement.texts
                and statement.texts[-1].end == statement.end - 1
                and self.plain[following].islower()
                and self.plain.startswith(("with ", "and "), following)
            )
        if statement.last not in ("<block>", "<quoted>") or not self.plain[following].isupper():
            return False
        closes = self.plain[statement.texts[-1].inner_end - 1] in ".!?"
        return (closes or statement.last == "<block>") and not self._links(following)

    def _links(self, at: int) -> bool:
        return bool(LINK.match(self.plain, at, self.end)) and self.plain[at] not in "Oo"

    def _text_below(
        self, statement: ProposalSentence, at: int, margin: int, blank: bool
    ) -> Delimited | None:
        """The fenced or indented text that starts on this line, if the statement leads up to it."""
        last = statement.last
        if last == "<block>" or (statement.ended and not statement.promises_text):
            return None
        if RULER.match(self.plain, at, self.end) and (last == ":" or last in _BEFORE_A_TEXT):
            if fenced := self.delimiters.fence(at):
                return fenced
            raise doubt_about_end(self.plain[self.line_end(at) :][:200])
        if self._width(self._line_start(at), at) <= margin or self.plain.startswith(
            ("{", "<<"), at
        ):
            return None
        if self.plain[at] == '"':
            quoted = self.delimiters.quotation(at, paragraphs=True)
            if not quoted:
                return self._never_closed(statement, at, margin)
            if _LINKS_A_QUOTATION.match(self.plain, quoted.end, self.end):
                return None
        if last == "<quoted>" and self._links(at):
            return None
        hangs = not blank and (last not in _BEFORE_A_TEXT or self.plain[at].islower())
        return None if last != ":" and hangs else self._indented(statement, at, margin)

    def _never_closed(self, statement: ProposalSentence, at: int, margin: int) -> Delimited | None:
        """An indented quotation that lacks its closing mark, where all else shows the same end."""
        if statement.last != ":" and statement.last not in _BEFORE_A_TEXT:
            return None
        end = self._indented(statement, at, margin).end
        words, after = self.plain[at + 1 : end], self.past_space(end)
        if '"' in words or "\n\n" in words or not words.endswith("."):
            return None
        if after < self.end and not _ABOUT_A_RULE.match(self.plain, after, self.end):
            return None
        return Delimited("quoted", at, end, at + 1, end)

    def _indented(self, statement: ProposalSentence, start: int, margin: int) -> Delimited:
        """Mail may have wrapped the ends of its lines back to the margin."""
        plain, first = self.plain, self._line_start(start)
        depth = self._width(first, start)
        end, rewrapped = self.line_end(start), False
        awaits_link = any(word.startswith(("replac", "chang")) for word in statement.words[-6:])
        while (at := self.past_space(end)) < self.end:
            indent, blank = self._width(self._line_start(at), at), plain.count("\n", end, at) > 1
            line_end = self.line_end(at)
            line = plain[at:line_end].rstrip().lower()
            # A "to" on a line of its own may be only the end of the line above.
            stub = line.isalpha() and not (blank or awaits_link) and plain[end - 1] not in ".!?"
            links = indent < depth and not stub and LINK.match(plain, at, self.end)
            if links or (awaits_link and line == "with:"):
                break
            if indent <= margin:
                if plain[at] in "[}" or _OPENS_AN_INSTRUCTION.match(plain, at):
                    break
                finished = plain[end - 1] in ".!?" or plain[end - 2 : end] in ('."', ".)")
                full = (
                    self._width(self._line_start(end), end) + len(plain[at:line_end].split()[0])
                    > _FULL_LINE
                )
                if (blank and rewrapped) or (
                    not blank and finished and full and not BULLET.match(plain, at)
                ):
                    raise doubt_about_end(plain[at:line_end])
                if blank or finished or (BULLET.match(plain, at) and not full):
                    break
                rewrapped = True
            elif blank and (closed := self.lone_note_end(at)):
                if indent < depth:
                    break
                raise doubt_about_end(plain[at:closed])
            end = line_end
        end = self.undoubted_end(start, end)
        # A text of one character borrows the space before it, to make room for its stand-in.
        return Delimited("block", min(start, end - 2), end, first - 1, end)

    def undoubted_end(self, start: int, end: int) -> int:
        """Without delimiters, a [remark] after the last sentence may be a note or the rule's."""
        if found := _CLOSING_REMARK.search(self.plain, max(start, end - 2000), end):
            raise doubt_about_end(found[1])
        return end

    def _goes_on(self, statement: ProposalSentence, at: int, following: int, blank: bool) -> bool:
        """Whether the statement continues on the next line."""
        plain, last = self.plain, statement.last
        mark = plain[following]
        if closed := self.delimiters.note_end(following):
            after = self.past_space(closed)
            if after >= self.end or self.delimiters.note_end(after):
                return False
            return self._goes_on(statement, at, after, blank)
        opens_text = (
            mark in '{"'
            or plain.startswith("__", following)
            or bool(self.delimiters.tags(following))
        )
        if opens_text and last == "<block>":
            return "rules" in statement.words
        if opens_text:
            return not statement.ended or statement.promises_text
        if statement.brackets and not blank:
            return True
        if statement.ended or BULLET.match(plain, following) or RULER.match(plain, following):
            return False
        if mark in ",.;:" or (last.startswith("<") and self._links(following)):
            return True
        if last == ":" or blank:
            first = plain[following : self.line_end(following)].split()[0].strip(",:")
            return last.startswith("<") and mark.islower() and _joins_clauses(first)
        if not mark.isupper() or last in cues("DANGLING") or last == ",":
            return True
        if last == "<block>" or _OPENS_AN_INSTRUCTION.match(plain, following):
            return False
        if last == "<quoted>" and plain[statement.texts[-1].inner_end - 1] in ".!?":
            return False
        next_word = plain[following : self.line_end(following)].split()[0]
        return at - self._line_start(at) + len(next_word) > _SHORT_LINE

    def asides(self, statement: ProposalSentence) -> list[tuple[int, int]]:
        """Its remarks in round brackets that could neither limit it nor say where it applies."""
        return [
            (statement.start + found.start(), statement.start + found.end())
            for found in _ASIDE.finditer(self.outline(statement))
            if not _bears_on_the_sense(re.findall(r"[a-z]+", found[0].replace("as if", "")))
        ]

    def outline(self, statement: ProposalSentence) -> str:
        """The statement on one line, with notes blanked and texts emptied. Offsets still hold."""
        start = statement.start
        line = list(self.plain[start : statement.end].translate(_UNPAIRED))
        if bullet := BULLET.match(self.plain, start, statement.end):
            line[: bullet.end() - start] = " " * (bullet.end() - start)
        for first, end in statement.notes:
            line[first - start : end - start] = " " * (end - first)
        for text in statement.texts:
            opener, closer = _STAND_INS[text.kind]
            room = text.end - text.start - 2
            inner = self.plain[text.inner_start : text.inner_end].translate(_UNPAIRED)
            kept = inner.strip()[: min(room, 120)] if text.kind != "title" else "t"[:room]
            stand_in = opener + re.sub(r"[\[\]/_']", " ", kept) + closer
            line[text.start - start : text.end - start] = stand_in.ljust(room + 2)[: room + 2]
        return "".join(line)


_STAND_INS = {"block": ("{", "}"), "quoted": ('"', '"'), "title": ("_", "_")}
_UNPAIRED = str.maketrans('\n"{}`', " ^^^^")
