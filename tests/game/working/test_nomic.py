"""Working rules in a Nomic, played by mail."""

import json

import pytest
from typer.testing import CliRunner

from bot.cli.app import app
from bot.game.audit import audit, public_record
from bot.language.rulesets import read_ruleset
from tests.game.working.play import (
    ACTIVITY,
    COINS,
    HATS,
    creating,
    decree,
    held,
    next_nweek,
    refused,
    tasks,
)
from tests.table import LIST, REFEREE, Table

SHOP = "A player may buy a hat for 10 coins. A player may sell a hat for 5 coins."
BANISH = "A player may banish another player, {}. If they do, the target becomes Inactive."


@pytest.fixture
def game(tmp_path):
    with Table(tmp_path, "nomic") as table:
        table.join(3)
        yield table


def statuses(game):
    return [intent["status"] for intent in game.shown["intents"]]


def test_a_shop_is_voted_in_amended_and_repealed_with_no_referee(game):
    game.adopt(creating(COINS, HATS))
    game.adopt(creating(SHOP))
    shop = game.view.proposals[2].amendments[0].after.number
    assert next(r["working"] for r in game.shown["rules"] if r["number"] == shop) == [
        "A player may buy a hat for 10 coins.",
        "A player may sell a hat for 5 coins.",
    ]
    game.do("Moth", "I buy a hat.")
    game.do("Quill", "I buy 2 hats.")
    game.do("Quill", "I sell a hat.")
    assert held(game, "coins") == {"Moth": 10, "Quill": 5, "Tansy": 20}
    assert held(game, "hats") == {"Moth": 1, "Quill": 1, "Tansy": 0}
    assert f"Rule {shop} asks for 20" in refused(game, "Moth", "I buy two hats.")
    refused(game, "Tansy", "I sell a hat.")
    game.adopt(f'In rule {shop}, replace "10" with "12".')
    assert "not the price" in refused(game, "Tansy", "I buy a hat for 10 coins.")
    game.do("Tansy", "I buy a hat for 12 coins.")
    assert held(game, "coins")["Tansy"] == 8
    game.adopt(f"Repeal rule {shop}.")
    game.post("Quill", "I sell a hat.", trusted=True)
    assert held(game, "hats")["Quill"] == 1
    assert tasks(game) == []


def test_ranges_and_giving(game):
    karma = "Each player has karma, starting at 0, from -5 to 10."
    curse = "A player may curse a player. If they do, the target loses 4 karma."
    decree(game, COINS, karma, "Karma cannot be given.", curse)
    game.do("Moth", "I give 5 coins to Quill.")
    game.do("Moth", "I curse Quill twice.")
    assert held(game, "coins")["Quill"] == 25 and held(game, "karma")["Quill"] == -5
    refused(game, "Tansy", "I give 1 karma to Moth.")


def test_a_limit_a_cost_and_a_target(game):
    rule = decree(
        game,
        COINS,
        "A player may rob another player, once each nweek, by paying 2 coins.",
        "If they do, the target loses 5 coins and the actor gains 5 coins.",
    )
    refused(game, "Moth", "I rob Moth.")
    assert "Quill" in refused(game, "Moth", "I rob Quil.")
    game.do("Moth", "I rob Quill.")
    assert held(game, "coins") == {"Moth": 23, "Quill": 15, "Tansy": 20}
    assert f"Rule {rule} allows that only once" in refused(game, "Moth", "I rob Tansy.")
    next_nweek(game)
    game.do("Moth", "I rob Tansy.")


def test_only_the_holder_of_a_post_may(game):
    decree(game, COINS, "The Registrar may fine a player. If they do, the target loses 3 coins.")
    refused(game, "Moth", "I fine Quill.")
    game.rule("Appoint Moth as Registrar.")
    game.do("Moth", "I fine Quill.")
    assert held(game, "coins")["Quill"] == 17


