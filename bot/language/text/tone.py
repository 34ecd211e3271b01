"""Whether a sentence reads as law, as talk or as a sign-off."""

from enum import Enum, auto

from bot.language.text.passage import Passage
from bot.language.text.tokens import ENCLOSED, Gap
from bot.language.text.vocabulary import cues


class Tone(Enum):
    """How a sentence that is no instruction reads, inside a proposal."""

    TALK = auto()
    NEUTRAL = auto()
    LAW = auto()


def tone(passage: Passage, first: int, stop: int) -> Tone:
    tokens = passage.tokens[first:stop]
    words = [token.word for token in tokens if token.kind == "word"]
    if not words or tokens[0].word in ("(", "[") or tokens[-1].word == "?":
        return Tone.TALK
    idle = cues("FILLER") | {"and"}
    opening = next((w for w in words if w not in idle and not w.isdigit()), words[0])
    if opening == "i" and words[1:2] and words[1] in cues("UNREAL"):
        return Tone.TALK
    if opening in cues("IMPERATIVE") and words[1:2] != ["sure"]:
        return Tone.LAW
    if any(word in cues("CHATTY") for word in words) or is_sign_off(passage, first):
        return Tone.TALK
    lawlike = any(word in cues("LAWLIKE") for word in words)
    if opening in cues("POINTING") and "rule" not in words[:2]:
        return Tone.LAW if "shall" in words or "hereby" in words else Tone.TALK
    if not lawlike and any(word in cues("PERSONAL") for word in words):
        return Tone.TALK
    return Tone.LAW if lawlike or opening in cues("LEGISLATING") else Tone.NEUTRAL


def _is_name_block(passage: Passage, at: int) -> bool:
    """A name, and perhaps a country or an office, with nothing of the sender's after it."""
    for index, token in enumerate(passage.tokens[at : at + 12]):
        if token.kind in ("quote", "key", "address"):
            return index > 0
        capital = token.kind == "word" and token.text.istitle() and len(token.text) > 1
        if not (capital or (index and token.word in ("of", "the", "(", ")", ","))):
            return False
    return at < len(passage.tokens) <= at + 12


def is_sign_off(passage: Passage, at: int) -> bool:
    """ "Cheers,", "-Moth", "P.S." or a name that closes the text."""
    tokens = passage.tokens
    if not passage.starts_line(at) and not tokens[at].opens:
        return False
    stop = passage.next_gap(at, Gap.WRAP, most=12)
    line = tokens[at:stop]
    words = [token for token in line if token.kind == "word"]
    if not words or any(token.kind == "block" for token in line):
        return False
    if words[0].word == "ps" or [word.word for word in words[:2]] == ["p", "s"]:
        return True
    wishes = words[0].word == "have" and words[1:2] and words[1].word in ("a", "fun")
    if (wishes or words[0].word in cues("FAREWELL")) and len(words) <= 6:
        return not any(word.word in cues("LAWLIKE") for word in words)
    before = tokens[at - 1]
    if tokens[at].opens and at and (before.word in (".", "!", "?") or before.kind in ENCLOSED):
        greets = line[-1].word == "," and len(words) <= 5
        if _is_name_block(passage, stop if greets else at):
            return True
    last = stop == len(tokens) or tokens[stop].kind in ("quote", "key", "address")
    if len(words) > 3 or not passage.starts_line(at) or words[0].word in cues("IMPERATIVE"):
        return False
    if line[0].word in ("-", "~", "/"):
        return last or line[0].text in ("--", "—")
    named = all(not word.text.islower() for word in words) or len(words) == 1
    unpunctuated = line[-1].word not in (".", ":", "!", "?") or len(words[-1].word) == 1
    one_name = len(words) == 1 and words[0].text.istitle()
    return last and tokens[at].opens and named and (unpunctuated or one_name)
