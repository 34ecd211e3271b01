"""Settings follow the sentences that state them, and the other way round."""

import pytest

from bot.game.evaluator.program import program_of
from bot.game.evaluator.statements import statements_in
from bot.game.rulebook.settings import SETTINGS
from bot.language.rulesets import read_ruleset
from bot.resources import RULESETS
from tests.game.working.play import creating, decree, next_nweek, refused, tasks
from tests.table import REFEREE, Table

VOTING = "Voting runs from the start of nday {} to the end of nday {}."


STATED = {
    "nomic": {
        *("nweek_length", "voting_starts", "voting_ends", "threshold", "election_method"),
        *("changes_beside_prose", "endorsements", "conditional_votes", "vote_retraction"),
    },
    "dipnomicy": {"turn_length", "threshold", "transmutation_threshold", "anonymous_votes"},
}


def adopt(table, text):
    """Everyone votes for it, and it takes effect."""
    if table.state.kind == "dipnomicy":
        return table.adopt(text)
    table.do("Moth", f'I propose "Change":\n{{\n{text}\n}}')
    while not table.state.voting:
        table.deadline()
    for name in table.view.players:
        table.do(name, "I vote FOR all proposals.")
    return next_nweek(table)


def test_editing_the_number_moves_voting_with_no_task(nomic):
    adopt(nomic, 'In rule 2-2, replace "nday 9" with "nday 7".')
    while not nomic.state.voting:
        nomic.deadline()
    assert (nomic.state.clock.nweek, nomic.state.clock.nday) == (2, 7)
    assert tasks(nomic) == []


def test_the_receipt_says_which_setting_would_change(nomic):
    sent = nomic.do("Moth", 'I propose "Soon": { In rule 2-2, replace "nday 9" with "nday 7". }')
    assert "The setting voting_starts becomes 7." in sent.receipt("Moth")
    assert nomic.state.setting("voting_starts") == 9


def test_changing_the_setting_edits_its_sentence_and_makes_no_rule(nomic):
    before = dict(nomic.state.law.rulebook.rules)
    adopt(nomic, "Change the setting voting_starts to 7. Change the setting voting_ends to 11.")
    rules = nomic.state.law.rulebook.rules
    assert rules.keys() == before.keys()
    assert rules["2-2"].text == before["2-2"].text.replace(
        VOTING.format(9, 12), VOTING.format(7, 11)
    )
    assert (rules["2-2"].revision, rules["2-2"].origin.proposal) == (1, 1)
    assert (nomic.state.setting("voting_starts"), tasks(nomic)) == (7, [])


def test_two_equal_numbers_in_one_sentence_are_told_apart(nomic):
    nomic.rule("Change the setting voting_starts to 12.")
    nomic.rule("Change the setting voting_ends to 13.")
    assert VOTING.format(12, 13) in nomic.text("2-2")


def test_an_edit_and_a_setting_in_one_change_make_one_revision(nomic):
    nomic.rule('{ In rule 2-2, replace "nday 9" with "nday 7". Set voting_ends to 10. }')
    assert VOTING.format(7, 10) in nomic.text("2-2")
    assert nomic.state.law.rulebook.rules["2-2"].revision == 1
    assert [nomic.state.setting(n) for n in ("voting_starts", "voting_ends")] == [7, 10]


def test_a_setting_with_no_sentence_gets_a_rule_whose_repeal_undoes_it(dip):
    dip.adopt("Change the setting support to on.")
    assert dip.text("30").startswith("Units may support each other.")
    dip.rule("Change the setting support to off.")
    assert dip.text("30").startswith("Units may not support each other.")
    dip.rule('In rule 30, replace "may not" with "may".')
    assert dip.state.setting("support") is True
    sent = dip.adopt("Repeal rule 30.")
    assert any("No rule states the setting support any more" in mail for mail in sent)
    assert (dip.state.setting("support"), tasks(dip)) == (False, [])


def test_the_later_sentence_holds_and_its_repeal_brings_back_the_earlier(nomic):
    nomic.rule('In rule 2-2, replace "nday 9" with "nday 8".')
    later = decree(nomic, "Voting starts on nday 5.")
    assert (nomic.state.setting("voting_starts"), tasks(nomic)) == (5, [])
    nomic.rule(f"Repeal rule {later}.")
    assert (nomic.state.setting("voting_starts"), tasks(nomic)) == (8, [])
    assert nomic.state.law.ties["voting_starts"] == "2-2"


def test_stated_precedence_beats_a_later_sentence(nomic):
    adopt(nomic, creating("Voting starts on nday 5."))
    number = nomic.state.law.ties["voting_starts"]
    assert nomic.text(number).endswith("This rule takes precedence over rule 2-2.")
    nomic.rule('In rule 2-2, replace "nday 9" with "nday 8".')
    assert nomic.state.setting("voting_starts") == 5


