"""What players write to one another through the bot."""

from dataclasses import dataclass

from bot.game.actions import Action


@dataclass(frozen=True)
class Press(Action, json_kind="press"):
    """It goes `to` countries or players as written, or to the sender of the press that it
    `answers`, or else to all. `source` is one of the sender's countries, where they hold several.
    """

    text: str
    to: tuple[str, ...] = ()
    anonymous: bool = False
    answers: str | None = None
    source: str | None = None


@dataclass(frozen=True)
class PressRecord:
    """What an answer needs to know. People are given by seat, which no newcomer inherits.

    `recipients` has the country as which each was addressed, and is empty for press to all.
    `to_anonymous` marks an answer to anonymous press, whose recipient's reply is anonymous again.
    """

    seat: int
    countries: tuple[str, ...]
    anonymous: bool
    recipients: dict[int, tuple[str, ...]]
    day: int
    to_anonymous: bool = False
    disowned: bool = False
