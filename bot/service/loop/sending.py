"""From the outbox to the SMTP server.

One process sends at a time. Each message is marked as sent before the next is offered, so a crash
repeats at most one, with the same Message-ID. Nothing is sent unless the database has just taken
a write: on a full disk the same report would otherwise go out at every start. The caps go by real
time, whatever the games' clock says.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from functools import partial

from bot.config import Limits
from bot.game.notes import note
from bot.service.loop.storage import Clock, Storage, wall_clock
from bot.service.outgoing.alerts import alert
from bot.service.unit_of_work import UnitOfWork
from bot.store import heartbeat
from bot.store.errors import Unavailable
from bot.store.outbox import Outbox, Purpose, QueuedMail
from bot.transport.errors import AccountRefused, MessageDeferred, MessageError
from bot.transport.smtp import Sender

log = logging.getLogger(__name__)

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
GIVE_UP_AFTER = 5 * DAY
# Up to this many tries, a deferred message keeps its place ahead of its recipient's other mail.
_KEEPS_ITS_PLACE = 6


class OutboxSender:
    def __init__(self, storage: Storage, clock: Clock = wall_clock) -> None:
        assert storage.config.smtp
        self.sender = Sender(storage.config.smtp, storage.config.address)
        self._storage = storage
        self._clock = clock
        self._limits = storage.config.limits

    async def send_ready(self, go_on: Callable[[], bool] = lambda: True) -> int:
        """Send all that may go now, and say how many. Raises SmtpUnavailable or StoreError."""
        if not await self._storage.call(self._any_ready):
            return 0
        sent = 0
        held = ExitStack()
        try:
            right = self._storage.database.right_to_send()
            if not await self._storage.call(partial(held.enter_context, right)):
                return 0
            mail = await self._storage.call(self._first)
            while mail and go_on():
                error = None
                try:
                    await self.sender.send(mail.recipient, mail.raw)
                    sent += 1
                except MessageError as refusal:
                    error = refusal
                except AccountRefused as refusal:
                    await self._storage.call(partial(self._step_aside, mail, refusal))
                    raise
                mail = await self._insist(partial(self._settle, mail, error), go_on)
        finally:
            await asyncio.shield(self._storage.call(held.close))
            if sent:
                log.info("Sent %d message%s.", sent, "s" * (sent != 1))
        return sent

    async def _insist(
        self, settle: Callable[[], QueuedMail | None], go_on: Callable[[], bool]
    ) -> QueuedMail | None:
        """To forget that a message went would be to send it again, so wait for the database."""
        pause = 0.25
        while True:
            try:
                return await asyncio.shield(self._storage.call(settle))
            except Unavailable as error:
                if not go_on():
                    raise
                log.warning("%s Sending waits for it.", error)
                await asyncio.sleep(pause)
                pause = min(pause * 2, 30)

    def _any_ready(self) -> bool:
        with self._storage.database.read() as connection:
            return self._candidate(Outbox(connection), datetime.now(UTC)) is not None

    def _first(self) -> QueuedMail | None:
        with self._storage.database.write() as connection:
            heartbeat.note_sending(connection, datetime.now(UTC))
            return self._next(Outbox(connection))

    def _settle(self, mail: QueuedMail, error: MessageError | None) -> QueuedMail | None:
        now = datetime.now(UTC)
        with self._storage.unit_of_work() as work:
            failing_for = now - (mail.failing_since or now)
            if error is None:
                work.outbox.mark_sent(mail.id, now)
            elif isinstance(error, MessageDeferred) and failing_for < GIVE_UP_AFTER:
                _postpone(work.outbox, mail, error, now, _pause_after(mail))
                log.warning("Outgoing message %d was put off (SMTP %d).", mail.id, error.code)
            else:
                self._give_up(work, mail, error)
            return self._next(work.outbox)

    def _step_aside(self, mail: QueuedMail, error: AccountRefused) -> None:
        """The refusal may be for this recipient after all, so the next try is with another.

        It is given up only if other mail has been going meanwhile.
        """
        now = datetime.now(UTC)
        since = mail.failing_since or now
        with self._storage.unit_of_work() as work:
            if now - since >= GIVE_UP_AFTER and work.outbox.sends_since(since):
                self._give_up(work, mail, error)
            else:
                pause = _pause_after(mail) if mail.attempts else timedelta()
                _postpone(work.outbox, mail, error, now, pause)

    def _give_up(self, work: UnitOfWork, mail: QueuedMail, error: Exception) -> None:
        work.outbox.mark_failed(mail, str(error))
        code = f" (SMTP {error.code})" if isinstance(error, MessageError) else ""
        log.error("Outgoing message %d failed%s. See `spoonbot outbox`.", mail.id, code)
        game = mail.game if mail.game and work.has_game(mail.game) else None
        if mail.purpose == "stranger":  # Their addresses are often forged.
            work.outbox.dismiss([mail.id])
        elif mail.purpose != "alert":  # An alert about an alert would loop.
            told = note(
                "service.undeliverable",
                number=mail.id,
                recipient=mail.recipient,
                purpose=mail.purpose,
                problem=str(error),
            )
            alert(work, told, self._clock(), game)
            work.outbox.flush()

    def _next(self, outbox: Outbox) -> QueuedMail | None:
        now = datetime.now(UTC)
        while (mail := self._candidate(outbox, now)) and mail.purpose != "report":
            count, first = outbox.sends_to(mail.recipient, now - HOUR)
            allowed = self._limits.replies_per_address_per_hour
            # Half of it is kept for prompts and for the answers to what they write.
            if count < (-(-allowed // 2) if mail.purpose == "alert" else allowed):
                break
            outbox.postpone_recipient(mail.recipient, first + HOUR, mail.purpose)
        return mail

    def _candidate(self, outbox: Outbox, now: datetime) -> QueuedMail | None:
        if outbox.sends_since(now - MINUTE) >= self._limits.sends_per_minute:
            return None
        lowest = _lowest_purpose(outbox.sends_since(now - DAY), self._limits)
        return outbox.next_to_send(now, lowest) if lowest else None


def _pause_after(mail: QueuedMail) -> timedelta:
    return min(timedelta(seconds=4 ** min(mail.attempts, 6)), HOUR)


def _postpone(
    outbox: Outbox, mail: QueuedMail, error: Exception, now: datetime, pause: timedelta
) -> None:
    outbox.postpone(mail, str(error), now, now + pause)
    if mail.attempts < _KEEPS_ITS_PLACE:
        outbox.postpone_recipient(mail.recipient, now + pause)


def _lowest_purpose(sent_today: int, limits: Limits) -> Purpose | None:
    """The end of the day's allowance is kept for the mail that the game waits on."""
    left = limits.sends_per_day - sent_today
    if left <= 0:
        return None
    if left <= limits.sends_per_day // 10:
        return "prompt"
    return "alert" if left <= limits.sends_per_day // 2 else "stranger"
