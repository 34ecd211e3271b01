"""The dependencies and conflicts among the proposals of one ballot, and which fall by them."""

from collections.abc import Collection, Mapping, Sequence

from bot.game.notes import Note, note
from bot.game.records import Proposal, Tally
from bot.game.shared.proposals import matching
from bot.game.shared.votes.voting import shortfall


class BallotLinks:
    """`earlier` are the proposals settled before. `conflicts` is the setting of that name."""

    def __init__(
        self, ballot: Sequence[Proposal], earlier: Collection[Proposal], conflicts: str = "margin"
    ) -> None:
        self._conflicts = conflicts
        self._rivals: dict[int, set[int]] = {proposal.number: set() for proposal in ballot}
        # Each reference, with those on this ballot that it means. None if it can never be met.
        self._needs: dict[int, dict[str, list[int] | None]] = {}
        for proposal in ballot:
            for reference in proposal.draft.conflicts:
                for rival in ballot if reference == "all" else matching(reference, ballot):
                    if rival.number != proposal.number:
                        self._rivals[proposal.number].add(rival.number)
                        self._rivals[rival.number].add(proposal.number)
            self._needs[proposal.number] = {
                reference: _needed(reference, ballot, earlier)
                for reference in proposal.draft.depends
            }

    def bearing_on(self, number: int) -> set[int]:
        """The proposals whose adoption or failure can make this one fall."""
        needed = {each for numbers in self._needs[number].values() for each in numbers or ()}
        return self._rivals[number] | needed

    def failures(self, tallies: Mapping[int, Tally]) -> dict[int, Note]:
        """Why each of these that is not adopted fails."""
        failed = {number: why for number, tally in tallies.items() if (why := shortfall(tally))}
        self._fail_dependants(tallies, failed)
        for number in sorted(tallies, key=lambda n: self._strength(n, tallies[n]), reverse=True):
            for rival in sorted(self._rivals[number] & tallies.keys()):
                if number not in failed and rival not in failed:
                    failed[rival] = note("law.lost_conflict", number=number)
                    self._fail_dependants(tallies, failed)
        return failed

    def _strength(self, number: int, tally: Tally) -> tuple[int, int]:
        margin = tally.in_favour - tally.against if self._conflicts == "margin" else 0
        return margin, -number if self._conflicts == "older" else number

    def _fail_dependants(self, counted: Collection[int], failed: dict[int, Note]) -> None:
        while fallen := {
            number: note("law.dependency_failed", reference=reference)
            for number in counted
            if number not in failed
            for reference, needed in self._needs[number].items()
            if needed is None or any(each in failed for each in needed)
        }:
            failed |= fallen


def _needed(
    reference: str, ballot: Sequence[Proposal], earlier: Collection[Proposal]
) -> list[int] | None:
    if found := matching(reference, ballot):
        return [proposal.number for proposal in found]
    return [] if any(p.status == "adopted" for p in matching(reference, earlier)) else None
