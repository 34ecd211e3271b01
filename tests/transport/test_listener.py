import asyncio
import contextlib
import smtplib

import pytest

from bot.config import ListenerConfig
from bot.transport.listener import listen
from tests.transport.samples import mail

BOT, MOTH = "spoonbot@example.org", "moth@example.org"


@contextlib.asynccontextmanager
async def listening(store, protocol="smtp", max_bytes=10**6):
    async with listen(ListenerConfig(protocol=protocol, port=0), BOT, store, max_bytes) as port:

        def send(recipients, raw):
            kind = smtplib.LMTP if protocol == "lmtp" else smtplib.SMTP
            with kind("127.0.0.1", port, local_hostname="example.org") as client:
                return client.sendmail(MOTH, recipients, raw)

        yield port, lambda *arguments: asyncio.to_thread(send, *arguments)


@pytest.mark.parametrize("protocol", ["smtp", "lmtp"])
@pytest.mark.parametrize("recipient", [BOT, "SpoonBot+T0ken@Example.org"])
async def test_mail_is_stored_with_its_envelope(protocol, recipient, logs):
    stored = asyncio.Queue()
    raw = mail(body="I vote " + "long " * 40_000 + "é\r\n.dot\r\n")
    async with listening(stored.put, protocol) as (_, send):
        await send([recipient], raw)
    envelope = f"Return-Path: <{MOTH}>\r\nDelivered-To: {recipient}\r\n".encode()
    assert stored.get_nowait() == envelope + raw
    assert "I vote" not in logs.text
    assert "T0ken" not in logs.text


@pytest.mark.parametrize(
    "stranger", [MOTH, "spoonbot@other.example.org", "spoonbot2@example.org", "spoonbot"]
)
async def test_it_is_no_relay(stranger):
    stored = asyncio.Queue()
    async with listening(stored.put) as (_, send):
        with pytest.raises(smtplib.SMTPRecipientsRefused) as refusal:
            await send([stranger], mail())
    assert refusal.value.recipients[stranger][0] == 550
    assert stored.empty()


async def test_a_failure_to_store_asks_for_a_retry(logs):
    async def full_disk(raw):
        raise OSError(f"no space for {raw}")

    async with listening(full_disk) as (_, send):
        with pytest.raises(smtplib.SMTPDataError) as refusal:
            await send([BOT], mail())
    assert refusal.value.smtp_code == 451
    assert "I vote" not in logs.text + str(refusal.value)


async def test_stopping_waits_for_the_store_and_only_then_acknowledges():
    started, stored = asyncio.Event(), []

    async def slow(raw):
        started.set()
        await asyncio.sleep(0.1)
        stored.append(sending.done())

    async with listening(slow) as (_, send):
        sending = asyncio.create_task(send([BOT], mail()))
        await started.wait()
    assert stored == [False]
    assert await sending == {}


async def test_an_oversized_message_is_refused():
    stored = asyncio.Queue()
    async with listening(stored.put, max_bytes=100) as (_, send):
        with pytest.raises(smtplib.SMTPResponseException) as refusal:
            await send([BOT], mail(body="x" * 200))
    assert refusal.value.smtp_code == 552
    assert stored.empty()


@pytest.mark.parametrize(("body", "code"), [("short", 250), ("x" * 200, 552)])
async def test_lmtp_answers_once_for_each_recipient(body, code):
    stored = asyncio.Queue()

    def converse(port):
        with smtplib.LMTP("127.0.0.1", port, local_hostname="example.org", timeout=10) as client:
            client.ehlo()
            client.mail(MOTH)
            for recipient in (BOT, MOTH, "spoonbot+x@example.org"):
                client.rcpt(recipient)
            return client.data(mail(body=body))[0], client.getreply()[0], client.docmd("QUIT")[0]

    async with listening(stored.put, "lmtp", max_bytes=100) as (port, _):
        assert await asyncio.to_thread(converse, port) == (code, code, 221)
    assert stored.qsize() == (code == 250)
