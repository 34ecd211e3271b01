"""Actions that count together or not at all, played by mail."""

import pytest

from bot.service.admin.parsing import parse_message
from tests.table import LIST, REFEREE

GIFTS = "I give 3 coins to Quill.\nI give 4 coins to Tansy."


def together(text):
    return f"BEGIN TRANSACTION\n{text}\nEND TRANSACTION"


@pytest.fixture
def game(nomic):
    nomic.rule("Define an attribute coins with default 10.")
    return nomic


def coins(game):
    return game.view.balances["coins"]["Moth"]


def orders(dip):
    return sorted(dip.state.file.get(dip.player("France"), {}))


@pytest.mark.parametrize(
    "text",
    [
        together(GIFTS),
        f"Hello all,\n\nBegin transaction:\n\n{GIFTS}\n\nEnd transaction.\n\n-Moth",
        f"--- BEGIN TRANSACTION ---\n{GIFTS}\n--- END TRANSACTION ---",
        "BEGIN TRANSACTION. " + GIFTS.replace("\n", " ") + " END TRANSACTION.",
        f"I begin a transaction.\n{GIFTS}\n[[Rent and rates.]]\nI end the transaction.",
        together(GIFTS.replace(".", "")),
    ],
)
def test_all_of_it_counts_and_a_refusal_stops_all_of_it(game, text):
    game.do("Moth", text)
    assert coins(game) == 3
    # The first gift could still be paid.
    receipt = game.post("Moth", text).receipt("Moth")
    assert coins(game) == 3
    assert "stops this transaction" in receipt and "DONE" not in receipt


def test_each_action_sees_what_the_one_before_did(game):
    game.do("Wren", together("I join as Wren.\nI change my name to Finch.\nI give 1 coin to Moth."))
    assert game.view.balances["coins"]["Finch"] == 9


def test_a_stopped_transaction_posts_nothing_and_spares_what_is_outside(game):
    inside = together('I call for judgment: "I win."\nI give 99 coins to Quill.')
    sent = game.post("Moth", f"I give 1 coin to Quill.\n{inside}\nI give 1 coin to Tansy.")
    assert (coins(game), game.state.judgments, game.state.draws_made) == (8, {}, 0)
    assert not sent.to(LIST, "Judgment")


def test_two_transactions_stand_apart(game):
    game.post("Moth", together("I give 99 coins to Quill.") + "\n" + together(GIFTS))
    assert coins(game) == 3


@pytest.mark.parametrize(
    "line",
    [
        "I buy a Hat.",
        "Frobnicate the widget.",
        "Quill joked, I forfeit.",
        "I vote on 1.",
        "status",
        "BEGIN TRANSACTION\nI stand for Oracle.\nEND TRANSACTION",
    ],
)
def test_a_line_that_is_not_an_action_stops_it(game, line):
    receipt = game.post("Moth", together(f"{GIFTS}\n{line}")).receipt("Moth")
    assert coins(game) == 10 and "transaction" in receipt and "DONE" not in receipt
    # Nor can a part of it be let in later.
    game.mail("Moth", "yes", reply_to=receipt)
    assert coins(game) == 10 and "Moth" in game.view.players
    assert not game.state.digest.excerpts


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (f"BEGIN TRANSACTION\n{GIFTS}", "no END TRANSACTION"),
        (f"BEGIN TRANSATION\n{GIFTS}\nEND TRANSACTION", "no BEGIN TRANSACTION"),
        (f"I do the following: {{\n{together(GIFTS)}\n}}", "between braces"),
    ],
)
def test_a_marker_that_is_missing_or_misplaced_stops_it(game, text, why):
    assert why in game.post("Moth", text).receipt("Moth")
    assert coins(game) == 10


def test_talk_and_rule_text_about_transactions_are_left_alone(game):
    assert not game.post("Moth", "How do these work? I suppose you begin the transaction first.")
    game.do("Moth", f'I propose "Deals": {{ Create a rule: {{\n{together("Say this.")}\n}} }}')
    assert "END TRANSACTION" in game.view.proposals[1].draft.text


def test_the_end_is_no_part_of_an_unbraced_proposal(game):
    game.do("Moth", together('I give 1 coin to Quill.\nI propose "Out":\nRepeal rule 3-2.'))
    assert game.view.proposals[1].draft.text == "Repeal rule 3-2."


def test_it_is_held_and_confirmed_as_a_whole(game):
    receipt = game.post("Moth", together(f"{GIFTS}\nI forfeit.")).receipt("Moth")
    assert coins(game) == 10 and "held as a whole" in receipt
    game.do("Moth", "I give 5 coins to Quill.")
    assert "stops this" in game.mail("Moth", "confirm", reply_to=receipt).receipt("Moth")
    assert coins(game) == 5


def test_it_can_be_voted_out(game):
    game.adopt("Change the setting transactions to off.")
    assert "which is off" in game.post("Moth", together(GIFTS)).receipt("Moth")
    assert coins(game) == 10


@pytest.mark.parametrize("bad", ["A Mar - Mos", "A Mun - Bur", "A Mar digs in", "P9: FOR"])
def test_orders_count_together(dip, bad):
    dip.mail(dip.player("France"), together(f"A Par - Bur\n{bad}"))
    assert orders(dip) == []
    sent = dip.order(France=together("A Par - Bur\nA Mar - Spa"))
    assert orders(dip) == ["order mar", "order par"] and "A Mar - Spa" in sent.one(REFEREE)


def test_unproved_orders_are_confirmed_together(dip):
    france = dip.player("France")
    held = dip.mail(france, together("A Par - Bur\nA Mar - Spa"), trusted=False).receipt(france)
    assert orders(dip) == []
    dip.mail(france, "confirm", trusted=False, reply_to=held)
    assert orders(dip) == ["order mar", "order par"]


def test_the_referees_commands_count_together(game):
    game.mail(REFEREE, together("Set Moth's coins to 1.\nVeto P7."))
    assert coins(game) == 10
    game.rule(together("Clarification: coins are round\nSet Moth's coins to 1."))
    assert coins(game) == 1


def test_parse_shows_which_actions_go_together(game):
    raw = game.letter("Moth", "I stand for Oracle.\n" + together(GIFTS))
    assert [a.get("transaction") for a in parse_message(raw, "nomic")["actions"]] == [None, 1, 1]
