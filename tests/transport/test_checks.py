import asyncio
import socket
import sys

import pytest

from bot.config import Config, ImapConfig, ListenerConfig
from bot.service.admin.checks import (
    Status,
    advice,
    check_imap,
    check_listener,
    check_mail,
    check_smtp,
)
from bot.transport.errors import ServerError, Trouble
from bot.transport.listener import listen
from tests.servers.sink import USER, smtp_sink
from tests.transport.samples import mail

GAME = {"kind": "nomic", "list_address": "nomic@example.org", "referee": "ref@example.org"}
LIST_ID = "List-Id: Nomic\r\n <nomic.example.org>\r\n"
POST = mail(headers=LIST_ID)


def config(**tables):
    return Config(address=USER, games={"Spoons": GAME}, **tables)


def notice(subject):
    return f"From: nomic-request@example.org\r\nSubject: {subject}\r\n{LIST_ID}\r\n.\r\n".encode()


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


async def test_a_sound_set_up_passes_and_sends_nothing(server, user):
    results = "Authentication-Results: mx.example.org; spf=none\r\n"
    server.append(mail(headers=results + LIST_ID), user=user)
    with smtp_sink("starttls", password="sesame") as sink:
        checks = await check_mail(
            config(
                imap=server.settings(user),
                smtp=sink.settings(),
                listener={"port": 0},
                proof={"authserv_id": "mx.example.org"},
            )
        )
    assert [check.status for check in checks] == [Status.OK] * 5
    assert not sink.received


async def test_unset_servers_are_warnings():
    assert [check.status for check in await check_mail(config())] == [Status.WARNING] * 2


async def test_imap_mistakes_get_a_cause_and_a_mend(server, closed_port):
    for changes, cause, mend in [
        ({"port": closed_port}, "refused", "imap.host"),
        ({"port": server.plain_port}, "TLS failed", "imap.security"),
        ({"security": "plain", "timeout_seconds": 0.5}, "did not answer", "imap.security"),
        ({"ca_file": None}, "certificate", "imap.ca_file"),
        ({"ca_file": str(server.folder / "absent")}, "No such file", "imap.ca_file"),
        ({"ca_file": str(server.folder / "token")}, "no PEM", "imap.ca_file"),
        ({"password_command": ["echo", "wrong"]}, "refused the login", "app password"),
        ({"password_command": None, "password_env": "NOT_SET"}, "NOT_SET", "Export"),
        ({"folder": "Games"}, '"Games"', "imap.folder"),
    ]:
        [check] = await check_imap(config(imap=server.settings(**changes)))
        assert check.status is Status.FAILED
        assert cause in check.detail
        assert mend in check.mend


async def test_imap_pointed_at_an_smtp_server(server):
    with smtp_sink() as sink:
        [check] = await check_imap(config(imap=server.settings(security="plain", port=sink.port)))
    assert "greeted us with: 220" in check.detail


@pytest.mark.parametrize(
    ("security", "changes", "cause", "mend"),
    [
        ("starttls", {"security": "tls"}, "TLS failed", "smtp.security"),
        ("tls", {"security": "starttls", "timeout_seconds": 0.5}, "not answer", "smtp.security"),
        ("starttls", {"security": "plain"}, "no password login", "starttls"),
        ("starttls", {"ca_file": None}, "certificate", "smtp.ca_file"),
        ("tls", {"ca_file": None}, "certificate", "smtp.ca_file"),
        ("tls", {"password_command": "echo wrong"}, "535", "smtp.password_command"),
        ("tls", {"password_command": None, "user": None}, "530", "needs a login"),
        (
            "tls",
            {"password_command": None, "token_command": "echo t"},
            "no XOAUTH2",
            "password_env",
        ),
    ],
)
async def test_smtp_mistakes_get_a_cause_and_a_mend(security, changes, cause, mend):
    with smtp_sink(security, password="sesame") as sink:
        [check] = await check_smtp(config(smtp=sink.settings(**changes)))
    assert check.status is Status.FAILED
    assert cause in check.detail
    assert mend in check.mend


async def test_a_certificate_for_another_name_fails():
    with smtp_sink("starttls", name="other.example.org") as sink:
        [check] = await check_smtp(config(smtp=sink.settings()))
    assert "mismatch" in check.detail


