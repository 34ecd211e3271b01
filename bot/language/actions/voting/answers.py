"""Votes that give no number, and take it from the quote or the words before them."""

import re

from bot.game.notes import note
from bot.language.actions.voting.votes import (
    SHOUTED,
    cast,
    choice_of,
    count_end,
    is_formal,
    vote_word,
)
from bot.language.context import Builder, Context, Meaning
from bot.language.parser.grammar import Match, grammar
from bot.language.parser.values import proposal_number
from bot.language.text.tokens import Token

_RELATIVE = re.compile(r"(?<!rule )(?<![-./])\b(p?\d{1,9}) (?:, )?(?:on )?which$")
_NAMED = re.compile(r"^(?:i approve of |i like )?(?:proposal |prop |p)(\d{1,9})\b")


def _in_quote_or_subject(context: Context) -> str | None:
    ballot = context.ballot
    revoting = ballot.voted or (context.answering and _quotes_a_vote(context))
    listed = None if ballot.faint and not (context.voting or revoting) else ballot.proposal
    return listed or ballot.mentioned or context.thread_number


def quoted_proposal(context: Context) -> str | None:
    """The one proposal that words with no number can be about."""
    return None if _is_ambiguous(context) else _in_quote_or_subject(context)


def vote_here(match: Match, context: Context) -> Meaning | None:
    proposal = _in_quote_or_subject(context)
    if spoken_of := _antecedent(match):
        plain = (
            proposal in (None, spoken_of) or match.passage.tokens[match.first - 1].word == "which"
        )
        return cast(match, [spoken_of]) if plain else _which(match)
    if proposal is None or _is_ambiguous(context):
        return _which(match)
    if others := _further_answers(match):
        return Meaning(others, problem=note("reading.positional"))
    return cast(match, [proposal])


def _quotes_a_vote(context: Context) -> bool:
    return any(line.text.split(",")[0] in SHOUTED for line in context.quote.lines[-3:])


def _which(match: Match) -> Meaning:
    return Meaning(match.stop, problem=note("reading.which_proposal"))


def _antecedent(match: Match) -> str | None:
    """The "it" of "Proposal 61 is lovely, so I vote for it", or the "which" of "61, which"."""
    tokens, start = match.passage.tokens, match.passage.sentence_start(match.first, 40)
    before = " ".join(token.word for token in tokens[start : match.first])
    if found := _RELATIVE.search(before):
        return proposal_number(found[1])
    numbers = [token.word for token in tokens[start : match.first] if token.word[-1:].isdigit()]
    named = _NAMED.search(before)
    if named and len(numbers) == 1 and tokens[match.said - 1].word == "it":
        return proposal_number(named[1])
    return None


def answer(match: Match, context: Context) -> Meaning | None:
    """A bare vote word, which counts only right under a ballot line."""
    word, tokens = vote_word(match), match.passage.tokens
    emphatic = word.text.isupper() and is_formal(word)
    ballot = context.ballot
    limit = match.limit
    if context.answering and ballot.proposal and (counted := count_end(match, context)):
        return Meaning(counted, tally=True)
    # A shouted vote may come after the reasons for it.
    concludes = emphatic and context.unanswered and ballot.direct and match.stop == limit
    if (
        not (context.answering or concludes)
        or not ballot.proposal
        or not _may_answer(word, context)
    ):
        alone = match.first == 0 and match.stop == limit and not _further_answers(match)
        if emphatic and alone and context.thread_number and not context.reporting:
            return cast(match, [context.thread_number])
        lost = emphatic and tokens[match.first].opens and not ballot.voted
        if lost and (match.stop == limit or _further_answers(match)):
            stop = _further_answers(match) or match.stop
            return Meaning(stop, problem=note("reading.which_proposal"))
        return None
    on_the_form = context.dialect.by_submission and is_formal(word) and ballot.direct
    if ballot.voted and not on_the_form:
        return _which(match) if emphatic else None
    if others := _further_answers(match):
        return Meaning(others, problem=note("reading.positional"))
    rest = tokens[match.stop : limit]
    if any(token.word == "vote" for token in rest[:4]) and not is_formal(word):
        return None
    if any(t.text in SHOUTED and t.word != word.word for t in rest[:4]) and not emphatic:
        return Meaning(limit, problem=note("reading.vote"))
    if rest and rest[0].kind == "word" and rest[-1].word == "?" and not emphatic:
        return None
    if ballot.asks and not is_formal(word) and match.stop < limit:
        return None
    direct = ballot.direct and (context.voting or not ballot.asks)
    if _is_ambiguous(context) or context.reporting or not (direct or is_formal(word)):
        unsure = is_formal(word) or match.stop == limit
        return _which(match) if unsure else None
    return cast(match, [ballot.proposal])


def _may_answer(word: Token, context: Context) -> bool:
    """A numbered line is a ballot line only if the subject or the answer shows it to be."""
    ballot = context.ballot
    if ballot.faint:
        shouted = word.text in SHOUTED or word.word in ("aye", "nay")
        return shouted or (context.voting and is_formal(word))
    return not ballot.loose or context.voting or is_formal(word)


def _is_ambiguous(context: Context) -> bool:
    """One answer at the foot of several ballot lines may be meant for them all."""
    ballot = context.ballot
    if ballot.items < 2:
        return False
    return not ballot.direct or (ballot.crowded and not context.more_quotes)


def _further_answers(match: Match) -> int:
    """Where a run such as "AGAINST, FOR" ends; 0 if this answer is the only one."""
    passage, at, end = match.passage, match.stop, 0
    tokens = passage.tokens
    while at < len(tokens):
        if tokens[at].word in (",", ";", "/", "and"):
            at += 1
            continue
        limit = tokens[at].stop
        found = grammar("votes").matches(passage, at, limit)
        another = next(found, None)
        if another is None or another.shape != "answer":
            break
        if another.stop < limit and tokens[another.stop].word not in (",", ";", "and"):
            break
        if another.stop < limit and not is_formal(vote_word(another)) and tokens[at].opens:
            break
        at = another.stop
        if end or choice_of(another) != choice_of(match) or is_formal(vote_word(another)):
            end = at
    return end


BUILDERS: dict[str, Builder] = {"vote_here": vote_here, "answer": answer}
