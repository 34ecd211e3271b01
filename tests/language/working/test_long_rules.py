"""A rule is compiled block by block, which must not show in the result."""

from bot.language.working import compiler
from bot.language.working.compiler import compile_rule


def test_an_append_reads_only_its_own_paragraph():
    text = "\n\n".join(f"Lamp {n} glows. It is warm." for n in range(50))
    compile_rule(text)
    read = compiler._read_block.cache_info().misses
    longer = text + "\n\nEach player has wicks, starting at 3."
    (working,) = compile_rule(longer)
    assert compiler._read_block.cache_info().misses == read + 1
    (sentence,) = working.sentences
    assert longer[sentence.start : sentence.end] == "Each player has wicks, starting at 3."
