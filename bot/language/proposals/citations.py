"""The title that follows a rule's number, and lists of rules so cited."""

import re
from typing import NamedTuple

from bot.language.parser.values import rule_number, title
from bot.language.proposals.delimiters import Delimited

_NUMBER = r"r?\d{1,6}(?:[-.e]\d{1,6}){0,2}(?:/\d{1,4})?"
_IS_NUMBER = re.compile(_NUMBER)
_BRACKETED = r"\((?:[^()]|\([^()]{0,80}\)){1,160}\)"
_IN_BRACKETS = re.compile(rf",?\s{{0,40}}({_BRACKETED})")
_WORD = r"[\w&][\w&'!?-]*"
_SMALL = r"(?:of|the|a|an|and|for|on|in|is|&|with|without)"
_CAPITALISED = rf"[A-Z][\w&'!?-]*(?:\s+(?:{_SMALL}\s+){{0,2}}[A-Z][\w&'!?-]*){{0,8}}"
_BARE = re.compile(
    rf"(?:[,:]| -)?\s{{1,40}}(?:([A-Z][\w&'!?-]*(?:\s+{_WORD}){{0,8}}?)"
    r"(?=(?:,| -)?\s+(?:by\b|to\s+(?:read|be)|so\s+that|as\s+follows))"
    rf"|({_CAPITALISED})(?=[,.:;]|[ \t]*$|\s+(?:with|after|before|from|and)\s+[a-z\"]))",
    re.M,
)
# Words that qualify an instruction, and so cannot be taken for a title and passed over.
_NO_TITLE = re.compile(
    r"\b(?:if|unless|only|except|when|once|until|but|provided|paragraphs?|sentences?|sections?"
    r"|items?|rules? \d+|r\d+|amend|repeal|replace|create|enact|set|add|delete|remove|append)\b"
)
_LISTED = re.compile(
    rf"[\s,;]*(?:and\s+)?(?:(?:[-*•]|\d{{1,2}}[.)](?=\s+[Rr]))\s+)?(?:[Rr]ule\s+)?((?i:{_NUMBER}))\b"
    rf"(?:,?\s+({_BRACKETED}|\"[^\"]{{1,160}}\")"
    r"|[,:]? (?:- )?(?![Rr]ule\b|R\d)([A-Z][^\n,.;]{0,80}))?"
)


def cited_title(plain: str, words: list[str], at: int, end: int) -> Delimited | None:
    """In brackets or bare, after the number that ends at `at` and is the last of `words`."""
    number, before = words[-1], words[-2] if len(words) > 1 else ""
    names_one = before in ("rule", "amend", "repeal", "proposal") or number[0] in "rp"
    if not _IS_NUMBER.fullmatch(number.lstrip("p")):
        return None
    if (found := _IN_BRACKETS.match(plain, at, end)) and (
        names_one or "rules" in words[-40:] or "-" in number or "rule" in words[-40:]
    ):
        start, stop = found.span(1)
        inside = found[1][1:-1].strip()
        titled = inside[:1] == '"' or (
            inside[:1].isupper()
            and not inside.lower().startswith(("if ", "unless ", "only ", "but "))
        )
        powered = "power" in words[-2:] or "section" in words[-2:]
        if not powered and (titled or not _NO_TITLE.search(inside.lower())):
            return Delimited("title", start, stop, start + 1, stop - 1)
    elif names_one and before != "proposal" and (found := _BARE.match(plain, at, end)):
        start, stop = found.span(found.lastindex or 1)
        written = plain[start:stop]
        # After a colon or on a new line, capitalised words may as well be the rule's text.
        if found[2] and (":" in plain[at:start] or "\n" in plain[at:start]):
            return None
        if stop - start > 2 and "\n\n" not in found[0] and not _NO_TITLE.search(written.lower()):
            return Delimited("title", start, stop, start, stop)
    return None


class RuleList(NamedTuple):
    """Each rule's number, with the title given for it."""

    rules: list[tuple[str, str | None]]
    end: int


def rule_list(plain: str, at: int, end: int) -> RuleList | None:
    """None unless the list runs to a full stop or to the end of a line."""
    rules: list[tuple[str, str | None]] = []
    while found := _LISTED.match(plain, at, end):
        cited = (found[2] or "")[1:-1] or found[3]
        if cited and cited[0].islower():
            return None
        rules.append((rule_number(found[1]), title(cited) if cited else None))
        at = found.end()
    if not rules or (at < end and plain[at] not in ".\n" and plain[at:end].strip()):
        return None
    return RuleList(rules, at)
