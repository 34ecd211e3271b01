"""A grammar rule with no builder must fail here, and not when mail meets it."""

from bot.language.dialects import DIALECTS
from bot.language.intent import hints
from bot.language.parser.grammar import grammar
from bot.language.proposals import changes, effects
from bot.language.statements import FAMILIES


def test_every_statement_has_a_builder():
    for files, builders in FAMILIES.items():
        assert grammar(*files).shapes == set(builders)


def test_a_game_lacks_only_statements_that_the_other_has():
    statements = {shape for builders in FAMILIES.values() for shape in builders}
    nomic, dipnomicy = DIALECTS["nomic"].lacks, DIALECTS["dipnomicy"].lacks
    assert nomic | dipnomicy <= statements
    assert not nomic & dipnomicy


def test_every_instruction_has_a_builder():
    # These bear on the rest of their sentence, so clauses.py takes them itself.
    spanning = {"scope", "aside", "condition", "otherwise", "no_effect", "unfinished"}
    spanning |= {"move", "renumber", "replace_found"}
    built = {*changes.BUILDERS, *changes.CREATORS, *effects.BUILDERS, *spanning, "set_settings"}
    assert grammar("changes", "effects").shapes == built


def test_every_hint_has_a_note():
    assert grammar("hints").shapes == set(hints._NOTES)
