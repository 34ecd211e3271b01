"""A grammar rule with no builder must fail here, and not when mail meets it."""

from bot.language.intent import hints
from bot.language.parser.grammar import grammar
from bot.language.proposals import changes, effects
from bot.language.statements import FAMILIES


def test_every_statement_has_a_builder():
    for files, builders in FAMILIES.items():
        assert grammar(*files).shapes == set(builders)


def test_every_instruction_has_a_builder():
    # These span several statements, so instructions.py builds them itself.
    spanning = {"create", "create_several", "remove_several", "scope", "set_settings"}
    spanning |= {"replace_prose", "with_prose"}
    built = {*changes._BUILDERS, *effects.BUILDERS, *spanning}
    assert grammar("changes", "effects").shapes == built


def test_every_hint_has_a_note():
    assert grammar("hints").shapes == set(hints._NOTES)
