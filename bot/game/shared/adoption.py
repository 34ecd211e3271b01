"""Deciding the open proposals, and putting the adopted ones into effect."""

from collections.abc import Sequence
from dataclasses import replace

from bot.game.decision import Decision, G
from bot.game.effects import Effect
from bot.game.notes import Note, Refusal, note
from bot.game.records import Proposal, Tally
from bot.game.rulebook.changes import Create
from bot.game.rulebook.rules import Origin
from bot.game.shared.drafting import prose_apart
from bot.game.shared.enactment import enact
from bot.game.shared.proposals import ProposalRecorded, is_number, matching, numbered
from bot.game.shared.tasks import close_tasks_on_proposal, open_task
from bot.game.shared.voting import shortfall, tally_of
from bot.game.state import Game


def count_votes(state: Game, *, secret: bool, conflicts: str = "margin") -> list[Proposal]:
    """Each open proposal, adopted or rejected. Nothing has taken effect yet."""
    ballot = {proposal.number: proposal for proposal in state.open_proposals()}
    tallies = {number: tally_of(state, p, secret=secret) for number, p in ballot.items()}
    failed = {number: why for number, tally in tallies.items() if (why := shortfall(tally))}
    _fail_dependants(state, ballot, failed)
    for number in sorted(ballot, key=lambda n: _strength(n, tallies[n], conflicts), reverse=True):
        for rival in ballot:
            rivals = _conflicts(ballot, number, rival) or _conflicts(ballot, rival, number)
            if rivals and number not in failed and rival not in failed:
                failed[rival] = note("law.lost_conflict", number=number)
                _fail_dependants(state, ballot, failed)
    return [
        replace(
            proposal,
            status="rejected" if number in failed else "adopted",
            tally=tallies[number],
            remarks=(failed[number],) if number in failed else (),
        )
        for number, proposal in ballot.items()
    ]


def _strength(number: int, tally: Tally, conflicts: str) -> tuple[int, int]:
    margin = tally.in_favour - tally.against if conflicts == "margin" else 0
    return margin, -number if conflicts == "older" else number


def _conflicts(ballot: dict[int, Proposal], number: int, rival: int) -> bool:
    return number != rival and any(
        reference == "all" or ballot[rival] in matching(reference, ballot.values())
        for reference in ballot[number].draft.conflicts
    )


def _fail_dependants(state: Game, ballot: dict[int, Proposal], failed: dict[int, Note]) -> None:
    def stands(reference: str) -> bool:
        if found := matching(reference, ballot.values()):
            return all(proposal.number not in failed for proposal in found)
        if is_number(reference):
            earlier = numbered(state, int(reference))
            return earlier is not None and earlier.status == "adopted"
        return any(p.status == "adopted" for p in matching(reference, state.settled.values()))

    while fallen := {
        number: note("law.dependency_failed", reference=reference)
        for number, proposal in ballot.items()
        for reference in proposal.draft.depends
        if number not in failed and not stands(reference)
    }:
        failed |= fallen


def settle(decision: Decision[G], decided: list[Proposal]) -> list[Proposal]:
    """Record the results. Adoptions take effect in order of number, each checked again."""
    settled = []
    for proposal in decided:
        close_tasks_on_proposal(decision, proposal.number)
        if proposal.status == "adopted":
            proposal = _adopt(decision, proposal, decided)
        decision.record(ProposalRecorded(proposal))
        settled.append(proposal)
    return settled


def _adopt(decision: Decision[G], proposal: Proposal, counted: list[Proposal]) -> Proposal:
    number = proposal.number
    prose = prose_apart(decision, proposal.changes)
    changes = tuple(change for change in proposal.changes if change not in prose)
    try:
        done = put_into_effect(decision, replace(proposal, changes=changes), counted)
    except Refusal as refusal:
        open_task(decision, note("law.adopted_not_applied", number=number), number)
        return replace(proposal, remarks=(note("law.not_applied"), refusal.note))
    if prose:
        texts = [each.text for each in prose]
        open_task(decision, note("rulebook.prose_task", number=number, texts=texts), number)
    elif _may_need_effects(decision.state, done) and not proposal.reviewed:
        open_task(decision, note("law.adopted_without_effects", number=number), number)
    left = (note("rulebook.prose_left", text=each.text) for each in prose)
    return replace(done, changes=proposal.changes, remarks=(*done.remarks, *left))


def _may_need_effects(state: Game, proposal: Proposal) -> bool:
    """A new rule may call for a mechanic. An edit raises a task only through a tied setting."""
    created = (each.after.number for each in proposal.amendments if each.before is None)
    creates = any(not state.law.working_in(number) for number in created)
    return creates and not any(isinstance(change, Effect) for change in proposal.changes)


def origin_of(state: Game, proposal: Proposal) -> Origin:
    return Origin(proposal.number, state.era + 1, proposal.tally.in_favour if proposal.tally else 0)


def put_into_effect(
    decision: Decision[G], proposal: Proposal, counted: Sequence[Proposal] = ()
) -> Proposal:
    changes = list(proposal.changes)
    for index, change in enumerate(changes):
        if isinstance(change, Create) and proposal.rule_number:
            changes[index] = replace(change, rule=proposal.rule_number)
            break
    done = enact(decision, changes, origin_of(decision.state, proposal), counted=counted)
    return replace(proposal, enacted=True, amendments=done.amendments, remarks=done.remarks)
