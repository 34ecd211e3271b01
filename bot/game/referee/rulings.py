"""The referee's powers in both games. Each use is journalled and announced."""

from dataclasses import dataclass, replace
from itertools import takewhile

from bot.game import actions
from bot.game.actions import Change
from bot.game.decision import Decision, G
from bot.game.notes import Note, Refusal, note
from bot.game.records import Amendment, Proposal
from bot.game.rulebook.amend import find_rule, renumber
from bot.game.rulebook.changes import Create, Freeform, RuleChange
from bot.game.rulebook.rules import Origin, Rulebook
from bot.game.rulebook.settings import find_setting
from bot.game.shared.adoption import origin_of, put_into_effect
from bot.game.shared.attributes import find_attribute
from bot.game.shared.drafts.ballot_marks import with_marks
from bot.game.shared.drafts.drafting import complete, rehearse
from bot.game.shared.draws import standing_draw
from bot.game.shared.enacting.enactment import Tied, enact
from bot.game.shared.enacting.marks import SentenceMarks
from bot.game.shared.proposals import ProposalRecorded, find_proposal
from bot.game.shared.tasks import close_tasks_on_proposal, close_tasks_on_setting
from bot.game.state import Event, Game

MAX_DICE = 100
MAX_SIDES = 1_000_000


@dataclass(frozen=True)
class RuleRenumbered(Event, stored_as="RuleRenumbered"):
    public = True
    old: str
    new: str
    rulebook: Rulebook

    def apply(self, state: Game) -> Game:
        ties = {name: self.new if n == self.old else n for name, n in state.law.ties.items()}
        working = {self.new if n == self.old else n: t for n, t in state.law.working.items()}
        stances = {self.new if n == self.old else n: s for n, s in state.law.stances.items()}
        law = replace(
            state.law, rulebook=self.rulebook, ties=ties, working=working, stances=stances
        )
        return replace(state, law=law)


def decree(decision: Decision[G], action: actions.Decree) -> None:
    before, told = decision.state, note("referee.decreed")
    done = enact(decision, action.changes, Origin(era=before.era + 1, by_referee=True))
    marks = SentenceMarks(before, decision.state, done.amendments, decision.request)
    said = list(decision.notes)
    decision.announce(told, details=done.remarks, amendments=done.amendments)
    decision.notes = [*said, told, *marks.for_author(done.remarks)]
    decision.preview = done.amendments


def veto(decision: Decision[G], action: actions.Veto) -> None:
    if action.proposal is None:
        raise Refusal("referee.veto_needs_number")
    proposal = find_proposal(decision.state, action.proposal)
    if proposal.number not in decision.state.live:
        raise Refusal("law.not_open", number=proposal.number, status=proposal.status)
    decision.record(ProposalRecorded(replace(proposal, status="vetoed")))
    close_tasks_on_proposal(decision, proposal.number)
    decision.announce(note("referee.vetoed", number=proposal.number, reason=action.reason))


def clarify(decision: Decision[G], action: actions.Clarify) -> None:
    rule = find_rule(decision.state.law.rulebook, action.rule).number if action.rule else None
    decision.announce(note("referee.clarified", text=action.text, rule=rule))


def number_rule(decision: Decision[G], action: actions.NumberRule) -> None:
    old = action.rule
    if action.proposal is not None:
        proposal = _standing(decision.state, action.proposal)
        if not proposal.enacted:
            rehearse(decision, [Create(proposal.draft.text, rule=action.number)])
            told = note("referee.will_number", number=proposal.number, rule=action.number)
            _review(decision, replace(proposal, rule_number=action.number), (), told, settles=False)
            return
        old = next((a.after.number for a in proposal.amendments if a.before is None), None)
    if old is None:
        raise Refusal("referee.nothing_to_number")
    rulebook = decision.state.law.rulebook
    old = find_rule(rulebook, old).number
    decision.record(RuleRenumbered(old, action.number, renumber(rulebook, old, action.number)))
    decision.announce(note("referee.renumbered", old=old, new=action.number))


def attach_effects(decision: Decision[G], action: actions.AttachEffects) -> None:
    proposal = _standing(decision.state, action.proposal)
    _review(decision, proposal, action.changes, note("referee.attached", number=proposal.number))


def mark_text_only(decision: Decision[G], action: actions.MarkTextOnly) -> None:
    proposal = _standing(decision.state, action.proposal)
    _review(decision, proposal, (), note("referee.text_only", number=proposal.number))


def _standing(state: Game, reference: str) -> Proposal:
    proposal = find_proposal(state, reference)
    if proposal.status not in ("pending", "open", "adopted"):
        raise Refusal("law.not_open", number=proposal.number, status=proposal.status)
    return proposal


