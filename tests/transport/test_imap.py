import asyncio
import contextlib
from datetime import UTC, datetime, timedelta, timezone

import pytest

from bot.config import ImapConfig
from bot.demo.servers import imap_server
from bot.transport import imap
from bot.transport.errors import ImapError, Trouble
from bot.transport.imap import Cursor, Mailbox
from tests.servers.dovecot import dovecot
from tests.servers.proxy import proxy
from tests.transport.samples import mail


def mailbox_at(settings, max_bytes=10**7):
    return Mailbox(ImapConfig(**settings), max_bytes)


@pytest.fixture(params=["pymap", "dovecot"])
def either(request, monkeypatch):
    """Opens (mailbox, append) on each kind of server."""

    @contextlib.asynccontextmanager
    async def on_pymap(max_bytes=10**7, **changes):
        async with imap_server() as server:
            monkeypatch.setenv("IMAP_PASSWORD", server.password)

            async def append(*messages, arrived=None):
                for raw in messages:
                    await server.append(raw, arrived)

            async with mailbox_at(server.settings("IMAP_PASSWORD") | changes, max_bytes) as mailbox:
                yield mailbox, append

    @contextlib.asynccontextmanager
    async def on_dovecot(max_bytes=10**7, **changes):
        async def append(*messages, arrived=None):
            server.append(*messages, user=user, arrived=arrived)

        async with mailbox_at(server.settings(user, **changes), max_bytes) as mailbox:
            yield mailbox, append

    if request.param == "pymap":
        return on_pymap
    server, user = map(request.getfixturevalue, ("server", "user"))
    return on_dovecot


async def read_all(mailbox, cursor=None):
    messages = []
    while True:
        batch = await mailbox.fetch(cursor)
        messages += [each.raw for each in batch.messages]
        cursor = batch.cursor
        if not batch.more:
            return messages, cursor


async def test_each_message_comes_once_in_order_with_its_arrival_time(either):
    arrived = datetime(2024, 3, 5, 23, 30, tzinfo=timezone(timedelta(hours=-7)))
    async with either() as (mailbox, append):
        nothing, cursor = await read_all(mailbox)
        assert nothing == []
        await append(mail(1), mail(2), arrived=arrived)
        batch = await mailbox.fetch(cursor)
        assert [each.raw for each in batch.messages] == [mail(1), mail(2)]
        assert batch.messages[0].arrived == datetime(2024, 3, 6, 6, 30, tzinfo=UTC)
        assert not batch.restarted
        assert await read_all(mailbox, batch.cursor) == ([], batch.cursor)


async def test_a_backlog_includes_what_arrives_while_it_is_read(either):
    backlog = [mail(number) for number in range(120)]
    async with either() as (mailbox, append):
        await append(*backlog)
        first = await mailbox.fetch()
        assert first.more
        assert len(first.messages) == 50
        await append(mail("late"))
        rest, _ = await read_all(mailbox, first.cursor)
        assert rest == [*backlog[50:], mail("late")]
        assert (await mailbox.fetch()).messages == first.messages


async def test_large_messages_come_in_smaller_batches(either, monkeypatch):
    monkeypatch.setattr(imap, "BATCH_BYTES", 100)
    async with either() as (mailbox, append):
        await append(*map(mail, range(5)))
        assert len((await mailbox.fetch()).messages) == 2
        assert (await read_all(mailbox))[0] == [*map(mail, range(5))]


async def test_a_body_that_looks_like_imap_is_only_a_body(either):
    tricky = mail(body="* 9 FETCH (UID 9 BODY[] {3}\r\n)\r\n* BYE\r\nA1 OK ((( é\r\n" * 3000)
    async with either() as (mailbox, append):
        await append(tricky, mail(2))
        assert (await read_all(mailbox))[0] == [tricky, mail(2)]


async def test_an_oversized_message_gives_its_headers_and_keeps_its_place(either):
    large = mail(2, body="words\r\n" * 500)
    async with either(max_bytes=1000) as (mailbox, append):
        await append(mail(1), large, mail(3))
        messages = (await mailbox.fetch()).messages
    assert [each.oversized for each in messages] == [False, True, False]
    assert (messages[1].raw, messages[1].size) == (mail(2, body=""), len(large))


