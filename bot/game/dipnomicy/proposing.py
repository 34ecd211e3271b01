"""Secret proposals: rule 4's test at submission, and their anonymous publication."""

from dataclasses import replace

from bot.game import actions
from bot.game.actions import Change, Draft
from bot.game.decision import Decision
from bot.game.dipnomicy.hidden_players import refuse_names
from bot.game.dipnomicy.players.roster import holder_named
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.dipnomicy.submitting.submissions import submitter
from bot.game.effects import BoardEffect, DefineAttribute, Effect
from bot.game.evaluator.sight import fog_of
from bot.game.names import skeleton
from bot.game.notes import Note, Refusal, note
from bot.game.records import Entry, Proposal, SecretProposal
from bot.game.referee import rulings
from bot.game.rulebook.amend import find_rule
from bot.game.rulebook.changes import Create, Freeform, Repeal, RuleChange, Transmute, possible
from bot.game.shared.drafts.ballot_marks import with_marks
from bot.game.shared.drafts.drafting import bundle_warning, prepare, rehearse, show_rehearsal
from bot.game.shared.drafts.plain_proposals import suggestions, understood
from bot.game.shared.drafts.read_back import read_back
from bot.game.shared.draws import keyed
from bot.game.shared.enacting.enactment import values_set
from bot.game.shared.filing import Filed, file
from bot.game.shared.proposals import AuthorNoted, ProposalRecorded, bare_title, find_proposal
from bot.game.shared.tasks import open_task


def read_prose(
    changes: tuple[Change, ...], title: str | None, reviewed: bool
) -> tuple[Change, ...]:
    """Prose is a new rule's text once effects or the referee show that it is meant as one."""
    prose = [change for change in changes if isinstance(change, Freeform)]
    rest = tuple(change for change in changes if not isinstance(change, Freeform))
    if not prose:
        return changes
    if any(isinstance(change, RuleChange) for change in rest):
        return rest if reviewed else changes
    has_effects = any(isinstance(change, Effect) for change in rest)
    if reviewed or has_effects:
        return (Create("\n\n".join(change.text for change in prose), title), *rest)
    return changes


def _check_rule_4(state: Dipnomicy, changes: tuple[Change, ...]) -> None:
    """One change to one rule. Several edits to that rule's text are one alteration."""
    texts = list(possible(changes))
    touched = set()
    for change in texts:
        if not isinstance(change, Create):
            if change.rule is None:
                raise Refusal("dipnomicy.one_change_only", count=len(state.law.rulebook.rules))
            rule = find_rule(state.law.rulebook, change.rule)
            if not rule.mutable and not isinstance(change, Transmute):
                raise Refusal("dipnomicy.immutable", rule=rule.number)
            touched.add(rule.number)
    stands_alone = any(isinstance(change, Create | Repeal | Transmute) for change in texts)
    if len(touched) > 1 or (stands_alone and len(texts) > 1):
        raise Refusal("dipnomicy.one_change_only", count=len(texts))


def _slots(state: Dipnomicy, player: str) -> dict[str, SecretProposal]:
    entries = state.file.get(player, {}).items()
    return {slot: e.item for slot, e in entries if isinstance(e.item, SecretProposal)}


def _titled(slots: dict[str, SecretProposal], title: str | None) -> list[str]:
    def key(text: str | None) -> str:
        return skeleton(bare_title(text or ""))

    return [slot for slot, filed in slots.items() if title and key(filed.draft.title) == key(title)]


def _file(decision: Decision[Dipnomicy], draft: Draft, replaces: str | None) -> None:
    player, state = submitter(decision), decision.state
    draft = understood(decision, draft)
    limit, slots = state.number("proposals_per_turn"), _slots(state, player)
    if not limit:
        raise Refusal("waiting.no_proposals")
    _check_rule_4(state, draft.changes)
    free = [slot for n in range(limit) if (slot := f"proposal {n}") not in slots]
    choices = _titled(slots, replaces) or free or (list(slots) if limit == 1 else [])
    if not choices:
        raise Refusal("dipnomicy.too_many_proposals", limit=limit)
    changes, rider = prepare(decision, draft)
    refuse_names(state, changes)
    file(decision, player, choices[0], SecretProposal(draft, changes, rider))
    anonymous = bool(state.setting("anonymous_proposals"))
    decision.say(
        note("dipnomicy.proposal_filed", replaces=choices[0] in slots, anonymous=anonymous)
    )
    decision.say(*read_back(decision.state.law.rulebook, draft))
    show_rehearsal(decision, changes, rider)
    if fog_of(state) and any(isinstance(change, BoardEffect) for change in changes):
        decision.say(note("fog.as_far_as_seen"))
    decision.say(*suggestions(decision, draft))
    if bundle := bundle_warning(decision, changes):
        decision.say(bundle)
    _warn_of_exposure(decision, changes)


