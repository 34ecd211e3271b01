"""A revision that edits the earlier text of a proposal, where most give the whole text again."""

from dataclasses import replace

from bot.game.actions import Draft
from bot.game.notes import Refusal
from bot.game.rulebook.amend import amend
from bot.game.rulebook.changes import Replace, Retitle, RuleChange
from bot.game.rulebook.edits import TextChange
from bot.game.rulebook.rules import Origin, Rule, Rulebook
from bot.language.proposals.body import read_body
from bot.language.proposals.changes import new_rule
from bot.language.proposals.layout import UnclearProposal
from bot.language.proposals.places import Scope

# The proposal's text is edited as if it were a rule, under a number that no rule has.
_ITSELF = "0"


class Patch(Draft):
    """Its changes are edits to the earlier draft's text."""

    def revising(self, earlier: Draft) -> Draft:
        return _patched(earlier, self)


def patch_in(text: str) -> Draft | None:
    """None unless the text is all edits, and they name no rule."""
    try:
        body = read_body(text, enclosed=False, scope=Scope((_ITSELF,)))
    except UnclearProposal:
        return None
    edits = all(
        isinstance(change, TextChange | Retitle)
        and not isinstance(change, Replace)
        and change.rule == _ITSELF
        for change in body.changes
    )
    return Patch(None, text, tuple(body.changes)) if edits and body.changes else None


def _patched(earlier: Draft, patch: Draft) -> Draft:
    """The earlier draft with the edits made in its text, read afresh."""
    rulebook = Rulebook().revised([Rule(_ITSELF, earlier.title or "", earlier.text)])
    edits = [change for change in patch.changes if isinstance(change, RuleChange)]
    try:
        (edited,) = amend(rulebook, edits, Origin())
    except Refusal as refusal:
        raise Refusal("rulebook.patch_failed") from refusal
    if earlier.pieces and earlier.pieces[0].role == "text":
        return _patched_rule(earlier, edited)
    try:
        body = read_body(edited.text, enclosed=True)
    except UnclearProposal as question:
        raise Refusal(question.why.code, **question.why.facts) from None
    # What stood outside the earlier text still stands.
    inside = read_body(earlier.text, enclosed=True).headings
    headings = body.headings
    headings.title = (
        edited.title if edited.title != (inside.title or "") else headings.title
    ) or None
    headings.headers = dict(earlier.headers) | headings.headers
    headings.depends += [each for each in earlier.depends if each not in inside.depends]
    headings.conflicts += [each for each in earlier.conflicts if each not in inside.conflicts]
    return body.draft(edited.text)


def _patched_rule(earlier: Draft, edited: Rule) -> Draft:
    """After "I propose this rule:", the text is the rule's and holds no instruction."""
    if len(earlier.pieces) > 1:
        raise Refusal("rulebook.patch_failed")
    name = edited.title or None
    return replace(
        earlier,
        title=name,
        text=edited.text,
        changes=(new_rule(edited.text, name),),
        pieces=(replace(earlier.pieces[0], end=len(edited.text)),),
    )
