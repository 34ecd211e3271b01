"""The geometry of a line chart: centres, points or any attribute, over time."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bot.game.view import View
from bot.reports.kinds import reports_for
from bot.reports.kinds.base import Sample
from bot.reports.picture.powers import PowerStyle, power_styles

MOST_LINES = 10
WIDTH, HEIGHT = 420, 260
LEFT, RIGHT, TOP, BOTTOM = 44, 376, 14, 222
_BADGE = 21


@dataclass(frozen=True)
class Series:
    """The line ends in a badge at height `badge`, so that it can be told without its colour."""

    name: str
    livery: PowerStyle
    latest: int
    points: list[tuple[float, float]]
    badge: float


@dataclass(frozen=True)
class Chart:
    """No `attribute` means centres. A sample is a turn or nweek, and the amounts at its end."""

    attribute: str | None
    samples: Sequence[Sample]
    series: list[Series]
    across: list[tuple[float, int]]
    up: list[tuple[float, int]]
    width = WIDTH
    height = HEIGHT
    left = LEFT
    right = RIGHT
    bottom = BOTTOM


def charts(view: View) -> list[Chart]:
    """One for each thing that has been counted at the end of a turn or nweek."""
    reports = reports_for(view)
    names, centres = list(reports.powers(view)), reports.centres(view)
    found = [_chart(None, centres, names)] if centres else []
    periods = reports.balances(view)
    for attribute in view.balances:
        samples = [(n, held[attribute]) for n, held in periods if held.get(attribute)]
        if samples:
            found.append(_chart(attribute, samples, names))
    return found


def _chart(attribute: str | None, samples: Sequence[Sample], powers: list[str]) -> Chart:
    latest = samples[-1][1]
    leaders = sorted(latest, key=lambda name: -latest[name])[:MOST_LINES]
    colours = power_styles(powers if set(leaders) <= set(powers) else sorted(leaders))
    amounts = [held[name] for _, held in samples for name in leaders if name in held]
    low, high = min(0, *amounts), max(1, *amounts)
    step = _round_step(high - low, 5)
    low, high = low // step * step, (high // step + 1) * step

    def x(index: int) -> float:
        share = index / (len(samples) - 1) if len(samples) > 1 else 0.5
        return round(LEFT + 10 + share * (RIGHT - LEFT - 10), 1)

    def y(amount: int) -> float:
        return round(BOTTOM - (amount - low) / (high - low) * (BOTTOM - TOP), 1)

    def line(name: str) -> list[tuple[float, float]]:
        # Equal amounts are the rule in a young game: set a little apart, each line shows.
        shift = (leaders.index(name) - (len(leaders) - 1) / 2) * 1.5
        return [
            (x(i), y(held[name]) + shift) for i, (_, held) in enumerate(samples) if name in held
        ]

    badges = _spread([y(latest[name]) for name in leaders])
    return Chart(
        attribute,
        samples,
        [
            Series(name, colours[name], latest[name], line(name), badge)
            for name, badge in zip(leaders, badges, strict=True)
        ],
        [(x(i), samples[i][0]) for i in range(0, len(samples), _round_step(len(samples), 9))],
        [(y(amount), amount) for amount in range(low, high + 1, step)],
    )


def _round_step(span: int, most: int) -> int:
    power = 10 ** max(0, math.floor(math.log10(span / most)))
    return int(next(power * size for size in (1, 2, 5, 10) if span <= power * size * most))


def _spread(heights: list[float]) -> list[float]:
    """Heights in order from the top, moved apart until their badges clear one another."""
    spread: list[float] = []
    for height in heights:
        spread.append(max(height, spread[-1] + _BADGE) if spread else height)
    lift = min((spread[-1] - heights[-1]) / 2, spread[0] - TOP)
    return [
        round(min(height - lift, BOTTOM - _BADGE * (len(spread) - 1 - index)), 1)
        for index, height in enumerate(spread)
    ]
