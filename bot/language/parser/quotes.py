"""What a quote says about the answer typed below it.

A fenced line is some player's text, so it is never a ballot line. Nor is the line right after one,
which may be the rest of it, wrapped by a mail client.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.language.parser.grammar import grammar
from bot.language.parser.values import proposal_number
from bot.language.text.passage import passage_of
from bot.language.text.vocabulary import cues, names_an_office
from bot.mail.letter import Line
from bot.mail.quoting.wraps import is_fenced

_PROPOSAL = re.compile(r"(?:proposal |prop |p)#?(\d{1,9}(?:/\d{1,4})?) ?(?::|-|\(|\"|by |$)", re.I)
# With no "Proposal": "1101/0: Lamps", "7. Lamps", or a row of a table, "5101* D 2 Quill Lamps".
_LISTED = re.compile(
    r"#?(\d{1,6}(?:/\d{1,4})?)[a-z]?[*:.)&~^#]{0,2}(?: -+)? "
    r"(?=[^\W\da-z]|[\"_(]|(?:\d )?\d\.\d |\d [A-Z]|\d \d [A-Z])"
    r"|(\d{3,6}/\d{1,2}):? [a-z]|(\d{3,6})[a-z]?[*&~^#]{0,2} [a-z].{0,40} \d\.\d "
)
_CANDIDATES = r"(?:the )?candidates(?: are)?"
_ELECTIONS = tuple(
    re.compile(pattern, re.I)
    for pattern in (
        rf"election for (?:the )?([^:]{{1,80}}?)(?: \([\d.]+\))?(?:[.:,] {_CANDIDATES}:?|:)(.*)",
        r"election for (?:the )?([^:,.?!]{1,40})()$",
        r"(?:the )?candidates for (?:the )?([^:]{1,80}?)(?: are:?|:)(.*)",
        rf"([^:]{{1,40}}): {_CANDIDATES}:?(.*)",
    )
)
_OFFICE = re.compile(r"([A-Z]\w{2,30})(?: \([\d.]+\))?: ([A-Z][^:]*,[^:]*)$")
_BRACKETED_TITLE = re.compile(r"(?:proposal |p)\d+ \([^()]*\):?", re.I)
MENTION = re.compile(r"\b(?:proposal |prop |p)#?(\d{1,9})\b", re.I)


@dataclass(frozen=True)
class QuotedBallot:
    """The last item of a quote: a `proposal`, or a `post` and its `candidates`.

    `items` counts the quote's ballot lines, and `crowded` says that the last two leave no room for
    an answer between them. `direct` says that nothing else stands between the item and the answer.
    """

    proposal: str | None = None
    post: str | None = None
    candidates: tuple[str, ...] = ()
    items: int = 0
    # The last three proposals, at most.
    listed: tuple[str, ...] = ()
    crowded: bool = False
    direct: bool = False
    # The quote is of someone's vote, or of talk that names one proposal.
    voted: bool = False
    mentioned: str | None = None
    # The item has a number but not the word "Proposal"; `faint`, one that any list might have.
    loose: bool = False
    faint: bool = False
    # The quote ends in a question, which "Yes" or "No" may be answering.
    asks: bool = False

    @property
    def is_sure(self) -> bool:
        return self.items > 0 and not self.faint


def read_ballot(lines: Sequence[Line]) -> QuotedBallot:
    ballot = QuotedBallot()
    mentioned: set[str] = set()
    after_fence = in_item = False
    item_line = last = ""
    for line in lines:
        text = " ".join(line.text.split()).strip("*")
        if not text or line.role != "quoted":
            after_fence = in_item = False
            continue
        if after_fence or is_fenced(text):
            after_fence, in_item = True, False
            continue
        item = ballot_line(text)
        if item and item.loose and ballot.items and not ballot.loose:
            item = None
        if item:
            if ballot.loose and not item.loose:
                ballot, in_item = QuotedBallot(), False
            listed = (*ballot.listed[-2:], item.proposal) if item.proposal else ()
            ballot = replace(item, items=ballot.items + 1, crowded=in_item, direct=line.depth <= 1)
            ballot = replace(ballot, listed=listed)
            in_item, item_line = True, text
        elif in_item and ballot.post and text.lower().startswith("candidates:"):
            ballot = replace(ballot, candidates=_candidates(text.partition(":")[2]))
        elif in_item and ballot.post and (len(item_line) > 45 or item_line[-1] in ",:"):
            item_line += " " + text[:200]
            ballot = replace(ballot, candidates=_candidates(item_line[-2000:].partition(":")[2]))
        elif not in_item or _is_vote(text):
            mentioned.update(MENTION.findall(text))
            ballot = replace(ballot, direct=False, voted=ballot.items > 0 and _is_vote(text))
        if item and ballot.proposal and _is_vote(text):
            ballot = replace(ballot, voted=True)
        last = text
    if (not ballot.items or ballot.faint) and len(mentioned) == 1:
        return QuotedBallot(mentioned=proposal_number(mentioned.pop()))
    return replace(ballot, asks=last.endswith("?"))


def ballot_line(text: str) -> QuotedBallot | None:
    if found := _PROPOSAL.match(text):
        return QuotedBallot(proposal=proposal_number(found[1]))
    for election in _ELECTIONS:
        if found := election.match(text):
            return QuotedBallot(post=found[1], candidates=_candidates(found[2]))
    if (found := _OFFICE.match(text)) and names_an_office(found[1]):
        return QuotedBallot(post=found[1], candidates=_candidates(found[2]), loose=True)
    if (found := _LISTED.match(text)) and text.split()[1].lower() not in cues("MONTH"):
        number = found[1] or found[2] or found[3]
        return QuotedBallot(proposal=proposal_number(number), loose=True, faint=len(number) < 3)
    return None


def _candidates(text: str) -> tuple[str, ...]:
    if text.endswith(".") and " and " in text.rpartition(",")[2]:
        # A sentence, and not the bot's own list, where "and" can only be part of a name.
        text = ",".join(text[:-1].rsplit(" and ", 1))
    return tuple(name.strip() for name in text.split(",") if name.strip())


def _is_vote(text: str) -> bool:
    """A whole line that is a vote, with or without its number."""
    if len(text) > 60 or "{" in text or _BRACKETED_TITLE.fullmatch(text):
        return False
    passage = passage_of(text)
    if not passage.tokens:
        return False
    limit = passage.tokens[0].stop
    return any(
        match.shape in ("answer", "vote_line", "vote", "vote_here")
        and (match.stop == limit or not text.endswith(")"))
        and (match.stop == limit or passage.tokens[match.said - 1].text.isupper())
        for match in grammar("votes").matches(passage, 0, limit)
    )
