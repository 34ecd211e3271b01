"""A ruleset file as lines, each with its Markdown or wiki marks and what it says without them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from lark import Lark, Token, UnexpectedInput

from bot.game.notes import Refusal
from bot.game.rulebook.numbering import read_number
from bot.game.rulebook.prose import comments
from bot.game.rulebook.rules import numeric
from bot.language.grammar_files import grammar_text
from bot.textfiles import file_text

_DOCUMENTS = (b"%PDF", b"PK\x03\x04", b"{\\rtf", b"\xd0\xcf\x11\xe0")
_DECORATION = "-*#=_~ "
_RULING = _DECORATION + "─━═—"
# Markdown, MediaWiki and MoinMoin, Textile, Wikidot.
_HEADINGS = (
    re.compile(r"(?P<depth>#{1,6})(?![#0-9])(?P<words>.+)"),
    re.compile(r"(?P<depth>={1,6})(?!=)(?P<words>.+)="),
    re.compile(r"h(?P<level>[1-6])\. (?P<words>.+)"),
    re.compile(r"(?P<depth>\+{2,6}) (?P<words>.+)"),
)
_EMPHASIS = re.compile(r"(?:[-*+] )?(\*{1,3}|_{1,3}|'{2,5})(?=\w)(?P<words>.+?)\1(?P<after>.*)")
_COLOUR = re.compile("\x1b\\[[0-9;]*m")
_ANCHOR = re.compile(r"</?(?:a|span)\b[^<>]*>|\{#[\w-]+\}")
_LINK = re.compile(r"\[([^\[\]]+)\]\([^()]*\)")
_LONGEST_MARKED = 300
_LONGEST_TITLE = 72
_UNDERLINE_SLACK = 8


@dataclass(frozen=True)
class RulesetLine:
    """`kind` is a rule of grammar/ruleset.lark, "text", "verbatim", "blank" or "ruler".

    `words` is the line without its marks. If it opens with emphasis, `words` is what is
    emphasised and `after` is the remainder. A heading has a `depth`, from 1.
    """

    at: int
    text: str
    kind: str
    words: str = ""
    fields: dict[str, str] = field(default_factory=dict)
    depth: int = 0
    underlined: bool = False
    emphasised: bool = False
    after: str = ""

    @property
    def number(self) -> str:
        return read_number(self.fields["NUMBER"]) or ""

    @property
    def key(self) -> tuple[int, ...]:
        return numeric(self.number)

    @property
    def rest(self) -> str:
        return self.fields.get("REST", "")

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())

    @property
    def is_gap(self) -> bool:
        return self.kind in ("blank", "ruler")

    @property
    def is_marked(self) -> bool:
        return self.emphasised or self.depth > 0

    @property
    def could_be_title(self) -> bool:
        short = 0 < len(self.words) <= _LONGEST_TITLE and not self.after
        return short and not self.words.endswith((".", ",", ":", ";"))

    @property
    def at_rest(self) -> bool:
        """Whether the next line cannot be the remainder of a wrapped sentence."""
        if self.is_gap or self.depth or self.kind in ("section", "mutability"):
            return True
        return self.text.rstrip().rstrip("\"')”’").endswith((".", "!", "?", "]]", "*/", "=="))


def read_lines(data: bytes) -> list[RulesetLine]:
    texts = _unpadded(_decoded(data).split("\n"))
    verbatim = set(_commented("\n".join(texts))) | set(_fenced(texts))
    lines = [_line(at, text) for at, text in enumerate(texts)]
    for at in verbatim:
        # No comment quotes a power, so the comment's opener was a stray one.
        if not lines[at].is_gap and "TERMS" not in lines[at].fields:
            lines[at] = RulesetLine(at, texts[at], "verbatim")
    return [_with_underline(lines, line) for line in lines]


def filled(lines: list[RulesetLine]) -> list[RulesetLine]:
    return [line for line in lines if not line.is_gap]


def size(lines: list[RulesetLine]) -> int:
    """In words."""
    return sum(len(line.text.split()) for line in filled(lines))


def undecorated(words: str) -> str:
    """Without the marks around it, as long as it opens with some."""
    if words.startswith("''"):
        words = words.strip("'")
    return words.strip(_DECORATION) if words[:1] in _DECORATION else words


def _decoded(data: bytes) -> str:
    text = file_text(data)
    if "\0" in text or data.startswith(_DOCUMENTS):
        raise Refusal("rulebook.file_not_text")
    text = _COLOUR.sub("", text)
    return re.sub("\r*\n|[\r\f\u2028]", "\n", text.replace("\ufeff", "").rstrip("\x1a"))


def _unpadded(texts: list[str]) -> list[str]:
    """Spaces at the end of most lines came from a program. A few are the author's, and stay."""
    written = [text for text in texts if text.strip()]
    padded = 2 * sum(text[-1].isspace() for text in written) > len(written)
    return [text.rstrip() for text in texts] if padded else texts


