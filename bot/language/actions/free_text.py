"""Where text with no braces ends: a clarification, a statement for judgment, a decree."""

from collections.abc import Callable

from bot.game.actions import Command, Query
from bot.language.context import Context
from bot.language.orders.lines import Terms, is_clear, orders_at
from bot.language.parser.grammar import Match
from bot.language.proposals.instructions import instruction_at
from bot.language.text.passage import Passage
from bot.language.text.tokens import BARRIERS, Gap
from bot.language.text.tone import is_sign_off
from bot.language.text.vocabulary import cues

# Commands that hold other text. Wherever one starts a sentence, it is no part of the last.
HOLDERS = frozenset({"decree", "attach", "act_for", "clarify", "after_moves", "tell"})


def free_text(match: Match, context: Context) -> tuple[str, int]:
    """The statement's block or quotation, or else its unbraced text; and where that ends."""
    passage = match.passage
    if match.has("TEXT"):
        return match["TEXT"], match.stop
    first = match.labels[-1].first
    stop = prose_end(passage, first, context) if first < len(passage.tokens) else first
    return passage.phrase(first, stop), stop


def prose_end(passage: Passage, first: int, context: Context) -> int:
    """Prose runs to the end of its paragraph, a sign-off, or anything that the bot would act on."""

    def ends(at: int) -> bool:
        # In a list of dashes, a short last item is no signature.
        item = passage.tokens[at].word == passage.tokens[first].word == "-"
        if passage.tokens[at].opens and is_sign_off(passage, at) and not item:
            return True
        found = context.statement_at(passage, at, context)
        if found and (found[0].first_person or found[0].shape in HOLDERS):
            return True
        # What follows "Holds are written thus:" is an example.
        if not passage.starts_line(at) or passage.tokens[at - 1].word == ":":
            return False
        return bool(found) or _orders_or_instructs(passage, at, context)

    return _paragraph_end(passage, first, ends)


def enclosed(match: Match, context: Context, *, holds_actions: bool) -> tuple[Passage, int]:
    """The block of a command, or else its paragraph up to the next command; and where that ends."""
    passage, tokens = match.passage, match.passage.tokens
    at = next((first for name, first, _ in match.labels if name == "BLOCK"), match.said)
    while at < len(tokens) and tokens[at].word in (":", ",", "-") and not tokens[at].opens:
        at += 1
    if at >= len(tokens) or tokens[at].kind in BARRIERS:
        return Passage(passage.source, 0, 0), at
    if tokens[at].kind == "block":
        return passage.inside(tokens[at]), max(at + 1, match.stop)

    def ends(start: int) -> bool:
        found = context.statement_at(passage, start, context)
        if not found:
            return False
        commands = any(isinstance(action, Command | Query) for action in found[1].actions)
        if commands or found[0].shape in HOLDERS:
            return True
        return not holds_actions and found[0].first_person and passage.starts_line(start)

    stop = _paragraph_end(passage, at, ends)
    return Passage(passage.source, tokens[at].start, tokens[stop - 1].end), stop


def _paragraph_end(passage: Passage, first: int, ends: Callable[[int], bool]) -> int:
    tokens = passage.tokens
    if tokens[first].kind in BARRIERS:
        return first
    for at in range(first + 1, len(tokens)):
        token = tokens[at]
        if token.opens and (token.gap == Gap.PARAGRAPH or token.kind in BARRIERS):
            return at
        # A long line with no full stop may have been taken for a wrapped one.
        new_line = token.gap >= Gap.WRAP and not token.text.islower()
        new_line = new_line and tokens[at - 1].word not in cues("DANGLING")
        if (token.opens or new_line) and ends(at):
            return at
    return len(tokens)


def _orders_or_instructs(passage: Passage, at: int, context: Context) -> bool:
    found = instruction_at(passage, at, passage.tokens[at].stop, one_sentence=True)
    if found and found.sure:
        return True
    terms = Terms(context.background.knows_place)
    orders = orders_at(passage, at, terms) if context.dialect.has_orders else None
    return orders is not None and is_clear(orders)
