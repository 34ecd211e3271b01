"""Catching up after a restore from a backup, so that what was published stands.

The stamps in waiting mail show which posts the database does not know of. Until the last of those,
each letter and deadline is taken at the time that it first was, and must make the same posts again,
which are not sent twice. If it makes another, or none, that game is stopped for its referee.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from difflib import unified_diff
from typing import Any, TypeVar

from bot.game.notes import Refusal, note
from bot.game.records import Halt
from bot.mail.reader import read_headers, read_mail
from bot.service.incoming.routing import directory
from bot.service.loop.halts import halt_game
from bot.service.stamps import Stamp, stamps_in
from bot.service.unit_of_work import UnitOfWork

T = TypeVar("T")

# How far the mail server's clock may be from ours.
SKEW = timedelta(minutes=5)
# Private mail from this long before the last post may not have gone yet, so it goes again.
MAY_BE_UNSENT = timedelta(hours=2)
_MOST_LINES = 60


class GameHalted(Exception):
    """The step was taken back, and must wait with its game."""


@dataclass(frozen=True, order=True)
class LostPost:
    """`raw` is the first message that showed it: the post itself, or else a reply."""

    stamp: Stamp
    game: str
    raw: bytes


class _TakeBack(Exception):
    def __init__(self, post: LostPost, draft: bytes) -> None:
        self.post, self.draft = post, draft


class Restoring:
    """One for each process, until a transaction fails."""

    def __init__(self) -> None:
        self._lost: list[LostPost] = []
        self._looked_up_to = 0

    def look(self, work: UnitOfWork) -> None:
        """At the mail that has come since the last call."""
        games = directory(work).by_tag
        # Another process may have caught up meanwhile.
        self._lost = [
            post
            for post in self._lost
            if post.stamp.progress > work.game(post.game).state.progress()
        ]
        known = {post.stamp for post in self._lost}
        for number, raw in work.inbox.waiting_after(self._looked_up_to):
            self._looked_up_to = number
            for stamp in stamps_in(raw):
                name = games.get(stamp.tag)
                if name and stamp not in known and work.has_game(name):
                    state = work.game(name).state
                    if stamp.progress > state.progress() and stamp.is_from(state):
                        known.add(stamp)
                        self._lost.append(LostPost(stamp, name, raw))
        self._lost.sort()

    def take(
        self, work: UnitOfWork, at: datetime, now: datetime, step: Callable[[datetime], T]
    ) -> T:
        """Run `step(now)` for what came or fell due `at`: if it is history, with its own time."""
        self.pass_by(work, at, now)
        if not self._lost or at > self._lost[-1].stamp.at + SKEW:
            return step(now)
        try:
            return self._attempt(work, step, min(at, now), final=False)
        except _TakeBack as first:
            # Only now is it known which post this step made, and so when it was first taken.
            then = first.post.stamp.at
        try:
            return self._attempt(work, step, then, final=True)
        except _TakeBack as second:
            self._halt(work, second.post, second.draft, at, now)
            raise GameHalted(second.post.game) from None

    def pass_by(self, work: UnitOfWork, moment: datetime | None, now: datetime) -> None:
        """All that came before `moment` has been taken; with None, all that there is."""
        for post in list(self._lost):
            if moment is not None and post.stamp.at + SKEW >= moment:
                return
            if _is_accepted(work, post):
                self._lost.remove(post)
            elif not work.game(post.game).state.halt:
                self._halt(work, post, None, post.stamp.at, now)

    def _attempt(
        self, work: UnitOfWork, step: Callable[[datetime], T], now: datetime, *, final: bool
    ) -> T:
        queued, start = work.outbox.queued, len(work.outbox.queued)
        with work.attempt():
            result = step(now)
            made = [(_stamp_of(mail), mail) for mail in queued[start:]]
            again = {post.stamp for post in self._lost} & {stamp for stamp, _ in made}
            left = [post for post in self._lost if post.stamp not in again]
            for stamp, mail in made:
                rival = stamp and stamp not in again and _from_same_point(stamp, left)
                if rival and not (final and _is_accepted(work, rival)):
                    raise _TakeBack(rival, mail["raw"])
        recent = now > self._lost[-1].stamp.at - MAY_BE_UNSENT
        queued[start:] = [mail for stamp, mail in made if (stamp not in again if stamp else recent)]
        self._lost = left
        return result

    def _halt(
        self, work: UnitOfWork, post: LostPost, draft: bytes | None, since: datetime, now: datetime
    ) -> None:
        published = _text(post.raw)
        differences = list(unified_diff(published, _text(draft), n=0))[2:] if draft else []
        why = note(
            "recovery.differs",
            at=post.stamp.at.isoformat(),
            subject=read_headers(post.raw).subject,
            made=draft is not None,
        )
        details = [
            note("recovery.line", published=line[0] == "-", text=line[1:])
            for line in differences
            if line[0] in "+-" and line[1:].strip()
        ]
        halt_game(work, post.game, Halt("restore", now), since, why, details[:_MOST_LINES])


def _from_same_point(stamp: Stamp, posts: list[LostPost]) -> LostPost | None:
    point = stamp.tag, stamp.progress
    return next((post for post in posts if (post.stamp.tag, post.stamp.progress) == point), None)


def _is_accepted(work: UnitOfWork, post: LostPost) -> bool:
    lifted_at = work.game(post.game).state.halt_lifted_at
    return lifted_at is not None and post.stamp.at <= lifted_at


def _stamp_of(mail: dict[str, Any]) -> Stamp | None:
    return next(stamps_in(mail["message_id"].encode()), None)


def _text(raw: bytes) -> list[str]:
    try:
        return [line.text for line in read_mail(raw, len(raw)).lines]
    except Refusal:
        return []
