from datetime import UTC, datetime, timedelta

import pytest

from tests.bots import BALLOT, LISTS, NOMIC, REFEREE, join, letter
from tests.servers.local import free_port, wait_until
from tests.servers.sink import DROP

MOTH, WREN = "moth@example.org", "wren@example.org"


@pytest.fixture
def sender(bot, sink):
    """Its opening mail has gone."""
    assert bot.configure(smtp=sink.settings()).once() == []
    sink.received.clear()
    return bot


def recipients(sink):
    return [each.recipients[0] for each in sink.received]


def age(bot, column, by):
    then = (datetime.now(UTC) - by).strftime("%Y-%m-%d %H:%M:%S.%f")
    bot.sql(f"UPDATE outbox SET {column} = '{then}' WHERE {column} IS NOT NULL")


def test_reports_go_first_and_nothing_goes_twice(sender, sink):
    sender.deliver(letter("Vole", "help"), join("Moth"))
    queued = {mail.raw for mail in sender.unsent()}
    assert sender.once(BALLOT) == sender.once(BALLOT) == []
    assert recipients(sink) == [LISTS[NOMIC], MOTH, "vole@example.org"]
    assert queued < {each.raw for each in sink.received} and sender.unsent() == []


def test_mail_waits_while_the_server_is_down(sender, sink):
    sender.deliver(join("Moth"))
    (problem,) = sender.configure(smtp=sink.settings(port=free_port())).once()
    assert "refused" in problem and [mail.attempts for mail in sender.unsent()] == [0]
    sender.configure(smtp=sink.settings()).once()
    assert recipients(sink) == [MOTH]


def test_a_resend_after_a_lost_answer_is_the_same_message(sender, sink):
    sink.refuse("KEPT", DROP, times=1)
    sender.deliver(join("Moth"))
    assert sender.once() and not sender.once()
    first, second = sink.received
    assert first.raw == second.raw


def test_a_refused_recipient_blocks_nobody_and_the_referee_is_told(sender, sink, caplog):
    sink.refuse("RCPT", f"550 5.1.1 {MOTH} is unknown", to=MOTH)
    sender.deliver(join("Moth"), join("Wren"))
    sender.once()
    assert recipients(sink) == [WREN, REFEREE]
    assert MOTH in sink.received[1].message.get_body(("plain",)).get_content()
    assert "550" in caplog.text and MOTH not in caplog.text
    assert "is unknown" in sender.command("outbox").stdout
    assert "Could not be sent: 1" in sender.command("health").stdout
    sink.relent()
    sender.once()
    assert MOTH not in recipients(sink)
    sender.command("retry", "--all")
    sender.once()
    assert recipients(sink)[-1] == MOTH


def test_a_refused_alert_raises_no_alert(sender, sink):
    sink.refuse("RCPT", "550 5.1.1 Unknown")
    sender.deliver(join("Moth"), letter("Vole", "help"))
    sender.once()
    assert [(mail.purpose, mail.status) for mail in sender.unsent()] == [
        ("receipt", "failed"),
        ("alert", "failed"),
    ]
    sender.command("dismiss", "--all")
    assert sender.unsent() == []


def test_greylisted_mail_is_retried_in_its_order(sender, sink):
    sink.refuse("RCPT", "450 4.2.0 Greylisted", to=MOTH, times=1)
    sender.deliver(join("Moth"), letter("Moth", "status"), join("Wren"))
    first, second, third = (mail.raw for mail in sender.unsent())
    with sender.running():
        assert [each.raw for each in sink.wait_for(3)] == [third, first, second]


def test_mail_that_is_put_off_for_days_fails(sender, sink):
    sink.refuse("RCPT", "452 4.2.2 Mailbox full", to=MOTH)
    sender.deliver(join("Moth"))
    sender.once()
    assert recipients(sink) == []
    age(sender, "failing_since", timedelta(days=6))
    age(sender, "not_before", timedelta(hours=1))
    sender.once()
    assert recipients(sink) == [REFEREE] and sender.unsent()[0].status == "failed"


@pytest.mark.parametrize(
    ("limits", "window"),
    [
        ({"sends_per_minute": 2}, timedelta(minutes=1)),
        ({"sends_per_day": 2}, timedelta(days=1)),
        ({"replies_per_address_per_hour": 2}, timedelta(hours=1)),
    ],
)
def test_a_cap_delays_mail_and_drops_none(sender, sink, limits, window):
    age(sender, "sent_at", timedelta(days=2))
    sender.configure(limits=limits).deliver(join("Moth"), *(letter("Moth", "help") for _ in "ab"))
    sender.once()
    sender.once()
    assert len(sink.received) == 2
    age(sender, "sent_at", window)
    age(sender, "not_before", timedelta(seconds=1))
    sender.once()
    assert len(sink.received) == 3


def test_the_end_of_the_days_allowance_is_kept_for_reports(sender, sink):
    sender.configure(limits={"sends_per_day": 10})
    sender.deliver(join("Moth"), *(letter("Moth", "help") for _ in range(12)))
    sender.once()
    sender.once(BALLOT)
    assert recipients(sink) == [MOTH] * 7 + [LISTS[NOMIC]]


def test_nothing_is_sent_that_could_not_be_marked_as_sent(sender, sink, caplog):
    sender.deliver(join("Moth"), join("Wren"))
    sender.sql(
        "CREATE UNIQUE INDEX jammed ON outbox (purpose, status) WHERE id > 2 AND status = 'sent'"
    )
    sender.deliver(join("Newt"))
    with sender.running():
        wait_until(lambda: caplog.text.count("Sending waits") >= 2, "the database to refuse")
        assert recipients(sink) == [MOTH, WREN]
        sender.sql("DROP INDEX jammed")
        wait_until(lambda: not sender.unsent(), "the outbox to empty")
    assert recipients(sink) == [MOTH, WREN, "newt@example.org"]
