"""How an amendment finds its place in a rule, and what it leaves alone."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.game.notes import Refusal
from bot.game.rulebook.changes import Append, Insert, Part, RemovePart, ReplacePart, ReplaceText
from bot.reports.wording import wording
from tests.game.rulebook.books import amended, refusal


@pytest.mark.parametrize(
    ("text", "old", "new", "result"),
    [
        ("A lamp  burns\noil.  So  there.", "lamp\nburns oil", "fire", "A fire.  So  there."),
        ("A well-\nlit room.", "well-lit", "dark", "A dark room."),
        ("The “lamp’s” wick—lit.", '"lamp\'s" wick -- lit', "end", "The end."),
        ('Say "go" -- now...', "“go” – now…", "it.", "Say it."),
        ("Boil the oil.", "oil", "gas", "Boil the gas."),
        ("See 3-4, 1.3 and 3.", "3", "5", "See 3-4, 1.3 and 5."),
        ("A Vote is a vote.", "vote", "choice", "A Vote is a choice."),
        ("A Lamp burns.", "a lamp", "Oil", "Oil burns."),
        ("A cafe\u0301 opens.", "café", "bar", "A bar opens."),
        ("Cost (a+b)*.", "(a+b)*", r"\1", r"Cost \1."),
        ("Oil, wax.", ",", "and", "Oil and wax."),
        ("A red lamp.", "red", "", "A lamp."),
        ("A lamp burns oil.", "oil", "", "A lamp burns."),
        ("A red\nlamp (big one).", "big", "", "A red\nlamp (one)."),
        ("One.\n\nTwo.\n\nThree.", "Two.", "", "One.\n\nThree."),
        ("Burn oil. [[ oil is cheap ]]", "oil", "gas", "Burn gas. [[ oil is cheap ]]"),
        ("Be the [[new]] holder.", "the holder", "the owner", "Be the [[new]] owner."),
        ("Be the [[new]] holder.", "Be the holder", "Meet the holder", "Meet the [[new]] holder."),
        ("A red /* c */ lamp.", "red lamp", "torch", "A torch /* c */."),
        ("A red [[c]] lamp burns.", "red lamp", "", "A [[c]] burns."),
        ("Be the [[new]] holder.", "the [[new]] holder", "it", "Be it."),
        ("Burn. [[ Why? ]]", "[[Why?]]", "[[ Heat. ]]", "Burn. [[ Heat. ]]"),
        ("[[ a [[ b ]] oil ]]", "oil", "gas", "[[ a [[ b ]] gas ]]"),
        ("An open [[ and oil.", "oil", "gas", "An open [[ and gas."),
        ("=== Wicks ===\nTrim it.", "Wicks Trim it.", "Wicks\nCut it.", "=== Wicks ===\nCut it."),
        ("=== Wicks ===\nTrim it.", "Wicks Trim it.", "Wicks Cut it.", "=== Wicks ===\nCut it."),
        ("=== Wicks ===\nTrim it.", "Wicks Trim it.", "Cut it.", "Cut it."),
        ("=== Wicks ===\nTrim.", "Wicks Trim.", "=== Oil ===\nPour.", "=== Oil ===\nPour."),
        ("=== Wicks ===\nTrim.", "=== Wicks ===", "=== Oil ===", "=== Oil ===\nTrim."),
        ("=== Wicks ===\nTrim.", "Wicks", "Oil", "=== Oil ===\nTrim."),
        ("Go.\n\n=== Wicks ===\nTrim.", "Wicks Trim.", "", "Go."),
    ],
)
def test_a_phrase_is_replaced(text, old, new, result):
    assert amended(text, ReplaceText("1", old, new)) == result


def test_every_occurrence_or_those_in_one_part():
    text = "Buy oil, oil. [[oil]]\n\nBurn oil."
    every = ReplaceText("1", "oil", "oil gas", every=True)
    assert amended(text, every) == "Buy oil gas, oil gas. [[oil]]\n\nBurn oil gas."
    last = ReplaceText("1", "oil", "gas", part=Part("paragraph", -1))
    assert amended(text, last) == "Buy oil, oil. [[oil]]\n\nBurn gas."


POSTS = """\
=== Posts ===
A Post has a holder. It may vote FOR or
AGAINST
as it likes.

[[ A remark.

VACANCIES
is only mentioned here. ]]

==== Pay ====
Pay is low, e.g. 1.5 coins. See rule
2. It is paid [[ Late. ]] weekly.

VACANCIES
A Post may be vacant.

Anyone may take it.

/* Not counted. */

