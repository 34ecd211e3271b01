"""The rules' own actions in the words that players reach for, and beside other features."""

import re

import pytest

from bot.language.rulesets import read_ruleset
from bot.language.working.compiler import MOST_WORDS_AT_ONCE
from tests.game.working.play import ACTIVITY, COINS, HATS, decree, held, refused, tasks
from tests.table import LIST, REFEREE, Table

RULES = (
    COINS,
    HATS,
    ACTIVITY,
    "Each player has scarves, starting at 0.",
    "A player may buy a hat for 4 coins. A player may buy a scarf for 2 coins.",
    "A player may throw a pie at another player. If they do, the target loses 1 coin.",
    "A player may banish another player, without objection.",
    "If they do, the target becomes Inactive.",
    "A player may praise a player, with 2 support. If they do, the target gains 1 hat.",
    "A player may gamble, by paying 15 coins. If they do, roll a die.",
    "On 1, 2, 3, 4 or 5, the actor gains 30 coins.",
)


@pytest.fixture
def game(tmp_path):
    with Table(tmp_path, "nomic") as table:
        table.join(3)
        decree(table, *RULES)
        yield table


def said(game, who, text, **letter):
    return game.post(who, text, trusted=True, **letter).receipt(who)


def test_a_list_may_share_its_verb(game):
    game.do("Moth", "I buy a hat and 2 scarves.\nI throw a pie at Quill and Tansy.")
    assert held(game, "coins") == {"Moth": 12, "Quill": 19, "Tansy": 19}
    assert held(game, "scarves")["Moth"] == 2
    game.do("Moth", "I intend to banish Quill and Tansy.")
    assert [each["text"] for each in game.shown["intents"]] == ["banish Quill", "banish Tansy"]


def test_an_action_is_not_cut_short_in_silence(game):
    for text in (
        "I buy a hat and a pony.",
        "I buy a hat and a scarf twice.",
        "I buy a hat - no, two.",
        "I buy a hat (x3).",
        "I buy a hat, but only at half price.",
        "I throw a pie at Quill and Tanzy.",
    ):
        assert "best reading" in refused(game, "Moth", text), text


def test_a_remark_after_an_action_casts_no_doubt(game):
    game.do("Moth", "I buy a hat, because it is cold.\nI throw a pie at Quill, the scoundrel.")
    game.do("Moth", "I buy a hat and I feel fine.\nI throw a pie at Quill, Tansy.")
    assert held(game, "coins") == {"Moth": 12, "Quill": 18, "Tansy": 20}


def test_the_price_may_come_first(game):
    game.do("Moth", "I spend 4 coins to buy a hat.\nI pay 8 coins for 2 hats.")
    assert held(game, "hats")["Moth"] == 3
    assert "not the price" in refused(game, "Moth", "I pay 1 coin and buy a hat.")


def test_a_rule_may_use_the_verbs_of_prices_and_intents(game):
    decree(game, "A player may support another player. If they do, the target gains 1 hat.")
    game.do("Moth", "I support Quill.")
    assert held(game, "hats")["Quill"] == 1


def test_a_gift_of_what_the_game_has(game):
    game.do("Moth", "I buy 2 hats and give 1 hat to Quill.\nI give Tansy a hat.")
    assert held(game, "hats") == {"Moth": 0, "Quill": 1, "Tansy": 1}
    game.do("Tansy", "I give a hat to Quill.")
    assert held(game, "hats")["Quill"] == 2
    assert not game.post("Moth", "I give Tansy a hand.")
    assert "NOTED" in said(game, "Moth", "I buy a hat, and give it to Quill.")
    assert "NOTED" in said(game, "Moth", "I take a hat.")


def test_a_slip_is_shown_the_wording(game):
    receipt = said(game, "Moth", "I buy hats.")
    assert "NOTED" in receipt and "write: I buy a hat." in receipt and "scarf" not in receipt
    assert "If you meant" not in said(game, "Moth", "I paint a Mural.")


def test_an_intent_is_named_by_its_deed_or_by_the_subject(game):
    notice = game.do("Moth", "I intend to banish Quill.").one(LIST)
    game.do("Moth", "I intend to banish Tansy.\nI intend to praise Quill.")
    for text, answer in {
        "I object to Moth's intent to banish Tansy.": "objects to intent 2",
        "I object to the intent to banish Quill.": "objects to intent 1",
        "I object to banishing Tansy.": "objects to intent 2",
        "I support praising Quill.": "supports intent 3",
        "I support.": "Which intent?",
        "Objection!": "Which intent?",
        "I object to all intents.": "Which intent?",
        "I object to the intent to banish Moth.": "Which intent?",
        "I object to your tone.": "NOTED",
    }.items():
        assert answer in said(game, "Quill", text), text
    assert "objects to intent 1" in said(game, "Tansy", "I object.", reply_to=notice)


