"""Turns the vote shapes of grammar/votes.lark into votes."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from bot.game.actions import Action, Choice, Vote
from bot.game.notes import Refusal, note
from bot.language.actions.voting import tallies
from bot.language.context import Builder, Context, Meaning
from bot.language.limits import MAX_ACTIONS
from bot.language.parser.grammar import Match, grammar
from bot.language.parser.values import proposal_number, title
from bot.language.text.tokens import Gap, Token
from bot.language.text.vocabulary import cues

_CHOICES: dict[str, Choice] = {
    "FOR": "for",
    "AGAINST": "against",
    "ABSTAIN": "abstain",
    "ABSTAINING": "abstain",
    "MY_VOTE": "for",
}
SHOUTED = frozenset({"FOR", "AGAINST", "ABSTAIN", "PRESENT"})


def choice_of(match: Match) -> Choice | None:
    return next((_CHOICES[label.name] for label in match.labels if label.name in _CHOICES), None)


def vote_word(match: Match) -> Token:
    return match.tokens(*_CHOICES, "ODD_VOTE")[0]


def is_formal(word: Token) -> bool:
    """A word that is seldom anything but a vote, as "yes" and "no" often are."""
    formal = word.word in ("for", "against", "abstain", "abstention", "shelve")
    return formal or word.text in ("PRESENT", "SUPPORT")


def is_shouted(match: Match) -> bool:
    word = vote_word(match)
    return word.text.isupper() and len(word.text) > 1


def numbers_in(match: Match) -> list[str] | None:
    found: list[str] = []
    through = False
    for index, label in enumerate(match.labels):
        if label.name == "LESS":
            left_out = numbers_in(replace(match, labels=match.labels[index + 1 :]))
            return None if left_out is None else [each for each in found if each not in left_out]
        name, text = label.name, match.text(label)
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
        elif name in ("LABEL", "PROPER", "KNOWN_TITLE"):
            found.append(title(text))
        through = name == "THROUGH"
    return found


def cast(match: Match, proposals: list[str] | None, earlier: tuple[str, ...] = ()) -> Meaning:
    choice = choice_of(match)
    if choice is None:
        return Meaning(match.stop, problem=note("reading.odd_vote", word=match["ODD_VOTE"]))
    return on_each(match, proposals, earlier, lambda on, less: Vote(on, choice, less))


def on_each(
    match: Match,
    proposals: list[str] | None,
    earlier: tuple[str, ...],
    action: Callable[[str, tuple[str, ...]], Action],
) -> Meaning:
    """`action` is given a proposal, or "all" and those left out of it.

    "The rest" leaves out what the letter has voted on `earlier`.
    """
    if proposals is None or proposals == ["Proposal"]:
        return Meaning(match.stop, problem=note("reading.vote"))
    tokens = match.passage.tokens
    limit = match.limit
    if any(token.word == "respectively" for token in tokens[match.said : limit][:12]):
        return Meaning(limit, problem=note("reading.positional"))
    if not match.has("ALL", "OTHERS"):
        return Meaning(match.stop, [action(proposal, ()) for proposal in proposals])
    rest = [token.word for token in tokens[match.said : match.said + 3] if not token.opens]
    if {"but", "except", "which", "save"} & set(rest[:2]) and not _goes_on_voting(match):
        return Meaning(match.limit, problem=note("reading.vote"))
    return Meaning(match.stop, [action("all", (*proposals, *earlier * match.has("OTHERS")))])


def _goes_on_voting(match: Match) -> bool:
    tokens = match.passage.tokens
    rest = tokens[match.said : min(match.said + 6, match.limit)]
    return any(token.text in SHOUTED or token.word in ("against", "vote") for token in rest)


def _steals_a_choice(match: Match) -> bool:
    """ "FOR 58, AGAINST 60" does not begin with a vote against 58."""
    tokens = match.passage.tokens
    first = next((label.first for label in match.labels if label.name in ("ID", "RANGE")), 0)
    if match.labels[-1].name not in _CHOICES or not first:
        return False
    before = [token for token in tokens[match.first : first] if token.word == "for"]
    after = [t for t in tokens[match.said : match.said + 2] if t.gap < Gap.LINE and t.word != "on"]
    numbered = bool(after) and (after[0].word[-1:].isdigit() or after[0].word.startswith("prop"))
    return bool(before) and (numbered or before[-1].text == "FOR")


def _starts_with_bullet(match: Match) -> bool:
    """The 1 of "1. I vote FOR 61" is no proposal, though that of "1. FOR 2. AGAINST" is."""
    passage, tokens, at = match.passage, match.passage.tokens, match.first + 2
    if at >= match.stop or not tokens[at - 2].word.isdigit() or len(tokens[at - 2].word) > 2:
        return False
    if tokens[at - 1].word not in (".", ")", ":", "-") or at + 1 == len(tokens):
        return False
    if tokens[at - 1].word in (".", ")") and len(match.all("ID")) > 1:
        return True
    line_end = passage.next_gap(at, Gap.WRAP, most=40)
    for rest in grammar("votes").matches(passage, at, tokens[at].stop):
        if rest.shape not in ("vote", "vote_line") or tokens[at + 1].word == ",":
            continue
        if tokens[at].word == "for" and rest.labels[0].name not in _CHOICES:
            continue
        following = [t.word for t in tokens[rest.said : line_end][:2] if t.kind == "word"]
        takes_next = rest.labels[0].name in _CHOICES and not rest.first_person
        if not takes_next or (rest.said <= line_end and not cues("VOTE_WORD") & {*following[:1]}):
            return True
    return False


def stance(match: Match, context: Context) -> Meaning | None:
    word, said = vote_word(match), match.words
    if said[:1] == ["i"] and said[1:2] in (["for"], ["against"], ["no"], ["yes"]):
        return None
    if word.word in ("y", "n", "present") or match.has("PROPER", "ODD_VOTE"):
        return None
    # "61 is for the birds" and "P3 is no good" go on.
    if not match.first_person and not _stands_alone(match, also="stance"):
        return None
    return cast(match, numbers_in(match), context.voted_on)


def vote(match: Match, context: Context) -> Meaning | None:
    word = vote_word(match)
    if _steals_a_choice(match):
        return None
    # "I vote for Moth" is more likely about an election.
    if (
        match.has("PROPER")
        and not match.passage.tokens[match.labels[-1].first - 1].word.startswith("prop")
        and (word.text == "for" or match["PROPER"] in context.ballot.candidates)
    ):
        return None
    return cast(match, numbers_in(match), context.voted_on)


def vote_line(match: Match, context: Context) -> Meaning | None:
    """With no "I vote" to vouch for it, a line must look like nothing else."""
    tokens, word = match.passage.tokens, vote_word(match)
    opening = next(token for token in tokens[match.first : match.stop] if token.kind != "mark")
    if counted := count_end(match, context):
        return Meaning(counted, tally=True)
    if _is_multiple(match) or _steals_a_choice(match) or _starts_with_bullet(match):
        return None
    if _names_voters(match):
        end = match.passage.next_gap(match.first, Gap.PARAGRAPH, most=80)
        end = next((at for at in range(match.first, end) if not tokens[at].word), end)
        return Meaning(end, problem=note("reading.doubtful"))
    if match.has("BOTH_QUOTED"):
        ballot = context.ballot
        both = context.answering and ballot.direct and not ballot.voted and is_formal(word)
        return cast(match, [*ballot.listed]) if both and len(ballot.listed) == 2 else None
    if match.has("NAMED") and word.text not in SHOUTED:
        return None
    alone = _stands_alone(match)
    ending = tokens[match.limit - 1].word
    if ending == "?" and not alone and tokens[match.stop].kind == "word":
        return None
    emphatic = is_shouted(match)
    if opening is word:
        following = tokens[min(match.labels[0].stop, len(tokens) - 1)].word
        continues = context.voting and not tokens[match.first].opens
        continues = continues or (context.has_voted and match.passage.starts_line(match.first))
        verb = word.word == "oppose" and context.has_voted
        linked = following in ("on", "to", ":", "for")
        if following == "," or not (is_formal(word) or verb or linked):
            return None
        if not (emphatic or alone or continues or following == "on"):
            return None
    elif opening.word.isdigit() and not (emphatic and is_formal(word)):
        if not context.voting and tallies.is_bare_count(match.passage, match.first):
            return Meaning(match.limit, tally=True)
        enumerated = tokens[match.first + 1].word in (".", ")") and len(opening.word) == 1
        if enumerated and not (
            alone or context.voting or context.ballot.is_sure or is_formal(word)
        ):
            return None
        if word.word == "for" and not alone and tokens[match.stop].word not in ",;(-":
            return None
    elif (
        match.has("LABEL", "ALL", "OTHERS")
        and not (emphatic or (is_formal(word) and alone))
        and not (context.voting or context.submitting)
    ):
        return None
    if match.has("ID") and not alone and not emphatic and _is_ballot_line(match):
        return None
    return cast(match, numbers_in(match), context.voted_on)


def vote_column(match: Match, context: Context) -> Meaning | None:
    """ "FOR:", and a proposal on each line below."""
    passage, tokens, at = match.passage, match.passage.tokens, match.stop
    proposals: list[str] = []
    while at < len(tokens) and not (proposals and tokens[at].gap == Gap.PARAGRAPH):
        end = passage.next_gap(at, Gap.WRAP, most=40)
        line = grammar("follow_ups").longest("numbers", passage, at, end)
        if line is None or not passage.starts_line(at):
            break
        if any(t.text in SHOUTED or t.word in cues("CONDITION") for t in tokens[at:end]):
            break
        if any(t.word in cues("VOTE_WORD") for t in tokens[line.said : end][:2]):
            break
        proposals += map(proposal_number, line.all("ID"))
        at = end
    if not proposals or context.reporting:
        return None
    return replace(cast(match, proposals), stop=at)


def count_end(match: Match, context: Context) -> int:
    """Where a count of votes that starts here ends; 0 if this is none."""
    passage, first = match.passage, match.first
    under_item = context.answering and (context.quote.pasted or match.shape == "answer")
    return tallies.count_end(passage, first) or (
        tallies.roll_call_end(passage, first) if under_item else 0
    )


def _names_voters(match: Match) -> bool:
    """ "FOR 61: Quill, Moth" says who has voted."""
    tokens = match.passage.tokens
    end = min(match.passage.next_gap(match.first, Gap.WRAP, most=40), match.limit)
    rest = tokens[match.said : end]
    lists = len(rest) >= 4 and (rest[0].word, rest[2].word) == (":", ",")
    if match.labels[0].name not in _CHOICES or not lists:
        return False
    return all(token.word in (",", "and") or token.text.istitle() for token in rest[1:])


def _is_multiple(match: Match) -> bool:
    """The number in "FOR*3" is no proposal's."""
    tokens = match.passage.tokens[match.first : match.said]
    return any(
        star.word == "*" and star.gap == after.gap < Gap.WRAP and after.word.isdigit()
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


def _stands_alone(match: Match, also: str = "") -> bool:
    """Whether it fills its sentence, or shares it only with other votes."""
    tokens, at = match.passage.tokens, match.stop
    limit = match.limit
    while at < limit and tokens[at].word in (",", ";", "/", "and", "but"):
        at += 1
    if at >= limit or (tokens[at].gap >= Gap.WRAP and at == match.stop):
        return True
    following = grammar("votes").matches(match.passage, at, limit)
    return any(each.shape in ("vote_line", also) for each in following)


BUILDERS: dict[str, Builder] = {
    "vote": vote,
    "stance": stance,
    "vote_line": vote_line,
    "vote_column": vote_column,
}
