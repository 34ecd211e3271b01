"""The lists of orders that follow "If dislodged" and "If I may build"."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any, Literal

from lark import Lark, Token, Tree

from bot.game.actions import Action, WrittenOrder
from bot.game.actions.waiting import OrderAhead
from bot.game.notes import Refusal, note
from bot.language.context import Context, Meaning
from bot.language.grammar_files import grammar_text, load, tree_of
from bot.language.orders.forms import parse
from bot.language.orders.orders import read_orders
from bot.language.orders.words import Knows, Word, cut
from bot.language.parser.grammar import Match
from bot.language.text.passage import Passage
from bot.language.text.tokens import Gap

_LONGEST = 160
# Between choices, these all mean "failing that".
_OTHERWISE = frozenset({"then", "or", "else", "otherwise", "failing"})
_IDLE = frozenset({"it", "is", "gets", "be", "that", "i", "we", "should", "rest", "first", ")"})
_TERMINALS = {"TO": "_LINK", "COLON": "_LINK", "SEPARATOR": "_AND", "AND": "_AND"}
_TERMINALS |= {"OFF_THE_BOARD": "DISBAND"}

# Their own hints fit better than those about a plain order.
SHAPES = frozenset({"retreat_ahead", "build_ahead", "disband_ahead"})

ListReader = Callable[[list[Word]], list[Action] | None]


def retreat_ahead(match: Match, context: Context) -> Meaning | None:
    passage, knows = match.passage, context.background.knows_place
    if knows is None:
        return None
    _, condition, _ = next(label for label in match.labels if label.name == "DISLODGED")
    if not match.has("UNIT_WORD"):
        named = _words(passage, match.first + 1, condition, knows) if match.has("SOME") else []
        return _listed(match, knows, "retreat", lambda words: _retreats(words, named))
    opener = max(stop for name, _, stop in match.labels if name == "SOME")
    head = _words(passage, match.first, opener, knows)
    if any(text.lower().startswith("retreat") or kind == "DISBAND" for kind, text in head):
        # "If dislodged by Germany" is a condition that the bot cannot judge.
        limit = match.limit
        stop = passage.next_gap(match.stop - 1, Gap.WRAP, most=limit - match.stop + 1)
        plans = None if _words(passage, match.stop, stop, knows) else _retreats(head, [])
        return Meaning(stop, plans) if plans else None
    try:
        orders = read_orders(passage.phrase(match.first, opener).rstrip(",;( "), knows) or []
    except Refusal:
        return None
    if len(orders) != 1 or not orders[0].at:
        return None
    unit = [("PLACE", orders[0].at)]
    found = _listed(match, knows, "retreat", lambda words: _retreats(words, unit))
    return Meaning(found.stop, [*orders, *found.actions]) if found and found.actions else found


def adjustment_ahead(
    occasion: Literal["build", "disband"], match: Match, context: Context
) -> Meaning | None:
    knows = context.background.knows_place
    if knows is None:
        return None
    return _listed(match, knows, occasion, lambda words: _adjustments(occasion, words))


def _listed(match: Match, knows: Knows, occasion: str, read: ListReader) -> Meaning | None:
    """The rest of the sentence, or under a heading each line as far as a blank one."""
    passage, tokens, at = match.passage, match.passage.tokens, match.stop
    limit = match.limit
    while at < limit and tokens[at].word in (",", ":", "-"):
        at += 1
    heading = at < len(tokens) and tokens[at].gap >= Gap.WRAP and tokens[at - 1].word != ","
    start, actions = at, list[Action]()
    while at < len(tokens) and at - start < _LONGEST:
        readings = ((stop, read(_words(passage, at, stop, knows))) for stop in _ends(passage, at))
        stop, found = next((each for each in readings if each[1]), (at, None))
        at, actions = stop, actions + (found or [])
        if not (found and heading) or at == len(tokens) or tokens[at].gap == Gap.PARAGRAPH:
            break
    if actions:
        return Meaning(at, actions)
    stop = next(_ends(passage, at), at) if at < len(tokens) else at
    # With no territory in it, it is more likely a rule or a remark.
    if any(kind == "PLACE" for kind, _ in _words(passage, match.first, stop, knows)):
        return Meaning(stop, problem=note("waiting.unreadable", occasion=occasion))
    return None


def _ends(passage: Passage, at: int) -> Iterator[int]:
    """The end of the sentence, and then of each of its lines, since a wrap may be the writer's."""
    tokens, limit = passage.tokens, passage.tokens[at].stop
    if limit - at <= _LONGEST and tokens[at].kind in ("word", "mark"):
        yield limit
    for index in range(min(limit, at + _LONGEST) - 1, at, -1):
        if tokens[index].gap >= Gap.WRAP:
            yield index


def _words(passage: Passage, first: int, stop: int, knows: Knows) -> list[Word]:
    text = "".join(
        " , " if token.word in _OTHERWISE else (" " if token.gap else "") + token.text
        for token in passage.tokens[first:stop]
    )
    words: list[Word] = []
    for kind, said in cut(text, knows):
        if kind == "UNIT" and words and words[-1][1].lower() in ("a", "an"):
            words.pop()
        if kind == "PLACE" or said.lower() not in _IDLE:
            words.append((kind, said))
    while words and words[0][0] in ("SEPARATOR", "TO", "NUMBER"):
        words.pop(0)
    return words


def _adjustments(occasion: Literal["build", "disband"], words: list[Word]) -> list[Action] | None:
    verb = occasion.upper()
    if words and words[0][0] not in (verb, "WAIVE"):
        words = [(verb, occasion), *words]
    found = parse(words) or []
    kinds = ("build", "waive") if occasion == "build" else ("disband",)
    orders = tuple(o for o in found if isinstance(o, WrittenOrder) and o.order in kinds)
    return [OrderAhead(occasion, orders)] if orders and len(orders) == len(found) else None


def _retreats(words: list[Word], named: list[Word]) -> list[Action] | None:
    """`named` is the unit that the condition gave, if any."""
    if named and not any(kind in ("MOVE", "TO") for kind, _ in words):
        words = [("TO", "-"), *words]
    plans: list[Action] = []
    for part in _by_unit(words):
        tree = _plan(tuple(_TERMINALS.get(kind, kind) for kind, _ in part))
        if tree is None:
            return None
        unit, orders = named, []
        for node in tree.children:
            if isinstance(node, Token):
                continue
            said = [part[each.start_pos or 0] for each in node.children if isinstance(each, Token)]
            if node.data == "unit":
                unit = said
            else:
                orders.append(parse([*unit, *([("TO", "-")] if node.data == "to" else []), *said]))
        written = tuple(o for each in orders for o in each or () if isinstance(o, WrittenOrder))
        if not unit or len(written) != len(orders):
            return None
        plans.append(OrderAhead("retreat", written))
        named = []
    return plans or None


def _by_unit(words: list[Word]) -> Iterator[list[Word]]:
    """Another unit's plan starts with its letter, after a comma."""
    start = 0
    for index, (kind, _) in enumerate(words):
        if index and kind == "UNIT" and words[index - 1][0] in ("SEPARATOR", "AND"):
            yield words[start:index]
            start = index
    yield words[start:]


@cache
def _parser() -> Lark:
    return load(grammar_text("retreats"))


@lru_cache(maxsize=256)
def _plan(shape: tuple[str, ...]) -> Tree[Any] | None:
    return tree_of(_parser(), shape)
