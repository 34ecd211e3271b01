"""`spoonbot run`: read, handle, send and publish, each in a loop that outlives any failure.

service = Service(config, clock)
running = asyncio.create_task(service.run())
await service.started.wait()
service.wake()  # after moving the clock
service.stop()
await running
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, suppress
from datetime import datetime
from functools import partial

from bot.config import Config
from bot.service.faults import describe
from bot.service.loop.engine import Engine, let_others_write, write_sites
from bot.service.loop.fetching import Fetcher
from bot.service.loop.progress import Progress
from bot.service.loop.sending import OutboxSender
from bot.service.loop.storage import Clock, wall_clock
from bot.service.unit_of_work import Arrival
from bot.store.errors import StoreError
from bot.transport.errors import ImapError, ServerError, Trouble
from bot.transport.listener import listen

log = logging.getLogger(__name__)

# How soon work left by another process, or a passing deadline, is noticed.
GLANCE_SECONDS = 1.0
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 0.25, 300
STOP_SECONDS = 5
ONCE_SECONDS = 600


class Service:
    def __init__(self, config: Config, clock: Clock = wall_clock) -> None:
        # A short wait for the lock keeps stopping quick. The loops try again.
        self.engine = Engine(config, patience=3)
        self.started = asyncio.Event()
        self.listener_port: int | None = None
        self._config = config
        self._clock = clock
        self._fetcher = Fetcher(self.engine, clock) if config.imap else None
        self._outbox_sender = OutboxSender(self.engine, clock) if config.smtp else None
        self._stopping = asyncio.Event()
        self._to_read, self._to_handle = asyncio.Event(), asyncio.Event()
        self._to_send, self._to_publish = asyncio.Event(), asyncio.Event()

    def wake(self) -> None:
        """Look at the mailbox, the clock and the outbox now. Call it on the service's loop."""
        self._to_read.set()
        self._to_handle.set()

    def stop(self) -> None:
        self._stopping.set()

    async def run(self) -> None:
        """Until `stop`. A message that is being sent just then has a few seconds to finish."""
        async with AsyncExitStack() as stack:
            await self._open(stack)
            if where := self._config.listener:
                most = self._config.limits.message_bytes
                listener = listen(where, self._config.address, self._receive, most)
                self.listener_port = await stack.enter_async_context(listener)
                log.info("Listening on %s:%d.", where.host, self.listener_port)
            # A crash, or a new site_dir, may have left a site behind its game.
            self.engine.stale_sites.update(self._config.games)
            steps = [self._handle, self._publish, *([self._read] if self._fetcher else [])]
            tasks = [asyncio.create_task(self._keep_at(step)) for step in steps]
            sending = (
                [asyncio.create_task(self._keep_at(self._send))] if self._outbox_sender else []
            )
            log.info("Running %d game(s) as %s.", len(self._config.games), self._config.address)
            self.started.set()
            try:
                await self._stopping.wait()
            finally:
                self.stop()
                self._to_send.set()
                await _finish(tasks, 0)
                await _finish(sending, STOP_SECONDS)
        log.info("Stopped.")

    async def once(self) -> list[str]:
        """Read, tick and send, once. Returns what went wrong."""
        problems: list[str] = []
        async with AsyncExitStack() as stack:
            await self._open(stack)
            work = asyncio.create_task(self._once(problems))
            stopping = asyncio.create_task(self._stopping.wait())
            await asyncio.wait([work, stopping], return_when=asyncio.FIRST_COMPLETED)
            await _finish([stopping], 0)
            await _finish([work], STOP_SECONDS)
            if not work.cancelled():
                work.result()
        return problems

    async def _once(self, problems: list[str]) -> None:
        if self._fetcher:
            try:
                await self._fetcher.read()
            except ImapError as error:
                problems.append(f"{error}. No deadline passes until the mailbox has been read.")
        progress = Progress(more=True)
        while progress.more and not self._stopping.is_set():
            progress = await self.engine.call(self._batch)
        problems += [f"{name} is stuck at a deadline, or stopped." for name in progress.stuck]
        if self._outbox_sender:
            end = time.monotonic() + ONCE_SECONDS
            try:
                await self._outbox_sender.send_ready(
                    lambda: self._going() and time.monotonic() < end
                )
            except ServerError as error:
                problems.append(f"{error}. The mail waits in the outbox.")

    async def _open(self, stack: AsyncExitStack) -> None:
        stack.push_async_callback(asyncio.to_thread, self.engine.close)
        await self.engine.call(self.engine.require_games)
        stack.push_async_callback(self.engine.call, self.engine.refresh_sites)
        if self._fetcher:
            await stack.enter_async_context(self._fetcher.mailbox)
        if self._outbox_sender:
            await stack.enter_async_context(self._outbox_sender.sender)
        else:
            log.warning("The config has no [smtp], so mail will wait in the outbox.")

    def _going(self) -> bool:
        return not self._stopping.is_set()

    async def _keep_at(self, step: Callable[[], Awaitable[None]]) -> None:
        """Repeat the step, backing off while it fails."""
        pause, last_problem = FIRST_RETRY_SECONDS, None
        while self._going():
            longest = LONGEST_RETRY_SECONDS
            try:
                await step()
            except ServerError as error:
                problem = f"{error}."
                if error.trouble is Trouble.LOGIN:  # Providers lock out those who keep knocking.
                    pause = max(pause, 5)
            except StoreError as error:
                problem, longest = str(error), 15
            except Exception as error:
                problem = f"Unexpected {describe(error)}."
            else:
                if last_problem:
                    log.info("Recovered from: %s", last_problem)
                pause, last_problem = FIRST_RETRY_SECONDS, None
                continue
            log.warning("%s Trying again in %g s.", problem, pause)
            await _wait(self._stopping, pause)
            pause, last_problem = min(pause * 2, longest), problem

    async def _receive(self, raw: bytes) -> None:
        await self.engine.call(lambda: self.engine.receive([Arrival(raw, self._clock())]))
        self._to_handle.set()

    async def _read(self) -> None:
        assert self._fetcher
        if self._fetcher.read_up_to:
            await self._wait_for_mail(self._fetcher)
        wanted = self._to_read.is_set()
        self._to_read.clear()
        if await self._fetcher.read() or wanted:
            self._to_handle.set()

    async def _wait_for_mail(self, fetcher: Fetcher) -> None:
        waiting = asyncio.create_task(fetcher.mailbox.wait(60))
        woken = asyncio.create_task(self._to_read.wait())
        try:
            await asyncio.wait([waiting, woken], return_when=asyncio.FIRST_COMPLETED)
        finally:
            await _finish([waiting, woken], 0)
        if not waiting.cancelled() and isinstance(error := waiting.exception(), ImapError):
            await fetcher.failed(error)
            raise error

    def _batch(self) -> Progress:
        now = self._clock()
        read_up_to: datetime | None = self._fetcher.read_up_to if self._fetcher else now
        progress = self.engine.run_batch(now, read_up_to)
        if progress.more:
            let_others_write()
        return progress

    async def _handle(self) -> None:
        self._to_handle.clear()
        # A backlog is handled in order of arrival, which is known only once all of it is in.
        if not (self._fetcher and self._fetcher.mid_backlog):
            progress = await self.engine.call(self._batch)
            self._to_send.set()
            self._to_publish.set()
            if progress.blocked:
                self._to_read.set()
            if progress.more:
                return
        await _wait(self._to_handle, GLANCE_SECONDS)

    async def _send(self) -> None:
        assert self._outbox_sender
        await self._to_send.wait()
        self._to_send.clear()
        try:
            await self._outbox_sender.send_ready(self._going)
        except BaseException:
            self._to_send.set()
            raise

    async def _publish(self) -> None:
        await self._to_publish.wait()
        self._to_publish.clear()
        if states := await self.engine.call(self.engine.take_stale_sites):
            await asyncio.to_thread(partial(write_sites, self._config, states))


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


async def _finish(tasks: Sequence[asyncio.Task[object]], grace: float) -> None:
    if tasks and grace:
        await asyncio.wait(tasks, timeout=grace)
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
