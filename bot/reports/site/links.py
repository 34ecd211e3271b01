"""Links to rules, proposals, settings and addresses, wherever a finished page mentions one.

Only the text between tags is searched, and it is already escaped, so it stays text.
"""

import hashlib
import html
import re
import unicodedata
from collections.abc import Callable, Collection, Container, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from urllib.parse import quote

from bot.game.rulebook.rules import RULE_NUMBER

_TAG = re.compile(r"(<[^>]*>)")
# No link is put inside these.
_CLOSED = re.compile(
    r"<(/?)(?:a|button|code|h1|head|label|option|script|style|summary|svg|textarea)[\s>]", re.I
)
_AND = r"(?:,?\s(?:and|or|to)\s|,\s)"
_ENDS = r"(?!\w|[-.][0-9])"
_MENTION = (
    r"(?P<web>\bhttps?://(?:[^\s&]|&amp;)*[\w/=])"
    rf"|\b(?P<rule>(?i:rule\s{RULE_NUMBER}|rules\s{RULE_NUMBER}(?:{_AND}{RULE_NUMBER})*)){_ENDS}"
    r"|\b(?P<proposal>P[0-9]{1,9}|(?i:proposal\s[0-9]{1,9}"
    rf"|proposals\s[0-9]{{1,9}}(?:{_AND}[0-9]{{1,9}})*)){_ENDS}"
    r"|(?<=\bsetting )(?P<setting>[a-z_]+)\b"
)
# The first number of a mention takes the word before it into its link.
_NUMBERED = re.compile(rf"(?:^\D+)?({RULE_NUMBER})")


def page_name(name: str) -> str:
    """For a player or a Post. Two names never share one, even where file names ignore case."""
    if re.fullmatch("[A-Z][a-z0-9]{0,39}", name):
        return name.lower()
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    words = re.findall("[a-z0-9]+", plain[:40]) or ["name"]
    return "-".join([*words, hashlib.sha256(ascii(name).encode()).hexdigest()[:8]])


def mailto(address: str, subject: str = "", body: str = "") -> str:
    given = {"subject": subject, "body": body.replace("\n", "\r\n")}
    query = "&".join(
        f"{k}={quote(text, '', errors='replace')}" for k, text in given.items() if text
    )
    return f"mailto:{quote(address, '@+')}{'?' if query else ''}{query}"


@dataclass(frozen=True)
class Links:
    rule_pages: Mapping[str, str]
    proposals: Container[int]
    settings: Container[str]
    addresses: Collection[str]

    @cached_property
    def _mention(self) -> re.Pattern[str]:
        addresses = "|".join(re.escape(html.escape(each)) for each in self.addresses)
        return re.compile(rf"{_MENTION}|(?<![\w.+-])(?P<mail>(?i:{addresses}))(?![\w-]|\.\w)")

    def added_to(self, page: str, path: str) -> str:
        pieces, depth = _TAG.split(page), 0
        for at, piece in enumerate(pieces):
            if at % 2:
                if closed := _CLOSED.match(piece):
                    depth += -1 if closed[1] else 1
            elif not depth and len(piece) > 1:
                pieces[at] = self._mention.sub(partial(self._linked, path), piece)
        return "".join(pieces)

    def _linked(self, path: str, mention: re.Match[str]) -> str:
        text, root = mention[0], "../" * path.count("/")

        def each_number(page_of: Callable[[str], str | None]) -> str:
            def link(found: re.Match[str]) -> str:
                page = page_of(found[1].upper())
                return _anchor(root + page, found[0]) if page and page != path else found[0]

            return _NUMBERED.sub(link, text)

        match mention.lastgroup:
            case "web":
                return f'<a href="{text.replace(chr(34), "%22")}" rel="nofollow ugc">{text}</a>'
            case "mail":
                return _anchor(mailto(html.unescape(text)), text)
            case "rule":
                return each_number(self.rule_pages.get)
            case "proposal":
                return each_number(self._proposal_page)
        return _anchor(f"{root}settings.html#{text}", text) if text in self.settings else text

    def _proposal_page(self, number: str) -> str | None:
        return f"proposals/{int(number)}.html" if int(number) in self.proposals else None


def _anchor(target: str, text: str) -> str:
    return f'<a href="{html.escape(target)}">{text}</a>'
