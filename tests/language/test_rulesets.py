import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.game.notes import Refusal
from bot.game.rulebook.rules import Rule
from bot.language.rulesets import read_ruleset
from bot.reports.wording import wording
from bot.resources import RULESETS
from tests.game.rulebook.books import refusal
from tests.shared import shared

SECTIONED = """\
The Lamp Game, as of nweek 9

Section 1: Basics
Rule 1-1/0: Café
Rule 1-4/2: Lamps

======================
Section 1: Basics
======================

Rule 1-1/0: Café
----------------------
The café’s doors are open, as is said in
Rule 1-4. Nobody may shut them.

----------------------
Rule 1-4/2: Lamps
----------------------
=== Mutable rules ===
To light one:
1. Fill it.
  2. Strike a match.

[[ It once read:

Rule 1-9/0: Candles
]]

Section 2: Moths
Rule 2-1: Moths (immutable)
Moths fly.
"""


def read(text):
    rulebook, warnings = read_ruleset(text.encode())
    return rulebook, [wording().say(warning) for warning in warnings]


def texts(text):
    return {number: rule.text for number, rule in read(text)[0].rules.items()}


def test_the_sectioned_layout():
    rulebook, warnings = read(SECTIONED)
    lamps = SECTIONED[SECTIONED.index("=== Mutable") : SECTIONED.index("\n\nSection 2")]
    cafe = "The café’s doors are open, as is said in\nRule 1-4. Nobody may shut them."
    assert rulebook.history == (
        Rule("1-1", "Café", cafe),
        Rule("1-4", "Lamps", lamps, revision=2),
        Rule("2-1", "Moths", "Moths fly.", mutable=False),
    )
    assert rulebook.sections == {"1": "Basics", "2": "Moths"}
    assert warnings == []


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_however_it_was_saved(encoding, newline):
    data = SECTIONED.replace("\n", newline).encode(encoding)
    assert read_ruleset(data) == read_ruleset(SECTIONED.encode())


@pytest.mark.parametrize(
    "head",
    [
        "Rule 12: Oil",
        "RULE 12 - Oil",
        "Rule 12. Oil",
        "## Rule 12: Oil",
        "**Rule 12: Oil**",
        "Rule\xa012 Oil",
    ],
)
@pytest.mark.parametrize("heading", ["Immutable rules", "*** IMMUTABLE RULES ***", "# Immutable:"])
def test_titled_rules_under_headings(heading, head):
    rulebook, _ = read(f"{heading}\n{head}\nBurn.\n\nII. Mutable Rules\n\nRule 13\n\nMelt.")
    assert rulebook.history == (Rule("12", "Oil", "Burn.", False), Rule("13", "", "Melt."))


def test_a_list_post():
    rulebook, warnings = read(
        "[games] Lamps\n\nWhat changed:\n1. Typos.\n2. More typos.\n\n***Immutable rules***\n"
        "1. Lamps burn.\n2. Moths that do not\n3. Wax melts.\n\n"
        "***Mutable rules***\n4. Oil flows.\n"
        f"{'_' * 40}\ngames mailing list\ngames@example.org\n"
    )
    assert rulebook.history == (
        Rule("1", "", "Lamps burn.", False),
        Rule("2", "", "Moths that do not", False),
        Rule("3", "", "Wax melts.", False),
        Rule("4", "", "Oil flows."),
    )
    assert "starts on line 4 is part of no rule" in warnings[0]
    assert 'Rule 2, on line 9, looks cut off: it ends "Moths that do not"' in warnings[1]


@pytest.mark.parametrize(
    "second",
    [
        "It yields to rule\n1.",
        "It yields to rule\n3.",
        "It yields to rule\n3. So be it.",
        "It yields to rule\n9. So be it.",
        "Steps:\n1. Fill.\n2. Trim.",
        "Steps:\n1. Fill.\n2. Trim.\n3. Light.\n4. Wait.",
        "Steps:\n1) Fill.\n2) Trim.\n3) Light.",
        "It costs\n3.5 coins.",
        "It holds for all\nmutable rules\nand no others.",
        "It is long.\n\nIt goes on.",
    ],
)
def test_a_number_inside_a_rule_starts_no_rule(second):
    assert texts(f"1. One.\n2. {second}\n3. Three.\n") == {"1": "One.", "2": second, "3": "Three."}


