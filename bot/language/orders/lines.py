"""Finds the orders in a letter's lines and sentences."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.game.actions import Action, UnknownOrder, WrittenOrder
from bot.game.notes import Refusal
from bot.language.context import Meaning
from bot.language.orders.orders import read_orders
from bot.language.orders.words import Knows
from bot.language.parser.phrases import Phrase, read_phrase
from bot.language.text.passage import Passage
from bot.language.text.tokens import Gap
from bot.mail.letter import Line
from bot.mail.quoting.wraps import is_fenced

_LONGEST = 800
_LONGEST_PROSE = 150
_MOST_LINES = 4
UNIT_OPENERS = frozenset({"A", "F", "N", "Army", "Fleet", "Navy"})
_BREAKS_OFF = frozenset({"a", "f", "army", "fleet", "s", "c", "supports", "convoys"})
_QUOTED_UNIT = re.compile(r"((?:[AFN]|Army|Navy|Fleet) ([\w/ ]{1,40}?))(?: H| holds|:)?")
_OTHER_BUSINESS = re.compile(r"i|p\d+|proposal|votes?")


@dataclass(frozen=True)
class Terms:
    """What is known beside the words. `submitting` says that the letter is surely one of orders."""

    knows: Knows | None
    phrases: Sequence[Phrase] = ()
    submitting: bool = False


def orders_at(passage: Passage, at: int, terms: Terms) -> Meaning | None:
    """The orders that start here.

    A line is read by itself, unless the next makes sense only as its continuation.
    """
    tokens = passage.tokens
    limit = min(tokens[at].stop, at + _LONGEST)
    for index in range(at + 2, limit - 1):
        if tokens[index].word in (",", ";", "and") and _OTHER_BUSINESS.fullmatch(
            tokens[index + 1].word
        ):
            if (found := _read(passage, at, index, terms)) and is_clear(found):
                return found
            break
    line_end = passage.next_gap(at, Gap.WRAP, most=limit - at)
    line = _read(passage, at, line_end, terms)
    if line and any(token.word == "#" for token in tokens[at + 1 : line_end]):
        return line  # The remark ends with its line.
    if line_end == limit:
        stop = passage.next_gap(at, Gap.WRAP, most=_LONGEST)
        if stop == limit and stop < len(tokens) and tokens[stop].gap == Gap.LINE:
            # A narrow wrap may have cut one order in two.
            return _rejoined(passage, at, limit, terms) or line
        return line
    if line and is_clear(line):
        following = passage.next_gap(line_end, Gap.WRAP, most=limit - line_end)
        whole = _read(passage, at, limit, terms)
        if whole and is_clear(whole):
            return whole
        if not tokens[line_end].text.islower() or not _dangles(passage, line_end, following, terms):
            return line
        return whole
    if line is None and limit - at > _LONGEST_PROSE:
        return None
    whole = _read(passage, at, limit, terms)
    return whole if whole and is_clear(whole) else line or whole


def order_under_unit(
    passage: Passage, at: int, quote: Sequence[Line], terms: Terms
) -> Meaning | None:
    """ "To Greece", typed under a quoted "F Alb" or "F Alb H"."""
    texts = [line.text.strip() for line in quote if line.text.strip()]
    unit = _QUOTED_UNIT.fullmatch(texts[-1]) if texts else None
    # The line after a fenced one may be the rest of it, which is some player's text.
    if not unit or any(map(is_fenced, texts[-2:])) or not (terms.knows and terms.knows(unit[2])):
        return None
    stop = passage.next_gap(at, Gap.WRAP, most=passage.tokens[at].stop - at)
    try:
        orders = read_orders(f"{unit[1]} {passage.phrase(at, stop)}", terms.knows) or []
    except Refusal:
        return None
    return Meaning(stop, orders) if [type(order) for order in orders] == [WrittenOrder] else None


def _rejoined(passage: Passage, at: int, cut: int, terms: Terms) -> Meaning | None:
    """A line with those below it, if it breaks off or the next makes no sense alone."""
    tokens = passage.tokens
    stop = passage.next_gap(cut, Gap.WRAP, most=_LONGEST)
    bulleted = next((t for t in tokens[max(0, at - 20) : at + 1][::-1] if t.gap >= Gap.LINE), None)
    if bulleted and tokens[cut].kind == "mark" and tokens[cut].word == bulleted.word:
        return None  # The next bullet of a list.
    if tokens[cut].word.isdigit() and tokens[at].word.isdigit():
        return None
    if tokens[cut - 1].word not in _BREAKS_OFF and (
        tokens[cut].text in UNIT_OPENERS or not _dangles(passage, cut, stop, terms)
    ):
        return None
    listed = any(token.word in (",", ";") for token in tokens[at:cut])
    for _ in range(_MOST_LINES if listed else 1):
        if (joined := _read(passage, at, stop, terms)) and is_clear(joined):
            return joined
        if stop >= len(tokens) or tokens[stop].gap == Gap.PARAGRAPH:
            break
        stop = passage.next_gap(stop, Gap.WRAP, most=_LONGEST)
    return None


def is_clear(meaning: Meaning) -> bool:
    return not meaning.problem and not any(isinstance(a, UnknownOrder) for a in meaning.actions)


def _dangles(passage: Passage, first: int, stop: int, terms: Terms) -> bool:
    alone = _read(passage, first, stop, replace(terms, phrases=()))
    return alone is None or not is_clear(alone)


def _read(passage: Passage, first: int, stop: int, terms: Terms) -> Meaning | None:
    tokens = passage.tokens[first:stop]
    if any(token.kind not in ("word", "mark") for token in tokens):
        return None
    text = "".join((" " if token.gap else "") + token.text for token in tokens).strip()
    try:
        orders: Sequence[Action] | None = read_orders(
            text, terms.knows, submitting=terms.submitting
        )
    except Refusal as refusal:
        custom = read_phrase(text, terms.phrases)
        return Meaning(stop, [custom]) if custom else Meaning(stop, problem=refusal.note)
    if orders and terms.phrases:
        orders = [
            (read_phrase(order.text, terms.phrases) if isinstance(order, UnknownOrder) else None)
            or order
            for order in orders
        ]
    return Meaning(stop, orders) if orders else None
