"""A letter that has passed the intake policy: its sender's limits, and then its actions."""

from dataclasses import replace
from datetime import timedelta
from typing import Literal

from bot.game.actions import Confirm
from bot.game.notes import Refusal, note
from bot.game.referee.mail_events import AddressMarked, HoldsEnded
from bot.service import credentials
from bot.service.credentials import REFERENCE
from bot.service.incoming import responders
from bot.service.incoming.action_runner import ActionRunner
from bot.service.incoming.held_mail import as_held
from bot.service.incoming.incoming_mail import IncomingMail
from bot.service.session import GameSession
from bot.service.unit_of_work import Handled
from bot.service.verified_letter import Proof, VerifiedLetter


def run_actions(incoming: IncomingMail) -> Handled:
    work, item, letter, game = incoming.work, incoming.item, incoming.letter, incoming.game
    assert letter.author is not None
    state, party, proof = game.state, incoming.party, incoming.proof
    assert party is not None
    # Counted apart, so that a flood of forgeries cannot use up the real sender's allowance.
    confirms = any(isinstance(each.action, Confirm) for each in incoming.reading.understood)
    sender = f"{letter.author} {'confirm' if confirms else proof.name.lower()}"
    replies_left = None
    if incoming.forum == "private" and not incoming.reading.has_moves:
        is_reply = bool(REFERENCE.search(credentials.answered_id(letter.references)))
        sender += " reply" if is_reply else " words"
        replies_left = responders.left_for_sender(work, sender, item.arrived_at, is_reply=is_reply)
    allowed = work.config.limits.messages_per_sender_per_hour
    since = item.arrived_at - timedelta(hours=1)
    if replies_left is None and work.inbox.letters_from(sender, since) >= allowed:
        return replace(
            incoming.reject(note("intake.too_many_messages", limit=allowed)), sender=sender
        )
    session = GameSession(work, game, incoming.now)
    if proof >= Proof.TOKEN and letter.author in state.failing:
        session.record([AddressMarked(letter.author, False)])
    verified = VerifiedLetter(
        letter,
        incoming.reading,
        incoming.reference,
        letter.author,
        party,
        proof,
        incoming.forum,
        item.arrived_at,
        game.length,
        answering=incoming.answering,
        doubt=incoming.doubt,
    )
    if hold := state.holds.get(incoming.reference):
        try:
            verified = replace(verified, reading=as_held(incoming.reading, hold))
        except Refusal as refusal:
            return incoming.reject(refusal.note)
        session.record([HoldsEnded((hold.reference,))])
    label = None
    if incoming.forum == "private" and responders.could_be_automatic(incoming.reading):
        label = responders.label_of(letter, known=party.known)
        left = responders.left_for_label(work, label, incoming.now, known=party.known)
        replies_left = left if replies_left is None else min(left, replies_left)
    runner = ActionRunner(session, verified, replies_left, label)
    runner.run(again=hold is not None)
    session.close()
    outcome: Literal["held", "accepted"] = "held" if runner.held else "accepted"
    return Handled(outcome, "heard", incoming.key, incoming.reference, sender, game.name)
