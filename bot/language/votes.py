"""Turns the vote shapes of grammar/votes.lark into votes."""

from dataclasses import replace
from itertools import pairwise

from bot.game.actions import Choice, Vote
from bot.game.notes import Refusal, note
from bot.language import tallies
from bot.language.context import Context, Meaning
from bot.language.grammar import Match, grammar
from bot.language.limits import MAX_ACTIONS
from bot.language.tokens import Gap, Token
from bot.language.values import proposal_number, title
from bot.language.vocabulary import cues

_CHOICES: dict[str, Choice] = {
    "FOR": "for",
    "AGAINST": "against",
    "ABSTAIN": "abstain",
    "ABSTAINING": "abstain",
}
_SHOUTED = frozenset({"FOR", "AGAINST", "ABSTAIN", "PRESENT"})


def _choice(match: Match) -> Choice | None:
    return next((_CHOICES[label[0]] for label in match.labels if label[0] in _CHOICES), None)


def _word(match: Match) -> Token:
    return match.tokens(*_CHOICES, "ODD_VOTE")[0]


def _is_formal(word: Token) -> bool:
    """A word that is seldom anything but a vote, as "yes" and "no" often are."""
    return word.word in ("for", "against", "abstain", "abstention", "shelve") or word.text in (
        "PRESENT",
        "SUPPORT",
    )


def _proposals(match: Match) -> list[str] | None:
    found: list[str] = []
    through = False
    for label in match.labels:
        if label[0] == "LESS":
            left_out = _proposals(
                replace(match, labels=match.labels[match.labels.index(label) + 1 :])
            )
            return None if left_out is None else [each for each in found if each not in left_out]
        name, text = label[0], match.text(label)
        if name == "RANGE" or (name == "ID" and through):
            first, last = text.split("-") if name == "RANGE" else (found.pop(), text)
            low, high = int(proposal_number(first)), int(proposal_number(last))
            if high < low:
                return None
            if len(found) + high - low >= MAX_ACTIONS:
                raise Refusal("reading.too_many", limit=MAX_ACTIONS)
            found += map(str, range(low, high + 1))
        elif name == "ID":
            found.append(proposal_number(text))
        elif name in ("LABEL", "PROPER"):
            found.append(title(text))
        through = name == "THROUGH"
    return found


def _votes(match: Match, proposals: list[str] | None) -> Meaning:
    choice = _choice(match)
    if choice is None:
        return Meaning(match.stop, problem=note("reading.odd_vote", word=match["ODD_VOTE"]))
    if proposals is None:
        return Meaning(match.stop, problem=note("reading.vote"))
    tokens = match.passage.tokens
    limit = tokens[match.first].stop
    if any(token.word == "respectively" for token in tokens[match.said : limit][:12]):
        return Meaning(limit, problem=note("reading.positional"))
    if not match.has("ALL", "OTHERS"):
        return Meaning(match.stop, [Vote(proposal, choice) for proposal in proposals])
    rest = [token.word for token in tokens[match.said : match.said + 3] if not token.opens]
    if {"but", "except", "which", "save"} & set(rest[:2]) and not _goes_on_voting(match):
        return Meaning(tokens[match.first].stop, problem=note("reading.vote"))
    return Meaning(match.stop, [Vote("all", choice, tuple(proposals))])


def _goes_on_voting(match: Match) -> bool:
    tokens = match.passage.tokens
    rest = tokens[match.said : min(match.said + 6, tokens[match.first].stop)]
    return any(token.text in _SHOUTED or token.word in ("against", "vote") for token in rest)


def vote(match: Match, context: Context) -> Meaning | None:
    word = _word(match)
    # "I vote for Moth" is more likely about an election.
    if (
        match.has("PROPER")
        and not match.passage.tokens[match.labels[-1][1] - 1].word.startswith("prop")
        and (word.text == "for" or match["PROPER"] in context.ballot.candidates)
    ):
        return None
    context.voting = True
    return _votes(match, _proposals(match))