def _warn_of_exposure(decision: Decision[Dipnomicy], changes: tuple[Change, ...]) -> None:
    values = values_set(decision, changes)
    settings = decision.state.law.settings | values
    rewards = any(isinstance(change, DefineAttribute) and change.reward for change in changes)
    if rewards and settings["anonymous_proposals"]:
        decision.say(note("dipnomicy.exposes_authors"))
    if values.get("vote_weight", "none") != "none" and settings["anonymous_votes"]:
        decision.say(note("dipnomicy.exposes_votes"))


def _sentences_that_expose(
    decision: Decision[Dipnomicy], changes: tuple[Change, ...]
) -> list[Note]:
    try:
        remarks = rehearse(decision, changes).remarks
    except Refusal:
        return []
    return [remark for remark in remarks if remark.code == "working.exposes"]


def propose(decision: Decision[Dipnomicy], action: actions.Propose) -> None:
    _file(decision, action.draft, action.draft.title)


def repropose(decision: Decision[Dipnomicy], action: actions.Repropose) -> None:
    propose(decision, actions.Propose(find_proposal(decision.state, action.proposal).draft))


def revise(decision: Decision[Dipnomicy], action: actions.Revise) -> None:
    slots = _slots(decision.state, submitter(decision))
    meant = _titled(slots, action.proposal) or (list(slots) if len(slots) == 1 else [])
    title = slots[meant[0]].draft.title if meant else None
    if action.patch and not meant:
        raise Refusal("rulebook.nothing_to_patch")
    draft = action.draft.revising(slots[meant[0]].draft) if meant else action.draft
    _file(decision, replace(draft, title=draft.title or title), title)


def withdraw(decision: Decision[Dipnomicy], action: actions.Withdraw) -> None:
    player = submitter(decision)
    slots = _slots(decision.state, player)
    meant = list(slots) if action.proposal is None else _titled(slots, action.proposal)
    if len(meant) != 1:
        raise Refusal("dipnomicy.nothing_to_withdraw", count=len(slots))
    file(decision, player, meant[0], None)
    decision.say(note("dipnomicy.proposal_withdrawn"))


def veto(decision: Decision[Dipnomicy], action: actions.Veto) -> None:
    """An unpublished proposal is vetoed without a word of its author, its text or the reason."""
    if action.author is None:
        rulings.veto(decision, action)
        return
    player = holder_named(decision.state, action.author)
    slots = _slots(decision.state, player)
    if not slots:
        raise Refusal("dipnomicy.nothing_to_veto", name=player)
    struck = Entry(None, *decision.request.arrival)
    decision.record(*(Filed(player, slot, struck) for slot in slots))
    decision.announce(note("referee.vetoed_in_secret"), urgent=False)


def publish(decision: Decision[Dipnomicy], filed_under: Dipnomicy) -> tuple[Proposal, ...]:
    """Numbered in an order that depends on their text and a secret, never on their authors.

    They stay anonymous if they were sent under that promise, whatever has just been adopted.
    """
    secret = keyed(filed_under.secret, "order of proposals")
    anonymous = filed_under.setting("anonymous_proposals")

    def place(filed: tuple[str, SecretProposal]) -> str:
        draft = filed[1].draft
        return keyed(secret, f"{filed_under.turn}\n{draft.title}\n{draft.text}")

    published = []
    for author, filed in sorted(filed_under.filed_by_all(SecretProposal), key=place):
        number, changes = decision.state.proposals_numbered + 1, filed.changes
        shown_author = None if anonymous else author
        proposal = Proposal(number, filed.draft, changes, filed.rider, shown_author, "open")
        # Whether it would apply today must not show what fog hides.
        checked = decision.as_known_to(None)
        checked.say(*_sentences_that_expose(checked, changes))
        _warn_of_exposure(checked, changes)
        proposal = with_marks(decision, replace(proposal, remarks=tuple(checked.notes)))
        decision.record(ProposalRecorded(proposal), AuthorNoted(number, author))
        if any(isinstance(change, Freeform) for change in changes):
            open_task(decision, note("law.flagged_prose", number=number), number)
        if bundle := bundle_warning(decision, changes):
            open_task(decision, note("law.flagged_bundle", number=number, **bundle.facts), number)
        published.append(proposal)
    return tuple(published)
