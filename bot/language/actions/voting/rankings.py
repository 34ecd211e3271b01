"""Turns lists of names into Votes in an election."""

from itertools import takewhile

from bot.game.actions import Rank
from bot.game.notes import note
from bot.language.context import Builder, Context, Meaning
from bot.language.parser.grammar import Match, grammar
from bot.language.parser.slots import starts_clause
from bot.language.text.passage import Passage
from bot.language.text.tokens import BULLETS, Gap
from bot.language.text.vocabulary import cues, names_an_office

_LONGEST_LINE = 40


def _key(name: str) -> str:
    return name.casefold().rstrip(".")


def _names(match: Match, context: Context) -> list[str]:
    """Spelt as on the ballot, where it is quoted: "M." keeps its full stop."""
    known = _known(context)
    text = match.passage.phrase(match.first, match.stop)
    names: list[str] = []
    for name in match.names("PERSON"):
        if _key(name) not in known and all(_key(word) in known for word in name.split()):
            names += name.split()
        else:
            dotted = any(f"{name}.{after}" in text for after in (",", "]", " >"))
            names.append(f"{name}." if dotted else name)
    return [known.get(_key(name), name) for name in names]


def _ranking(stop: int, post: str | None, names: list[str], places: list[str]) -> Meaning:
    """Names in the order of their numbers, if they have any. A tie is a question."""
    numbers = [int(place) for place in places]
    if len(set(numbers)) < len(numbers):
        return _unreadable(stop)
    if len(numbers) == len(names):
        names = [name for _, name in sorted(zip(numbers, names, strict=True))]
    return Meaning(stop, [Rank(post, tuple(names))])


def _unreadable(stop: int) -> Meaning:
    return Meaning(stop, problem=note("reading.ranking"))


def _known(context: Context) -> dict[str, str]:
    """The names on the quoted ballot, or else the game's."""
    return {_key(name): name for name in context.ballot.candidates or context.background.players}


def _ends_well(match: Match) -> bool:
    """ "Moth, are you sure?" is no ranking."""
    tokens, at = match.passage.tokens, match.stop
    spans = [label for label in match.labels if label.name == "PERSON"]
    if spans and any(token.word == ":" for token in tokens[spans[0].first : spans[-1].first]):
        return match.has("NUMBER") and tokens[spans[0].stop].word != ":"
    if at == match.limit or tokens[at - 1].word in ("]", ";"):
        return True
    if tokens[at].word == ":":
        return False
    comma = tokens[at].word == "," and at + 1 < len(tokens)
    at += comma
    if match.first_person and (
        tokens[at].word == "?" or (comma and tokens[at].word in cues("PRONOUN"))
    ):
        return True
    return tokens[at].word in ("(", "-") or starts_clause(tokens, at) or tokens[at].gap >= Gap.WRAP


def _is_office(post: str, context: Context) -> bool:
    posts = (context.ballot.post or "", *context.background.posts)
    known = post.casefold() in map(str.casefold, posts)
    return known or ("'s " not in post and any(names_an_office(word) for word in post.split()))


def _is_a_table_row(passage: Passage, first: int, stop: int) -> bool:
    """A report has dates and amounts after its names, where a ranking has only small numbers."""
    figures = [token.word for token in passage.tokens[first:stop] if token.word[:1].isdigit()]
    places = [word.rstrip("stndrh") for word in figures]
    return any(not place.isdecimal() or int(place[:9]) > len(places) for place in places)


