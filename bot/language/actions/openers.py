"""Whether words that no grammar accounts for still announce the block below them as a proposal."""

from bot.language.context import Context
from bot.language.parser.values import title
from bot.language.text.passage import Passage
from bot.language.text.tokens import FIRST_PERSON, Token
from bot.language.text.vocabulary import cues

_SUBMITTING = frozenset({"submit", "propose", "submitting", "proposing"})
_OBJECTS = frozenset(
    {"this", "these", "following", "another", "one", "it", "new", "proposal", ":", ""}
)
_NAMING = frozenset({"titled", "entitled", "called", "named", "need"})
_NO_SUBJECT = (["/", "me"], ["and", "in", "its", "place"], ["in", "its", "place"])
_LONGEST = 120


def announces(lead_in: list[Token], context: Context) -> bool:
    """`lead_in` is the sentence before the block. Any word that could cast doubt rules it out."""
    words = [token.word for token in lead_in if token.kind == "word"]
    if context.has_proposed and set(words) <= cues("ANOTHER"):
        return True
    if context.drafting or context.reporting or not lead_in or lead_in[-1].word == "?":
        return False
    if (at := subject_of(lead_in)) is not None:
        return not any(
            _casts_doubt(token.word) for token in lead_in[at + 1 :] if token.word != "like"
        )
    points = words[:3] in (["the", "following", "proposal"], ["this", "proposal", "should"])
    rest = [word for word in words[:-1] if word != "should"]
    return points and context.fresh and "should" in words and not any(map(_casts_doubt, rest))


def changes_the_subject(sentence: list[Token]) -> bool:
    """After such talk, a block is no longer taken as one more of the sender's proposals."""
    return any(_casts_doubt(token.word) for token in sentence)


def subject_of(lead_in: list[Token]) -> int | None:
    """Where "I submit" or "I'd like to propose" starts."""
    for at, token in enumerate(lead_in):
        if token.word in ("i", "i'm", "i'd"):
            words = [t.word for t in lead_in[at + 1 : at + 7] if t.word not in cues("FILLER")]
            if token.word == "i'd":
                words = words[2:] if words[:2] == ["like", "to"] else []
            if words and words[0] in _SUBMITTING and set(words[1:2]) <= _OBJECTS:
                return at
    return None


def offer_in(lead_in: list[Token], context: Context) -> int | None:
    """Where a clause such as "I hereby unveil a shiny new proposal" starts, if there is one.

    Its verb offers something, its object is a proposal that nobody has seen, and nothing in it or
    after it makes that a draft, a plan or somebody else's.
    """
    words = [token.word for token in lead_in]
    if context.drafting or context.reporting or "?" in words or cues("DRAFT") & {*words}:
        return None
    for verb, word in enumerate(words[:_LONGEST]):
        if word not in cues("OFFERING"):
            continue
        start = _clause_start(words, verb)
        end = _object_end(words, verb)
        if start is None or end is None:
            continue
        own = [word for word in words[start:end] if word not in cues("COURTESY")]
        if cues("INTENDING").intersection(own):
            continue
        after = [word for word in words[end:] if word not in _NAMING]
        if not any(map(_casts_doubt, own)) and not cues("WITHHOLDING").intersection(after):
            return start
    return 0 if context.fresh and _is_a_caption(words) else None


def _is_a_caption(words: list[str]) -> bool:
    """ "Time for my proposal!" or "New proposal, titled Lamps" names one, with no verb."""
    at = next((i for i, word in enumerate(words[:8]) if word in cues("PROPOSAL_NOUN")), None)
    if at is None or (at and cues("UNSEEN").isdisjoint(words[max(0, at - 2) : at])):
        return False
    plain = cues("UNSEEN", "FILLER", "CAPTION")
    after = words[at + 1 : at + 3]
    ends = not after or after[0] in ("!", ".", ":", "time") or {"title", *_NAMING} & {*after}
    doubted = any(map(_casts_doubt, words))
    return bool(ends) and not doubted and all(w in plain or not w.isalpha() for w in words[:at])


def _clause_start(words: list[str], verb: int) -> int | None:
    """Where the sender's "I" is, or the verb itself if it needs no subject."""
    if words[:verb] in _NO_SUBJECT:
        return 0
    if words[verb] in ("here's", "heres", "proposing", "submitting"):
        first_person = words[max(0, verb - 1)] in FIRST_PERSON
        opens = not verb or not words[verb - 1].isalpha() or words[verb - 1] in cues("FILLER")
        if opens and not first_person:
            return verb
    if words[verb] == "find":
        return verb - 1 if words[verb - 1 : verb] == ["please"] else None
    if words[verb - 1 : verb + 1] == ["here", "is"]:
        return verb - 1
    if words[verb] in ("goes", "is"):
        return 0 if words[0] in ("into", "here", "below", "the") and verb < 4 else None
    return next((at for at in range(verb - 1, -1, -1) if words[at] in FIRST_PERSON), None)


def _object_end(words: list[str], verb: int) -> int | None:
    rest = words[verb + 1 : verb + 14]
    for index, word in enumerate(rest):
        if word in cues("PROPOSAL_NOUN"):
            numbered = "".join(rest[index + 1 : index + 2])[:1].isdigit()
            new = (
                not cues("UNSEEN").isdisjoint(rest[:index]) and "of" not in rest[index - 2 : index]
            )
            if words[verb] == "is" and words[verb - 1] not in ("following", "here", "below"):
                new = False
            return verb + index + 2 if new and not numbered else None
    if words[verb] in _SUBMITTING and rest[:1] in (["this"], ["another"], ["instead"]):
        return verb + 1
    return None


def title_in(passage: Passage, first: int, stop: int) -> str | None:
    """The one quotation among these tokens, or the words after "called"."""
    lead_in = passage.tokens[first:stop]
    if named := [token for token in lead_in if token.kind in ("quoted", "title")]:
        return title(named[0].text) if len(named) == 1 else None
    words = [token.word for token in lead_in]
    for at, word in enumerate(words):
        if word in _NAMING - {"need"} | {"title"} or words[at - 1 : at + 1] == ["known", "as"]:
            end = next((i for i in range(at + 1, len(words)) if words[i] in ".:,"), len(words))
            return title(passage.phrase(first + at + 1, first + end)) or None
    return None


def _casts_doubt(word: str) -> bool:
    doubtful = cues("UNREAL", "DRAFT", "REPORTING", "SUPPOSING", "CONDITION", "LATER")
    past = word.endswith("ed") and word not in _NAMING
    other = word in ("that", "something", "revision", "instead") or word.endswith("'s")
    return past or other or word in doubtful
