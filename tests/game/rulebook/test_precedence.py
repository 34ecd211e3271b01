from functools import partial

import pytest

from bot.game.rulebook import precedence as ranking
from bot.game.rulebook.changes import Append, Create, Repeal, Replace
from bot.game.rulebook.precedence import claim
from bot.game.rulebook.rules import Rule
from bot.language.rulesets import read_ruleset
from bot.language.stances import read_stances
from bot.reports.wording import wording
from bot.resources import RULESETS
from tests.game.rulebook.books import adopt, book, refusal
from tests.shared import shared

START = read_ruleset((RULESETS / "dipnomicy.txt").read_bytes())[0]
claims = partial(ranking.claims, read_stances)
precedence = partial(ranking.precedence, read_stances)


def verdict(rulebook, one, other):
    answer, reverse = precedence(rulebook, one, other), precedence(rulebook, other, one)
    assert answer.facts["winner"] == reverse.facts["winner"]
    said = wording().say(answer)
    assert one in said and other in said
    return answer.facts["winner"], answer.facts.get("by")


def with_31(text):
    return adopt(START, Create(text, rule="31"), era=1, votes_for=4)


@pytest.mark.parametrize(
    "text",
    [
        "This rule takes precedence over rule 22.",
        "Units push. This rule shall always take\nprecedence over Rules 21, 22 and 23.",
        "This rule has priority over rule 20 and over rule 22/0.",
        "This rule overrides rules 20 to 23.",
        "This rule supersedes rules 20-23.",
        "This rule prevails over all other rules.",
        "This takes precedence over any other rule, except rule 21.",
        "It takes precedence over all mutable rules.",
        "This rule defers to rule 21 but takes precedence over rule 22.",
        "This rule does not defer to rule 21, and overrides rule 22.",
        "This rule defers to all other rules. It takes precedence over rule 22.",
        "Where this rule conflicts with rule 22, this rule takes precedence.",
        "This rule takes precedence in any conflict with rule 22.",
        "If rule 22 conflicts with this rule, this rule takes precedence over it.",
        "Rule 22 defers to this rule.",
        "Rules 22 and 23 are overridden by this rule.",
        "Rule 31 takes precedence over rule 22.",
        "Notwithstanding rule 22, the stronger unit moves.",
        "Rule 22 notwithstanding, the stronger unit moves.",
        "The stronger unit moves, overriding rule 22.",
        "Units do not bounce and this rule takes precedence over rule 22.",
        "This rule, being newer, takes precedence over rule 22.",
        "This rule takes precedence [[ at last ]] over rule 22 (Collisions).",
        "This rule takes precedence over rule 21 (One Unit) and rule 22 (Collisions).",
    ],
)
def test_a_claim_wins(text):
    assert verdict(with_31(text), "22", "31") == ("31", "10")
    assert claims(with_31(text).rules["31"], "22")


@pytest.mark.parametrize(
    "text",
    [
        "This rule defers to rule 22.",
        "This rule yields to rule 21 and to rule 22.",
        "This rule is subject to every other rule.",
        "Rule 22 takes precedence over this rule.",
        "Rules 21, 22 and 23 override this one.",
        "In a conflict with this rule, rule 22 prevails.",
        "In a conflict with rule 22, that rule takes precedence.",
        "This rule overrides all other rules, but defers to rule 22.",
    ],
)
def test_a_deferral_loses(text):
    assert verdict(with_31(text), "22", "31") == ("22", "10")
    assert not claims(with_31(text).rules["31"], "22")


@pytest.mark.parametrize(
    "text",
    [
        "Units push. [[ This rule takes precedence over rule 22. ]]",
        "This rule does not take precedence over rule 22.",
        "This rule doesn’t override rule 22.",
        "This rule never overrides rule 22.",
        "This rule takes no precedence over rule 22.",
        "Nothing in this rule overrides rule 22.",
        "This rule neither defers to nor overrides rule 22.",
        "This rule does not defer to rule 21 or override rule 22.",
        "This rule takes precedence over rule 2. Rule 22 is dull.",
        "This rule takes precedence over rule 221.",
        "This rule takes precedence over rule 21, and rule 22 is unaffected.",
        "This rule takes precedence over rule 21 for 22 turns.",
        "This rule takes precedence over rule 21 but not over rule 22.",
        "This rule takes precedence over all rules other than rules 21 and 22.",
        "This rule overrides all other rules. It does not override rule 22.",
        "This rule takes precedence over all immutable rules.",
        "Rule 23 takes precedence over rule 22.",
        "The longest rule takes precedence over other rules.",
        "A convoy takes precedence over a move, as in rule 22.",
        "If two moves collide under rule 22, the supported move takes precedence.",
    ],
)
def test_without_a_claim_the_older_rule_wins(text):
    assert verdict(with_31(text), "22", "31") == ("22", "12")
    assert not claims(with_31(text).rules["31"], "22")


