"""The way in to both games: `decide` an action, let time pass, or look at the public view."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import Any

from bot.game import actions
from bot.game.actions import Action, Kind
from bot.game.actions import people as people_actions
from bot.game.actions import roster as roster_actions
from bot.game.actions.last_word import RevealRolls, RollSecretly, Tell
from bot.game.actions.working import AnswerIntent, CarryOutRule, Intend, Perform
from bot.game.decision import Decision, GameRules, Request
from bot.game.dipnomicy.rules import DIPNOMICY
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.execution import deeds, fees, hooks, intents
from bot.game.nomic.rules import NOMIC
from bot.game.nomic.state import Nomic
from bot.game.notes import Refusal, note
from bot.game.referee import deputies, halting, in_private, roster, rulings
from bot.game.referee.voiding import void
from bot.game.shared import attributes, plugin_calls, tasks
from bot.game.shared.enacting import enactment
from bot.game.shared.players import agents, people, renaming
from bot.game.shared.players.telling import tell_privately
from bot.game.state import Game
from bot.game.view import View

STATES: dict[Kind, type[Game]] = {"nomic": Nomic, "dipnomicy": Dipnomicy}
_RULES: dict[Kind, GameRules[Any]] = {"nomic": NOMIC, "dipnomicy": DIPNOMICY}


def new_decision(state: Game, request: Request) -> Decision[Any]:
    return Decision(state, request, _RULES[state.kind])


def decide(state: Game, action: Action, request: Request) -> Decision[Any]:
    """The events that an action leads to, with notes for its receipt. Or raises a Refusal."""
    if isinstance(action, actions.Command) and not request.referee:
        raise Refusal("game.referee_only", kind=state.kind)
    decision = new_decision(state, request)
    _dispatch(decision, action)
    if state.law.has_mechanics and not isinstance(action, actions.Command):
        fees.follow_own_actions(decision, state)
    hooks.after_change(decision, state)
    return decision


def public_view(state: Game) -> View:
    return _RULES[state.kind].public_view(state)


def next_due(state: Game) -> datetime | None:
    """When `pass_time` next has work to do."""
    dues = _RULES[state.kind].next_due(state), intents.next_due(state)
    return min(filter(None, dues), default=None)


def next_deadline(state: Game) -> datetime | None:
    return _RULES[state.kind].next_deadline(state)


def pass_time(state: Game, request: Request) -> Decision[Any]:
    """Do the one thing that falls due at `request.at`."""
    decision = new_decision(state, request)
    if (due := intents.next_due(state)) and due == next_due(state):
        intents.decide_next(decision)
    else:
        decision.rules.on_due(decision)
    hooks.after_change(decision, state)
    return decision


def _dispatch(decision: Decision[Any], action: Action) -> None:
    if decision.state.halt and isinstance(action, actions.StartClock):
        halting.lift_halt(decision)
        return
    decider = decision.rules.deciders.get(type(action)) or _SHARED.get(type(action))
    if decider is None:
        raise Refusal("game.unregulated", kind=decision.state.kind)
    if decision.state.over and not isinstance(action, _AFTER_THE_END):
        raise Refusal("game.over")
    hooks.before_action(decision, action)
    decider(decision, action)


def _act_for(decision: Decision[Any], action: actions.ActFor) -> None:
    state = decision.state
    player = decision.rules.player_named(state, action.player)
    request = replace(decision.request, address=state.people[player].addresses[0])
    stand_in = new_decision(state, request)
    for each in action.actions:
        if isinstance(each, actions.Command | actions.Disown):
            raise Refusal("game.cannot_act_for")
        _dispatch(stand_in, each)
    decision.record(*stand_in.events)
    moved = any(isinstance(each, actions.SetAddress) for each in action.actions)
    public = not state.secret_play and not moved
    told = note("referee.acted_for", name=player, shown=public)
    decision.announce(told, details=stand_in.notes if public else (), urgent=public)
    if not public:
        decision.say(*stand_in.notes)


def _on_behalf(decision: Decision[Any], action: people_actions.OnBehalf) -> None:
    agency = agents.agency_for(decision, action.player)
    state, player = decision.state, agency.player
    if isinstance(action.action, agents.PERSONAL):
        raise Refusal("people.personal", player=player)
    address = state.people[player].addresses[0]
    request = replace(decision.request, address=address, referee=False, deputy=None)
    stand_in = new_decision(state, request)
    _dispatch(stand_in, action.action)
    decision.record(*stand_in.events)
    decision.say(note("people.acted", agent=agency.agent, player=player), *stand_in.notes)
    decision.preview = stand_in.preview
    told = note("people.acted_for_you", agent=agency.agent)
    tell_privately(decision, player, told, stand_in.notes)


def _void_message(decision: Decision[Any], action: actions.VoidMessage) -> None:
    public = void(decision, action.message) or not decision.state.secret_play
    decision.announce(
        note("referee.voided", reference=action.message if public else None), urgent=public
    )


def _disown(decision: Decision[Any], action: actions.Disown) -> None:
    """The service has made sure that the message claimed to be this sender's."""
    assert action.message is not None
    address = decision.request.address
    others = [each.agent for each in decision.state.agencies_at(address) if each.address]
    name = others[0] if others else decision.sender().name
    told = note("game.disowned", name=name, reference=action.message)
    if void(decision, action.message) or not decision.state.secret_play:
        decision.announce(told)
    else:
        decision.say(told)


_AFTER_THE_END = (
    actions.RollBack,
    actions.UndoRollBack,
    actions.Clarify,
    RevealRolls,
    Tell,
    actions.CloseTask,
    actions.SetAddress,
    people_actions.DismissDeputy,
    people_actions.ResignAsDeputy,
)
_SHARED: dict[type[Action], Callable[[Decision[Any], Any], None]] = {
    actions.SetAddress: people.set_address,
    actions.Disown: _disown,
    actions.Transfer: attributes.transfer,
    actions.Custom: plugin_calls.custom_action,
    Perform: deeds.perform,
    Intend: intents.intend,
    AnswerIntent: intents.answer,
    CarryOutRule: enactment.carry_out_rule,
    actions.Decree: rulings.decree,
    actions.Veto: rulings.veto,
    actions.Clarify: rulings.clarify,
    actions.NumberRule: rulings.number_rule,
    actions.AttachEffects: rulings.attach_effects,
    actions.MarkTextOnly: rulings.mark_text_only,
    actions.KeepSetting: rulings.keep_setting,
    actions.RollDice: rulings.roll_dice,
    RollSecretly: in_private.roll_secretly,
    RevealRolls: in_private.reveal_rolls,
    Tell: in_private.tell,
    actions.CloseTask: tasks.close_task,
    actions.ActFor: _act_for,
    actions.VoidMessage: _void_message,
    people_actions.ChangeName: renaming.change_name,
    people_actions.Authorise: agents.authorise,
    people_actions.Revoke: agents.revoke,
    people_actions.StopActing: agents.stop_acting,
    people_actions.OnBehalf: _on_behalf,
    people_actions.AppointDeputy: deputies.appoint,
    people_actions.DismissDeputy: deputies.dismiss,
    people_actions.ResignAsDeputy: deputies.resign,
    roster_actions.Enrol: roster.enrol,
    roster_actions.Decline: roster.decline,
    roster_actions.RenamePlayer: roster.rename_player,
    roster_actions.RemovePlayer: roster.remove_player,
    roster_actions.SetNextProposal: roster.set_next_proposal,
}
