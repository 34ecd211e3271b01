"""Near misses: what is not an action, but looks meant as one."""

from collections.abc import Callable

from bot.game.notes import Note, note
from bot.language.grammar import Match, grammar
from bot.language.instructions import instruction_at
from bot.language.tokens import Passage
from bot.language.vocabulary import cues, slip_of

_NOTES: dict[str, Callable[[], Note]] = {
    "vote": lambda: note("reading.vote"),
    "proxy": lambda: note("reading.proxy"),
    "intention": lambda: note("reading.intention"),
    "join": lambda: note("reading.join"),
    "forfeit": lambda: note("reading.forfeit"),
    "stand": lambda: note("reading.stand"),
    "resign": lambda: note("reading.resign"),
    "withdraw": lambda: note("reading.withdraw"),
    "revise": lambda: note("reading.revise"),
    "propose": lambda: note("reading.no_text"),
    "judgment": lambda: note("reading.judgment"),
    "deadline": lambda: note("reading.deadline"),
    "resolve": lambda: note("reading.which_turn"),
    "transfer": lambda: note("reading.transfer"),
    "command": lambda: note("reading.command"),
}


def hint_at(passage: Passage, at: int, limit: int) -> Note | None:
    tokens = passage.tokens
    for match in grammar("hints").matches(passage, at, limit):
        if _is_convincing(match):
            return _NOTES[match.shape]()
    if tokens[at].word != "i" or at + 1 >= limit:
        return None
    if meant := slip_of(tokens[at + 1].word, "NOTICED"):
        return note("reading.slip", written=tokens[at + 1].text, meant=meant)
    # "I repeal rule 5" is more than one player can do.
    found = instruction_at(passage, at + 1, limit, depth=-1)
    return note("reading.bare_change") if found and found.sure else None


def _is_convincing(match: Match) -> bool:
    tokens = match.passage.tokens
    if any(word in cues("UNREAL") for words in match.all("SOME") for word in words.lower().split()):
        return False
    if not match.has("SHOUT"):
        return True
    if tokens[match.first].word in ("i", "i'll", "i'm"):
        return match["SHOUT"] != "for" or match.shape != "vote" or match.has("ID")
    # In "Proposal 61/2: FOR the win (Moth)" it starts a title.
    return match["SHOUT"].isupper() and "/" not in match["ID"]