def _commented(text: str) -> Iterator[int]:
    line = counted = 0
    for start, end in comments(text):
        line += text.count("\n", counted, start)
        counted = start
        # With a second opener inside, this one was never closed, and must not swallow rules.
        if text.find(text[start : start + 2], start + 2, end) < 0:
            yield from range(line + 1, line + 1 + text.count("\n", start, end))


def _fenced(texts: list[str]) -> Iterator[int]:
    fences = [at for at, text in enumerate(texts) if text.startswith("```")]
    for start, end in zip(fences[::2], fences[1::2], strict=False):
        if 2 * (end - start) > len(texts):
            # This fence holds the ruleset itself.
            texts[start] = texts[end] = ""
        else:
            yield from range(start + 1, end)


def _line(at: int, text: str) -> RulesetLine:
    words = text.strip()
    if not words:
        return RulesetLine(at, text, "blank")
    if not words.strip(_RULING):
        return RulesetLine(at, text, "ruler" if len(words) > 2 else "text")
    depth, words = _heading(words) if not text.startswith("    ") else (0, words)
    emphasis = _EMPHASIS.match(words) if len(words.partition(" ")[0]) < _LONGEST_MARKED else None
    after = ""
    if emphasis and not depth:
        words, after = emphasis["words"].strip(), emphasis["after"].strip()
    elif emphasis:
        words = emphasis["words"] + emphasis["after"]
    elif words[1:2] != " " or words[-1] == words[0]:
        words = undecorated(words)
    kind, fields = _parsed(words)
    emphasised = bool(emphasis) and not depth
    return RulesetLine(at, text, kind, words, fields, depth, emphasised=emphasised, after=after)


def _heading(words: str) -> tuple[int, str]:
    for pattern in _HEADINGS if len(words) < _LONGEST_MARKED else ():
        if match := pattern.fullmatch(words):
            found = match.groupdict()
            title = _LINK.sub(r"\1", _ANCHOR.sub("", found["words"])).strip("#= \t")
            if title:
                return len(found.get("depth", "")) or int(found["level"]), title
    return 0, words


@cache
def _parser() -> Lark:
    return Lark(grammar_text("ruleset"), parser="lalr")


def _parsed(words: str) -> tuple[str, dict[str, str]]:
    try:
        tree = _parser().parse(words)
    except UnexpectedInput:
        return "text", {}
    return str(tree.data), {t.type: str(t) for t in tree.children if isinstance(t, Token)}


def _with_underline(lines: list[RulesetLine], line: RulesetLine) -> RulesetLine:
    """A ruler that is far longer than the line above it divides rules, and underlines nothing."""
    if line.depth or line.indent or not line.could_be_title or line.at + 1 == len(lines):
        return line
    under = lines[line.at + 1].text.rstrip()
    fits = 2 < len(under) <= len(line.text) + _UNDERLINE_SLACK and set(under) in ({"="}, {"-"})
    if fits and (line.at == 0 or lines[line.at - 1].is_gap):
        return replace(line, depth=1 if under[0] == "=" else 2, underlined=True)
    return line