=== Terms ===
Terms are:
1. Short.
2. Long."""
VACANCIES = Part("section", section="vacancies")
PAY = Part("section", section="Pay")
PAY_TEXT = "Pay is low, e.g. 1.5 coins. See rule\n2. It is paid [[ Late. ]] weekly."
TERMS = "\n\n=== Terms ===\nTerms are:\n1. Short.\n2. Long."


@pytest.mark.parametrize(
    ("change", "was", "now"),
    [
        (RemovePart("1", Part("paragraph", -1, "VACANCIES")), "Anyone may take it.\n\n", ""),
        (RemovePart("1", Part("paragraph", 1, "VACANCIES")), "A Post may be vacant.\n\n", ""),
        (RemovePart("1", Part("section", -1)), TERMS, ""),
        (RemovePart("1", PAY), f"==== Pay ====\n{PAY_TEXT}\n\n", ""),
        (RemovePart("1", Part("section", quoting="coins")), f"==== Pay ====\n{PAY_TEXT}\n\n", ""),
        (RemovePart("1", Part("sentence", 2, "Pay")), " See rule\n2.", ""),
        (RemovePart("1", Part("sentence", -1)), "\n2. Long.", ""),
        (RemovePart("1", Part("sentence", 1)), "A Post has a holder. ", ""),
        (ReplacePart("1", Part("paragraph", 2), "None."), PAY_TEXT, "None."),
        (ReplacePart("1", Part("paragraph", quoting="paid weekly"), "No."), PAY_TEXT, "No."),
        (ReplacePart("1", Part("paragraph", section="Pay"), "No."), PAY_TEXT, "No."),
        (ReplacePart("1", PAY, "\n  None.\n"), PAY_TEXT, "None."),
        (ReplacePart("1", PAY, "Pay\nNone."), PAY_TEXT, "None."),
        (ReplacePart("1", PAY, "==== Fee ====\nNo."), f"Pay ====\n{PAY_TEXT}", "Fee ====\nNo."),
        (ReplacePart("1", PAY, "===== Tax =====\nNo."), PAY_TEXT, "===== Tax =====\nNo."),
        (Append("1", "More."), "2. Long.", "2. Long.\n\nMore."),
        (Append("1", "More.", VACANCIES), "counted. */", "counted. */\n\nMore."),
        (Append("1", "More.", Part("section", section="Posts")), "weekly.", "weekly.\n\nMore."),
        (Append("1", "More.", Part("paragraph", 1)), "likes.", "likes. More."),
        (Append("1", "3. Odd.", Part("paragraph", -1)), "2. Long.", "2. Long.\n3. Odd."),
        (Insert("1", Part("paragraph", 3), "New."), "vacant.", "vacant.\n\nNew."),
        (Insert("1", Part("sentence", 2), "New.", before=True), "It may", "New. It may"),
        (Insert("1", PAY, "HATS\nNew.", before=True), "==== Pay", "HATS\nNew.\n\n==== Pay"),
    ],
)
def test_a_part_changes_and_nothing_else(change, was, now):
    assert POSTS.count(was) == 1
    assert amended(POSTS, change) == POSTS.replace(was, now)


def test_sections_are_counted_below_a_heading_over_them_all():
    text = "=== Oil ===\n==== Price ====\nOne.\n\n==== Oil ====\nTwo."
    for part in (Part("section", 2), Part("section", section="==== Oil ====")):
        assert amended(text, ReplacePart("1", part, "Six.")) == text.replace("Two", "Six")


def test_an_empty_section_is_filled():
    change = ReplacePart("1", Part("section", section="Oil"), "Pour.")
    assert amended("OIL\n---\n\nWAX\nMelt.", change) == "OIL\n---\nPour.\n\nWAX\nMelt."


def test_removing_a_sentence_keeps_the_comment_after_it():
    assert amended("One. Two. [[ Hm. ]]", RemovePart("1", Part("sentence", -1))) == "One. [[ Hm. ]]"


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (ReplaceText("1", "A Post", "x"), "occur 2 times"),
        (ReplaceText("1", "vacan", "x"), 'does not have the words "vacan"'),
        (ReplaceText("1", "A remark", "x"), "only in a comment"),
        (ReplaceText("1", "holder", "x", part=PAY), "not in the part"),
        (ReplaceText("1", " ", "x"), "words to replace in rule 1 are missing"),
        (RemovePart("1", Part("section", section="Hats")), "Posts, Pay, VACANCIES or Terms"),
        (RemovePart("1", Part("paragraph", 3, "Vacancies")), "has only 2 paragraphs."),
        (RemovePart("1", Part("paragraph", 0)), "Rule 1 has only 5 paragraphs."),
        (RemovePart("1", Part("paragraph")), "any of 5 paragraphs"),
        (RemovePart("1", Part("sentence", quoting="A Post")), "any of 2 sentences"),
        (RemovePart("1", Part("sentence", quoting="holder. It")), "No one sentence"),
    ],
)
def test_an_unclear_place_is_refused(change, said):
    assert said in refusal(amended, POSTS, change)


def test_matches_that_overlap_are_ambiguous():
    assert "2 times" in refusal(amended, "Ha ha ha ha.", ReplaceText("1", "ha ha", "x"))


def test_a_rule_is_not_left_empty():
    assert "Repeal rule 1" in refusal(amended, "One.", RemovePart("1", Part("paragraph", 1)))


@given(st.integers(1, 30), st.integers(1, 9), st.integers(8, 70), st.integers(8, 70))
def test_wrapping_never_matters(start, length, rule_width, quote_width):
    words = [f"word{n}" for n in range(40)]
    text = textwrap.fill(" ".join(words), rule_width)
    old = textwrap.fill(" ".join(words[start : start + length]), quote_width)
    before = text[: text.index(words[start])]
    after = text[text.index(words[start + length]) - 1 :]
    assert amended(text, ReplaceText("1", old, "new")) == f"{before}new{after}"


PIECES = ["oil", "WAX", "1.", ".", " ", " ", "\n", "\n\n", "[[", "]]", "/*", "*/", "===", "-", "\0"]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
short = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
parts = st.builds(
    Part,
    st.sampled_from(["section", "paragraph", "sentence"]),
    st.none() | st.integers(-2, 2),
    st.none() | short,
    st.none() | short,
)
one = st.just("1")


@given(
    texts,
    st.builds(ReplaceText, one, short, short, st.booleans(), st.none() | parts)
    | st.builds(ReplacePart, one, parts, short)
    | st.builds(RemovePart, one, parts)
    | st.builds(Insert, one, parts, short, st.booleans()),
)
def test_any_change_gives_a_rule_or_a_worded_refusal(text, change):
    try:
        outcome = amended(text, change)
    except Refusal as refused:
        outcome = wording().say(refused.note)
    assert outcome.strip()
