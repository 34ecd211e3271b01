"""The lines that describe a proposal: its title, its headers, and what it depends on."""

import re
from dataclasses import dataclass, field

from bot.language.parser.grammar import Label, Match, grammar
from bot.language.parser.values import references, title
from bot.language.text.passage import Passage
from bot.language.text.tokens import Gap
from bot.language.text.vocabulary import cues

_ADOPTION_INDEX = "Adoption index"
_COAUTHORS_GIVEN = re.compile(
    r"(?:(?:\bwith |[,(] ?)co-?authors?[ :=]+|\bco-?authored (?:with|by) )([^:(){}]{1,200})", re.I
)
_QUOTED = re.compile(r'["“][^"“”]*["”]')
_INDEX_GIVEN = re.compile(r"\b(?:AI|[Aa]doption [Ii]ndex)(?: of)?[ =:-]{1,3}(\d(?:\.\d{1,3})?)\b")
_INDEX_ASIDE = re.compile(rf" {{0,5}}[(\[]{_INDEX_GIVEN.pattern}[)\]]")


@dataclass
class Headings:
    title: str | None = None
    headers: dict[str, str] = field(default_factory=dict)
    depends: list[str] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)

    def take(self, other: "Headings") -> None:
        """What is here already stands."""
        self.title = self.title or other.title
        self.headers = other.headers | self.headers
        self.depends += other.depends
        self.conflicts += other.conflicts

    def note_coauthors(self, opener: str) -> None:
        """The "with co-author Quill" of the sentence that submits a proposal."""
        if found := _COAUTHORS_GIVEN.search(_QUOTED.sub("", opener)):
            self.headers.setdefault("Co-authors", found[1].strip(" .,"))

    def note_index(self, opener: str) -> None:
        """The "AI=2" of the sentence that submits a proposal, or of its title."""
        if found := _INDEX_GIVEN.search(opener):
            self.headers.setdefault(_ADOPTION_INDEX, found[1])


def past_index(plain: str, at: int, end: int) -> int:
    """Past the "(AI=2)" that may follow a title."""
    found = _INDEX_ASIDE.match(plain, at, end)
    return found.end() if found else at


def heading_at(passage: Passage, at: int, shapes: tuple[str, ...]) -> Match | None:
    limit = passage.tokens[at].stop
    for match in grammar("headings").matches(passage, at, limit):
        if match.shape not in shapes:
            continue
        if match.has("REST", "INLINE") and match.shape in ("titled", "header"):
            # A value never takes the block or the line that comes after it.
            colon = next(i for i in range(at, limit) if passage.tokens[i].word in (":", "="))
            first = stop = colon + 1
            while stop < len(passage.tokens) and not passage.starts_line(stop):
                if passage.tokens[stop].kind == "block" or (
                    match.shape == "titled" and stop >= limit
                ):
                    break
                stop += 1
            if match.shape == "titled" and stop == first:
                stop = min(limit, passage.next_gap(first, Gap.WRAP, most=limit - first))
            labels = [Label("NAME", at, colon), Label("TITLE", first, stop)]
            return Match(match.shape, passage, at, stop, labels)
        if match.stop == limit or match.shape == "titled":
            return match
    return None


def note_heading(passage: Passage, at: int, headings: Headings) -> int:
    """Records a title, header or dependency that starts here, and says where it ends."""
    match = heading_at(passage, at, ("titled", "header", "depends", "conflicts"))
    if match is None:
        return at
    if match.shape == "titled":
        headings.title = headings.title or title(match["TITLE"]) or None
        headings.note_index(match["TITLE"])
    elif match.shape == "header":
        name = match["NAME"].strip("-* ").capitalize()
        if value := match["TITLE"].rstrip(",:"):
            headings.headers[_ADOPTION_INDEX if name == "Ai" else name] = value
    elif match.shape == "depends":
        headings.depends += references(match)
    else:
        headings.conflicts += ["all"] if match.has("EVERY_OTHER") else references(match)
    return match.stop


def note_label(passage: Passage, at: int, headings: Headings) -> int:
    """Past a "Proposal" that heads the text, and the title beside or below it."""
    tokens = passage.tokens
    first = at + 1 + (at + 1 < len(tokens) and tokens[at + 1].word == ":")
    if tokens[at].word != "proposal" or not (first > at + 1 or passage.starts_line(first)):
        return at
    stop = passage.next_gap(first, Gap.WRAP, most=14) if first < len(tokens) else first
    titles = stop < len(tokens) and looks_like_title(passage, first, stop)
    if not titles or tokens[first].word in cues("IMPERATIVE") or tokens[stop - 1].word == ":":
        return first
    headings.title = headings.title or title(passage.phrase(first, stop))
    return stop


def looks_like_title(passage: Passage, first: int, stop: int) -> bool:
    tokens = passage.tokens[first:stop]
    if not tokens or len(tokens) > 12 or tokens[-1].word in (".", ","):
        return False
    if len(tokens) == 1 and tokens[0].kind == "quoted":
        text = tokens[0].text
        return len(text) < 80 and not (text[-2] == "." and len(text.split()) > 5)
    if len(tokens) > 1 and tokens[-1].word == ":" and tokens[-2].text in cues("INTRODUCING"):
        return False
    if tokens[0].word in cues("CHATTY") or any(token.kind == "block" for token in tokens):
        return False
    return not any(token.text in cues("LAWLIKE") for token in tokens)
