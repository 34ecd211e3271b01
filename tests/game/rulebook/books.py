"""Small rulebooks, and refusals in words."""

import pytest

from bot.game.notes import Refusal
from bot.game.rulebook.amend import amend
from bot.game.rulebook.rules import Origin, Rule, Rulebook
from bot.reports.wording import wording


def book(*rules, sections=None):
    return Rulebook(sections=sections or {}).revised(rules)


def adopt(rulebook, *changes, **origin):
    return rulebook.revised(amend(rulebook, changes, Origin(**origin)))


def amended(text, *changes):
    """The text of rule 1 after the changes."""
    return adopt(book(Rule("1", "Lamps", text)), *changes).rules["1"].text


def refusal(function, *arguments):
    with pytest.raises(Refusal) as caught:
        function(*arguments)
    return wording().say(caught.value.note)
