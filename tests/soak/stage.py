"""One run: the services, the mail system around them, and the faults that strike both."""

import shutil
import time
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import datetime

from bot.demo.people import Mail
from bot.demo.servers import MailingList
from bot.service.loop.clock import next_due
from bot.store import heartbeat
from bot.store.backup import back_up
from bot.store.database import Database
from bot.store.journal import entries
from bot.store.outbox import Outbox
from tests.bots import BOT, KINDS, LISTS
from tests.servers import profiles
from tests.servers.sink import DROP
from tests.soak import faults as f
from tests.soak.script import Letter, address_of
from tests.soak.services import PATIENCE, Services

_VOUCHED = b"Authentication-Results: in.mx.example.org; dmarc=pass header.from=example.org\r\n"
_PROGRESS = """SELECT count(*), count(CASE WHEN status = 'waiting' THEN 1 END),
    (SELECT count(*) FROM outbox WHERE status = 'waiting') FROM inbox"""
# How many of the latest backups a restore may go back to. One is made in about every third scene.
_BACKUPS = 4


class _AllJunk(profiles.FilesAsJunk):
    def is_junk(self, raw):
        return True


@dataclass(frozen=True)
class Restore:
    """`place` is how much mail had gone by then. `unsent` are the backup's waiting messages."""

    place: int
    unsent: frozenset[bytes]
    last_post: datetime


@dataclass
class Outcome:
    """A place is an index into `mail`, which is all that the SMTP server took, with recipients."""

    mail: list = field(default_factory=list)
    written_at: dict = field(default_factory=dict)  # the place at which each letter was sent
    in_doubt: set = field(default_factory=set)  # places where the bot may not have heard "250"
    restores: list = field(default_factory=list)
    confirmations: dict = field(default_factory=dict)  # by the Message-ID of the junked letter
    rethreaded: set = field(default_factory=set)  # letters that answered a replaced Message-ID
    faults: Counter = field(default_factory=Counter)
    at_work: int = 0  # kills and cuts that came while there was work to do
    refusals_left: int = 0
    states: dict = field(default_factory=dict)
    journal: list = field(default_factory=list)
    inbox: list = field(default_factory=list)  # Message-ID and status of all but the bot's posts
    log: str = ""
    verify: str = ""
    verified: bool = False