def test_a_sentence_that_turns_into_prose_leaves_the_setting_and_asks(nomic):
    nomic.rule('In rule 2-2, replace "nday 9" with "nday 7".')
    nomic.rule('In rule 2-2, replace "nday 12" with "nday 12, except in winter".')
    assert (nomic.state.setting("voting_starts"), tasks(nomic)) == (7, ["law.tied_rule_changed"])


def test_deleting_a_sentence_restores_the_first_value(nomic):
    number = decree(
        nomic, "Lamps are lit at dusk.", "Quorum is 2 players.", "An nday lasts 2 days."
    )
    nomic.rule(f'In rule {number}, delete "An nday lasts 2 days.".')
    assert [nomic.state.setting(name) for name in ("nday_length", "quorum")] == ["1 day", 2]
    assert tasks(nomic) == []


@pytest.mark.parametrize("day", [15, 500])
def test_a_value_that_cannot_be_had_is_dormant_and_the_text_changes(nomic, day):
    nomic.rule('In rule 2-2, replace "nday 9" with "nday 7".')
    nomic.rule(f'In rule 2-2, replace "nday 7" with "nday {day}".')
    assert f"nday {day}" in nomic.text("2-2")
    assert (nomic.state.setting("voting_starts"), tasks(nomic)) == (7, ["working.dormant_task"])
    nomic.rule("Change the setting voting_starts to 6.")
    assert VOTING.format(6, 12) in nomic.text("2-2")
    assert tasks(nomic) == []


def test_a_dormant_sentence_wakes_when_the_nweek_grows(nomic):
    decree(nomic, VOTING.format(15, 20))
    assert [nomic.state.setting(n) for n in ("voting_starts", "voting_ends")] == [9, 12]
    decree(nomic, "An nweek has 20 ndays.")
    assert [nomic.state.setting(n) for n in ("voting_starts", "voting_ends")] == [15, 20]
    assert tasks(nomic) == []


def test_a_setting_of_the_other_game_is_dormant(nomic):
    receipt = nomic.rule(creating("Turns last 3 days.")).receipt(REFEREE)
    assert "turn_length, which this game does not have" in receipt
    assert "turn_length" not in nomic.state.law.settings


def test_a_sentence_may_use_an_attribute_defined_beside_it(nomic):
    nomic.rule(f"{{ {creating('Votes are weighted by clout.')}\nDefine the attribute clout. }}")
    assert (nomic.state.setting("vote_weight"), tasks(nomic)) == ("clout", [])


def test_an_immutable_rule_holds_its_setting(dip):
    sent = dip.rule(creating("A proposal needs 2/3 of the votes."))
    assert "tied to rule 9, which is immutable" in sent.receipt(REFEREE)
    assert dip.state.setting("threshold") == "majority"
    refused(dip, REFEREE, "Change the setting threshold to 2/3.")


def test_turns_follow_their_sentence(dip):
    dip.adopt(creating("Turns last 3 days."))
    opened = dip.view.deadline
    dip.deadline()
    assert (dip.view.deadline - opened).days == 3
    assert tasks(dip) == []


def test_with_working_rules_off_text_and_settings_stay_apart(nomic):
    nomic.rule("Change the setting working_rules to off.")
    nomic.rule('In rule 2-2, replace "nday 9" with "nday 7".')
    assert (nomic.state.setting("voting_starts"), tasks(nomic)) == (9, ["law.tied_rule_changed"])
    text = nomic.text("1-4")
    adopt(nomic, "Change the setting nweek_length to 11.")
    assert nomic.text("1-4") == text
    rule = nomic.state.law.ties["nweek_length"]
    assert nomic.text(rule).startswith("The setting nweek_length is 11.")


def test_carrying_out_an_imported_rule_sets_what_it_states(tmp_path):
    text = (RULESETS / "nomic.txt").read_text().replace("nday 9", "nday 7")
    with Table(tmp_path, "nomic", rulebook=read_ruleset(text.encode())[0]) as table:
        assert table.state.setting("voting_starts") == 9
        table.rule("Carry out rule 2-2.")
        assert (table.state.setting("voting_starts"), tasks(table)) == (7, [])


@pytest.mark.parametrize("kind", ["nomic", "dipnomicy"])
def test_the_starter_rules_state_the_first_values_and_nothing_else_works(tmp_path, kind):
    with Table(tmp_path, kind) as table:
        law, known = table.state.law, SETTINGS[kind]
        stated = list(statements_in(law.working, known))
        assert not law.has_mechanics and not program_of(table.state).dormant()
        assert all(each.value == known[each.name].default for each in stated)
        assert all(law.ties[each.name] == each.rule for each in stated)
        assert {each.name for each in stated} >= STATED[kind]
