"""Undo what hard wrapping does to quote marks: it drops some, and makes others by accident."""

import re

from bot.mail.rows import Row

NARROWEST, WIDEST = 60, 82

_ANSWER = re.compile(
    r"(?:FOR|AGAINST|ABSTAIN|YES|NO|PRESENT|SHELVE)\b|\d+\W{1,3}(?i:for|against|abstain|yes|no)\b"
    r"|(?i:for|against|abstain|yes|no|aye|nay|yea|confirm|[+-]1)\s*(?:$|[.,!(\-–—])"
)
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
            and " > " in above.text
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
    widths = [_width(row) for row in rows if row.role == "quoted" and " " in row.text]
    limit = max([NARROWEST, *(width for width in widths if width <= WIDEST)])
    suspects = [
        index
        for index in range(1, len(rows))
        if rows[index - 1].role == "quoted" and _did_not_fit(rows[index - 1], rows[index], limit)
    ]
    # Once wrapping is seen to have broken this quote, doubtful lines inside it are taken as broken.
    ragged = any(_continues(rows, index) for index in suspects)
    for index in suspects:
        above, row = rows[index - 1], rows[index]
        below = rows[index + 1] if index + 1 < len(rows) else Row("")
        scrap = below.role == "quoted" and _width(above) + len(row.text) < WIDEST + 10
        doubtful = ragged and scrap and not _ANSWER.match(row.text)
        # Fenced text is a player's, who could have placed a word so that it would overflow.
        if not (is_fenced(above.text) or doubtful or _continues(rows, index)):
            continue
        while True:
            rows[index].role, rows[index].depth = "quoted", above.depth
            index += 1
            if index == len(rows) or not _did_not_fit(rows[index - 1], rows[index], limit):
                break
            if _ANSWER.match(rows[index].text) and not is_fenced(above.text):
                break


def _did_not_fit(above: Row, row: Row, limit: int) -> bool:
    if row.role != "own" or not row.text or row.soft or row.text[0].isspace():
        return False
    width = _width(above)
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
