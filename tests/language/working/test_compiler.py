"""Which sentences work, and that a natural variant means what the plain wording does."""

import pytest

from bot.game.notes import Refusal
from bot.game.working import tree
from bot.language.working.compiler import MOST_WORDS_AT_ONCE, compile_rule, compile_rules
from bot.language.working.parsing import earley
from bot.language.working.players import PlayersBuilder
from bot.language.working.wordings import _WordingBuilder

LAMPS = "Each player has lamps, starting at 2."


def meaning(text):
    (compiled,) = compile_rule(text)
    assert compiled.text == text
    return compiled.provision


@pytest.mark.parametrize(
    ("name", "builder"), [("working", PlayersBuilder), ("working_wordings", _WordingBuilder)]
)
def test_every_grammar_rule_has_a_builder(name, builder):
    rules = (r for r in earley(name).rules if r.alias or not r.options.expand1)
    names = {rule.alias or rule.origin.name for rule in rules}
    assert {
        n for n in names if not n.startswith("_") and not hasattr(builder, f"build_{n}")
    } == set()


@pytest.mark.parametrize(
    ("plain", "variant"),
    [
        (LAMPS, "Every Player has lamps, which start at two."),
        (LAMPS, "Each player starts with 2 lamps."),
        (LAMPS, "- Each player has lamps, starting at 2"),
        ("Lamps cannot be given.", "Lamps are not transferable."),
        (
            "A player may wave, once each nweek, by paying 20 figs.",
            "Once per nweek, any Player can spend twenty figs to wave.",
        ),
        (
            "A player may wave, twice each nday, with 2 support, if they are Calm.",
            "If e is Calm, a player may, 2 times per nday, wave with two supporters.",
        ),
        (
            "A player may wave. If they do, the actor loses 50% of their figs.",
            "A player may wave. If e does, e loses half of eir figs.",
        ),
        (
            "A player may buy a lamp for 3 figs.",
            "A player may buy any number of lamp for 3 figs each.",
        ),
        (
            "A player may bet a number of figs. If they do, the actor loses that many figs.",
            "A player may bet any amount of figs. If they do, they lose that many.",
        ),
        (
            "At the start of each nweek, each player gains 5 figs.",
            "Every player receives five figs at the beginning of every nweek.",
        ),
        (
            'At the end of nweek 3, announce "Lo. Behold!"',
            "At the end of the third nweek, announce “Lo. Behold!”.",
        ),
        (
            "At the end of each turn, roll a die. On 6, the sky becomes Red; "
            "otherwise it becomes Grey.",
            "At the end of each turn, roll a d6. On a 6, the sky becomes Red. "
            "Otherwise, the sky becomes Grey.",
        ),
        (
            "A player may wave, once each nday, if they are Calm and are not Tired.",
            "Once each nday a player may wave, if they are Calm and not Tired.",
        ),
        (
            "At the end of each turn, each unit in Paris is destroyed.",
            "At the end of each turn, any unit in Paris is destroyed.",
        ),
        ("Calm players may not vote.", "No player who is Calm may cast votes."),
        ("No unit may enter Paris.", "Units cannot move into Paris."),
        (
            "A player with at least 5 lamps wins.",
            "If a player has 5 or more lamps, e wins the game.",
        ),
    ],
)
def test_a_variant_means_the_same(plain, variant):
    assert meaning(variant) == meaning(plain)


@pytest.mark.parametrize(
    "sentence",
    [
        "Lamps are not sold on Mondays.",
        "A player may buy a lamp on Mondays.",
        "A player may buy a lamp for 3 figs during Voting.",
        "A player may buy a lamp for 3 figs if the Oracle agrees.",
        "A player may sell a lamp to another player for 3 figs.",
        "A player should gain 3 figs at the end of each nweek.",
        "Each player has a name.",
        "Each player has one vote.",
        "Each army has scars, starting at 0.",
        "A player may vote, by paying 1 fig.",
        "A player may vote, if they have a lamp.",
        "A player may amend a rule.",
        "The Administrator may stop the clock.",
        "A player wins.",
        "At the end of each nweek, a player gains 3 figs.",
        "If they do, the actor gains 1 fig.",
        "On 6, the sky becomes Red.",
        "At the end of each nweek, each player gains 3 figs or 1 lamp.",
        "A player who does not have a lamp or 2 figs wins.",
        f"[[{LAMPS}]]",
        f'Someone once wrote "It is so. {LAMPS} And so on."',
        f"In wartime:\n- Lamps are lit.\n- {LAMPS}",
        f"For example:\n\n{LAMPS}",
        "At the end of each nday, " + "the pot gains 1 and " * 20 + "the pot gains 1.",
    ],
)
def test_prose(sentence):
    assert compile_rule(sentence) == ()


def test_a_comma_groups_a_condition():
    either = "the sky is Red or the sea is Flat"
    assert isinstance(
        meaning(f"A player may wave, if {either} and e is Calm.").condition, tree.AnyOf
    )
    grouped = meaning(f"A player may wave, if {either}, and e is Calm.").condition
    assert isinstance(grouped, tree.AllOf)


def test_each_sentence_knows_its_place_among_prose_comments_and_wrapping():
    text = "Be kind. A player [[any!]] may\nwave. If they do, the actor wins. Or not.\n\n" + LAMPS
    action, lamps = compile_rule(text)
    assert [text[each.start : each.end] for each in (*action.sentences, *lamps.sentences)] == [
        "A player [[any!]] may\nwave.",
        "If they do, the actor wins.",
        LAMPS,
    ]
    assert action.text == "A player may wave. If they do, the actor wins."


def test_prose_parts_an_action_from_a_later_if_they_do():
    (action,) = compile_rule("A player may wave. Kings may nod. If they do, the actor wins.")
    assert action.provision.effects == ()


def test_what_a_verb_implies_happens_once():
    bought = meaning("A player may buy a lamp for 3 figs. If they do, the actor gains 1 lamp.")
    assert bought.bought is None and len(bought.effects) == 1


def test_too_much_text_is_refused_unread():
    with pytest.raises(Refusal):
        compile_rules(["Lo. " * (MOST_WORDS_AT_ONCE + 1)])
