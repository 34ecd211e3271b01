"""Whole games through `spoonbot run`, reading Dovecot over TLS and sending with STARTTLS."""

import pytest

from tests.end_to_end import games
from tests.end_to_end.community import Community
from tests.servers.dovecot import USER, dovecot
from tests.servers.sink import smtp_sink

LIST = "game@lists.example.org"


@pytest.mark.parametrize("kind", games.GAMES)
def test_a_game_is_played_over_tls(tmp_path, kind):
    players, play = games.GAMES[kind]
    with dovecot() as imap, smtp_sink("starttls", password="letters") as sink:
        community = Community(tmp_path, imap, [sink], None, LIST, USER, players)
        with community.playing(kind):
            play(community)
        assert ", TLS," in (imap.folder / "log").read_text()
        community.spoonbot("verify")
