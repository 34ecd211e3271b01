import pytest

from bot.game.rulebook.amend import amend, find_rule, overlap, renumber
from bot.game.rulebook.changes import (
    Append,
    Create,
    Insert,
    Part,
    RemovePart,
    Repeal,
    Replace,
    ReplacePart,
    ReplaceText,
    Retitle,
    Transmute,
)
from bot.game.rulebook.rules import Origin, Rule
from tests.game.rulebook.books import adopt, book, refusal
from tests.shared import shared

LAMPS = book(
    Rule("1-1", "The Game", "It is played by mail.", mutable=False),
    Rule("1-2", "Lamps", "A lamp burns oil.\n\nA lamp has a wick.\n\nLamps are red.", revision=2),
    Rule("2-9", "Moths", "Moths fly."),
    sections={"1": "Basics", "2": "Wild Life"},
)
PLAIN = book(Rule("1", "", "Fixed.", mutable=False), Rule("2", "", "Loose."))


@pytest.mark.parametrize("name", ["1-2", "1-2/0", "Rule 1–2/2", "r01-2", "1.2", "LAMPS", '"lamps"'])
def test_a_rule_is_found_by_number_or_title(name):
    assert find_rule(LAMPS, name).number == "1-2"


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("Lmaps", 'no rule called "Lmaps". Did you mean rule 1-2 (Lamps)?'),
        ("2-8", "no rule 2-8. Did you mean rule 2-9 (Moths)?"),
        ("12", "Did you mean rule 1-2 (Lamps)?"),
        ("9" * 5000, "There is no rule"),
        ("", "There is no rule"),
    ],
    ids=lambda value: value[:12],
)
def test_an_unknown_rule_gets_suggestions(name, said):
    assert said in refusal(find_rule, LAMPS, name)


def test_a_repealed_rule_is_said_to_be_so():
    after = adopt(LAMPS, Repeal("2-9"), proposal=7)
    for name in ("2-9", "moths"):
        assert "Rule 2-9 was repealed by proposal 7." in refusal(find_rule, after, name)


def test_a_shared_title_is_not_guessed_at():
    after = adopt(LAMPS, Create("More.", "Moths"))
    assert "Rules 2-9 and 2-10 share the title" in refusal(find_rule, after, "Moths")


def test_changes_apply_in_order_and_make_one_revision():
    origin = Origin(proposal=4, era=2, votes_for=3)
    changes = [
        Replace("1-2", "Lamps burn oil."),
        Retitle("Lamps", "Lanterns"),
        ReplaceText("Lanterns", "oil", "gas"),
    ]
    assert amend(LAMPS, changes, origin) == (
        Rule("1-2", "Lanterns", "Lamps burn gas.", revision=3, origin=origin),
    )


def test_one_bad_change_refuses_them_all():
    assert "repealed" in refusal(adopt, LAMPS, Repeal("2-9"), Append("2-9", "More."))


@pytest.mark.parametrize("change", [Repeal("1-1"), Retitle("1-1", "X"), Append("1-1", "More.")])
def test_only_the_referee_alters_an_immutable_rule(change):
    assert "Transmute rule 1-1" in refusal(adopt, LAMPS, change)
    assert adopt(LAMPS, change, by_referee=True).revisions_of("1-1")[-1].revision == 1


def test_transmuting():
    assert adopt(PLAIN, Transmute("1")).rules["1"].mutable
    assert not adopt(LAMPS, Transmute("2-9", mutable=False)).rules["2-9"].mutable
    assert "already mutable" in refusal(adopt, PLAIN, Transmute("2", mutable=True))


@pytest.mark.parametrize("change", [Repeal("2"), Transmute("2")])
def test_a_mutable_rule_must_remain(change):
    assert "no mutable rule" in refusal(adopt, PLAIN, change)
    assert adopt(PLAIN, change, Create("New.")).rules["3"].mutable


@pytest.mark.parametrize(
    ("rulebook", "change", "number"),
    [
        (PLAIN, Create("New."), "3"),
        (PLAIN, Create("New.", rule="40"), "40"),
        (LAMPS, Create("New."), "2-10"),
        (LAMPS, Create("New.", section="1"), "1-3"),
        (LAMPS, Create("New.", section="basics"), "1-3"),
        (LAMPS, Create("New.", section="5"), "5-1"),
        (book(Rule("1.1", "", "Old.")), Create("New."), "1.2"),
        (book(), Create("New."), "1"),
    ],
)
def test_a_new_rule_is_numbered(rulebook, change, number):
    assert amend(rulebook, [change], Origin()) == (Rule(number, "", "New."),)


