"""Rule numbers, wherever a rule is named."""

import pytest

from bot.game.rulebook.settings import SETTINGS
from bot.language.rulesets import read_ruleset
from bot.reports.site.contents import Addresses, Site
from bot.reports.wording import wording
from tests.reports.site.games import Page
from tests.table import BOT, LIST, REFEREE, Table

ERA = b"""\
### Rule 4E14: Lamps
Lamps burn. This rule takes precedence over rule 4E9.

### Rule 4E9: Moths
Moths fly, as rule 4E14 allows.
"""


@pytest.fixture
def table(tmp_path):
    with Table(tmp_path, "nomic", rulebook=read_ruleset(ERA)[0]) as table:
        table.join(3)
        yield table


def asked(table, text):
    return table.mail("Moth", text).receipt("Moth")


def site(table):
    made = Site(wording(), table.view, SETTINGS["nomic"], Addresses(BOT, LIST, None))
    return {file.path: file.make() for file in made.files() if "rule" in file.path}


def test_a_number_with_an_era(table):
    table.adopt('In rule 4e14, replace "burn" with "glow".\nCreate a rule titled "Oil": { Oil. }')
    assert [rule["number"] for rule in table.shown["rules"]] == ["4E9", "4E14", "4E15"]
    assert "Lamps glow." in asked(table, "rule 4E14")
    assert "Revision 1" in asked(table, "history 4e14")
    assert "takes precedence over rule 4E9" in asked(table, "Which takes precedence, 4E9 or 4E14?")
    assert "4E14" in asked(table, "rule 14")
    assert 'href="../rules/4E14.html">rule 4E14<' in site(table)["rules/4E9.html"]


def test_links_history_and_proposals_follow_a_renumbered_rule(table):
    table.adopt('In rule 4E14, replace "burn" with "glow".')
    table.rule("Clarification on rule 4E14: candles count.")
    table.do("Moth", 'I propose "Dim": { In rule 4E14, replace "glow" with "flicker". }')
    table.rule("Renumber rule 4E14 as 4e2.")
    table.next_vote()
    for name in table.view.players:
        table.do(name, "I vote FOR all proposals.")
    table.next_vote()
    assert table.text("4E2").startswith("Lamps flicker.")
    assert "candles count" in asked(table, "rule 4E14")
    history = asked(table, "history 4E14")
    assert all(f"Revision {n}," in history for n in range(3))
    pages = site(table)
    assert 'href="../rules/4E2.html">rule 4E14<' in pages["rules/4E9.html"]
    assert "Formerly rule 4E14" in Page(pages["rules/4E14.html"]).text
    assert 'id="r4E14"' in pages["rules.html"]


def test_an_old_number_is_given_again_only_when_asked_for(table):
    table.rule("Renumber rule 4E14 as 4E2.")
    table.rule('Decree: { Create a rule titled "Oil": { Oil. } }')
    table.rule("Renumber rule 4E9 as 4E14.")
    assert list(table.state.law.rulebook.rules) == ["4E2", "4E14", "4E15"]
    assert "Moths fly" in asked(table, "rule 4E14")


def test_settings_follow_the_number_as_it_is_kept(tmp_path):
    with Table(tmp_path, "nomic") as table:
        tied = [name for name, rule in table.state.law.ties.items() if rule == "1-4"]
        assert "as rule 4E9" in table.rule("Renumber rule 1-4 as 4e09.").receipt(REFEREE)
        assert {table.state.law.ties[name] for name in tied} == {"4E9"}
