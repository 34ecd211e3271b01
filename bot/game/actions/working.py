"""The actions that working rules define, and the referee's command to set a rule working."""

from dataclasses import dataclass
from typing import Literal

from bot.game.actions import Action, Command


@dataclass(frozen=True)
class Attempt:
    """An action as a player wrote it. `deed` is the key of its wording, and `text` follows "I".

    `country` says which of the player's countries acts, where they named one. `unit` is the
    place of the unit whose order it is, and then `text` follows the unit: "digs in".
    """

    deed: str
    text: str
    times: int = 1
    number: int | None = None
    target: str | None = None
    country: str | None = None
    unit: str | None = None
    recipient: str | None = None


@dataclass(frozen=True)
class Perform(Action, json_kind="perform"):
    attempt: Attempt


@dataclass(frozen=True)
class CancelActions(Action, json_kind="cancel_actions"):
    """Take them out of a secret submission."""


@dataclass(frozen=True)
class Intend(Action, json_kind="intend"):
    attempt: Attempt


@dataclass(frozen=True)
class AnswerIntent(Action, json_kind="answer_intent"):
    """`neither` takes back an objection or support. Only its author may `withdraw` an intent."""

    number: int
    answer: Literal["object", "support", "neither", "withdraw"]


@dataclass(frozen=True)
class CarryOutRule(Command, json_kind="carry_out_rule"):
    rule: str
