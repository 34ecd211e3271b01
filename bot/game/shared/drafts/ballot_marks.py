"""What the ballot says of a proposal's sentences. It is worked out afresh as voting opens."""

from dataclasses import replace

from bot.game.decision import Decision, G
from bot.game.effects import DefineAttribute, SetSetting
from bot.game.notes import Refusal
from bot.game.records import Proposal
from bot.game.rulebook.changes import RuleChange
from bot.game.rulebook.rules import Origin
from bot.game.shared.enacting.enactment import enact
from bot.game.shared.enacting.marks import SentenceMarks


def with_marks(decision: Decision[G], proposal: Proposal) -> Proposal:
    """Only changes to the law are tried: whether others apply may depend on a secret."""
    kept = tuple(each for each in proposal.remarks if not each.code.startswith("authors."))
    texts = [c for c in proposal.changes if isinstance(c, RuleChange)]
    terms = [c for c in proposal.changes if isinstance(c, SetSetting | DefineAttribute)]
    if not texts or not (decision.state.law.works or terms):
        return replace(proposal, remarks=kept)
    trial = decision.trial()
    try:
        done = enact(trial, [*texts, *terms], Origin())
    except Refusal:
        return replace(proposal, remarks=kept)
    marks = SentenceMarks(decision.state, trial.state, done.amendments, decision.request)
    return replace(proposal, remarks=(*kept, *marks.for_voters()))
