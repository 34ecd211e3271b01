"""Decide whose each row is.

Nothing quoted may come out as the sender's own, and nothing of the sender's may be lost. Where the
two conflict the row is quoted: it stays in the Letter, but cannot act.
"""

import re

from bot.mail.quoting import tails, wraps
from bot.mail.quoting.intros import END_OF_FORWARD, Intro, announces_forward, intro_at, run_in_quote
from bot.mail.quoting.rows import Row, next_filled

_BOT_END = re.compile(r"\[end of spoonbot['’]s message\]$")
_SUPERCITE_INTRO = re.compile(r'"([^"\s]{1,20})" == ')
_BRACE = re.compile(r"[{}]")


def assign_roles(rows: list[Row], always_marks: bool = False) -> None:
    """`always_marks` says that the sender's client puts a mark on every line that it quotes."""
    rows[:] = [piece for row in rows for piece in _cut_at_quote(row)]
    tails.strip_armour(rows)
    tails.mark_footers(rows)
    _quote_the_bot(rows)
    _quote_supercite(rows)
    _quote_what_is_introduced(rows, _blocks(rows), always_marks)
    in_block = _blocks(rows)
    wraps.reclaim_false_quotes(rows, in_block)
    tails.mark_signatures(rows, in_block)
    _quote_fenced(rows, in_block)
    if any(row.role == "quoted" for row in rows):
        wraps.mark_overflow(rows)
        for row in rows:
            if row.role == "quoted":
                row.depth = row.depth or 1


def _quote(row: Row) -> None:
    if row.role != "tail":
        row.role = "quoted"


def _quote_fenced(rows: list[Row], in_block: list[bool]) -> None:
    """A bar that stands under a bar of the sender's own is a table's, after an empty first cell."""
    above = ""
    after_quote = False  # since the last blank row: a wrap may have set quoted bars free
    for row, inside in zip(rows, in_block, strict=True):
        if row.role == "own" and not inside and wraps.is_fenced(row.text):
            column = row.text.index("|")
            if after_quote or not column or above[column : column + 1] != "|":
                _quote(row)
        above = row.text
        after_quote = bool(row.text) and (after_quote or row.role != "own")


def _cut_at_quote(row: Row) -> list[Row]:
    start = None if row.depth else run_in_quote(row.text)
    if start is None:
        return [row]
    words, *advert = re.split(r"(?=Sent from (?:my|Yahoo) )", row.text[:start], maxsplit=1)
    pieces = [words, *advert, row.text[start:]]
    return [Row(piece.rstrip(), soft=True) for piece in pieces if piece.strip()]


def _quote_supercite(rows: list[Row]) -> None:
    """Emacs can mark a quote as "Quill> ", which with no introduction would be a ranking."""
    names = set()
    for row in rows:
        if row.depth and (intro := _SUPERCITE_INTRO.match(row.text)):
            row.role, row.depth = "attribution", 0
            names.add(intro[1])
        elif names and ">" in row.text:
            name, _, text = row.text.partition(">")
            if name.strip() in names:
                row.text, row.role, row.depth = text.removeprefix(" "), "quoted", row.depth + 1


def _blocks(rows: list[Row]) -> list[bool]:
    """Which rows begin inside the sender's braces. A brace that is never closed opens nothing."""
    opened: list[int] = []
    changes = [0] * (len(rows) + 1)
    for index, row in enumerate(rows):
        if row.role != "own" or ("{" not in row.text and "}" not in row.text):
            continue
        if not opened and wraps.is_fenced(row.text):
            continue
        for brace in _BRACE.findall(row.text):
            if brace == "{":
                opened.append(index)
            elif opened:
                changes[opened.pop() + 1] += 1
                changes[index + 1] -= 1
    inside, level = [], 0
    for change in changes[:-1]:
        level += change
        inside.append(level > 0)
    return inside


