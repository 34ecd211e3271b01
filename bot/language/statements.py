"""Stages 2 and 3 for one statement: run the grammars, and build what the best match says.

To add statements, write grammar/NAME.lark with a rule `_NAME` that lists them, a module with a
builder for each, and a row of FAMILIES. A builder says what the words would mean, and changes
nothing: intent/rules.py judges whether they are meant.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from heapq import merge

from bot.game.actions import Command, Custom, Query, UnknownOrder
from bot.language.actions import authors, headings, people, players, referee, roster, waiting
from bot.language.actions.free_text import HOLDERS
from bot.language.actions.voting import answers, ballots, rankings, votes
from bot.language.actions.voting.vote_conditions import CONDITIONAL_SHAPES, with_condition
from bot.language.background import Background
from bot.language.context import Builder, Context, Meaning
from bot.language.orders.lines import Terms, orders_at
from bot.language.parser.grammar import Match, grammar
from bot.language.proposals import proposals
from bot.language.proposals.drafts import DraftReader
from bot.language.proposals.instructions import instruction_at
from bot.language.text.passage import Passage, passage_of
from bot.language.text.tokens import Gap
from bot.language.text.vocabulary import cues


def drafts_in(passage: Passage, context: Context) -> DraftReader:
    return DraftReader(passage, context.dialect, partial(ends_a_draft, passage, context))


def _with_drafts(build: Callable[[Match, Context, DraftReader], Meaning | None]) -> Builder:
    return lambda match, context: build(match, context, drafts_in(match.passage, context))


# The files of a row make one grammar. Of two matches of equal length, the earlier row's wins.
FAMILIES: dict[tuple[str, ...], Mapping[str, Builder]] = {
    ("people",): people.BUILDERS,
    ("votes", "players", "proposals", "referee", "ballots"): {
        **votes.BUILDERS,
        **answers.BUILDERS,
        **rankings.BUILDERS,
        **players.BUILDERS,
        **ballots.BUILDERS,
        **headings.BUILDERS,
        **referee.BUILDERS,
        **{shape: _with_drafts(build) for shape, build in proposals.BUILDERS.items()},
    },
    ("roster",): roster.BUILDERS,
    ("waiting",): waiting.BUILDERS,
    ("authors",): authors.BUILDERS,
}
_BUILDERS = {shape: build for family in FAMILIES.values() for shape, build in family.items()}
_BUILDERS |= {shape: with_condition(_BUILDERS[shape]) for shape in CONDITIONAL_SHAPES}

# In a player's unbraced proposal, these are more likely part of it than statements.
_LAWLIKE = frozenset(
    {*referee.BUILDERS, *roster.BUILDERS, "answer", "take_post", "query", "my_actions", "recipes"}
)
_LAWLIKE |= people.COMMANDS
_HEADINGS = frozenset({*people.MARKERS, "turn", "season", "game", "vote_heading", "enclosure"})
_WITH_TEXT = frozenset({*HOLDERS, *_HEADINGS, "call_judgment", "judge", "try_text"})


def _build(match: Match, context: Context) -> Meaning | None:
    lacking = match.shape in context.dialect.lacks
    return None if lacking else _BUILDERS[match.shape](match, context)


def matches_at(passage: Passage, at: int, *, implied_i: bool = False) -> Iterator[Match]:
    """The longest first."""
    limit = passage.tokens[at].stop
    found = [grammar(*files).matches(passage, at, limit, implied_i=implied_i) for files in FAMILIES]
    return merge(*found, key=lambda match: -match.stop)


def statement_at(
    passage: Passage, at: int, context: Context, *, implied_i: bool = False
) -> tuple[Match, Meaning] | None:
    """The longest reading wins, and among equals an action wins over a problem."""
    faulty: tuple[Match, Meaning] | None = None
    for match in matches_at(passage, at, implied_i=implied_i):
        if faulty and match.stop < faulty[0].stop:
            break
        meaning = _build(match, context)
        if meaning and not meaning.problem:
            return match, meaning
        if meaning and not faulty:
            faulty = match, meaning
    return faulty


def next_statement(passage: Passage, at: int, context: Context) -> tuple[Match, Meaning] | None:
    """The statement that would end free text here. Any text of its own is left unread, so that a
    run of such statements costs no more than their sum."""
    for match in matches_at(passage, at):
        if match.shape in proposals.BUILDERS or match.shape in _WITH_TEXT:
            return match, Meaning(match.stop)
        if meaning := _build(match, context):
            return match, meaning
    return None


def is_command(match: Match, meaning: Meaning) -> bool:
    asks = any(isinstance(action, Command | Query) for action in meaning.actions)
    return asks or match.shape in referee.BUILDERS or match.shape in people.MARKERS


def break_before_commands(passage: Passage, context: Context) -> None:
    """A line that starts with a command is no wrapped rest of the line above, however long."""
    lines = [
        at
        for at, token in enumerate(passage.tokens)
        if token.gap == Gap.WRAP and not token.opens and _starts_command(passage, at, context)
    ]
    passage.break_lines(lines)


def _starts_command(passage: Passage, at: int, context: Context) -> bool:
    token, before = passage.tokens[at], passage.tokens[at - 1].word
    capital = token.text[0].isupper() and token.word != "i"
    if not (capital or token.word == "act"):
        return False
    found = next_statement(passage, at, context)
    if found and found[0].shape in HOLDERS and (capital or found[0].has("BLOCK", "PERSON")):
        return True
    if not capital or before in cues("DANGLING") or before == ",":
        return False
    if passage.starts_line(at + 1):
        # A query is a whole line, which this one word is only now seen to be.
        found = next_statement(passage_of(token.text), 0, context)
    elif before == ":":
        return False
    if found or not context.background.from_referee:
        return found is not None and is_command(*found)
    instruction = instruction_at(passage, at, token.stop, one_sentence=True)
    return instruction is not None and instruction.sure


def ends_a_draft(passage: Passage, context: Context, at: int) -> bool:
    """Whether the sender's own business starts here, and so is no part of unbraced text."""
    token = passage.tokens[at]
    if token.kind not in ("word", "mark"):
        return False
    past = passage.past_bullet(at)
    if past > at and passage.tokens[past].word == "i":
        return ends_a_draft(passage, context, past)
    for match in matches_at(passage, at):
        if match.shape in proposals.BUILDERS or match.shape == "call_judgment":
            opens = match.first_person or match.shape == "label" or passage.starts_line(at)
            if opens or token.word in ("my", "here"):
                return True
        elif match.shape in _HEADINGS:
            return passage.starts_line(at)
        elif match.shape in _LAWLIKE:
            if match.shape == "act_for" or (
                context.background.from_referee
                and passage.starts_line(at)
                and (found := next_statement(passage, at, context))
                and is_command(*found)
            ):
                return True
        elif (match.first_person or match.shape != "transfer") and (
            match.shape == "judge" or _build(match, context)
        ):
            return True
    return context.dialect.has_orders and _starts_orders(passage, at, context.background)


def _starts_orders(passage: Passage, at: int, background: Background) -> bool:
    # These terms leave "An army in Moscow must hold" a rule.
    terms = Terms(background.knows_place, background.phrases)
    token, orders = passage.tokens[at], orders_at(passage, at, terms)
    if orders and any(not isinstance(order, UnknownOrder | Custom) for order in orders.actions):
        return True
    if token.gap < Gap.LINE:
        return False
    # A near miss is the sender's secret too, and so is a heading such as "France:".
    heading = token.stop == at + 2 and passage.tokens[at + 1].word == ":"
    if heading and token.stop < len(passage.tokens) and orders_at(passage, token.stop, terms):
        return True
    return orders is not None and token.stop - at < 12
