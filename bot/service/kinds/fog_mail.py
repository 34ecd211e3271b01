"""Under fog each player gets a report and a map of their own, and the referee the whole."""

from collections.abc import Iterable

from bot.game.dipnomicy.state import Dipnomicy, Report
from bot.game.dipnomicy.view import DipnomicyView, clear_view, view_of
from bot.mail.compose import Attachment
from bot.reports.scenes import Scene, posted_map
from bot.service.credentials import Party
from bot.service.faults import dispensable
from bot.service.outgoing.mailer import Mailer


def view_for(state: Dipnomicy, party: Party) -> DipnomicyView:
    if party.referee:
        return clear_view(state)
    return view_of(state, state.countries(party.name) if party.name else ())


def attached_map(mailer: Mailer, scene: Scene, name: str) -> Attachment:
    from bot.reports.picture.raster import draw_png  # slow to import

    png = draw_png(scene.svg(mailer.wording))
    assert png is not None
    return Attachment(f"turn-{name}.png", "image/png", png)


def report_map(
    mailer: Mailer, view: DipnomicyView, report: Report | None, suffix: str = ""
) -> tuple[Attachment, ...]:
    """Empty if pictures are off, or it cannot be drawn."""
    if mailer.work.config.pictures:
        with dispensable("private report", "map"):
            shown = posted_map(mailer.wording, view, report)
            return (attached_map(mailer, shown.scene, shown.name + suffix),)
    return ()


def send_sightings(
    mailer: Mailer, state: Dipnomicy, parties: Iterable[Party], *, resolved: bool
) -> None:
    """With the orders of the last phase, if it has just been `resolved`."""
    for party in parties:
        view = view_for(state, party)
        report = view.reports[-1] if resolved else None
        maps = report_map(mailer, view, report)
        teammate_of = party.name if party.agent else None
        message = mailer.write("sightings", view=view, report=report, teammate_of=teammate_of)
        mailer.send(party, message, "prompt", attachments=maps)
