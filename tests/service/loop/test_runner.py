"""The running service, against Dovecot and a real SMTP server."""

import resource
import signal
import smtplib
import sys
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from tests.bots import (
    BALLOT,
    BOT,
    DIPNOMICY,
    NOMIC,
    REFEREE,
    RESULTS,
    START,
    Bot,
    a_move,
    day,
    join,
    letter,
    post,
    propose,
)
from tests.servers.dovecot import dovecot
from tests.servers.local import HOST, free_port, wait_until
from tests.servers.proxy import proxy

MOTH = "moth@example.org"
VOTE = "I vote FOR proposal 1."


@pytest.fixture
def connected(bot, imap, user, sink):
    return bot.configure(imap=imap.settings(user), smtp=sink.settings())


@pytest.fixture
def voting(bot):
    bot.deliver(join("Moth"), propose("Moth", "Lamp Tax"))
    bot.tick(BALLOT)
    return bot


def test_mail_from_before_the_game_is_not_acted_on(connected, imap, user, sink):
    imap.append(join("Vole"), user=user, arrived=day(-1))
    imap.append(join("Moth"), user=user, arrived=START)
    assert connected.once(day(1)) == []
    assert list(connected.state().people) == ["Moth"] and not sink.to("vole@example.org")


def test_after_downtime_mail_counts_from_its_arrival(voting, imap, user):
    second = timedelta(seconds=1)
    imap.append(post("Moth", "I vote AGAINST proposal 1."), user=user, arrived=RESULTS)
    imap.append(post("Moth", VOTE), user=user, arrived=RESULTS - second)
    voting.configure(imap=imap.settings(user)).once(day(40))
    state = voting.state()
    assert state.settled[1].status == "adopted"
    assert (state.clock.nweek, state.clock.nday) == (2, 1)


def test_tick_reads_the_mailbox_first(voting, imap, user):
    imap.append(post("Moth", VOTE), user=user, arrived=day(9))
    imap.append(join("Wren"), user=user, arrived=day(14))
    voting.configure(imap=imap.settings(user)).tick(RESULTS)
    assert voting.state().settled[1].status == "adopted"
    assert voting.statuses()[-1] == "waiting"


def test_deliver_works_without_the_mailbox_until_a_deadline_is_due(voting, imap, user):
    voting.configure(imap=imap.settings(user, port=free_port()))
    early = voting.command("deliver", "-", "--at", BALLOT.isoformat(), input=post("Moth", VOTE))
    late = voting.command("deliver", "-", "--at", RESULTS.isoformat(), input=join("Wren"))
    assert (early.exit_code, late.exit_code) == (0, 1) and "No deadline passes" in late.stderr
    assert voting.state().voting and voting.statuses()[-2:] == ["accepted", "waiting"]


@pytest.mark.parametrize("fault", ["down", "hang"])
def test_no_deadline_passes_while_the_mailbox_is_unreadable(voting, imap, user, fault, caplog):
    now = [BALLOT]
    with proxy(imap.port) as line:
        voting.configure(imap=imap.settings(user, port=line.port, timeout_seconds=1))
        with voting.running(lambda: now[0]):
            wait_until(lambda: voting.sql("SELECT 1 FROM mailboxes"), "the first poll")
            getattr(line, fault)()
            imap.append(post("Moth", VOTE), user=user, arrived=day(9))
            now[0] = RESULTS
            wait_until(lambda: caplog.text.count("Trying again") >= 2, "two failed polls")
            assert voting.state().voting
            line.mend()
            wait_until(lambda: not voting.state().voting, "the deadline to pass")
    assert voting.state().settled[1].status == "adopted"


def test_the_referee_hears_once_of_a_long_outage(connected, imap, user, sink):
    connected.once()
    connected.configure(imap=imap.settings(user, port=free_port()))
    sink.received.clear()
    assert connected.once() and not sink.received
    connected.sql("UPDATE mailboxes SET read_at = '2025-01-01 00:00:00.000000'")
    assert connected.once() and connected.once()
    assert [each.recipients for each in sink.received] == [[REFEREE]]
    assert "has not been read since 2025-01-01" in connected.command("health").stdout


