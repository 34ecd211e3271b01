"""Thirty mechanics of other Nomics, restated. Those that the language can carry out are played.

They come from B Nomic's rulesets of 2007 and 2008 and from Agora's. A week or a month there is an
nweek here. docs/figures.md lists those that cannot be said.
"""

import pytest

from bot.game.evaluator.program import program_of
from bot.language.working.compiler import sentences_of
from tests.game.working.play import ACTIVITY, decree, held, next_nweek, refused, tasks
from tests.table import Table

POINTS = "Each player has points, starting at 10."
FISH = "Each player has fish, starting at 0."
TOKENS = "Each player has tokens, starting at 20."
MARKS = "Each player has marks, starting at 0."
SHINE = "Each player has shine, starting at 0."


@pytest.fixture
def game(tmp_path):
    with Table(tmp_path, "nomic") as table:
        table.join(3)
        yield table
        assert tasks(table) == []


def enact(game, *sentences):
    """Every one of them must work."""
    rule = decree(game, *sentences)
    working = [span.text for text in game.state.law.working_in(rule) for span in text.sentences]
    assert working == [span.text for span in sentences_of(game.text(rule))]
    assert program_of(game.state).dormant() == []


def count(game, authors, **votes):
    """An nweek in which each of `authors` makes a proposal, and these votes are cast."""
    for number, author in enumerate(authors):
        game.do(author, f'I propose "Idea {number}": {{ Append to rule 3-2: {{ [[{number}]] }} }}')
    while not game.state.voting:
        game.deadline()
    for name, vote in votes.items():
        game.do(name, f"I vote {vote}.")
    next_nweek(game)


def row(game, noun):
    return list(held(game, noun).values())


def states(game):
    return [game.shown["states"][name] for name in game.view.players]


def holders(game):
    return {post: name for post, name in game.state.post_holders().items() if name}


def winners(game):
    return [list(win.winners) for win in game.state.wins]


# B Nomic, 2007


def test_each_win_earns_a_trophy(game):
    enact(
        game,
        POINTS,
        "Each player has trophies, starting at 0. Trophies cannot be given.",
        "A player with at least 15 points wins. When a player wins, they gain 1 trophy.",
    )
    game.do("Moth", "I give 5 points to Quill.")
    assert row(game, "trophies") == [0, 1, 0]


def test_a_point_for_each_vote_that_is_no_abstention(game):
    enact(
        game,
        POINTS,
        "When a proposal passes, each player who voted FOR it or voted AGAINST it gains 1 point.",
        "When a proposal fails, each player who voted FOR it or voted AGAINST it gains 1 point.",
    )
    count(game, ["Moth"] * 2, Moth="FOR 1", Quill="AGAINST 2", Tansy="ABSTAIN on 1")
    assert row(game, "points") == [11, 11, 10]


def test_an_author_scores_for_each_vote_in_favour(game):
    enact(game, POINTS, "When a proposal passes, its author gains 1 point for each vote FOR it.")
    count(game, ["Tansy"], Moth="FOR 1", Quill="FOR 1")
    assert row(game, "points") == [10, 10, 12]


def test_each_failure_after_the_third_in_an_nweek_costs_points(game):
    enact(
        game,
        POINTS,
        "Each player has flops, starting at 0. When a proposal fails, its author gains 1 flop.",
        "At the end of each nweek, each player loses 3 flops, then each player loses 3 points "
        "for each flop they have and loses all their flops.",
    )
    count(game, ["Moth"] * 5 + ["Quill"] * 3)
    assert (row(game, "points"), row(game, "flops")) == ([4, 10, 10], [0, 0, 0])


def test_voting_keeps_a_player_active(game):
    enact(
        game,
        ACTIVITY,
        "At the start of each nweek, each player who voted becomes Active, and each player who "
        "did not vote becomes Inactive.",
    )
    count(game, ["Moth"], Quill="FOR 1")
    assert states(game) == [["Inactive"], ["Active"], ["Inactive"]]


def test_points_are_changed_for_money_at_a_fixed_rate(game):
    enact(game, POINTS, FISH, "A player may exchange a point for 5 fish.")
    game.do("Moth", "I exchange 3 points.")
    assert (row(game, "points")[0], row(game, "fish")[0]) == (7, 15)


