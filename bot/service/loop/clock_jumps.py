"""Noticing that the system clock has jumped, before any deadline passes by it.

A running process compares it with a clock that nobody can set. A new one can only see that far too
long has gone by since the last. Either way the referee is asked, since it may have been downtime.
"""

import time
from datetime import UTC, datetime, timedelta

from bot.game.games import next_deadline
from bot.game.notes import note
from bot.game.records import Halt
from bot.game.referee.halting import ClockCameBack
from bot.service.loop.halts import halt_game
from bot.service.loop.storage import HEARTBEAT_SECONDS
from bot.service.outgoing.alerts import alert
from bot.service.unit_of_work import UnitOfWork
from bot.store import heartbeat

SLACK = timedelta(hours=1)
LONGEST_DOWNTIME = timedelta(days=30)
# Where there is one, the clock that also counts while the machine sleeps.
_STEADY = getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)


class ClockWatch:
    def __init__(self) -> None:
        self._offset = _offset()

    def look(self, work: UnitOfWork, now: datetime) -> None:
        """`now` is the batch's time, which `--at` may have put in the past."""
        offset = _offset()
        clock = max(now, datetime.fromtimestamp(int(time.time()), UTC))
        last = heartbeat.last_tick(work.connection)
        if last is None:
            heartbeat.note_tick(work.connection, clock)
            return
        gap = clock - last
        if gap < -SLACK:
            _come_back(work, last, clock)
        elif now - last > LONGEST_DOWNTIME or min(gap, offset - self._offset) > SLACK:
            _go_ahead(work, last, clock)
        if abs(gap) >= timedelta(seconds=HEARTBEAT_SECONDS):
            heartbeat.note_tick(work.connection, clock)
        if abs(gap) <= SLACK:
            # Not sooner: this transaction may fail, and the jump must then be seen again.
            self._offset = offset


def _offset() -> timedelta:
    return timedelta(seconds=time.time() - time.clock_gettime(_STEADY))


def _go_ahead(work: UnitOfWork, last: datetime, now: datetime) -> None:
    for game in work.games():
        deadline = next_deadline(game.state)
        if game.state.halt or deadline is None:
            continue
        stops = deadline <= now
        why = note("recovery.clock_ahead", last=last.isoformat(), now=now.isoformat(), stops=stops)
        if stops:
            halt_game(work, game.name, Halt("clock", now), min(last, deadline), why)
        else:
            alert(work, why, now, game.name)


def _come_back(work: UnitOfWork, last: datetime, now: datetime) -> None:
    work.inbox.date_no_later_than(now)
    for game in work.games():
        closed_at = game.state.closed_at
        passed = closed_at is not None and closed_at > now
        game.record(ClockCameBack(now), now)
        why = note(
            "recovery.clock_back",
            last=last.isoformat(),
            now=now.isoformat(),
            passed=passed,
            kind=game.config.kind,
        )
        alert(work, why, now, game.name)
