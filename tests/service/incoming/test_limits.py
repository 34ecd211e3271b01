"""Past a limit on one letter's work, its sender is told, and the game is as it was."""

import pytest

from bot.language.limits import MAX_SENTENCES
from bot.service.allowance import MOST_DRAFTS
from bot.service.kinds.anonymity import MOST_LINES
from tests.table import REFEREE, Table


@pytest.fixture
def game(nomic):
    return nomic


def told(mails, who="Moth"):
    return " ".join(word for mail in mails.to(who) for word in mail.text.split())


def proposing(changes, title="Lamps"):
    return f'I propose "{title}":\n{{\n{changes}\n}}\n'


def wages(first, count):
    return "\n\n".join(
        f"At the end of each nweek, each player with more than {n} points gains 1 point."
        for n in range(first, first + count)
    )


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("I vote with my heart, as you all know. " * 50_000, "400,000 characters"),
        ("Hmm.\n\n" * (MAX_SENTENCES + 1), "1,000 sentences"),
        ("I vote " * 4000, "3,000 clauses"),
        (proposing("Repeal rule 3-3.\n" * 260) * 2, "500 actions or changes"),
        (proposing('In rule 3-3, replace every "the" with "the the the".\n' * 11), "too much for"),
    ],
    ids=["text", "sentences", "clauses", "changes", "edits"],
)
def test_past_a_limit_nothing_is_filed(game, text, why):
    assert why in told(game.post("Moth", text))
    assert not game.state.live


def test_a_proposal_that_is_too_long_to_mark_is_filed_and_works_once_adopted(game):
    text = f"Create a rule: {{\nEach player has points, starting at 0.\n\n{wages(1, 200)}\n}}"
    receipt = told(game.do("Moth", proposing(text)))
    assert "The ballot will mark" in receipt and "do nothing" not in receipt
    game.deadline()
    game.do("Moth", "I vote FOR 1.")
    game.do("Quill", "I vote FOR 1.")
    game.deadline()
    assert len(game.state.law.working_in("4-3")) == 201


def test_a_decree_that_is_too_long_to_read_is_refused(game):
    before = game.state.law
    sent = game.mail(REFEREE, f"Decree: {{ Create a rule: {{\n{wages(1, 200)}\n}} }}")
    assert "more new rule text" in told(sent, REFEREE) and game.state.law == before


def test_a_second_sending_is_refused_too_although_its_sentences_are_cached(game):
    text = f"Try: {{\n{wages(1, 200)}\n}}"
    assert all("more new rule text" in told(game.mail("Moth", text)) for _ in range(2))


def test_a_rule_that_is_too_long_for_one_letter_can_be_amended(game):
    for first in (1000, 1080):
        game.rule(f"Decree: {{ Append to rule 3-3: {{\n{wages(first, 80)}\n}} }}")
    assert len(game.state.law.working_in("3-3")) >= 160


def test_the_drafts_before_the_limit_count(game):
    decrees = [f"Decree: {{ Create a rule: {{ Lamp {n}. }} }}" for n in range(MOST_DRAFTS + 2)]
    before = len(game.state.law.rulebook.rules)
    assert (
        told(game.mail(REFEREE, "\n".join(decrees)), REFEREE).count("Send the rest in another") == 2
    )
    assert len(game.state.law.rulebook.rules) == before + MOST_DRAFTS


def test_an_anonymous_proposal_that_is_too_long_to_check_is_refused_alone(tmp_path):
    with Table(tmp_path, "dipnomicy") as game:
        game.start()
        lines = "Lamps are red.\n" * (MOST_LINES + 1)
        text = told(game.mail("Moth", proposing(f"Create a rule: {{\n{lines}}}") + "\nA Mun - Bur"))
    assert f"more than {MOST_LINES} such lines" in text, text
    assert "DONE" in text
