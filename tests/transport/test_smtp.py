import asyncio

import pytest

from bot.config import SmtpConfig
from bot.transport.errors import (
    AccountRefused,
    MessageDeferred,
    MessageRefused,
    SmtpUnavailable,
    Trouble,
)
from bot.transport.smtp import Sender
from tests.servers.local import wait_until
from tests.servers.proxy import proxy
from tests.servers.sink import DROP, HANG, USER, smtp_sink
from tests.transport.samples import mail

MOTH, WREN = "moth@example.org", "wren@example.org"


def sender_to(sink, **changes):
    return Sender(SmtpConfig(**sink.settings(**changes)), USER)


@pytest.fixture
def sink():
    with smtp_sink() as running:
        yield running


@pytest.mark.parametrize("security", ["plain", "starttls", "tls"])
@pytest.mark.parametrize("login", [{}, {"password": "sé same"}, {"token": "t0ken"}])
async def test_mail_goes_unchanged_over_one_connection(security, login):
    sent = [mail(1, body=".\r\n..dots\r\nété\r\n"), mail(2)]
    with smtp_sink(security, **login) as sink:
        async with sender_to(sink) as sender:
            await asyncio.gather(*(sender.send(MOTH, raw) for raw in sent))
    assert [(each.sender, each.raw) for each in sink.to(MOTH)] == [(USER, raw) for raw in sent]
    assert sink.connections == 1


async def test_starttls_is_never_skipped(sink):
    async with sender_to(sink, security="starttls") as sender:
        with pytest.raises(SmtpUnavailable, match="STARTTLS"):
            await sender.send(MOTH, mail())
    assert not sink.received


@pytest.mark.parametrize("kind", ["password", "token"])
async def test_a_refused_login_blames_the_server_and_hides_the_secret(kind):
    with smtp_sink("starttls", **{kind: "right"}) as sink:
        async with sender_to(sink, **{f"{kind}_command": ["echo", "hunter2"]}) as sender:
            with pytest.raises(SmtpUnavailable) as failure:
                await sender.send(MOTH, mail())
    assert failure.value.trouble is Trouble.LOGIN
    assert "hunter2" not in str(failure.value)


async def test_a_secret_that_the_server_echoes_is_hidden():
    with smtp_sink(password="hunter2") as sink:
        sink.refuse("MAIL", "550 hunter2 has expired")
        async with sender_to(sink) as sender:
            with pytest.raises(SmtpUnavailable, match=r"550 \*\*\* has expired"):
                await sender.send(MOTH, mail())


@pytest.mark.parametrize(
    ("stage", "reply", "verdict"),
    [
        ("RCPT", "450 4.2.0 Greylisted", MessageDeferred),
        ("RCPT", "450 4.2.1 This user is rate limited", MessageDeferred),
        ("RCPT", "550 5.1.1 No such user", MessageRefused),
        ("DATA", "451 4.3.0 Try later", MessageDeferred),
        ("DATA", "554 5.7.1 Looks like spam", MessageRefused),
        ("MAIL", "552 5.3.4 Too big", MessageRefused),
        ("MAIL", "550 5.7.1 Not your address", SmtpUnavailable),
        ("MAIL", "451 4.3.0 Try later", SmtpUnavailable),
        ("RCPT", "553 5.7.1 <x>: Sender address rejected: not owned", SmtpUnavailable),
        ("RCPT", "530 5.7.0 Authentication required", SmtpUnavailable),
        ("RCPT", "421 4.7.0 Closing", SmtpUnavailable),
        ("DATA", "550 5.4.5 Daily limit reached", SmtpUnavailable),
        ("MAIL", DROP, SmtpUnavailable),
        ("DATA", DROP, SmtpUnavailable),
        ("MAIL", HANG, SmtpUnavailable),
        ("RCPT", "450 4.7.1 <x>: Recipient address rejected: Rate limit exceeded", MessageDeferred),
        ("RCPT", "550 5.7.1 <x>: Recipient address rejected: Access denied", MessageRefused),
        ("RCPT", "554 5.7.1 <x>: Relay access denied", AccountRefused),
        ("RCPT", "551 5.7.1 Not authorised to send from this header address", AccountRefused),
        ("DATA", "554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException", AccountRefused),
        ("DATA", "554 Message rejected: Email address is not verified.", AccountRefused),
    ],
)
async def test_a_refusal_is_classed_and_the_next_message_goes(sink, stage, reply, verdict):
    sink.refuse(stage, reply, times=1)
    async with sender_to(sink, timeout_seconds=1) as sender:
        with pytest.raises(verdict):
            await sender.send(MOTH, mail(1))
        await sender.send(WREN, mail(2))
    assert [(each.recipients, each.raw) for each in sink.received] == [([WREN], mail(2))]


