"""Builds the lines that label a submission or lead to its statements."""

from bot.game.notes import note
from bot.language.actions.voting import rankings
from bot.language.context import Builder, Context, Meaning
from bot.language.orders.lines import Terms, orders_at
from bot.language.parser.grammar import Match
from bot.language.parser.values import phase_of
from bot.language.text.passage import Passage
from bot.language.text.tokens import Gap
from bot.language.text.vocabulary import cues


def _starts_business(passage: Passage, at: int, context: Context) -> bool:
    if passage.tokens[at].kind not in ("word", "mark"):
        return False
    found = context.statement_at(passage, at, context)
    if found and found[0].shape != "answer":
        return True
    terms = Terms(context.background.knows_place, context.background.phrases)
    return context.dialect.has_orders and orders_at(passage, at, terms) is not None


def _vote_heading(match: Match, context: Context) -> Meaning:
    passage, at = match.passage, match.said
    if at < len(passage.tokens) and not _starts_business(passage, at, context):
        return rankings.listed_below(passage, at, context, None) or Meaning(at)
    return Meaning(at)


def _turn(match: Match, context: Context) -> Meaning | None:
    passage, tokens, at = match.passage, match.passage.tokens, match.stop
    if not tokens[match.first].opens:
        return None
    if match.labels[0].name == "PROPER" and match["PROPER"].lower() in cues("NOT_A_COUNTRY"):
        return None
    if at < match.limit and tokens[match.first].word in ("turn", "for"):
        starts = {at, at + (tokens[at].kind == "mark")}
        if not any(i >= len(tokens) or _starts_business(passage, i, context) for i in starts):
            return None
    return Meaning(at, turn=int(match["NUMBER"]), phase=phase_of(match))


def _game(match: Match, _: Context) -> Meaning:
    first = match.labels[0].first
    stop = match.passage.next_gap(first, Gap.WRAP, most=match.stop - first)
    return Meaning(stop, game=match.passage.phrase(first, stop).rstrip("."))


def _enclosure(match: Match, context: Context) -> Meaning:
    inner = context.read_inner(match.passage.inside(match.tokens("BLOCK")[0]), context)
    if not (inner.actions or inner.problem):
        return Meaning(match.stop, problem=note("reading.doubtful"))
    return Meaning(match.stop, inner.actions, inner.problem)


BUILDERS: dict[str, Builder] = {
    "vote_heading": _vote_heading,
    "orders_heading": lambda match, _: Meaning(match.said),
    "several": lambda match, _: Meaning(match.stop),
    "turn": _turn,
    "game": _game,
    "enclosure": _enclosure,
}
