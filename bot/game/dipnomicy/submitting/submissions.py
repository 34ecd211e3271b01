"""Secret orders, and what each player has on file or still owes."""

from dataclasses import dataclass, replace

from bot.game import actions
from bot.game.actions import Choice
from bot.game.actions.working import Attempt
from bot.game.board.centres import build_sites
from bot.game.board.names import find_place
from bot.game.board.orders import default_orders, interpret, notation
from bot.game.board.pieces import Order, territory_of
from bot.game.decision import Decision
from bot.game.dipnomicy import fog
from bot.game.dipnomicy.schedule import under_way
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.evaluator.holders import Holder
from bot.game.evaluator.standing import PROPOSE, VOTE, order_prohibition, prohibition
from bot.game.extension import NewOrder
from bot.game.notes import Note, Refusal, note
from bot.game.records import Concession, FiledOrder, Flag, OrdersAhead, SecretProposal
from bot.game.shared import plugin_calls
from bot.game.shared.filing import Filed, file
from bot.game.shared.tasks import open_task
from bot.game.shared.votes import voting
from bot.game.working.records import FiledAttempt


@dataclass(frozen=True)
class Submission:
    """One player's file. `unordered` has what will happen where no order was given."""

    player: str
    countries: tuple[str, ...]
    orders: tuple[tuple[FiledOrder, Note | None], ...]
    unordered: tuple[Order, ...]
    unused_builds: int
    proposals: tuple[SecretProposal, ...]
    votes: dict[int, Choice]
    unvoted: tuple[int, ...]
    needs_proposal: bool
    ready: bool
    agrees_to_draw: bool
    actions: tuple[Attempt, ...] = ()
    ahead: tuple[OrdersAhead, ...] = ()
    concession: Concession | None = None

    @property
    def misordered(self) -> list[str]:
        """Where an order is illegal. An illegal adjustment simply leaves one still due."""
        illegal = (filed.order for filed, why in self.orders if why)
        return [each.at for each in illegal if each.kind not in ("build", "disband", "waive")]

    @property
    def is_complete(self) -> bool:
        orders_due = self.unordered or self.misordered or self.unused_builds
        return not (orders_due or self.unvoted or self.needs_proposal)


def submitter(decision: Decision[Dipnomicy]) -> str:
    """The sender, while submissions are being taken. The referee may file one during review."""
    state, request = decision.state, decision.request
    player = decision.player()
    under_way(state)
    if state.is_closed(request.at) and not (request.referee or request.accepted):
        raise Refusal("dipnomicy.late", turn=state.turn)
    return player


def cited(state: Dipnomicy, why: Note | None) -> Note | None:
    """The note, citing the rule that now grants the mechanic, and no rule that has gone."""
    if why is None or "rule" not in why.facts:
        return why
    rule = (
        state.law.ties.get(why.facts["setting"]) if why.facts.get("setting") else why.facts["rule"]
    )
    return replace(
        why, facts=why.facts | {"rule": rule if rule in state.law.rulebook.rules else None}
    )


def _fault(state: Dipnomicy, order: Order) -> Note | None:
    """As far as its player can know."""
    countries = state.countries(state.holders_of.get(order.power, "")) or [order.power]
    unseen = fog.unseen_by(state, countries)
    known = fog.without_unseen(state, unseen, countries) if unseen else state
    illegal = fog.certain_fault(known.situation(), order, unseen)
    return cited(state, illegal) or order_prohibition(known, state.phase, order)


def _interpreted(state: Dipnomicy, player: str, written: actions.WrittenOrder) -> Order:
    powers, position = state.countries(player), fog.known_to(state, player).position
    return interpret(state.board, position, state.mechanics, state.phase, powers, written)


def _slot(state: Dipnomicy, player: str, order: Order) -> str:
    if order.at:
        return f"order {territory_of(order.at)}"
    waived = sum(filed.order.kind == "waive" for filed in state.filed(player, FiledOrder))
    return f"order waive {waived}"


def order(decision: Decision[Dipnomicy], action: actions.WrittenOrder) -> None:
    player, state = submitter(decision), decision.state
    given = _interpreted(state, player, action)
    file(decision, player, _slot(state, player, given), FiledOrder(given))
    if state.phase == "adjustment":
        _make_room(decision, player, given.power)
    if illegal := _fault(state, given):
        decision.say(note("dipnomicy.illegal", order=notation(given)), illegal)
    else:
        decision.say(note("dipnomicy.ordered", order=notation(given)))


def _make_room(decision: Decision[Dipnomicy], player: str, power: str) -> None:
    """A build or disband beyond the number due replaces the oldest from an earlier message."""
    state = decision.state
    due = abs(state.adjustments_due().get(power, 0))
    legal = [
        (entry.arrival, slot, entry.item.order)
        for slot, entry in state.file[player].items()
        if isinstance(entry.item, FiledOrder)
        and entry.item.order.power == power
        and _fault(state, entry.item.order) is None
    ]
    if due and len(legal) > due:
        arrival, slot, oldest = min(legal, key=lambda each: each[0])
        if arrival >= decision.request.arrival:
            raise Refusal("dipnomicy.too_many_adjustments", power=power, due=due)
        decision.record(Filed(player, slot, None))
        decision.say(note("dipnomicy.order_dropped", order=notation(oldest)))


