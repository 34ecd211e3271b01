"""The actions that rules define: who may take one, what it costs, and what follows."""

from collections.abc import Collection, Iterator
from dataclasses import asdict
from typing import Any, NamedTuple

from bot.game.actions.working import Attempt, Perform
from bot.game.board.names import find_place, find_power
from bot.game.board.pieces import territory_of
from bot.game.decision import Decision
from bot.game.evaluator.evaluation import Bindings, Evaluator, Overrun, acting
from bot.game.evaluator.holders import Holder, all_of_sort, as_sort, place_of, shown, unit_holder
from bot.game.evaluator.program import Linked, Program, program_of
from bot.game.evaluator.standing import prohibition
from bot.game.execution.chance import took_a_chance
from bot.game.execution.effects import Performance
from bot.game.execution.events import UseCounted, times_used
from bot.game.execution.moments import Incident, Moment
from bot.game.names import same_name
from bot.game.notes import Note, Refusal, note
from bot.game.shared.players.people import find_player
from bot.game.state import Game
from bot.game.working import tree
from bot.game.working.records import UseCount
from bot.game.working.stages import Edge, stage_of

MOST_TIMES = 1000


class Entitlement(NamedTuple):
    """A sentence that lets this actor take an action, if its terms are met."""

    linked: Linked[tree.Permission]
    actor: Holder
    target: Holder | None
    recipient: Holder | None = None


def perform(decision: Decision[Any], action: Perform) -> None:
    carry_out(decision, decision.player(), action.attempt)


def entitlements(
    state: Game, player: str, attempt: Attempt, *, by_intent: bool, unseen: Collection[str] = ()
) -> list[Entitlement]:
    """In order of rule. Raises why there is none. An `unseen` territory passes for any target."""
    program = program_of(state)
    if not 1 <= attempt.times <= MOST_TIMES or attempt.number == 0:
        raise Refusal("working.impossible_count", most=MOST_TIMES)
    found: list[Entitlement] = []
    refusals: list[Refusal] = []
    for linked in program.actions.get(attempt.deed, ()):
        try:
            mine = list(_entitlements(state, program, linked, player, attempt, unseen))
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        except Overrun as overrun:
            refusals.append(too_much(linked, overrun))
            continue
        if bool(linked.provision.consent) == by_intent:
            found += mine
        elif by_intent:
            refusals.insert(0, Refusal("working.no_intent_needed", text=attempt.text))
        else:
            needed = Refusal("working.intent_needed", rule=linked.rule, text=attempt.text)
            refusals.insert(0, needed)
    if not found:
        raise next(iter(refusals), Refusal("working.no_such_action", text=attempt.text))
    return found


def too_much(linked: Linked[Any], overrun: Overrun) -> Refusal:
    return Refusal("working.too_much", rule=linked.rule, limit=overrun.limit, most=overrun.most)


def _entitlements(
    state: Game,
    program: Program,
    linked: Linked[tree.Permission],
    player: str,
    attempt: Attempt,
    unseen: Collection[str],
) -> Iterator[Entitlement]:
    action, rule, sentence = linked.provision, linked.rule, linked.text
    if linked.checked.fault:
        raise Refusal("working.action_dormant", rule=rule, why=asdict(linked.checked.fault))
    evaluator, sender = Evaluator(state, program.vocabulary), Holder("player", player)
    actors = evaluator.as_member(action.who, sender, acting(sender))
    if attempt.unit and action.instead_of_moving:
        unit = _find_target(state, "unit", attempt.unit)
        mine = sender in as_sort(state, unit, "player")
        actors = evaluator.as_member(action.who, unit, acting(unit)) if mine else []
        if not actors:
            name = shown(state, unit)
            raise Refusal("inventions.wrong_unit", rule=rule, name=name, sentence=sentence)
    elif attempt.unit:
        actors = []
    elif attempt.country:
        country = Holder("country", find_player(attempt.country, state.countries(player)))
        actors = [actor for actor in actors if actor in (sender, country)]
    if not actors:
        raise Refusal("working.not_entitled", rule=rule, sentence=sentence)
    aim = action.deed.target
    if aim is None:
        yield from (Entitlement(linked, actor, None) for actor in actors)
        return
    written = attempt.target or ""
    target = _find_target(state, aim.sort, player if written.lower() == "myself" else written)
    if place_of(target) not in unseen:
        actors = [actor for actor in actors if evaluator.as_member(aim, target, acting(actor))]
    if not actors:
        name = shown(state, target)
        raise Refusal("working.wrong_target", rule=rule, name=name, sentence=sentence)
    whom, recipient = action.deed.recipient, None
    if whom:
        recipient = _find_target(state, whom.sort, attempt.recipient or "")
        actors = [actor for actor in actors if evaluator.as_member(whom, recipient, acting(actor))]
        if not actors:
            raise Refusal("working.wrong_target", rule=rule, name=recipient.name, sentence=sentence)
    yield from (Entitlement(linked, actor, target, recipient) for actor in actors)


