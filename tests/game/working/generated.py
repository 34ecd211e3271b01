"""Random working rules, and a game that plays them with no mail or database in between."""

from datetime import timedelta

from bot.game import actions
from bot.game.actions.working import AnswerIntent, Attempt, Intend, Perform
from bot.game.decision import Request
from bot.game.dipnomicy.rules import found as found_dipnomicy
from bot.game.evaluator.program import program_of
from bot.game.games import decide, next_due, pass_time
from bot.game.nomic.rules import found as found_nomic
from bot.game.notes import Refusal
from bot.game.rulebook.changes import Create
from bot.game.rulebook.rules import Rule, Rulebook
from bot.game.state import Step
from bot.language.working.compiler import compile_rules
from bot.service.maps import load_map
from tests.table import NAMES, START, address

THINGS = (
    "Each player has acorns, starting at 20. "
    "Each player has favour, starting at 0, from -5 to 10. "
    "Each player has gems, starting at 4. Gems are secret. "
    "The game has a pot, starting at 3, from 0 to 50. "
    "Each player is Awake, Dozing or Asleep, starting as Awake. "
    "The sky is Clear or Grey, starting as Clear. "
    "The deck holds 4 foxes and 1 berry."
)
PARTS = {
    "n": ["1", "2", "three", "7", "40"],
    "noun": ["acorns", "acorns", "favour", "gems", "foxes"],
    "state": ["Awake", "Dozing", "Asleep"],
    "bound": ["at least {n}", "at most {n}", "more than {n}", "fewer than {n}", "no", "the most"],
    "player": ["player", "player", "{state} player", "player with {bound} {noun}"],
    "claim": [
        "the sky is Grey",
        "the pot is at least {n}",
        "a player is {state}",
        "no player has {bound} {noun}",
        "the sky is not Clear or the pot is less than {n}",
    ],
    "own_claim": ["{claim}", "they have {bound} {noun}", "they are not {state} and {claim}"],
    "lot": [
        "{n} {noun}",
        "{n} {noun}",
        "30% of their {noun}",
        "{n} {noun} for each acorn they have",
        "1 acorn for each {state} player",
    ],
    "predicate": [
        "gains {lot}",
        "loses {lot}",
        "pays {lot} to the pot",
        "pays {lot} to each other player",
        "becomes {state}",
        "draws a card",
        "loses {lot} and becomes {state}",
    ],
    "effect": [
        *["{subject} {predicate}"] * 4,
        "the pot gains {n}",
        "the sky becomes Grey",
        "{subject} loses {lot} and the pot gains that many",
        'announce "Hark"',
    ],
    "effects": [
        "{effect}",
        "{effect} and {effect}",
        "if {claim}, {effect}; otherwise {effect}",
        "roll a die. On 1 or 2, {effect}; otherwise {effect}",
    ],
    "term": [
        "twice each {period}",
        "once each game",
        "by paying {n} {noun}",
        "by paying {n} {noun}",
        "if {own_claim}",
    ],
    "consent": ["", "", "", ", without objection", ", with 1 support", ", with 2 days' notice"],
    "verb": ["poke", "greet", "jostle", "serenade", "nudge"],
}
PERIODS = {"nomic": ["nday", "nweek"], "dipnomicy": ["turn"]}
ANYONE = ["each {player}"]
SENTENCES = [
    ("At the start of each {period}, {effects}.", ANYONE),
    ("At the end of each odd {period}, {effects}.", ANYONE),
    ("When a player becomes {state}, {effects}.", ["that player", *ANYONE]),
    ("When a player joins, {effects}.", ["that player"]),
    ("Any {player} may {verb} the cat, {term}{consent}. If they do, {effects}.", ["the actor"]),
    (
        "Any {player} may {verb} another player, {term}, {term}{consent}. If they do, {effects}.",
        ["the actor", "the target", *ANYONE],
    ),
    ("A player may buy a fox for {n} {noun}.", []),
    ("While {claim}, no {player} may buy foxes.", []),
]


def random_sentence(random, kind):
    template, subjects = random.choice(SENTENCES)
    parts = PARTS | {"subject": subjects, "period": PERIODS[kind]}

    class Chosen(dict):
        def __missing__(self, key):
            return random.choice(parts[key]).format_map(self)

    return template.format_map(Chosen())


class BareGame:
    """Three players, with THINGS and these rules decreed."""

    def __init__(self, kind, rules):
        rulebook = Rulebook().revised([Rule("1", "", "We play.")])
        founding = ("Lamp", START, "test", rulebook)
        self.state, self.steps, self.now, self.letters = None, [], START, 0
        if kind == "nomic":
            self.record(found_nomic(*founding))
        else:
            self.record(found_dipnomicy(*founding, load_map("standard")))
        self.players = NAMES[: 3 if kind == "nomic" else 7]
        for name in self.players:
            self.do(name, actions.Join(name))
        for text in (THINGS, *rules):
            self.do(None, actions.Decree((Create(text),)))
        if kind == "dipnomicy":
            self.do(None, actions.StartGame())

    def record(self, events, letter=None):
        for event in events:
            self.steps.append(Step(event, letter, self.state))
            self.state = event.apply(self.state)

    def request(self, who=None):
        return Request(
            self.now,
            self.now,
            address(who or "referee"),
            referee=who is None,
            past=lambda: iter(self.steps),
            compiler=compile_rules,
        )

    def do(self, who, action):
        """No `who` is the referee. Returns the letter's reference."""
        self.now += timedelta(seconds=1)
        self.letters += 1
        self.record(decide(self.state, action, self.request(who)).events, f"M{self.letters}")
        return f"M{self.letters}"

    def tick(self):
        self.now = max(self.now, next_due(self.state))
        self.record(pass_time(self.state, self.request()).events)

    def random_action(self, random):
        offered = program_of(self.state).actions
        opened = self.state.working.open_intents()
        if opened and random.random() < 0.3:
            return AnswerIntent(random.choice(opened).number, random.choice(["object", "support"]))
        key = random.choice([*offered] or ["wave"])
        attempt = Attempt(key, key, random.choice([1, 1, 2]), target=random.choice(self.players))
        needs_consent = key in offered and random.choice(offered[key]).provision.consent
        return Intend(attempt) if needs_consent else Perform(attempt)

    def step(self, random):
        """Returns the reference of an action that was carried out."""
        if random.random() < 0.4:
            return self.tick()
        try:
            return self.do(random.choice(self.players), self.random_action(random))
        except Refusal:
            return None
