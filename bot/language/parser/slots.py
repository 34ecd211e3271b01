"""The terminals that grammar/words.lark declares: names, titles and other open-ended text.

Each is a function from a position to the positions at which it could end, the likeliest first.
"""

from collections.abc import Callable, Sequence

from bot.language.text.qualifiers import opens_with
from bot.language.text.tokens import BARRIERS, ENCLOSED, Gap, Token
from bot.language.text.vocabulary import cues, is_owner, names_an_office

_AT_ONCE = (["as", "of", "this"], ["as", "of", "now"], ["with", "immediate", "effect"])
_IN_ITS_PLACE = ["in", "its", "place"]

Slot = Callable[[list[Token], int, int], Sequence[int]]


def may_end(tokens: list[Token], at: int) -> bool:
    """Whether a statement can end before this token, short of the end of its sentence."""
    token = tokens[at]
    if token.kind == "mark":
        return token.word not in "'/>&+%" or _between_votes(tokens, at)
    if token.kind in ENCLOSED or token.kind == "unclosed" or token.gap >= Gap.LINE:
        return True
    if tokens[at - 1].word in (":", ";") or tokens[at - 1].kind == "block":
        return True
    if token.gap == Gap.WRAP and _starts_afresh(tokens, at):
        return True
    if tokens[at - 1].word == "-" and tokens[at - 2].word == "proposal":
        return True
    shouted = tokens[at - 1].text in ("FOR", "AGAINST", "ABSTAIN") or (
        tokens[at - 2].word == "=" and tokens[at - 1].word in cues("VOTE_WORD")
    )
    listed = tokens[at - 2].word[:1] == token.word[:1] == "p" and tokens[at - 2].word[1:].isdigit()
    shouted = shouted or (listed and tokens[at - 1].word in cues("VOTE_WORD"))
    if shouted and (token.word[-1:].isdigit() or token.word == "proposal"):
        return True
    return token.word in cues("JOINT") or starts_clause(tokens, at)


def _between_votes(tokens: list[Token], at: int) -> bool:
    """The stroke in "3 for / 4 against"."""
    numbered = at + 1 < len(tokens) and tokens[at + 1].word[-1:].isdigit()
    return tokens[at].word == "/" and numbered and tokens[at - 1].word in cues("VOTE_WORD")


def _starts_afresh(tokens: list[Token], at: int) -> bool:
    """Whether a line that follows a full one may be a statement of its own, and no wrapped rest."""
    before, token = tokens[at - 1], tokens[at]
    numbered = token.word[-1:].isdigit()
    if not before.text.islower() or before.word[-1:].isdigit():
        return numbered or not token.text.islower()
    if numbered:
        # "61 for" has ended a vote, but "61, against" is beginning the next.
        return before.word != "it" and tokens[at - 2].word not in (",", "and")
    after = tokens[at + 1] if at + 1 < len(tokens) else None
    named = after and after.word == "in" and token.text.istitle() and token.word != "i"
    return not (named or token.text.islower())


def starts_clause(tokens: list[Token], at: int) -> bool:
    token = tokens[at]
    if token.word in cues("REASON", "CONDITION"):
        return token.text.islower() or token.text.isupper()
    following = tokens[at + 1].word if at + 1 < len(tokens) else ""
    if token.word in ("this", "effective", "right") and following in cues("NOW"):
        return True
    if [each.word for each in tokens[at : at + 3]] in _AT_ONCE:
        return True
    if token.text == "in" and following in cues("IN_REASON") and tokens[at - 1].word != "vote":
        return True
    if token.word not in ("and", "then", "but", "as", "so", "for") or at + 1 == len(tokens):
        return False
    after = tokens[at + 1]
    if after.word in cues("PRONOUN"):
        return token.word != "for" and (after.text.islower() or after.word[0] == "i")
    if token.word == "and" and [each.word for each in tokens[at + 1 : at + 4]] == _IN_ITS_PLACE:
        return True
    verb = after.word in cues("VERB", "IMPERATIVE")
    return token.word in ("and", "then") and after.text.islower() and verb


def past_own_name(tokens: list[Token], at: int, limit: int) -> int:
    """Where the ", Moth, do" of "I, Moth, do join" ends; 0 if there is none."""
    if at + 2 < limit and tokens[at].word == "," and not tokens[at + 1].text.islower():
        for index in range(at + 2, min(limit - 1, at + 9)):
            if tokens[index].word == ",":
                return index + 1 + (tokens[index + 1].word == "do")
    return 0


