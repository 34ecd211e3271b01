"""Proposals as players write them, with no instruction: understood, or answered with a wording."""

import re

import pytest

from bot.game.records import SecretProposal
from bot.game.rulebook.changes import Freeform
from tests.game.working.play import held, tasks
from tests.table import Table, flat

FOG = "Each player sees only the territories in or next to their units and centres."
GOLD = (
    "Each country has gold, starting at 10. "
    "At the end of each turn, each country gains 1 gold for each centre it owns."
)
UNDERSTOOD = {
    "Units may support each other.": "support becomes on",
    "Turns last 3 days.": "turn_length becomes 3 days",
    "Repeal the fog rule.": "no longer carries out this sentence of rule 30",
    "The first player to 18 supply centers wins the game.": "victory_centres becomes 18",
    "A unit that ends a turn in a supply centre captures it.": "capture becomes each_turn",
    "Players can build new units in their home centres if they have more centres than units.": (
        "builds becomes home"
    ),
    "Dislodged units must retreat or be disbanded.": "dislodgement becomes retreat",
    "Units cannot swap places.": "no_swapping becomes on",
    "Votes are no longer secret.": "anonymous_votes becomes off",
    "Each player may submit two proposals per turn.": "proposals_per_turn becomes 2",
    "Players who miss two turns in a row are eliminated.": "absentees becomes remove",
    GOLD: "each country's gold",
    "Fleets can't convoy.": "Rule text: Fleets can't convoy.",
    "No unit may enter the Black Sea.": "Rule text: No unit may enter the Black Sea.",
    "Armies can move two spaces per turn.": "It moves up to 2 territories in a turn",
    "Abolish rule 29.": "no longer carries out this sentence of rule 29",
    "Proposals need a two-thirds majority to pass.": "tied to rule 9, which is immutable",
    "New rule: A country with no supply centres is eliminated.": "elimination becomes on",
    "I propose that the game ends in a draw if all remaining players agree.": (
        "agreed_draws becomes on"
    ),
}
SUGGESTED = {
    "Allow support orders, like in normal Diplomacy.": "Units may support each other.",
    "Let's add supports.": "Units may support each other.",
    "Make turns 48 hours long.": "Turns last 48 hours.",
    "Shorten turns to 4 days.": "Turns last 4 days.",
    "Supply centres can be captured.": (
        "At the end of each turn, a unit captures the centre that it stands on."
    ),
    "Use the standard Diplomacy rules.": "Change the setting preset to classic.",
    "Every country gets 1 gold per supply centre each turn.": (
        "At the start of each turn, every country gets 1 gold per supply centre."
    ),
    "Get rid of convoys.": "Repeal rule 29.",
    "Repeal the rule about anonymous proposals.": "Repeal rule 17.",
    "Remove fog of war.": "Repeal rule 30.",
    "Add fog of war: you can only see territories next to your units.": FOG,
}
LEFT = [
    "Switzerland is passable.",
    "Everyone must write their orders in rhyme.",
]


@pytest.fixture(scope="module")
def foggy(tmp_path_factory):
    with Table(tmp_path_factory.mktemp("foggy"), "dipnomicy") as table:
        table.start()
        table.rule(f'Create a rule entitled "Mist" that reads: {{ {FOG} }}')
        yield table


def propose(table, text):
    """The receipt, and whether the referee would have anything to do."""
    sent = table.do("Moth", text if text.startswith("I propose") else f"Proposal: {text}")
    (filed,) = table.state.filed("Moth", SecretProposal)
    return sent.receipt("Moth"), any(isinstance(each, Freeform) for each in filed.changes)


def offered(receipt):
    return re.findall(r'propose it instead: "([^"]*)"', flat(receipt.text))


@pytest.mark.parametrize("text", UNDERSTOOD)
def test_understood(foggy, text):
    receipt, is_prose = propose(foggy, text)
    assert not is_prose and UNDERSTOOD[text] in receipt and "For the referee" not in receipt


@pytest.mark.parametrize("text", SUGGESTED)
def test_a_suggestion_is_only_offered_and_is_itself_understood(foggy, text):
    receipt, is_prose = propose(foggy, text)
    assert is_prose and offered(receipt) == [SUGGESTED[text]]
    assert not propose(foggy, SUGGESTED[text])[1]


@pytest.mark.parametrize("text", [*LEFT, "Units may support each other. Only on Mondays, though."])
def test_the_rest_goes_to_the_referee(foggy, text):
    receipt, is_prose = propose(foggy, text)
    assert is_prose and offered(receipt) == []


def test_bare_sentences_are_voted_in_and_out_with_no_referee(tmp_path):
    with Table(tmp_path, "dipnomicy") as table:
        table.start()
        table.adopt(f"Turns last 3 days.\n{GOLD}", title="Quick Gold")
        assert table.state.setting("turn_length") == "3 days"
        assert table.text("30").endswith("This rule takes precedence over rule 15.")
        table.next_vote()
        assert held(table, "gold")["Russia"] == 14
        table.adopt("Repeal the gold rule.")
        assert (table.state.setting("turn_length"), tasks(table)) == ("7 days", [])


def test_a_subject_that_fits_two_rules_is_not_guessed(tmp_path):
    with Table(tmp_path, "dipnomicy") as table:
        table.start()
        for title in ("Lamp Oil", "Lamp Wicks"):
            table.rule(f'Create a rule entitled "{title}" that reads: {{ Lamps burn. }}')
        receipt, is_prose = propose(table, "Repeal the lamp rule.")
        assert is_prose and '"Repeal rule 30." or "Repeal rule 31."' in receipt


@pytest.mark.parametrize(("works", "starts"), [("on", 7), ("off", 9)])
def test_a_bare_sentence_in_nomic(tmp_path, works, starts):
    with Table(tmp_path, "nomic") as table:
        table.join(3)
        if works == "off":
            table.rule("Change the setting working_rules to off.")
        table.adopt("Voting starts on nday 7.")
        assert table.state.setting("voting_starts") == starts
        assert tasks(table) == ([] if works == "on" else ["law.adopted_not_applied"])


def test_prose_in_a_rule_that_is_near_a_setting_gets_its_sentence(foggy):
    receipt, _ = propose(foggy, "Create a rule: { A turn goes on for 5 days. }")
    assert 'this would work: "Turns last 5 days."' in receipt