def rank(match: Match, context: Context) -> Meaning | None:
    words = match.passage.words(match.first, match.stop)
    post, names = match.get("POST", "ANY_POST"), _names(match, context)
    if match.has("BLOCK"):
        names = [name.strip() for name in match["BLOCK"].split(",")]
        if not all(
            name[:1].isupper() and name.replace(" ", "").rstrip(".").isalnum() for name in names
        ):
            return None
        if any(word.lower() in cues("VOTE_WORD") for name in names for word in name.split()):
            return None
        words.append("[")
    if not context.dialect.has_posts or words[-1] == ":" or not _ends_well(match):
        return None
    listed = ">" in words or "[" in words
    first_name = next((label.first for label in match.labels if label.name == "PERSON"), match.stop)
    known = _known(context)
    if any(name.islower() and _key(name) not in known for name in names) and (
        any(" " in name and name.islower() for name in names) or not (listed or post)
    ):
        return None
    if "=" in words or any(name.upper() in ("PRESENT", "ABSTAIN") for name in names):
        return _unreadable(match.stop)
    if post and words[0] == "election" and listed_below(match.passage, match.stop, context, post):
        return None
    if post and match.has("COLON") and ">" not in words:
        if not context.voting and _is_a_table_row(match.passage, match.first, match.stop):
            return None
        if not _is_office(post, context):
            return None
        if len(names) == 1 and not (context.voting or context.ballot.post or words[0] == "for"):
            return None
    if (
        not post
        and not listed
        and not (context.ballot.post and _key(names[0]) in known)
        and "rank" not in words
        and "ranking" not in words
        and (len(names) == 1 or "and" in words)
    ):
        return _unreadable(match.stop) if "i" in words else None
    if post and ":" in words and (placed := _placed(match.passage, first_name, context, post)):
        return placed
    if post and words[0] == "vote" and ":" not in words and not listed:
        return None  # "Vote Moth for Oracle!" is canvassing.
    if end := _rest_of_list(match.passage, match.stop):
        return _unreadable(end)
    return _ranking(match.stop, post or context.ballot.post, names, match.all("NUMBER"))


def heading(match: Match, context: Context) -> Meaning | None:
    post, tokens = match.get("POST", "ANY_POST", "BARE_POST"), match.passage.tokens
    if match.has("BARE_POST"):
        numbered = match.stop < len(tokens) and tokens[match.stop].word in ("1", "1st")
        return listed_below(match.passage, match.stop, context, post) if numbered else None
    # In "I vote for Moth.", Moth is no Post.
    if post and tokens[match.stop - 1].word == "." and not _is_office(post, context):
        return None
    bare = match.has("COLON") or match.passage.tokens[match.first].word in ("for", "as", "to")
    if post and bare and not (context.voting or _is_office(post, context)):
        return None
    found = listed_below(match.passage, match.stop, context, post, announced=True)
    doubtful = bare and not context.voting
    if found and doubtful and _is_a_table_row(match.passage, match.stop, found.stop):
        return None
    return found


def listed_below(
    passage: Passage, at: int, context: Context, post: str | None, *, announced: bool = False
) -> Meaning | None:
    """Names on the lines that start here. Unless `announced`, only their look vouches for them."""
    tokens = passage.tokens
    if announced and context.dialect.has_posts and (placed := _placed(passage, at, context, post)):
        return placed
    known = _known(context)
    names: list[str] = []
    places: list[str] = []
    marked, lines = False, 0
    while context.dialect.has_posts and at < len(tokens) and tokens[at].kind in ("word", "mark"):
        start = at + (tokens[at].word in ("[", "("))
        match = grammar("rankings").longest("names", passage, start, tokens[at].stop)
        if match is None or not _ends_well(match):
            break
        if len(match["NUMBER"]) > 2:
            break  # A proposal's number, and no place in a ranking.
        more = _names(match, context)
        bulleted = match.has("NUMBER") or tokens[at].kind == "mark"
        words = passage.words(at, match.stop)
        unlike_names = any(name.islower() and _key(name) not in known for name in more)
        if unlike_names and not bulleted and ">" not in words:
            break
        if names:
            # A name that follows the list is a signature.
            apart = tokens[at].gap == Gap.PARAGRAPH and not match.has("NUMBER")
            if apart or bulleted != marked or (not marked and len(names) > lines):
                break
            stranger = context.ballot.candidates and _key(more[0]) not in known
            if not marked and (more[0] in names or stranger):
                break
        else:
            marked = bulleted
            plain = announced or ">" in words or match.has("NUMBER") or tokens[at].word == "["
            if not plain and not (context.ballot.candidates and _key(more[0]) in known):
                break
            if "=" in words:
                return _unreadable(match.stop)
        names += more
        places += match.all("NUMBER")
        lines += 1
        at = match.stop if match.stop == tokens[at].stop or not marked else tokens[at].stop
    if not names:
        return None
    if end := _rest_of_list(passage, at):
        return _unreadable(end)
    return _ranking(at, post or context.ballot.post, names, places)


