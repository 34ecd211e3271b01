"""Whole games through a real Mailman 3, which holds what it holds by default, and Dovecot."""

import pytest

from bot.config import load_config
from bot.demo.people import ScriptedPerson
from bot.service.incoming.copies import WAIT_FOR_LIST
from bot.service.loop.engine import Engine
from tests.end_to_end.community import Community, QuickCommunity
from tests.end_to_end.games import GAMES
from tests.end_to_end.habits import assert_habit_was_met
from tests.servers.dovecot import dovecot
from tests.servers.mailman import mailman
from tests.servers.profiles import PROFILES, Profile
from tests.servers.sink import smtp_sink

REPORTS = {"nomic": "Ballot for nweek 1", "dipnomicy": "Turn 1: move report"}
HABITS = {
    name.lower().replace(" ", "-"): profile for name, profile in PROFILES.items() if profile.mailman
}
STYLES = {"plain": {}, "munged": {"munge": True}}
SETTINGS = STYLES | {name: profile.mailman for name, profile in HABITS.items()}


class PlayersCopyTheBot(Profile):
    copies_bot = True


def list_of(kind, style):
    return f"{kind}-{style}@lists.example.org"


def bot_of(kind, style):
    return f"{kind}-{style}-bot@example.org"


@pytest.fixture(scope="module")
def servers():
    lists = {
        list_of(kind, style): {
            **settings,
            "members": [
                bot_of(kind, style),
                *(ScriptedPerson(name).address for name in ("Referee", "Lurker", *players)),
            ],
        }
        for kind, (players, _) in GAMES.items()
        for style, settings in SETTINGS.items()
    }
    with smtp_sink() as outgoing, mailman(outgoing.port, lists) as server, dovecot() as imap:
        yield server, outgoing, imap


@pytest.mark.xdist_group("mailman")
@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("kind", GAMES)
def test_reports_reach_a_subscriber_without_being_held(servers, tmp_path, kind, style):
    server, outgoing, imap = servers
    players, play = GAMES[kind]
    address, bot = list_of(kind, style), bot_of(kind, style)
    with smtp_sink() as sink:
        community = Community(
            tmp_path,
            imap,
            [sink, outgoing],
            server.post,
            address,
            bot,
            players,
            PlayersCopyTheBot(),
        )
        with community.playing(kind):
            try:
                play(community)
            finally:
                assert server.not_passed_on() == []

    with Engine(load_config(tmp_path / "config.toml")) as engine:
        engine.tick(community.now() + WAIT_FOR_LIST)
    outcomes = community.spoonbot("inbox", "--all")
    assert "a second copy" in outcomes and " held " not in outcomes and " kept " not in outcomes
    report = community.subscriber.latest(REPORTS[kind])
    assert report.header("X-Mailman-Version").startswith("3.")
    assert report.message["From"].addresses[0].addr_spec == (address if style == "munged" else bot)
    joined = community.subscriber.latest("My move")
    assert (address in joined.header("From")) == (style == "munged")


@pytest.mark.xdist_group("mailman")
@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("kind", GAMES)
def test_a_game_survives_the_lists_settings(servers, tmp_path, kind, habit):
    server, outgoing, imap = servers
    players, play = GAMES[kind]
    address, bot = list_of(kind, habit), bot_of(kind, habit)
    with smtp_sink() as sink:
        community = QuickCommunity(
            tmp_path, imap, [sink, outgoing], server.post, address, bot, players, HABITS[habit]
        )
        with community.playing(kind):
            play(community)
            assert_habit_was_met(community, kind)
    assert server.not_passed_on() == []
