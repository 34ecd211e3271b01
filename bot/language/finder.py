"""Finds the statement that starts at a token, in each of the forms that one may take.

Nothing here says whether it is meant.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from bot.game.actions import Action, Decree, Propose, UnknownOrder
from bot.game.effects import Effect
from bot.game.notes import Refusal, note
from bot.game.rulebook.changes import Freeform
from bot.language.actions import openers, replies
from bot.language.actions.voting import rankings
from bot.language.actions.voting.vote_tables import table_row
from bot.language.actions.voting.votes import SHOUTED
from bot.language.context import Context, Meaning
from bot.language.orders import ahead, short_orders
from bot.language.orders.lines import UNIT_OPENERS, Terms, is_clear, order_under_unit, orders_at
from bot.language.parser.grammar import Match
from bot.language.parser.phrases import LONGEST_PHRASE, read_phrase
from bot.language.parser.quotes import ballot_line
from bot.language.parser.slots import may_end
from bot.language.parser.subjects import SubjectLine
from bot.language.proposals import proposals
from bot.language.proposals.instructions import instruction_at
from bot.language.statements import drafts_in, statement_at
from bot.language.text.passage import Passage
from bot.language.text.tokens import Gap
from bot.language.text.tone import Tone, tone
from bot.language.text.vocabulary import cues

# How far into a sentence of talk orders are looked for.
_FURTHEST = 30
_MOST_ENDS = 6


class Form(Enum):
    # A match of a grammar in statements.FAMILIES.
    CLAUSE = auto()
    # A row of a table, a ranking, a reply, or a wording of a plug-in or the game's rules.
    LINE = auto()
    ORDERS = auto()
    # "Change of plan: A Par - Pic".
    BURIED_ORDERS = auto()
    # A rule change or a block, with no opener.
    INSTRUCTION = auto()
    # A proposal under words that no grammar has, and one that the subject or a heading promised.
    ANNOUNCED = auto()
    PROMISED = auto()
    # No statement at all.
    TALK = auto()


@dataclass(frozen=True, slots=True)
class Statement:
    """It starts at `first`, after the words from `clause` that may change its sense.

    A receipt shows it as far as `shown`, which leaves out a proposal's text.
    """

    form: Form
    clause: int
    first: int
    meaning: Meaning
    match: Match | None = None
    implied_i: bool = False
    shown: int | None = None

    @property
    def shape(self) -> str:
        return self.match.shape if self.match else ""

    @property
    def first_person(self) -> bool:
        return self.match is not None and self.match.first_person


def whole_line(passage: Passage, first: int, context: Context) -> Statement | None:
    meaning = (
        replies.reply_at(passage, first, context)
        or table_row(passage, first, context)
        or rankings.answer(passage, first, context)
    )
    phrases, limit = context.background.phrases, passage.tokens[first].stop
    if not meaning and phrases:
        custom = read_phrase(passage.phrase(first, limit), phrases)
        if custom and not statement_at(passage, first, context):
            meaning = Meaning(limit, [custom])
    return Statement(Form.LINE, first, first, meaning) if meaning else None


def in_clause(
    passage: Passage, clause: int, at: int, context: Context, *, implied_i: bool, bare: bool
) -> Statement | None:
    """With `bare`, an instruction needs no opener."""
    token = passage.tokens[at]
    opening = at == clause or passage.starts_line(at)
    # Most lines of a submission are plain orders, and need no trying as anything else.
    names_unit = opening and token.text in UNIT_OPENERS
    orders = _orders(passage, at, context) if names_unit else None
    found = None
    if not (orders and is_clear(orders)):
        found = statement_at(passage, at, context, implied_i=implied_i)
    faulty = found and found[1].problem and found[0].shape not in ahead.SHAPES
    if opening and (not found or faulty or found[0].shape == "answer"):
        if not found and token.word == "move" and (decree := _instruction(passage, at, context)):
            return decree
        if orders := orders if names_unit else _orders(passage, at, context):
            buried = orders.problem and buried_orders(passage, at, orders.stop, context, ":")
            return buried or Statement(Form.ORDERS, clause, at, orders)
    if not found:
        instruction = _instruction(passage, at, context) if bare and at == clause else None
        return instruction or _extra_clause(passage, clause, at, context, implied_i=implied_i)
    match, meaning = found
    partial = meaning.problem or meaning.stop < token.stop
    # "I roll a die" is a player's action where a rule says so, whatever else it could be.
    extra = (partial or match.first_person) and extra_wording(passage, at, token.stop, context)
    if extra and (partial or extra.meaning.actions):
        return replace(extra, clause=clause)
    shown = match.stop if match.shape in proposals.OPENERS else None
    return Statement(Form.CLAUSE, clause, at, meaning, match, implied_i, shown)


def _extra_clause(
    passage: Passage, clause: int, at: int, context: Context, *, implied_i: bool
) -> Statement | None:
    """The longest extra wording from here to a place where a statement could end."""
    if not context.background.wordings:
        return None
    tokens, limit = passage.tokens, passage.tokens[at].stop
    ends = [end for end in range(at + 1, min(limit, at + _FURTHEST)) if may_end(tokens, end)]
    for end in [limit, *reversed(ends[:_MOST_ENDS])]:
        if extra := extra_wording(passage, at, end, context, "I " if implied_i else ""):
            return replace(extra, clause=clause)
    return None


def extra_wording(
    passage: Passage, first: int, stop: int, context: Context, subject: str = ""
) -> Statement | None:
    """One that the game's own rules define. `subject` is one that an earlier clause gave."""
    # Counted in tokens first, so that no clause of an endless sentence copies all the rest.
    if not context.background.wordings or stop - first > LONGEST_PHRASE:
        return None
    try:
        actions = _by_extra_wordings(
            subject + passage.phrase(passage.past_bullet(first), stop), context
        )
    except Refusal as refusal:
        return Statement(Form.LINE, first, first, Meaning(stop, problem=refusal.note))
    return Statement(Form.LINE, first, first, Meaning(stop, actions)) if actions else None


