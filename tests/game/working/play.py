"""Games with working rules, played by mail."""

import re

from tests.table import REFEREE

COINS = "Each player has coins, starting at 20."
HATS = "Each player has hats, starting at 0."
ACTIVITY = "Each player is Active or Inactive, starting as Active."


def creating(*sentences):
    return "Create a rule that reads: {\n" + "\n".join(sentences) + "\n}"


def decree(table, *sentences):
    """The referee makes a rule of them. Returns its number."""
    before = set(table.state.law.rulebook.rules)
    table.rule(creating(*sentences))
    (number,) = set(table.state.law.rulebook.rules) - before
    return number


def held(table, noun):
    return table.shown["attributes"][noun]


def refused(table, who, text):
    """The receipt, once it is clear that nothing in the game has changed."""
    before = table.shown, table.state.balances, table.state.working
    public = table.state.kind == "nomic" and who != REFEREE
    sent = table.post(who, text, trusted=True) if public else table.mail(who, text)
    receipt = sent.receipt(who)
    assert re.search(r"(?m)^(REFUSED|UNCLEAR) ", receipt.text), receipt
    assert (table.shown, table.state.balances, table.state.working) == before
    return receipt


def next_nweek(table):
    nweek, sent = table.state.clock.nweek, []
    while table.state.clock.nweek == nweek:
        sent += table.deadline()
    return sent


def tasks(table):
    return [task.what.code for task in table.state.tasks.values()]
