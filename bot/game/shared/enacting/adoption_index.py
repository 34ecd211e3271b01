"""Trying a proposal against the power of what it would change."""

from collections.abc import Sequence

from bot.game.actions import Change, Draft
from bot.game.decision import Decision, G
from bot.game.notes import Note, Refusal, note
from bot.game.records import Proposal
from bot.game.rulebook.changes import Freeform
from bot.game.rulebook.rules import Origin
from bot.game.shared import power
from bot.game.shared.enacting.enactment import enact


def beyond_index(
    decision: Decision[G], index: str, changes: Sequence[Change], counted: Sequence[Proposal] = ()
) -> Note | None:
    """Why the index is too low for these changes. If they do not apply, that is said elsewhere."""
    trial = decision.trial()
    known = [change for change in changes if not isinstance(change, Freeform)]
    try:
        done = enact(trial, known, Origin(), counted=counted)
    except Refusal:
        return None
    overridden = power.rules_overridden(decision.state.law, trial.state.law)
    return power.too_weak(index, power.rules_changed(done.amendments) + overridden)


def show_index(decision: Decision[G], draft: Draft, changes: Sequence[Change]) -> tuple[Note, ...]:
    """Tells the author what the index comes to, and returns what the ballot should say of it."""
    if not power.uses_power(decision.state.law):
        if power.written_index(draft):
            decision.say(note("votes.index_unused"))
        return ()
    power.check_index(draft)
    index = power.index_of(draft)
    too_low = beyond_index(decision, index, changes)
    told = (
        (note("law.would_not_apply"), too_low) if too_low else (note("votes.index", index=index),)
    )
    decision.say(*told)
    return told
