"""Players' text as HTML. Whatever it holds, it stays text."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby, pairwise

from markupsafe import Markup, escape

from bot.game.rulebook.prose import comments, is_list_item, outline
from bot.game.working.tree import WorkingText
from bot.reports.diffs import CONTEXT_WORDS, word_diff
from bot.reports.messages import without_controls

# No client wraps lines shorter or longer than these.
_NARROWEST, _WIDEST = 60, 100
# A line of a price list or a glossary: it opens with a label, or ends with an amount.
_ENTRY = re.compile(r"^\s*[^:.,]{1,40}(?::|\s[-–—=])\s|\d(?: [^\W\d]+){0,2}[.,;]?$")
# Fenced lines have hard ends, so they are short enough for a phone.
_FENCE_WIDTH = 48
# Controls stand in for the tags while a diff is wrapped.
_STAND_INS = {"same": "\1", "removed": "\2", "added": "\3"}
_TAGS = {"same": "", "removed": "del", "added": "ins"}


def reflowed(text: str) -> str:
    """Undo a mail client's wrapping, and keep the breaks that the writer meant."""
    lines = [line.rstrip() for line in text.expandtabs(4).split("\n")]
    return "\n\n".join(_unwrapped(list(run)) for filled, run in groupby(lines, bool) if filled)


def _unwrapped(lines: list[str]) -> str:
    """A paragraph is taken to be wrapped only if some break falls within a sentence."""
    full = [_is_full(above, line.strip()) for above, line in pairwise(lines)]
    is_wrapped = any(
        is_full and (line.lstrip()[0].islower() or _in_mid_sentence(above, lines[-1]))
        for is_full, (above, line) in zip(full, pairwise(lines), strict=True)
    )
    return lines[0] + "".join(
        f" {line.strip()}" if is_wrapped and is_full else f"\n{line}"
        for is_full, line in zip(full, lines[1:], strict=True)
    )


def _in_mid_sentence(line: str, last: str) -> bool:
    """The lines of a list end alike, with a stop or without."""
    return line[-1] not in ".!?;" and last[-1] in ".!?"


def _is_full(above: str, words: str) -> bool:
    """Whether the line above may have ended for want of room."""
    return (
        len(above) + 1 + len(words.split()[0]) > _NARROWEST
        and len(above) <= _WIDEST
        and above[-1] not in "{}=:"
        and words[0] not in "{}=|"
        and "   " not in words
        and not is_list_item(words)
        and not (_ENTRY.search(above) and _ENTRY.search(words))
    )


def prose(
    text: str, links: object = None, root: str = "", working: Iterable[WorkingText] = ()
) -> Markup:
    """For `white-space: pre-wrap`. The site adds links to the finished page.

    `links` and `root` are taken only because operators' templates pass them.
    """
    written, text = text, reflowed(text)
    marks = [(*extent, Markup("<i>{}</i>")) for extent in comments(text)]
    marks += [(*at, Markup("<mark>{}</mark>")) for at in _extents(written, text, working)]
    marks += [(*heading.line, Markup("<b>{}</b>")) for heading in outline(text).headings]
    pieces, at = [], 0
    for start, end, form in sorted(marks):
        if start >= at:
            pieces += [escape(text[at:start]), form.format(text[start:end])]
            at = end
    return Markup().join([*pieces, text[at:]])


def _extents(written: str, shown: str, working: Iterable[WorkingText]) -> Iterator[tuple[int, int]]:
    """Where the working sentences stand in `shown`, which differs only in its spaces."""
    spans = [span for each in working for span in each.sentences]
    if not spans:
        return
    was, now = ([at for at, c in enumerate(text) if not c.isspace()] for text in (written, shown))
    moved = dict(zip(was, now, strict=True))
    for span in spans:
        # An address that was taken out of the text shifts all that follows it.
        in_place = written[span.start : span.end].split()[:1] == span.text.split()[:1]
        if in_place and span.start in moved and span.end - 1 in moved:
            yield moved[span.start], moved[span.end - 1] + 1


def marked_diff(old: str, new: str, context: int | None = None) -> Markup:
    """For `white-space: pre-wrap`."""
    spans = word_diff(old, new, context)
    return Markup().join(_tagged(span.text, _TAGS[span.kind]) for span in spans)


def fenced(text: str) -> Markup:
    """Behind the same bar as in plain text, which a client keeps when it quotes or converts."""
    return _behind_bars([escape(line) for line in _short_lines(reflowed(without_controls(text)))])


def fenced_diff(
    old: str, new: str, styles: Mapping[str, str], context: int = CONTEXT_WORDS
) -> Markup:
    """`styles` gives the inline style of `del` and of `ins`."""
    spans = word_diff(without_controls(old), without_controls(new), context)
    tags = {_STAND_INS[kind]: tag for kind, tag in _TAGS.items()}
    lines, tag = [], ""
    for line in _short_lines("".join(_STAND_INS[span.kind] + span.text for span in spans)):
        pieces = []
        for piece in re.split("([\1-\3])", line):
            if piece in tags:
                tag = tags[piece]
            elif piece:
                pieces.append(_tagged(piece, tag, styles.get(tag)))
        lines.append(Markup().join(pieces))
    return _behind_bars(lines)


def _tagged(text: str, tag: str, style: str | None = None) -> Markup:
    if not tag:
        return escape(text)
    attribute = Markup(' style="{}"').format(style) if style else ""
    return Markup("<{0}{1}>{2}</{0}>").format(tag, attribute, text)


def _short_lines(text: str) -> list[str]:
    return [
        short
        for line in text.split("\n")
        for short in textwrap.wrap(
            line, _FENCE_WIDTH, break_long_words=False, break_on_hyphens=False
        )
        or [""]
    ]


def _behind_bars(lines: list[Markup]) -> Markup:
    return Markup("<br>\n").join(Markup("| ") + line for line in lines)
