"""What a subject line says. An inherited one never acts, but it still names the thread."""

import re
from dataclasses import dataclass

from bot.language.parser.grammar import grammar
from bot.language.parser.quotes import MENTION
from bot.language.parser.values import proposal_number, title
from bot.language.text.passage import Passage
from bot.language.text.vocabulary import cues
from bot.mail.letter import Letter

_PROPOSAL_TAG = re.compile(r"\[(?:new )?prop(?:osal)?\]", re.I)
_NO_TITLE = re.compile(r"\d+ [a-z]|(?:and|from|for) ")
CASE = re.compile(r"\b(?:cfj|rfj|cfi|consultation|judge?ment) #?(\d{1,9})\b", re.I)


@dataclass(frozen=True)
class SubjectLine:
    """`verb` is "proposing" or "revising", and `name` is the title or number that follows it."""

    verb: str | None = None
    name: str | None = None
    draft: bool = False
    voting: bool = False
    number: str | None = None
    report: bool = False
    # "Proposals: too many?" may be only a topic.
    unsure: bool = False
    # It says no more than "My votes" or "Orders, turn 3".
    submits: bool = False
    withdrawing: bool = False
    shows: bool = False


def read_subject(letter: Letter, passage: Passage) -> SubjectLine:
    """`passage` is that of the subject."""
    if not letter.subject and not letter.raw_subject:
        return SubjectLine()
    words = [token.word for token in passage.tokens]
    numbers = MENTION.findall(letter.subject)
    verb = name = None
    first = 2 if words[:2] in (["bus", ":"], ["dis", ":"]) else int(words[:1] == ["["])
    for match in grammar("headings").matches(passage, first, len(words)):
        if match.shape in ("proposing", "revising") and match.stop == len(words):
            if match.shape == "proposing" and match.has("ID"):
                break
            # "Proposal 240 received" and "A proposal and some moves" give no title.
            if match.has("TITLE") and _NO_TITLE.match(match["TITLE"]):
                break
            name = match.get("REST", "LABEL", "TITLE")
            # "Proposal deadline" is about proposals, and is not one.
            if (
                match.has("TITLE")
                and words[first] in ("proposal", "prop", "proposals", "my")
                and name
                and (name[0].islower() or name[0].isdigit())
            ):
                break
            verb = match.shape
            name = proposal_number(match["ID"]) if match.has("ID") else name and title(name)
            break
    if verb is None and _PROPOSAL_TAG.search(letter.raw_subject):
        verb, name = "proposing", title(passage.phrase(0, len(words)))
    tags = words[:2] + words[-2:] if verb is None or {"(", "["} & set(words) else words[:1]
    shows = _shows(words)
    return SubjectLine(
        verb,
        name or None,
        draft=any(word in cues("DRAFT") for word in tags),
        voting=any(word in ("vote", "votes", "voting", "ballot") for word in words),
        number=proposal_number(numbers[0]) if len(numbers) == 1 else None,
        unsure="proposals" in words[:3] or words[-1:] == ["?"],
        submits=not shows and _submits(words),
        shows=shows and verb is None,
        withdrawing=words[first : first + 1] in (["withdrawing"], ["retracting"]),
        report=any(word in cues("COUNTING") for word in words),
    )


def _shows(words: list[str]) -> bool:
    canvasses = words[:1] in (["vote"], ["elect"]) and words[-1] == "!"
    return canvasses or not cues("EXHIBIT", "COUNTING").isdisjoint(words)


def _submits(words: list[str]) -> bool:
    topical = cues("DRAFT", "TOPICAL") | {"?"}
    return not topical.intersection(words) and not cues("SUBMISSION").isdisjoint(words)
