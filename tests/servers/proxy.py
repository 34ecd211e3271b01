"""A TCP proxy between two loopback ports that breaks on demand. It has a thread."""

import asyncio
import contextlib

from tests.servers.local import HOST, in_thread


class Proxy:
    def __init__(self, target_port):
        self.port = 0
        self.target_port = target_port
        self.connections = 0
        self._writers = set()
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._down = False
        self._bytes_left = None
        self._run = None

    def drop(self):
        """Cut every open connection. New ones work."""
        self._call(self._drop)

    def drop_after(self, count):
        """Cut every connection once the server has sent this many more bytes."""
        self._bytes_left = count

    def hang(self):
        """Keep connections open, old and new, but pass nothing until `mend`."""
        self._call(self._flowing.clear)

    def down(self):
        """Cut every connection, old and new, until `mend`."""
        self._down = True
        self.drop()

    def mend(self):
        self._down, self._bytes_left = False, None
        self._call(self._flowing.set)

    def _call(self, action):
        async def call():
            action()

        self._run(call())

    def _drop(self):
        for writer in list(self._writers):
            writer.transport.abort()

    async def _attend(self, reader, writer):
        self.connections += 1
        ends = {writer}
        self._writers |= ends
        try:
            with contextlib.suppress(OSError, asyncio.CancelledError):
                if not self._down:
                    answers, questions = await asyncio.open_connection(HOST, self.target_port)
                    ends.add(questions)
                    self._writers |= ends
                    await asyncio.gather(
                        self._pump(reader, questions, counted=False),
                        self._pump(answers, writer, counted=True),
                    )
        finally:
            self._writers -= ends
            for end in ends:
                end.transport.abort()

    async def _pump(self, reader, writer, counted):
        with contextlib.suppress(OSError):
            while data := await reader.read(65536):
                await self._flowing.wait()
                if counted and self._bytes_left is not None:
                    if len(data) >= self._bytes_left:
                        writer.write(data[: self._bytes_left])
                        self._bytes_left = None
                        self._drop()
                        break
                    self._bytes_left -= len(data)
                writer.write(data)
                await writer.drain()
        writer.close()

    @contextlib.asynccontextmanager
    async def _serving(self):
        server = await asyncio.start_server(self._attend, HOST, 0)
        try:
            yield server.sockets[0].getsockname()[1]
        finally:
            server.close()
            self._drop()


@contextlib.contextmanager
def proxy(target_port):
    broker = Proxy(target_port)
    with in_thread(broker._serving()) as (broker.port, broker._run):
        yield broker
