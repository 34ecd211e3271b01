"""From a proposal's words to the rule's new text, or to why the bot will not make the change."""

import pytest

from bot.game.notes import Refusal
from bot.game.rulebook.amend import amend
from bot.game.rulebook.changes import Freeform
from bot.game.rulebook.rules import Origin, Rule, Rulebook
from bot.language.proposals.body import read_body
from bot.language.proposals.layout import UnclearProposal

PROSE = "Boats float.\n\nOars are long. Sails are wide. Masts are tall.\n\nRafts drift."
STEPS = (
    "Crews must:\n\n1) row\n\n2) bail; or\n\n(Guests may rest.)\n\n3) sing.\n\nThen:\n\n1) land."
)
TERMS = '- "Dusk" means 6 bells, or so.\n- Dawn (morning) is 6 bells after dusk.'
RULES = Rulebook().revised(
    [Rule("1", "Boats", PROSE), Rule("2", "Crews", STEPS), Rule("3", "Terms", TERMS)]
)


def made(proposal):
    changes = read_body(proposal, enclosed=True).changes
    return {rule.number: rule.text for rule in amend(RULES, changes, Origin())}


EDITS = [
    (
        "In rule 1, move the first sentence of the second paragraph to the first paragraph.",
        ("float.\n\nOars are long. ", "float. Oars are long.\n\n"),
    ),
    (
        "Move the last sentence of the second paragraph of rule 1 to the last paragraph.",
        (" Masts are tall.\n\n", "\n\nMasts are tall. "),
    ),
    (
        "In rule 1, move the last paragraph before the first paragraph.",
        (PROSE, "Rafts drift.\n\n" + PROSE.removesuffix("\n\nRafts drift.")),
    ),
    (
        'In rule 1, move "Oars are long." to the end of the second paragraph.',
        (
            "Oars are long. Sails are wide. Masts are tall.",
            "Sails are wide. Masts are tall. Oars are long.",
        ),
    ),
    (
        'Amend rule 1 by replacing "Masts are tall." with "Masts bend." and inserting a line break '
        "before the resulting text so that it is a new paragraph.",
        (" Masts are tall.", "\n\nMasts bend."),
    ),
    ('Append the sentence "Logs roll." to rule 1.', ("drift.", "drift. Logs roll.")),
    ('Amend rule 1 by appending the words "Logs roll."', ("drift.", "drift. Logs roll.")),
    ('Append "Logs roll." to rule 1.', ("drift.", "drift.\n\nLogs roll.")),
    ("Append the following text to rule 1: { Logs roll. }", ("drift.", "drift.\n\nLogs roll.")),
    ('Append the sentence "Rest." to rule 2.', ("land.", "land.\n\nRest.")),
    ('In rule 1, insert "not" after the second instance of "are".', ("are wide", "are not wide")),
    ('In rule 1, insert "not" after each instance of "are".', (" are ", " are not ")),
    ('In rule 1, replace "are" with "look" where it first appears.', ("are long", "look long")),
    (
        'In rule 1, replace "Sails" and "wide" with "Jibs" and "thin", respectively.',
        ("Sails are wide", "Jibs are thin"),
    ),
    ('In rule 1, replace every "Raft" with "Barge".', ("Rafts", "Barges")),
    ('In rule 1, add a comma after "Rafts".', ("Rafts", "Rafts,")),
    ('In rule 2, delete the trailing " or" from the item numbered (2).', ("; or", ";")),
    (
        'In rule 2, append a semicolon to the item beginning "row", if it does not already end in '
        "a semicolon.",
        ("row", "row;"),
    ),
    (
        'In rule 2, insert after "2) bail; or" a new item reading "3) steer; or" and renumber the '
        "later items accordingly.",
        ("(Guests may rest.)\n\n3)", "3) steer; or\n\n(Guests may rest.)\n\n4)"),
    ),
    (
        "Amend rule 2 by deleting item 2 and renumbering the rest.",
        ("2) bail; or\n\n(Guests may rest.)\n\n3)", "(Guests may rest.)\n\n2)"),
    ),
    ('In rule 3, replace "6" in the definition of "dusk" with "7".', ("means 6", "means 7")),
    ('In rule 3, replace "6" in the definition of "Dawn" with "7".', ("is 6", "is 7")),
    (
        'In rule 3, replace "means 6 bells or so" with "is late".',
        ("means 6 bells, or so", "is late"),
    ),
    (
        'If the last paragraph of rule 1 says "Rafts drift.", change it to "Rafts sink."',
        ("drift", "sink"),
    ),
    (
        'If the last paragraph of rule 1 contains "drift", amend that rule to read: { None. }',
        (PROSE, "None."),
    ),
    (
        'If exactly one rule contains "Rafts", amend that rule by replacing that text with "Logs".',
        ("Rafts", "Logs"),
    ),
    ('If rule 1 contains "Rafts", replace that word with "Logs".', ("Rafts", "Logs")),
    ('If rule 1 is titled "Boats", amend it to read: { None. }', (PROSE, "None.")),
    ("If rule 1 has not been repealed, amend it to read: { None. }", (PROSE, "None.")),
    ("If rule 1 does not have the following text, amend it to read: { None. }", (PROSE, "None.")),
    (
        'Amend rule 1 by replacing "Rafts drift." with\n    "Rafts sink.\n\n'
        'If there is a rule titled "Logs", repeal it.',
        ("drift", "sink"),
    ),
]


