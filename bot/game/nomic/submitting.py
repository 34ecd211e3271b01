"""Submitting, revising and withdrawing Nomic proposals."""

from dataclasses import replace

from bot.game.actions import Change, Propose, Repropose, Revise, Withdraw
from bot.game.decision import Decision
from bot.game.nomic.coauthors import coauthors_of
from bot.game.nomic.state import Nomic
from bot.game.notes import Refusal, note
from bot.game.records import Proposal, Status
from bot.game.rulebook.amend import overlap
from bot.game.rulebook.changes import Create, Freeform, RuleChange
from bot.game.shared.drafts.ballot_marks import with_marks
from bot.game.shared.drafts.drafting import bundle_warning, prepare, show_rehearsal
from bot.game.shared.drafts.plain_proposals import suggestions, understood
from bot.game.shared.drafts.read_back import read_back
from bot.game.shared.enacting.adoption_index import show_index
from bot.game.shared.proposals import (
    AuthorNoted,
    ProposalRecorded,
    find_proposal,
    is_number,
    matching,
    only,
)
from bot.game.shared.tasks import open_task


def read_prose(
    changes: tuple[Change, ...], title: str | None, reviewed: bool
) -> tuple[Change, ...]:
    """An instruction that the bot cannot read stops the proposal, until the referee has seen it."""
    return tuple(c for c in changes if not (reviewed and isinstance(c, Freeform)))


def _own(decision: Decision[Nomic]) -> list[Proposal]:
    state, player = decision.state, decision.player()
    return [p for number, p in state.live.items() if state.authors.get(number) == player]


def _pending(decision: Decision[Nomic]) -> list[Proposal]:
    return [proposal for proposal in _own(decision) if proposal.status == "pending"]


def propose(decision: Decision[Nomic], action: Propose) -> None:
    state, player = decision.state, decision.player()
    limit = state.number("proposals_per_nweek")
    opens_now = state.voting and state.setting("late_proposals") == "open"
    if limit and len(_own(decision) if opens_now else _pending(decision)) >= limit:
        raise Refusal("nomic.too_many_proposals", limit=limit)
    number, title = state.proposals_numbered + 1, action.draft.title
    decision.say(
        note("nomic.proposed", number=number, title=title, open=opens_now, waits=state.voting)
    )
    status: Status = "open" if opens_now else "pending"
    _file(decision, Proposal(number, action.draft, (), author=player, status=status))
    decision.record(AuthorNoted(number, player))


def repropose(decision: Decision[Nomic], action: Repropose) -> None:
    decision.player()
    earlier = find_proposal(decision.state, action.proposal)
    if earlier.number in decision.state.live:
        raise Refusal("nomic.still_live", number=earlier.number, status=earlier.status)
    propose(decision, Propose(earlier.draft))


def revise(decision: Decision[Nomic], action: Revise) -> None:
    found = _meant(decision, action.proposal)
    if not found and action.patch:
        raise Refusal("rulebook.nothing_to_patch")
    if not found:
        title = None if action.proposal is None or is_number(action.proposal) else action.proposal
        decision.say(note("nomic.filed_as_new", reference=action.proposal))
        propose(decision, Propose(replace(action.draft, title=action.draft.title or title)))
        return
    old = _still_pending(only(action.proposal or "", found))
    draft = action.draft.revising(old.draft)
    draft = replace(draft, title=draft.title or old.draft.title)
    revised = replace(old, draft=draft, revision=old.revision + 1, reviewed=False)
    decision.say(
        note("nomic.revised", number=old.number, revision=revised.revision, title=draft.title)
    )
    _file(decision, revised)


def withdraw(decision: Decision[Nomic], action: Withdraw) -> None:
    found = _meant(decision, action.proposal)
    if not found:
        numbers = [proposal.number for proposal in _pending(decision)]
        raise Refusal("nomic.not_yours", reference=action.proposal, numbers=numbers)
    proposal = _still_pending(only(action.proposal or "", found))
    decision.record(ProposalRecorded(replace(proposal, status="withdrawn")))
    decision.say(note("nomic.withdrawn", number=proposal.number, title=proposal.draft.title))


def _meant(decision: Decision[Nomic], reference: str | None) -> list[Proposal]:
    if reference is None:
        return _pending(decision)
    return matching(reference, _pending(decision)) or matching(reference, _own(decision))


def _still_pending(proposal: Proposal) -> Proposal:
    if proposal.status != "pending":
        raise Refusal("nomic.being_voted_on", number=proposal.number)
    return proposal


def _rule_changes(changes: tuple[Change, ...]) -> list[RuleChange]:
    """Those that could touch another proposal's text: an unnumbered new rule cannot."""
    texts = [change for change in changes if isinstance(change, RuleChange)]
    return [change for change in texts if not (isinstance(change, Create) and change.rule is None)]


def _file(decision: Decision[Nomic], proposal: Proposal) -> None:
    state, draft = decision.state, understood(decision, proposal.draft)
    changes, rider = prepare(decision, draft)
    decision.say(*read_back(decision.state.law.rulebook, draft))
    show_rehearsal(decision, changes, rider)
    decision.say(*suggestions(decision, draft))
    proposal = replace(proposal, draft=draft, remarks=show_index(decision, draft, changes))
    proposal = replace(proposal, coauthors=coauthors_of(decision, proposal))
    mine = _rule_changes(changes)
    for number, other in state.live.items() if mine else ():
        shared = number != proposal.number and overlap(
            state.law.rulebook, mine, _rule_changes(other.changes), decision.request.may_search
        )
        if shared:
            decision.say(note("nomic.overlaps", number=number, rules=list(shared)))
    for reference in (*draft.depends, *draft.conflicts):
        known = (*state.live.values(), *state.settled.values())
        if reference != "all" and not matching(reference, known):
            decision.say(note("nomic.names_no_proposal", reference=reference))
    decision.record(
        ProposalRecorded(with_marks(decision, replace(proposal, changes=changes, rider=rider)))
    )
    if bundle := bundle_warning(decision, changes):
        decision.say(bundle)
        task = note("law.flagged_bundle", number=proposal.number, **bundle.facts)
        open_task(decision, task, proposal.number)
