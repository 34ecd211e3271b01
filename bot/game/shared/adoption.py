"""Recording the results of a count, and putting the adopted proposals into effect."""

from collections.abc import Sequence
from dataclasses import replace

from bot.game.decision import Decision, G
from bot.game.effects import Effect
from bot.game.notes import Refusal, note
from bot.game.records import Proposal
from bot.game.rulebook.changes import Create
from bot.game.rulebook.rules import Origin
from bot.game.shared.drafts.drafting import prose_apart
from bot.game.shared.enacting.adoption_index import beyond_index
from bot.game.shared.enacting.enactment import enact
from bot.game.shared.proposals import ProposalRecorded
from bot.game.shared.tasks import close_tasks_on_proposal, open_task
from bot.game.state import Game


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
    index = proposal.tally and proposal.tally.index
    if index and (too_low := beyond_index(decision, index, proposal.changes, counted)):
        return replace(proposal, remarks=(note("votes.no_effect"), too_low))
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