def _placed(passage: Passage, at: int, context: Context, post: str | None) -> Meaning | None:
    """Lines such as "Moth (2)". Other numbers than 1, 2, 3 may be scores, and are asked about."""
    tokens, names, places = passage.tokens, list[str](), list[str]()
    while at < len(tokens) and not (names and tokens[at].gap == Gap.PARAGRAPH):
        end = passage.next_gap(at, Gap.WRAP, most=tokens[at].stop - at)
        match = grammar("rankings").longest("placed", passage, at, end)
        if not match or (match.stop < end and tokens[match.stop].word != ","):
            break
        if match["PERSON"].lower() in cues("VOTE_WORD") or match["PERSON"].lower() == "proposal":
            break
        names, places = names + _names(match, context), [*places, match["NUMBER"]]
        at = min(end, match.stop + 1)
    if not names:
        return None
    end = _rest_of_list(passage, at)
    if end or sorted(map(int, places)) != list(range(1, len(names) + 1)):
        return _unreadable(end or at)
    return _ranking(at, post or context.ballot.post, names, places)


def _rest_of_list(passage: Passage, at: int) -> int:
    """Where a list ends, if it goes on past what could be read of it; else 0."""
    tokens, end = passage.tokens, 0
    if at >= len(tokens) or tokens[at].kind not in ("word", "mark"):
        return 0
    if not passage.starts_line(at) and not tokens[at].opens:
        rest = tokens[at : min(tokens[at].stop, at + _LONGEST_LINE)]
        rest = list(takewhile(lambda token: token.word not in ("(", "i", ";"), rest))
        signs = any(token.word in ("<", ">", "=") for token in rest)
        numbered = len(rest) < 2 and tokens[min(at + 1, len(tokens) - 1)].word.isdigit()
        return tokens[at].stop if signs or (numbered and tokens[at].word == "(") else 0
    above = next(i for i in range(at - 1, -1, -1) if passage.starts_line(i))
    while at < len(tokens) and passage.starts_line(at) and _is_next_item(passage, above, at):
        start = passage.past_bullet(at) + (tokens[at].word in BULLETS)
        if "i" in passage.words(start, start + 1) or _votes(passage, at):
            break
        above, at = at, passage.next_gap(at, Gap.WRAP, most=_LONGEST_LINE)
        end = at
    return end


def _votes(passage: Passage, at: int) -> bool:
    found = grammar("votes").matches(passage, at, passage.tokens[at].stop)
    return any(match.shape in ("vote_line", "vote") or match.has("COLON") for match in found)


def _is_next_item(passage: Passage, above: int, at: int) -> bool:
    one, other = passage.tokens[above], passage.tokens[at]
    if one.word.isdigit() and other.word.isdigit():
        return len(one.word + other.word) < 5 and int(other.word) - int(one.word) in (0, 1)
    if other.gap == Gap.PARAGRAPH or other.kind not in ("word", "mark"):
        return False
    if one.word in BULLETS:
        return other.text == one.text
    # Under "Moth (1)", anything short with a number in it.
    lines = [passage.tokens[i : passage.next_gap(i, Gap.WRAP, most=9)] for i in (above, at)]
    return all(len(line) < 9 and any(t.word.isdigit() for t in line[1:]) for line in lines)


def _candidates_only(passage: Passage, at: int, context: Context) -> Meaning | None:
    """A line of nothing but the ballot's own names, however unlike names they look."""
    known = _known(context)
    stop = passage.next_gap(at, Gap.WRAP, most=200)
    keys = [_key(name.strip()) for name in passage.phrase(at, stop).replace(">", ",").split(",")]
    if len(keys) < 2 or not all(key in known for key in keys):
        return None
    return Meaning(stop, [Rank(context.ballot.post, tuple(known[key] for key in keys))])


def answer(passage: Passage, at: int, context: Context) -> Meaning | None:
    """Names under an election on the ballot, or joined by ">" with no election named."""
    tokens = passage.tokens
    if not context.dialect.has_posts:
        return None
    under_ballot = context.answering and context.ballot.post
    if not under_ballot:
        line = tokens[at : tokens[at].stop]
        arrows = any(token.text == ">" for token in line)
        if not arrows or any(token.text.islower() for token in line):
            return None
    found = _placed(passage, at, context, None) if under_ballot else None
    found = found or listed_below(passage, at, context, None)
    found = found or _candidates_only(passage, at, context)
    if found and context.ballot.post and not context.ballot.direct:
        signed = found.stop == at + 1
        return None if signed else _unreadable(found.stop)
    return found


BUILDERS: dict[str, Builder] = {"rank": rank, "rank_heading": heading}