def _words(
    most: int,
    *,
    enclosed: bool = True,
    marks: str = "",
    article: bool = False,
    dangling: bool = False,
    fits: Callable[[list[Token]], bool] | None = None,
) -> Slot:
    """Up to `most` plain words, or one quotation. Only with `article` may it begin with "the".

    Once `fits` has refused some words, no longer run of them is tried.
    """

    def slot(tokens: list[Token], at: int, limit: int) -> Sequence[int]:
        if at >= limit:
            return ()
        first = tokens[at]
        if first.kind in ("quoted", "title"):
            return (at + 1,) if enclosed and first.end - first.start < 200 else ()
        if first.kind != "word":
            return ()
        if first.word in cues("FILLER") and first.text.islower() and not article:
            return ()
        stops = []
        for index in range(at, min(limit, at + most)):
            token = tokens[index]
            if _is_honorific(tokens, index, limit) or (
                index > at and _is_honorific(tokens, index - 1, limit)
            ):
                continue
            if token.kind != "word" and not (token.kind == "mark" and token.word in marks):
                break
            if starts_clause(tokens, index) or (index > at and token.gap >= Gap.LINE):
                break
            if index > at and token.gap == Gap.WRAP and token.word in ("i'm", "i'd", "i'll"):
                break
            ends_well = dangling or token.word not in cues("DANGLING") or not token.text.islower()
            if ends_well and token.word not in ",-&@":
                if fits and not fits(tokens[at : index + 1]):
                    break
                stops.append(index + 1)
        return stops

    return slot


def _named(kind: str, like_one: Slot) -> Slot:
    """One of the game's own names, whole, or else words that look like such a name."""

    def slot(tokens: list[Token], at: int, limit: int) -> Sequence[int]:
        if at >= limit:
            return ()
        known = (tokens[at].names or {}).get(kind) or _odd_name_end(tokens, at, limit, kind)
        stops = like_one(tokens, at, limit)
        return [known, *(stop for stop in stops if stop > known)] if 0 < known <= limit else stops

    return slot


def _odd_name_end(tokens: list[Token], at: int, limit: int, kind: str) -> int:
    """With no game to ask, capitals show that "None Of The Above" and "H.M." are names."""
    stop = at
    if kind == "post":
        while stop + 1 < limit and tokens[stop].text.isupper() and len(tokens[stop].text) == 1:
            if tokens[stop + 1].word != "." or (stop > at and tokens[stop].gap):
                break
            stop += 2
        return stop if stop >= at + 4 else 0
    # "The Lost and Found Department".
    shape = [token.text.istitle() or token.word for token in tokens[at : min(limit, at + 4)]]
    if kind == "player" and tokens[at - 1].word == "the" and shape == [True, "and", True, True]:
        return at + 4
    if kind != "player" or tokens[at].word not in cues("NOBODY") or tokens[at].word == "i":
        return 0
    while stop < min(limit, at + 6) and tokens[stop].text.istitle() and tokens[stop].word != "i":
        if stop > at and tokens[stop].gap >= Gap.LINE:
            break
        stop += 1
    return stop if stop >= at + 3 else 0


def _is_honorific(tokens: list[Token], at: int, limit: int) -> bool:
    """Whether a name goes on past this word and its full stop, as in "Dr. Wick" or "R. Wick"."""
    if at + 2 >= limit or tokens[at + 1].word != ".":
        return False
    initial = tokens[at].is_initial and tokens[at + 2].text.istitle()
    return initial or tokens[at].word in cues("HONORIFIC")


def _proper(words: list[Token]) -> bool:
    """Capitalised like a name: "Ministry of Lamps"."""
    if words[0].text.islower() or words[0].word in cues("NOBODY") or words[0].word[0].isdigit():
        return False
    return all(not w.text.islower() or w.word in ("of", "the", "for", "de", "van") for w in words)


def _proper_title(words: list[Token]) -> bool:
    plain = not any(w.word[-1:].isdigit() or w.word in cues("CONDITION") for w in words)
    return plain and words[0].text.istitle() and words[0].word != "i"


def _person(words: list[Token]) -> bool:
    last = words[-1].word
    if not last.strip("_.") or (last[0] == "p" and last[1:].isdigit()):
        return False
    if len(words) > 1:
        return _proper(words) and all(word.word != "for" for word in words)
    place = words[0].word[:-2].isdigit() and words[0].word[-2:] in ("st", "nd", "rd", "th")
    return words[0].word not in cues("NOBODY") and not (words[0].word.isdigit() or place)