def test_a_renumbered_mailbox_applies_nothing_twice(bot):
    with dovecot() as imap:
        imap.append(join("Moth"), propose("Moth", "One"), arrived=START)
        bot.configure(imap=imap.settings()).once()
        imap.renumber()
        imap.append(propose("Moth", "Two"), arrived=START)
        assert bot.once() == []
    assert bot.statuses() == ["accepted"] * 3 and len(bot.state().live) == 2


def test_the_listener_stores_mail_and_it_is_answered(bot, sink):
    bot.configure(listener={"port": 0}, smtp=sink.settings())
    with bot.running() as service, smtplib.SMTP(HOST, service.listener_port) as client:
        client.sendmail(MOTH, BOT, join("Moth"))
        assert len(bot.statuses()) == 1
        wait_until(lambda: sink.to(MOTH), "the receipt")


def test_services_and_commands_share_a_database(connected, imap, user, sink):
    now, titles = [START], [f"Tax {number}" for number in range(30)]
    imap.append(join("Moth"), user=user, arrived=START)
    with connected.running(lambda: now[0]), connected.running(lambda: now[0]):
        for title in titles:
            imap.append(propose("Moth", title), user=user, arrived=START)
        connected.deliver(join("Wren"))
        now[0] = BALLOT
        wait_until(lambda: connected.state().voting and not connected.unsent(), "the ballot")
    assert [each.draft.title for each in connected.state().live.values()] == titles
    assert len(sink.to(MOTH)) == 31
    assert max(Counter(each.message["Message-ID"] for each in sink.received).values()) == 1


def test_the_service_outlives_a_restart_of_postgresql(tmp_path, cluster, imap, user, sink, caplog):
    bot = Bot(tmp_path, cluster.new_database()).found()
    with bot.configure(imap=imap.settings(user), smtp=sink.settings()).running():
        wait_until(lambda: not bot.unsent(), "the opening mail")
        cluster.stop()
        try:
            imap.append(join("Moth"), user=user, arrived=START)
            wait_until(lambda: "cannot be used" in caplog.text, "the loss to be noticed")
        finally:
            cluster.start()
        wait_until(lambda: sink.to(MOTH), "the receipt")
    assert bot.statuses() == ["accepted"]


@pytest.fixture
def live(tmp_path, imap, user, sink):
    """On the real clock, for `spoonbot run` itself."""
    bot = Bot(tmp_path, games=(NOMIC, DIPNOMICY)).found(datetime.now(UTC))
    return bot.configure(imap=imap.settings(user), smtp=sink.settings())


def test_run_logs_no_secrets_and_stops_cleanly(live, imap, user, sink):
    with live.process() as process:
        start = letter("Referee", f"Game: {DIPNOMICY}\nStart the game.")
        imap.append(join("Moth", DIPNOMICY), join("Wren", DIPNOMICY), start, user=user)
        wait_until(lambda: live.state(DIPNOMICY).turn, "the game to start")
        move = a_move(live.state(DIPNOMICY), "Moth")
        imap.append(letter("Moth", move), user=user)
        wait_until(lambda: len(live.statuses()) == 4 and not live.unsent(), "the receipt")
        assert live.command("health").exit_code == 0
        process.send_signal(signal.SIGTERM)
        assert process.wait(10) == 0
    log = live.log.read_text()
    assert "Handled" in log and "Sent" in log and log.endswith("Stopped.\n")
    for secret in (move, "moth", "A letter", "letter@", "sb-", "spoon-", "sesame", "Traceback"):
        assert secret.lower() not in log.lower()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit a running process")
def test_a_full_disk_loses_and_repeats_nothing(live, imap, user, sink):
    with live.process() as process:
        wait_until(lambda: not live.unsent(), "the opening mail")
        # No file may now be written past its first 4 kB, which leaves room for the log alone.
        unlimited = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (4096, unlimited[1]))
        imap.append(join("Moth"), user=user)
        wait_until(lambda: "cannot be used" in live.log.read_text(), "a write to fail")
        assert not sink.to(MOTH)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, unlimited)
        wait_until(lambda: sink.to(MOTH) and not live.unsent(), "the receipt")
    assert live.statuses() == ["accepted"] and len(sink.to(MOTH)) == 1


def test_run_once_exits_1_when_a_server_fails(live, imap, user, sink):
    imap.append(join("Moth"), user=user)
    with live.configure(smtp=sink.settings(port=free_port())).process("--once") as process:
        assert process.wait(30) == 1
    assert "waits in the outbox" in live.log.read_text() and "Moth" in live.state().people