def test_a_state_and_a_condition(game):
    bell = (
        "An Active player may ring the bell, if they have at least 2 hats. "
        "If they do, each player gains 1 coin."
    )
    decree(game, COINS, HATS, ACTIVITY, SHOP, bell, "A player may become Inactive.")
    assert "condition" in refused(game, "Moth", "I ring the bell.")
    game.do("Moth", "I buy 2 hats and ring the bell.")
    assert held(game, "coins") == {"Moth": 1, "Quill": 21, "Tansy": 21}
    game.do("Moth", "I become Inactive.")
    assert game.shown["states"] == {"Moth": ["Inactive"], "Quill": ["Active"], "Tansy": ["Active"]}
    refused(game, "Moth", "I ring the bell.")


def test_a_number_that_the_player_names(game):
    decree(
        game,
        COINS,
        "The game has a jackpot, starting at 0.",
        "A player may donate a number of coins.",
        "If they do, the actor loses that many coins and the jackpot gains that many.",
    )
    game.do("Moth", "I donate 7 coins.")
    assert held(game, "jackpot") == {"game": 7} and held(game, "coins")["Moth"] == 13
    refused(game, "Moth", "I donate 14 coins.")


@pytest.mark.parametrize(
    "text",
    [
        "Should I buy a hat?",
        "I might buy a hat.",
        "I buy a hat if Quill does.",
        "Quill should buy a hat.",
        "Buy a hat!",
        "I do not buy a hat.",
        "> I buy a hat.\n\nGood for you.",
        "For example:\n\nI buy a hat.",
    ],
)
def test_talk_of_an_action_is_not_the_action(game, text):
    decree(game, COINS, HATS, SHOP)
    game.post("Moth", text, trusted=True)
    assert held(game, "hats")["Moth"] == 0


def test_a_rules_wording_comes_before_the_bots_own_and_shares_its_i(game):
    decree(game, COINS, HATS, SHOP, "A player may roll a die. If they do, the actor gains 1 coin.")
    game.do("Moth", "I roll a die.")
    game.do("Quill", "I stand for Registrar and buy a hat.")
    assert held(game, "coins") == {"Moth": 21, "Quill": 10, "Tansy": 20}
    assert game.rule("Roll a die.").one(LIST)


def test_the_referee_acts_for_a_player(game):
    decree(game, COINS, HATS, SHOP)
    game.rule("Act for Moth: { I buy a hat. }")
    assert held(game, "hats")["Moth"] == 1


def test_an_effect_and_a_sentence_define_one_kind_of_attribute(game):
    decree(game, COINS)
    game.rule("Define the attribute gold with default 5 and income 2.")
    decree(game, "A player may trade 10 coins for 1 gold.", "Gold cannot be given.")
    game.rule("Set winning_attribute to coins.\nSet winning_amount to 20.")
    game.do("Moth", "I trade 10 coins.\n")
    game.do("Quill", "I trade 10 coins for 1 gold.")
    refused(game, "Moth", "I give 1 gold to Quill.")
    next_nweek(game)
    assert held(game, "gold") == {"Moth": 8, "Quill": 8, "Tansy": 7}
    assert game.shown["winners"] == ["Tansy"]


def test_a_cost_is_never_paid_with_a_debt(game):
    game.rule("Turn on points.")
    decree(game, HATS, "A player may buy a hat for 10 points.")
    refused(game, "Moth", "I buy a hat.")


def test_those_who_voted_one_way(game):
    decree(game, COINS, "When a proposal is rejected, each player who voted FOR it loses 3 coins.")
    game.do("Moth", f'I propose "Lamps": {{ {creating("Lamps are lit.")} }}')
    game.deadline()
    game.do("Moth", "I vote FOR 1.")
    game.do("Quill", "I vote AGAINST 1.")
    game.deadline()
    assert held(game, "coins") == {"Moth": 17, "Quill": 20, "Tansy": 20}


def test_without_objection(game):
    decree(game, ACTIVITY, BANISH.format("without objection"))
    assert "I intend to banish Quill" in refused(game, "Moth", "I banish Quill.")
    posted = game.do("Moth", "I intend to banish Quill.").one(LIST)
    assert "I object to intent 1." in posted
    game.do("Quill", "I intend, without objection, to banish Moth.")
    game.do("Quill", "I intend to banish Tansy.")
    game.do("Tansy", f"{posted.quoted()}\n\nI object", reply_to=posted)
    game.do("Moth", "I object to intent 2.")
    assert "Which intent" in refused(game, "Tansy", "I object.")
    game.wait(days=3, hours=23)
    assert statuses(game) == ["open"] * 3
    game.wait(hours=2)
    assert statuses(game) == ["failed", "failed", "done"]
    assert game.shown["intents"][2] == {
        "number": 3,
        "player": "Quill",
        "text": "banish Tansy",
        "status": "done",
    }
    assert game.shown["states"] == {"Moth": ["Active"], "Quill": ["Active"], "Tansy": ["Inactive"]}