def test_an_element_is_changed_once_and_early_in_the_nweek(game):
    elements = ("Stone", "Wind", "Flame", "Rain")
    enact(
        game,
        "Each player is Stone, Wind, Flame or Rain, starting as Stone.",
        "Each player has shifts, starting at 1. Shifts cannot be given.",
        "At the start of each nweek, each player's shifts become 1.",
        *(f"A player may become {e}, by paying 1 shift, only before nday 9." for e in elements),
    )
    game.do("Moth", "I become Wind.")
    refused(game, "Moth", "I become Rain.")
    while not game.state.voting:
        game.deadline()
    refused(game, "Quill", "I become Rain.")
    assert states(game) == [["Wind"], ["Stone"], ["Stone"]]


def test_a_post_is_seized_if_nobody_objects(game):
    enact(
        game,
        "A player may seize the roster, without objection.",
        "If they do, the actor is appointed Registrar.",
    )
    game.rule("Appoint Quill as Registrar.")
    game.do("Moth", "I intend to seize the roster.")
    game.wait(days=5)
    assert holders(game) == {"Registrar": "Moth"}


def test_officers_are_paid_and_then_lose_their_posts(game):
    enact(
        game,
        POINTS,
        "At the end of each nweek, each player who holds a Post gains 10 points and vacates "
        "their Posts.",
    )
    game.rule("Appoint Quill as Registrar. Appoint Quill as Oracle.")
    sent = next_nweek(game)
    assert (row(game, "points"), holders(game)) == ([10, 20, 10], {})
    assert any("vacates their Posts" in mail for mail in sent)


# B Nomic, 2008


def test_money_is_given_but_never_more_than_is_held(game):
    enact(game, "Each player has fish, starting at 50.")
    game.do("Moth", "I give 30 fish to Quill.")
    refused(game, "Moth", "I give 30 fish to Quill.")
    assert row(game, "fish") == [20, 80, 50]


def test_a_newcomer_is_topped_up(game):
    enact(game, FISH, "When a player joins, if they have fewer than 50 fish, their fish become 50.")
    game.do("Umber", "I join as Umber.")
    assert row(game, "fish") == [0, 0, 0, 50]


def test_only_active_players_have_an_income(game):
    enact(
        game,
        FISH,
        ACTIVITY,
        "A player may become Inactive.",
        "At the start of each nweek, each Active player gains 25 fish.",
    )
    game.do("Quill", "I become Inactive.")
    next_nweek(game)
    assert row(game, "fish") == [25, 0, 25]


def test_an_officer_who_goes_inactive_loses_the_post(game):
    enact(
        game,
        ACTIVITY,
        "A player may become Inactive. When a player becomes Inactive, they vacate their Posts.",
    )
    game.rule("Appoint Quill as Registrar. Appoint Moth as Oracle.")
    game.do("Quill", "I become Inactive.")
    assert holders(game) == {"Oracle": "Moth"}


def test_only_the_active_are_ordained(game):
    enact(
        game,
        ACTIVITY,
        "Each player is Lay or Ordained, starting as Lay.",
        "An Active player may become Ordained. A player may become Lay.",
        "A player may become Inactive. When a player becomes Inactive, they become Lay.",
    )
    game.do("Moth", "I become Ordained.")
    game.do("Quill", "I become Ordained. I become Inactive.")
    refused(game, "Quill", "I become Ordained.")
    assert states(game)[:2] == [["Active", "Ordained"], ["Inactive", "Lay"]]


def test_a_failed_proposal_costs_its_author(game):
    enact(game, POINTS, "When a proposal is rejected, its author loses 3 points.")
    count(game, ["Moth", "Quill"], Tansy="FOR 2")
    assert row(game, "points") == [7, 10, 10]


# Agora


def test_a_player_sets_their_own_activity(game):
    enact(game, ACTIVITY, "A player may become Inactive. A player may become Active.")
    game.do("Moth", "I become Inactive.")
    game.do("Quill", "I become Inactive. I become Active.")
    assert states(game) == [["Inactive"], ["Active"], ["Active"]]