def test_numbers_may_skip_and_rules_may_lack_full_stops():
    rulebook, warnings = read(
        "101. Lamps burn\n     all night\n102. Be kind\n201. Moths fly\n-- \nQ"
    )
    assert [r.text for r in rulebook.history] == ["Lamps burn\nall night", "Be kind", "Moths fly"]
    assert warnings == []


def test_a_rule_may_be_all_on_its_first_line():
    assert texts("Rule 1: Lamps burn.\nRule 2: Moths fly.") == {
        "1": "Lamps burn.",
        "2": "Moths fly.",
    }


def test_a_wrapped_first_line_is_not_a_title():
    text = "Each lamp that is lit at dusk must be put out by the\nnext dawn."
    assert read(f"Rule 1: {text}")[0].history == (Rule("1", "", text),)


def test_a_comment_left_open_swallows_no_rule():
    assert list(texts("1. One [[ hm.\n2. Two.\n3. Three [[ so ]].")) == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Rule 1: Lamps\n\nRule 2: Oil\nBurn.", "Rule 1, on line 1, has a title and nothing below"),
        ("Section 1: A\nOn lamps.\n\nRule 1-1: B\nBurn.", "starts on line 2 is part of no rule"),
        ("Rule 1: Oil\nBurn.\n\nRule 1a: Wax\nMelt.", 'Line 4 ("Rule 1a: Wax") looks like'),
        ("1. Burn.\n2 Melt.\n3. Fly.", 'Line 2 ("2 Melt.") looks like'),
        ("Immutable rules\n1. Burn.", "Every rule is immutable"),
    ],
)
def test_warnings(text, said):
    (warning,) = read(text)[1]
    assert said in warning


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"1. One.\n2. Two.\n2. Again.", "Line 3 starts rule 2, but so does line 2."),
        (b"1. One\n2. Two\n1. Again", "Line 3 starts rule 1, but so does line 1."),
        (b"Immutable\n1. A.\n2. B.\nMutable\n1. C.\n2. D.", "Line 5 starts rule 1"),
        (b"Rule 1-1/0: A\nOne.\nRule 1-1/1: B\nTwo.", "Line 3 starts rule 1-1"),
        (b"1. One.\n2.\n3. Three.", "Rule 2, on line 2, has no text."),
        (b"\nDear all,\nno rules yet.", 'from line 2 ("Dear all,")'),
        (b"", "is empty"),
        (b"%PDF-1.4\n1. One.", "not a plain text file"),
        ("1. One.".encode("utf-16")[:-1], "not a plain text file"),
    ],
)
def test_faults_are_refused_by_line(data, said):
    assert said in refusal(read_ruleset, data)


LINES = [
    *SECTIONED.splitlines(),
    "1.",
    "2. See rule",
    "3) x",
    "Mutable",
    "--",
    "Rule 2",
    "Section 3",
]


@given(st.binary() | st.lists(st.sampled_from(LINES)).map(lambda x: "\n".join(x).encode()))
def test_any_file_gives_rules_or_a_worded_refusal(data):
    try:
        rulebook, _ = read_ruleset(data)
    except Refusal as refused:
        assert wording().say(refused.note)
    else:
        assert rulebook.rules and all(rule.text for rule in rulebook.history)


def starter():
    return read_ruleset((RULESETS / "dipnomicy.txt").read_bytes())


def original():
    return read_ruleset(shared("real/dipnomicy-ruleset.txt").read_bytes())


@pytest.mark.parametrize("source", [starter, original])
def test_dipnomicy_has_29_rules_of_which_14_are_immutable(source):
    rules = source()[0].rules
    assert [(n, r.mutable) for n, r in rules.items()] == [(str(n), n > 14) for n in range(1, 30)]


def test_the_starter_is_titled_and_complete():
    rulebook, warnings = starter()
    assert len({rule.title for rule in rulebook.history} - {""}) == 29
    assert warnings == []


def test_the_original_is_read_as_posted():
    rulebook, warnings = original()
    assert [(w.code, w.facts["rule"]) for w in warnings] == [("rulebook.file_cut_off", "9")]
    assert rulebook.rules["12"].text.endswith("\n11.")
    assert rulebook.rules["29"].text.endswith(']".')
    assert "*" not in rulebook.rules["14"].text


def test_the_starter_borrows_no_sentence_from_the_original():
    ours = " ".join(" ".join(rule.text for rule in starter()[0].history).split())
    for rule in original()[0].history:
        for sentence in re.split(r"(?<=[.;]) ", " ".join(rule.text.split())):
            assert sentence not in ours