def test_without_several_objections(game):
    decree(game, ACTIVITY, BANISH.format("without 3 objections"))
    game.do("Moth", "I intend to banish Quill.")
    for name in ("Quill", "Tansy", "Tansy"):
        game.do(name, "I object to intent 1.")
    game.wait(days=5)
    assert statuses(game) == ["done"]


def test_with_support(game):
    decree(game, ACTIVITY, BANISH.format("with 2 support"))
    game.do("Moth", "I intend to banish Quill.\nI intend to banish Tansy.")
    refused(game, "Moth", "I support intent 1.")
    game.do("Tansy", "I support intent 1.")
    game.do("Tansy", "I support intent 1.")
    assert statuses(game) == ["open", "open"]
    game.do("Quill", "I support intent 1.")
    assert statuses(game) == ["done", "open"]
    game.wait(days=5)
    assert statuses(game) == ["done", "failed"]


def test_with_notice_the_cost_is_checked_when_time_is_up(game):
    decree(game, COINS, ACTIVITY, BANISH.format("with 2 days' notice, by paying 15 coins"))
    game.do("Moth", "I intend to banish Quill.\nI intend to banish Tansy.")
    assert held(game, "coins")["Moth"] == 20
    game.wait(days=2, hours=1)
    assert statuses(game) == ["done", "failed"] and held(game, "coins")["Moth"] == 5


def test_the_start_and_end_of_an_nweek(game):
    decree(
        game,
        COINS,
        ACTIVITY,
        "At the start of each nweek, each Active player gains 5 coins.",
        "At the end of each nweek, each player with more than 100 coins loses 10% of their coins.",
        "At the end of each nweek, each player who did not vote becomes Inactive.",
    )
    game.rule("Set Moth's coins to 119.\nSet Quill's coins to 100.")
    game.do("Moth", 'I propose "Lamps": { Create a rule that reads: { Lamps are lit. } }')
    game.deadline()
    game.do("Moth", "I vote FOR 1.")
    game.do("Quill", "I vote AGAINST 1.")
    game.deadline()
    assert held(game, "coins") == {"Moth": 113, "Quill": 105, "Tansy": 20}
    assert game.shown["states"]["Tansy"] == ["Inactive"]


def test_periods_by_number(game):
    decree(
        game,
        COINS,
        "At the start of each third nday, each player gains 1 coin.",
        "At the end of each even nweek, each player gains 100 coins.",
        "At the start of nweek 3, each player gains 1000 coins.",
    )
    for expected in (24, 1128, 1132):
        next_nweek(game)
        assert held(game, "coins")["Moth"] == expected


def test_the_count_runs_under_the_old_rules_and_the_start_under_the_new(game):
    game.adopt(
        creating(
            "Each player has points, starting at 0.",
            "When a proposal is adopted, its author gains 1 point for each vote FOR it.",
            "At the end of each nweek, each player gains 100 points.",
            "At the start of each nweek, each player gains 10 points.",
        )
    )
    assert held(game, "points") == {"Moth": 10, "Quill": 10, "Tansy": 10}
    game.adopt(creating("Lamps are lit."))
    assert held(game, "points") == {"Moth": 123, "Quill": 120, "Tansy": 120}


def test_joining_forfeiting_and_being_elected(game):
    decree(
        game,
        HATS,
        "The game has a heap, starting at 0.",
        "When a player joins, they gain 3 hats.",
        "When a player forfeits, they pay all their hats to the heap.",
        "When a player is elected, they gain 7 hats.",
    )
    game.do("Umber", "I join as Umber.")
    assert held(game, "hats") == {"Moth": 0, "Quill": 0, "Tansy": 0, "Umber": 3}
    game.do("Umber", "I forfeit.")
    game.do("Moth", "I stand for Registrar.")
    next_nweek(game)
    assert held(game, "heap") == {"game": 3} and held(game, "hats")["Moth"] == 7


