"""What anyone may know about a game. Public mail, the site and `show` are given only this.

A view is built by naming what goes in, so a secret added to the state stays out of it.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from bot.game.actions import Kind
from bot.game.notes import Note
from bot.game.records import Law, Notice, Proposal, Win
from bot.game.working.records import Intent


@dataclass(frozen=True)
class View:
    """`players` maps each name to its countries. `commitment` covers the next draw."""

    kind: Kind
    name: str
    founded_at: datetime
    era: int
    law: Law
    players: dict[str, list[str]]
    waiting: tuple[str, ...]
    proposals: dict[int, Proposal]
    balances: dict[str, dict[str, int]]
    notices: tuple[Notice, ...]
    wins: tuple[Win, ...]
    over: bool
    deadline: datetime | None
    commitment: str
    states: dict[str, list[str]]
    intents: tuple[Intent, ...]
    deputies: tuple[str, ...]
    # Who may act for each player who has authorised anyone.
    agents: dict[str, list[str]]
    # Why a working text does nothing, by its rule and its place among that rule's.
    dormant: dict[str, dict[int, Note]]

    def with_status(self, status: str) -> list[Proposal]:
        return [proposal for proposal in self.proposals.values() if proposal.status == status]

    def numbered(self, numbers: Iterable[int]) -> list[Proposal]:
        return [self.proposals[number] for number in sorted(numbers) if number in self.proposals]
