"""Makes a plain vote or an endorsement conditional, by the words of grammar/vote_conditions.lark.

The condition and any "otherwise" must be understood to their end. If they are not, the vote is
left as it was, and the judge asks about it as about any other "if".
"""

from dataclasses import replace

from bot.game.actions import Action, Vote
from bot.game.actions.ballots import ConditionalVote, Endorse, Endorsement, VoteCondition, VoteValue
from bot.language.actions.voting.votes import SHOUTED, choice_of, numbers_in
from bot.language.context import Builder, Context, Meaning
from bot.language.parser.grammar import Match, grammar
from bot.language.text.passage import Passage
from bot.language.text.qualifiers import WordsAfter
from bot.language.text.tokens import Gap
from bot.language.text.vocabulary import cues

# "I'll vote for 62 if 61 passes" is a plan, so the shape `stance` is not among these.
_SURE = ("vote", "vote_here", "endorse", "endorse_here")
CONDITIONAL_SHAPES = (*_SURE, "vote_line", "answer")


def with_condition(build: Builder) -> Builder:
    def built(match: Match, context: Context) -> Meaning | None:
        meaning = build(match, context)
        if not (meaning and meaning.actions and context.dialect.has_conditional_votes):
            return meaning
        for condition in _parts(match.passage, meaning.stop, "condition"):
            if whole := _completed(meaning, condition, condition.stop):
                return whole
        return meaning

    return built


def condition_first(match: Match, context: Context) -> Meaning | None:
    """ "If 61 passes, I vote FOR 62." """
    passage, tokens = match.passage, match.passage.tokens
    for condition in _parts(passage, match.first, "leading_condition"):
        at = condition.stop + (condition.stop < len(tokens) and tokens[condition.stop].word == ",")
        if at >= match.limit or tokens[at].word in cues("CONDITION"):
            continue
        if found := context.statement_at(passage, at, context):
            vote, meaning = found
            shouted = any(token.text in SHOUTED for token in tokens[at : vote.stop])
            if vote.shape in _SURE or (vote.shape == "answer" and shouted):
                return _completed(meaning, condition, meaning.stop)
    return None


def _parts(passage: Passage, at: int, shape: str) -> list[Match]:
    tokens = passage.tokens
    at += at < len(tokens) and tokens[at].word == "("
    if at >= len(tokens) or (shape == "condition" and tokens[at].opens):
        return []
    found = grammar("vote_conditions").matches(passage, at, tokens[at].stop)
    return [match for match in found if match.shape == shape]


def _completed(plain: Meaning, condition: Match, stop: int) -> Meaning | None:
    """`stop` is where the vote and its condition end, and an "otherwise" may begin."""
    passage = condition.passage
    votes = [action for action in plain.actions if isinstance(action, Vote | Endorse)]
    if not votes or len(votes) < len(plain.actions):
        return None
    otherwise: VoteValue | None = None
    for other in _parts(passage, stop, "otherwise"):
        same = numbers_in(other) in ([], [vote.proposal for vote in votes])
        fits = condition.has("UNLESS") or not other.has("IN_THAT_CASE")
        if same and fits and _is_over(passage, other.stop):
            otherwise, stop = choice_of(other) or Endorsement(other["OTHER"]), other.stop
            break
    else:
        if not _is_over(passage, stop) or _goes_on(passage, stop):
            return None
    if WordsAfter(passage, stop, passage.tokens[stop - 1].stop).takes_back:
        return None
    if condition.has("DOES") and not isinstance(votes[0], Vote):
        return None
    return replace(plain, stop=stop, actions=[_conditional(v, condition, otherwise) for v in votes])


def _is_over(passage: Passage, at: int) -> bool:
    tokens = passage.tokens
    if at >= len(tokens) or tokens[at].opens or tokens[at - 1].word == ";":
        return True
    word = tokens[at + (tokens[at].word == "," and at + 1 < len(tokens))].word
    return word in ("because", "since") or (
        tokens[at].gap >= Gap.WRAP and not tokens[at].text.islower()
    )


def _goes_on(passage: Passage, at: int) -> bool:
    """Whether the next sentence says what happens otherwise, in words that were not understood."""
    words = passage.words(at, at + 3)
    words = words[1:] if words[:1] in (["but"], ["and"], ["or"]) else words
    if words[:1] in (["if"], ["unless"]):
        # A new paragraph, or a whole conditional vote, is another matter.
        starts = _parts(passage, at, "leading_condition")
        rests = ({token.word for token in passage.tokens[m.stop : m.stop + 2]} for m in starts)
        return passage.tokens[at].gap < Gap.PARAGRAPH and not any("i" in rest for rest in rests)
    return words[:1] in (["otherwise"], ["else"], ["failing"])


def _conditional(vote: Vote | Endorse, match: Match, otherwise: VoteValue | None) -> Action:
    awaited = "abstain" if match.has("ABSTAINS") else choice_of(match)
    if match.has("DOES") and isinstance(vote, Vote):
        awaited = vote.vote
    condition = VoteCondition(
        proposal=next(iter(numbers_in(match) or ()), None),
        player=match.get("PERSON"),
        vote=awaited,
        negated=match.has("FAILS", "DOES_NOT_VOTE") != match.has("UNLESS"),
    )
    value = vote.vote if isinstance(vote, Vote) else Endorsement(vote.player)
    return ConditionalVote(vote.proposal, value, condition, otherwise, vote.excluding)
