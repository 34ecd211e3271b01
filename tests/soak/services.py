"""Real service processes, on a clock that the soak sets."""

import asyncio
import logging
import multiprocessing
import os
import signal
from datetime import UTC, datetime

from bot.config import load_config
from bot.service.loop import fetching, runner, sending
from tests.bots import START
from tests.servers.local import wait_until

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["tests.soak.warm"])
# Only a run that has failed waits this long, even on a crowded machine.
PATIENCE = 300


def _shorten_pauses():
    """Those between tries, which go by real time. Nothing else differs from `spoonbot run`."""
    runner.GLANCE_SECONDS /= 5
    runner.FIRST_RETRY_SECONDS /= 25
    runner.LONGEST_RETRY_SECONDS /= 3000
    fetching.ASK_AGAIN_SECONDS /= 100
    pause_after = sending._pause_after
    sending._pause_after = lambda mail: min(pause_after(mail), sending.MINUTE) / 200


def _serve(config_path, clock, ready):
    logging.basicConfig(filename=config_path.with_name("log"), level=logging.WARNING)
    _shorten_pauses()

    async def run():
        config = load_config(config_path)
        service = runner.Service(config, lambda: datetime.fromtimestamp(clock.value, UTC))
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, service.stop)
        asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, service.wake)
        ready.value = True
        await service.run()

    asyncio.run(run())


class Services:
    def __init__(self, config_path, count):
        self.count = count
        self._config_path = config_path
        self._running = {}
        # No lock: a killed reader would hold it for ever.
        self._clock = PROCESSES.RawValue("q", int(START.timestamp()))

    @property
    def now(self):
        return datetime.fromtimestamp(self._clock.value, UTC)

    def set_clock(self, moment):
        self._clock.value = int(moment.timestamp())
        self.wake()

    def wake(self):
        """Left alone, a service looks at the junk folder only twice a minute."""
        for process in self._running.values():
            os.kill(process.pid, signal.SIGUSR1)

    def start(self):
        for number in set(range(self.count)) - set(self._running):
            ready = PROCESSES.RawValue("b", False)
            process = PROCESSES.Process(target=_serve, args=(self._config_path, self._clock, ready))
            process.start()
            self._running[number] = process
            wait_until(lambda ready=ready: ready.value, "the service to start", PATIENCE)

    def stop(self):
        while self._running:
            _, process = self._running.popitem()
            process.terminate()
            process.join(PATIENCE)
            assert process.exitcode == 0, "SIGTERM did not stop the service cleanly"

    def kill(self, *numbers):
        """These, or all."""
        for number in numbers or list(self._running):
            process = self._running.pop(number)
            process.kill()
            process.join()
            assert process.exitcode == -signal.SIGKILL, "the service had died by itself"