def unknown_order(decision: Decision[Dipnomicy], action: actions.UnknownOrder) -> None:
    player = submitter(decision)
    find_place(decision.state.board, action.at)
    open_task(
        decision,
        note("dipnomicy.unknown_order", player=player, text=action.text, turn=decision.state.turn),
    )
    decision.say(note("dipnomicy.passed_on"))


def custom(decision: Decision[Dipnomicy], action: actions.Custom) -> None:
    if not isinstance(plugin_calls.enabled(decision, action.name), NewOrder):
        plugin_calls.custom_action(decision, action)
        return
    player, state = submitter(decision), decision.state
    if state.phase != "movement":
        raise Refusal("dipnomicy.movement_only")
    hold = _interpreted(state, player, actions.WrittenOrder("hold", action.words["unit"]))
    unit = state.position.occupants[territory_of(hold.at)]
    # Tried now, so that the player hears of a mistake in time to mend it.
    plugin_calls.call(decision.rehearsal(), action.name, player, action.words, unit)
    file(
        decision,
        player,
        _slot(state, player, hold),
        FiledOrder(hold, action.name, action.text, action.words),
    )
    decision.say(note("dipnomicy.ordered", order=action.text))


def vote(decision: Decision[Dipnomicy], action: actions.Vote) -> None:
    submitter(decision)
    voting.vote(decision, action)


def ready(decision: Decision[Dipnomicy], action: actions.Ready) -> None:
    player = submitter(decision)
    decision.state.require("resolve_early")
    file(decision, player, "ready", Flag("ready") if action.ready else None)
    decision.say(note("dipnomicy.ready", ready=action.ready))


def agree_to_draw(decision: Decision[Dipnomicy], action: actions.AgreeToDraw) -> None:
    player = submitter(decision)
    decision.state.require("agreed_draws")
    file(decision, player, "draw", Flag("draw") if action.agree else None)
    decision.say(note("dipnomicy.draw_stance", agree=action.agree))


def submission_of(state: Dipnomicy, player: str) -> Submission:
    situation = state.situation()
    countries, movement = state.countries(player), state.phase == "movement"
    orders = tuple((filed, _fault(state, filed.order)) for filed in state.filed(player, FiledOrder))
    ordered = {territory_of(filed.order.at) for filed, _ in orders}
    due = situation.adjustments_due if state.phase == "adjustment" else {}
    unordered: list[Order] = []
    builds = 0
    for power in countries:
        defaults = default_orders(situation, power)
        defaults = tuple(d for d in defaults if d.at and territory_of(d.at) not in ordered)
        given = sum(filed.order.power == power and not why for filed, why in orders)
        builds += max(0, due.get(power, 0) - given)
        unordered += defaults[: max(0, -due[power] - given)] if power in due else defaults
    me = Holder("player", player)
    ballot = [] if prohibition(state, me, VOTE) else state.open_proposals()
    cast = {p.number: voting.vote_of(state, player, p) for p in ballot}
    proposals, flags = state.filed(player, SecretProposal), state.filed(player, Flag)
    may_propose = state.number("proposals_per_turn") > 0 and not prohibition(state, me, PROPOSE)
    # Once its phase is open, what was given ahead is among the orders.
    to_come = (p for p in state.filed(player, OrdersAhead) if movement or p.occasion != "retreat")
    return Submission(
        player,
        tuple(countries),
        orders,
        tuple(unordered),
        builds,
        tuple(proposals),
        {number: choice for number, choice in cast.items() if choice},
        tuple(number for number, choice in cast.items() if movement and not choice),
        movement and not proposals and may_propose,
        Flag("ready") in flags,
        Flag("draw") in flags,
        tuple(filed.attempt for filed in state.filed(player, FiledAttempt)),
        ahead=() if state.phase == "adjustment" else tuple(to_come),
        concession=next(iter(state.filed(player, Concession)), None),
    )


def possible_builds(state: Dipnomicy, player: str) -> list[Order]:
    """Every unit that could be built now, of each kind and on each coast."""
    board, mechanics = state.board, state.mechanics
    kinds = dict.fromkeys(("army", "navy", *(kind.name for kind in mechanics.kinds)))
    builds = (
        Order(power, "build", place, unit_type)
        for power in state.countries(player)
        for site in build_sites(board, state.position, mechanics, power)
        for place in dict.fromkeys((site, *board.territories[site].navy_borders))
        for unit_type in kinds
    )
    return [each for each in builds if state.phase == "adjustment" and not _fault(state, each)]


def on_call(state: Dipnomicy) -> list[str]:
    """The players who have something to order in this phase."""
    if state.phase == "movement":
        return state.players()
    if state.phase == "retreat":
        powers = {dislodged.unit.power for dislodged in state.position.dislodged}
    else:
        powers = set(state.adjustments_due())
    return [player for player in state.players() if powers & set(state.countries(player))]


def silent(state: Dipnomicy) -> list[str]:
    """Those on call who have nothing on file for this phase."""
    sort = object if state.phase == "movement" else FiledOrder
    return [player for player in on_call(state) if not any(state.filed(player, sort))]


def absent(state: Dipnomicy) -> list[str]:
    """Those of the silent who have not so much as written."""
    return [player for player in silent(state) if state.last_wrote.get(player) != state.period]


def without_orders(state: Dipnomicy) -> tuple[str, ...]:
    """The countries that the report names. Were a proposal enough, it would show who wrote one."""
    files = (submission_of(state, player) for player in on_call(state))
    idle = (each for each in files if not each.orders and (each.unordered or each.unused_builds))
    return tuple(sorted(power for each in idle for power in each.countries))
