"""Whatever the grammar can produce is prose, dormant or runs. Nothing stops the clock."""

import re
from collections import defaultdict
from random import Random

import pytest

from bot.game import actions
from bot.game.evaluator.program import program_of
from bot.game.games import public_view
from bot.game.rulebook.changes import Create
from bot.language.grammar_files import is_pattern, phrases
from bot.language.working.parsing import earley
from bot.reports.wording import wording
from tests.game.working.generated import BareGame

# Words for the grammar's open places, most of which the game defines.
FILLERS = {
    "noun": ["acorns", "acorns", "acorns", "favour", "gems", "fox", "cards"],
    "state": ["Awake", "Asleep", "Asleep", "Grey"],
    "adjective": ["Awake", "non-Awake"],
    "name": ["pot", "pot", "sky", "Moth"],
    "proper_name": ["Moth"],
    "WINS": ["wins", "?", "?", "?"],
    "number": ["0", "1", "2", "three"],
    "VERB": ["poke", "poke", "pokes", "move", "enter"],
    "QUOTATION": ['"Hark"'],
}
OF_THE_GAME = {
    "nomic": {"SORT": ["player"], "UNIT": ["player"], "PERIOD": ["nday", "nweek"]},
    "dipnomicy": {
        "SORT": ["player", "player", "country", "country", "territory"],
        "PERIOD": ["turn"],
        "noun": [*FILLERS["noun"], "centres", "scars"],
        "state": [*FILLERS["state"], "Icy", "Tired"],
        "proper_name": ["Paris", "France"],
    },
}
# One of these fits each of the other terminals that is not a plain list of phrases.
SAMPLES = ["10%", "2/3", "-1", "2nd", "2-4", "2d6", "8-sided", "4", "half", "one", "Awake"]
SAMPLES += ["(rounded down)", "-"]
BOARD = (
    "Each territory is Warm or Icy, starting as Warm. Each unit is Fresh or Tired, starting as "
    "Fresh. Each unit has scars, starting at 1."
)
STARTS = ["trigger"] * 4 + ["permission", "prohibition", "vote_weight", "victory", "only"]


class Sentences:
    def __init__(self, random, kind):
        self.random, self.parser, self.rules = random, earley("working"), defaultdict(list)
        for rule in self.parser.rules:
            self.rules[rule.origin.name].append(rule.expansion)
        self.fillers = FILLERS | OF_THE_GAME[kind]
        self.fitting = {}

    def of(self, symbol, depth=0):
        if symbol in self.fillers:
            return self.random.choice(self.fillers[symbol])
        if symbol not in self.rules:
            return self.random.choice(self._fitting(symbol))
        # Short expansions are likelier the deeper it gets, so that a sentence ends.
        expansions = self.rules[symbol]
        weights = [(1 + len(each)) ** -(2 + depth / 2) for each in expansions]
        (chosen,) = self.random.choices(expansions, weights)
        if depth > 30:
            return "?"
        return " ".join(self.of(each.name, depth + 1) for each in chosen)

    def _fitting(self, name):
        if name not in self.fitting:
            whole = self.parser.get_terminal(name).pattern.to_regexp()
            own = whole.rpartition("(?!")[0]
            candidates = SAMPLES if is_pattern(own) else phrases(own)
            self.fitting[name] = [*filter(re.compile(whole).fullmatch, candidates)] or ["?"]
        return self.fitting[name]

    def rule(self):
        start = self.random.choice(STARTS)
        text = self.of(start) + (f". {self.of('if_done')}." if start == "permission" else ".")
        return re.sub(r" (,|;|:|'s\b)", r"\1", text)


@pytest.mark.parametrize("kind", ["nomic", "dipnomicy"])
@pytest.mark.parametrize("seed", range(2))
def test_any_sentence(kind, seed):
    random = Random(f"{kind} {seed}")
    sentences = Sentences(random, kind)
    game = BareGame(kind, [BOARD, "A player may poke a player. A player may become Asleep."])
    game.do(None, actions.Decree(tuple(Create(sentences.rule()) for _ in range(120))))
    program = program_of(game.state)
    assert len(program.all) - len(program.dormant()) > 20
    for _ in range(40):
        if not game.state.over:
            game.step(random)
    for notice in public_view(game.state).notices:
        assert all(wording().say(each) for each in (notice.what, *notice.details))
