"""Whole games through a real Mailman 3, which holds what it holds by default, and Dovecot."""

import pytest

from bot.demo.people import ScriptedPerson
from tests.end_to_end import games
from tests.end_to_end.community import Community
from tests.servers.dovecot import dovecot
from tests.servers.mailman import mailman
from tests.servers.sink import smtp_sink

GAMES = {
    "nomic": (games.NOMIC_PLAYERS, games.contested_election, "Ballot for nweek 1"),
    "dipnomicy": (games.DIPNOMICY_PLAYERS, games.first_turn, "Turn 1: move report"),
}
STYLES = ("plain", "munged")


def list_of(kind, style):
    return f"{kind}-{style}@lists.example.org"


def bot_of(kind, style):
    return f"{kind}-{style}-bot@example.org"


@pytest.fixture(scope="module")
def servers():
    lists = {
        list_of(kind, style): {
            "munge": style == "munged",
            "members": [
                bot_of(kind, style),
                *(ScriptedPerson(name).address for name in ("Referee", "Lurker", *players)),
            ],
        }
        for kind, (players, _, _) in GAMES.items()
        for style in STYLES
    }
    with smtp_sink() as outgoing, mailman(outgoing.port, lists) as server, dovecot() as imap:
        yield server, outgoing, imap


@pytest.mark.xdist_group("mailman")
@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("kind", GAMES)
def test_reports_reach_a_subscriber_without_being_held(servers, tmp_path, kind, style):
    server, outgoing, imap = servers
    players, play, subject = GAMES[kind]
    address, bot = list_of(kind, style), bot_of(kind, style)
    with smtp_sink() as sink:
        community = Community(tmp_path, imap, [sink, outgoing], server.post, address, bot, players)
        with community.playing(kind):
            try:
                play(community)
            finally:
                assert server.not_passed_on() == []

    report = community.subscriber.latest(subject)
    assert report.header("X-Mailman-Version").startswith("3.")
    assert report.message["From"].addresses[0].addr_spec == (address if style == "munged" else bot)
    joined = community.subscriber.latest("My move")
    assert (address in joined.header("From")) == (style == "munged")