@pytest.mark.parametrize(("proposal", "swap"), EDITS)
def test_an_edit(proposal, swap):
    ((number, text),) = made(proposal).items()
    assert text == RULES.rules[number].text.replace(*swap)


@pytest.mark.parametrize(
    "proposal",
    [
        'If the first paragraph of rule 1 says "Rafts drift.", change it to "Rafts sink."',
        'If exactly one rule contains "or", amend that rule by replacing that text with "and".',
        'If rule 1 is not titled "Boats", repeal it.',
        "If rule 1 has been repealed, repeal rule 2.",
        f"If rule 1 does not have the following text, amend it to read: {{\n{PROSE}\n}}",
        "In rule 2, append a period to item 3, if it does not end in a period.",
    ],
)
def test_a_condition_that_fails_changes_nothing(proposal):
    assert made(proposal) == {}


@pytest.mark.parametrize(
    ("proposal", "code"),
    [
        ("In rule 1, move the first sentence to the last paragraph.", "move_unclear"),
        ('If the last paragraph of rule 1 says "drift", change it to "sink".', "condition_partial"),
        ('In rule 3, replace "6" in the definition of "bells" with "7".', "definition_unclear"),
        ("In rule 3, delete the first item and renumber the rest.", "renumbering_unclear"),
        ('In rule 2, delete the trailing "bail" from item 2.', "part_missing"),
        ('In rule 3, replace "bells or so" with "bells".', "phrase_missing"),
        ('In rule 3, replace "means six bells, or so" with "is late".', "phrase_missing"),
        ('In rule 1, replace "Raft" with "Barge".', "phrase_missing"),
    ],
)
def test_what_is_in_doubt_is_refused(proposal, code):
    with pytest.raises(Refusal) as refusal:
        made(proposal)
    assert refusal.value.note.code == f"rulebook.{code}"


@pytest.mark.parametrize(
    "proposal",
    [
        'If rule 1 contains "Rafts", replace it with "Logs".',
        'If rule 1 contains "Rafts", delete it.',
        'If any rule contains "Rafts", amend that rule by replacing "or" with "and".',
        'If any rule contains "Rafts", repeal it.',
        'In rule 1, replace "Oars" and "Sails" with "Sails" and "Oars", respectively.',
        "If rule 1 does not have the following text, repeal it.",
    ],
)
def test_what_has_two_readings_goes_to_the_referee(proposal):
    (change,) = read_body(proposal, enclosed=True).changes
    assert isinstance(change, Freeform)


@pytest.mark.parametrize(("thing", "rewrites"), [("badge", False), ("misspelling", True)])
def test_renaming_a_thing_in_the_game_is_no_edit_to_the_last_rule(thing, rewrites):
    text = f'In rule 1, delete "tall".\n\nChange each instance of the {thing} "Tar" to "Salt".'
    assert read_body(text, enclosed=True).changes[1].rewrites == rewrites


def test_an_unclosed_quotation_that_may_run_on_is_asked_about():
    with pytest.raises(UnclearProposal):
        made('Amend rule 1 by replacing "Rafts drift." with\n    "Rafts sink.\n\nLogs roll.')
