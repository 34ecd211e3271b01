"""The players whom a proposal's header names as co-authors. They have the credit, and no say."""

import re

from bot.game.actions import Draft
from bot.game.decision import Decision
from bot.game.names import same_name
from bot.game.nomic.state import Nomic
from bot.game.notes import note
from bot.game.records import Proposal

_HEADER = re.compile(r"co-?authors?", re.IGNORECASE)
_AND = re.compile(r"(?:^|\s)(?:and|&)\s")
_NOBODY = ("none", "nobody", "n/a", "-")


def _written(draft: Draft) -> list[str]:
    values = (value for name, value in draft.headers if _HEADER.fullmatch(name))
    return [part.strip() for value in values for part in re.split("[,;]", value) if part.strip()]


def coauthors_of(decision: Decision[Nomic], proposal: Proposal) -> tuple[str, ...]:
    """Tells the author whom it found. A revision that names nobody new keeps those it had."""
    state, written = decision.state, _written(proposal.draft)
    earlier = state.live.get(proposal.number)
    if not written or (earlier and written == _written(earlier.draft)):
        return proposal.coauthors
    if not state.setting("coauthors"):
        decision.say(note("people.coauthors_off"))
        return proposal.coauthors
    players = state.players()
    # A player may be called "Salt and Pepper".
    parts = (re.split(_AND, each) if not same_name(each, players) else [each] for each in written)
    names = [n.strip() for each in parts for n in each if n and n.lower().strip(".") not in _NOBODY]
    found = {name: same_name(name, players) for name in names}
    if unknown := [name for name, player in found.items() if player is None]:
        decision.say(note("people.coauthors_unknown", names=unknown))
    credited = tuple(dict.fromkeys(p for p in found.values() if p and p != proposal.author))
    if credited:
        decision.say(note("people.coauthors", names=list(credited)))
    return credited
