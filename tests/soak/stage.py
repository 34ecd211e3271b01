"""Real service processes on a clock that the soak sets, and the faults that strike them."""

import asyncio
import logging
import multiprocessing
import signal
import time
from collections import Counter
from datetime import UTC, datetime

from bot.config import load_config
from bot.service.loop.clock import next_due
from bot.service.loop.runner import Service
from bot.store.inbox import WAITING
from bot.store.journal import entries
from tests.bots import KINDS, START
from tests.servers.local import wait_until
from tests.servers.sink import DROP

# Forking from a process that has done the imports makes a restart cheap. It has opened nothing.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["tests.soak.stage"])


def serve(config_path, clock, ready):
    logging.basicConfig(filename=config_path.with_name("log"), level=logging.WARNING)

    async def run():
        service = Service(
            load_config(config_path), lambda: datetime.fromtimestamp(clock.value, UTC)
        )
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, service.stop)
        ready.value = True
        running, seen = asyncio.create_task(service.run()), clock.value
        while not running.done():
            await asyncio.wait([running], timeout=0.02)
            if clock.value != seen:
                seen = clock.value
                service.wake()
        running.result()

    asyncio.run(run())


class Stage:
    def __init__(self, bot, imap, user, sink, imap_line, smtp_line, processes):
        self.bot, self.engine = bot, bot.engine()
        self.faults = Counter()
        self._imap, self._user, self._sink = imap, user, sink
        self._imap_line, self._smtp_line = imap_line, smtp_line
        # No lock: a killed reader would hold it for ever.
        self._clock = PROCESSES.RawValue("q", int(START.timestamp()))
        self._services = [None] * processes
        self._letters = 0

    def __enter__(self):
        self._start()
        return self

    def __exit__(self, *_):
        self._kill(*range(len(self._services)))
        self.engine.close()

    def play(self, scene, chance=None, faults=0):
        """Without `chance`, nothing goes wrong, and an outage is a clean stop."""
        self._clock.value = int(scene.at.timestamp())
        if scene.down_until:
            self._outage(scene, chance)
        letters = [] if scene.down_until else scene.letters
        strikes = Counter(chance.randrange(len(letters) or 1) for _ in range(faults))
        for position, raw in enumerate(letters or [None]):
            if raw:
                self._append(raw, scene.at)
            for _ in range(strikes[position]):
                self._strike(chance)
        wait_until(self._settled, "the bot to catch up", 180)

    def outcome(self):
        verify = self.bot.command("verify")
        with self.engine.reading() as work:
            return {
                "states": [work.game(name).state for name in KINDS],
                "journal": [each for name in KINDS for each in entries(work.connection, name)],
                "inbox": [(row.digest, row.status) for row in work.inbox.rows()],
                "mail": [(each.recipients[0], each.raw) for each in self._sink.received],
                "verify": verify.output,
                "verified": verify.exit_code == 0,
            }

    def _outage(self, scene, chance):
        if chance:
            self._imap_line.down()
            self.faults["mailbox outages over a deadline"] += 1
        else:
            self._stop()
        for raw in scene.letters:
            self._append(raw, scene.at)
        self._clock.value = int(scene.down_until.timestamp())
        if chance:
            time.sleep(1.5)  # Time enough for a deadline to pass, if the bot would let it.
            self._imap_line.mend()
        self._start()

    def _strike(self, chance):
        kind = chance.choices(("kills", "IMAP drops", "SMTP drops"), (6, 2, 2))[0]
        victim, pause = chance.randrange(len(self._services)), chance.random()
        at_work, how = chance.random() < 0.7, chance.random()
        if at_work:
            self._wait_for_work()
        time.sleep(pause * (0.01 if at_work else 0.15))
        if kind == "kills":
            self._kill(victim)
            self._start()
        elif kind == "IMAP drops":
            self._imap_line.drop()
        elif how < 0.5:
            self._smtp_line.drop()
        else:
            # The worst moment: the server has the message, and the bot never hears so.
            self._sink.refuse("KEPT", DROP, times=1)
        self.faults[kind] += 1

    def _wait_for_work(self):
        """Until the bot stores, handles or sends something, so that the fault finds it busy."""
        before, end = self._progress(), time.monotonic() + 0.5
        while not self._settled() and self._progress() == before and time.monotonic() < end:
            time.sleep(0.002)

    def _progress(self):
        with self.engine.database.read() as connection:
            query = "SELECT (SELECT count(*) FROM inbox), count(*), count(sent_at) FROM outbox"
            return tuple(connection.exec_driver_sql(query).one())

    def _settled(self):
        now = datetime.fromtimestamp(self._clock.value, UTC)
        with self.engine.reading() as work:
            stored = work.connection.exec_driver_sql("SELECT count(*) FROM inbox").scalar()
            dues = [next_due(game.state) for game in work.games()]
            return (
                stored >= self._letters
                and not work.inbox.count(WAITING)
                and not work.outbox.count(WAITING)
                and all(due is None or due > now for due in dues)
            )

    def _append(self, raw, at):
        self._imap.append(raw, user=self._user, arrived=at)
        self._letters += 1

    def _start(self):
        for number, service in enumerate(self._services):
            if service is None:
                ready = PROCESSES.RawValue("b", False)
                arguments = (self.bot.path, self._clock, ready)
                self._services[number] = PROCESSES.Process(target=serve, args=arguments)
                self._services[number].start()
                wait_until(lambda ready=ready: ready.value, "the service to start")

    def _stop(self):
        for number, service in enumerate(self._services):
            service.terminate()
            service.join(20)
            assert service.exitcode == 0, "SIGTERM did not stop the service cleanly"
            self._services[number] = None

    def _kill(self, *numbers):
        for number in numbers:
            if service := self._services[number]:
                service.kill()
                service.join()
                assert service.exitcode == -signal.SIGKILL, "the service had died by itself"
                self._services[number] = None
