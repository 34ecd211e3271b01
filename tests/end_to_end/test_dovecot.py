"""Whole games through `spoonbot run`, reading Dovecot over TLS and sending with STARTTLS."""

import pytest

from bot.demo.servers import MailingList
from tests.end_to_end import games
from tests.end_to_end.community import Community
from tests.servers.dovecot import USER, dovecot
from tests.servers.sink import smtp_sink

LIST = MailingList("game@lists.example.org", "Game")


@pytest.mark.parametrize(
    ("kind", "players", "play"),
    [
        ("nomic", games.NOMIC_PLAYERS, games.contested_election),
        ("dipnomicy", games.DIPNOMICY_PLAYERS, games.first_turn),
    ],
    ids=["contested election", "secret turn"],
)
def test_a_game_is_played_over_tls(tmp_path, kind, players, play):
    def post(sender, list_address, raw):
        for subscriber in (USER, *community.people):
            community.route(LIST.helper("bounces"), subscriber, LIST.distributed(raw))

    with dovecot() as imap, smtp_sink("starttls", password="letters") as sink:
        community = Community(tmp_path, imap, [sink], post, LIST.address, USER, players)
        with community.playing(kind):
            play(community)
        assert ", TLS," in (imap.folder / "log").read_text()
        community.spoonbot("verify")
