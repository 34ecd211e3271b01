"""Conditions, prose, patches and what the receipt says of them, played by mail."""

import pytest

from bot.game.rulebook.rules import Rule, Rulebook
from tests.table import Table

RULES = Rulebook().revised(
    [
        Rule("10", "Lamps", "Lamps burn oil.\n\nKinds:\n- Brass.\n- Paper.\n\nOil is dear."),
        Rule("11", "Moths", "Moths are pests. Moths drink oil."),
        Rule("12", "Duties", "The Warden must:\n\n1. walk;\n2. watch."),
    ]
)


@pytest.fixture
def game(tmp_path):
    with Table(tmp_path, "nomic", rulebook=RULES) as table:
        table.join(1)
        yield table


def propose(game, text, title="Change"):
    return game.post("Moth", f'I propose "{title}":\n{{\n{text}\n}}', trusted=True).receipt("Moth")


def count(game, votes="I vote FOR all proposals."):
    game.next_vote()
    game.do("Moth", votes)
    game.next_vote()


def in_force(game):
    return set(game.state.law.rulebook.rules)


def test_the_receipt_shows_what_each_word_was_read_as(game):
    receipt = propose(
        game,
        "Amend rule 11 by appending:\n\n  Moths fly.\n\n[At last.]\n\nAll oil is hereby destroyed.",
    )
    assert (
        "Instruction: Amend rule 11 by appending: Rule text: Moths fly. Note: [At last.] "
        "For the referee: All oil is hereby destroyed."
    ) in receipt


def test_a_title_that_is_not_the_rules_is_warned_of(game):
    assert "the title of rule 11" in propose(game, 'Repeal rule 10 ("Moths").')
    assert "goes by the number" not in propose(game, "Repeal Rule 10, Lamps.")


def test_headers_are_kept(game):
    text = "I submit this proposal:\n\nTitle: Oil\nAI: 3.0\nCo-authors:\n\n{\nRepeal rule 11.\n}"
    assert "Adoption index: 3.0" in game.do("Moth", text).receipt("Moth")
    assert game.state.live[1].draft.headers == (("Adoption index", "3.0"),)


def test_prose_alone_goes_to_the_referee(game):
    game.adopt("Repeal rule 11.\n\nAll oil is hereby destroyed.")
    assert "11" not in in_force(game)
    (task,) = game.state.tasks.values()
    assert task.what.facts["texts"] == ["All oil is hereby destroyed."]
    game.rule("Mark P1 as text only.")
    assert not game.state.tasks


@pytest.mark.parametrize(
    "deed", ["Set the Tide to 25.", "Grant Moth 5 shells.", "Set the power of rule 10 to 2."]
)
def test_what_this_game_has_no_mechanic_for_is_prose(game, deed):
    game.adopt(f"Repeal rule 11.\n\n{deed}")
    assert "11" not in in_force(game)
    assert [task.what.code for task in game.state.tasks.values()] == ["rulebook.prose_task"]


def test_a_misspelt_setting_beside_a_rule_change_is_still_refused(game):
    assert "REFUSED" in propose(game, "Repeal rule 11.\nSet qourum to 2.")


def test_a_game_from_before_the_setting_leaves_all_to_the_referee(game):
    del game.state.law.settings["changes_beside_prose"]
    assert game.state.setting("changes_beside_prose") is False
    game.adopt("Repeal rule 11.\n\nAll oil is hereby destroyed.")
    assert "11" in in_force(game)


@pytest.mark.parametrize(
    "text",
    [
        "If the moon is full, this proposal does nothing. Otherwise:\n\nRepeal rule 11.",
        "Repeal rule 11.\n\nThis only applies if the moon is full.",
        "Repeal rule 11. Unless Quill objects.",
        "Repeal rule 11 (but only on Sundays).",
        "One week after adoption:\n\nRepeal rule 11.",
        "If the moon is full:\n\n  Repeal rule 12.\n\nOtherwise:\n\n  Repeal rule 11.",
        "If the moon is full, repeal rule 12. Then repeal rule 11.",
        "Repeal rule 11. Do this only after the election.",
        "Repeal rule 11.\n\n(If Quill objects, this proposal has no effect.)",
        "If Quill agrees, do the following.\n\nRepeal rule 11.",
        "Choose one of the following:\n\n1. Repeal rule 11.\n2. Repeal rule 12.",
        "Repeal rule 11.\n\nOR\n\nRepeal rule 12.",
        "If proposal 99 was adopted, repeal rule 11.",
        'Repeal rule 11.\n\nAmend rule 10 by putting "gas" wherever it fits.',
    ],
)
def test_a_change_never_goes_ahead_of_what_the_bot_cannot_settle(game, text):
    game.adopt(text)
    assert in_force(game) == {"10", "11", "12"}
    assert [task.proposal for task in game.state.tasks.values()] == [1]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("If rule 10 exists, repeal it.", {"11", "12"}),
        ("Repeal rule 13 if it exists. Repeal rule 12.", {"10", "11"}),
        ('If rule 11 contains "gas", repeal it. Otherwise, repeal rule 12.', {"10", "11"}),
        ("Repeal rule 10.\n\nUnless rule 10 exists:\n  Repeal rule 11.", {"12"}),
        ("Repeal rule 10.\n\nIf rule 11 exists, this proposal has no effect.", {"10", "11", "12"}),
        (
            "Repeal rule 10.\nIf rule 11 exists, this proposal has no further effect.\n"
            "Repeal rule 12.",
            {"11", "12"},
        ),
    ],
)
def test_conditions_on_the_rules(game, text, left):
    game.adopt(text)
    assert in_force(game) == left
    assert not game.state.tasks