async def test_any_refusal_of_one_recipient_after_another_is_the_accounts(sink):
    sink.refuse("DATA", "550 No")
    async with sender_to(sink) as sender:
        with pytest.raises(MessageRefused):
            await sender.send(MOTH, mail(1))
        for recipient in (WREN, WREN, USER):
            with pytest.raises(AccountRefused):
                await sender.send(recipient, mail(2))


async def test_a_server_has_ten_minutes_after_the_final_dot(sink, monkeypatch):
    sink.delay_after_data = 1.0
    async with sender_to(sink, timeout_seconds=0.5) as sender:
        await sender.send(MOTH, mail(1))
        monkeypatch.setattr("bot.transport.smtp.FINAL_REPLY_SECONDS", 0)
        with pytest.raises(SmtpUnavailable, match="in time"):
            await sender.send(MOTH, mail(2))


async def test_a_message_that_always_breaks_the_connection_steps_aside(sink):
    sink.refuse("DATA", DROP, to=MOTH)
    async with sender_to(sink) as sender:
        with pytest.raises(SmtpUnavailable):
            await sender.send(MOTH, mail())
        with pytest.raises(MessageDeferred):
            await sender.send(MOTH, mail())


async def test_a_connection_that_went_stale_is_replaced_quietly(sink):
    with proxy(sink.port) as line:
        async with sender_to(sink, port=line.port) as sender:
            await sender.send(MOTH, mail(1))
            line.drop()
            await sender.send(MOTH, mail(2))
            sink.refuse("MAIL", "421 4.4.2 Idle too long", times=1)
            await sender.send(MOTH, mail(3))
    assert [each.raw for each in sink.received] == [mail(1), mail(2), mail(3)]


async def test_a_lost_acknowledgement_is_reported_and_not_resent(sink):
    async with sender_to(sink) as sender:
        await sender.send(MOTH, mail(1))
        sink.refuse("KEPT", DROP)
        with pytest.raises(SmtpUnavailable):
            await sender.send(MOTH, mail(2))
    assert len(sink.received) == 2


async def test_a_cancelled_send_does_not_confuse_the_next(sink):
    sink.refuse("KEPT", HANG, times=1)
    async with sender_to(sink) as sender:
        sending = asyncio.create_task(sender.send(MOTH, mail(1)))
        await asyncio.to_thread(wait_until, lambda: sink.received, "the first message")
        sending.cancel()
        await sender.send(WREN, mail(2))
    assert [each.recipients for each in sink.received] == [[MOTH], [WREN]]


@pytest.mark.parametrize(
    "recipient",
    ["", "moth", f"{MOTH}>\r\nRCPT TO:<{WREN}", f"{WREN}, {MOTH}", "a\udc80@example.org"],
)
async def test_what_is_no_address_is_refused(sink, recipient):
    async with sender_to(sink) as sender:
        with pytest.raises(MessageRefused):
            await sender.send(recipient, mail())
        await sender.send(MOTH, mail())
    assert [each.recipients for each in sink.received] == [[MOTH]]


async def test_a_non_ascii_address_needs_a_server_that_takes_it(sink):
    async with sender_to(sink) as sender:
        await sender.send("zoë@example.org", mail())
    assert sink.to("zoë@example.org")
    with smtp_sink(enable_SMTPUTF8=False) as old:
        async with sender_to(old) as sender:
            with pytest.raises(MessageRefused, match="non-ASCII"):
                await sender.send("zoë@example.org", mail())