def vote_line(match: Match, context: Context) -> Meaning | None:
    """With no "I vote" to vouch for it, a line must look like nothing else."""
    tokens, word = match.passage.tokens, _word(match)
    opening = next(token for token in tokens[match.first : match.stop] if token.kind != "mark")
    if counted := _count_end(match, context):
        return Meaning(counted)
    if _is_multiple(match):
        return None
    if match.has("NAMED") and word.text not in _SHOUTED:
        return None
    alone = _stands_alone(match)
    emphatic = word.text.isupper() and len(word.text) > 1
    # "Vote for 61!" is canvassing.
    if (
        opening.word in ("vote", "votes")
        and context.kind == "nomic"
        and not context.voting
        and tokens[match.first + 1].word != ":"
        and match.labels[0][0] in _CHOICES
        and (not emphatic or tokens[match.stop - 1].word == "!")
    ):
        return Meaning(match.stop, problem=note("reading.vote")) if emphatic else None
    if opening is word:
        following = tokens[min(match.labels[0][2], len(tokens) - 1)].word
        if following == "," or not (_is_formal(word) or following in ("on", "to", ":", "for")):
            return None
        continues = context.voting and not tokens[match.first].opens
        if not (emphatic or alone or continues or following == "on"):
            return None
    elif opening.word.isdigit() and not (emphatic and _is_formal(word)):
        if not context.voting and tallies.is_bare_count(match.passage, match.first):
            return Meaning(tokens[match.first].stop)
        enumerated = tokens[match.first + 1].word in (".", ")") and len(opening.word) == 1
        if enumerated and not (context.voting or _has_ballot(context) or _is_formal(word)):
            # These may be answers to numbered questions.
            return Meaning(match.stop, problem=note("reading.vote")) if alone else None
        if word.word == "for" and not alone and tokens[match.stop].word not in ",;(-":
            return None
    elif (
        match.has("LABEL", "ALL", "OTHERS")
        and not (emphatic or (_is_formal(word) and alone))
        and not context.voting
    ):
        return None
    if match.has("ID") and not alone and not emphatic and _is_ballot_line(match):
        return None
    replies = context.ballot.asks and not (context.ballot.items or emphatic or _is_formal(word))
    if context.reporting or (replies and opening.word.isdigit() and "," in _words(match)):
        return Meaning(match.stop, problem=note("reading.doubtful"))
    return _votes(match, _proposals(match))


def vote_column(match: Match, context: Context) -> Meaning | None:
    """ "FOR:", and a proposal on each line below."""
    passage, tokens, at = match.passage, match.passage.tokens, match.stop
    proposals: list[str] = []
    while at < len(tokens) and not (proposals and tokens[at].gap == Gap.PARAGRAPH):
        end = passage.next_gap(at, Gap.WRAP, most=40)
        found = (m for m in grammar("sequels").matches(passage, at, end) if m.shape == "numbers")
        line = next(found, None)
        if line is None or not passage.starts_line(at):
            break
        if any(t.text in _SHOUTED or t.word in cues("CONDITION") for t in tokens[at:end]):
            break
        if any(t.word in cues("VOTE_WORD") for t in tokens[line.said : end][:2]):
            break
        proposals += map(proposal_number, line.all("ID"))
        at = end
    if not proposals or context.reporting:
        return None
    return replace(_votes(match, proposals), stop=at)


def _words(match: Match) -> list[str]:
    return [token.word for token in match.passage.tokens[match.first : match.said]]


def _has_ballot(context: Context) -> bool:
    return context.ballot.items > 0 and not context.ballot.faint


def _count_end(match: Match, context: Context) -> int:
    """Where a count of votes that starts here ends; 0 if this is none."""
    passage, first = match.passage, match.first
    under_item = context.answering and (context.pasted or match.shape == "answer")
    return tallies.count_end(passage, first) or (
        tallies.roll_call_end(passage, first) if under_item else 0
    )


def _is_multiple(match: Match) -> bool:
    """The number in "FOR*3" is no proposal's."""
    tokens = match.passage.tokens[match.first : match.said]
    return any(
        star.word == "*" and star.gap == after.gap < Gap.WRAP and after.kind == "word"
        for star, after in pairwise(tokens[1:])
    )


