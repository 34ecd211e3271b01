"""Numbered proposals: recording them, and finding the one that a player means."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.game.names import is_slip, skeleton
from bot.game.notes import Refusal
from bot.game.records import Proposal
from bot.game.state import Event, Game, without

_TAKE = re.compile(
    r"[\s,;:(-]*\b(?:take|version|try|attempt|draft|v)\.? ?\d+\)?\s*$", re.IGNORECASE
)


@dataclass(frozen=True)
class ProposalRecorded(Event, stored_as="ProposalRecorded"):
    """The proposal as it now stands: new, revised, opened or decided."""

    public = True
    proposal: Proposal

    def apply(self, state: Game) -> Game:
        number, entry = self.proposal.number, {self.proposal.number: self.proposal}
        if self.proposal.status in ("pending", "open"):
            live = state.live | entry
            settled = without(state.settled, number) if number in state.settled else state.settled
        else:
            live, settled = without(state.live, number), state.settled | entry
        numbered = max(state.proposals_numbered, number)
        return replace(state, live=live, settled=settled, proposals_numbered=numbered)

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        number = self.proposal.number
        now, earlier = current.proposal(number), before.proposal(number)
        if now is None or now.tally is not None:
            raise Refusal("game.too_late_to_void")
        if now.status in ("vetoed", "withdrawn") and now.status != self.proposal.status:
            return ()
        if earlier is None:
            return [ProposalRecorded(replace(now, status="withdrawn"))]
        if now.draft != self.proposal.draft:
            return ()
        if earlier.status == "open" and current.era != before.era and now.status != "open":
            raise Refusal("game.too_late_to_void")
        if now.status == "open":
            # Votes cast on a voided text must not carry over to the restored one.
            earlier = replace(earlier, status="open" if earlier.draft == now.draft else "pending")
        return [ProposalRecorded(earlier)]


@dataclass(frozen=True)
class AuthorNoted(Event, stored_as="AuthorNoted"):
    """Kept apart from the proposal, which is public, because the author may not be."""

    number: int
    author: str

    def apply(self, state: Game) -> Game:
        return replace(state, authors=state.authors | {self.number: self.author})

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        return ()


def bare_title(title: str) -> str:
    return _TAKE.sub("", title) or title


def is_number(reference: str) -> bool:
    return reference.isascii() and reference.isdigit() and len(reference) < 10


def matching(reference: str, proposals: Iterable[Proposal]) -> list[Proposal]:
    """Those with this number or title: exact matches if there are any, else near ones."""
    if is_number(reference):
        return [proposal for proposal in proposals if proposal.number == int(reference)]
    titled = [(proposal.draft.title, proposal) for proposal in proposals if proposal.draft.title]
    whole, bare = skeleton(reference), bare_title(reference)
    return (
        [p for title, p in titled if skeleton(title) == whole]
        or [p for title, p in titled if skeleton(bare_title(title)) == skeleton(bare)]
        or [p for title, p in titled if is_slip(bare, bare_title(title))]
    )


def only(reference: str, found: list[Proposal]) -> Proposal:
    if len(found) > 1:
        raise Refusal("law.which_proposal", numbers=[proposal.number for proposal in found])
    if not found:
        raise Refusal("law.unknown_proposal", reference=reference)
    return found[0]


def find_proposal(state: Game, reference: str) -> Proposal:
    """A title means a proposal that is open, else one that is pending, else the latest."""
    if is_number(reference) and (found := state.proposal(int(reference))):
        return found
    return only(
        reference,
        matching(reference, state.open_proposals())
        or matching(reference, state.live.values())
        or matching(reference, state.settled.values())[-1:],
    )
