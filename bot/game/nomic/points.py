"""Points: the attribute that the setting `points` defines. evaluator/built_in.py pays it."""

from bot.game.decision import Decision
from bot.game.effects import DefineAttribute
from bot.game.nomic.state import Nomic
from bot.game.shared.attributes import AttributeDefined

POINTS = DefineAttribute("points", minimum=None)


def define_if_on(decision: Decision[Nomic]) -> None:
    if decision.state.setting("points") and "points" not in decision.state.law.attributes:
        decision.record(AttributeDefined(POINTS, None))
