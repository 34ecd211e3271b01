"""Mail as it arrived, and what became of each message.

A message is "waiting" until it gets an outcome. "set aside" means that handling it raised, and
"delayed" that its game is stuck at an earlier deadline; either can become "waiting" again.
"kept" is a direct copy of a post, which is handled again once the list's copy has had time to come.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, Row, bindparam, func, insert, select, tuple_, update

from bot.store.tables import inbox, storable

WAITING, SET_ASIDE, DELAYED = "waiting", "set aside", "delayed"
KEPT = "kept"
UNHANDLED = (WAITING, SET_ASIDE, DELAYED, KEPT)
# A discarded copy of a letter, such as a Cc, must not shut out the copy that counts.
_TOOK_EFFECT = ("accepted", "held", "rejected")


@dataclass(frozen=True, slots=True)
class Arrival:
    """`trusted`: the operator vouches for the From. `by_hand`: it came through `deliver`."""

    raw: bytes
    arrived_at: datetime
    trusted: bool = False
    by_hand: bool = False
    oversized: bool = False

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.raw).hexdigest()[:40] + ("+" if self.trusted else "")


@dataclass(frozen=True, slots=True)
class Handled:
    """`reason` is logged, so it quotes nothing. Two copies of one letter share a `key`.

    `sender` is an address, and may go on after a space to say how it was proved.
    """

    outcome: Literal["accepted", "held", "rejected", "discarded", "kept"]
    reason: str
    key: str | None = None
    reference: str | None = None
    sender: str | None = None
    game: str | None = None


_ARRIVAL = (inbox.c.raw, inbox.c.arrived_at, inbox.c.trusted, inbox.c.by_hand, inbox.c.oversized)
_REFERRED_TO = (
    select(*_ARRIVAL, inbox.c.status)
    .where(inbox.c.reference == bindparam("reference"))
    .order_by(inbox.c.id)
)
_KNOWN = select(inbox.c.digest).where(inbox.c.digest.in_(bindparam("digests", expanding=True)))
_FIRST_WAITING = (
    select(inbox.c.id, *_ARRIVAL)
    .where(inbox.c.status == WAITING, inbox.c.arrived_at <= bindparam("until"))
    .order_by(inbox.c.arrived_at, inbox.c.id)
    .limit(16)
)
_NEXT_WAITING = _FIRST_WAITING.where(
    tuple_(inbox.c.arrived_at, inbox.c.id)
    > tuple_(bindparam("at", type_=inbox.c.arrived_at.type), bindparam("after"))
)
_WAITING_AFTER = (
    select(inbox.c.id)
    .where(inbox.c.status == WAITING, inbox.c.id > bindparam("after"))
    .order_by(inbox.c.id)
)
_RAW = (
    select(inbox.c.id, inbox.c.raw)
    .where(inbox.c.id.in_(bindparam("numbers", expanding=True)))
    .order_by(inbox.c.id)
)
_KEPT = select(inbox.c.arrived_at, inbox.c.id).where(inbox.c.status == KEPT)
_STATUS_BY_KEY = select(inbox.c.status).where(inbox.c.key == bindparam("key"))
_COUNT_SINCE = select(func.count()).where(
    inbox.c.sender == bindparam("sender"), inbox.c.arrived_at >= bindparam("since")
)
_MARK = update(inbox).where(inbox.c.id == bindparam("number"))


class Inbox:
    """The inbox within one transaction."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def add(self, arrivals: Sequence[Arrival], *, ignored_because: str | None = None) -> int:
        """Store those not seen before, and say how many. Of ignored mail, only the digest."""
        new: dict[str, Arrival] = {}
        for arrival in arrivals:
            new.setdefault(arrival.digest, arrival)
        digests = list(new)
        for start in range(0, len(digests), 500):
            page = {"digests": digests[start : start + 500]}
            for digest in self._connection.scalars(_KNOWN, page):
                del new[digest]
        rows = [
            {
                "digest": digest,
                "arrived_at": arrival.arrived_at,
                "trusted": arrival.trusted,
                "by_hand": arrival.by_hand,
                "oversized": arrival.oversized,
                "status": "discarded" if ignored_because else WAITING,
                "reason": ignored_because,
                "raw": None if ignored_because else arrival.raw,
            }
            for digest, arrival in new.items()
        ]
        if rows:
            self._connection.execute(insert(inbox), rows)
        return len(rows)

    def restore(self, rows: Iterable[dict[str, Any]]) -> None:
        """Take rows from a game file. They fill in what another game's file left as a digest."""
        known = select(inbox.c.digest, inbox.c.id, inbox.c.raw.is_(None), inbox.c.game)
        present = {digest: rest for digest, *rest in self._connection.execute(known)}
        new, fuller = {}, []
        for row in rows:
            if row["digest"] not in present:
                new[row["digest"]] = row
                continue
            number, is_digest_only, game = present[row["digest"]]
            if is_digest_only and game is None and row["game"]:
                fuller.append(row | {"number": number})
        if new:
            self._connection.execute(insert(inbox), list(new.values()))
        if fuller:
            self._connection.execute(_MARK, fuller)

    def waiting(self, until: datetime) -> Iterator[tuple[int, Arrival]]:
        """In order of arrival, a few at a time, since each may be large."""
        page = self._connection.execute(_FIRST_WAITING, {"until": until}).all()
        while page:
            yield from ((row.id, Arrival(*row[1:])) for row in page)
            place = {"until": until, "at": page[-1].arrived_at, "after": page[-1].id}
            page = self._connection.execute(_NEXT_WAITING, place).all()

    def kept(self) -> list[tuple[datetime, int]]:
        """The arrival and number of each kept message, earliest first."""
        return sorted((at, number) for at, number in self._connection.execute(_KEPT))

    def arrival(self, number: int) -> Arrival:
        return Arrival(
            *self._connection.execute(select(*_ARRIVAL).where(inbox.c.id == number)).one()
        )

    def waiting_after(self, number: int) -> Iterator[tuple[int, bytes]]:
        """The numbers come first: no index gives waiting mail in this order a page at a time."""
        numbers = self._connection.scalars(_WAITING_AFTER, {"after": number}).all()
        for at in range(0, len(numbers), 16):
            page = self._connection.execute(_RAW, {"numbers": numbers[at : at + 16]}).all()
            yield from ((row.id, row.raw) for row in page)

    def date_no_later_than(self, moment: datetime) -> None:
        """For mail that was dated by a clock that ran ahead, and would wait until then."""
        ahead = inbox.c.status.in_(UNHANDLED), inbox.c.arrived_at > moment
        self._connection.execute(update(inbox).where(*ahead).values(arrived_at=moment))

    def mark(self, number: int, handled: Handled) -> None:
        self._mark(
            number,
            handled.outcome,
            handled.reason,
            key=storable(handled.key),
            reference=storable(handled.reference),
            sender=storable(handled.sender),
            game=handled.game,
        )

    def set_aside(self, number: int, reason: str) -> None:
        self._mark(number, SET_ASIDE, reason)

    def delay(self, number: int, game: str) -> None:
        self._mark(number, DELAYED, "its game is stuck at an earlier deadline", game=game)

    def _mark(self, number: int, status: str, reason: str, **more: str | None) -> None:
        blank = dict.fromkeys(("key", "reference", "sender", "game"))
        mark = {"number": number, "status": status, "reason": storable(reason)}
        self._connection.execute(_MARK, blank | mark | more)

    def already_handled(self, key: str) -> bool:
        """Whether a letter with this key was accepted, held or rejected."""
        statuses = self._connection.scalars(_STATUS_BY_KEY, {"key": storable(key)}).all()
        return any(status in _TOOK_EFFECT for status in statuses)

    def latest_reason(self, key: str) -> str | None:
        query = select(inbox.c.reason).where(inbox.c.key == storable(key))
        reason: str | None = self._connection.scalar(query.order_by(inbox.c.id.desc()).limit(1))
        return reason

    def letters_from(self, sender: str, since: datetime) -> int:
        """How many handled letters of theirs arrived at or after `since`."""
        window = {"sender": storable(sender), "since": since}
        return self._connection.execute(_COUNT_SINCE, window).scalar_one()

    def stored(self, reference: str) -> Arrival | None:
        """The accepted, held or rejected letter with this reference."""
        for row in self._connection.execute(_REFERRED_TO, {"reference": storable(reference)}).all():
            if row.raw is not None and row.status in _TOOK_EFFECT:
                return Arrival(*row[:-1])
        return None

    def release(self, game: str) -> int:
        """Let the mail that waited for a stuck game be handled."""
        delayed = update(inbox).where(inbox.c.status == DELAYED, inbox.c.game == game)
        return self._connection.execute(delayed.values(status=WAITING, reason=None)).rowcount

    def retry(self, numbers: Iterable[int] | None = None) -> list[int]:
        """Put set-aside mail, all or some, back in line."""
        return self._move_set_aside(numbers, WAITING, None)

    def dismiss(self, numbers: Iterable[int] | None = None) -> list[int]:
        return self._move_set_aside(numbers, "discarded", "dismissed by the operator")

    def _move_set_aside(
        self, numbers: Iterable[int] | None, status: str, reason: str | None
    ) -> list[int]:
        query = update(inbox).where(inbox.c.status == SET_ASIDE)
        if numbers is not None:
            query = query.where(inbox.c.id.in_(list(numbers)))
        query = query.values(status=status, reason=reason)
        return sorted(self._connection.scalars(query.returning(inbox.c.id)))

    def count(self, status: str) -> int:
        query = select(func.count()).where(inbox.c.status == status)
        return self._connection.execute(query).scalar_one()

    def oldest_waiting(self) -> datetime | None:
        query = select(func.min(inbox.c.arrived_at)).where(inbox.c.status == WAITING)
        oldest: datetime | None = self._connection.scalar(query)
        return oldest

    def rows(self, statuses: Sequence[str] | None = None) -> Iterable[Row[Any]]:
        query = select(inbox).order_by(inbox.c.id).execution_options(yield_per=50)
        if statuses is not None:
            query = query.where(inbox.c.status.in_(statuses))
        return self._connection.execute(query)