def test_standing_rules_on_voting_and_proposing(game):
    decree(
        game,
        COINS,
        HATS,
        ACTIVITY,
        SHOP,
        "A player may become Inactive.",
        "Inactive players may not vote.",
        "A player with no hats may not propose.",
        "A player's vote counts once, plus once for each hat they have.",
    )
    game.rule("Set the setting threshold to unanimous.")
    proposal = f'I propose "Lamps": {{ {creating("Lamps are lit.")} }}'
    assert "forbids" in refused(game, "Moth", proposal)
    game.do("Moth", f"I buy 2 hats.\n\n{proposal}")
    game.do("Tansy", "I become Inactive.")
    game.deadline()
    assert "forbids" in refused(game, "Tansy", "I vote AGAINST 1.")
    game.do("Moth", "I vote FOR 1.")
    game.do("Quill", "I vote FOR 1.")
    game.deadline()
    assert game.status(1) == "adopted"
    assert game.view.proposals[1].tally.weights == {"Moth": 3, "Quill": 1}


def test_a_prohibition_beats_a_permission_unless_precedence_says_otherwise(game):
    shop = decree(game, COINS, HATS, SHOP)
    ban = decree(game, "A player with fewer than 50 coins may not buy hats.")
    assert f"Rule {ban} forbids" in refused(game, "Moth", "I buy a hat.")
    game.rule(f'Append to rule {shop}: "This rule takes precedence over rule {ban}."')
    game.do("Moth", "I buy a hat.")


def test_a_win_is_checked_at_once_and_comes_once(game):
    decree(
        game,
        COINS,
        HATS,
        "A player may buy a hat for 1 coin.",
        "A player with at least 5 hats wins.",
    )
    game.do("Moth", "I buy 4 hats.")
    assert game.shown["winners"] == []
    assert "Moth wins" in game.do("Moth", "I buy a hat.").one(LIST)
    game.do("Moth", "I buy a hat.")
    assert game.shown["winners"] == ["Moth"]


def test_the_deck_runs_out_and_its_draws_can_be_checked(game):
    decree(
        game,
        "The deck holds 3 spies, 2 bombs and 1 crown.",
        "A player may rummage. If they do, the actor draws a card.",
    )
    for _ in range(7):
        game.do("Moth", "I rummage.")
    assert [held(game, card)["Moth"] for card in ("spies", "bombs", "crowns")] == [3, 2, 1]
    checked = audit(public_record(game.state))
    assert (checked.draws, checked.problems) == (6, [])


def test_announcing_and_asking_the_referee(game):
    decree(
        game,
        'A player may wave. If they do, announce "Ahoy. Come!" and ask the referee to "wave".',
    )
    sent = game.do("Moth", "I wave.")
    assert "Ahoy. Come!" in sent.one(LIST)
    assert "asks you to: wave" in sent.one(REFEREE)


def test_a_secret_number_shows_only_to_its_holder_and_the_referee(game):
    decree(
        game,
        COINS,
        "Coins are secret.",
        "A player may tip another player. If they do, the target gains 7311 coins.",
    )
    sent = game.do("Moth", "I tip Quill.")
    assert "7331" in sent.one("Quill") and "7331" not in sent.receipt("Moth")
    for asker, told in (("Quill", True), (REFEREE, True), ("Moth", False)):
        assert ("7331" in game.mail(asker, "status").receipt(asker)) == told
    next_nweek(game)
    assert "coins" not in game.shown["attributes"]
    assert "7331" not in repr(game.view) + repr(game.sent.to(LIST))


def test_a_dormant_sentence_is_reported_and_wakes_when_mended(game):
    receipt = game.do("Moth", f'I propose "Shop": {{ {creating(SHOP)} }}').receipt("Moth")
    assert "dormant" in receipt and 'No rule defines "coins"' in receipt
    decree(game, SHOP)
    assert tasks(game) == ["working.dormant_task"] * 2
    assert "dormant" in refused(game, "Moth", "I buy a hat.")
    decree(game, COINS, HATS)
    assert tasks(game) == []
    game.do("Moth", "I buy a hat.")


