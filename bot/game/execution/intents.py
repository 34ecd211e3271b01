"""Actions that need consent: the intent, objections and support, and the day of decision."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from bot.game.actions.working import AnswerIntent, Intend
from bot.game.decision import Decision
from bot.game.execution import deeds
from bot.game.execution.events import IntentRecorded
from bot.game.notes import Note, Refusal, note
from bot.game.rulebook.settings import duration
from bot.game.state import Game
from bot.game.working.records import Intent
from bot.game.working.tree import Consent

MOST_OPEN_INTENTS = 10


def _wait(state: Game, consent: Consent) -> timedelta:
    notice = timedelta(hours=consent.notice_hours)
    answerable = consent.objections or consent.support
    return max(notice, duration(state.setting("objection_period"))) if answerable else notice


def intend(decision: Decision[Any], action: Intend) -> None:
    state, player, attempt = decision.state, decision.player(), action.attempt
    linked = deeds.entitlements(state, player, attempt, by_intent=True)[0].linked
    own = [intent for intent in state.working.open_intents() if intent.player == player]
    for intent in own:
        if replace(intent.attempt, text="") == replace(attempt, text=""):
            raise Refusal("working.already_intended", number=intent.number)
    if len(own) >= MOST_OPEN_INTENTS:
        raise Refusal("working.too_many_intents", most=MOST_OPEN_INTENTS)
    consent, number = linked.provision.consent, max(state.working.intents, default=0) + 1
    assert consent and linked.rule
    due = decision.request.now + _wait(state, consent)
    seat = state.people[player].seat
    decision.record(
        IntentRecorded(Intent(number, player, seat, attempt, linked.rule, consent, due))
    )
    decision.announce(
        note(
            "working.intended",
            number=number,
            player=player,
            text=attempt.text,
            rule=linked.rule,
            objections=consent.objections,
            support=consent.support,
            early=not (consent.objections or consent.notice_hours),
            due=due.isoformat(),
        )
    )


def answer(decision: Decision[Any], action: AnswerIntent) -> None:
    player, number = decision.player(), action.number
    intent = decision.state.working.intents.get(number)
    if intent is None or intent.status != "open":
        raise Refusal("working.intent_not_open", number=number, status=intent and intent.status)
    if (action.answer == "withdraw") != (player == intent.player):
        raise Refusal("working.whose_intent", number=number, own=player == intent.player)
    if action.answer == "withdraw":
        _fail(decision, intent, note("working.intent_withdrawn"))
        return
    consent = intent.consent
    if not {"object": consent.objections, "support": consent.support}.get(action.answer, True):
        raise Refusal("working.answer_not_counted", number=number, answer=action.answer)

    def updated(names: tuple[str, ...], stance: str) -> tuple[str, ...]:
        others = tuple(name for name in names if name != player)
        return (*others, player) if action.answer == stance else others

    intent = replace(
        intent,
        supporters=updated(intent.supporters, "support"),
        objectors=updated(intent.objectors, "object"),
    )
    decision.record(IntentRecorded(intent))
    told = note("working.answered", number=number, player=player, answer=action.answer)
    decision.announce(told, urgent=False)
    if not (consent.objections or consent.notice_hours or _shortfall(decision.state, intent)):
        _decide(decision, intent)


def next_due(state: Game) -> datetime | None:
    return None if state.over else min((i.due for i in state.working.open_intents()), default=None)


def decide_next(decision: Decision[Any]) -> None:
    _decide(decision, min(decision.state.working.open_intents(), key=lambda intent: intent.due))


def _shortfall(state: Game, intent: Intent) -> Note | None:
    """Only those who are still playing count."""
    players, consent = state.players(), intent.consent
    if intent.player not in players or state.people[intent.player].seat != intent.seat:
        return note("working.intender_left")
    objectors = [name for name in intent.objectors if name in players]
    if consent.objections and len(objectors) >= consent.objections:
        return note("working.objected_to", names=objectors)
    support = sum(name in players for name in intent.supporters)
    if support < consent.support:
        return note("working.too_little_support", support=support, needed=consent.support)
    return None


def _decide(decision: Decision[Any], intent: Intent) -> None:
    if why := _shortfall(decision.state, intent):
        _fail(decision, intent, why)
        return
    trial = decision.trial()
    try:
        deeds.carry_out(trial, intent.player, intent.attempt, intent.consent)
    except Refusal as refusal:
        _fail(decision, intent, refusal.note)
        return
    decision.record(*trial.events, IntentRecorded(replace(intent, status="done")))
    text = intent.attempt.text
    decision.announce(
        note("working.intent_done", number=intent.number, player=intent.player, text=text)
    )
    decision.say(*trial.notes)


def _fail(decision: Decision[Any], intent: Intent, why: Note) -> None:
    decision.record(IntentRecorded(replace(intent, status="failed")))
    text = intent.attempt.text
    failed = note("working.intent_failed", number=intent.number, player=intent.player, text=text)
    decision.announce(failed, details=[why])


def after_rollback(undone: Game, restored: Game, now: datetime) -> dict[int, Intent]:
    """Numbering goes on, so later intents have failed. Open ones get their full time again."""
    intents = {n: replace(each, status="failed") for n, each in undone.working.intents.items()}
    for number, intent in restored.working.intents.items():
        due = now + _wait(restored, intent.consent) if intent.status == "open" else intent.due
        intents[number] = replace(intent, due=due)
    return intents
