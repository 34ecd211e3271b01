"""Players' text as HTML. Whatever it holds, it stays text."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Mapping

from markupsafe import Markup, escape

from bot.game.rulebook.prose import comments, is_list_item, outline
from bot.game.rulebook.rules import RULE_NUMBER
from bot.game.working.tree import WorkingText
from bot.reports.diffs import word_diff
from bot.reports.messages import without_controls

_CITATION = re.compile(rf"\b[Rr]ule ({RULE_NUMBER})(?![0-9])")
# A line is taken to have been wrapped if the next word would have carried it past this column.
_WRAPPED_AT = 60
# Fenced lines have hard ends, so they are short enough for a phone.
_FENCE_WIDTH = 48
# Controls stand in for the tags while a diff is wrapped.
_STAND_INS = {"same": "\1", "removed": "\2", "added": "\3"}
_TAGS = {"same": "", "removed": "del", "added": "ins"}


def reflowed(text: str) -> str:
    """Undo a mail client's wrapping, and keep the breaks that the writer meant."""
    pieces: list[str] = []
    above = ""
    for line in text.strip("\n").expandtabs(4).split("\n"):
        words = line.strip()
        wrapped = (
            words
            and len(above) + 1 + len(words.split()[0]) > _WRAPPED_AT
            and above[-1:] not in "{}="
            and words[0] not in "{}=|"
            and "   " not in words
            and not is_list_item(words)
        )
        pieces += (" ", words) if wrapped else ("\n", line.rstrip())
        above = line.rstrip()
    return re.sub(r"\n{3,}", "\n\n", "".join(pieces[1:]))


def prose(
    text: str, links: Mapping[str, str], root: str, working: Iterable[WorkingText] = ()
) -> Markup:
    """For `white-space: pre-wrap`. A cited rule is linked if `links` has a page for it."""
    written, text = text, reflowed(text)
    marks = [(*extent, Markup("<i>{}</i>")) for extent in comments(text)]
    marks += [(*at, Markup("<mark>{}</mark>")) for at in _extents(written, text, working)]
    marks += [(*heading.line, Markup("<b>{}</b>")) for heading in outline(text).headings]
    marks += [
        (*cited.span(), Markup('<a href="{}">{{}}</a>').format(root + links[cited[1].upper()]))
        for cited in _CITATION.finditer(text)
        if cited[1].upper() in links
    ]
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


def fenced_diff(old: str, new: str, styles: Mapping[str, str], context: int = 12) -> Markup:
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
