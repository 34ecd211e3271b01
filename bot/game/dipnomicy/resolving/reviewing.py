"""The deciders for the referee's last word. Each tries the phase out before it agrees."""

from dataclasses import replace

from bot.game import actions
from bot.game.actions.last_word import AfterMoves, RuleOnOrder
from bot.game.board.names import find_place
from bot.game.board.orders import interpret, notation
from bot.game.board.pieces import Order, Outcome, territory_of
from bot.game.decision import Decision
from bot.game.dipnomicy.last_word import LastWordGiven, is_withheld, rulings_in
from bot.game.dipnomicy.resolving import turns
from bot.game.dipnomicy.schedule import under_way
from bot.game.dipnomicy.state import Dipnomicy, OrderRuling
from bot.game.notes import Note, Refusal, note
from bot.game.records import FiledOrder
from bot.game.referee import rulings


def rule_on_order(decision: Decision[Dipnomicy], action: RuleOnOrder) -> None:
    state = decision.state
    under_way(state)
    if not state.in_review:
        raise Refusal("last_word.not_in_review", reviewing=bool(state.setting("review")))
    order = _on_file(state, action)
    if order.kind == "hold" and not (order.called or action.succeeds):
        raise Refusal("last_word.hold_cannot_fail")
    before = _outcomes(decision)
    decision.record(LastWordGiven(OrderRuling(order, action.succeeds, action.reason)))
    after = _outcomes(decision)
    for each in rulings_in(decision.state).values():
        outcome, earlier = after.get(each.order), before.get(each.order)
        at_stake = each.succeeds and (each.order == order or (earlier and earlier.succeeded))
        if at_stake and outcome and not outcome.succeeded:
            why = outcome.why and {"code": outcome.why.code, "facts": outcome.why.facts}
            raise Refusal("last_word.would_fail", order=notation(each.order), why=why)
    changed = [
        _told(outcome)
        for key, outcome in after.items()
        if key != order and key in before and _told(before[key]) != _told(outcome)
    ]
    ruled = note("last_word.will_rule", order=notation(order), succeeds=action.succeeds)
    decision.say(ruled, *(changed or [note("last_word.nothing_else")]))


def _told(outcome: Outcome) -> Note:
    return note(
        "last_word.now",
        order=notation(outcome.order),
        succeeds=outcome.succeeded,
        dislodged=outcome.dislodged,
    )


def _on_file(state: Dipnomicy, action: RuleOnOrder) -> Order:
    filed = [each.order for _, each in state.filed_by_all(FiledOrder)]
    meant = None
    if action.order:
        situation = state.board, state.position, state.mechanics, state.phase
        meant = interpret(*situation, list(state.board.powers), action.order)
    place = territory_of(meant.at if meant else find_place(state.board, action.at))
    here = [order for order in filed if order.at and territory_of(order.at) == place]
    for order in here:
        if (meant is None or _gist(order) == _gist(meant)) and _is_called(order, action.called):
            return order
    raise Refusal(
        "last_word.no_such_order",
        place=state.board.name_of(place),
        orders=[notation(order) for order in here],
    )


def _is_called(order: Order, called: str | None) -> bool:
    """By its verb, since a target has many spellings."""
    return called is None or (order.called or "").split()[:1] == called.split()[:1]


def _gist(order: Order) -> tuple[str, str | None, str | None]:
    return order.kind, order.origin, order.to and territory_of(order.to)


def _resolved(decision: Decision[Dipnomicy]) -> Decision[Dipnomicy]:
    trial = decision.trial()
    turns.resolve(trial)
    return trial


def _outcomes(decision: Decision[Dipnomicy]) -> dict[Order, Outcome]:
    report = _resolved(decision).state.reports[len(decision.state.reports)]
    return {replace(outcome.order, ruled=None): outcome for outcome in report.outcomes}


def after_moves(decision: Decision[Dipnomicy], action: AfterMoves) -> None:
    """Until the phase closes its orders can change, so only a review can tell if this applies."""
    under_way(decision.state)
    earlier = _lapses(decision)
    decision.record(LastWordGiven(action))
    lapses = _lapses(decision)[len(earlier) :]
    if lapses and decision.state.in_review:
        raise Refusal(lapses[-1].code, **lapses[-1].facts)
    decision.say(note("last_word.will_decree"))
    if lapses:
        decision.say(note("last_word.cannot_be_done"), lapses[-1])


def _lapses(decision: Decision[Dipnomicy]) -> list[Note]:
    notes = _resolved(decision).notes
    return [notes[i + 1] for i, each in enumerate(notes) if each.code == "last_word.cannot_be_done"]


def decree(decision: Decision[Dipnomicy], action: actions.Decree) -> None:
    rulings.decree(decision, action)
    if is_withheld(decision.state):
        decision.say(note("last_word.acts_before"))
