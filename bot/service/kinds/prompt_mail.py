"""Prompts, and the form in the prompt that a letter answers."""

from collections.abc import Iterable

from bot.game.dipnomicy.state import Dipnomicy, SentForm
from bot.game.dipnomicy.submitting.ahead import occasions
from bot.game.dipnomicy.submitting.forms import FormsSent
from bot.game.dipnomicy.submitting.submissions import possible_builds, submission_of
from bot.game.evaluator.program import program_of
from bot.game.shared.draws import keyed
from bot.game.working.tree import Permission
from bot.language.form import form_in
from bot.mail.letter import Letter
from bot.service.credentials import Party, answered_id
from bot.service.kinds.fog_mail import view_for
from bot.service.outgoing.mailer import Mailer
from bot.service.outgoing.private_html import with_links


def send_prompts(
    mailer: Mailer, state: Dipnomicy, parties: Iterable[Party], *, reminder: bool = False
) -> None:
    forms = (_send_prompt(mailer, state, party, reminder) for party in parties)
    if sent := tuple(form for form in forms if form.lines):
        mailer.game.record(FormsSent(sent), mailer.now)


def _send_prompt(mailer: Mailer, state: Dipnomicy, party: Party, reminder: bool) -> SentForm:
    assert party.name
    context = {
        "name": party.name,
        "view": view_for(state, party),
        "file": submission_of(state, party.name),
        "reminder": reminder,
        "builds": possible_builds(state, party.name),
        "occasions": occasions(state),
        "inventions": program_of(state).live(Permission),
        "teammate": party.agent,
        # What someone in the game writes is their own, unless they say whose it is.
        "enclosed": bool(party.agent and state.person_at(party.address)),
    }
    message = mailer.write("prompt", **context)
    lines = form_in(message.body)
    label = "form-" + keyed(state.secret, "\n".join((party.holder, str(state.period), *lines)))[:8]
    message = with_links(mailer, party, message, "prompt", (), form=lines, **context)
    mailer.send(party, message, "prompt", labels=(label,))
    return SentForm(label, party.holder, state.period, lines)


def form_answered(state: Dipnomicy, letter: Letter, party: Party) -> tuple[str, ...]:
    """Empty unless the letter is a reply to a recent prompt that went to this party."""
    labels = answered_id(letter.references).lower().split(".")
    mine = (each for each in state.forms if each.holder == party.holder and each.label in labels)
    return next((each.lines for each in mine), ())
