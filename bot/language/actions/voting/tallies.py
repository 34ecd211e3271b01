"""Tells a count of votes from the casting of one."""

import re

from bot.language.text.passage import Passage
from bot.language.text.tokens import Gap, Token
from bot.language.text.vocabulary import cues

# A line's outline has N for a number, V for a vote word and w for any other word.
_COUNTED = re.compile(
    r"N[w()]*:NV"  # 61: 4 FOR
    r"|N[w)]*[(w][w()]*(?:NV){2}"  # 61 passed (4 FOR, 2 AGAINST)
    r"|N[w()]*[:(](?:V[:(]?N\)?){2,}(?![:V])"  # 61: FOR 4, AGAINST 2
    r"|N:VVV$"  # 61: FOR / AGAINST / ABSTAIN
    r"|Vw?N:N$"  # Yes on 61: 4
)


def _outline(token: Token) -> str:
    if token.kind == "mark":
        return token.word if token.word in ":()" else ""
    if token.word in cues("VOTE_WORD"):
        return "V"
    return "" if token.word == "and" else "N" if token.word[-1:].isdigit() else "w"


def count_end(passage: Passage, first: int) -> int:
    """Where a line such as "Proposal 61: 4 FOR, 2 AGAINST" ends; 0 if this is not one."""
    stop = min(passage.next_gap(first, Gap.WRAP, most=40), passage.tokens[first].stop)
    outline = "".join(map(_outline, passage.tokens[first:stop]))
    named = passage.tokens[first].word in ("proposal", "prop")
    # No proposal is number 0, so "7 FOR, 0 AGAINST" is a count.
    if outline.startswith("NVNV") and "0" in passage.words(first, first + 4):
        return stop
    return stop if _COUNTED.match(outline[named:]) else 0


def is_bare_count(passage: Passage, first: int) -> bool:
    """In "3 for, 2 against" the numbers count votes."""
    tokens = passage.tokens[first : first + 5]
    words = [token.text for token in tokens if token.word not in (",", "and")]
    if words[1::2][:2] != ["for", "against"] or not (words[0] + words[2]).isdecimal():
        return False
    return len(words[2]) > 9 or int(words[2]) != int(words[0]) + 1


def roll_call_end(passage: Passage, first: int) -> int:
    """Where "FOR: Quill, Moth" and the "AGAINST: 1" that goes with it end; 0 if this is not so."""
    tokens = passage.tokens
    stop = passage.next_gap(first, Gap.PARAGRAPH, most=80)
    stop = next((at for at in range(first, stop) if tokens[at].kind == "quote"), stop)
    columns = [
        at
        for at in range(first, stop - 1)
        if tokens[at].word in cues("VOTE_WORD")
        and (at == first or passage.starts_line(at) or tokens[at - 1].word in (",", ";"))
        and (tokens[at + 1].word in (":", "(", "-", "=") or tokens[at + 1].word.isdigit())
    ]
    if columns[:1] != [first] or len({tokens[at].word for at in columns}) < 2:
        return 0
    return passage.next_gap(columns[-1], Gap.WRAP, most=40)
