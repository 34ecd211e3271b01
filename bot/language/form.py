"""A prompt's form, filled in where it stands in the quote.

The quoted form is compared, word by word, with the one that was sent. What differs is read as a
letter of its own, so that it cannot run on from press or a proposal above the quote.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate, groupby, pairwise

from bot.game.actions.press import Press
from bot.game.notes import note
from bot.language.reading import Reading, Unclear
from bot.mail.letter import Letter, Line
from bot.mail.quoting.intros import intro_at
from bot.mail.quoting.rows import Row
from bot.mail.quoting.wraps import is_fenced

FIRST, LAST = "--- submission ---", "--- end ---"
# From the top of the quote to the form, and from there to its end.
MOST_LINES = 2000
# Of a form that was run together, where each word is tried against each line.
MOST_WORDS = 2000

_DASHES = r"(?:-{2,3}|[–—]-?)"
_FIRST, _LAST = (
    re.compile(rf"(?<!\S)\*?{_DASHES}\s+{word}\s+{_DASHES}\*?(?!\S)", re.I)
    for word in ("submission", "end")
)
# Not the marks with which a client shows bold type, or a quote that it has re-wrapped.
_WORD = re.compile(r"[^\W_]+|[^\w\s*>\u200b-\u200d\u2060\ufeff\xad]")

Words = tuple[str, ...]


def form_in(body: str) -> tuple[str, ...]:
    """The lines between the marks, in a prompt as the bot sends it."""
    lines = [line.strip() for line in body.split("\n")]
    if FIRST not in lines or LAST not in lines[(start := lines.index(FIRST) + 1) :]:
        return ()
    return tuple(filter(None, lines[start : lines.index(LAST, start)]))


@dataclass(frozen=True)
class _Quoted:
    """`lines` lie between the marks, which are on the letter's lines `start` and `end`."""

    start: int
    end: int
    lines: list[Line]
    shares_a_line: bool


def with_form(letter: Letter, sent: Sequence[str], read: Callable[[Letter], Reading]) -> Reading:
    """`sent` is the form in the prompt that the letter answers."""
    quoted = _find(letter.lines)
    if quoted is None:
        return read(letter)
    edited = _edited(quoted, sent)
    above, below = letter.lines[: quoted.start], letter.lines[quoted.end + 1 :]
    # With no first mark, the reader does not ask about the form itself.
    mark = replace(letter.lines[quoted.start], text="")
    if edited == []:
        rest = letter.lines[quoted.start + 1 :]
        if _is_run_together(quoted, sent):
            rest = below
        return read(replace(letter, lines=(*above, mark, *rest)))
    outside = read(replace(letter, lines=(*above, mark, *below)))
    if edited is not None:
        inside = read(replace(letter, lines=tuple(edited), inherited_subject=True))
        # Press has no sure end, and must not take the orders below it along.
        if not any(isinstance(each.action, Press) for each in inside.understood):
            return _joined(outside, inside, mark.number)
    asked = Unclear(mark.number, FIRST, note("reading.edited_quote"))
    return replace(outside, unclear=(*outside.unclear, asked))


def _find(lines: Sequence[Line]) -> _Quoted | None:
    """The form, if it is whole, and in the message that is answered rather than an earlier one."""
    top = next((i for i, line in enumerate(lines) if line.role == "quoted"), len(lines))
    lines = lines[: top + MOST_LINES]
    # A client may have broken a mark in two.
    text = "\n".join(line.text for line in lines)
    ends = list(accumulate(len(line.text) + 1 for line in lines))
    line_at = partial(bisect_right, ends)
    marks = (m for m in _FIRST.finditer(text) if lines[line_at(m.start())].role != "own")
    first = next(marks, None)
    last = first and _LAST.search(text, first.end())
    if not first or not last:
        return None
    start, inner, end = map(line_at, (first.start(), first.end(), last.end()))
    texts = text[first.end() : last.start()].split("\n")
    between = [replace(line, text=row) for line, row in zip(lines[inner:], texts, strict=False)]
    depth = lines[start].depth
    if not _is_the_prompt(lines[:start], depth) or any(line.depth > depth for line in between):
        return None
    if any(is_fenced(line.text) or line.role == "attribution" for line in between):
        return None
    return _Quoted(start, end, between, bool(_words(texts[0]) or _words(texts[-1])))


def _is_the_prompt(above: Sequence[Line], depth: int) -> bool:
    """A prompt has no player's text above its form, and only one introduction as a quote."""
    quoted = [line for line in above if line.role == "quoted"]
    rows = [Row(line.text) for line in quoted]
    if any(is_fenced(row.text) for row in rows):
        return False
    roles = groupby(line.role for line in above if line.text)
    intros, at = sum(role == "attribution" for role, _ in roles), 0
    while at < len(rows):
        intro = intro_at(rows, at) if rows[at].text else None
        intros, at = intros + bool(intro), max(at + 1, intro.end if intro else 0)
    # Outlook's HTML marks its quote twice: by an element, and by the headers in it.
    opening = next((line for line in quoted if line.text), None)
    whole = opening is not None and opening.depth == depth and "[spoonbot]" in opening.text
    return intros <= 1 and (depth == 1 or whole)


def _words(text: str) -> Words:
    return tuple(_WORD.findall(unicodedata.normalize("NFKC", text).casefold()))


