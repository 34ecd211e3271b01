"""After a restore from an old backup, what was published stands."""

import shutil
from datetime import timedelta

import pytest

from bot.service.loop.engine import Engine
from bot.store.backup import back_up
from bot.store.inbox import Arrival
from tests.bots import START, letter
from tests.servers.local import free_port
from tests.table import LIST, REFEREE, Table

PROPOSAL = 'I propose "Lamps":\n{\nCreate a rule titled "Lamps" that reads: { Lamps are lit. }\n}'


class Restorable(Table):
    """It keeps a mailbox: all the mail that came, and the list's copy of each post."""

    def __init__(self, *args, **options):
        self.mailbox = []
        super().__init__(*args, **options)

    def deliver(self, raw, *, trusted=False, at=None):
        self.now += timedelta(seconds=1)
        self.mailbox.append(Arrival(raw, self.now, trusted, by_hand=True))
        self.engine.receive(self.mailbox[-1:])
        # The service always handles a letter a little after it arrives.
        return self.wait(seconds=3)

    def _collect(self):
        new = super()._collect()
        copies = [Arrival(mail.raw, self.now + timedelta(seconds=1)) for mail in new.to(LIST)]
        self.mailbox += copies
        return new

    def back_up(self):
        back_up(self.engine.database, self.config.folder / "backup")
        self._backed_up = len(self.sent)

    def restore(self, lose=lambda arrival: False):
        """An hour later. Returns what is sent because of it."""
        self.engine.close()
        shutil.copy(self.config.folder / "backup", self.config.database_path)
        self.engine = Engine(self.config)
        del self.sent[self._backed_up :]
        self.engine.receive([arrival for arrival in self.mailbox if not lose(arrival)])
        return self.wait(hours=1)


@pytest.fixture
def game(tmp_path):
    """Proposal 1 was made, and adopted, since the backup. Then Quill stood for a Post."""
    with Restorable(tmp_path, "nomic") as table:
        table.join(3)
        table.back_up()
        table.adopt('Create a rule titled "Lamps" that reads: { Lamps are lit. }')
        table.do("Quill", "I stand for Oracle.")
        yield table


def test_an_adopted_proposal_stays_adopted_and_no_post_is_repeated(game):
    shown = game.shown
    sent = game.restore()
    assert game.shown == shown
    assert game.status(1) == "adopted"
    assert game.state.candidates("Oracle") == ("Quill",)
    assert not sent.to(LIST)
    assert not sent.to("Moth")


def test_turns_rulings_and_draws_come_out_the_same(tmp_path):
    with Restorable(tmp_path, "dipnomicy") as table:
        table.join(7)
        table.back_up()
        table.rule("Start the game.")
        table.order(France="A Par - Bur", Germany="A Mun - Bur")
        table.rule("Roll 3d6 for the weather.")
        table.deadline()
        table.order(France="A Par - Pic")
        table.rule("Resolve turn 2.")
        table.wait(hours=3)
        table.order(France="A Pic - Bel")
        shown, notices = table.shown, table.view.notices[-2:]
        assert not table.restore().to(LIST)
        assert (table.shown, table.view.notices[-2:]) == (shown, notices)
        table.deadline()
        assert table.unit("bel") == "France"


def test_a_report_that_was_late_is_as_late_again(tmp_path):
    with Restorable(tmp_path, "nomic") as table:
        table.join(2)
        table.back_up()
        table.do("Moth", PROPOSAL)
        table.wait(days=11)
        table.do("Moth", "I vote FOR 1.")
        table.deadline()
        shown = table.shown
        assert not table.restore().to(LIST)
        assert table.shown == shown and table.status(1) == "adopted"


