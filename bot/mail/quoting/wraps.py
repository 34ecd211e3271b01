"""Undo what hard wrapping does to quote marks: it drops some, and makes others by accident."""

import re

from bot.mail.quoting.rows import Row

# The widths at which clients wrap. A narrow one is believed only on more evidence.
NARROWEST, USUAL, WIDEST = 30, 60, 82
BOT_WIDTH = 72

_ANSWER = re.compile(
    r"(?:FOR|AGAINST|ABSTAIN|YES|NO|PRESENT|SHELVE)\b|\d+\W{1,3}(?i:for|against|abstain|yes|no)\b"
    r"|(?i:for|against|abstain|yes|no|aye|nay|yea|confirm|[+-]1)\s*(?:$|[.,!(\-–—])"
)
_FIRST_CHOICE = re.compile(r"\b(?:[Vv]ote|[Rr]ank|[Rr]anking)\b[^.!?]* [A-Z][^\W\dA-Z]+$")
_CLOSED = re.compile(r"[.!?:)\]}\"”]$")
_HANGING = re.compile(
    r"(?:,|\b(?:the|an?|and|or|but|that|of|to|in|if|when|because|said|says?|writes?|is|as|by|so))$"
)


def is_fenced(text: str) -> bool:
    return text.lstrip().startswith("|")


def _width(row: Row) -> int:
    return len(row.marks) + len(row.text)


def reclaim_false_quotes(rows: list[Row], in_block: list[bool]) -> None:
    """A lone ">" may be an mbox's escape, or a "greater than" that a wrap brought to the front."""
    for index, row in enumerate(rows):
        if row.depth != 1 or not row.marks or not row.text:
            continue
        above = rows[index - 1] if index else Row("")
        alone = index + 1 == len(rows) or not rows[index + 1].depth
        if above.role != "own":
            continue
        if alone and row.marks == ">" and row.text.startswith("From ") and above.text[-1:] != ":":
            row.depth, row.role = 0, "own"
            continue
        going_on = above.text and not _CLOSED.search(above.text[-1:])
        ranking = (
            going_on
            and (" > " in above.text or _FIRST_CHOICE.search(above.text[-120:]))
            and _width(above) + 2 + len(row.text.split()[0]) > NARROWEST
            and all(len(name.split()) <= 4 for name in row.text.split(">"))
        )
        comparison = (
            alone
            and in_block[index]
            and (row.text[0] == "=" or (going_on and row.text[0].isdigit()))
        )
        if ranking or comparison:
            row.text, row.marks, row.depth, row.role = row.marks + row.text, "", 0, "own"


def mark_overflow(rows: list[Row]) -> None:
    """A client that wraps a long quoted line may leave its last words on a line with no mark."""
    quoted = [row for row in rows if row.role == "quoted"]
    widths = [_width(row) for row in quoted if " " in row.text]
    limit = max([NARROWEST, *(width for width in widths if width <= WIDEST)])
    from_bot = any("[spoonbot]" in row.text or "of spoonbot" in row.text for row in quoted)
    suspects = [
        index
        for index in range(1, len(rows))
        if rows[index - 1].role == "quoted" and _did_not_fit(rows[index - 1], rows[index], limit)
    ]
    evidence = sum(_continues(rows, index) for index in suspects)
    if limit < USUAL and evidence < (1 if from_bot and limit >= 40 else 2):
        limit = USUAL
        suspects = [each for each in suspects if _did_not_fit(rows[each - 1], rows[each], limit)]
        evidence = sum(_continues(rows, index) for index in suspects)
    for index in suspects:
        if _is_overflow(rows, index, evidence > 0, from_bot):
            _quote_overflow(rows, index, limit)


def _is_overflow(rows: list[Row], index: int, ragged: bool, from_bot: bool) -> bool:
    """`ragged` says that wrapping is seen to have broken this quote somewhere."""
    if _continues(rows, index):
        return True
    above, row = rows[index - 1], rows[index]
    length = len(above.text) + 1 + len(row.text)
    answer = _ANSWER.match(row.text)
    # Fenced text is a player's, who could have placed a word so that it would overflow.
    if is_fenced(above.text) and (length <= BOT_WIDTH or (length <= WIDEST and not answer)):
        return True
    if from_bot and ragged and length <= BOT_WIDTH and not (answer and above.text.endswith(")")):
        return True
    enclosed = index + 1 < len(rows) and rows[index + 1].role == "quoted"
    return ragged and enclosed and length <= WIDEST and not answer


def _quote_overflow(rows: list[Row], index: int, limit: int) -> None:
    """A long line overflows into several."""
    source = rows[index - 1]
    while True:
        rows[index].role, rows[index].depth = "quoted", source.depth
        index += 1
        if index == len(rows) or not _did_not_fit(rows[index - 1], rows[index], limit):
            return
        if _ANSWER.match(rows[index].text) and not is_fenced(source.text):
            return


def _did_not_fit(above: Row, row: Row, limit: int) -> bool:
    if row.role != "own" or not row.text or row.soft or row.text[0].isspace():
        return False
    width = _width(above)
    if _width(row) > max(limit, USUAL) + 20 and " " in row.text:  # no wrap would have left this
        return False
    return bool(above.text) and width <= WIDEST and width + 1 + len(row.text.split()[0]) > limit


def _continues(rows: list[Row], index: int) -> bool:
    """Whether the row reads as the rest of the quoted sentence above it."""
    above, text = rows[index - 1].text, rows[index].text
    below = rows[index + 1] if index + 1 < len(rows) else Row("")
    resumes = below.role == "quoted" and below.text[:1].islower() and not _CLOSED.search(text[-1])
    if _CLOSED.search(above[-1]):
        return resumes and not _ANSWER.match(text)
    if resumes or _HANGING.search(above[-12:]):
        return True
    return text[0].islower() and not _ANSWER.match(text) and not text.startswith("i ")