def _find_target(state: Game, sort: tree.Sort, written: str) -> Holder:
    board = state.game_board()
    if board and sort in ("territory", "unit"):
        place = territory_of(find_place(board, written))
        if sort == "territory":
            return Holder(sort, place)
        if unit := state.board_position().occupants.get(place):
            return unit_holder(unit)
        raise Refusal("working.no_unit_there", place=board.name_of(place))
    player = same_name(written, state.players())
    power = find_power(board, written) if board else None
    named_one = Holder("player", player) if player else Holder("country", power or "")
    meant = as_sort(state, named_one, sort) if named_one.name else []
    if len(meant) > 1:
        raise Refusal("working.which_country", name=written, countries=[c.name for c in meant])
    names = [holder.name for holder in all_of_sort(state, sort)]
    return Holder(sort, find_player(meant[0].name if meant else written, names))


def carry_out(
    decision: Decision[Any],
    player: str,
    attempt: Attempt,
    consent: tree.Consent | None = None,
    *,
    rehearsal: bool = False,
    stage: Edge | None = None,
    unseen: Collection[str] = (),
) -> str | None:
    """By the first sentence that allows it, whose rule is returned. `consent` has been obtained.

    A `rehearsal` passes over a condition that would tell the player another's secret. With a
    `stage`, only the sentences for that side of the moves are tried. Where territories are
    `unseen`, they may hold whatever the condition or the target needs.
    """
    moment, refusals = Moment(decision), []
    allowed = entitlements(decision.state, player, attempt, by_intent=bool(consent), unseen=unseen)
    for entitled in allowed:
        linked, actor, target, _ = entitled
        if stage not in (None, stage_of(linked.provision)):
            continue
        if linked.provision.consent != consent:
            refusals.append(Refusal("working.consent_changed", rule=linked.rule))
            continue
        done = Performance(decision, moment.program, linked)
        try:
            unchecked = bool(unseen or (rehearsal and linked.checked.secrets_read))
            _take(done, entitled, attempt, unchecked=unchecked)
        except Refusal as refusal:
            refusals.append(refusal)
        except Overrun as overrun:
            refusals.append(too_much(linked, overrun))
        else:
            heading = _heading(decision.state, entitled, attempt)
            following = moment.keep(done, heading, actor, target)
            bound = acting(actor, target, attempt.number)
            taken = [Incident("does", bound, deed=linked.provision.deed)] * attempt.times
            moment.happen(*taken, *following)
            return linked.rule
    raise next(iter(refusals), Refusal("working.no_such_action", text=attempt.text))


def _heading(state: Game, entitled: Entitlement, attempt: Attempt) -> Note:
    linked, by = entitled.linked, shown(state, entitled.actor)
    if linked.provision.secret:
        # In the rule's words, since a player's own could give them away.
        text = attempt.deed.replace("<number>", str(attempt.number))
        for aim in filter(None, (entitled.target, entitled.recipient)):
            text = text.replace(f"<{aim.sort}>", shown(state, aim), 1)
        return note("inventions.performed_secretly", rule=linked.rule, text=text)
    code = "inventions.order_performed" if attempt.unit else "working.performed"
    return note(code, rule=linked.rule, by=by, text=attempt.text)


