"""Builders for the referee's rulings on orders and private words, in grammar/referee.lark."""

from bot.game.actions import WrittenOrder
from bot.game.actions.last_word import RuleOnOrder, Tell
from bot.game.actions.working import Attempt, Perform
from bot.game.notes import note
from bot.language.actions.free_text import free_text
from bot.language.context import Context, Meaning
from bot.language.orders.lines import Terms, orders_at
from bot.language.parser.grammar import Match
from bot.language.text.passage import passage_of


def rule_on_order(match: Match, context: Context) -> Meaning | None:
    succeeds, reason = match.has("SUCCEEDS"), match["REST"].rstrip(".)")
    first = next(first for name, first, _ in match.labels if name in ("ORDER_WORD", "TEXT"))
    stop = next(first for name, first, _ in match.labels if name in ("SUCCEEDS", "FAILS"))
    written = match["TEXT"] or match.passage.phrase(first, stop).strip(", ")
    if match.has("ORDER_IN"):
        return Meaning(match.stop, [RuleOnOrder(written, succeeds, reason=reason)])
    passage, terms = passage_of(written), Terms(context.background.knows_place)
    found = orders_at(passage, 0, terms) if passage.tokens else None
    # A word left over, such as "never", may turn the ruling round.
    match found.actions if found and found.stop >= len(passage.tokens) else ():
        case [WrittenOrder(at=str(at)) as order]:
            return Meaning(match.stop, [RuleOnOrder(at, succeeds, order, reason)])
    for wording in context.background.wordings if context.background.from_referee else ():
        match wording(written):
            case [Perform(Attempt(unit=str(at), text=called))]:
                return Meaning(match.stop, [RuleOnOrder(at, succeeds, None, reason, called)])
    if not context.background.from_referee:
        return None
    return Meaning(match.stop, problem=note("last_word.unread_ruling"))


def tell(match: Match, context: Context) -> Meaning | None:
    """From a player, "Tell Italy: no." is only talk."""
    token = next(iter(match.tokens("TEXT")), None)
    if not (context.background.from_referee or (token and token.kind == "block")):
        return None
    text, stop = free_text(match, context)
    if token:
        text = match.passage.source.excerpt(*token.inner)
    return Meaning(stop, [Tell(match["PERSON"], text)]) if text else None
