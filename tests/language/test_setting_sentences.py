"""Every setting has a plain sentence, which reads back as that setting."""

import pytest

from bot.game.evaluator.statements import statements_in
from bot.game.rulebook.setting_sentences import SENTENCES, general_sentence, sentence_for
from bot.game.rulebook.settings import SETTINGS
from bot.language.working.compiler import compile_rule

TABLE = SETTINGS["nomic"] | SETTINGS["dipnomicy"]
SAMPLES = {
    "switch": [True, False],
    "duration": ["1 day", "36 hours", "2 weeks"],
    "threshold": ["majority", "unanimous", "2/3"],
    "share": ["none", "1/2"],
    "name": ["none", "acorns", "Lord Chancellor"],
    "names": ["Oneday", "Oneday, Twoday, Last Day"],
}


def stated(text):
    return {each.name: each.value for each in statements_in({"1": compile_rule(text)}, TABLE)}


@pytest.mark.parametrize("name", TABLE)
def test_every_setting_has_a_sentence_for_every_value(name):
    assert name in SENTENCES, "Add it to setting_sentences.py and to grammar/settings.lark."
    setting = TABLE[name]
    numbers = [setting.minimum, max(setting.minimum, 1), setting.maximum]
    for value in [setting.default, *(SAMPLES.get(setting.form) or setting.choices or numbers)]:
        assert stated(sentence_for(name, value)) == {name: value}, sentence_for(name, value)
        assert stated(general_sentence(name, value)) == {name: value}


VARIANTS = {
    "Turns last 3 days.": {"turn_length": "3 days"},
    "Each turn lasts for three days": {"turn_length": "3 days"},
    "TURNS ARE 48 HOURS LONG.": {"turn_length": "48 hours"},
    "A turn shall last a fortnight.": {"turn_length": "2 weeks"},
    "A country that owns 12 centres wins.": {"victory_centres": 12},
    "Any power which controls eighteen or more supply centers wins the game.": {
        "victory_centres": 18
    },
    "Units may support each other.": {"support": True},
    "Units can no longer support one another.": {"support": False},
    "Units may support each other, and dislodged units retreat.": {
        "support": True,
        "dislodgement": "retreat",
    },
    "An nweek has 10 ndays.": {"nweek_length": 10},
    "Each nweek is ten ndays long.": {"nweek_length": 10},
    "An nweek has 3 ndays: Ash, Elm and Oak.": {"nweek_length": 3, "nday_names": "Ash, Elm, Oak"},
    "Voting runs from the start of nday 7 to the end of nday 12.": {
        "voting_starts": 7,
        "voting_ends": 12,
    },
    "Voting opens on nday 5 and closes on nday 6.": {"voting_starts": 5, "voting_ends": 6},
    "The nday changes at 6 pm UTC.": {"nday_hour": 18},
    "Proposals need a two-thirds majority to pass.": {"threshold": "2/3"},
    "A proposal is adopted if it gets 60% of the votes.": {"threshold": "3/5"},
    "Quorum is 3 players or half of the players, whichever is greater.": {
        "quorum": 3,
        "quorum_share": "1/2",
    },
    "A player who misses 2 turns in a row is removed.": {
        "absentee_turns": 2,
        "absentees": "remove",
    },
}


@pytest.mark.parametrize("sentence", VARIANTS)
def test_natural_variants(sentence):
    assert stated(sentence) == VARIANTS[sentence]


@pytest.mark.parametrize(
    "sentence",
    [
        "Turns last 3 days, except in winter.",
        "If it rains, turns last 3 days.",
        "French units may support each other.",
        "Units may support each other only at sea.",
        "Turns last 3 days and turns last 4 days.",
        "[[ Turns last 3 days. ]]",
        "In wartime:\n- Turns last 3 days.",
        "A country that owns 12 centres wins a hat.",
        "Votes are weighted by hats unless it rains.",
        "The nday changes at midnight.",
    ],
)
def test_a_sentence_that_says_more_or_less_states_nothing(sentence):
    assert stated(sentence) == {}
