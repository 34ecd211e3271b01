"""`What can I do?`: the actions that the rules give one player, and what stands in their way."""

import re
from dataclasses import dataclass, replace
from typing import Any

from bot.game.decision import Decision
from bot.game.evaluator.evaluation import Evaluator, Overrun, acting
from bot.game.evaluator.holders import Holder, as_sort, shown, stands_for
from bot.game.evaluator.program import Linked, program_of
from bot.game.evaluator.standing import PROPOSE, VOTE, prohibition
from bot.game.execution.deeds import uses_left
from bot.game.execution.effects import Performance
from bot.game.notes import Note, Refusal, note
from bot.game.state import Game
from bot.game.working import tree
from bot.game.working.nouns import deed_key, deed_words, forms

_MOST_WORDS, _MOST_CLOSE = 30, 3


@dataclass(frozen=True)
class Option:
    """`actor` is the player or one of their countries. `left` has the uses left of each limit."""

    linked: Linked[tree.Permission]
    actor: str
    left: tuple[tuple[int, str], ...] = ()
    obstacle: Note | None = None


@dataclass(frozen=True)
class Options:
    """`bans` says which of the game's own actions the player may not take, and why."""

    player: str
    actions: list[Option]
    gifts: list[str]
    bans: list[tuple[str, Note]]
    fees: list[Linked[tree.Fee]]


def options(decision: Decision[Any]) -> Options:
    """Raises Refusal if the sender is not playing."""
    player, trial = decision.player(), decision.rehearsal()
    state, sender = trial.state, Holder("player", player)
    program = program_of(state)
    actions = [
        option
        for linked in program.live(tree.Permission)
        for option in _options_under(trial, linked, sender)
    ]
    gifts = [
        name
        for name, terms in program.glossary.numbers.items()
        if terms.transferable and stands_for("player", terms.held_by)
    ]
    bans = [(deed.verb, prohibition(state, sender, deed)) for deed in (VOTE, PROPOSE)]
    forbidden = [(verb, why) for verb, why in bans if why]
    return Options(player, actions, gifts, forbidden, program.live(tree.Fee))


def close_to(state: Game, deed: str) -> list[Linked[tree.Permission]]:
    """The actions that a deed may be a slip for: with its verb, and if any has, with its noun."""
    words = re.findall(r"[\w-]+", deed.lower())[:_MOST_WORDS]
    actions = [each[0] for each in program_of(state).actions.values()]
    same_verb = [each for each in actions if each.provision.deed.verb in words[:3]]
    known = {form for word in words for form in forms(word)}
    same_noun = [each for each in same_verb if known.intersection(deed_words(each.provision.deed))]
    return (same_noun or same_verb)[:_MOST_CLOSE]


def _options_under(
    trial: Decision[Any], linked: Linked[tree.Permission], sender: Holder
) -> list[Option]:
    state, action, checked = trial.state, linked.provision, linked.checked
    # Whether it is open to them may depend on what others hold or have filed in secret.
    if checked.secrets_read or (checked.uses_votes and state.secret_play):
        return [Option(linked, sender.name, obstacle=note("authors.depends_on_secrets"))]
    evaluator, key = Evaluator(state, program_of(state).vocabulary), deed_key(action.deed)
    found = []
    try:
        if action.instead_of_moving:
            units = evaluator.parties(action.who, acting(sender))
            has_one = any(sender in as_sort(state, unit, "player") for unit in units)
            return [Option(linked, sender.name)] if has_one else []
        for actor in evaluator.as_member(action.who, sender, acting(sender)):
            left = tuple((uses_left(state, actor, key, n), str(n.period)) for n in action.limits)
            found.append(Option(linked, shown(state, actor), left, _obstacle(trial, linked, actor)))
    except Overrun:
        return []
    return found


def _obstacle(trial: Decision[Any], linked: Linked[tree.Permission], actor: Holder) -> Note | None:
    """As far as can be told with no target or number named."""
    action, program, bound = linked.provision, program_of(trial.state), acting(actor)
    if any(isinstance(piece, tree.AnyNumber) for piece in action.deed.pieces):
        return None
    if ban := prohibition(trial.state, actor, action.deed, None, linked.rule):
        return ban
    done, aimed = Performance(trial, program, linked), action.deed.target is not None
    if not aimed and not done.evaluator.holds(action.condition, bound):
        return note("authors.condition_unmet")
    for cost in action.costs:
        terms = program.glossary.number(cost.lot.noun or "")
        fixed = not aimed or isinstance(cost.lot.amount, tree.Constant)
        if terms and fixed and terms.attribute not in program.glossary.secret:
            try:
                done.charge(replace(cost, to=None), bound)
            except Refusal as refusal:
                return note(
                    "authors.too_few", noun=terms.attribute, held=refusal.note.facts["held"]
                )
    return None
