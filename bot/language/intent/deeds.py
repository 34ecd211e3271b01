"""Deeds that the bot has no action for: "I buy a Hat", or "Nuke Munich" among orders."""

from collections.abc import Callable
from itertools import pairwise

from bot.game.actions import WrittenOrder
from bot.language.clauses import is_doing, shares_subject, starts
from bot.language.intent.utterance import Utterance
from bot.language.intent.words_before import WordsBefore
from bot.language.orders.words import cut
from bot.language.parser.grammar import Match, grammar
from bot.language.text.tokens import ENCLOSED, Gap, Token
from bot.language.text.vocabulary import cues

_SHORT_LINE = 12
_OBJECT = 9


def is_deed(utterance: Utterance) -> bool:
    passage = utterance.passage
    first, limit = utterance.first, utterance.stop
    # "I announce that" only leads to the statement after it.
    if utterance.words[-1] in ("?", "that"):
        return False
    sentence = passage.sentence_start(first, 60)
    for start in starts(passage, first, limit):
        implied_i = start > sentence and (
            shares_subject(passage, sentence, start) or (start == first and _follows_own(utterance))
        )
        if start >= limit:
            continue
        found = grammar("deeds").matches(passage, start, limit, implied_i=implied_i)
        if any(_does_something(match, utterance, follows=implied_i) for match in found):
            before = WordsBefore(passage, first, start)
            thought = before.runs_in and "i" in before.clause[-3:]
            if not (thought or before.embeds or before.cites or before.subordinates):
                return True
    return False


def _follows_own(utterance: Utterance) -> bool:
    """The second half of "I give 3 gold to Moth and buy a Hat"."""
    passage, first = utterance.passage, utterance.first
    words = passage.words(passage.sentence_start(first, 60), first)
    joined = words[-1] in ("and", "then") and utterance.tokens[0].text.islower()
    if not joined or "i" not in words or utterance.words[0] in cues("NOBODY"):
        return False
    # A verb has its object next, as "good" in "and good luck" has not.
    following = utterance.tokens[1:2]
    return all(not t.text.islower() or t.word in cues("NOBODY") or t.word == "a" for t in following)


def _does_something(match: Match, utterance: Utterance, *, follows: bool) -> bool:
    """`follows` if it shares its "I" with an earlier verb."""
    tokens = match.passage.tokens
    if not match.has("DOING"):
        return True
    verb, stop = match.tokens("DOING")[0].word, match.labels[0].stop
    said = {token.word for token in tokens[match.first : stop]}
    if verb in cues("FILLER") or (verb.endswith("ly") and verb not in ("apply", "supply", "ally")):
        return False
    if "=" in said or (match.first and _in_capitals(tokens[match.first - 1 : stop])):
        return False  # "I = Inactive" is the key to a table, and "NUM I TITLE" its heading.
    if "hereby" in said:
        return True
    habit = any(word.endswith("ly") and word in cues("NO_DEED") for word in said)
    if habit or not is_doing(verb):
        return False
    rest = tokens[stop : min(match.limit, stop + _OBJECT)]
    if rest and rest[0].word == "that":
        return verb in cues("PROCLAIMING") or any(t.word in cues("GAME_THING") for t in rest[1:2])
    if verb not in cues("EVERYDAY") or (follows and utterance.done and verb in cues("VERB")):
        return True
    return _is_of_the_game(rest, utterance.context.background.knows_holding)


def _in_capitals(tokens: list[Token]) -> bool:
    return all(token.text.isupper() for token in tokens) and tokens[1].gap == Gap.SPACE


def _is_of_the_game(rest: list[Token], knows_holding: Callable[[str], bool]) -> bool:
    """What sets "I take a Card" and "I give Moth 5 of them" apart from "I take your point"."""
    # Two capitalised words need no article: "I play Wild Card".
    determined = len(rest) > 1 and all(token.text.istitle() for token in rest[:2])
    # "A point" is one of the game's, and "your point" is not.
    if any(a.word in ("a", "an", "my") and knows_holding(b.word) for a, b in pairwise(rest[:4])):
        return True
    for token in rest:
        if token.kind in ENCLOSED or token.word.removesuffix("s") in cues("GAME_THING"):
            return True
        if token.word.isdigit() or (determined and token.text[0].isupper() and token.word != "i"):
            return True
        if token.word in (",", "that", "in", "with", "because", "but", "and"):
            break
        determined = determined or token.word in ("a", "an", "the", "my", "all", "one", "myself")
    return False


def is_among_orders(utterance: Utterance) -> bool:
    """A short line about a territory, in a letter of orders."""
    knows = utterance.context.background.knows_place
    if not knows or WrittenOrder not in utterance.done or len(utterance.tokens) > _SHORT_LINE:
        return False
    if utterance.leads or not utterance.tokens[0].opens:
        return False
    words = cut(utterance.text, knows)
    kinds = {kind for kind, _ in words}
    named = any(kind == "PLACE" and not text.islower() for kind, text in words)
    return named and len(words) > 1 and kinds.isdisjoint({"AUXILIARY", "QUESTION", "COLON"})
