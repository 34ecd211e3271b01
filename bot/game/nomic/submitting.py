"""Submitting, revising and withdrawing Nomic proposals."""

from dataclasses import replace

from bot.game.actions import Change, Propose, Repropose, Revise, Withdraw
from bot.game.decision import Minutes
from bot.game.nomic.state import Nomic
from bot.game.notes import Refusal, note
from bot.game.records import Proposal, Status
from bot.game.rulebook.amend import overlap
from bot.game.rulebook.changes import Create, Freeform, RuleChange
from bot.game.shared.drafting import bundle_warning, prepare, show_rehearsal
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


def _own(minutes: Minutes[Nomic]) -> list[Proposal]:
    state, player = minutes.state, minutes.player()
    return [p for number, p in state.live.items() if state.authors.get(number) == player]


def _pending(minutes: Minutes[Nomic]) -> list[Proposal]:
    return [proposal for proposal in _own(minutes) if proposal.status == "pending"]


def propose(minutes: Minutes[Nomic], action: Propose) -> None:
    state, player = minutes.state, minutes.player()
    limit = state.number("proposals_per_nweek")
    opens_now = state.voting and state.setting("late_proposals") == "open"
    if limit and len(_own(minutes) if opens_now else _pending(minutes)) >= limit:
        raise Refusal("nomic.too_many_proposals", limit=limit)
    number, title = state.proposals_numbered + 1, action.draft.title
    minutes.say(
        note("nomic.proposed", number=number, title=title, open=opens_now, waits=state.voting)
    )
    status: Status = "open" if opens_now else "pending"
    _file(minutes, Proposal(number, action.draft, (), author=player, status=status))
    minutes.record(AuthorNoted(number, player))


def repropose(minutes: Minutes[Nomic], action: Repropose) -> None:
    minutes.player()
    earlier = find_proposal(minutes.state, action.proposal)
    if earlier.number in minutes.state.live:
        raise Refusal("nomic.still_live", number=earlier.number, status=earlier.status)
    propose(minutes, Propose(earlier.draft))


def revise(minutes: Minutes[Nomic], action: Revise) -> None:
    found = _meant(minutes, action.proposal)
    if not found:
        title = None if action.proposal is None or is_number(action.proposal) else action.proposal
        minutes.say(note("nomic.filed_as_new", reference=action.proposal))
        propose(minutes, Propose(replace(action.draft, title=action.draft.title or title)))
        return
    old = _still_pending(only(action.proposal or "", found))
    draft = replace(action.draft, title=action.draft.title or old.draft.title)
    revised = replace(old, draft=draft, revision=old.revision + 1, reviewed=False)
    minutes.say(
        note("nomic.revised", number=old.number, revision=revised.revision, title=draft.title)
    )
    _file(minutes, revised)


def withdraw(minutes: Minutes[Nomic], action: Withdraw) -> None:
    found = _meant(minutes, action.proposal)
    if not found:
        numbers = [proposal.number for proposal in _pending(minutes)]
        raise Refusal("nomic.not_yours", reference=action.proposal, numbers=numbers)
    proposal = _still_pending(only(action.proposal or "", found))
    minutes.record(ProposalRecorded(replace(proposal, status="withdrawn")))
    minutes.say(note("nomic.withdrawn", number=proposal.number, title=proposal.draft.title))


def _meant(minutes: Minutes[Nomic], reference: str | None) -> list[Proposal]:
    if reference is None:
        return _pending(minutes)
    return matching(reference, _pending(minutes)) or matching(reference, _own(minutes))


def _still_pending(proposal: Proposal) -> Proposal:
    if proposal.status != "pending":
        raise Refusal("nomic.being_voted_on", number=proposal.number)
    return proposal


def _rule_changes(changes: tuple[Change, ...]) -> list[RuleChange]:
    """Those that could touch another proposal's text: an unnumbered new rule cannot."""
    texts = [change for change in changes if isinstance(change, RuleChange)]
    return [change for change in texts if not (isinstance(change, Create) and change.rule is None)]


def _file(minutes: Minutes[Nomic], proposal: Proposal) -> None:
    state, draft = minutes.state, proposal.draft
    changes, rider = prepare(minutes, draft)
    show_rehearsal(minutes, changes, rider)
    mine = _rule_changes(changes)
    for number, other in state.live.items() if mine else ():
        shared = number != proposal.number and overlap(
            state.law.rulebook, mine, _rule_changes(other.changes)
        )
        if shared:
            minutes.say(note("nomic.overlaps", number=number, rules=list(shared)))
    for reference in (*draft.depends, *draft.conflicts):
        known = (*state.live.values(), *state.settled.values())
        if reference != "all" and not matching(reference, known):
            minutes.say(note("nomic.names_no_proposal", reference=reference))
    minutes.record(ProposalRecorded(replace(proposal, changes=changes, rider=rider)))
    if bundle := bundle_warning(minutes, changes):
        minutes.say(bundle)
        open_task(
            minutes,
            note("law.flagged_bundle", number=proposal.number, **bundle.facts),
            proposal.number,
        )
