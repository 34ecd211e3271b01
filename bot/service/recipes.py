"""Ready-made working rules, for players to adapt."""

import tomllib
from dataclasses import dataclass
from functools import cache

from bot.resources import RULESETS


@dataclass(frozen=True)
class Recipe:
    """`needs` has the titles of the recipes that define what it uses."""

    title: str
    about: str
    text: str
    needs: tuple[str, ...]


@cache
def recipes_for(kind: str) -> tuple[Recipe, ...]:
    book = tomllib.loads((RULESETS / "recipes.toml").read_text(encoding="utf-8"))
    return tuple(
        Recipe(
            each["title"],
            each["about"],
            each["text"].strip().replace("PERIOD", book["periods"][kind]),
            tuple(each.get("needs", ())),
        )
        for each in book["recipe"]
        if each.get("game", kind) == kind
    )
