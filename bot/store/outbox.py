"""Mail to be sent. It waits, then is sent, fails or is dismissed. A resend is the same bytes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any, Literal, get_args

from sqlalchemy import Connection, bindparam, func, insert, or_, select, update

from bot.store.tables import outbox, storable

# In the order of sending.
Purpose = Literal["report", "prompt", "receipt", "alert", "stranger"]
PURPOSES: tuple[Purpose, ...] = get_args(Purpose)
WAITING, SENT, FAILED, DISMISSED = "waiting", "sent", "failed", "dismissed"


@dataclass(frozen=True, slots=True)
class QueuedMail:
    id: int
    status: str
    purpose: Purpose
    game: str | None
    message_id: str
    recipient: str
    subject: str
    queued_at: datetime
    attempts: int
    failing_since: datetime | None
    problem: str | None
    raw: bytes


_OUTGOING = select(*(outbox.c[field.name] for field in fields(QueuedMail)))
_READY = (
    select(outbox.c.id)
    .where(
        outbox.c.status == WAITING,
        outbox.c.priority <= bindparam("priority"),
        or_(outbox.c.not_before.is_(None), outbox.c.not_before <= bindparam("now")),
    )
    .order_by(outbox.c.priority, outbox.c.id)
    .limit(1)
)
_NEXT = _OUTGOING.where(outbox.c.id == _READY.correlate(None).scalar_subquery())
_SENDS = select(outbox.c.sent_number).where(outbox.c.sent_at > bindparam("since")).limit(1)
_FIRST_SEND = _SENDS.order_by(outbox.c.sent_at, outbox.c.sent_number)
_LAST_SEND = (
    select(outbox.c.sent_at, outbox.c.sent_number)
    .where(outbox.c.sent_at.is_not(None))
    .order_by(outbox.c.sent_at.desc(), outbox.c.sent_number.desc())
    .limit(1)
)
_SENDS_TO = select(func.count(), func.min(outbox.c.sent_at)).where(
    outbox.c.recipient == bindparam("recipient"), outbox.c.sent_at > bindparam("since")
)
_CHANGE = update(outbox).where(outbox.c.id == bindparam("number"))


class Outbox:
    """The outbox within one transaction. New mail is written together, by `flush`."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.queued: list[dict[str, Any]] = []

    def queue(
        self,
        raw: bytes,
        *,
        message_id: str,
        recipient: str,
        subject: str,
        game: str | None,
        purpose: Purpose,
        at: datetime,
        not_before: datetime | None = None,
    ) -> None:
        self.queued.append(
            {
                "status": WAITING,
                "priority": PURPOSES.index(purpose),
                "purpose": purpose,
                "game": game,
                "message_id": storable(message_id),
                "recipient": storable(recipient),
                "subject": storable(subject),
                "queued_at": at,
                "not_before": not_before,
                "attempts": 0,
                "raw": bytes(raw),
            }
        )

    def flush(self) -> None:
        if self.queued:
            self._connection.execute(insert(outbox), self.queued)
        self.queued = []

    def labelled(self, label: str, purpose: Purpose, since: datetime) -> list[str]:
        """The Message-IDs that hold this label, oldest first, whether or not they have gone."""
        query = select(outbox.c.message_id).where(
            outbox.c.purpose == purpose,
            outbox.c.queued_at > since,
            outbox.c.message_id.contains(label, autoescape=True),
        )
        new = (row["message_id"] for row in self.queued if row["purpose"] == purpose)
        stored = self._connection.scalars(query.order_by(outbox.c.id))
        return [*stored, *(each for each in new if label in each)]

    def has_written_to(self, recipient: str) -> bool:
        """In an earlier transaction, whether or not the mail has gone."""
        query = select(outbox.c.id).where(outbox.c.recipient == recipient).limit(1)
        return self._connection.scalar(query) is not None

    def rewrite(self, old_id: str, raw: bytes, message_id: str, safe_from: datetime) -> bool:
        """Replace an alert that cannot be sent before `safe_from`. False if there is none."""
        values = {"message_id": message_id, "raw": raw}
        for row in self.queued:
            if row["message_id"] == old_id and row["not_before"]:
                row.update(values)
                return True
        query = update(outbox).where(
            outbox.c.status == WAITING,
            outbox.c.priority == PURPOSES.index("alert"),
            outbox.c.message_id == old_id,
            outbox.c.attempts == 0,
            outbox.c.not_before > safe_from,
        )
        return bool(self._connection.execute(query.values(values)).rowcount)

    def strangers_answered(self, since: datetime) -> Counter[str]:
        query = select(outbox.c.recipient).where(
            outbox.c.purpose == "stranger", outbox.c.queued_at > since
        )
        return Counter(self._connection.scalars(query))

    def unsent(self, statuses: Sequence[str] = (WAITING, FAILED)) -> Iterator[QueuedMail]:
        query = _OUTGOING.where(outbox.c.status.in_(statuses)).order_by(outbox.c.id)
        for row in self._connection.execute(query.execution_options(yield_per=50)):
            yield QueuedMail(*row)

    def next_to_send(self, now: datetime, down_to: Purpose = "stranger") -> QueuedMail | None:
        ready = {"now": now, "priority": PURPOSES.index(down_to)}
        row = self._connection.execute(_NEXT, ready).first()
        return QueuedMail(*row) if row else None

    def sends_since(self, since: datetime) -> int:
        first = self._connection.scalar(_FIRST_SEND, {"since": since})
        if first is None:
            return 0
        return int(self._connection.execute(_LAST_SEND).one().sent_number - first + 1)

    def sends_to(self, recipient: str, since: datetime) -> tuple[int, datetime]:
        """How many, and when the first of them went."""
        window = {"recipient": recipient, "since": since}
        count, first = self._connection.execute(_SENDS_TO, window).one()
        return count, first or since

    def mark_sent(self, number: int, at: datetime) -> None:
        # Times stay in step with numbers even if the system's clock is put back.
        last_at, last_number = self._connection.execute(_LAST_SEND).first() or (at, 0)
        sent = {"sent_at": max(at, last_at), "sent_number": last_number + 1}
        self._change(number, status=SENT, problem=None, raw=b"", **sent)

    def mark_failed(self, mail: QueuedMail, problem: str) -> None:
        self._change(mail.id, status=FAILED, attempts=mail.attempts + 1, problem=storable(problem))

    def postpone(self, mail: QueuedMail, problem: str, now: datetime, until: datetime) -> None:
        self._change(
            mail.id,
            attempts=mail.attempts + 1,
            problem=storable(problem),
            failing_since=mail.failing_since or now,
            not_before=until,
        )

    def postpone_recipient(
        self, recipient: str, until: datetime, up_to: Purpose = "report"
    ) -> None:
        """Their mail of this purpose, and all that ranks below it."""
        theirs = update(outbox).where(
            outbox.c.priority >= PURPOSES.index(up_to),
            outbox.c.recipient == recipient,
            outbox.c.sent_at.is_(None),
            or_(outbox.c.not_before.is_(None), outbox.c.not_before < until),
        )
        self._connection.execute(theirs.values(not_before=until))

    def retry(self, numbers: Iterable[int] | None = None) -> list[int]:
        """Put failed or postponed mail, all or some, back in line."""
        held_up = or_(outbox.c.status == FAILED, outbox.c.attempts > 0)
        query = update(outbox).where(outbox.c.status.in_((WAITING, FAILED)), held_up)
        if numbers is not None:
            query = query.where(outbox.c.id.in_(list(numbers)))
        query = query.values(status=WAITING, attempts=0, failing_since=None, not_before=None)
        return sorted(self._connection.scalars(query.returning(outbox.c.id)))

    def dismiss(self, numbers: Iterable[int] | None = None) -> list[int]:
        """Stop trying these; or, if none are named, stop listing all that failed."""
        query = update(outbox).where(outbox.c.status.in_((WAITING, FAILED)))
        chosen = outbox.c.status == FAILED if numbers is None else outbox.c.id.in_(list(numbers))
        query = query.where(chosen).values(status=DISMISSED)
        return sorted(self._connection.scalars(query.returning(outbox.c.id)))

    def withdraw(self, game: str) -> None:
        """Forget the unsent mail of an unplayed game that an import replaces."""
        theirs = outbox.c.game == game, outbox.c.status != SENT
        self._connection.execute(outbox.delete().where(*theirs))

    def count(self, status: str) -> int:
        query = select(func.count()).where(outbox.c.status == status)
        return self._connection.execute(query).scalar_one()

    def oldest_waiting(self) -> datetime | None:
        query = select(func.min(outbox.c.queued_at)).where(outbox.c.status == WAITING)
        oldest: datetime | None = self._connection.scalar(query)
        return oldest

    def over_allowance(self, now: datetime) -> list[str]:
        """Those whose receipts or prompts wait because they have had too much mail this hour."""
        waiting = outbox.c.status == WAITING
        failing = select(outbox.c.recipient).where(waiting, outbox.c.attempts > 0)
        query = select(outbox.c.recipient).where(
            waiting,
            outbox.c.priority < PURPOSES.index("alert"),
            outbox.c.not_before > now,
            outbox.c.recipient.not_in(failing),
        )
        return sorted(self._connection.scalars(query.distinct()))

    def server_refusal(self) -> str | None:
        """Why mail waits, if the server has refused the account and taken nothing since."""
        query = select(outbox.c.problem, outbox.c.failing_since).where(
            outbox.c.status == WAITING, outbox.c.problem.startswith("SMTP server ")
        )
        row = self._connection.execute(query.order_by(outbox.c.id.desc()).limit(1)).first()
        if row and row.failing_since and not self.sends_since(row.failing_since):
            return str(row.problem)
        return None

    def _change(self, number: int, **values: object) -> None:
        self._connection.execute(_CHANGE, {"number": number, **values})