def _is_run_together(quoted: _Quoted, sent: Sequence[str]) -> bool:
    """Whether the client has filled the form like a paragraph."""
    forms = [_words(line) for line in sent]
    rows = [f" {' '.join(_words(line.text))} " for line in quoted.lines if line.role == "quoted"]
    pairs = [f" {' '.join(one + other)} " for one, other in pairwise(forms)]
    heading = f" {' '.join(forms[0])} "
    runs_on = any(row.startswith(heading) and row != heading for row in rows[:3])
    return quoted.shares_a_line or runs_on or any(pair in row for row in rows for pair in pairs)


def _edited(quoted: _Quoted, sent: Sequence[str]) -> list[Line] | None:
    """The form with its changes as the sender's own. Empty if it has none; None if in doubt."""
    # An agent's form stands in "Act for Moth: { ... }", which must stay round the changes.
    opener = next((line for line in sent if line.endswith("{")), None) if "}" in sent else None
    if _is_run_together(quoted, sent):
        lines = _between_sent_lines(quoted.lines, sent)
        if not lines or not opener:
            return lines
        if any(_words(opener)[:2] == _words(line.text)[:2] for line in lines):
            return None
        return [Line(lines[0].number, opener), *lines, Line(lines[-1].number, "}")]
    kept = {_words(opener), ("}",)} if opener else set()
    lines, changed = _line_by_line(quoted.lines, {_words(line) for line in sent}, kept)
    if opener:
        changed = changed or any(line.role == "own" and line.text for line in quoted.lines)
        lines = [line for line in lines if line.role == "own"]
    return lines if changed else []


def _line_by_line(
    lines: Sequence[Line], sent: set[Words], kept: set[Words]
) -> tuple[list[Line], bool]:
    """Untouched lines stay quoted, so that a vote typed under one still answers it."""
    words = [_words(line.text) for line in lines]
    result: list[Line] = []
    changed, depth, at = False, 0, 0
    while at < len(lines):
        line = lines[at]
        # Between the sender's braces every line is theirs, even one that the form also has.
        whole, end = ((), at) if depth or line.role == "own" else _sent_line_at(words, at, sent)
        if whole:
            run = lines[at:end]
            result += [Line(each.number, each.text) for each in run] if whole in kept else run
            at = end
            continue
        changed = changed or (line.role != "own" and bool(words[at]))
        depth = max(0, depth + line.text.count("{") - line.text.count("}"))
        result.append(Line(line.number, line.text))
        at += 1
    return result, changed


def _sent_line_at(words: Sequence[Words], start: int, sent: set[Words]) -> tuple[Words, int]:
    """One that fills the lines from `start`, however it was wrapped, and where it ends."""
    so_far: Words = ()
    longest = max(map(len, sent))
    for at in range(start, len(words) if words[start] else start):
        so_far += words[at]
        if so_far in sent:
            return so_far, at + 1
        if len(so_far) >= longest:
            break
    return (), start


def _between_sent_lines(lines: Sequence[Line], sent: Sequence[str]) -> list[Line] | None:
    """What is left of a form that was run together, once each untouched line is taken out."""
    pieces = [(line.number, piece) for line in lines for piece in line.text.split()]
    pieces = [(number, piece) for number, piece in pieces if piece.strip(">")]
    words = [_words(piece) for _, piece in pieces]
    if len(pieces) > MOST_WORDS:
        return None
    untouched: set[int] = set()
    for form in map(_words, sent):
        runs = [(at, _sent_line_at(words, at, {form})) for at in range(len(words))]
        places = [range(at, end) for at, (whole, end) in runs if whole]
        if form == ("}",):
            places = places[-1:]
        # "A Mar S A Par H" holds an untouched line, and nothing shows where either ends.
        if len(places) > 1 or (places and _is_in_braces(words[: places[0].start], sent, form)):
            return None
        untouched.update(*places)
    labels = {_words(line.split()[0]) for line in sent if line.split()[0].endswith(":")}
    left: list[Line] = []
    depth, goes_on = 0, False
    for at, (number, piece) in enumerate(pieces):
        if at in untouched or not (words[at] or goes_on):
            goes_on = False
            continue
        # "P1:" began a line before the client joined it to the one above.
        if goes_on and (depth or words[at] not in labels):
            left[-1] = replace(left[-1], text=f"{left[-1].text} {piece}")
        else:
            left.append(Line(number, piece))
        depth, goes_on = depth + piece.count("{") - piece.count("}"), True
    return left


def _is_in_braces(before: Sequence[Words], sent: Sequence[str], form: Words) -> bool:
    """Whether a line of the form is there only as words of the sender's proposal."""
    depth = sum(each.count("{") - each.count("}") for each in before)
    return form != ("}",) and depth > ("}" in sent)


def _joined(outside: Reading, inside: Reading, line: int) -> Reading:
    """In the order written, except that the form never splits a transaction."""
    own = outside.understood
    at = sum(each.line < line for each in own)
    while 0 < at < len(own) and own[at].transaction is not None:
        if own[at].transaction != own[at - 1].transaction:
            break
        at += 1
    taken = 1 + max((each.transaction or 0 for each in own), default=0)
    edits = tuple(
        each if each.transaction is None else replace(each, transaction=each.transaction + taken)
        for each in inside.understood
    )
    named = outside if outside.turn is not None else inside
    return Reading(
        own[:at] + edits + own[at:],
        outside.unclear + inside.unclear,
        named.turn,
        named.phase,
        outside.game or inside.game,
        outside.noted + inside.noted,
        tuple(sorted(outside.sentences + inside.sentences, key=lambda each: each.line)),
    )
