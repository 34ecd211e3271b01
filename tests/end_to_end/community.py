"""People, a list, Dovecot and an SMTP server around the real `spoonbot run`, on the real clock."""

import contextlib
import json
import subprocess
import sys
from datetime import UTC, datetime

from bot.config import config_text
from bot.demo.people import Mail, ScriptedPerson, as_sent
from tests.servers.local import wait_until

SECONDS = 60


class Community:
    """It is the mail server too: whenever it waits, it forwards what the `sinks` have taken.

    `post(sender, list_address, raw)` gives a message to the list.
    """

    def __init__(self, folder, imap, sinks, post, list_address, bot, players):
        self.list_address, self.bot = list_address, bot
        self.referee = ScriptedPerson("Referee")
        self.subscriber = ScriptedPerson("Lurker")
        self.players = [ScriptedPerson(name) for name in players]
        self.people = {
            each.address: each for each in (self.referee, self.subscriber, *self.players)
        }
        self._folder, self._imap, self._sinks, self._post = folder, imap, sinks, post
        self._senders = (bot, list_address.replace("@", "-bounces@"))
        self._process = None

    @contextlib.contextmanager
    def playing(self, kind):
        game = {"kind": kind, "address": self.bot, "referee": self.referee.address}
        options = [f"--{name}={value}" for name, value in game.items()]
        self.spoonbot("init", ".", "--name=Lamp", f"--list={self.list_address}", *options)
        (self._folder / "config.toml").write_text(
            config_text(
                game="Lamp",
                list_address=self.list_address,
                imap=self._imap.settings(self.bot),
                smtp=self._sinks[0].settings(),
                **game,
            )
        )
        self._process = subprocess.Popen([sys.executable, "-m", "bot", "run"], cwd=self._folder)
        try:
            self.read(self.referee, "Your key")
            yield self
            self._process.terminate()
            assert self._process.wait(SECONDS) == 0
        finally:
            self._process.kill()
            self._process.wait()

    def spoonbot(self, *arguments):
        command = [sys.executable, "-m", "bot", *arguments]
        done = subprocess.run(command, cwd=self._folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def shown(self):
        return json.loads(self.spoonbot("show", "--json"))

    def send(self, message):
        self.route(*as_sent(message, datetime.now(UTC)))

    def route(self, sender, recipient, raw):
        if recipient == self.list_address:
            self._post(sender, recipient, raw)
        elif recipient == self.bot:
            self._imap.append(raw, user=self.bot)
        else:
            self.people[recipient].inbox.append(Mail(raw))

    def read(self, person, subject):
        return self._await(person, subject, lambda m: subject in m.subject and not m.answers)

    def ask(self, person, message):
        self.send(message)
        return self.receipt(person, message)

    def receipt(self, person, message):
        asked = message["Message-ID"]
        return self._await(person, f"a receipt for {message}", lambda m: m.answers == asked)

    def do(self, *letters):
        """Send these (person, message) pairs at once, and see every line carried out."""
        for _, message in letters:
            self.send(message)
        for person, message in letters:
            receipt = self.receipt(person, message)
            assert "DONE (" in receipt.text and not receipt.troubles(), receipt.text

    def post(self, texts):
        self.do(*((who, who.write(self.list_address, "My move", text)) for who, text in texts))

    def rule(self, command):
        referee = self.referee
        self.do((referee, referee.write(self.bot, "Business", f"{command}\n\n{referee.key}")))

    def _await(self, person, what, wanted):
        def found():
            assert self._process.poll() is None, "spoonbot run has stopped"
            for sink in self._sinks:
                while sink.received:
                    taken = sink.received.pop(0)
                    if taken.sender not in self._senders:
                        continue  # Left over from another game on the same list server.
                    for recipient in taken.recipients:
                        self.route(taken.sender, recipient, taken.raw)
            return next(filter(wanted, person.inbox), None)

        return wait_until(found, f"{person.name} to get {what}", SECONDS)