async def test_an_smtp_server_that_is_down(closed_port):
    [check] = await check_smtp(config(smtp={"host": "127.0.0.1", "port": closed_port}))
    assert "connection was refused" in check.detail


@pytest.mark.parametrize(
    ("host", "mend"),
    [("imap.gmail.com", "an app password"), ("outlook.office365.com", "only OAuth")],
)
def test_known_providers_get_their_own_advice(host, mend):
    account = ImapConfig(host=host, user=USER, password_env="PASSWORD")
    assert mend in advice(account, ServerError(Trouble.LOGIN, "refused"))


@pytest.mark.parametrize(
    ("messages", "status", "words"),
    [
        ([], Status.WARNING, "may not be subscribed"),
        ([mail(headers="To: nomic@example.org\r\n")], Status.WARNING, "may not be subscribed"),
        ([mail(headers="List-Id: <old.example.org>\r\n")], Status.WARNING, "list_id: old.example"),
        ([POST, notice("Nomic Digest, Vol 3, Issue 1")], Status.WARNING, "as digests"),
        ([notice("Nomic Digest, Vol 3, Issue 1"), POST], Status.OK, "reach the mailbox"),
        ([POST, notice("You have been unsubscribed")], Status.WARNING, "not live"),
        ([notice("confirm 12ab"), notice("Welcome to Nomic")], Status.OK, "welcomed"),
        ([POST, b'From: "\xff\r\nSubject: \xfe\r\n\r\n'], Status.OK, "reach the mailbox"),
    ],
)
async def test_the_mailbox_shows_the_subscription(server, user, messages, status, words):
    server.append(*messages, user=user)
    _, check = await check_imap(config(imap=server.settings(user)))
    assert check.status is status
    assert words in check.detail + check.mend


async def test_an_authserv_id_that_is_never_topmost_is_a_warning(server, user):
    results = "Authentication-Results: real.example.org;\r\nAuthentication-Results: mx;\r\n"
    server.append(mail(headers=results), user=user)
    *_, check = await check_imap(config(imap=server.settings(user), proof={"authserv_id": "mx"}))
    assert (check.name, check.status) == ("Proof", Status.WARNING)


@pytest.mark.parametrize(
    ("results", "suits"),
    [
        ("spf=pass smtp.mailfrom=example.org", "(none)"),
        ("mx7.messagingengine.com; spf=none", "*.messagingengine.com"),
    ],
)
async def test_the_authserv_id_that_is_advised_works(server, user, results, suits):
    server.append(mail(headers=f"Authentication-Results: {results}\r\n"), user=user)
    *_, check = await check_imap(config(imap=server.settings(user), proof={"authserv_id": "mx"}))
    assert f'authserv_id = "{suits}"' in check.mend
    *_, check = await check_imap(config(imap=server.settings(user), proof={"authserv_id": suits}))
    assert (check.name, check.status) == ("Proof", Status.OK)


async def test_a_server_that_will_not_relay_to_the_list_fails():
    with smtp_sink() as sink:
        sink.refuse("RCPT", "554 5.7.1 Relay access denied", to=GAME["list_address"])
        [check] = await check_smtp(config(smtp=sink.settings()))
    assert check.status is Status.FAILED
    assert "Relay access denied" in check.detail


async def test_the_listeners_port_may_be_held_only_by_the_bot():
    async with listen(ListenerConfig(port=0), USER, asyncio.Queue().put, 1000) as port:
        [ours] = await check_listener(config(listener={"port": port}))
    with smtp_sink() as sink:
        [theirs] = await check_listener(config(listener={"port": sink.port}))
    assert (ours.status, theirs.status) == (Status.OK, Status.FAILED)
    assert "in use" in theirs.detail


@pytest.mark.skipif(sys.version_info < (3, 13), reason="earlier Pythons accept such an authority")
async def test_an_authority_with_no_key_usage_is_named():
    with smtp_sink("starttls") as sink:
        sink.certificate.drop_key_usage()
        (check,) = await check_smtp(config(smtp=sink.settings()))
    assert "key usage" in check.detail
    assert "keyUsage = critical" in check.mend