@pytest.mark.parametrize("junk", ["1 to 2 to 3 a4 to 5", "x1/2 /3", "((\x07 é ,, )", "1.2.3.4.5.6"])
def test_any_text_parses(junk):
    assert claims(Rule("31", "", f"{junk}; this rule overrides rule 22 {junk}"), "22")


def test_a_number_may_have_a_letter():
    rule = Rule("4E1", "", "This rule overrides rules 4E9 to 4E14.")
    assert claims(rule, "4E10") and not claims(rule, "4E15")


def test_a_mutable_rule_cannot_claim_over_an_immutable_one():
    rulebook = with_31(claim(["7"]))
    assert verdict(rulebook, "7", "31") == ("7", "11")
    assert "cannot claim" in wording().say(precedence(rulebook, "7", "31"))


def test_an_immutable_rule_may_defer_to_a_mutable_one():
    rulebook = adopt(START, Append("7", "This rule defers to rule 22."), by_referee=True)
    assert verdict(rulebook, "7", "22") == ("22", "10")


def test_mutual_claims_cancel_out():
    rulebook = adopt(with_31(claim(["22"])), Append("22", claim(["31"])), era=2)
    assert verdict(rulebook, "22", "31") == ("31", "12")
    assert "cancels out" in wording().say(precedence(rulebook, "22", "31"))


def test_votes_decide_between_rules_of_one_report():
    rulebook = adopt(with_31("Lamps."), Create("Moths."), era=1, votes_for=5)
    assert verdict(rulebook, "31", "32") == ("32", "13")
    assert "by rule 13: it had more votes in favour at its last vote, 5 to 4." in wording().say(
        precedence(rulebook, "31", "32")
    )


def test_the_same_words_again_keep_their_age():
    rulebook = adopt(with_31("Lamps."), Replace("21", "Two units never\nshare a territory."), era=2)
    assert verdict(rulebook, "21", "31") == ("21", "12")


def test_otherwise_the_referee_decides():
    assert verdict(START, "21", "22") == (None, None)
    assert "Secretary General's call" in wording().say(precedence(START, "21", "22"))


def test_a_repealed_test_is_skipped():
    rulebook = adopt(with_31("Lamps."), Repeal("12"), by_referee=True)
    assert verdict(rulebook, "22", "31") == ("31", "13")


def test_another_ruleset_is_not_told_of_rules_that_it_lacks():
    rulebook = book(Rule("1-1", "", "Lamps."), Rule("1-2", "", claim(["1-1"])))
    assert verdict(rulebook, "1-1", "1-2") == ("1-2", None)


def test_the_question_needs_two_rules():
    assert "Both of those are rule 22" in refusal(precedence, START, "22", "Collisions")
    assert "no rule 99" in refusal(precedence, START, "22", "99")


@pytest.mark.parametrize("numbers", [["22"], ["22", "26"], ["21", "22", "26"], ["3-4", "3-10"]])
def test_the_bots_own_claim_is_read_back(numbers):
    rule = Rule("40", "", f"Units push.\n\n{claim(numbers)}")
    others = ["2", "21", "22", "23", "26", "3-1", "3-4", "3-10"]
    assert [number for number in others if claims(rule, number)] == numbers


@pytest.mark.parametrize("original", [False, True])
def test_rules_12_and_13_defer_and_claim_nothing(original):
    rulebook = START
    if original:
        rulebook = read_ruleset(shared("real/dipnomicy-ruleset.txt").read_bytes())[0]
    for winner, loser in [("11", "12"), ("11", "13"), ("12", "13")]:
        assert verdict(rulebook, winner, loser) == (winner, "10")
    assert not any(claims(rule, n) for rule in rulebook.rules.values() for n in rulebook.rules)