def test_a_different_result_stops_the_game_and_tells_the_referee(game):
    sent = game.restore(lose=lambda arrival: b"I vote FOR" in arrival.raw)
    assert not sent.to(LIST)
    told = sent.one(REFEREE, "attention")
    assert "I have stopped the game" in told and "reach another result" in told
    assert "Published:" in told and "Now:" in told
    assert not game.wait(days=3)
    assert not game.post("Tansy", "I stand for Registrar.")

    sent = game.rule("Resume.")
    assert game.status(1) == "rejected"
    assert sent.to(LIST, "esults")
    assert game.state.candidates("Registrar") == ("Tansy",)


def test_a_post_that_nothing_explains_stops_the_game(tmp_path):
    with Restorable(tmp_path, "nomic") as table:
        table.join(2)
        table.back_up()
        table.rule("Roll 3d6 for the weather.")
        sent = table.restore(lose=lambda arrival: b"From: referee" in arrival.raw)
        assert "find nothing that led to" in sent.one(REFEREE, "attention")
        assert table.state.halt


def test_a_restart_in_the_middle_changes_nothing(game, monkeypatch):
    shown = game.shown
    game.engine.close()
    shutil.copy(game.config.folder / "backup", game.config.database_path)
    monkeypatch.setattr("bot.service.loop.batch.BATCH_SECONDS", 0)
    now, more = game.now + timedelta(hours=1), True
    while more:
        with Engine(game.config) as engine:
            engine.receive(game.mailbox)
            more = engine.run_batch(now, now).more
    game.engine = Engine(game.config)
    assert game.shown == shown


def test_an_old_or_altered_post_stops_nothing(game):
    post = game.sent.to(LIST)[-1]
    seconds, progress, _ = post.id.split(".")[1].split("-")
    forged = post.raw.replace(f"{seconds}-{progress}-".encode(), f"{seconds}-999-".encode())
    assert forged != post.raw
    for raw in (post.raw, forged):
        assert not game.deliver(b"X-Again: yes\r\n" + raw)
    assert not game.wait(hours=1)
    assert game.state.halt is None


@pytest.mark.parametrize("backed_up", ["before", "between"])
def test_press_to_all_and_its_disowning_are_not_posted_again(tmp_path, backed_up):
    with Restorable(tmp_path, "dipnomicy") as table:
        table.start()
        france = table.player("France")
        if backed_up == "before":
            table.back_up()
        receipt = table.do(france, "Press to all: Peace.").receipt(france)
        if backed_up == "between":
            table.back_up()
        assert table.do(france, "disown", reply_to=receipt).to(LIST)
        assert not table.restore().to(LIST)
        assert not table.state.halt


def test_a_letter_waits_for_the_rest_of_the_mailbox_where_its_post_may_be(lone_bot, imap, user):
    bot = lone_bot.configure(imap=imap.settings(user))
    sent_at, later = START + timedelta(hours=1), START + timedelta(hours=2)
    bot.once(START)
    assert bot.command("backup", bot.folder / "backup").exit_code == 0
    before = len(bot.unsent("report"))
    roll = letter("Referee", "Roll 3d6 for the weather.")
    imap.append(roll, user=user, arrived=sent_at)
    bot.once(sent_at)
    imap.append(bot.unsent("report")[before].raw, user=user, arrived=sent_at)

    shutil.copy(bot.folder / "backup", bot.config.database_path)
    with bot.engine() as engine:
        engine.receive([Arrival(roll, sent_at)])  # The line was cut after this one.
    assert bot.configure(imap=imap.settings(user, port=free_port())).once(later)
    assert bot.statuses() == ["waiting"]
    assert bot.configure(imap=imap.settings(user)).once(later) == []
    assert bot.statuses() == ["accepted", "discarded"]
    assert len(bot.unsent("report")) == before


def test_press_counts_towards_the_day_on_which_it_arrived(tmp_path):
    with Restorable(tmp_path, "dipnomicy") as table:
        table.start()
        table.back_up()
        table.do(table.player("France"), "Press to Turkey: Peace.")
        press = table.state.press
        table.wait(days=1)
        table.restore()
        assert table.state.press == press