def test_holdings_outlive_their_rule_and_a_new_start_changes_none(game):
    rule = decree(game, COINS, ACTIVITY, "A player may become Inactive.")
    game.do("Moth", "I give 5 coins to Quill.\nI become Inactive.")
    game.rule(f"Repeal rule {rule}.")
    assert game.shown["attributes"] == {} and game.shown["states"] == {}
    decree(game, COINS.replace("20", "50"), ACTIVITY)
    game.do("Umber", "I join as Umber.")
    assert held(game, "coins") == {"Moth": 15, "Quill": 25, "Tansy": 20, "Umber": 50}
    assert game.shown["states"]["Moth"] == ["Inactive"]


def test_a_chain_that_would_never_end_is_cut_and_the_clock_goes_on(game):
    decree(
        game,
        ACTIVITY,
        "At the start of each nday, each player becomes Inactive.",
        "When a player becomes Inactive, they become Active.",
        "When a player becomes Active, they become Inactive.",
    )
    game.wait(days=3)
    assert game.state.clock.nday == 4
    assert set(tasks(game)) == {"working.overrun"} and len(tasks(game)) <= 2


def test_voiding_gives_back_the_cost_the_use_and_the_win(game):
    decree(
        game,
        COINS,
        HATS,
        "A player may buy a hat for 10 coins, once each game.",
        "A player with a hat wins.",
    )
    before = game.shown
    game.rule(f"Void message {game.do('Moth', 'I buy a hat.').receipt('Moth').reference}.")
    assert game.shown == before
    game.do("Moth", "I buy a hat.")
    assert game.shown["winners"] == ["Moth"]


def test_a_renumbered_rule_and_a_renamed_player_keep_what_they_had(game):
    rule = decree(game, ACTIVITY, "A player may become Inactive, once each game.")
    game.do("Moth", "I become Inactive.")
    game.rule(f"Renumber rule {rule} as 9-9.")
    game.rule("Rename Moth to Hawk.")
    assert game.shown["states"]["Hawk"] == ["Inactive"]
    assert "Rule 9-9 allows" in refused(game, "Moth", "I become Inactive.")


def test_imported_rules_stay_prose_until_carried_out_or_amended(tmp_path):
    rules = f"Rule 12: Money\n\n{COINS}\n\nRule 13: Hats\n\n{HATS} Hats are red.\n"
    with Table(tmp_path, "nomic", rulebook=read_ruleset(rules.encode())[0]) as game:
        game.join(2)
        assert game.shown["attributes"] == {}
        assert COINS in game.rule("Carry out rule 12.").one(LIST)
        amendment = 'In rule 13, replace "red" with "blue".'
        receipt = game.do("Moth", f'I propose "Blue": {{ {amendment} }}').receipt("Moth")
        assert f'WORKS: "{HATS}"' in receipt
        game.rule(amendment)
        assert set(game.shown["attributes"]) == {"coins", "hats"}


def test_rules_enacted_while_the_setting_is_off_stay_prose(game):
    decree(game, HATS)
    game.rule("Turn off working_rules.")
    rule = decree(game, COINS)
    assert game.shown["attributes"] == {}
    refused(game, REFEREE, f"Carry out rule {rule}.")
    game.rule("Turn on working_rules.")
    assert set(game.shown["attributes"]) == {"hats"}


def test_the_journal_verifies_and_travels_in_a_game_file(game, tmp_path):
    decree(game, COINS, HATS, ACTIVITY, SHOP, BANISH.format("with 1 support"))
    game.do("Moth", "I buy a hat.\nI intend to banish Quill.")
    game.do("Tansy", "I support intent 1.")
    other = tmp_path / "other" / "config.toml"
    other.parent.mkdir()
    other.write_text(game.config_path.read_text())

    def run(config, *words):
        result = CliRunner().invoke(app, [*map(str, words), "--config", str(config)])
        assert result.exit_code == 0, result.output
        return result.stdout

    run(game.config_path, "verify")
    run(game.config_path, "export", tmp_path / "game.json")
    run(other, "import", tmp_path / "game.json")
    assert json.loads(run(other, "show", "--json")) == game.shown
