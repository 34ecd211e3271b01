"""A letter on its way through the intake policy."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from bot.game.correspondence import QuestionedLetter
from bot.game.notes import Note, note
from bot.language.reading import Reading
from bot.mail.letter import Letter
from bot.service import credentials
from bot.service.credentials import Party
from bot.service.incoming import copies, leftovers, responders, routing
from bot.service.incoming.authentication import weigh
from bot.service.incoming.held_mail import is_mailable
from bot.service.outgoing.alerts import tell_referee, turn_away
from bot.service.session import GameSession
from bot.service.unit_of_work import Arrival, Handled, OpenGame, UnitOfWork
from bot.service.verified_letter import Forum, Proof


@dataclass
class IncomingMail:
    """`games` are those that it may be for. The checks narrow them, and fill in `reading`.

    `waited` says that it is a direct copy, which has been kept for the list's copy to follow.
    """

    work: UnitOfWork
    item: Arrival
    now: datetime
    letter: Letter
    fault: Note | None
    forum: Forum
    games: list[str]
    waited: bool = False
    reading: Reading = field(default_factory=Reading)
    answering: QuestionedLetter | None = None

    @property
    def game(self) -> OpenGame:
        return self.work.game(self.games[0])

    @property
    def party(self) -> Party | None:
        return self.game.party_at(self.letter.author) if self.letter.author else None

    @property
    def answerable_author(self) -> str | None:
        author = self.letter.author
        is_person = author and is_mailable(author) and not routing.games_on(self.work, (author,))
        return author if is_person else None

    @cached_property
    def doubt(self) -> Note | None:
        return copies.doubt_about(self.letter, self.item, self.forum)

    @cached_property
    def proof(self) -> Proof:
        if self.doubt:
            return Proof.NONE
        game, party, public = self.game, self.party, self.forum != "private"
        assert party is not None
        config = self.work.config
        return weigh(config, game.config, game.state, self.item, self.letter, party, public=public)

    @cached_property
    def key(self) -> str:
        return copies.key_of(self.work, self.letter, self.forum)

    @property
    def reference(self) -> str:
        return credentials.reference_of(self.key)

    def reject(self, why: Note, *, idle: bool = False) -> Handled:
        """Tell the sender, at their registered address; or, if there is none to tell, the referee.

        An `idle` letter holds no action, and may be a responder's.
        """
        if author := self.answerable_author:
            self._turn_away(author, why, idle)
        else:
            unanswerable = note("intake.unanswerable", code=why.code, facts=why.facts)
            game = self.games[0] if len(self.games) == 1 else None
            tell_referee(self.work, unanswerable, self.now, game)
        return Handled("rejected", why.code, self.key, self.reference, self.letter.author)

    def _turn_away(self, author: str, why: Note, idle: bool) -> None:
        work, theirs = self.work, routing.games_of(self.work, author)
        known = bool(theirs)
        to = work.game(theirs[0]).party_at(author).address if known else author
        label = responders.label_of(self.letter, known=known) if idle else ""
        if not label or responders.left_for_label(work, label, self.now, known=known):
            turn_away(work, self.letter, to, why, self.now, known=known, label=label)
        for game in map(work.game, set(theirs).intersection(self.games)):
            leftovers.record_presence(GameSession(work, game, self.now), game.party_at(author))