def _office(words: list[Token]) -> bool:
    if any(
        word.word in ("election", "elections", "for", "proposal", "prop", "i") for word in words
    ):
        return False
    if _proper(words):
        return len(words) > 1 or words[0].word != "post"
    if words[0].word in cues("NOBODY") or (len(words) > 1 and words[1].word != "of"):
        return False
    return len(words) <= 3 and names_an_office(words[0].word)


def _any_post(words: list[Token]) -> bool:
    if words[-1].word in ("post", "office") and len(words) == 1:
        return False
    return _noun(words) and all(word.word != "i" and not is_owner(word.word) for word in words)


def _adjectives(words: list[Token]) -> bool:
    """ "Quill's" would make it somebody else's, as "this nweek's" does not."""
    return _noun(words) and not is_owner(words[-1].word)


def _known_post(words: list[Token]) -> bool:
    return _office(words) and names_an_office(words[0].word)


def _noun(words: list[Token]) -> bool:
    return words[0].word not in cues("NOBODY") and not words[0].word[0].isdigit()


def _setting(words: list[Token]) -> bool:
    return _noun(words) and all(word.word not in ("and", "set", "change") for word in words)


def _single(words: list[Token]) -> bool:
    return all(word.word not in ("and", "to") for word in words)


def _thing(words: list[Token]) -> bool:
    return _noun(words) and not any(w.word in cues("NOBODY") or w.word == "per" for w in words)


def _one(*kinds: str) -> Slot:
    return lambda tokens, at, limit: (at + 1,) if at < limit and tokens[at].kind in kinds else ()


def _rest(tokens: list[Token], at: int, limit: int) -> Sequence[int]:
    return (limit,) if at < limit and tokens[at].word not in (":", "-", ",", ".") else ()


def _prose(tokens: list[Token], at: int, limit: int) -> Sequence[int]:
    """Takes nothing itself: unbraced text starts here, and the reader finds its end."""
    if at >= len(tokens) or tokens[at].kind in ("block", "quoted", "unclosed"):
        return ()
    before = tokens[at - 1].word
    announced = before == ":" or (before in cues("ANNOUNCING") and tokens[at].word != ":")
    return (at,) if announced or tokens[at].gap >= Gap.LINE else ()


def _block_title(tokens: list[Token], at: int, limit: int) -> Sequence[int]:
    """A short block is a title when the text is still to come."""
    short = at + 1 < limit and tokens[at].kind == "block" and len(tokens[at].text) < 80
    return (at + 1,) if short and tokens[at + 1].word != "." else ()


def _aside(tokens: list[Token], at: int, limit: int) -> Sequence[int]:
    if at + 1 < limit and tokens[at].word == "(" and tokens[at + 1].word != "title":
        for index in range(at + 1, min(limit, at + 14)):
            word = tokens[index].word
            if word in cues("CONDITION", "LATER") or tokens[at + 1].word == "and":
                break
            if tokens[index].word == ")":
                return (index + 1,)
    return ()


def _some(tokens: list[Token], at: int, limit: int) -> Sequence[int]:
    """A few words of any kind, within one clause."""
    stops = []
    for index in range(at, min(limit, at + 8)):
        if tokens[index].kind == "block" or tokens[index].word in cues("PRONOUN") - {"this", "it"}:
            break
        stops.append(index + 1)
    return stops


def _details(tokens: list[Token], at: int, limit: int) -> Sequence[int]:
    """ "to the Referee", "using a token": words on how a thing is done, that set no condition."""
    if at >= limit or tokens[at].word not in cues("DETAILING"):
        return ()
    stops = []
    for index in range(at, min(limit, at + 20)):
        word = tokens[index].word
        if word in ("", ":", "whether", "that") or word in cues("CONDITION", "LATER"):
            break
        stops.append(index + 1)
    return stops


def _line_start(tokens: list[Token], at: int, limit: int) -> Sequence[int]:
    if at >= limit:
        return ()
    fresh = tokens[at].gap >= Gap.WRAP or tokens[at - 1].kind == "block"
    return (at,) if tokens[at].opens and fresh else ()


def _line_end(tokens: list[Token], at: int, limit: int) -> Sequence[int]:
    if at < len(tokens) and (at < limit or tokens[at].gap < Gap.WRAP):
        return ()
    return (at,)


