import json

import pytest

from bot.game.records import Tally
from bot.game.rulebook.rules import Rule, Rulebook
from bot.game.shared.votes.voting import shortfall
from tests.game.nomic.published import everywhere, refusal, verify
from tests.shared import shared
from tests.table import LIST, NAMES, Table


def test_the_count_gives_every_result_of_agoras_assessor():
    rows = [json.loads(row) for row in shared("agora/decisions.jsonl").read_text().splitlines()]
    assert len(rows) == 1073
    for row in rows:
        totals = row["for"], row["against"], 0, row["voters"]
        why = shortfall(
            Tally(*totals, False, "majority", row["quorum"], False, index=row["adoption_index"])
        )
        result = "failed_quorum" if why and why.code == "law.no_quorum" else "rejected"
        assert (result if why else "adopted") == row["result"], row


@pytest.fixture
def powered(tmp_path):
    with Table(tmp_path, "nomic") as table:
        table.join(5)
        table.rule("Set rule_power to on.")
        table.rule("Decree: { Change the power of rule 2-3 to 2. }")
        yield table


def decide(table, text, votes="FOR FOR FOR"):
    receipt = table.do("Moth", f'I propose "Change":\n{{\n{text}\n}}').receipt("Moth")
    ballot = table.deadline().one(LIST, "Ballot")
    for name, vote in zip(NAMES, votes.split(), strict=False):
        table.do(name, f"I vote {vote} on all proposals.")
    results = table.deadline().one(LIST, "Results")
    assert verify(table).exit_code == 0
    return receipt, ballot, results


@pytest.mark.parametrize(
    ("votes", "status"),
    [("FOR FOR AGAINST", "adopted"), ("FOR FOR FOR AGAINST AGAINST", "rejected")],
)
def test_for_must_be_the_index_times_against(powered, votes, status):
    _, ballot, results = decide(powered, "Adoption index: 2\nRepeal rule 2-3.", votes)
    assert "at least 2 times as many votes FOR" in ballot
    assert powered.status(1) == status
    assert ("2-3" in powered.state.law.rulebook.rules) == (status == "rejected")
    for shown in everywhere(powered, results, "proposals/1.html"):
        assert "Adoption index 2." in shown
        assert ("With adoption index 2, it needed" in shown) == (status == "rejected")


@pytest.mark.parametrize(
    "text",
    [
        "Repeal rule 3-2.\nAppend to rule 2-3: { Lamps vote. }",
        "Adoption index: 1.9\nChange the power of rule 2-3 to 1.",
        "Change the power of rule 3-2 to 2.",
        "Create a power 2 rule: { Lamps vote. }",
        "Change the setting quorum to 4.",
    ],
)
def test_too_low_an_index_is_warned_of_and_changes_nothing(powered, text):
    before = powered.state.law
    receipt, _, results = decide(powered, text)
    assert "takes power 2" in receipt
    assert "It has no effect" in results
    assert powered.state.law == before


def test_a_proposal_sets_a_power(powered):
    decide(powered, "Adoption index: 3\nChange the power of rule 3-2 to 3.")
    assert {r["number"]: r["power"] for r in powered.shown["rules"]}["3-2"] == "3"
    assert "(power 3)" in powered.mail("Moth", "rule 3-2").receipt("Moth")


def test_a_setting_keeps_its_power_when_a_new_rule_takes_it_over(powered):
    decide(powered, "Adoption index: 2\nChange the setting quorum to 2.")
    decide(powered, "Change the setting quorum to 3.")
    assert powered.state.setting("quorum") == 2


def test_an_index_that_is_no_number_is_refused(powered):
    text = 'I propose "Change":\n{\nAdoption index: high\nRepeal rule 3-2.\n}'
    assert '"high" is not one' in refusal(powered, "Moth", text)


def test_an_index_does_nothing_at_first(nomic):
    receipt, _, _ = decide(nomic, "Adoption index: 3\nRepeal rule 3-2.", "FOR FOR AGAINST")
    assert "rule_power is off" in receipt
    assert nomic.status(1) == "adopted"


def test_an_imported_ruleset_with_powers_turns_them_on(tmp_path):
    rulebook = Rulebook().revised([Rule("101", "Lamps", "Lamps are lit.", power="3")])
    with Table(tmp_path, "nomic", rulebook=rulebook) as table:
        assert table.state.setting("rule_power")


@pytest.mark.parametrize(
    ("votes", "status"), [("FOR FOR", "rejected"), ("FOR FOR ABSTAIN", "adopted")]
)
def test_quorum_as_a_share_is_rounded_up(powered, votes, status):
    powered.rule("Set quorum_share to 1/2.")
    _, _, results = decide(powered, "Repeal rule 3-2.", votes)
    assert powered.status(1) == status
    for shown in everywhere(powered, results, "proposals/1.html"):
        assert "Quorum 3 (at least 1/2 of the 5 who may vote)" in shown
    assert "quorum is less" in verify(powered, ('"quorum": 3', '"quorum": 2')).output


def test_verify_finds_a_count_by_the_wrong_index_or_a_change_beyond_it(powered):
    decide(powered, "Adoption index: 2\nRepeal rule 2-3.")
    assert "not counted by its" in verify(powered, ('"index": "2"', '"index": "3"')).output
    assert "more power" in verify(powered, ('"power": "2"', '"power": "3"')).output
