"""Looking ahead changes no result of Lark's own parser."""

from random import Random

import pytest
from lark import UnexpectedInput

from bot.language.parser.lark_tables import EarleyParse, TooManySteps, grammar_of
from bot.language.working.parsing import earley
from tests.game.working.test_any_sentence import Sentences


def outcome(parse, *arguments):
    try:
        return parse(*arguments)
    except UnexpectedInput:
        return None


@pytest.mark.parametrize("kind", ["nomic", "dipnomicy"])
def test_random_sentences_get_the_same_trees(kind):
    lark, sentences = earley("working"), Sentences(Random(1), kind)
    texts = [sentences.rule().split(".")[0] for _ in range(40)]
    ours = [outcome(EarleyParse(grammar_of(lark), text, 10**6).tree) for text in texts]
    assert ours == [outcome(lark.parse, text) for text in texts]
    assert 10 < sum(tree is not None for tree in ours) < len(texts)


def test_it_gives_up_past_its_steps():
    with pytest.raises(TooManySteps):
        EarleyParse(
            grammar_of(earley("working")), "Each player has coins, starting at 20", 50
        ).tree()