@pytest.mark.parametrize(("vote", "repealed"), [("FOR", True), ("AGAINST", False)])
def test_a_condition_on_a_later_proposal_of_the_same_ballot(game, vote, repealed):
    propose(game, 'If the proposal "Ferry" passes, repeal rule 11.')
    propose(game, "Repeal rule 12.", "Ferry")
    count(game, f"I vote FOR 1.\nI vote {vote} 2.")
    assert ("11" not in in_force(game)) == repealed


def test_a_change_throughout_the_ruleset_makes_no_task(game):
    game.adopt('Replace every instance of "oil" in the ruleset with "gas".')
    assert game.text("10").startswith("Lamps burn gas.")
    assert game.text("11") == "Moths are pests. Moths drink gas."
    assert not game.state.tasks


def test_a_repealed_rule_is_reenacted_with_its_last_text(game):
    game.adopt("Repeal rule 11.")
    game.adopt("Re-enact rule 11.")
    assert game.state.law.rulebook.rules["11"].title == "Moths"
    assert game.text("11") == RULES.rules["11"].text


def test_list_items(game):
    game.adopt(
        'Amend rule 10 by inserting the item "Tin." after the first item.\n'
        "Amend rule 12 by replacing item 2 with: { sing. }"
    )
    assert "- Brass.\n- Tin.\n- Paper.\n\nOil" in game.text("10")
    assert game.text("12").endswith("1. walk;\n2. sing.")
    game.adopt('In rule 12, insert the item "dance;" before the last item.')
    assert game.text("12").endswith("1. walk;\n2. dance;\n3. sing.")
    game.adopt('In rule 10, insert "- Horn." before the item that says "Paper".')
    assert "- Tin.\n- Horn.\n- Paper." in game.text("10")


@pytest.mark.parametrize(
    "revision",
    [
        'I revise proposal 1 by replacing "gas" with "tallow".',
        'I amend my proposal "Change" as follows: { Change "gas" to "tallow". }',
    ],
)
def test_a_revision_may_be_a_patch(game, revision):
    propose(game, 'Amend rule 11 by replacing "oil" with "gas".')
    game.do("Moth", revision)
    assert game.state.live[1].draft.title == "Change"
    count(game)
    assert game.text("11").endswith("drink tallow.")


def test_a_patch_that_does_not_fit_changes_nothing(game):
    propose(game, "Repeal rule 11.")
    for number, why in ((1, "do not fit"), (7, "cannot tell which")):
        text = f'I revise proposal {number} by replacing "gas" with "tallow".'
        assert why in game.post("Moth", text, trusted=True).receipt("Moth")
    assert [proposal.revision for proposal in game.state.live.values()] == [0]


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (
            "Create a rule:\n\nThe Chandler is an office.\n\nAnn becomes the Chandler.",
            "between braces",
        ),
        ("Append to rule 11:\n\n  Moths fly.\n\n  [They do.]", "between braces"),
        ("Append to rule 11:\n\nMoths fly. [They do.]", "between braces"),
        ("Append to rule 11:\n%%%%\nMoths fly.\n%%%%", "between braces"),
        ('Append to rule 11: "Moths fly.\n\nRepeal rule 12.', "is not closed"),
        ("[A note that never ends.\n\nRepeal rule 12.", "has no closing"),
    ],
)
def test_where_an_end_is_in_doubt_the_author_is_asked(game, text, why):
    assert why in propose(game, text)
    assert not game.state.live


def test_runaway_edits_are_stopped_at_a_limit(game):
    receipt = propose(game, 'In rule 11, replace every "oil" with "oil oil oil".\n' * 11)
    assert "too much for one set of changes" in receipt
