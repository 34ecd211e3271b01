"""The HTML of a prompt or a receipt: its plain text, with a link for each choice."""

from dataclasses import replace
from typing import Any

from bot.reports.messages import Message
from bot.reports.pages import pages
from bot.reports.paragraphs import paragraphs
from bot.service import credentials
from bot.service.credentials import Party
from bot.service.faults import dispensable
from bot.service.outgoing.mailer import Mailer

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
    with dispensable(template, "HTML"):
        html = pages(mailer.wording).render(
            f"html/{template}.html",
            message=message,
            paragraphs=paragraphs(message.body),
            proof=".".join((*labels, credentials.mark_for(mailer.game.state, party))),
            **mailer.addresses,
            **context,
        )
        return replace(message, html=html.strip() or None)
    return message