@pytest.mark.parametrize(
    "changes", [{"poll_seconds": 600}, {"idle": False, "poll_seconds": 0.05}], ids=["idle", "poll"]
)
async def test_new_mail_ends_the_wait(either, changes):
    async with either(**changes) as (mailbox, append):
        _, cursor = await read_all(mailbox)
        assert mailbox.idling == changes.get("idle", True)
        assert not await mailbox.wait(0.1)
        waiting = asyncio.create_task(mailbox.wait(20))
        await asyncio.sleep(0.05)
        await append(mail())
        assert await waiting
        assert (await read_all(mailbox, cursor))[0] == [mail()]
        assert not await mailbox.wait(0.05)


async def test_mail_between_a_fetch_and_the_wait_ends_the_wait(either):
    async with either(poll_seconds=600) as (mailbox, append):
        await read_all(mailbox)
        await append(mail())
        assert await mailbox.wait(10)


async def test_calls_may_be_cancelled_at_any_point(either):
    async with either(poll_seconds=0.001) as (mailbox, append):
        _, cursor = await read_all(mailbox)
        for steps in range(40):
            for call in (mailbox.wait(5), mailbox.fetch(cursor)):
                task = asyncio.create_task(call)
                for _ in range(steps):
                    await asyncio.sleep(0)
                task.cancel()
                with contextlib.suppress(asyncio.CancelledError):
                    await task
        await append(mail())
        assert (await read_all(mailbox, cursor))[0] == [mail()]


async def test_a_cursor_beyond_the_mailbox_starts_again(either):
    async with either() as (mailbox, append):
        await append(mail())
        _, cursor = await read_all(mailbox)
        batch = await mailbox.fetch(Cursor(cursor.uid_validity, cursor.last_uid + 40))
    assert batch.restarted
    assert [each.raw for each in batch.messages] == [mail()]


async def test_a_cursor_that_another_reader_advanced_is_good(server, user):
    async with mailbox_at(server.settings(user)) as one, mailbox_at(server.settings(user)) as other:
        await read_all(one)
        server.append(mail(1), mail(2), user=user)
        _, cursor = await read_all(other)
        assert await read_all(one, cursor) == ([], cursor)


async def test_reading_changes_nothing(server, user):
    server.append(mail(), user=user)
    async with mailbox_at(server.settings(user)) as mailbox:
        await read_all(mailbox)
    with server.client(user) as client:
        client.select(readonly=True)
        assert client.fetch("1", "FLAGS")[1] == [rb"1 (FLAGS (\Recent))"]


async def test_mail_deleted_from_a_backlog_is_passed_over(server, user):
    server.append(*map(mail, range(1200)), user=user)
    async with mailbox_at(server.settings(user)) as mailbox:
        first = await mailbox.fetch()
        with server.client(user) as client:
            client.select()
            client.store("52:1199", "+FLAGS.SILENT", r"(\Deleted)")
            client.close()
        assert (await read_all(mailbox, first.cursor))[0] == [mail(50), mail(1199)]


@pytest.mark.parametrize("refusal", ["disconnect-immediately", "no-after"])
async def test_a_message_that_the_server_cannot_read_is_named_and_can_be_had_later(refusal):
    with dovecot(f"imap_fetch_failure = {refusal}") as server:
        server.append(mail(1))
        unreadable = server.withhold(mail(2))
        server.append(mail(3))
        async with mailbox_at(server.settings()) as mailbox:
            batch = await mailbox.fetch()
            assert [each.raw for each in batch.messages] == [mail(1), mail(3)]
            [withheld] = batch.withheld
            place = Cursor(batch.cursor.uid_validity, withheld.uid)
            assert (await mailbox.fetch_again(place)).uid == withheld.uid
            assert len(await mailbox.recent_headers(5)) == 2
            unreadable.chmod(0o600)
            assert (await mailbox.fetch_again(place)).raw == mail(2)
            unreadable.unlink()
            assert await mailbox.fetch_again(place) is None


async def test_nothing_is_passed_while_no_message_can_be_read(server, user):
    files = [server.withhold(mail(number), user) for number in (1, 2)]
    async with mailbox_at(server.settings(user)) as mailbox:
        with pytest.raises(ImapError):
            await read_all(mailbox)
        for file in files:
            file.chmod(0o600)
        assert sorted((await read_all(mailbox))[0]) == [mail(1), mail(2)]


