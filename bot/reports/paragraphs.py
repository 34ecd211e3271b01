"""A private message's plain text, cut up for its HTML.

The HTML has no wording of its own but the links, so it says whatever the text template says.
"""

import re
from dataclasses import dataclass
from typing import Literal

from bot.reports.wording import WIDTH

_MARK = re.compile(r"(?:DONE|ASKED|HELD|REFUSED|UNCLEAR|NOTED|PASSED ON) \((?:line \d+|subject)\)")
_ITEM = re.compile(r"[*\-] |P\d+: |Proposal \d+/")

Sort = Literal["text", "heading", "mark", "fenced", "form"]


@dataclass
class Block:
    """`text` has no bars if it is `fenced`, and no indent."""

    sort: Sort
    text: str
    indent: int = 0


def paragraphs(body: str) -> list[list[Block]]:
    """Lines that were wrapped for plain mail are joined again, as a phone is narrower."""
    return [_blocks(each.split("\n")) for each in body.split("\n\n") if each.strip()]


def _blocks(lines: list[str]) -> list[Block]:
    blocks: list[Block] = []
    above, in_form = "", False
    for line in lines:
        text = line.strip()
        indent = len(line) - len(line.lstrip())
        last = blocks[-1] if blocks else Block("heading", "")
        is_mark = text.startswith("--- ") and text.endswith(" ---")
        if in_form:
            last.text += f"\n{text}"
            in_form = not is_mark
        elif is_mark:
            blocks.append(Block("form", text))
            in_form = True
        elif text.startswith("|"):
            # The bot sets in its remarks, so that no player's text can pass for them.
            if last.sort == "fenced" and last.indent == indent:
                last.text += f"\n{text[2:]}"
            else:
                blocks.append(Block("fenced", text[2:], indent))
        elif last.sort == "text" and len(text) > 2 and not text.strip("-"):
            last.sort = "heading"
        elif _MARK.fullmatch(text):
            blocks.append(Block("mark", text))
        elif last.sort == "text" and indent >= last.indent and _was_wrapped(above, text):
            last.text += f" {text}"
        elif text:
            blocks.append(Block("text", text, indent))
        above = line
    return blocks


def _was_wrapped(above: str, text: str) -> bool:
    return bool(text) and len(above) + 1 + len(text.split()[0]) > WIDTH and not _ITEM.match(text)
