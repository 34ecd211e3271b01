"""The HTML of a prompt or a receipt: its plain text, with a link for each choice."""

import logging
from dataclasses import replace
from typing import Any

from bot.reports.messages import Message
from bot.service import credentials
from bot.service.credentials import Party
from bot.service.faults import describe
from bot.service.outgoing.mailer import Mailer

log = logging.getLogger(__name__)

# Characters of plain text. Gmail would clip the HTML of more, and its links with it.
LONGEST = 50_000


def with_links(
    mailer: Mailer,
    party: Party,
    message: Message,
    template: str,
    labels: tuple[str, ...] = (),
    **context: Any,
) -> Message:
    """The links prove what a reply to a message with these `labels` would, and no more."""
    if len(message.body) > LONGEST:
        return message
    # Slow to import, and most receipts offer no choice.
    from bot.reports.pages import pages
    from bot.reports.paragraphs import paragraphs

    config = mailer.game.config
    try:
        html = pages(mailer.wording).render(
            f"html/{template}.html",
            message=message,
            paragraphs=paragraphs(message.body),
            proof=".".join((*labels, credentials.mark_for(mailer.game.state, party))),
            game=config.name,
            kind=config.kind,
            bot=mailer.work.config.address,
            **context,
        )
    except Exception as error:
        log.error("A %s goes without its HTML: %s.", template, describe(error))
        return message
    return replace(message, html=html.strip() or None)
