"""Trying a transaction's actions together. They are all decided, all held, or all refused."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bot.game import actions
from bot.game.decision import Decision
from bot.game.execution.chance import took_a_chance
from bot.game.notes import Note, Refusal, note
from bot.game.records import HoldReason
from bot.game.state import Step
from bot.language.reading import Understood
from bot.service.incoming.authorisation import reasons_to_hold
from bot.service.incoming.deciding import ABOUT_MAIL, Asked, as_asked, decided
from bot.service.session import GameSession
from bot.service.verified_letter import VerifiedLetter


@dataclass(frozen=True)
class Decided:
    """Each decision follows from the state that the one before leaves."""

    decisions: list[tuple[Asked, Decision[Any]]]


@dataclass(frozen=True)
class Held:
    """For each statement, its own reasons, which may be none."""

    reasons: list[list[HoldReason]]


@dataclass(frozen=True)
class Stopped:
    """For each statement, what to tell the sender."""

    notes: list[tuple[Note, ...]]


def try_transaction(
    session: GameSession, verified: VerifiedLetter, statements: Sequence[Understood]
) -> Decided | Held | Stopped:
    state, pending = session.state, list[Step]()
    if not state.setting("transactions"):
        return Stopped([(note("game.switched_off", setting="transactions"),)] * len(statements))
    decisions, reasons = [], []
    for statement in statements:
        try:
            asked = as_asked(session, state, verified, statement.action)
            if isinstance(asked.action, ABOUT_MAIL) or statement.answers is not None:
                raise Refusal("transactions.not_a_move")
            reasons.append(reasons_to_hold(state, asked.verified, asked.action))
        except Refusal as refusal:
            return _stopped(statements, statement, refusal.note)
        try:
            decision = decided(session, state, asked, tuple(pending))
            _check_whole(asked, decision)
            # A later action that could fail would let the sender throw away each unlucky draw.
            if statement is not statements[-1] and took_a_chance(decision.events):
                raise Refusal("transactions.chance_not_last")
        except Refusal as refusal:
            # What is held is judged when it is released, perhaps in another turn.
            if any(reasons):
                continue
            return _stopped(statements, statement, refusal.note)
        decisions.append((asked, decision))
        for event in decision.events:
            pending.append(Step(event, verified.reference, state))
            state = event.apply(state)
    return Held(reasons) if any(reasons) else Decided(decisions)


def _check_whole(asked: Asked, decision: Decision[Any]) -> None:
    """By itself an unknown or illegal order is filed, in case the referee or a rule allows it."""
    if isinstance(asked.action, actions.UnknownOrder):
        raise Refusal("transactions.unknown_order")
    for told, why in zip(decision.notes, decision.notes[1:], strict=False):
        if told.code == "dipnomicy.illegal":
            raise Refusal(why.code, **why.facts)


def _stopped(statements: Sequence[Understood], culprit: Understood, why: Note) -> Stopped:
    own = (why, note("transactions.stops_the_rest"))
    others = (note("transactions.stopped", line=culprit.line),)
    return Stopped([own if each is culprit else others for each in statements])