def _by_extra_wordings(text: str, context: Context) -> Sequence[Action]:
    text = text.lstrip("-*• ").rstrip(".!,; ")
    wordings = context.background.wordings if len(text) <= LONGEST_PHRASE else ()
    return next((actions for wording in wordings if (actions := wording(text))), ())


def _orders(passage: Passage, at: int, context: Context) -> Meaning | None:
    if not context.dialect.has_orders:
        return None
    background = context.background
    terms = Terms(background.knows_place, background.phrases, context.submitting)
    found = context.answering and order_under_unit(passage, at, context.quote.lines, terms)
    found = found or orders_at(passage, at, terms)
    if found and is_clear(found):
        return found
    if short := short_orders.read(passage, at, context):
        return short
    if found and found.problem:
        extra = extra_wording(passage, at, found.stop, context)
        problem = short_orders.fitted(found.problem, passage.tokens[at : found.stop], background)
        return extra.meaning if extra else replace(found, problem=problem)
    if not (found and background.wordings):
        return found
    actions: list[Action] = []
    try:
        for order in found.actions:
            known = isinstance(order, UnknownOrder) and _by_extra_wordings(order.text, context)
            actions += known or [order]
    except Refusal as refusal:
        return Meaning(found.stop, problem=refusal.note)
    return Meaning(found.stop, actions)


def buried_orders(
    passage: Passage, first: int, limit: int, context: Context, after: str = ":,"
) -> Statement | None:
    """After a few words and one of the marks in `after`, or after "I'd like"."""
    if not context.dialect.has_orders:
        return None
    words = passage.words(first, min(limit, first + _FURTHEST))
    places = range(1, len(words))
    marked = [at for at in places if words[at - 1] and words[at - 1] in after]
    wished = [
        at
        for at in places[1:]
        if words[at - 2] in ("i", "i'd") and words[at - 1] in cues("WISHING")
    ]
    for at in marked[:3] + wished:
        if (orders := _orders(passage, first + at, context)) and orders.actions:
            return Statement(Form.BURIED_ORDERS, first, first + at, orders)
    return None


def _instruction(passage: Passage, at: int, context: Context) -> Statement | None:
    token = passage.tokens[at]
    if token.kind in ("block", "title"):
        in_a_run = at > 0 and passage.tokens[at - 1].kind == token.kind == "title"
        meaning = _bare_proposal(passage, at, context) if token.opens and not in_a_run else None
    else:
        meaning = _bare_instruction(passage, at, context)
    return Statement(Form.INSTRUCTION, at, at, meaning) if meaning else None


def _bare_instruction(passage: Passage, at: int, context: Context) -> Meaning | None:
    token = passage.tokens[at]
    found = instruction_at(passage, at, token.stop, one_sentence=True)
    if found is None and token.word in ("in", "edit", "amend"):
        found = instruction_at(passage, at, len(passage.tokens))
    if found is None or not found.sure:
        return None
    if token.word == "edit":
        end = drafts_in(passage, context).unbraced_end(at)
        found = instruction_at(passage, at, end) if end > at else None
        if found is None:
            return None
    changes = tuple(change for change in found.changes if not isinstance(change, Freeform))
    effects = bool(changes) and all(isinstance(change, Effect) for change in changes)
    if effects or (token.word == "edit" and changes and len(changes) == len(found.changes)):
        return Meaning(found.stop, [Decree(changes)])
    return _bare_proposal(passage, at, context)