async def test_a_folder_may_have_any_name(server, user):
    with server.client(user) as client:
        client.create('"Jeux &- \\"d&AOk-s\\""')
    server.append(mail(), user=user, folder='"Jeux &- \\"d&AOk-s\\""')
    async with mailbox_at(server.settings(user, folder='Jeux & "dés"')) as mailbox:
        assert (await read_all(mailbox))[0] == [mail()]


async def test_a_new_uidvalidity_starts_again_and_keeps_arrival_times():
    with dovecot() as server:
        server.append(mail(1), mail(2), arrived=datetime(2024, 1, 1, tzinfo=UTC))
        async with mailbox_at(server.settings()) as mailbox:
            before = await mailbox.fetch()
            server.renumber()
            with pytest.raises(ImapError):
                await mailbox.wait(10)
            after = await mailbox.fetch(before.cursor)
    assert after.restarted
    assert after.cursor.uid_validity != before.cursor.uid_validity
    assert {(each.raw, each.arrived) for each in after.messages} == {
        (each.raw, each.arrived) for each in before.messages
    }


async def test_a_server_without_idle_is_polled():
    with dovecot("imap_capability = IMAP4rev1") as server:
        async with mailbox_at(server.settings()) as mailbox:
            await read_all(mailbox)
            server.append(mail())
            assert await mailbox.wait(10)
            assert not mailbox.idling


async def test_xoauth2_takes_a_fresh_token_at_each_login(server, user, tmp_path, logs):
    token = tmp_path / "token"
    token.write_text("expired-token")
    server.append(mail(), user=user)
    settings = server.settings(user, password_command=None, token_command=["cat", str(token)])
    async with mailbox_at(settings) as mailbox:
        with pytest.raises(ImapError) as failure:
            await mailbox.fetch()
        assert failure.value.trouble is Trouble.LOGIN
        token.write_text(server.token)
        assert (await read_all(mailbox))[0] == [mail()]
    assert "I vote" not in logs.text
    assert "XOAUTH2" not in logs.text


async def test_a_password_need_not_be_ascii():
    with dovecot(password="clé secrète") as server:
        async with mailbox_at(server.settings()) as mailbox:
            assert (await mailbox.fetch()).cursor.uid_validity


async def test_a_connection_cut_at_any_point_loses_nothing(server, user):
    sent = [mail(number) for number in range(3)]
    server.append(*sent, user=user)
    failures = 0
    with proxy(server.plain_port) as line:
        for count in range(1, 2600, 97):
            async with mailbox_at(server.settings(user, port=line.port, security="plain")) as box:
                line.drop_after(count)
                try:
                    messages, _ = await read_all(box)
                except ImapError as error:
                    assert error.trouble is Trouble.DROPPED
                    failures += 1
                    messages, _ = await read_all(box)
                assert messages == sent
                line.mend()
    assert failures > 15


@pytest.mark.parametrize(
    ("fault", "trouble"), [("hang", Trouble.SILENT), ("down", Trouble.DROPPED)]
)
async def test_a_broken_line_is_noticed_and_then_mended(server, user, fault, trouble):
    with proxy(server.port) as line:
        async with mailbox_at(server.settings(user, port=line.port, timeout_seconds=1)) as mailbox:
            _, cursor = await read_all(mailbox)
            await mailbox.wait(0.05)
            getattr(line, fault)()
            with pytest.raises(ImapError) as while_waiting:
                await mailbox.wait(20)
            with pytest.raises(ImapError) as while_connecting:
                await mailbox.fetch(cursor)
            assert while_waiting.value.trouble is while_connecting.value.trouble is trouble
            server.append(mail(), user=user)
            line.mend()
            assert (await read_all(mailbox, cursor))[0] == [mail()]


async def test_too_many_connections_is_not_taken_for_a_wrong_password():
    with dovecot("mail_max_userip_connections = 1") as server, server.client():
        async with mailbox_at(server.settings()) as mailbox:
            with pytest.raises(ImapError) as failure:
                await mailbox.fetch()
    assert failure.value.trouble is Trouble.THROTTLED
