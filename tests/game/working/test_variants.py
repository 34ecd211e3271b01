"""The natural variants of working sentences, and their less common parts, played by mail."""

import pytest

from tests.game.working.play import ACTIVITY, COINS, HATS, decree, held, next_nweek, refused
from tests.table import Table


@pytest.fixture
def game(tmp_path):
    with Table(tmp_path, "nomic") as table:
        table.join(3)
        decree(table, COINS, HATS, ACTIVITY)
        yield table


def test_other_words_for_the_same_rule(game):
    decree(
        game,
        "Once per nweek, any Player can spend three coins to juggle.",
        "If e does, e receives two hats.",
        "At the end of every nweek, every player loses half of eir coins.",
    )
    game.do("Moth", "I juggle.")
    assert "only once each nweek" in refused(game, "Moth", "I juggle.")
    next_nweek(game)
    assert (held(game, "coins")["Moth"], held(game, "hats")["Moth"]) == (9, 2)


@pytest.mark.parametrize(("limit", "times"), [("twice each nday", 2), ("3 times each nweek", 3)])
def test_limits(game, limit, times):
    decree(
        game,
        f"A player may tip another player, {limit}.",
        "If they do, the actor pays 2 coins to the target.",
    )
    for _ in range(times):
        game.do("Moth", "I tip Quill.")
    refused(game, "Moth", "I tip Quill.")
    assert held(game, "coins") == {"Moth": 20 - 2 * times, "Quill": 20 + 2 * times, "Tansy": 20}


@pytest.mark.parametrize(
    ("condition", "meeting"),
    [
        ("has at most 20 coins", ["Moth", "Tansy"]),
        ("has the most coins", ["Quill"]),
        ("has fewer than 20 coins or has more than 20 coins", ["Moth", "Quill"]),
        ("is not Inactive and has at least 20 coins", ["Quill", "Tansy"]),
    ],
)
def test_conditions(game, condition, meeting):
    decree(game, f"At the end of each nweek, each player who {condition} gains 1 hat.")
    game.do("Moth", "I give 5 coins to Quill.")
    next_nweek(game)
    assert [name for name, hats in held(game, "hats").items() if hats] == meeting


def test_the_time_for_objections_is_a_setting(game):
    decree(game, "A player may nap, without objection. If they do, they become Inactive.")
    game.rule("Set objection_period to 1 day.")
    game.do("Moth", "I intend to nap.")
    game.wait(days=1, hours=1)
    assert game.shown["states"]["Moth"] == ["Inactive"]


def test_territories_have_numbers_and_countries_have_states(tmp_path):
    with Table(tmp_path, "dipnomicy") as game:
        game.start()
        decree(
            game,
            "Each territory has walls, starting at 1.",
            "Each country is Neutral or Hostile, starting as Neutral.",
            "A country may fortify a territory.",
            "If it does, the target gains 2 walls and the actor becomes Hostile.",
        )
        game.order(France="I fortify Paris.")
        game.deadline()
        assert (held(game, "walls")["par"], held(game, "walls")["bur"]) == (3, 1)
        assert [game.shown["states"][c] for c in ("France", "Italy")] == [["Hostile"], ["Neutral"]]