def _quote_the_bot(rows: list[Row]) -> None:
    """The bot's mail, pasted with no quote marks, is quoted from its first line to its last."""
    marks: list[tuple[int, bool]] = []
    for index, row in enumerate(rows):
        if not row.depth and "spoonbot" in row.text and not wraps.is_fenced(row.text):
            if row.text.lstrip(" \t*").startswith("[spoonbot]"):
                marks.append((index, True))
            elif "[spoonbot] " in row.text and _is_closed_below(rows, index):
                marks.append((index + 1, True))  # pasted straight after the sender's own words
            if _BOT_END.search(row.text.rstrip("*")):
                marks.append((index, False))
    start = None
    for position, (index, opens) in enumerate(marks):
        if opens:
            start = index if start is None else start
            continue
        # A player can write the last line into fenced text, and hope that a wrap sets it free.
        more = position + 1 < len(marks)
        if more and (not marks[position + 1][1] or wraps.is_fenced(rows[index - 1].text)):
            continue
        for row in rows[index if start is None else start : index + 1]:
            _quote(row)
        start = None
    if start is not None:
        for row in rows[start:]:
            _quote(row)


def _is_closed_below(rows: list[Row], start: int) -> bool:
    """Whether the next line that names the bot in brackets is the last line of its mail."""
    for index in range(start + 1, len(rows)):
        if "[spoonbot] " in rows[index].text:
            return False
        if _BOT_END.search(rows[index].text):
            return not rows[index].depth
    return False


def _quote_what_is_introduced(rows: list[Row], in_block: list[bool], always_marks: bool) -> None:
    index = 0
    top = next_filled(rows, 0)
    while index < len(rows):
        row = rows[index]
        intro = intro_at(rows, index) if row.text and row.role == "own" else None
        if intro is None:
            index += 1
            continue
        # The sender may have cut the quote, or typed between it and its attribution.
        typed_below = always_marks and index == top and intro.kind == "dated"
        marked = typed_below or _is_marked(rows, intro)
        if in_block[index] and not (intro.certain or (marked and intro.kind == "dated")):
            index += 1
            continue
        for introducing in rows[_rule_above(rows, index, intro) : intro.end]:
            introducing.role = "attribution"
        index = intro.end
        if marked:
            _quote_colon_marks(rows, index)
        else:
            end = _unmarked_quote_end(rows, intro)
            for quoted in rows[index:end]:
                quoted.depth += quoted.role != "tail"
                _quote(quoted)
            index = end


def _quote_colon_marks(rows: list[Row], start: int) -> None:
    """Some old newsreaders quote with ": "."""
    first = next_filled(rows, start)
    if first is None or rows[first].role != "own" or not rows[first].text.startswith(": "):
        return
    for index in range(first, len(rows)):
        row = rows[index]
        if row.role == "own" and row.text[:2] in (":", ": "):
            row.text, row.marks, row.role, row.depth = row.text[2:], ": ", "quoted", 1


def _is_marked(rows: list[Row], intro: Intro) -> bool:
    """Whether what follows an intro shows for itself where it ends."""
    following = next_filled(rows, intro.end)
    # After a header block, marks show only that the quoted mail itself began with a quote.
    if following is None or intro.kind == "headers":
        return False
    if rows[following].depth:
        return True
    if intro.kind != "banner" and rows[following].text.startswith(("|", ": ")):
        return True
    inner = intro_at(rows, following) if intro.kind == "banner" else None
    if inner is None or inner.kind in ("banner", "named"):
        return False
    # Proton puts a banner over its attribution. A forward may just begin with one.
    return inner.kind == "headers" or not announces_forward(rows[intro.end - 1].text)


def _rule_above(rows: list[Row], index: int, intro: Intro) -> int:
    """Outlook draws a line over its header block."""
    if intro.kind == "headers":
        for above in range(index - 1, max(index - 3, -1), -1):
            if rows[above].text:
                ruled = rows[above].role == "own" and tails.RULE.fullmatch(rows[above].text)
                return above if ruled else index
    return index


def _unmarked_quote_end(rows: list[Row], intro: Intro) -> int:
    if intro.kind == "named":
        first = next_filled(rows, intro.end)
        if first is None:
            return intro.end
        indented = rows[first].text[0].isspace()
        for index in range(first, len(rows)):
            text = rows[index].text
            if (text and not text[0].isspace()) if indented else not text:
                return index
        return len(rows)
    # Mutt closes a forward. The last such line counts, as the forwarded text could imitate it.
    above = rows[max(intro.end - 24, 0) : intro.end]
    announced = any("Forwarded message from" in row.text for row in above)
    if announced:
        for index in range(len(rows) - 1, intro.end - 1, -1):
            if not rows[index].depth and END_OF_FORWARD.fullmatch(rows[index].text):
                return index + 1
    return len(rows)