def _take(done: Performance, entitled: Entitlement, attempt: Attempt, *, unchecked: bool) -> None:
    linked, actor, target, recipient = entitled
    action, glossary = linked.provision, done.program.glossary
    if action.secret:
        state = done.scratch.state
        done.unnamed = [*as_sort(state, actor, "player"), *as_sort(state, actor, "country")]
    if ban := prohibition(done.scratch.state, actor, action.deed, target, linked.rule):
        raise Refusal(ban.code, **ban.facts)
    _count_uses(done, entitled, attempt)
    bound = acting(actor, target, attempt.number)._replace(recipient=recipient)
    costs = [c for c in action.costs if not c.optional or glossary.number(c.lot.noun or "")]
    short = _shortage(done, costs, bound, attempt.times)
    for taken in range(attempt.times):
        # Winnings pay for nothing more, or a refusal would undo each bad result.
        if taken and short and took_a_chance(done.scratch.events):
            raise short
        if not (unchecked or done.evaluator.holds(action.condition, bound)):
            raise Refusal("working.condition_unmet", rule=linked.rule, sentence=linked.text)
        try:
            for cost in costs:
                done.charge(cost, bound)
        except Refusal as refusal:
            raise short or refusal from None
        for lot in _stakes(action.effects) if attempt.number else ():
            done.check_can_pay(actor, lot.noun, attempt.number or 0)
        if action.bought and glossary.number(action.bought.noun or ""):
            done.add(actor, action.bought.noun, done.size(action.bought, bound))
        done.refresh_evaluator()
        if action.effects and not unchecked:
            done.run(action.effects, bound)
            done.refresh_evaluator()


def _shortage(
    done: Performance, costs: list[tree.Cost], bound: Bindings, times: int
) -> Refusal | None:
    """Why the actor could not pay for all of a multiple now, if they could not."""
    assert bound.actor
    try:
        for cost in costs if times > 1 else ():
            done.check_can_pay(bound.actor, cost.lot.noun, done.size(cost.lot, bound) * times)
    except Refusal as refusal:
        return refusal
    return None


def _stakes(effects: tuple[tree.Consequence, ...]) -> Iterator[tree.Lot]:
    """Whoever names a number to lose must have it, or the rule would pay it out of nothing."""
    for effect in effects:
        if isinstance(effect, tree.Branch):
            yield from _stakes((*effect.then, *effect.otherwise))
        elif isinstance(effect, tree.Doing) and effect.who == tree.ACTOR:
            paid = (p.lot for p in effect.predicates if isinstance(p, tree.Loss | tree.Payment))
            yield from (lot for lot in paid if lot.amount == tree.ThatMany())


def _use_key(state: Game, actor: Holder, deed: str, period: tree.Period) -> tuple[str, str]:
    """Where uses are counted, and the name of the period that is under way."""
    calendar = state.calendar()
    spans = {"game": [], "nday": ["nweek", "nday"]}.get(period, [period])
    return f"{actor.key}|{deed}|{period}", ".".join(str(calendar[span]) for span in spans)


def uses_left(state: Game, actor: Holder, deed: str, limit: tree.UseLimit) -> int:
    return max(0, limit.times - times_used(state, *_use_key(state, actor, deed, limit.period)))


def _count_uses(done: Performance, entitled: Entitlement, attempt: Attempt) -> None:
    state, linked = done.scratch.state, entitled.linked
    for limit in linked.provision.limits:
        if attempt.times > uses_left(state, entitled.actor, attempt.deed, limit):
            rule, period = linked.rule, limit.period
            raise Refusal("working.limit_reached", rule=rule, times=limit.times, period=period)
        key, during = _use_key(state, entitled.actor, attempt.deed, limit.period)
        times = times_used(state, key, during) + attempt.times
        done.scratch.record(UseCounted(key, UseCount(during, times)))
