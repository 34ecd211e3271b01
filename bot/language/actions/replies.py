"""Builds a short answer to the bot's question: "Yes, Holland and Belgium.", "I meant Norway"."""

import re

from bot.game.notes import Refusal
from bot.language.context import Context, Meaning
from bot.language.orders.orders import read_orders
from bot.language.parser.grammar import grammar
from bot.language.reading import Unclear
from bot.language.text.passage import Passage
from bot.language.text.vocabulary import cues

_LONGEST = 24
_ABOUT_A_PLACE = ("orders.unknown_place", "orders.ambiguous")
_WORD = re.compile(r"\w+")


def reply_at(passage: Passage, first: int, context: Context) -> Meaning | None:
    asked, limit = context.background.asked, passage.tokens[first].stop
    under_ballot = context.answering and context.ballot.proposal and context.ballot.direct
    if not asked or limit - first > _LONGEST or under_ballot or context.depth:
        return None
    match = next(grammar("replies").matches(passage, first, limit), None)
    start = match.stop if match else first
    rest = [token for token in passage.tokens[start:limit] if token.kind != "mark"]
    if passage.tokens[limit - 1].word == "?":
        return None
    harmless = cues("FILLER", "AGREEING")
    named = {token.word for token in rest} - harmless
    assents = match is not None and match.shape == "assent"
    # Whatever else the reply says may only pick among what was suggested.
    offered = {at: _offered(each, assents) for at, each in enumerate(asked) if each.best}
    if (assents or named) and named <= {word for words in offered.values() for word in words}:
        chosen = [at for at, words in offered.items() if not named or named & words]
        actions = [(at, action) for at in chosen for action in asked[at].best]
        if actions:
            answers = [at for at, _ in actions]
            return Meaning(limit, [action for _, action in actions], answers=answers)
    place = " ".join(token.text for token in rest if token.word not in ("please", "thanks"))
    return _with_place(place, limit, context)


def _offered(question: Unclear, assents: bool) -> set[str]:
    """The words by which a reply may name it. With no "yes", only the territory that was meant."""
    meant = " ".join(question.why.facts.get("suggestions", ())[:1])
    return set(_WORD.findall(f"{meant} {question.suggestion if assents else ''}".lower()))


def _with_place(place: str, stop: int, context: Context) -> Meaning | None:
    """The order that was asked about, with this territory for the name that was in doubt."""
    asked, knows = context.background.asked, context.background.knows_place
    doubts = [at for at, question in enumerate(asked) if question.why.code in _ABOUT_A_PLACE]
    if len(doubts) != 1 or not (place and knows and knows(place)):
        return None
    question = asked[doubts[0]]
    name = re.escape(question.why.facts["name"])
    mended, count = re.subn(rf"\b{name}\b", lambda _: place, question.text)
    try:
        orders = read_orders(mended, knows) if count == 1 else None
    except Refusal:
        return None
    return Meaning(stop, orders) if orders else None