def _bare_proposal(passage: Passage, at: int, context: Context) -> Meaning | None:
    # With no opener, it may be the referee's, and so a command below it is no part of it.
    background = context.background
    as_referee = replace(context, background=replace(background, from_referee=True))
    body = drafts_in(passage, as_referee).read(at)
    if body.draft is None or not body.instructs:
        return None
    changes = tuple(change for change in body.draft.changes if not isinstance(change, Freeform))
    if background.from_referee and background.private and changes == body.draft.changes:
        return Meaning(body.stop, [Decree(changes)])
    # A titled block needs no opener if it is how a thread opens, or follows another proposal.
    after = passage.tokens[body.stop : body.stop + 200]
    tentative = any(token.word in cues("DRAFT") or token.word == "?" for token in after)
    expected = context.has_proposed or (context.fresh and at == 0 and not tentative)
    headed = body.marked or (at == 0 and passage.tokens[0].kind == "title")
    if context.dialect.by_submission or (expected and headed and body.draft.title):
        return Meaning(body.stop, [Propose(body.draft)])
    return Meaning(body.stop, problem=note("reading.bare_change"))


def announced_proposal(
    passage: Passage, first: int, limit: int, context: Context, *, offers: bool
) -> tuple[Statement | None, int]:
    """Instructions, after words that only loosely call them a proposal.

    Also says how far it searched in vain. With no `offers`, only a block is looked for.
    """
    tokens = passage.tokens
    block = limit - 1 if tokens[limit - 1].kind == "block" else limit
    if block <= first or block == len(tokens):
        return None, 0
    lead_in = tokens[first:block]
    subject = openers.offer_in(lead_in, context) if offers else None
    if subject is None and not (
        tokens[block].kind == "block" and openers.announces(lead_in, context)
    ):
        return None, 0
    name = openers.title_in(passage, first, block)
    body = drafts_in(passage, context).read(block, name)
    start = first + (subject or openers.subject_of(lead_in) or 0)
    if body.draft and body.instructs:
        action = proposals.from_subject("proposing", context.subject_title, body.draft)
        return Statement(Form.ANNOUNCED, first, start, Meaning(body.stop, [action]), shown=block), 0
    searched = 0 if body.marked else body.stop
    if subject is None or not name:
        return None, searched
    no_text = Meaning(block, problem=note("reading.no_text"))
    return Statement(Form.ANNOUNCED, first, start, no_text), searched


def promised_proposal(
    passage: Passage, first: int, context: Context, subject: SubjectLine | None
) -> Statement | None:
    """The `subject`, or else a heading such as "Here are two proposals:", is its opener."""
    token = passage.tokens[first]
    if token.kind == "word" and not instruction_at(passage, first, token.stop, one_sentence=True):
        has_block = any(each.kind == "block" for each in passage.tokens[first : token.stop])
        if tone(passage, first, token.stop) is Tone.TALK and not has_block:
            return None
    body = drafts_in(passage, context).read(first if subject else passage.past_bullet(first))
    if (not subject or subject.unsure) and not (body.marked or body.instructs):
        return None
    if body.problem:
        return Statement(Form.PROMISED, first, first, Meaning(body.stop, problem=body.problem))
    if body.draft is None:
        return None
    subject = subject or SubjectLine("proposing")
    action = proposals.from_subject(subject.verb or "", subject.name, body.draft)
    return Statement(Form.PROMISED, first, first, Meaning(body.stop, [action]))


def answer_on_ballot_line(passage: Passage, first: int, context: Context) -> Statement | int:
    """The vote at the end of a ballot line that has no quote marks, or else where the line ends."""
    tokens, limit = passage.tokens, passage.tokens[first].stop
    for at in range(first + 2, limit):
        token, before = tokens[at], tokens[at - 1].word
        if passage.starts_line(at) and ballot_line(passage.phrase(at, limit)):
            return at
        marked = before in (")", ":", "-", ">", "...") or token.gap >= Gap.WRAP
        if token.text in SHOUTED and (context.voting or not context.ballot.loose):
            marked = marked or passage.starts_line(at + 1)
        found = statement_at(passage, at, context) if marked else None
        if not found or found[0].shape not in ("answer", "vote_here"):
            continue
        match, meaning = found
        after_title = at > first + 3 and passage.starts_line(match.stop)
        if token.text.isupper() or before == ")" or after_title or token.gap >= Gap.WRAP:
            return Statement(Form.CLAUSE, at, at, meaning, match)
    return limit
