"""Under fog each player gets a report and a map of their own, and the referee the whole."""

import logging
from collections.abc import Iterable

from bot.game.dipnomicy.state import Dipnomicy
from bot.game.dipnomicy.view import DipnomicyView, clear_view, view_of
from bot.mail.compose import Attachment
from bot.reports.scenes import Scene, posted_map
from bot.service.credentials import Party
from bot.service.faults import describe
from bot.service.outgoing.mailer import Mailer

log = logging.getLogger(__name__)


def view_for(state: Dipnomicy, party: Party) -> DipnomicyView:
    if party.referee:
        return clear_view(state)
    return view_of(state, state.countries(party.name) if party.name else ())


def attached_map(mailer: Mailer, scene: Scene, name: str) -> Attachment:
    from bot.reports.picture.drawing import draw_png  # slow to import

    png = draw_png(scene.svg(mailer.wording))
    assert png is not None
    return Attachment(f"turn-{name}.png", "image/png", png)


def send_sightings(
    mailer: Mailer, state: Dipnomicy, parties: Iterable[Party], *, resolved: bool
) -> None:
    """With the orders of the last phase, if it has just been `resolved`."""
    for party in parties:
        view = view_for(state, party)
        report = view.reports[-1] if resolved else None
        maps: tuple[Attachment, ...] = ()
        if mailer.work.config.pictures:
            try:
                shown = posted_map(mailer.wording, view, report)
                maps = (attached_map(mailer, shown.scene, shown.name),)
            except Exception as error:
                log.error("A private report goes without its map: %s.", describe(error))
        teammate_of = party.name if party.agent else None
        message = mailer.write("sightings", view=view, report=report, teammate_of=teammate_of)
        mailer.send(party, message, "prompt", attachments=maps)
