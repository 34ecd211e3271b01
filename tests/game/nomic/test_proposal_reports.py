"""What ballots and the referee are told of proposals, played by mail."""

import pytest

from bot.game.rulebook.rules import Rule, Rulebook
from tests.table import LIST, Table

RULES = Rulebook().revised(Rule(str(n), f"Pier {n}", "Boats pay dues.") for n in range(1, 15))


@pytest.fixture
def game(tmp_path):
    with Table(tmp_path, "nomic", rulebook=RULES) as table:
        table.join(1)
        yield table


def test_a_ballot_shows_each_header_once(game):
    game.do("Moth", 'I propose "Dues" (AI=2):\nCo-author: Wren\n{\nRepeal rule 1.\n}')
    game.do("Moth", 'I propose "Piers":\n{\nAdoption index: 3.0\n\nRepeal rule 2.\n}')
    ballot = game.next_vote().one(LIST, "Ballot")
    html = ballot.message.get_body(("html",)).get_content()
    for header in ("Adoption index: 2", "Co-author: Wren", "Adoption index: 3.0"):
        assert ballot.text.count(f"| {header}\n") == html.count(f"| {header}") == 1


def test_a_repeal_is_never_parted_from_a_condition_above_it(game):
    game.adopt(
        "If the ferry proposal passes, this proposal does nothing. Otherwise:\n\nRepeal rule 14."
    )
    assert game.text("14") == "Boats pay dues."
    assert [task.proposal for task in game.state.tasks.values()] == [1]


def test_twelve_adopted_proposals_make_a_task_only_where_a_person_must_decide(game):
    texts = [f'In rule {n}, replace "dues" with "tolls".' for n in range(1, 10)]
    texts += ["Repeal rule 10.", "Append to rule 11: { Rafts are free. }", "Halve every debt."]
    for number, text in enumerate(texts, 1):
        game.do("Moth", f'I propose "Change {number}":\n{{\n{text}\n}}')
    game.next_vote()
    game.do("Moth", "I vote FOR all proposals.")
    game.next_vote()
    assert [game.status(number) for number in range(1, 13)] == ["adopted"] * 12
    assert [task.proposal for task in game.state.tasks.values()] == [12]


def test_a_proposal_of_blank_lines_past_the_limit_is_refused(game):
    text = 'I propose "Gaps":\n{\nRepeal rule 1.' + "\n" * 60_000 + "Repeal rule 2.\n}"
    assert "lines" in game.post("Moth", text, trusted=True).receipt("Moth")
    assert not game.state.live
