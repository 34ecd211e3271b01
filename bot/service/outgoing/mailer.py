"""Putting a game's mail in the outbox.

Mail for the list is rendered from the public view alone. Private mail carries a reply token in its
Message-ID. Every Message-ID follows from the content, so it tells nothing of what else was sent.
"""

import logging
from dataclasses import replace
from datetime import datetime
from typing import Any

from bot.game.games import public_view
from bot.game.shared.draws import keyed
from bot.game.view import View
from bot.mail.compose import Attachment, Outgoing, compose
from bot.mail.letter import Letter
from bot.mail.links import is_from_link
from bot.reports.messages import Message, parts_of, write
from bot.reports.wording import Wording, wording
from bot.service import credentials
from bot.service.credentials import Party
from bot.service.outgoing.list_posts import ListPost, Picture
from bot.service.outgoing.list_replies import replies_reach_list
from bot.service.stamps import stamp_for
from bot.service.unit_of_work import OpenGame, Purpose, UnitOfWork

log = logging.getLogger(__name__)

# For what is added after the size has been judged: our last headers, relays' and the list's own.
_HEADROOM = 2000


class Mailer:
    def __init__(self, work: UnitOfWork, game: OpenGame, now: datetime) -> None:
        self.work, self.game, self.now = work, game, now

    @property
    def wording(self) -> Wording:
        return wording(self.work.config.templates, self.game.state.first_year())

    def write(self, template: str, **context: Any) -> Message:
        return write(self.wording, template, **self.addresses, **context)

    def answer(self, topic: str, **context: Any) -> str:
        view = context.pop("view", None) or public_view(self.game.state)
        return self.write(f"answers/{topic}", view=view, **context).body

    def post(
        self, template: str, view: View, picture: Picture | None = None, **published: Any
    ) -> None:
        """To the list. `published` must be drawn from the view, or from public events."""
        state, config = self.game.state, self.game.config
        # A reply that holds a secret move must not go to the list.
        reply_to = self.work.config.address if state.secret_play else config.list_address
        mark = credentials.mark_for(state, None)
        warning = None
        if state.secret_play and replies_reach_list(self.work, config.list_address):
            warning = self.write("replies_reach_list").body
        post = ListPost(self.wording, template, view, self.addresses | published, warning)
        picture = picture if self.work.config.pictures else None
        laid_out, first = post.laid_out(self._room, picture), None
        for part in self._parts(laid_out.post):
            outgoing = self._outgoing(part, config.list_address, mark)
            self._queue(replace(outgoing, reply_to=reply_to, automatic="unmarked"), "report")
            first = first or outgoing.message_id
        for reply in laid_out.replies:
            outgoing = replace(self._outgoing(reply, config.list_address, mark), in_reply_to=first)
            self._queue(replace(outgoing, reply_to=reply_to, automatic="unmarked"), "report")
        if for_players := laid_out.for_players:
            for name in state.players():
                party = credentials.party_of(config, state, state.people[name])
                self.send(party, for_players, "prompt")
            for party in credentials.referees(config, state):
                self.send(party, for_players, "prompt")

    def tell(self, party: Party, template: str, purpose: Purpose = "alert", **context: Any) -> None:
        self.send(party, self.write(template, name=party.name, **context), purpose)

    def tell_referee(self, template: str, **context: Any) -> None:
        """And each deputy, in a message with a token of their own."""
        for party in credentials.referees(self.game.config, self.game.state):
            self.tell(party, template, **context)

    def send(
        self,
        party: Party,
        message: Message,
        purpose: Purpose,
        *,
        answering: Letter | None = None,
        labels: tuple[str, ...] = (),
        attachments: tuple[Attachment, ...] = (),
        split: bool = False,
    ) -> None:
        """`labels` go into the Message-ID, so that a reply can be tied to what it answers."""
        config, mark = self.work.config, credentials.mark_for(self.game.state, party)
        for part in self._parts(message) if split else [message]:
            outgoing = self._outgoing(part, party.address, ".".join((*labels, mark)))
            outgoing = replace(
                threaded(outgoing, answering),
                reply_to=config.address.replace("@", f"+{mark}@")
                if config.plus_addressing
                else None,
                attachments=(*part.attachments, *attachments),
            )
            self._queue(outgoing, purpose if party.known else "stranger")
            attachments = ()

    @property
    def addresses(self) -> dict[str, Any]:
        """What every template is given."""
        config = self.game.config
        return {
            "game": config.name,
            "kind": config.kind,
            "bot": self.work.config.address,
            "list_address": config.list_address,
            "site_url": config.site_url,
        }

    def _parts(self, message: Message) -> list[Message]:
        return parts_of(self.wording, message, lambda part: self._room(part) >= 0)

    def _room(self, message: Message) -> int:
        """How many more bytes it could have as a post."""
        limit = self.work.config.limits.post_bytes
        size = len(compose(self._outgoing(message, self.game.config.list_address, "")))
        return limit - min(_HEADROOM, limit // 4) - size

    def _outgoing(self, message: Message, to: str, mark: str) -> Outgoing:
        config, state = self.work.config, self.game.state
        content = f"{to}\n{self.now}\n{len(state.notices)}\n{message.subject}\n{message.text}"
        digest = keyed(state.secret, content)[:16]
        if to == self.game.config.list_address:
            mark = f"{stamp_for(state, digest, self.now)}.{mark}"
        message_id = f"<{digest}.{mark}@{config.address.rpartition('@')[2]}>"
        return Outgoing(
            config.address,
            config.name,
            to,
            message.subject,
            message.text,
            message_id,
            self.now,
            message.html,
            attachments=message.attachments,
        )

    def _queue(self, outgoing: Outgoing, purpose: Purpose) -> None:
        queue(self.work, outgoing, self.game.name, purpose)


def threaded(outgoing: Outgoing, letter: Letter | None) -> Outgoing:
    if letter is None:
        return outgoing
    return replace(
        outgoing,
        subject=credentials.without_secrets(outgoing.subject),
        in_reply_to=letter.message_id,
        references=tuple(each for each in letter.references[::-1] if not is_from_link(each)),
        automatic="replied",
    )


def queue(
    work: UnitOfWork,
    outgoing: Outgoing,
    game: str | None,
    purpose: Purpose,
    not_before: datetime | None = None,
) -> None:
    """Send this once the transaction commits. Only a reply to a stranger is ever dropped."""
    assert isinstance(outgoing.to, str)
    if purpose == "stranger" and not work.may_answer(outgoing.to, outgoing.date):
        log.info("Not answering a stranger: the day's replies are used up.")
        return
    work.outbox.queue(
        compose(outgoing),
        message_id=outgoing.message_id,
        recipient=outgoing.to,
        subject=outgoing.subject,
        game=game,
        purpose=purpose,
        at=outgoing.date,
        not_before=not_before,
    )
