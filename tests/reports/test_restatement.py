"""Every working sentence can be put in plain words, and no part of its tree is left out."""

import re
from dataclasses import asdict, fields, is_dataclass
from random import Random

import pytest

from bot.game.notes import note
from bot.game.working import tree
from bot.language.working.compiler import compile_rule
from bot.reports.wording import wording
from bot.resources import TEMPLATES
from tests.game.working.test_any_sentence import Sentences

SOURCE = (TEMPLATES / "notes/restatement.txt").read_text(encoding="utf-8")
NODES = [
    node
    for node in vars(tree).values()
    if isinstance(node, type)
    and is_dataclass(node)
    and node not in (tree.SentenceSpan, tree.WorkingText)
]


def restated(text):
    notes = (
        note("restatement.sentence", provision=asdict(each.provision), text=each.text)
        for each in compile_rule(text)
    )
    return " ".join(map(wording().say, notes))


@pytest.mark.parametrize("node", NODES, ids=lambda node: node.__name__)
def test_every_node_and_field_is_worded(node):
    if hasattr(node, "kind"):
        assert f"{{% macro {node.kind}(n, c) %}}" in SOURCE
    unused = [f.name for f in fields(node) if not re.search(rf"\.{f.name}\b", SOURCE)]
    assert unused == []


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        (
            "Each player has karma, starting at 0, from -5 to 10.",
            "each player's karma: 0 at first, never below -5 and never above 10.",
        ),
        (
            "A player may rob another player, once each nweek, by paying 2 coins. "
            "If they do, the target loses 5 coins and the actor gains 5 coins.",
            'Any player can write "I rob NAME." The target may be any other player. It costs 2 '
            "coins. The limit is once each nweek. Then the target loses 5 coins; the actor gains "
            "5 coins.",
        ),
        ("A player may sing.", "The bot records it, and nothing else changes."),
        ("A player may nap, without objection.", 'write "I intend to nap."'),
        (
            "At the end of each third nweek, each player with more than 9 hats loses 10% of "
            "their coins.",
            "As each of nweeks 3, 6, 9 and so on ends: every player who has more than 9 hats "
            "loses 10% of that player's coins (rounded down).",
        ),
        (
            "A player may pray, unless they are Awake or Sad and have a hat.",
            "only if (the actor is not Awake and the actor is not Sad) or the actor does not "
            "have at least 1 hat.",
        ),
        ("Only the Oracle may vote.", "refuses to let any player who is not the Oracle vote."),
        (
            "A player's vote counts once, plus once for each hat they have.",
            "has 1 vote plus 1 vote for each hat held by that player.",
        ),
    ],
)
def test_a_restatement(text, meaning):
    assert meaning in restated(text)


@pytest.mark.parametrize("kind", ["nomic", "dipnomicy"])
def test_whatever_the_grammar_reads_is_restated(kind):
    sentences = Sentences(Random(kind), kind)
    said = [words for _ in range(60) if (words := restated(sentences.rule()))]
    assert len(said) > 10
    assert [words for words in said if re.search(r"None|[{}]| [.,;:]( |$)", words)] == []
