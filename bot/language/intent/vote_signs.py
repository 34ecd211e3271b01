"""The tests that rules.py makes of votes that have no "I vote" to vouch for them."""

from bot.game.actions import Rank
from bot.language.actions.voting.votes import is_formal, is_shouted, vote_word
from bot.language.finder import Form
from bot.language.intent.utterance import Utterance
from bot.language.parser.grammar import Match, grammar
from bot.language.parser.slots import may_end
from bot.language.text.tokens import Gap, Token
from bot.language.text.vocabulary import cues, is_owner

_HEDGES = frozenset({"think", "guess", "suppose", "going", "gonna"})


def _match(utterance: Utterance, shape: str) -> Match | None:
    statement = utterance.statement
    return statement.match if statement.shape == shape else None


def _opening(utterance: Utterance) -> Token:
    return next(token for token in utterance.tokens if token.kind != "mark")


def _tells_to_vote(utterance: Utterance, match: Match) -> bool:
    """ "Vote for 61!" Dipnomicy's players write their own votes so, but with no "!"."""
    context, said = utterance.context, match.words
    exclaims = utterance.passage.tokens[utterance.limit - 1].word == "!"
    if _opening(utterance).word not in ("vote", "votes") or context.voting or said[1] == ":":
        return False
    choice_first = vote_word(match) is utterance.passage.tokens[match.labels[0].first]
    return choice_first and (exclaims or not (context.dialect.by_submission or is_shouted(match)))


def is_canvassing(utterance: Utterance) -> bool:
    match = _match(utterance, "vote_line")
    if not match or is_shouted(match) or utterance.context.background.private:
        return False
    return _tells_to_vote(utterance, match)


def is_urging(utterance: Utterance) -> bool:
    """ "Please vote against 61" and "VOTE FOR 61!" may be the sender's own."""
    if not (match := _match(utterance, "vote_line")):
        return False
    said = match.words
    pleads = "please" in said[:3] and "vote" in said and not utterance.context.submitting
    return pleads or _tells_to_vote(utterance, match)


def is_opinion(utterance: Utterance) -> bool:
    """ "I'm against 61" and "Abstaining on 62" are votes only in a letter of votes or orders."""
    submitting = utterance.context.submitting
    if match := _match(utterance, "stance"):
        return not submitting or not _HEDGES.isdisjoint(match.words)
    line = _match(utterance, "vote_line")
    return line is not None and _opening(utterance).word == "abstaining" and not submitting


def is_planned(utterance: Utterance) -> bool:
    """The same goes for "I'll vote for 61"."""
    match = _match(utterance, "stance")
    if not match or not is_opinion(utterance):
        return False
    return "vote" in match.words or match.has("ABSTAINING")


def may_answer_a_question(utterance: Utterance) -> bool:
    """ "1. Yes" and "2. No" may answer numbered questions, and no ballot."""
    match, context = _match(utterance, "vote_line"), utterance.context
    if not match or is_formal(vote_word(match)):
        return False
    number = _opening(utterance).word
    enumerated = number.isdigit() and len(number) == 1 and match.words[1] in (".", ")")
    return enumerated and not (context.voting or context.ballot.is_sure)


def is_counted(utterance: Utterance) -> bool:
    """The subject announces a count, or a question asked for numbers."""
    match, context = _match(utterance, "vote_line"), utterance.context
    if not match:
        return False
    if context.reporting:
        return True
    loud = context.ballot.items or is_shouted(match) or is_formal(vote_word(match))
    replies = context.ballot.asks and not loud
    return replies and _opening(utterance).word.isdigit() and "," in match.words


def is_part_of_list(utterance: Utterance) -> bool:
    """ "I vote FOR 61, 6z, 63" and "FOR 61 and the lamp one" go on past what could be read."""
    match, stop = utterance.statement.match, utterance.stop
    if not match or not match.has("ID", "RANGE") or match.labels[-1].name not in ("ID", "RANGE"):
        return False
    passage = utterance.passage
    end = min(utterance.limit, passage.next_gap(stop - 1, Gap.WRAP, most=20))
    rest = [token.word for token in passage.tokens[match.said : end] if token.word not in ".!"]
    if match.shape not in ("vote", "vote_line") or len(rest) < 2 or rest[0] not in (",", "and"):
        return False
    items = [word for word in rest if word not in (",", "and")]
    if all(any(map(str.isdigit, word)) for word in items):
        return bool(items)
    described = items[0] == "the" or is_owner(items[0])
    return rest[0] == "and" and described and items[-1] in ("one", "proposal") and len(items) < 6


def is_split(utterance: Utterance) -> bool:
    """ "61: 3 x FOR, 3 x AGAINST" goes both ways."""
    match = _match(utterance, "vote_line")
    if not match or match.stop >= utterance.limit or utterance.passage.starts_line(match.stop):
        return False
    passage, at = utterance.passage, match.stop
    at += passage.tokens[at].word in (",", "and")
    end = min(utterance.limit, passage.next_gap(at, Gap.WRAP, most=20))
    if end < utterance.limit:
        return False  # The wrap may have come between a vote and its number.
    rest = grammar("votes").matches(passage, at, end)
    return any(each.shape == "answer" and each.stop == end and is_shouted(each) for each in rest)


def runs_on(utterance: Utterance) -> bool:
    """ "I vote for 61 to be repealed" is no vote for it, as "I vote FOR 61 to end this" is."""
    match = _match(utterance, "vote")
    if not match or match.stop >= utterance.limit or is_shouted(match):
        return False
    return not may_end(utterance.passage.tokens, match.stop)


def is_about_the_ballot(utterance: Utterance) -> bool:
    """ "No, that title is wrong" remarks on the line above."""
    match = _match(utterance, "answer")
    if not match or is_formal(vote_word(match)):
        return False
    rest = utterance.passage.tokens[match.stop : utterance.limit]
    return any(token.word in cues("OF_THE_BALLOT") for token in rest)


def may_name_holders(utterance: Utterance) -> bool:
    """Outside a letter of votes, "Oracle: Moth" more often says who holds the Post."""
    match, context = _match(utterance, "rank_heading"), utterance.context
    vote = utterance.actions[0]
    if not match or context.voting or not isinstance(vote, Rank):
        return False
    if match.has("BARE_POST"):
        return not context.submitting
    short = len(vote.ranking) == 1 or utterance.stop <= utterance.limit
    return short and match.has("COLON") and not context.ballot.post


def are_stray_names(utterance: Utterance) -> bool:
    """ "Quill > Moth" after talk of other things, or the sender's own name at the very end."""
    statement, context, passage = utterance.statement, utterance.context, utterance.passage
    if statement.form is not Form.LINE or not context.has_spoken:
        return False
    if not isinstance(utterance.actions[0], Rank):
        return False
    name = utterance.text.strip("-~ ").casefold()
    if utterance.stop == len(passage.tokens) and name in context.author.casefold():
        return True
    above = passage.phrase(max(0, statement.first - 60), statement.first)
    said = f"{context.subject} {above}".lower()
    electing = any(stem in said for stem in ("vot", "rank", "elect", "pref"))
    return len(above.split()) > 3 and not (electing or context.voting or context.ballot.post)
