"""What the referee of Dipnomicy is sent beside the sheet: drafts of a report, and digests."""

from bot.game.decision import Request
from bot.game.dipnomicy.last_word import as_published
from bot.game.dipnomicy.resolving import turns
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.dipnomicy.submitting import copies
from bot.game.dipnomicy.submitting.submissions import submission_of
from bot.game.dipnomicy.view import clear_view
from bot.game.games import new_decision
from bot.game.state import Event
from bot.mail.compose import Attachment
from bot.reports.notices import for_move_report
from bot.service.credentials import referees
from bot.service.kinds.fog_mail import report_map
from bot.service.outgoing.mailer import Mailer


def preview(
    mailer: Mailer, state: Dipnomicy, request: Request
) -> tuple[str, tuple[Attachment, ...]]:
    """The report as it would be if the phase were resolved now, and its map."""
    decision = new_decision(state, request)
    turns.resolve(decision)
    view = clear_view(decision.state)
    report = decision.state.reports[len(state.reports)]
    maps = report_map(mailer, view, report, "-draft")
    notices = for_move_report(view.notices, report.era, len(as_published(state).notices))
    return mailer.write("move_report", view=view, report=report, notices=notices).body, maps


def send_draft(mailer: Mailer, state: Dipnomicy, request: Request) -> None:
    draft, maps = preview(mailer, state, request)
    for referee in referees(mailer.game.config, state):
        message = mailer.write("review", name=referee.name, turn=state.turn, draft=draft)
        mailer.send(referee, message, "alert", attachments=maps)


def send_copies(mailer: Mailer, state: Dipnomicy) -> Event:
    """Returns the event that empties the digest."""
    submissions = [each for each in copies.waiting(state) if each.reference not in state.voided]
    writers = [name for name in state.players() if any(s.player == name for s in submissions)]
    if writers:
        mailer.tell_referee(
            "submissions",
            turn=state.turn,
            phase=state.phase,
            files=[submission_of(state, name) for name in writers],
            submissions=submissions,
        )
    return copies.CopiesSent()
