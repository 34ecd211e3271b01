"""What a player of Dipnomicy says ahead of time: orders, absences, concessions and preferences."""

from dataclasses import dataclass
from typing import Literal

from bot.game.actions import Action, WrittenOrder


@dataclass(frozen=True)
class OrderAhead(Action, json_kind="order_ahead"):
    """`orders` are in order of preference. Retreats are all for one unit."""

    occasion: Literal["retreat", "build", "disband"]
    orders: tuple[WrittenOrder, ...]


@dataclass(frozen=True)
class CancelOrdersAhead(Action, json_kind="cancel_orders_ahead"):
    pass


@dataclass(frozen=True)
class WrittenDay:
    """As much of a date as was given. Monday is `weekday` 0."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None


@dataclass(frozen=True)
class Away(Action, json_kind="away"):
    """Either `until` a day, or for some `days`. With no `start`, from now."""

    start: WrittenDay | None = None
    until: WrittenDay | None = None
    days: int = 0


@dataclass(frozen=True)
class Back(Action, json_kind="back"):
    pass


@dataclass(frozen=True)
class Concede(Action, json_kind="concede"):
    """`to` is a player or a country. With none, to whoever is left."""

    to: str | None = None


@dataclass(frozen=True)
class WithdrawConcession(Action, json_kind="withdraw_concession"):
    pass


@dataclass(frozen=True)
class PreferCountries(Action, json_kind="prefer_countries"):
    """The favourite first. None at all withdraws a preference."""

    countries: tuple[str, ...]