def _sentence_end(tokens: list[Token], at: int, limit: int) -> Sequence[int]:
    return (at,) if at == limit or tokens[at].kind in BARRIERS else ()


def _pause(tokens: list[Token], at: int, limit: int) -> Sequence[int]:
    """The end, or a remark that leaves the sense alone."""
    if at == limit or tokens[at].word in (",", ";", "(", "-", "?"):
        return (at,)
    token = tokens[at]
    return (
        (at,) if starts_clause(tokens, at) or (token.gap >= Gap.WRAP and token.word == "i") else ()
    )


def _tail(tokens: list[Token], at: int, limit: int) -> Sequence[int]:
    words = [token.word for token in tokens[at : min(limit, at + 12)]]
    if len(words) < 3 or not tokens[at].text.islower():
        return ()
    # "For Quill", "for each vote" and "to be paid tomorrow" do change the sense.
    after = tokens[at + 1]
    whose = words[0] in ("for", "as", "to") and (not after.text.islower() or "'s" in after.word)
    changes = whose or after.word in ("each", "every", "any")
    plain = [token.text for token in tokens[at : at + len(words)]]
    changes = changes or not cues("LATER", "QUALIFYING").isdisjoint(plain)
    return (at,) if opens_with(words, "TRAILING") and not changes else ()


def _thousands(tokens: list[Token], at: int, limit: int) -> Sequence[int]:
    """ "500,000"."""
    stop = at + 1
    while stop + 1 < min(limit, at + 7) and tokens[stop].word == "," and not tokens[stop + 1].gap:
        if not (len(tokens[stop + 1].word) == 3 and tokens[stop + 1].word.isdecimal()):
            break
        stop += 2
    return (stop,) if stop > at + 1 and tokens[at].word.isdecimal() else ()


def _title(words: list[Token]) -> bool:
    """ "With the title and text below" names nothing, and "61?" is a number."""
    numbered = len(words) > 1 and words[0].word[-1].isdigit() and words[1].word in "?!,"
    return words[0].word != "and" and not numbered


_TITLE = _words(14, marks="'&/!?+%$,-", article=True, fits=_title)
_UNQUOTED = _words(8, enclosed=False, article=True, dangling=True)
_PASSAGE = _one("block", "quoted")

SLOTS: dict[str, Slot] = {
    "_LINE": _line_start,
    "_EOL": _line_end,
    "_END": _sentence_end,
    "_PAUSE": _pause,
    "_ASIDE": _aside,
    "_TAIL": _tail,
    "THOUSANDS": _thousands,
    "SOME": _some,
    "DETAILS": _details,
    "_GLOSS": _one("quoted", "title"),
    "ADDRESS": _one("address"),
    "MESSAGE_ID": _one("address"),
    "BLOCK_TITLE": _block_title,
    "OLD": _PASSAGE,
    "NEW": _PASSAGE,
    "BARE_OLD": _UNQUOTED,
    "BARE_NEW": _UNQUOTED,
    "ALSO_OLD": _PASSAGE,
    "ALSO_NEW": _PASSAGE,
    "TEXT": _PASSAGE,
    "QUOTING": _PASSAGE,
    "BLOCK": _one("block"),
    "LABEL": _one("quoted", "title"),
    "RULE_LABEL": _one("quoted", "title"),
    "POST": _named("post", _words(6, fits=_office)),
    "ANY_POST": _named("post", _words(5, fits=_any_post)),
    "BARE_POST": _named("post", _words(3, fits=_known_post)),
    "PERSON": _named("player", _words(4, fits=_person)),
    "OTHER": _named("player", _words(4, fits=_person)),
    "PROPER": _named("title", _words(8, enclosed=False, fits=_proper)),
    "KNOWN_TITLE": _named("title", lambda *_: ()),
    "NAME": _words(5, marks="'&+@", article=True),
    "PLACE": _words(6, marks="/.-", fits=_noun),
    "THING": _words(3, fits=_thing),
    "SETTING": _words(5, fits=_setting),
    "VALUE": _words(5, marks="/%", dangling=True, fits=_single),
    "SECTION": _words(6),
    "NAMED": _words(8, fits=_proper_title),
    "RULE_TITLE": _words(8, fits=_proper),
    "_ADJECTIVES": _words(4, enclosed=False, fits=_adjectives),
    "TITLE": _named("title", _TITLE),
    "NEW_TITLE": _TITLE,
    "PROSE": _prose,
    "INLINE": lambda tokens, at, limit: (at,),
    "REST": _rest,
}