class Stage:
    """With no `plan`, nothing goes wrong, and an outage is a clean stop."""

    def __init__(self, bot, imap, user, sink, lines, processes, chance=None, plan=None):
        self.bot, self.engine, self.run = bot, bot.engine(), Outcome()
        self._imap, self._user, self._sink = imap, user, sink
        self._imap_line, self._smtp_line = lines
        self._services = Services(bot.path, processes)
        self._chance, self._plan = chance, plan or {}
        self._delivered, self._backups = set(), []

    def __enter__(self):
        # Its age would otherwise be judged by real time, which is far ahead of the games'.
        with self._imap.client(self._user) as client:
            client.create(f'"{profiles.JUNK}"')
        self._services.start()
        return self

    def __exit__(self, *_):
        self._services.kill()
        self.engine.close()

    def state(self, game):
        return self.engine.state(game)

    def play(self, scene):
        self._services.set_clock(scene.at)
        if scene.down_until:
            self._outage(scene)
        self._strike(scene.at)
        for letter in () if scene.down_until else scene.letters:
            self._send(letter, scene.arrival(letter))
            if self._plan and (not self._backups or self._chance.random() < 0.15):
                self._back_up()
            self._strike(letter.id)
        self._settle()

    def outcome(self):
        run, verify = self.run, self.bot.command("verify")
        run.verify, run.verified = verify.output, verify.exit_code == 0
        run.in_doubt.update(self._sink.unacknowledged)
        run.refusals_left = self._sink.refusals_left()
        run.log = (self.bot.folder / "log").read_text()
        with self.engine.reading() as work:
            run.states = {name: work.game(name).state for name in KINDS}
            run.journal = [each for name in KINDS for each in entries(work.connection, name)]
            stored = ((Mail(row.raw), row.status) for row in work.inbox.rows())
            run.inbox = [(m.id, status) for m, status in stored if not m.header("X-Spoonbot")]
        return run

    def _befalls(self, place, kind):
        planned = kind in self._plan.get(place, ())
        self.run.faults[kind] += planned
        return planned

    def _send(self, letter, arrived):
        self.run.written_at[letter.id] = len(self._sink.received)
        by_token = letter.answers and letter.answers.header("To") == address_of(letter.name)
        if self._befalls(letter.id, f.REPLY_TO_REPLACED):
            as_read = Mail(profiles.ReplacesMessageId().as_sent(letter.answers.raw))
            letter = replace(letter, answers=as_read)
            self.run.rethreaded.add(letter.id)
        raw, habits = letter.written(), []
        if letter.on_list:
            munged = self._befalls(letter.id, f.MUNGED)
            raw = _through_list(raw, LISTS[letter.game], munged)
        if self._befalls(letter.id, f.WITHHELD):
            self._withhold(raw if by_token else _VOUCHED + raw, arrived, letter.id)
            return
        if self._befalls(letter.id, f.SPLIT):
            habits.append(profiles.SplitsAuthenticationResults())
        elif not by_token:
            raw = _VOUCHED + raw
        junked = self._befalls(letter.id, f.JUNKED)
        self._deliver(raw, arrived, *habits, *[_AllJunk()] * junked)
        if junked:
            self._confirm(letter, arrived)

    def _deliver(self, raw, arrived, *habits):
        profile = profiles.combined(*habits, profiles.Profile())
        profile.deliver(self._imap, self._user, raw, arrived)
        self._delivered.add(raw)
        self._services.wake()

    def _confirm(self, letter, arrived):
        """At once, so that the letter keeps its turn among the others."""
        self._settle()
        notice = next(mail for _, mail in reversed(self.run.mail) if mail.answers == letter.id)
        reply = Letter(-letter.number, letter.name, "confirm", letter.game, answers=notice)
        self.run.confirmations[letter.id] = reply.id
        self._deliver(reply.written(), arrived)

    def _withhold(self, raw, arrived, place):
        """Until the bot has passed it by. No later letter overtakes it."""
        self._settle()
        before = self._withheld()
        file = self._imap.withhold(raw, self._user, arrived)
        self._services.wake()
        self._wait(lambda: self._withheld() > before, f"the bot to pass by {place}")
        file.chmod(0o600)
        self._delivered.add(raw)
        self._wait(lambda: self._services.wake() or self._withheld() == before, "a new try", 0.1)

    def _withheld(self):
        with self.engine.database.read() as connection:
            return len(heartbeat.withheld(connection, heartbeat.mailbox_name(self.bot.config.imap)))

    def _carry(self):
        """Take what the bot has sent. The lists give it a copy of each of its posts."""
        for taken in self._sink.received[len(self.run.mail) :]:
            (to,), raw, mail = taken.recipients, taken.raw, Mail(taken.raw)
            self.run.mail.append((to, mail))
            if to in LISTS.values():
                if self._befalls(mail.id, f.POST_REPLACED):
                    raw = profiles.ReplacesMessageId().as_sent(raw)
                habits = [_AllJunk()] * self._befalls(mail.id, f.POST_JUNKED)
                self._plan.pop(mail.id, None)
                copy = _through_list(raw, to)
                # Its place in the mailbox makes each copy differ, as Received would.
                stamped = f"X-Copy: {len(self._delivered)}\r\n".encode() + copy
                self._deliver(stamped, self._services.now, *habits)

    def _outage(self, scene):
        if self._plan:
            self._imap_line.down()
            self.run.faults[f.OUTAGE] += 1
        else:
            self._services.stop()
        for letter in scene.letters:
            self._send(letter, scene.arrival(letter))
        self._services.set_clock(scene.down_until)
        if self._plan:
            time.sleep(1)  # Time enough for a deadline to pass, if the bot would let it.
            self._imap_line.mend()
        self._services.start()

    def _strike(self, place):
        kinds = [kind for kind in self._plan.get(place, ()) if kind in f.STRIKES]
        # A restore goes first, so that the others meet the catching up.
        for kind in sorted(kinds, key=lambda kind: kind != f.RESTORE):
            if kind == f.RESTORE:
                self._restore()
            elif kind == f.UNACKNOWLEDGED:
                self._sink.refuse("KEPT", DROP, times=1)
            elif kind == f.QUOTA:
                profiles.RefusesOverQuota().prepare(self._imap, self._user, self._sink)
            elif kind == f.NEVER_GIVEN:
                self._withhold_for_ever()
            else:
                self._cut_or_kill(kind)
            self.run.faults[kind] += 1

    def _withhold_for_ever(self):
        self._settle()
        profiles.WithholdsOneMessage().prepare(self._imap, self._user, self._sink)
        self._services.wake()
        self._wait(self._withheld, "the bot to pass by a message")

    def _cut_or_kill(self, kind):
        """Mostly just after the bot has stored, handled or sent something."""
        victim, pause = self._chance.randrange(self._services.count), self._chance.random()
        before = self._progress()
        if self._chance.random() < 0.75:
            self._wait(lambda: self._progress() != before or self._settled(), "work", 0.008)
        time.sleep(pause * 0.01)
        self.run.at_work += not self._settled()
        taken = len(self._sink.received)
        if kind == f.KILL:
            self._services.kill(victim)
        else:
            (self._imap_line if kind == f.IMAP_CUT else self._smtp_line).drop()
        if kind != f.IMAP_CUT:
            # The last message that the server took, or one that was on its way.
            self.run.in_doubt.update(range(taken - 1, len(self._sink.received) + 1))
        self._services.start()

    def _back_up(self):
        """While the bot works, so it may hold letters not yet handled and mail not yet sent."""
        if self.bot.config.database_path:
            target = self.bot.folder / f"backup{len(self.run.written_at)}"
            back_up(self.engine.database, target)
            self._backups.append(target)
            if len(self._backups) > _BACKUPS:
                self._backups.pop(0).unlink()

    def _restore(self):
        """As the operators' guide says. All that the bot has published is in its mailbox."""
        self._settle()
        self._services.kill()
        self.engine.close()
        backup, path = self._chance.choice(self._backups), self.bot.config.database_path
        for file in path.parent.glob(f"{path.name}*"):
            file.unlink()
        shutil.copy(backup, path)
        with Database(self.bot.config.database_url) as database, database.read() as connection:
            unsent = frozenset(each.raw for each in Outbox(connection).unsent())
        posts = (mail for to, mail in self.run.mail if to in LISTS.values())
        last_post = max(mail.message["Date"].datetime for mail in posts)
        self.run.restores.append(Restore(len(self.run.mail), unsent, last_post))
        self.engine = self.bot.engine()
        self._services.start()

    def _progress(self):
        with self.engine.database.read() as connection:
            return tuple(connection.exec_driver_sql(_PROGRESS).one())

    def _is_idle(self):
        idle = (len(self._delivered), 0, 0)
        if self._progress() != idle:
            return False
        with self.engine.reading() as work:
            states = [game.state for game in work.games()]
            still_idle = tuple(work.connection.exec_driver_sql(_PROGRESS).one()) == idle
        assert not any(state.halt for state in states), "the bot has stopped a game"
        dues = filter(None, map(next_due, states))
        return still_idle and all(due > self._services.now for due in dues)

    def _settled(self):
        return self._is_idle() and len(self.run.mail) == len(self._sink.received)

    def _settle(self):
        self._wait(self._settled, "the bot to catch up")

    def _wait(self, condition, what, pause=0.02):
        end = time.monotonic() + PATIENCE
        while self._carry() or not condition():
            if time.monotonic() > end:
                raise TimeoutError(f"gave up waiting for {what}, at {self._services.now}")
            time.sleep(pause)


def _through_list(raw, address, munged=False):
    """Both lists drop automatic posts, as Sympa does."""
    habits = [profiles.DropsAutomaticPosts(), *[profiles.MungesFromInGerman()] * munged]
    return profiles.combined(*habits).copies(MailingList(address, "Game"), raw, [BOT])[BOT]
