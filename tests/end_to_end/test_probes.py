"""`spoonbot check --send` through each habit that a probe can show."""

import threading

import pytest

from bot.demo.servers import MailingList
from tests.bots import BOT, DIPNOMICY, LISTS, Bot
from tests.servers import profiles
from tests.servers.dovecot import dovecot
from tests.servers.profiles import DOVECOT_CONFIG, Profile

LIST = MailingList(LISTS[DIPNOMICY], "Game")


class JunksEverything(profiles.FilesAsJunk):
    def is_junk(self, raw):
        return True


class StripsEveryId(profiles.ReplacesMessageId):
    def as_sent(self, raw):
        return super().as_sent(raw.replace(b"References:", b"X-Gone:"))


class HoldsPosts(Profile):
    def copies(self, the_list, raw, members):
        return {}


class IsAnotherList(Profile):
    def copies(self, the_list, raw, members):
        return super().copies(MailingList("old@lists.example.org", "Old"), raw, members)


@pytest.fixture(scope="module")
def imap():
    with dovecot(DOVECOT_CONFIG) as server:
        yield server


@pytest.fixture
def bot(tmp_path, imap, user, sink):
    bot = Bot(tmp_path, games=(DIPNOMICY,)).found()
    return bot.configure(imap=imap.settings(user), smtp=sink.settings(), proof=None)


@pytest.fixture
def check(bot, imap, user, sink):
    """Runs the command, while the sink's mail is carried to the mailbox with that profile."""

    def carry(profile, done):
        carried = 0
        while not done.wait(0.01):
            for taken in sink.received[carried:]:
                carried += 1
                raw = profile.as_sent(taken.raw)
                is_post = taken.recipients == [LIST.address]
                for copy in profile.copies(LIST, raw, [BOT]).values() if is_post else [raw]:
                    profile.deliver(imap, user, copy, None)

    def run(profile, *options):
        done = threading.Event()
        carrier = threading.Thread(target=carry, args=(profile, done))
        carrier.start()
        try:
            return bot.command("check", *options)
        finally:
            done.set()
            carrier.join()

    return run


def test_the_list_gets_a_probe_only_on_request(check, sink):
    result = check(Profile(), "--send")
    assert (result.exit_code, [each.recipients for each in sink.received]) == (0, [[BOT]])
    assert "Probe: It came back whole." in result.output


@pytest.mark.parametrize(
    ("profile", "exit_code", "words"),
    [
        (profiles.DropsAutomaticPosts(), 0, f"{LIST.address}: It came back whole."),
        (profiles.MungesFromInGerman(), 0, f"{LIST.address}: It came back whole."),
        (profiles.ReplacesMessageId(), 0, "replies still prove senders"),
        (StripsEveryId(), 0, "Set plus_addressing = true"),
        (profiles.AddsItselfToReplyTo(), 0, "publishes its orders"),
        (JunksEverything(), 0, "filed as junk"),
        (profiles.SplitsAuthenticationResults(), 0, "set authserv_id ="),
        (IsAnotherList(), 1, 'Set list_id = "old.lists.example.org"'),
    ],
    ids=lambda value: type(value).__name__ if isinstance(value, Profile) else "",
)
def test_a_probe_says_what_changed_and_what_to_do(check, profile, exit_code, words):
    result = check(profile, "--through-list")
    assert words in result.output
    assert result.exit_code == exit_code


def test_a_probe_that_never_returns_fails(check):
    result = check(HoldsPosts(), "--through-list", "--wait", "1")
    assert (result.exit_code, "holds it for a moderator" in result.output) == (1, True)


def test_a_blocked_account_keeps_its_mail_and_is_reported(bot, check, sink):
    sink.refuse("DATA", "554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException")
    waiting = len(bot.unsent())
    assert "OutboundSpamException" in bot.once()[0]
    assert [mail.status for mail in bot.unsent()] == ["waiting"] * waiting
    assert "OutboundSpamException" in bot.command("health").output
    for options in ((), ("--send",)):
        result = check(Profile(), *options)
        assert (result.exit_code, "OutboundSpamException" in result.output) == (1, True)
    sink.relent()
    assert (bot.once(), bot.unsent(), len(sink.received)) == ([], [], waiting)


def test_the_service_takes_a_probe_for_its_own_mail(bot, check):
    before = len(bot.unsent())
    check(profiles.AddsItselfToReplyTo(), "--through-list")
    bot.tick(None)
    assert (bot.statuses(), len(bot.unsent())) == (["discarded"] * 2, before)