def _review(
    decision: Decision[G],
    proposal: Proposal,
    attached: tuple[Change, ...],
    told: Note,
    *,
    settles: bool = True,
) -> None:
    """The referee says what a proposal does. If it has been adopted, that is done now."""
    if proposal.enacted:
        in_force = decision.state.law.rulebook.revisions_of
        rule = _rule_made(decision.state, proposal)
        changes, _ = complete(decision, attached, proposal.draft.title, rule)
        origin = in_force(rule)[-1].origin if rule else origin_of(decision.state, proposal)
        done = enact(decision, changes, origin, rule)
        remarks, amendments = done.remarks, done.amendments
        proposal = replace(
            proposal,
            remarks=proposal.remarks + remarks,
            amendments=proposal.amendments + amendments,
        )
    elif proposal.status == "adopted":
        proposal = _carried_out(decision, proposal, attached, may_pass_over=settles)
        remarks, amendments = proposal.remarks, proposal.amendments
    else:
        proposal = with_marks(decision, _with_changes(decision, proposal, attached))
        trial = rehearse(decision, proposal.changes)
        remarks, amendments = trial.remarks, ()
        if any(isinstance(change, RuleChange) for change in attached):
            remarks = (*map(_would_change, trial.amendments), *remarks)
        if attached:
            proposal = _showing_attached(decision, proposal, remarks)
        remarks = (note("law.if_adopted"), *remarks) if remarks else ()
        remarks += (note("law.rider", text=proposal.rider),) if proposal.rider else ()
    decision.record(ProposalRecorded(replace(proposal, reviewed=proposal.reviewed or settles)))
    if settles:
        close_tasks_on_proposal(decision, proposal.number)
    decision.announce(told, details=remarks, amendments=amendments)
    decision.preview = amendments


def _would_change(amendment: Amendment) -> Note:
    old, new = amendment.before, amendment.after
    return note(
        "referee.would_change",
        rule=new.number,
        before=old.text if old and not old.repealed else None,
        after=None if new.repealed else new.text,
    )


def _showing_attached(
    decision: Decision[G], proposal: Proposal, effects: tuple[Note, ...]
) -> Proposal:
    """What is attached is not in the proposal's text, so voters are told wherever that is shown."""
    heading = note("referee.with_attached")
    earlier = tuple(takewhile(lambda each: each != heading, proposal.remarks))
    shown = (heading, *effects) if effects else ()
    return with_marks(decision, replace(proposal, remarks=(*earlier, *shown)))


def _carried_out(
    decision: Decision[G], proposal: Proposal, attached: tuple[Change, ...], *, may_pass_over: bool
) -> Proposal:
    """If the proposal's own instructions no longer apply, the referee's stand in for them."""
    amended = _with_changes(decision, proposal, attached)
    try:
        return put_into_effect(decision, amended)
    except Refusal:
        if not may_pass_over or _applies(decision, proposal.changes):
            raise
    # What is attached may pave the way, as by defining an attribute that the proposal pays.
    paved = tuple(sorted(amended.changes, key=lambda change: change not in attached))
    if _applies(decision, paved):
        return put_into_effect(decision, replace(amended, changes=paved))
    done = put_into_effect(
        decision, _with_changes(decision, replace(proposal, changes=()), attached)
    )
    return replace(done, remarks=(note("referee.passed_over"), *done.remarks))


def _applies(decision: Decision[G], changes: tuple[Change, ...]) -> bool:
    try:
        rehearse(decision, changes)
    except Refusal:
        return False
    return True


def _rule_made(state: Game, proposal: Proposal) -> str | None:
    # By history and not by the stored number, which the referee may have changed since.
    history, rules = state.law.rulebook.history, state.law.rulebook.rules
    made = (rule.number for rule in history if rule.origin.proposal == proposal.number)
    return next((number for number in made if number in rules), None)


def _with_changes(
    decision: Decision[G], proposal: Proposal, attached: tuple[Change, ...]
) -> Proposal:
    """Rule changes from the referee stand in for prose, or for changes that no longer apply."""
    own = proposal.changes
    if any(isinstance(change, RuleChange) for change in attached):
        own = tuple(change for change in own if not isinstance(change, Freeform))
        if not _applies(decision, own):
            own = tuple(change for change in own if not isinstance(change, RuleChange))
    read = decision.rules.read_prose((*own, *attached), proposal.draft.title, True)
    changes, rider = complete(decision, read, proposal.draft.title)
    return replace(proposal, changes=changes, rider=f"{proposal.rider} {rider}".strip())


def keep_setting(decision: Decision[G], action: actions.KeepSetting) -> None:
    law = decision.state.law
    try:
        name = find_attribute(decision.state, action.setting).attribute
    except Refusal:
        name = find_setting(decision.settings(), action.setting).name
    rule = find_rule(law.rulebook, action.rule).number if action.rule else law.ties.get(name)
    rule = rule if rule in law.rulebook.rules else None
    decision.record(Tied(name, rule))
    close_tasks_on_setting(decision, name)
    decision.announce(note("referee.kept", name=name, rule=rule))


def roll_dice(decision: Decision[G], action: actions.RollDice) -> None:
    if not (1 <= action.count <= MAX_DICE and 2 <= action.sides <= MAX_SIDES):
        raise Refusal("referee.impossible_dice", most=MAX_DICE, sides=MAX_SIDES)
    dice = f"{action.count}d{action.sides}"
    data = f"{dice} at {decision.request.at:%Y-%m-%d %H:%M:%S} {action.purpose}".strip()
    made = standing_draw(decision, data, [action.sides] * action.count)
    faces = [number + 1 for number in made.numbers]
    decision.announce(
        note("referee.rolled", dice=dice, purpose=action.purpose, faces=faces), draw=made
    )
