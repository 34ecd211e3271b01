"""Orders that stand inside a sentence of talk, and how surely they are meant."""

from collections.abc import Callable

from bot.game.notes import note
from bot.language.context import Meaning
from bot.language.lead_ins import Verdict, mood_before, mood_of_lead
from bot.language.orders.prose import sounds_like_orders
from bot.language.orders.words import Knows, cut
from bot.language.text.passage import Passage
from bot.language.text.vocabulary import cues

Orders = Callable[[int], Meaning | None]
_FURTHEST = 30


def buried_orders(
    passage: Passage, first: int, limit: int, orders_at: Orders, after: str = ":,"
) -> tuple[Meaning, Verdict] | None:
    """After a few words and one of the marks in `after`: "Change of plan: A Par - Pic"."""
    tokens = passage.tokens
    places = range(first + 1, min(limit, first + _FURTHEST))
    for at in [at for at in places if tokens[at - 1].word in after][:3]:
        if tokens[at - 1].word and (orders := orders_at(at)) and orders.actions:
            verdict = mood_of_lead(passage, first, at)
            if verdict is Verdict.PLAIN:
                verdict = mood_before(passage, first, at)
            named = tokens[at - 2].word in ("orders", "moves", "units")
            short = tokens[at - 1].word == ":" or at - first <= 3 or named
            return orders, Verdict.DOUBTFUL if verdict is Verdict.PLAIN and not short else verdict
    # Never acted on, but not passed over in silence: "Oh, and I'd like A Gal - War".
    for at in places[1:]:
        wished = tokens[at - 2].word in ("i", "i'd") and tokens[at - 1].word in cues("WISHING")
        if wished and (orders := orders_at(at)) and orders.actions:
            return orders, Verdict.DOUBTFUL
    return None


def missed_orders(passage: Passage, first: int, limit: int, knows: Knows) -> Meaning | None:
    """A question about a sentence that may hold orders in words that the grammar lacks."""
    if limit - first > 3 * _FURTHEST or any(not t.word for t in passage.tokens[first:limit]):
        return None
    polite = any(token.word == "please" for token in passage.tokens[first:limit])
    if sounds_like_orders(cut(passage.phrase(first, limit), knows), polite=polite):
        return Meaning(limit, problem=note("orders.unreadable"))
    return None
