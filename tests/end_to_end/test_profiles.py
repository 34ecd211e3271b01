"""A whole nweek and a whole turn through each habit of real providers and lists."""

import pytest

from tests.end_to_end.community import QuickCommunity
from tests.end_to_end.games import GAMES
from tests.end_to_end.habits import assert_habit_was_met
from tests.servers.dovecot import dovecot
from tests.servers.profiles import DOVECOT_CONFIG, PROFILES, combined

LIST = "game@lists.example.org"
HABITS = PROFILES | {"all at once": combined(*PROFILES.values())}


@pytest.fixture(scope="module")
def imap():
    with dovecot(DOVECOT_CONFIG) as server:
        yield server


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("kind", GAMES)
def test_a_game_ends_the_same_whatever_the_habit(tmp_path, imap, user, sink, kind, habit):
    players, play = GAMES[kind]
    community = QuickCommunity(tmp_path, imap, [sink], None, LIST, user, players, HABITS[habit])
    with community.playing(kind):
        play(community)
        assert_habit_was_met(community, kind)
    community.spoonbot("verify")
