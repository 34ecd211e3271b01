"""One game, run by the real service between loopback mail servers, on a clock that we move."""

import asyncio
import os
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.message import EmailMessage
from pathlib import Path

import aiosmtplib

from bot.config import config_text, parse_config
from bot.demo.people import Mail, OffScript, ScriptedPerson, as_sent
from bot.demo.servers import HOST, MailingList, imap_server, mail_system
from bot.game.actions import Kind
from bot.game.games import next_due, public_view
from bot.game.state import Game
from bot.game.view import View
from bot.service.admin.new_game import create_game
from bot.service.loop.engine import Engine
from bot.service.loop.runner import Service
from bot.service.outgoing.site import publish_site

BOT = "spoonbot@example.org"
PATIENCE_SECONDS = 60
_PASSWORD_VARIABLE = "SPOONBOT_DEMO_PASSWORD"
_BETWEEN_LETTERS = timedelta(minutes=23)


@dataclass(frozen=True)
class GameSetup:
    """What is played, and by whom. Everyone is on the list."""

    name: str
    kind: Kind
    referee: str
    players: Sequence[str]

    @property
    def list_address(self) -> str:
        return f"{self.kind}@lists.example.org"


class RunningGame:
    """At the end, good or bad, `keep` is given each message once: a post as subscribers got it."""

    def __init__(self, setup: GameSetup, start: datetime, keep: Callable[[Mail], object]) -> None:
        self.setup = setup
        self.now = start
        self.referee = ScriptedPerson(setup.referee)
        self.players = [ScriptedPerson(name) for name in setup.players]
        self._people = {person.address: person for person in (self.referee, *self.players)}
        self._keep = keep
        self._mail: list[Mail] = []
        self._service: Service
        self._running: asyncio.Task[None]
        self._smtp: aiosmtplib.SMTP

    @asynccontextmanager
    async def open(self, folder: Path) -> AsyncIterator[None]:
        """The bot keeps its database in `folder`."""
        setup = self.setup
        the_list = MailingList(setup.list_address, setup.name, [BOT, *self._people])
        async with AsyncExitStack() as stack:
            stack.callback(self._hand_over)
            mailbox = await stack.enter_async_context(imap_server(BOT))
            system = await stack.enter_async_context(
                mail_system(mailbox, [the_list], lambda: self.now, self._delivered)
            )
            os.environ[_PASSWORD_VARIABLE] = mailbox.password
            stack.callback(os.environ.pop, _PASSWORD_VARIABLE)
            text = config_text(
                address=BOT,
                game=setup.name,
                kind=setup.kind,
                list_address=setup.list_address,
                referee=self.referee.address,
                imap=mailbox.settings(_PASSWORD_VARIABLE),
                smtp=system.settings(),
            )
            config = parse_config(text, folder)
            with Engine(config, create=True) as engine, engine.unit_of_work() as work:
                # A known secret deals the same countries every time.
                create_game(work, setup.name, self.now, secret=f"the demo of {setup.kind}")
            self._smtp = aiosmtplib.SMTP(
                hostname=HOST, port=system.port, local_hostname="example.org", start_tls=False
            )
            await stack.enter_async_context(self._smtp)
            self._service = Service(config, lambda: self.now)
            self._running = asyncio.create_task(self._service.run())
            stack.push_async_callback(self._stop)
            await self._until(self._service.started.is_set, "the bot to start")
            await self._all_sent()
            yield

    async def view(self) -> View:
        return public_view(await self._state())

    async def publish(self, folder: Path) -> None:
        config = self._service.engine.config
        publish_site(config, config.game(), await self._state(), folder)

    async def send(self, message: EmailMessage) -> None:
        self.now += _BETWEEN_LETTERS
        sender, recipient, raw = as_sent(message, self.now)
        await self._smtp.sendmail(sender, [recipient], raw)

    async def ask(self, person: ScriptedPerson, message: EmailMessage) -> Mail:
        """Send it, and return the receipt that `person` gets, whatever that says."""
        seen, asked = len(person.inbox), message["Message-ID"]
        await self.send(message)

        def receipt() -> Mail | None:
            return next((mail for mail in person.inbox[seen:] if mail.answers == asked), None)

        await self._until(receipt, f'a receipt for "{message["Subject"]}" from {person.name}')
        await self._all_sent()
        found = receipt()
        assert found
        return found

    async def do(self, person: ScriptedPerson, message: EmailMessage) -> Mail:
        """As `ask`, but every line must be carried out."""
        receipt = await self.ask(person, message)
        if receipt.troubles() or "DONE (" not in receipt.text:
            raise OffScript(f"the bot did not do as {person.name} asked:\n\n{receipt.text}")
        return receipt

    async def run_clock_to(self, moment: datetime) -> None:
        """Stopping at all that falls due on the way, or the bot would take it for downtime."""
        while (due := next_due(await self._state())) and due <= moment:
            self.now = max(self.now, due)
            self._service.wake()
            async with self._patiently(f"the bot to do what was due at {due}"):
                while next_due(await self._state()) == due:
                    await self._pause()
            await self._all_sent()
        self.now = max(self.now, moment)

    async def run_clock_to_deadline(self, less: timedelta = timedelta()) -> None:
        deadline = (await self.view()).deadline
        if deadline is None:
            raise OffScript("expected the game to have a deadline")
        await self.run_clock_to(deadline - less)

    def _delivered(self, recipient: str, raw: bytes) -> None:
        if recipient == self.setup.list_address:
            return
        if not (self._mail and self._mail[-1].raw == raw):
            self._mail.append(Mail(raw))
        if person := self._people.get(recipient):
            person.inbox.append(self._mail[-1])

    def _hand_over(self) -> None:
        for mail in self._mail:
            self._keep(mail)

    async def _state(self) -> Game:
        return await self._service.engine.call(self._service.engine.state)

    async def _all_sent(self) -> None:
        async with self._patiently("the outbox to empty"):
            while await self._service.engine.call(self._service.engine.unsent):
                await self._pause()

    async def _until(self, condition: Callable[[], object], what: str) -> None:
        async with self._patiently(what):
            while not condition():
                await self._pause()

    async def _pause(self) -> None:
        await asyncio.sleep(0.01)
        if self._running.done():
            raise OffScript("the service stopped") from self._running.exception()

    @asynccontextmanager
    async def _patiently(self, what: str) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                yield
        except TimeoutError:
            raise OffScript(f"gave up waiting for {what}") from None

    async def _stop(self) -> None:
        self._service.stop()
        await self._running