def test_anyone_may_pay_to_clear_a_mark(game):
    enact(
        game,
        TOKENS,
        MARKS,
        "A player may absolve a player, by paying 7 tokens. If they do, the target loses 1 mark.",
    )
    game.rule("Give Quill 2 marks.")
    game.do("Moth", "I absolve Quill.")
    assert (row(game, "tokens"), row(game, "marks")) == ([13, 20, 20], [0, 1, 0])


def test_a_marked_player_cannot_win(game):
    enact(
        game,
        TOKENS,
        MARKS,
        "A player with at least 25 tokens wins.",
        "A player with at least 1 mark may not win the game.",
    )
    game.rule("Give Quill 1 mark.")
    game.do("Moth", "I give 5 tokens to Quill.")
    assert winners(game) == []
    game.rule("Take 1 mark from Quill.")
    assert winners(game) == [["Quill"]]


def test_marks_weaken_a_vote(game):
    enact(game, MARKS, "A player's vote counts 3 times, minus once for every 3 marks they have.")
    game.rule("Give Quill 7 marks. Give Tansy 30 marks.")
    count(game, ["Moth"], Moth="FOR 1", Quill="AGAINST 1", Tansy="AGAINST 1")
    assert game.view.proposals[1].tally.weights == {"Moth": 3, "Quill": 1, "Tansy": 0}


def test_a_player_with_too_many_marks_is_exiled_with_notice(game):
    enact(
        game,
        MARKS,
        "A player may exile a player who has more than 40 marks, with 7 days' notice.",
        "If they do, the target is removed from the game.",
    )
    game.rule("Give Quill 41 marks. Appoint Quill as Oracle.")
    refused(game, "Moth", "I intend to exile Tansy.")
    game.do("Moth", "I intend to exile Quill.")
    game.wait(days=6)
    assert "Quill" in game.view.players
    game.wait(days=2)
    assert (list(game.view.players), holders(game)) == (["Moth", "Tansy"], {})


def test_money_is_wiped_and_issued_afresh(game):
    enact(
        game,
        TOKENS,
        "At the end of each nweek, each player loses all their tokens.",
        "At the start of each nweek, each player gains 20 tokens.",
    )
    game.do("Moth", "I give 5 tokens to Quill.")
    next_nweek(game)
    assert row(game, "tokens") == [20, 20, 20]


def test_score_is_bought_and_an_officer_halves_it(game):
    enact(
        game,
        TOKENS,
        SHINE,
        "A player may buy a number of shine for 2 tokens each.",
        "The Registrar may dim the lights, once each nweek.",
        "If they do, each player's shine becomes half of their shine.",
    )
    game.rule("Appoint Quill as Registrar.")
    game.do("Moth", "I buy 7 shine.")
    game.do("Quill", "I dim the lights.")
    assert (row(game, "tokens")[0], row(game, "shine")[0]) == (6, 3)


def test_a_win_by_score_is_claimed_and_sets_everyone_back(game):
    enact(
        game,
        SHINE,
        "A player with at least 100 shine may dazzle.",
        "If they do, the actor wins, the actor's shine becomes 0, and each other player's shine "
        "becomes half of their shine.",
    )
    game.rule("Give Moth 100 shine. Give Quill 51 shine.")
    refused(game, "Quill", "I dazzle.")
    game.do("Moth", "I dazzle.")
    assert (winners(game), row(game, "shine")) == ([["Moth"]], [0, 25, 0])


def test_one_prize_goes_to_each_higher_bidder(game):
    enact(
        game,
        TOKENS,
        "Each player has baubles, starting at 0, from 0 to 1. Baubles cannot be given.",
        "The game has a price, starting at 1.",
        "A player may bid a number of tokens, if that number is at least the price.",
        "If they do, the actor loses that many tokens, the price becomes that number, the price "
        "gains 1, each other player with a bauble gains half that many tokens and loses 1 bauble, "
        "and the actor gains 1 bauble.",
    )
    game.do("Moth", "I bid 4 tokens.")
    refused(game, "Quill", "I bid 4 tokens.")
    game.do("Quill", "I bid 7 tokens.")
    assert (row(game, "tokens"), row(game, "baubles")) == ([19, 13, 20], [0, 1, 0])
    assert held(game, "price") == {"game": 8}
