"""A game played by mail through the real engine and a real database, with no mail server."""

import itertools
import re
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from email.message import EmailMessage

from bot.config import config_text, parse_config
from bot.game.games import public_view
from bot.reports.summary import summary
from bot.service.admin.new_game import create_game
from bot.service.loop.engine import Engine

BOT, LIST, REFEREE = "bot@example.org", "game@lists.example.org", "referee@example.org"
START = datetime(2025, 3, 1, 12, tzinfo=UTC)
NAMES = ["Moth", "Quill", "Tansy", "Umber", "Vetch", "Wren", "Yarrow", "Zinnia", "Burdock", "Cress"]


def address(who):
    return who if "@" in who else f"{who.lower()}@example.org"


def flat(text):
    return " ".join(text.split())


class Mail:
    """One message that the bot sent."""

    def __init__(self, to, raw):
        self.to, self.raw = to, raw
        self.message = message_from_bytes(raw, policy=policy.default)
        self.subject, self.id = (
            str(self.message["Subject"]),
            str(self.message["Message-ID"]).strip(),
        )
        self.text = self.message.get_body(("plain",)).get_content().replace("\r\n", "\n")

    def __contains__(self, words):
        """However the lines were wrapped."""
        return flat(words) in flat(re.sub(r"(?m)^ *\| ?", "", self.text))

    def __repr__(self):
        return f"\nTo: {self.to}\nSubject: {self.subject}\n\n{self.text}"

    @property
    def reference(self):
        return re.search(r"\bM[0-9A-F]{8}\b", self.text)[0]

    def quoted(self):
        return "\n".join(f"> {line}".rstrip() for line in self.text.splitlines())


class Sent(list):
    def to(self, who, subject=""):
        return Sent(m for m in self if m.to == address(who) and subject in m.subject)

    def one(self, who, subject=""):
        found = self.to(who, subject)
        assert len(found) == 1, self
        return found[0]

    def receipt(self, who):
        return self.one(who, "Re: ")


class Table:
    def __init__(
        self, folder, kind, *, rulebook=None, secret="test", more=None, database=None, preset=None
    ):
        """`more` edits the config's text."""
        text = config_text(
            address=BOT,
            game="Lamp",
            kind=kind,
            list_address=LIST,
            referee=REFEREE,
            database=database,
        ).replace("#pictures = true", "pictures = false")
        folder.mkdir(exist_ok=True)
        self.config_path = folder / "config.toml"
        self.config_path.write_text(more(text) if more else text)
        self.config = parse_config(self.config_path.read_text(), folder)
        self.engine = Engine(self.config, create=True)
        self.now, self.sent, self._ids = START, Sent(), itertools.count()
        with self.engine.unit_of_work() as work:
            for name in self.config.games:
                create_game(work, name, START, rulebook, secret + name, preset)
        self._collect()

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.engine.close()

    @property
    def state(self):
        return self.engine.state("Lamp")

    @property
    def view(self):
        return public_view(self.state)

    @property
    def shown(self):
        return summary(self.view)

    def _collect(self):
        new = Sent(Mail(row.recipient, row.raw) for row in self.engine.unsent()[len(self.sent) :])
        self.sent += new
        for mail in new:
            assert "set aside" not in mail, mail
        return new

    def letter(self, who, text, *, to=BOT, subject="hello", reply_to=None, headers=()):
        message = EmailMessage()
        message["From"], message["To"] = address(who), to
        message["Subject"] = f"Re: {reply_to.subject}" if reply_to else subject
        message["Message-ID"] = f"<{next(self._ids)}@example.org>"
        if reply_to:
            message["In-Reply-To"] = message["References"] = reply_to.id
        for name, value in headers:
            message[name] = value
        message.set_content(text)
        return bytes(message)

    def deliver(self, raw, *, trusted=False, at=None):
        self.now += timedelta(seconds=1)
        self.engine.deliver([raw], at or self.now, trusted)
        return self._collect()

    def mail(self, who, text, *, trusted=True, at=None, **letter):
        """Privately, with the operator vouching for the sender unless `trusted` is false."""
        return self.deliver(self.letter(who, text, **letter), trusted=trusted, at=at)

    def post(self, who, text, *, trusted=False, **letter):
        return self.mail(who, text, to=LIST, trusted=trusted, **letter)

    def do(self, who, text, **letter):
        """Send it where this game takes it, and see that every line of it was carried out."""
        public = self.state.kind == "nomic" and who != REFEREE
        sent = (
            self.post(who, text, trusted=True, **letter)
            if public
            else self.mail(who, text, **letter)
        )
        receipt = sent.receipt(who)
        assert not re.search(r"(?m)^(REFUSED|UNCLEAR|HELD) ", receipt.text), receipt
        return sent

    def rule(self, text):
        return self.do(REFEREE, text)

    def join(self, count):
        for name in NAMES[:count]:
            self.do(name, f"I join as {name}.")

    def key(self, who):
        return re.search(r"spoon(-\w{4}){4}", self.sent.to(who, "key")[-1].text)[0]

    def wait(self, **time):
        self.now += timedelta(**time)
        self.engine.tick(self.now)
        return self._collect()

    def deadline(self):
        """Run the clock through the next deadline, and past the hour in which mail is doubted."""
        self.now = self.view.deadline
        return Sent(self.wait(seconds=0) + self.wait(hours=2))

    def status(self, number):
        return self.view.proposals[number].status

    def text(self, rule):
        return self.state.law.rulebook.rules[rule].text

    # Dipnomicy

    def start(self, count=7):
        self.join(count)
        return self.rule("Start the game.")

    def player(self, power):
        return self.view.holders[power]

    def order(self, **orders):
        """Each country's text, from its player."""
        return Sent(m for power, text in orders.items() for m in self.do(self.player(power), text))

    def unit(self, place):
        return next((u.power for u in self.view.position.units if u.at == place), None)

    def adopt(self, text, title="Change"):
        """Propose it, and have everyone vote for it. Returns the mail of the deciding deadline."""
        players = list(self.view.players)
        self.do(players[0], f'I propose "{title}":\n{{\n{text}\n}}')
        self.next_vote()
        for name in players:
            self.do(name, "I vote FOR all proposals.")
        return self.next_vote()

    def next_vote(self):
        """On to when proposals next open or are decided, through any retreats and builds."""
        sent = self.deadline()
        while getattr(self.state, "phase", "movement") != "movement" and not self.state.over:
            sent += self.deadline()
        return sent
