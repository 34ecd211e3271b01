"""The shape of a rule's text: comments, headings, paragraphs and sentences, as offsets into it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Stands in for each character of a comment, so that offsets hold and its blank lines split nothing.
HIDDEN = "\0"

_CLOSERS = {"[[": "]]", "/*": "*/"}
_OPENER = re.compile(r"\[\[|/\*")
_LINE = re.compile(r"[^\n]+|(?<![^\n])(?=\n)")
_WORD = re.compile(r"[^\s\0]+")
_ITEM = re.compile(r"(?:[-*•]|\(?(?:\d{1,3}|[a-z])[.)])\s")
_ITEM_NUMBER = re.compile(r"(?:\d{1,3}|[a-z])\.")
_CLOSING_MARKS = "\"')]”’"
_ABBREVIATIONS = frozenset({"e.g.", "i.e.", "cf.", "vs.", "viz.", "mr.", "mrs.", "ms.", "dr."})
_MAY_END_A_SENTENCE = frozenset({"etc.", "a.m.", "p.m.", "no.", "approx."})
_CAPITALS_DEPTH = 3
_LONGEST_CAPITALS = 60


class Extent(NamedTuple):
    start: int
    end: int

    def holds(self, other: "Extent") -> bool:
        return self.start <= other.start and other.end <= self.end


class Heading(NamedTuple):
    line: Extent
    title: str
    depth: int


class Outline(NamedTuple):
    """`paragraphs` leaves out headings, and paragraphs that are all comment."""

    headings: list[Heading]
    paragraphs: list[Extent]


def comments(text: str) -> Iterator[Extent]:
    """Each ends at its first closer. An opener that is never closed is ordinary text."""
    unclosed: set[str] = set()
    at = 0
    while opener := _OPENER.search(text, at):
        at = opener.end()
        if opener[0] in unclosed:
            continue
        close = text.find(_CLOSERS[opener[0]], at)
        if close < 0:
            unclosed.add(opener[0])
        else:
            at = close + 2
            yield Extent(opener.start(), at)


def masked(text: str) -> str:
    """The text at its full length, with comments hidden."""
    pieces: list[str] = []
    at = 0
    for start, end in comments(text):
        pieces += text[at:start], HIDDEN * (end - start)
        at = end
    return "".join(pieces) + text[at:]


def without_comments(text: str) -> str:
    return re.sub("\0+", " ", masked(text))


def trimmed(text: str, start: int, end: int) -> Extent:
    piece = text[start:end].lstrip()
    start = end - len(piece)
    return Extent(start, start + len(piece.rstrip()))


def is_list_item(line: str) -> bool:
    return _ITEM.match(line) is not None


def without_list_marker(line: str) -> str:
    marker = _ITEM.match(line)
    return line[marker.end() :] if marker else line


def marked_heading(line: str) -> tuple[str, int] | None:
    """The title and depth of "=== Title ===", or None for any other line."""
    title = line.strip("=").strip()
    if title and line.startswith("==") and line.endswith("=="):
        return title, len(line) - len(line.lstrip("="))
    return None


def _capitals_heading(line: str, previous: str) -> tuple[str, int] | None:
    # Wrapping can leave "FOR or\nAGAINST" on a line of its own, so no sentence may be under way.
    if previous and not previous.rstrip(_CLOSING_MARKS).endswith((".", "!", "?")):
        return None
    if not line.isupper() or len(line) > _LONGEST_CAPITALS or sum(map(str.isalpha, line)) < 3:
        return None
    if not line[0].isalnum() or is_list_item(line) or line[-1] in ".,;!":
        return None
    return line.rstrip(":"), _CAPITALS_DEPTH


def outline(text: str) -> Outline:
    law = masked(text)
    headings: list[Heading] = []
    blocks: list[Extent] = []
    previous = ""
    in_block = after_heading = False
    for match in _LINE.finditer(law):
        extent = trimmed(law, *match.span())
        line = match[0].replace(HIDDEN, "").strip()
        heading = marked_heading(line) or _capitals_heading(line, previous)
        if heading:
            headings.append(Heading(extent, *heading))
            previous, in_block = "", False
        elif after_heading and len(line) > 2 and not line.strip("-=~"):
            underlined = headings[-1]
            headings[-1] = underlined._replace(line=Extent(underlined.line.start, extent.end))
        elif extent.start == extent.end:
            previous, in_block = "", False
        else:
            blocks.append(Extent(blocks.pop().start, extent.end) if in_block else extent)
            previous, in_block = line or previous, True
        after_heading = heading is not None
    return Outline(headings, [block for block in blocks if _WORD.search(law, *block)])


def sentences(law: str, paragraph: Extent) -> Iterator[Extent]:
    """`law` is the masked text. A comment between two sentences belongs to neither."""
    words = list(_WORD.finditer(law, *paragraph))
    start = None
    item = 0
    for index, word in enumerate(words):
        opens = start is None
        start = word.start() if start is None else start
        if index + 1 < len(words):
            if _ITEM_NUMBER.fullmatch(word[0]) and (
                opens or _numbers_an_item(law, words[index - 1], word, item)
            ):
                item = int(word[0][:-1]) if word[0][0].isdigit() else item
                continue
            if not _ends_sentence(word[0], words[index + 1][0]):
                continue
        yield Extent(start, word.end())
        start = None


def _numbers_an_item(law: str, before: re.Match[str], word: re.Match[str], item: int) -> bool:
    """Tell the "2." of a list from the end of a wrapped "see rule 2."."""
    if "\n" not in law[before.end() : word.start()] or before[0].lower() in ("rule", "rules"):
        return False
    return before[0][-1] in ":;," or word[0] == f"{item + 1}."


def _ends_sentence(word: str, following: str) -> bool:
    bare = word.rstrip(_CLOSING_MARKS)
    folded = bare.lstrip("(").lower()
    if not bare.endswith((".", "!", "?")) or folded in _ABBREVIATIONS:
        return False
    if bare != word or folded in _MAY_END_A_SENTENCE or bare.endswith(".."):
        return following.lstrip("\"'([“‘")[:1].isupper()
    return True
