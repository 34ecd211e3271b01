"""The count of an Election."""

import json
from collections.abc import Mapping, Sequence

Votes = Mapping[str, Sequence[str]]


def ranks(candidates: Sequence[str], votes: Votes, unlisted_rank_below: bool) -> dict[str, int]:
    """In each Vote, a Candidate gets one rank for each Candidate below, and none if unlisted."""
    totals = dict.fromkeys(candidates, 0)
    for vote in votes.values():
        ranked = len(candidates) if unlisted_rank_below else len(vote)
        for place, candidate in enumerate(vote, 1):
            totals[candidate] += ranked - place
    return totals


def leaders(totals: Mapping[str, int]) -> tuple[str, ...]:
    best = max(totals.values(), default=0)
    return tuple(sorted(candidate for candidate, total in totals.items() if total == best))


def draw_data(votes: Votes) -> str:
    """The Final Votes as one line, which a tie's secret is mixed with."""
    return json.dumps(votes, sort_keys=True, separators=(",", ":"))
