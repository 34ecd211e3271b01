"""Sentences about the game's own actions: fees, who proposed, and taking a number of the game."""

import pytest

from tests.game.working.play import COINS, HATS, creating, decree, held, next_nweek, refused
from tests.table import REFEREE, Table

JACKPOT = "The game has a jackpot, starting at 7."
PROPOSAL = 'I propose "{}": {{ Repeal rule 3-2. }}'


@pytest.fixture
def game(tmp_path):
    with Table(tmp_path, "nomic") as table:
        table.join(3)
        yield table


@pytest.mark.parametrize(
    "fee",
    [
        "A player may propose by paying 15 coins.",
        "Submitting a proposal costs 15 coins.",
        "It costs 15 coins to make a proposal.",
    ],
)
def test_a_proposal_is_paid_for_once_or_refused(game, fee):
    decree(game, COINS, fee)
    game.do("Moth", PROPOSAL.format("One"))
    game.do("Moth", 'I revise "One": { Repeal rule 4-1. }')
    assert held(game, "coins")["Moth"] == 5
    refused(game, "Moth", PROPOSAL.format("Two"))
    refused(game, "Moth", 'I revise "Never Made": { Repeal rule 4-1. }')


def test_voiding_a_proposal_returns_its_fee(game):
    decree(game, COINS, "Proposals cost 15 coins.")
    receipt = game.do("Moth", PROPOSAL.format("One")).receipt("Moth")
    game.rule(f"Void message {receipt.reference}.")
    assert held(game, "coins")["Moth"] == 20


def test_a_player_can_ask_what_the_fees_are(game):
    rule = decree(game, COINS, "Proposals cost 15 coins.")
    answer = game.mail("Moth", "What can I do?").receipt("Moth")
    assert f"Rule {rule}. For any player to propose costs 15 coins." in answer


def test_a_fee_may_have_a_payee_and_fall_on_some(game):
    fee = "A player who holds no Post must pay 3 coins to the jackpot to stand for election."
    decree(game, COINS, JACKPOT, fee)
    game.rule("Appoint Quill as Registrar.")
    for name in ("Moth", "Moth", "Quill"):
        game.do(name, "I stand for Oracle.")
    assert (held(game, "coins")["Moth"], held(game, "coins")["Quill"]) == (17, 20)
    assert held(game, "jackpot") == {"game": 10}


def test_proposing_sets_a_sentence_off_and_not_proposing_is_noticed(game):
    decree(
        game,
        COINS,
        "When a player submits a proposal, they gain 1 coin.",
        "At the end of each nweek, each player who did not propose loses 5 coins.",
        "At the start of each nweek, each player who proposed gains 10 coins.",
    )
    game.do("Moth", PROPOSAL.format("One"))
    next_nweek(game)
    assert held(game, "coins") == {"Moth": 31, "Quill": 15, "Tansy": 15}
    next_nweek(game)
    assert held(game, "coins") == {"Moth": 26, "Quill": 10, "Tansy": 10}


def test_in_dipnomicy_a_fee_is_dormant_and_not_proposing_is_noticed(tmp_path):
    with Table(tmp_path, "dipnomicy") as game:
        game.start()
        sent = game.rule(creating(COINS, "Proposals cost 1 coin."))
        assert "This game has no fees." in sent.receipt(REFEREE)
        decree(game, "At the end of each turn, each player who did not propose loses 5 coins.")
        game.do("Moth", PROPOSAL.replace("3-2", "29").format("One"))
        game.deadline()
        assert (held(game, "coins")["Moth"], held(game, "coins")["Quill"]) == (20, 15)


def test_the_jackpot_is_emptied_and_shared_equally(game):
    decree(game, COINS, JACKPOT, "At the end of each nweek, each player gains the jackpot.")
    next_nweek(game)
    assert (set(held(game, "coins").values()), held(game, "jackpot")) == ({22}, {"game": 1})


def test_with_two_currencies_the_jackpot_must_name_one(game):
    sent = game.rule(creating(COINS, HATS, JACKPOT, "When a player joins, they win the jackpot."))
    assert "does not say what the jackpot is paid in" in sent.receipt(REFEREE)
    decree(game, "A player may dig. If they do, the actor gains the jackpot in hats.")
    game.do("Moth", "I dig.")
    assert (held(game, "hats")["Moth"], held(game, "jackpot")) == (7, {"game": 0})


def test_a_sentence_may_remove_players_at_the_count(game):
    decree(
        game,
        COINS,
        JACKPOT,
        "At the end of each nweek, each player who did not vote is removed from the game.",
        "When a player forfeits, they pay all their coins to the jackpot.",
    )
    game.do("Quill", PROPOSAL.format("One") + "\nI stand for Oracle.")
    while not game.state.voting:
        game.deadline()
    game.do("Moth", "I vote FOR 1.")
    next_nweek(game)
    assert (list(game.view.players), held(game, "jackpot")) == (["Moth"], {"game": 47})
    assert (game.status(1), game.state.post_holders()["Oracle"]) == ("adopted", None)
