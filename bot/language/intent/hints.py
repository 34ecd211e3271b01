"""Near misses: what is not an action, but looks meant as one."""

from functools import cache

from bot.game.actions import Vote, WrittenOrder
from bot.game.notes import Note, note
from bot.language.clauses import starts
from bot.language.context import Context
from bot.language.intent.framing import Stance
from bot.language.intent.signs import DONE_ONCE
from bot.language.intent.utterance import Utterance
from bot.language.intent.words_before import WordsBefore
from bot.language.orders.prose import sounds_like_orders
from bot.language.orders.short_orders import fitted
from bot.language.orders.words import cut
from bot.language.parser.grammar import Match, grammar
from bot.language.proposals.instructions import instruction_at
from bot.language.text.passage import Passage
from bot.language.text.tokens import FIRST_PERSON, Token
from bot.language.text.vocabulary import cues, slip_of

_LONGEST = 80
_VOTING = frozenset({"FOR", "against", "abstain", "vote", "favour", "favor", "yes", "nay", "aye"})
_NOTES = {
    "vote": note("reading.vote"),
    "ranking": note("reading.ranking"),
    "proxy": note("reading.proxy"),
    "intention": note("reading.intention"),
    "join": note("reading.join"),
    "forfeit": note("reading.forfeit"),
    "stand": note("reading.stand"),
    "resign": note("reading.resign"),
    "withdraw": note("reading.withdraw"),
    "revise": note("reading.revise"),
    "propose": note("reading.no_text"),
    "judgment": note("reading.judgment"),
    "deadline": note("reading.deadline"),
    "resolve": note("reading.which_turn"),
    "transfer": note("reading.transfer"),
    "command": note("reading.command"),
}


def near_miss(utterance: Utterance) -> Note | None:
    """What to tell the sender about a sentence, or the rest of one, that came to nothing."""
    if utterance.leads or utterance.stance is Stance.CITED:
        return None
    passage, context, said = utterance.passage, utterance.context, utterance.tokens
    first, limit = utterance.first, utterance.stop
    for start in starts(passage, first, limit):
        if start >= limit or not (hint := _hint_at(passage, start, limit)):
            continue
        before = WordsBefore(passage, first, start)
        asking = said[-1].word == "?" and hint.code != "reading.join"
        if not (asking or before.cites or before.breaks_off or before.subordinates):
            conditional = before.sets_condition or said[0].word in cues("CONDITION")
            return note("reading.conditional") if conditional else hint
    if context.answering and utterance.ends_sentence and _may_be_a_vote(said, context):
        return note("reading.vote")
    if context.dialect.has_posts and _may_be_a_ranking(said):
        return note("reading.ranking")
    if _speaks_of_a_vote(utterance):
        return note("reading.vote")
    return note("reading.in_passing") if _speaks_of_a_deed(said) or _lacks_verb(utterance) else None


def _lacks_verb(utterance: Utterance) -> bool:
    """The second half of "I give 5 coins to Moth and 3 to Quill"."""
    tokens, first = utterance.passage.tokens, utterance.first
    if not utterance.done or tokens[first].opens or tokens[first - 1].word != "and":
        return False
    return len(utterance.words) <= 8 and any(word.isdigit() for word in utterance.words[:2])


def has_actions_in_braces(utterance: Utterance) -> bool:
    """A block that no statement has taken, with what the sender does in it."""
    if utterance.stance is Stance.CITED:
        return False
    context = utterance.context
    blocks = [token for token in utterance.tokens if token.kind == "block"]
    for inside in map(utterance.passage.inside, blocks):
        sentences = (at for at, token in enumerate(inside.tokens[:200]) if token.opens)
        statements = (context.statement_at(inside, at, context) for at in sentences)
        if any(found and found[0].first_person for found in statements):
            return True
    return False


def is_said_already(utterance: Utterance) -> bool:
    if utterance.done.isdisjoint(DONE_ONCE.values()):
        return False
    hint = near_miss(utterance)
    return hint is not None and DONE_ONCE.get(hint.code) in utterance.done


def near_order(utterance: Utterance) -> Note | None:
    """A sentence that may hold orders in words that the grammar lacks."""
    background, said = utterance.context.background, utterance.tokens
    if not background.knows_place or utterance.leads or utterance.stance is Stance.CITED:
        return None
    if len(said) > _LONGEST or any(not token.word for token in said):
        return None
    words = cut(utterance.text, background.knows_place)
    if not sounds_like_orders(words, polite="please" in utterance.words):
        return None
    return fitted(note("orders.unreadable"), said, background)