def test_a_transaction_cannot_throw_away_a_bad_roll(game):
    cheat = "BEGIN TRANSACTION\nI gamble.\nI give 30 coins to Quill.\nEND TRANSACTION"
    assert "must be the last" in refused(game, "Moth", cheat)
    game.do("Moth", "BEGIN TRANSACTION\nI buy a hat.\nI gamble.\nEND TRANSACTION")
    assert held(game, "coins")["Moth"] in (1, 31)


def test_a_multiple_cannot_be_paid_for_by_luck(game):
    assert "asks for 30 coins, with only 20" in refused(game, "Moth", "I gamble twice.")
    assert "asks for 80 coins, with only 20" in refused(game, "Moth", "I buy 20 hats.")


def test_a_state_may_start_with_a_preposition(game):
    rule = decree(
        game,
        "Each player is Working or On Hold, starting as Working.",
        "A player may become On Hold. An On Hold player may not buy a hat.",
        "On Mondays players may not vote.",
    )
    assert len(game.state.law.working_in(rule)) == 3
    game.do("Moth", "I become On Hold.")
    assert "forbids" in refused(game, "Moth", "I buy a hat.")


def test_a_state_is_set_by_decree_or_proposal(game):
    decree(game, "The weather is Calm or Very Stormy, starting as Calm.")
    assert "Now Inactive: Moth" in game.rule("Set the state of Moth to inactive.").one(LIST)
    game.adopt("Set the state of the weather to Very Stormy.")
    states = game.shown["states"]
    assert (states["Moth"], states["weather"]) == (["Inactive"], ["Very Stormy"])
    assert "Calm" in refused(game, REFEREE, "Set the state of Moth to Calm.")
    assert "Mouth" in refused(game, REFEREE, "Set the state of Mouth to Active.")
    refused(game, "Moth", "Set the state of Moth to Active.")


def test_a_state_on_the_board_is_set_by_decree(tmp_path):
    with Table(tmp_path, "dipnomicy") as game:
        game.start(3)
        decree(game, "Each territory is Open or Frozen, starting as Open.")
        game.rule("Set the state of the Black Sea to Frozen.")
        assert game.shown["states"]["bla"] == ["Frozen"]


def test_the_results_say_why_a_vote_is_left_out(game):
    decree(game, "A player may become Inactive. Inactive players may not vote.")
    game.do("Moth", 'I propose "Less": { Repeal rule 3-2. }')
    game.deadline()
    game.do("Quill", "I vote FOR 1.\nI become Inactive.")
    assert "Quill voted, but the rules did not let them" in game.deadline().one(LIST, "Results")
    game.do("Quill", "I change my name to Plume.")
    assert game.view.proposals[1].tally.barred == ("Plume",)


def test_an_intent_follows_its_target_to_a_new_name(game):
    game.do("Moth", "I intend to banish Quill.")
    game.do("Quill", "I change my name to Plume.")
    assert game.shown["intents"][0]["text"] == "banish Plume"


def test_an_index_before_a_colon(game):
    game.do("Moth", 'I submit a proposal "Weak", AI=2: {\nRepeal rule 3-2.\n}')
    assert game.view.proposals[1].draft.headers == (("Adoption index", "2"),)


def test_the_referee_sees_how_a_rule_is_read_when_starting_it(tmp_path):
    rules = f"Rule 12: Money\n\n{COINS}\n\nRule 13: Hats\n\n{HATS} Hats are red.\n"
    with Table(tmp_path, "nomic", rulebook=read_ruleset(rules.encode())[0]) as game:
        asked = game.mail(REFEREE, "Carry out rule 12.", trusted=False).receipt(REFEREE)
        assert f'WORKS: "{COINS}"' in asked and "20 at first" in asked
        assert game.shown["attributes"] == {}
        game.mail(REFEREE, "confirm", reply_to=asked, trusted=False)
        assert "0 at first" in game.rule("Carry out rule 13.").receipt(REFEREE)
        assert set(game.shown["attributes"]) == {"coins", "hats"}


def test_a_rule_that_is_too_long_to_read_makes_one_task(tmp_path):
    with Table(tmp_path, "nomic") as game:
        rule = decree(game, *["Lamps burn all night long."] * (MOST_WORDS_AT_ONCE // 5 + 1))
        receipt = game.rule(f"Append to rule {rule}: {{ Moths come. }}").receipt(REFEREE)
        assert re.search(r"left\s+them\s+as\s+prose", receipt.text)
        assert tasks(game) == ["working.too_long_to_read"]
