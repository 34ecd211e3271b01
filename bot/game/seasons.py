"""Turns as seasons and years. Spring of `first_year` is turn 1, and Winter belongs to its Fall."""

from typing import Literal

Season = Literal["spring", "fall", "winter"]


def season_of(turn: int, first_year: int, *, adjusting: bool = False) -> tuple[Season, int]:
    years, late = divmod(turn - 1, 2)
    return "spring" if not late else "winter" if adjusting else "fall", first_year + years


def turn_of(season: Season, year: int, first_year: int) -> int:
    return 2 * (year - first_year) + (1 if season == "spring" else 2)
