"""A game in which nobody is told who plays which country."""

import re

import pytest

from bot.game.audit import audit, public_record
from bot.service.admin.export_import import export_public
from tests.game.working.play import decree
from tests.table import LIST, NAMES, REFEREE, Table, address, flat


@pytest.fixture
def table(tmp_path):
    def with_site(text):
        return f'{text}\nsite_dir = "site"\n'

    with Table(tmp_path, "dipnomicy", more=with_site) as table:
        table.rule(
            "Decree: { Set anonymous_players to on. Set anonymous_votes to off.\n"
            "Set anonymous_proposals to off. }"
        )
        table.start()
        yield table


def names_in(text):
    """Apart from the notices of who joined before the draw."""
    text = re.sub(r"\w+ has joined", "", text)
    return [name for name in NAMES if re.search(rf"\b{name}\b", text, re.IGNORECASE)]


def test_no_mail_or_page_puts_a_name_beside_a_country(table, tmp_path):
    holders = table.state.holders_of
    table.do(holders["France"], 'A Par - Bur\nI propose "Swaps": { Set no_swapping to on. }')
    table.deadline()
    for power in ("France", "Italy"):
        table.do(holders[power], "P1: FOR\nstatus\nPress to all: Hello.")
    table.do("Zinnia", "I join as Zinnia.")
    table.do(holders["Turkey"], "I forfeit.")
    table.rule("Replace Turkey with Zinnia.\nAct for Italy: { A Rom H }")
    table.rule(f"Rename {holders['Russia']} to Cress.")
    report = table.deadline().one(LIST, "move report")
    assert "For: France's player, Italy's player" in report
    for mail in table.sent:
        own = table.state.person_at(mail.to)
        if mail.to != REFEREE:
            known = {mail.to.split("@")[0].title(), own and own.name}
            assert set(names_in(mail.raw.decode())) <= known, mail
    assert not names_in(str(table.shown))
    table.engine.refresh_sites()
    pages = [path for path in (tmp_path / "site").rglob("*.*") if path.suffix in (".html", ".xml")]
    assert len(pages) > 10
    assert [path.name for path in pages if names_in(path.read_text())] == []
    record = export_public(table.engine, "Lamp").record
    assert not names_in(repr((record.reports, record.proposals, record.notices[8:])))
    assert audit(record).problems == []
    assert holders["France"] in table.sent.to(REFEREE, "sheet")[-1]


def test_the_draw_is_kept_back_until_the_game_is_over(table):
    assert audit(public_record(table.state)).draws == 0
    table.rule("Decree: { Set agreed_draws to on. }")
    for name in table.state.players():
        table.do(name, "I agree to a draw.")
    report = table.deadline().one(LIST, "move report")
    assert f"France ({table.state.holders_of['France']})" in report
    checked = audit(public_record(table.state))
    assert (checked.draws, checked.problems) == (1, [])


def test_press_can_neither_go_to_a_name_nor_be_signed_with_one(table):
    france, italy = (table.state.holders_of[power] for power in ("France", "Italy"))
    assert "is no country" in table.mail(france, f"Press to {italy}: Hello.").receipt(france)
    sent = table.mail(france, f"Press to Italy: Hello.\n{france}")
    assert [mail.to for mail in sent] == [address(france)]
    assert table.mail(france, "Press to Italy: Hello.\nFrance").to(italy)


def test_writing_a_name_does_not_bring_back_its_country(table):
    france, italy = (table.state.holders_of[power] for power in ("France", "Italy"))
    table.rule(
        "Decree: { Create a rule: { Each player has coins, starting at 9.\n"
        "A player may rob another player. If they do, that player loses 1 coin. } }"
    )
    tries = f"I give 1 coin to {italy}.\nI rob {italy}.\nI give 1 coin to {italy}x.\n"
    tries += f'I propose "Pay": {{ Give {italy} 2 coins. }}\nPress to {italy}: Hello.'
    receipt = table.mail(france, tries).receipt(france)
    assert " ".join(receipt.text.split()).count("name the country and not the player") == 3
    assert "Italy's" not in receipt
    table.do(france, "I give 1 coin to Italy.")
    table.do(france, f"Proposal: {{ Create a rule: {{ At the end of each turn, {italy} wins. }} }}")
    table.deadline()
    assert "Italy" not in repr(table.view.proposals[1])
    assert table.view.balances["coins"]["Italy's player"] == 10


COINS = "Each player has coins, starting at 5."


def test_a_trial_knows_no_player_by_name(table):
    decree(table, COINS)
    france, italy = table.state.holders_of["France"], table.state.holders_of["Italy"]
    text = "Try: {{ At the end of each turn, {} gains 1 coin. }}"
    by_country = table.mail(france, text.format("Italy")).receipt(france)
    assert "Italy's player +1" in by_country and not names_in(by_country.text)
    by_name = table.mail(france, text.format(italy)).receipt(france)
    assert "DORMANT" in by_name and "+1" not in by_name


def test_no_proposal_or_rule_pays_a_player_by_name(table):
    france, italy = table.state.holders_of["France"], table.state.holders_of["Italy"]
    decree(table, COINS, f"At the end of each turn, {italy} gains 1 coin.")
    refused = table.mail(france, f"Proposal: {{ Give {italy} 3 coins. }}").receipt(france)
    assert "REFUSED" in refused and "name the country" in refused
    table.do(france, "Proposal: { Give Italy 3 coins. }")
    table.deadline()
    assert set(table.shown["attributes"]["coins"].values()) == {5}


def test_what_rules_do_shows_neither_a_name_nor_the_order_of_joining(table):
    mug = "A player may secretly mug another player. If they do, the target loses 1 coin."
    decree(table, COINS, mug, "At the end of each turn, each player gains 2 coins.")
    table.do(table.state.holders_of["France"], "I mug Italy.")
    report = table.deadline().one(LIST, "move report")
    assert "I mug Italy's player" in report and not names_in(report.text)
    paid = re.findall(r"(\w+)'s player \+2", flat(report.text))
    assert paid == sorted(table.state.holders_of)


def test_whoever_is_paid_in_secret_is_told_by_which_country(table):
    decree(table, COINS, "Coins are secret.")
    sent = table.do(table.state.holders_of["France"], "I give 2 coins to Italy.")
    assert "France's player gave 2 coins" in sent.one(table.state.holders_of["Italy"])