def _is_ballot_line(match: Match) -> bool:
    """ "Proposal 61/2: No, really (Quill)" is a title that begins like a vote."""
    tokens = match.passage.tokens
    end = match.passage.next_gap(match.first, Gap.WRAP, most=40)
    by_author = tokens[end - 1].word == ")" and not tokens[end - 2].text.islower()
    rest = [token for token in tokens[match.said : end] if token.kind == "word"]
    titled = bool(rest) and tokens[end - 1].kind == "word" and tokens[match.said].word == ","
    titled = titled and all(t.text.istitle() and t.word != "i" for t in rest)
    return titled or ("/" in match["ID"] and by_author)


def _stands_alone(match: Match) -> bool:
    """Whether it fills its sentence, or shares it only with other votes."""
    tokens, at = match.passage.tokens, match.stop
    limit = tokens[match.first].stop
    while at < limit and tokens[at].word in (",", ";", "and", "but"):
        at += 1
    if at >= limit or (tokens[at].gap >= Gap.WRAP and at == match.stop):
        return True
    return any(m.shape == "vote_line" for m in grammar("votes").matches(match.passage, at, limit))


def vote_here(match: Match, context: Context) -> Meaning | None:
    ballot = context.ballot
    listed = None if ballot.faint and not context.voting else ballot.proposal
    proposal = listed or ballot.mentioned or context.thread_number
    if proposal is None or _is_ambiguous(context):
        return Meaning(match.stop, problem=note("reading.which_proposal"))
    if others := _further_answers(match):
        return Meaning(others, problem=note("reading.positional"))
    return _votes(match, [proposal])


def answer(match: Match, context: Context) -> Meaning | None:
    """A bare vote word, which counts only right under a ballot line."""
    word, tokens = _word(match), match.passage.tokens
    emphatic = word.text.isupper() and _is_formal(word)
    ballot = context.ballot
    limit = tokens[match.first].stop
    if context.answering and ballot.proposal and (counted := _count_end(match, context)):
        return Meaning(counted)
    # A shouted vote may come after the reasons for it.
    concludes = emphatic and context.unanswered and ballot.direct and match.stop == limit
    if (
        not (context.answering or concludes)
        or not ballot.proposal
        or not _may_answer(word, context)
    ):
        lost = emphatic and tokens[match.first].opens and not ballot.voted
        if lost and (match.stop == limit or _further_answers(match)):
            stop = _further_answers(match) or match.stop
            return Meaning(stop, problem=note("reading.which_proposal"))
        return None
    if ballot.voted and not (context.kind == "dipnomicy" and _is_formal(word) and ballot.direct):
        return Meaning(match.stop, problem=note("reading.which_proposal")) if emphatic else None
    if others := _further_answers(match):
        return Meaning(others, problem=note("reading.positional"))
    rest = tokens[match.stop : limit]
    if any(token.word == "vote" for token in rest[:4]) and not _is_formal(word):
        return None
    if any(t.text in _SHOUTED and t.word != word.word for t in rest[:4]) and not emphatic:
        return Meaning(limit, problem=note("reading.vote"))
    if ballot.asks and not _is_formal(word) and match.stop < limit:
        return None
    direct = ballot.direct and (context.voting or not ballot.asks)
    if _is_ambiguous(context) or context.reporting or not (direct or _is_formal(word)):
        unsure = _is_formal(word) or match.stop == limit
        return Meaning(match.stop, problem=note("reading.which_proposal")) if unsure else None
    return _votes(match, [ballot.proposal])


def _may_answer(word: Token, context: Context) -> bool:
    """A numbered line is a ballot line only if the subject or the answer shows it to be."""
    ballot = context.ballot
    if ballot.faint:
        return context.voting and _is_formal(word)
    return not ballot.loose or context.voting or _is_formal(word)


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
        if another.stop < limit and not _is_formal(_word(another)) and tokens[at].opens:
            break
        at = another.stop
        if end or _choice(another) != _choice(match) or _is_formal(_word(another)):
            end = at
    return end
