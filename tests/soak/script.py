"""What the players send, and when. Both runs of the soak play the same script."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.demo.people import Mail
from tests.bots import BOT, LISTS


def address_of(name):
    return f"{name.lower()}@example.org"


@dataclass(frozen=True)
class Secret:
    """Words that only the writer and `readers` may see, until a post has the subject `until`.

    With `unsigned`, the readers must not see any of those words in the same exchange.
    """

    kind: str
    words: str
    readers: tuple[str, ...]
    until: str | None = None
    unsigned: tuple[str, ...] = ()


@dataclass(frozen=True)
class Letter:
    """One that `answers` private mail has no proof but the token in that thread."""

    number: int
    name: str
    text: str
    game: str
    on_list: bool = False
    answers: Mail | None = None
    secrets: tuple[Secret, ...] = ()

    @property
    def id(self):
        return f"<{self.number}.letter@example.org>"

    def written(self):
        subject, thread, text = "A letter", "", self.text
        if mail := self.answers:
            subject, text = f"Re: {mail.subject}", f"{text}\n\n{mail.quoted()}"
            references = dict.fromkeys([*mail.header("References").split(), mail.id])
            thread = f"In-Reply-To: {mail.id}\nReferences: {' '.join(references)}\n"
        elif not self.on_list:
            text = f"Game: {self.game}\n{text}"
        raw = (
            f"From: {self.name} <{address_of(self.name)}>\n"
            f"To: {LISTS[self.game] if self.on_list else BOT}\n"
            f"Subject: {subject}\nMessage-ID: {self.id}\n{thread}"
            f"Content-Type: text/plain; charset=utf-8\n\n{text}\n"
        )
        return raw.replace("\n", "\r\n").encode()


@dataclass(frozen=True)
class Scene:
    """The bot's clock stands `at` this time. With `down_until`, it can read nothing until then."""

    at: datetime
    letters: tuple[Letter, ...] = ()
    down_until: datetime | None = None

    def arrival(self, letter):
        """A little before it is handled, as in life: a restore cannot take one for the other."""
        return self.at - timedelta(seconds=len(self.letters) - self.letters.index(letter))
