"""Standing rules: what is forbidden, and what a vote counts for.

One that passes its budget does nothing. The referee hears of that when votes are next counted.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from bot.game.board.pieces import Order, Phase, Unit, territory_of
from bot.game.evaluator.evaluation import Evaluator, Overrun, acting, bounded
from bot.game.evaluator.holders import Holder, all_of_sort, unit_holder
from bot.game.evaluator.program import Linked, Program, program_of
from bot.game.notes import Note, Refusal, note
from bot.game.rulebook.precedence import precedence
from bot.game.state import Game
from bot.game.working import tree
from bot.game.working.nouns import covers

VOTE, PROPOSE, WIN = tree.Deed("vote"), tree.Deed("propose"), tree.Deed("win")
# Mere age or votes do not set a prohibition aside, or no later rule could make an exception.
_DECISIVE = ("rulebook.precedence_stated", "rulebook.precedence_immutable")


def prohibition(
    state: Game,
    actor: Holder,
    deed: tree.Deed,
    target: Holder | None = None,
    granted_by: str | None = None,
    program: Program | None = None,
) -> Note | None:
    """Why this may not be done. `granted_by` is the rule that defines the action."""
    if not state.law.has_mechanics:
        return None
    program = program or program_of(state)

    def applies(linked: Linked[Any], deeds: tuple[tree.Deed, ...]) -> bool:
        with suppress(Overrun):
            return any(
                covers(each, deed)
                and _applies(Evaluator(state, program.vocabulary), linked, each, actor, target)
                for each in deeds
            )
        return False

    for ban in program.live(tree.Prohibition):
        if applies(ban, ban.provision.deeds):
            exempting = program.live(tree.Exemption)
            granting = [each.rule for each in exempting if applies(each, (each.provision.deed,))]
            if not any(prevails(state, rule, ban.rule) for rule in (granted_by, *granting)):
                return note("working.forbidden", rule=ban.rule, sentence=ban.text)
    return None


def refuse_if_forbidden(
    state: Game, player: str, deed: tree.Deed, target: Holder | None = None
) -> None:
    if why := prohibition(state, Holder("player", player), deed, target):
        raise Refusal(why.code, **why.facts)


def may_win(state: Game, player: str) -> bool:
    return prohibition(state, Holder("player", player), WIN) is None


def _applies(
    evaluator: Evaluator,
    linked: Linked[tree.Prohibition] | Linked[tree.Exemption],
    deed: tree.Deed,
    actor: Holder,
    target: Holder | None,
) -> bool:
    for member in evaluator.as_member(linked.provision.who, actor, acting(actor)):
        bound = acting(member, target)
        aimed = not deed.target or (target and evaluator.as_member(deed.target, target, bound))
        if aimed and evaluator.holds(linked.provision.condition, bound):
            return True
    return False


def prevails(state: Game, rule: str | None, other: str | None) -> bool:
    if rule is None or other is None or rule == other:
        return False
    law = state.law
    answer = precedence(lambda each: law.stances.get(each.number, ()), law.rulebook, rule, other)
    return answer.code in _DECISIVE and answer.facts["winner"] == rule


def order_prohibition(state: Game, phase: Phase, order: Order) -> Note | None:
    program = program_of(state) if state.law.has_mechanics else None
    if not (program and program.live(tree.Prohibition)) or order.kind in ("hold", "waive"):
        return None
    unit = Unit(order.power, order.unit_type or "army", order.at)
    actor = unit_holder(unit, dislodged=phase == "retreat")
    there = Holder("territory", territory_of(order.to or order.at))
    done: list[tuple[str, Holder | None]] = [(order.kind, actor if order.kind == "build" else None)]
    if order.kind == "move":
        done = [("retreat", None)] if phase == "retreat" else [("move", None)]
        done += [("enter", there), ("leave", Holder("territory", territory_of(order.at)))]
    built = (tree.FixedWord(unit.type),) if order.kind == "build" else ()
    deeds = ((tree.Deed(verb, built), aim) for verb, aim in done)
    reasons = (prohibition(state, actor, deed, aim, program=program) for deed, aim in deeds)
    return next(filter(None, reasons), None)


def vote_weights(state: Game) -> dict[str, int]:
    """Of each player who may vote. The last sentence that speaks of a player decides."""
    program = program_of(state)
    players = all_of_sort(state, "player")
    voters = [each for each in players if not prohibition(state, each, VOTE, program=program)]
    weights = {voter.name: 1 for voter in voters}
    for linked in program.live(tree.VoteWeight):
        with suppress(Overrun):
            weights |= _weights(Evaluator(state, program.vocabulary), linked.provision, voters)
    return weights


def _weights(evaluator: Evaluator, stated: tree.VoteWeight, voters: list[Holder]) -> dict[str, int]:
    weights = {}
    for voter in voters:
        roles = [acting(each) for each in evaluator.as_member(stated.who, voter, acting(voter))]
        if roles := [bound for bound in roles if evaluator.holds(stated.condition, bound)]:
            weight = sum(evaluator.amount(stated.weight, bound) for bound in roles)
            weights[voter.name] = max(0, bounded(weight))
    return weights


def weights_are_secret(state: Game) -> bool:
    return any(each.checked.secrets_read for each in program_of(state).live(tree.VoteWeight))


def overruns(state: Game, program: Program) -> Iterator[tuple[Linked[Any], Overrun]]:
    """The standing rules that are too much work for the game as it now stands."""
    players = all_of_sort(state, "player")
    for weight in program.live(tree.VoteWeight):
        try:
            _weights(Evaluator(state, program.vocabulary), weight.provision, players)
        except Overrun as overrun:
            yield weight, overrun
    for ban in program.live(tree.Prohibition):
        who = ban.provision.who
        evaluator = Evaluator(state, program.vocabulary)
        try:
            for holder in all_of_sort(state, who.sort if isinstance(who, tree.Group) else "player"):
                _applies(evaluator, ban, VOTE, holder, None)
        except Overrun as overrun:
            yield ban, overrun
