"""A sentence about something undefined, or of the wrong sort, is dormant, and says why."""

import pytest

from bot.game.evaluator.program import program_of
from bot.game.shared.enacting.working_rules import exposures
from bot.reports.wording import wording
from tests.game.working.generated import BareGame

EACH_NDAY = "At the end of each nday,"


@pytest.mark.parametrize(
    ("sentence", "why"),
    [
        (
            f"{EACH_NDAY} each player gains 2 acrons.",
            'No rule defines "acrons". Did you mean acorns',
        ),
        (f"{EACH_NDAY} each Sleepy player gains 2 acorns.", 'the player can be "Sleepy"'),
        (f"{EACH_NDAY} the sky becomes Awake.", 'the sky can be "Awake"'),
        (f"{EACH_NDAY} the sky gains 2.", "The sky is not a number"),
        (f"{EACH_NDAY} each player gains 2.", "without saying of what"),
        (f"{EACH_NDAY} each player gains 2 pots.", 'No player has "pots": the game does'),
        (f"{EACH_NDAY} the pot wins.", "The pot cannot win"),
        (f"{EACH_NDAY} each player is destroyed.", "The player cannot be destroyed"),
        (f"{EACH_NDAY} the target gains 2 acorns.", "It speaks of the target, and has none"),
        (f"{EACH_NDAY} they gain 2 acorns.", 'does not say whom "they" means'),
        (f"{EACH_NDAY} the pot gains that many.", '"that many" before any number'),
        (f"{EACH_NDAY} the pot gains 1 for each vote FOR it.", "speaks of the proposal"),
        (f"{EACH_NDAY} each player loses 1 card.", "can be counted, but not"),
        ("At the end of each turn, the pot gains 1.", "This game has no turn"),
        ("Each country has ducats, starting at 0.", "This game has no country"),
        ("The Registar may wave.", 'called "Registar". Did you mean Registrar'),
        ("Asleep players may not snore.", 'No rule defines the action "snore"'),
        ("Each player has acorns, starting at 1.", 'already defines "acorns"'),
        ("Each player has luck, starting at 9, from 0 to 5.", "outside its range"),
        ("The sea is Flat or Rough, starting as Wet.", '"Wet" is not one of Flat and Rough'),
        ("Rubies are secret.", 'No rule defines "Rubies"'),
        (
            "A player may poke a player. If they do, the target gains 1 acorn and they lose 1 gem.",
            "could mean two parties",
        ),
    ],
)
def test_why_a_sentence_is_dormant(sentence, why):
    (dormant,) = program_of(BareGame("nomic", [sentence]).state).dormant()
    assert why in wording().say(dormant.checked.fault)


@pytest.mark.parametrize(
    ("sentence", "exposed"),
    [
        ("When a proposal is adopted, its author gains 1 acorn.", ["authors"]),
        ("When a proposal is adopted, its author gains 1 gem.", []),
        ("At the end of each turn, each player who did not vote becomes Asleep.", ["votes"]),
        ("A player's vote counts once for each gem they have.", ["votes", "holdings"]),
        ("At the end of each turn, each player pays 5 gems to the pot.", ["holdings"]),
        ("At the end of each turn, each player loses half of their gems.", []),
    ],
)
def test_what_a_sentence_would_expose(sentence, exposed):
    state = BareGame("dipnomicy", [sentence]).state
    warnings = exposures(state, program_of(state).all[-1])
    assert [warning.facts["what"] for warning in warnings] == exposed
