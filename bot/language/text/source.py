"""The sender's own text as one string, with its braces paired and its keys taken out."""

import re
import textwrap
from bisect import bisect_right
from collections.abc import Iterable

from bot.game.notes import Refusal
from bot.language.limits import MAX_BRACE_DEPTH, MAX_CLAUSES, MAX_OWN_TEXT, MAX_SENTENCES
from bot.mail.letter import Line

# Each stands alone on a line, where a run of quoted lines or a key was.
QUOTE_MARK = "\x00"
KEY_MARK = "\x01"

_KEY = re.compile(r"(?:\b(?:my )?key(?: is)?\s?[:=]?\s{0,4})?spoon(?:-[a-z2-9]{4}){4}\b\.?", re.I)
_INVISIBLE = re.compile("[\x00\x01\r\u200b\u2060\ufeff\xad]")
# One character for one, so that an offset means the same in both spellings.
_PLAIN = str.maketrans("“”„«»‘’–—−\xa0\u202f\u2009\t\n", '"""""\'\'---    \n')
_BRACES = re.compile(r"""[{}]|\[\[|/\*|(["'`])(?:\{{1,3}|\}{1,3})\1|^ *\| .*""", re.M)
_CLOSERS = {"[[": "]]", "/*": "*/"}


def without_keys(text: str) -> str:
    text = _INVISIBLE.sub("", text)
    if "spoon-" not in text.lower():
        return text
    rest, found = _KEY.subn("", text)
    while found and _KEY.search(rest):
        rest = _KEY.sub("", rest)
    return KEY_MARK if found and not rest.strip(" \t()[]<>*-") else rest


class Source:
    """`plain` is `text` with straight quotes, hyphens and ordinary spaces."""

    def __init__(self, lines: Iterable[Line]) -> None:
        self.quotes: dict[int, list[Line]] = {}
        self._starts: list[int] = []
        self._numbers: list[int] = []
        self._missing: set[str] = set()
        self.text = "\n".join(self._gather(lines))
        if len(self.text) > MAX_OWN_TEXT:
            raise Refusal("reading.too_much_text", limit=MAX_OWN_TEXT)
        self._judged: set[int] = set()
        self._clauses: set[int] = set()
        self.plain = self.text.translate(_PLAIN)
        self._closers = self._pair_braces()

    def _gather(self, lines: Iterable[Line]) -> list[str]:
        kept: list[str] = []
        offset = 0
        quote: list[Line] | None = None
        for line in lines:
            if line.role == "tail" and not line.depth:
                continue
            if line.role == "own":
                text = without_keys(line.text).rstrip()
                if text:
                    quote = None
                elif quote is not None:
                    quote.append(line)
            elif quote is None:
                text = QUOTE_MARK
                quote = self.quotes[offset] = [line]
            else:
                quote.append(line)
                continue
            kept.append(text)
            self._starts.append(offset)
            self._numbers.append(line.number)
            offset += len(text) + 1
        return kept

    def _pair_braces(self) -> dict[int, int]:
        closers: dict[int, int] = {}
        opened: list[int] = []
        at = 0 if "{" in self.plain else len(self.plain)
        while found := _BRACES.search(self.plain, at):
            at = found.end()
            if found[0] in _CLOSERS:
                at = self.comment_end(found.start())
            elif found[0] == "{":
                opened.append(found.start())
                if len(opened) > MAX_BRACE_DEPTH:
                    raise Refusal("reading.too_deep", limit=MAX_BRACE_DEPTH)
            elif found[0] == "}" and opened:
                closers[opened.pop()] = found.start()
        return closers

    def block_at(self, start: int, limit: int) -> tuple[int, tuple[int, int]] | None:
        """Where the block that opens here ends, and the span inside all its braces."""
        close = self._closers.get(start, limit)
        if close >= limit:
            return None
        width = 1
        while self._closers.get(start + width) == close - width:
            width += 1
        return close + 1, (start + width, close - width + 1)

    def count_sentence(self, offset: int) -> None:
        """Those inside blocks count too, and one that is read again counts once."""
        self._judged.add(offset)
        if len(self._judged) > MAX_SENTENCES:
            raise Refusal("reading.too_many_sentences", limit=MAX_SENTENCES)

    def count_clause(self, offset: int) -> None:
        self._clauses.add(offset)
        if len(self._clauses) > MAX_CLAUSES:
            raise Refusal("reading.too_many_clauses", limit=MAX_CLAUSES)

    def comment_end(self, start: int) -> int:
        """A comment ends at its first closer or, with none, at the end of its paragraph."""
        for closer in (_CLOSERS[self.plain[start : start + 2]], "\n\n"):
            if closer not in self._missing:
                end = self.plain.find(closer, start + 2)
                if end >= 0:
                    return end if closer == "\n\n" else end + 2
                self._missing.add(closer)
        return len(self.plain)

    def line_at(self, offset: int) -> int:
        return self._numbers[bisect_right(self._starts, offset) - 1]

    def phrase(self, start: int, end: int) -> str:
        """On one line, whatever the wrapping."""
        return " ".join(_INVISIBLE.sub("", self.text[start:end]).split())

    def excerpt(self, start: int, end: int) -> str:
        """With its lines as written, less their common indent."""
        first, _, rest = _INVISIBLE.sub("", self.text[start:end]).partition("\n")
        if first.strip():
            return f"{first.strip()}\n{textwrap.dedent(rest)}".strip()
        return textwrap.dedent(rest).strip("\n").rstrip()
