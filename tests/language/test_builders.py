"""A grammar rule with no builder must fail here, and not when mail meets it."""

from bot.language.actions.players import statement_grammar
from bot.language.intent import hints, interpreter
from bot.language.parser.grammar import grammar
from bot.language.proposals import changes, effects, proposals


def test_every_statement_has_a_builder():
    built = {*interpreter._BUILDERS, *proposals.BUILDERS}
    left = statement_grammar().shapes - built
    assert {shape for shape in left if not hasattr(interpreter.Interpreter, f"_{shape}")} == set()


def test_every_instruction_has_a_builder():
    # These span several statements, so instructions.py builds them itself.
    spanning = {"create", "create_several", "remove_several", "scope", "set_settings"}
    spanning |= {"replace_prose", "with_prose"}
    built = {*changes._BUILDERS, *effects.BUILDERS, *spanning}
    assert grammar("changes", "effects").shapes == built


def test_every_hint_has_a_note():
    assert grammar("hints").shapes == set(hints._NOTES)
