"""Where a text or a note that opens at some offset of a proposal closes.

Each search is remembered if it fails, so that no stretch of the proposal is searched twice in vain.
"""

import re
from typing import NamedTuple

from bot.language.text.source import Source

_QUOTE_OR_BREAK = re.compile(r'"|\n[ \t]*\n')
_SINGLE = re.compile(r"[`'](?=\S)((?:[^'\n]|\n(?![ \t]*\n)|'(?=\w)){1,1000})(?<=\S)'(?!\w)")
_TITLE = re.compile(r"__(?!_)([^{}]{1,200}?)__|_([^\W_][^_{}]{0,120})_(?!\w)")
_TAG = re.compile(r"<(proposal|prop|rule|text|body|title)(?: [^<>\n]{0,200})?>", re.I)
_ANGLES = re.compile(r"<{2,5}")
_BRACKET = re.compile(r"[\[\]]")
RULER = re.compile(r"([-=*_~#+`/])(?: ?\1){2,200}[ \t]*$", re.M)


class Delimited(NamedTuple):
    """A `kind` of "block", "quoted" or "title". The inner offsets leave out the delimiters."""

    kind: str
    start: int
    end: int
    inner_start: int
    inner_end: int


class Delimiters:
    """Looks no further than `end`."""

    def __init__(self, source: Source, start: int, end: int) -> None:
        self.source, self.plain, self.end = source, source.plain, end
        self._no_quote_before = start
        # The one-paragraph quotations that a failed search passed, by where they open.
        self._passed: dict[int, Delimited] = {}
        self._unclosed: set[str] = set()
        self._brackets: dict[int, int] = {}
        opened: list[int] = []
        for found in _BRACKET.finditer(self.plain, start, end):
            if found[0] == "[":
                opened.append(found.start())
            elif opened:
                self._brackets[opened.pop()] = found.end()

    def braces(self, at: int) -> Delimited | None:
        block = self.source.block_at(at, self.end)
        return block and Delimited("block", at, block[0], *block[1])

    def tags(self, at: int) -> Delimited | None:
        """Between <text> and </text>, or between << and >>."""
        if angles := _ANGLES.match(self.plain, at, self.end):
            shut = self._search(">" * len(angles[0]), angles.end())
            return shut and Delimited("block", at, shut.end(), angles.end(), shut.start())
        opener = _TAG.match(self.plain, at, self.end)
        closer = opener and self._search(f"(?i)</{opener[1].lower()}>", opener.end())
        if not (opener and closer):
            return None
        kind = "title" if opener[1].lower() == "title" else "block"
        return Delimited(kind, at, closer.end(), opener.end(), closer.start())

    def fence(self, at: int) -> Delimited | None:
        """Between two rows of the same mark."""
        opener = RULER.match(self.plain, at, self.end)
        if opener is None:
            return None
        row = rf"(?m)^[ \t]*{re.escape(opener[1])}(?: ?{re.escape(opener[1])}){{2,200}}[ \t]*$"
        closer = self._search(row, opener.end())
        return closer and Delimited("block", at, closer.end(), opener.end(), closer.start())

    def _search(self, pattern: str, at: int) -> re.Match[str] | None:
        if pattern in self._unclosed:
            return None
        found = re.compile(pattern).search(self.plain, at, self.end)
        if found is None:
            self._unclosed.add(pattern)
        return found

    def underscores(self, at: int) -> Delimited | None:
        found = _TITLE.match(self.plain, at, self.end)
        return found and Delimited("title", at, found.end(), *found.span(found.lastindex or 1))

    def quotation(self, at: int, *, paragraphs: bool) -> Delimited | None:
        """Quotations nest. Only with `paragraphs` may one run past a blank line."""
        if self.plain[at] != '"':
            found = _SINGLE.match(self.plain, at, self.end)
            return found and Delimited("quoted", at, found.end(), *found.span(1))
        if at < self._no_quote_before:
            return self._passed.get(at)
        opened, reached, paragraph = [at], self.end, at
        for mark in _QUOTE_OR_BREAK.finditer(self.plain, at + 1, self.end):
            if mark[0] != '"':
                paragraph = mark.end()
                if not paragraphs:
                    reached = mark.start()
                    break
            elif self._opens(mark.start(), at):
                opened.append(mark.start())
            else:
                start = opened.pop()
                text = Delimited("quoted", start, mark.end(), start + 1, mark.start())
                if not opened:
                    return text
                if start >= paragraph > at:
                    self._passed[start] = text
        self._no_quote_before = reached
        return None

    def _opens(self, at: int, outer: int) -> bool:
        if self.source.text[at] in "“”" and self.source.text[outer] == "“":
            return self.source.text[at] == "“"
        before, after = self.plain[at - 1], self.plain[at + 1 : at + 2]
        return (before in " \n([/" or at == outer + 1) and (after.isalnum() or after in ("[", "~"))

    def note_end(self, at: int) -> int | None:
        """Past a `[note]`, a `[[comment]]` or a `/* comment */`."""
        if self.plain.startswith(("[[", "/*"), at, self.end):
            return min(self.source.comment_end(at), self.end)
        return self._brackets.get(at)
