"""Carrying out what sentences do to a player's Posts, and to their place in the game."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from bot.game.actions import Forfeit
from bot.game.decision import Decision
from bot.game.effects import SetHolder
from bot.game.notes import Note


def fill_posts(decision: Decision[Any], holders: Mapping[str, str | None]) -> list[Note]:
    """A sitting holder's term is not renewed."""
    now = decision.state.post_holders()
    changed = [(post, new) for post, new in holders.items() if post in now and now[post] != new]
    return [decision.rules.carry_out(decision, SetHolder(*each)) for each in changed]


def remove_players(decision: Decision[Any], players: Iterable[str]) -> None:
    """Just as if each had forfeited."""
    for name in dict.fromkeys(players):
        if person := decision.state.people.get(name):
            theirs = decision.trial()
            theirs.request = replace(decision.request, address=person.addresses[0], referee=False)
            decision.rules.deciders[Forfeit](theirs, Forfeit())
            decision.record(*theirs.events)
            decision.say(*theirs.notes)