def is_unknown_command(utterance: Utterance) -> bool:
    """The referee tells the bot to do something that it has no words for."""
    background = utterance.context.background
    if not (background.from_referee and background.private) or utterance.context.depth:
        return False
    verb = next(
        (word for word in utterance.words if word.isalpha() and word not in cues("FILLER")), ""
    )
    return verb in cues("IMPERATIVE", "COMMANDING")


@cache
def _deed_openers() -> frozenset[str]:
    return frozenset(phrase.split()[0] for phrase in cues("DEED_IN_PASSING"))


def _speaks_of_a_deed(said: list[Token]) -> bool:
    words = [token.word for token in said[:_LONGEST]]
    if "?" in words:
        return False
    for at, word in enumerate(words):
        if word in cues("CONDITION", "REPORTING", "SUPPOSING"):
            return False
        phrases = (" ".join(words[at : at + length]) for length in range(2, 6))
        if word in _deed_openers() and not cues("DEED_IN_PASSING").isdisjoint(phrases):
            return True
    return False


def _speaks_of_a_vote(utterance: Utterance) -> bool:
    """Among votes and orders, a proposal's number beside a word for a vote, or heading a line."""
    context, said = utterance.context, utterance.tokens
    among_moves = context.submitting or utterance.done & {Vote, WrittenOrder}
    if not (among_moves or context.background.private):
        return False
    labelled = said[0].word[:1] == "p" and said[0].word[1:].isdecimal()
    if labelled and len(said) <= 5 and said[-1].word != "?":
        return True
    if not context.submitting:
        return False
    words = [token.text if token.text == "FOR" else token.word for token in said[:_LONGEST]]
    if {"voted", "?", "not", "you", "would", "was", "were"} & set(words):
        return False
    for at, word in enumerate(words):
        before = words[at - 1] if at else ""
        numbered = word.removeprefix("p").isdecimal() and before not in ("rule", "turn", "nweek")
        near = set(words[max(0, at - 4) : at + 7])
        if numbered and near & _VOTING:
            return True
    return False


def runs_into_changes(utterance: Utterance) -> bool:
    """Talk that ends in a block of instructions: "How about this: {...}"."""
    passage, first, limit = utterance.passage, utterance.first, utterance.stop
    if utterance.leads or utterance.stance is Stance.CITED:
        return False
    last = passage.tokens[limit - 1]
    if last.kind != "block" or limit - 1 == first:
        return False
    inside = passage.inside(last)
    sentences = (at for at, token in enumerate(inside.tokens[:200]) if token.opens)
    return (
        any(instruction_at(inside, at, len(inside.tokens), one_sentence=True) for at in sentences)
        and not WordsBefore(passage, first, limit - 1).cites
        and not near_miss(utterance)
    )


def _may_be_a_ranking(said: list[Token]) -> bool:
    """Names with "<" or ">" between them."""
    return any(
        sign.text in ("<", ">", ">>") and one.text.istitle() and other.text.istitle()
        for one, sign, other in zip(said[:_LONGEST], said[1:], said[2:], strict=False)
    )


def _may_be_a_vote(said: list[Token], context: Context) -> bool:
    """Words right under a ballot line."""
    ballot = context.ballot
    if not (said and ballot.proposal and ballot.direct) or ballot.voted:
        return False
    if any(token.text in ("FOR", "AGAINST", "ABSTAIN") for token in said):
        return True
    if ballot.asks or said[-1].word == "?" or (ballot.loose and not context.voting):
        return False
    return len(said) <= 5 and any(token.word in ("yes", "no", "against") for token in said[-2:])


def _hint_at(passage: Passage, at: int, limit: int) -> Note | None:
    tokens = passage.tokens
    for match in grammar("hints").matches(passage, at, limit):
        if _is_convincing(match):
            return _NOTES[match.shape]
    if tokens[at].word != "i" or at + 1 >= limit:
        return None
    if meant := slip_of(tokens[at + 1].word, "NOTICED"):
        return note("reading.slip", written=tokens[at + 1].text, meant=meant)
    # "I repeal rule 5" is more than one player can do.
    found = instruction_at(passage, at + 1, limit, one_sentence=True)
    return note("reading.bare_change") if found and found.sure else None


def _is_convincing(match: Match) -> bool:
    tokens = match.passage.tokens
    if any(word in cues("UNREAL") for words in match.all("SOME") for word in words.lower().split()):
        return False
    if not match.has("SHOUT"):
        return True
    if tokens[match.first].word in FIRST_PERSON:
        return match["SHOUT"] != "for" or match.shape != "vote" or match.has("ID")
    # In "Proposal 61/2: FOR the win (Moth)" it starts a title.
    return match["SHOUT"].isupper() and "/" not in match["ID"]