def test_a_repealed_number_is_reused_only_on_request():
    after = adopt(LAMPS, Repeal("2-9"))
    assert list(adopt(after, Create("A."), Create("B.")).rules)[2:] == ["2-10", "2-11"]
    assert adopt(after, Create("Back.", rule="2-9")).rules["2-9"].revision == 2


@pytest.mark.parametrize(
    ("rulebook", "change", "said"),
    [
        (LAMPS, Create("New.", rule="1.2"), "already a rule 1-2"),
        (LAMPS, Create("New.", rule="one"), "not a rule number"),
        (LAMPS, Create("New.", section="Pets"), "1 (Basics) or 2 (Wild Life)"),
        (PLAIN, Create("New.", section="5"), "not divided into sections"),
        (PLAIN, Create(" \n"), "text is empty"),
        (PLAIN, Replace("2", ""), "text is empty"),
        (PLAIN, Retitle("2", " "), "title of rule 2 is empty"),
    ],
)
def test_refusals_name_the_cause(rulebook, change, said):
    assert said in refusal(adopt, rulebook, change)


def test_a_rule_cannot_be_doubled_without_end():
    growth = ReplaceText("2", "Loose", "Loose " * 2000, every=True)
    assert "longer than 500,000" in refusal(adopt, PLAIN, growth, growth)


def test_history_follows_a_renumbered_rule():
    after = renumber(adopt(LAMPS, Append("1-2", "More.")), "Lamps", "3-1")
    assert list(after.rules) == ["1-1", "2-9", "3-1"]
    assert [rule.revision for rule in after.revisions_of("3-1")] == [2, 3]
    assert after.revisions_of("1-2") == ()
    assert after.sections == LAMPS.sections


def test_renumbering_needs_a_free_number():
    assert "already a rule 2-9" in refusal(renumber, LAMPS, "1-2", "2-9")
    assert "not a rule number" in refusal(renumber, LAMPS, "1-2", "2-x")
    assert "repealed rule" in refusal(renumber, adopt(LAMPS, Repeal("2-9")), "1-2", "2-9")


OIL = ReplaceText("1-2", "oil", "gas")
LAST = RemovePart("1-2", Part("paragraph", -1))


@pytest.mark.parametrize(
    ("one", "other", "clash"),
    [
        (OIL, ReplaceText("Lamps", "burns oil", "glows"), True),
        (OIL, ReplacePart("1-2", Part("paragraph", 1), "Dark."), True),
        (OIL, Replace("1-2", "Dark."), True),
        (OIL, Repeal("1-2"), True),
        (OIL, Append("1-2", "Buy oil."), True),
        (LAST, Append("1-2", "More."), True),
        (OIL, OIL, True),
        (Retitle("1-2", "A"), Retitle("1-2", "B"), True),
        (Insert("1-2", Part("paragraph", quoting="red"), "More."), LAST, True),
        (OIL, LAST, False),
        (OIL, ReplaceText("1-2", "burns", "drinks"), False),
        (OIL, Retitle("1-2", "A"), False),
        (OIL, Repeal("2-9"), False),
        (OIL, ReplaceText("1-2", "absent", "x"), False),
        (Append("1-2", "One."), Append("1-2", "Two."), False),
        (Create("One."), Create("Two."), False),
        (Repeal("8-8"), Repeal("8-8"), False),
    ],
)
def test_overlap(one, other, clash):
    expected = ("1-2",) if clash else ()
    assert overlap(LAMPS, [one], [other]) == overlap(LAMPS, [other], [one]) == expected


def test_two_new_rules_overlap_when_they_want_one_number():
    assert overlap(LAMPS, [Create("A.", rule="4-1")], [Create("B.", rule="4-1")]) == ("4-1",)


def test_the_real_election_rule_can_be_enacted_and_amended():
    post = shared("real/amend-elections.txt").read_text(encoding="utf-8")
    text = post[post.index("{") + 1 : post.rindex("}")]
    after = adopt(LAMPS, Replace("1-2", text))
    assert after.rules["1-2"].text == text.strip()
    after = adopt(after, RemovePart("1-2", Part("section", section="Voting")))
    start, end = text.index("==== Voting"), text.index("==== Counting")
    assert after.rules["1-2"].text == (text[:start] + text[end:]).strip()
    twice = RemovePart("1-2", Part("section", section="Elections"))
    assert "more than one section" in refusal(adopt, after, twice)
