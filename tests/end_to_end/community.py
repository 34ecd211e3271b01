"""People, a list, Dovecot and an SMTP server around the real service."""

import asyncio
import contextlib
import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta

from typer.testing import CliRunner

from bot.cli.app import app
from bot.config import config_text, load_config
from bot.demo.people import Mail, ScriptedPerson, as_sent
from bot.demo.servers import MailingList
from bot.service.incoming.copies import WAIT_FOR_LIST
from bot.service.loop.runner import Service
from tests.servers.local import in_thread, wait_until
from tests.servers.profiles import Profile

SECONDS = 60


class Community:
    """It is the mail server too: whenever it waits, it forwards what the `sinks` have taken.

    `post(sender, list_address, raw)` gives a message to a real list; with None, the list is
    simulated. The bot is `spoonbot run`, on the real clock.
    """

    def __init__(self, folder, imap, sinks, post, list_address, bot, players, profile=None):
        self.list_address, self.bot = list_address, bot
        self.profile = profile or Profile()
        self.confirmations = 0
        self.referee = ScriptedPerson("Referee")
        self.subscriber = ScriptedPerson("Lurker")
        self.players = [ScriptedPerson(name) for name in players]
        self.people = {
            each.address: each for each in (self.referee, self.subscriber, *self.players)
        }
        self._folder, self._imap, self._sinks = folder, imap, sinks
        self._post = post or self._distribute
        self._senders = (bot, list_address.replace("@", "-bounces@"))
        self._process = None

    @contextlib.contextmanager
    def playing(self, kind):
        game = {"kind": kind, "address": self.bot, "referee": self.referee.address}
        options = [f"--{name}={value}" for name, value in game.items()]
        options.append(f"--at={self.now():%FT%TZ}")
        self.spoonbot("init", self._folder, "--name=Lamp", f"--list={self.list_address}", *options)
        text = config_text(
            game="Lamp",
            list_address=self.list_address,
            imap=self._imap.settings(self.bot),
            smtp=self._sinks[0].settings(),
            **game,
        )
        proof = "".join(f"{key} = {json.dumps(v)}\n" for key, v in self.profile.proof.items())
        (self._folder / "config.toml").write_text(
            text.replace("\n[proof]\n", f"\n[proof]\n{proof}")
        )
        self.profile.prepare(self._imap, self.bot, self._sinks[0])
        with self._running():
            self.read(self.referee, "Your key")
            yield self

    @contextlib.contextmanager
    def _running(self):
        self._process = subprocess.Popen([sys.executable, "-m", "bot", "run"], cwd=self._folder)
        try:
            yield
            self._process.terminate()
            assert self._process.wait(SECONDS) == 0
        finally:
            self._process.kill()
            self._process.wait()

    def _is_running(self):
        return self._process.poll() is None

    def now(self):
        return datetime.now(UTC)

    def spoonbot(self, *arguments):
        command = [sys.executable, "-m", "bot", *arguments]
        done = subprocess.run(command, cwd=self._folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def shown(self):
        return json.loads(self.spoonbot("show", "--json"))

    def send(self, message):
        sender, recipient, raw = as_sent(message, self.now())
        for each in (recipient, *message.get_all("Cc", [])):
            self.route(sender, str(each), raw)

    def route(self, sender, recipient, raw):
        if recipient == self.list_address:
            self._post(sender, recipient, raw)
        elif recipient == self.bot:
            self.profile.deliver(self._imap, self.bot, raw, self.now())
        else:
            self.people[recipient].inbox.append(Mail(raw))

    def _distribute(self, sender, list_address, raw):
        the_list = MailingList(list_address, "Game")
        for member, copy in self.profile.copies(the_list, raw, [self.bot, *self.people]).items():
            self.route(the_list.helper("bounces"), member, copy)

    def read(self, person, subject):
        return self._await(person, subject, lambda m: subject in m.subject and not m.answers)

    def ask(self, person, message):
        self.send(message)
        return self.receipt(person, message)

    def receipt(self, person, message, after=None):
        def wanted(mail):
            return mail.answers == message["Message-ID"] and mail is not after

        return self._await(person, f"a receipt for {message}", wanted)

    def do(self, *letters):
        """Send these (person, message) pairs at once, and see every line carried out."""
        for _, message in letters:
            if self.profile.copies_bot and message["To"] == self.list_address:
                message["Cc"] = self.bot
            self.send(message)
        self._let_the_bot_notice()
        for person, message in letters:
            receipt = self.receipt(person, message)
            if self.profile.holds_mail and "HELD (" in receipt.text:
                self.confirmations += 1
                self.send(person.reply(receipt, "confirm"))
                self._let_the_bot_notice()
                receipt = self.receipt(person, message, after=receipt)
            assert "DONE (" in receipt.text and not receipt.troubles(), receipt.text

    def _let_the_bot_notice(self):
        """On the real clock there is nothing to hurry."""

    def post(self, texts):
        self.do(*((who, who.write(self.list_address, "My move", text)) for who, text in texts))

    def rule(self, command):
        """With the key, unless the bot's provider vouches for senders."""
        referee = self.referee
        text = command if self.profile.proof else f"{command}\n\n{referee.key}"
        self.do((referee, referee.write(self.bot, "Business", text)))

    def forward(self):
        """Pass on all that the sinks have taken."""
        for sink in self._sinks:
            while sink.received:
                taken = sink.received.pop(0)
                if taken.sender not in self._senders:
                    continue  # Left over from another game on the same list server.
                raw = self.profile.as_sent(taken.raw) if taken.sender == self.bot else taken.raw
                for recipient in taken.recipients:
                    self.route(taken.sender, recipient, raw)

    def _await(self, person, what, wanted):
        def found():
            assert self._is_running(), "the service has stopped"
            self.forward()
            return next(filter(wanted, person.inbox), None)

        return wait_until(found, f"{person.name} to get {what}", SECONDS)


class QuickCommunity(Community):
    """The service and the commands run in this process, on a clock that can skip a wait."""

    # The clock starts in the past, since Dovecot will not date mail far ahead.
    _behind = timedelta(days=2)

    def now(self):
        return (datetime.now(UTC) - self._behind).replace(microsecond=0)

    def spoonbot(self, *arguments):
        config = [] if arguments[0] == "init" else ["--config", self._folder / "config.toml"]
        words = [str(word) for word in (*arguments, *config)]
        done = CliRunner().invoke(app, words, catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.stdout

    @contextlib.contextmanager
    def _running(self):
        @contextlib.asynccontextmanager
        async def serving():
            service = Service(load_config(self._folder / "config.toml"), self.now)
            self._task = asyncio.create_task(service.run())
            yield service
            service.stop()
            await self._task

        with in_thread(serving()) as (self._service, _):
            yield

    def _is_running(self):
        return not self._task.done()

    def _let_the_bot_notice(self):
        """It waits for a list's copy, and looks at the junk folder only twice a minute."""
        if self.profile.copies_bot:
            self._behind -= WAIT_FOR_LIST
        self._task.get_loop().call_soon_threadsafe(self._service.wake)
