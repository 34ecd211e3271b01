"""Press as mail. Each is a new message, written from its text and its countries alone.

No header, subject or quote of the sender's letter is within reach here, so none can leak.
"""

from bot.game.actions.press import Press
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.dipnomicy.submitting.press import PressDisowned, PressSent, addressed, is_unsigned
from bot.game.dipnomicy.view import public_view
from bot.game.notes import Refusal
from bot.game.records import HoldReason
from bot.service import credentials
from bot.service.kinds.anonymity import names_writer
from bot.service.outgoing.mailer import Mailer
from bot.service.verified_letter import Proof, VerifiedLetter


def reasons_to_hold(state: Dipnomicy, verified: VerifiedLetter, press: Press) -> list[HoldReason]:
    """Press needs the proof that orders do, but belongs to no turn and is never too late."""
    if verified.forum != "private":
        raise Refusal("press.on_list")
    reasons: list[HoldReason] = [] if verified.proof >= Proof.TOKEN else ["proof"]
    name, unsigned = verified.party.name, is_unsigned(state, press)
    if name and not verified.released and (unsigned or state.hides_players):
        countries = state.countries(name) if unsigned else []
        if names_writer(state, verified.letter, name, press.text, countries):
            reasons.append("revealing")
    return reasons


def deliver(mailer: Mailer, state: Dipnomicy, event: PressSent | PressDisowned) -> None:
    record = state.press[event.label]
    sent = event if isinstance(event, PressSent) else None
    template = "press" if sent else "press_disowned"
    shown = {
        "label": event.label,
        "source": None if record.anonymous else record.countries,
        "to": addressed(record),
        "to_anonymous": record.to_anonymous,
        "is_answer": bool(sent and sent.answers),
        "text": credentials.without_secrets(sent.text) if sent else "",
    }
    if not record.recipients:
        mailer.post(template, public_view(state), None, **shown)
    labels = (credentials.press_label(event.label),) if sent else ()
    message, config = mailer.write(template, **shown), mailer.game.config
    for person in state.people.values():
        if person.seat in record.recipients:
            # An agent who plays a country of their own is a rival too, and gets none.
            agents = credentials.agents_of(config, state, person.name)
            teammates = [each for each in agents if each.agent not in state.people]
            for party in (credentials.party_of(config, state, person), *teammates):
                mailer.send(party, message, "receipt", labels=labels)
