"""What happens to a proposal before the vote: it is completed, tried, and warned about."""

from collections.abc import Sequence
from dataclasses import replace

from bot.game.actions import Change, Draft
from bot.game.decision import Decision, G
from bot.game.effects import DefineAttribute, Effect, SetSetting
from bot.game.notes import Note, Refusal, note
from bot.game.rulebook.amend import find_rule
from bot.game.rulebook.changes import (
    Append,
    Conditional,
    Create,
    Freeform,
    Repeal,
    ReplaceThroughout,
    RuleChange,
    Transmute,
)
from bot.game.rulebook.precedence import claim, claims
from bot.game.rulebook.rules import Origin, Rule, numeric
from bot.game.rulebook.setting_sentences import general_sentence
from bot.game.rulebook.settings import Value
from bot.game.shared.drafts.prose import goes_apart, with_foreign_effects_as_prose
from bot.game.shared.enacting.enactment import (
    Enactment,
    current_value,
    enact,
    settings_in,
    values_set,
)
from bot.game.shared.enacting.marks import SentenceMarks
from bot.game.shared.enacting.stated_settings import governing, plain_sentence, stated_by
from bot.game.state import without

_NEVER_APPLIES = ("law.setting_locked", "law.wrong_game", "rulebook.too_much", "rulebook.too_long")


def complete(
    decision: Decision[G], changes: Sequence[Change], title: str | None, rule: str | None = None
) -> tuple[tuple[Change, ...], str]:
    """The changes with whatever rule text their effects need, and that added text.

    An effect with no rule of its own gets one, and a rule whose effect overrides an older rule
    claims precedence over it, so that the text and the bot agree. `rule` is the rule that the
    proposal has already made.
    """
    values, changes = values_set(decision, changes), list(changes)
    rulebook, read = decision.state.law.rulebook, decision.request.read_stances
    texts = [
        change
        for change in changes
        if isinstance(change, RuleChange)
        and not isinstance(change, Conditional | ReplaceThroughout)
    ]
    host = next((c for c in texts if not isinstance(c, Repeal | Transmute)), None)
    rewritten = {_number(decision, c.rule) for c in texts if not isinstance(c, Create)} | {rule}
    # Where a sentence states the setting, adoption edits that sentence.
    values = without(values, *governing(decision))
    stated = stated_by(decision, host.text) if isinstance(host, Create) else {}
    older = [n for n in _overridden(decision, values, stated) if n not in rewritten]
    if host is None and rule is None:
        # Turning a mechanic off beside the repeal of its rule needs no new rule.
        table = decision.settings()
        granted = {n: v for n, v in values.items() if older or not texts or v != table[n].default}
        sentences = [_grant(decision, name, value) for name, value in granted.items()]
        sentences += [_definition(c) for c in changes if isinstance(c, DefineAttribute)]
        rider = " ".join([*sentences, claim(older)] if older else sentences)
        return (*changes, Create(rider, title)) if rider else tuple(changes), rider
    if isinstance(host, Create):
        older = [n for n in older if not claims(read, Rule("0", "", host.text), n)]
        if older:
            changes[changes.index(host)] = replace(host, text=f"{host.text}\n\n{claim(older)}")
    else:
        number = _number(decision, host.rule) if host else rule
        standing = rulebook.rules.get(number or "")
        older = [n for n in older if standing and not claims(read, standing, n)]
        if older and number:
            changes.append(Append(number, claim(older)))
    return tuple(changes), claim(older) if older else ""


def _number(decision: Decision[G], reference: str) -> str:
    try:
        return find_rule(decision.state.law.rulebook, reference).number
    except Refusal:
        return reference


def _overridden(
    decision: Decision[G], values: dict[str, Value], stated: dict[str, Value]
) -> list[str]:
    """A sentence that an immutable rule overrules is dormant, and claims nothing."""
    law = decision.state.law
    changed = [n for n, value in (stated | values).items() if value != current_value(decision, n)]
    tied = [(name, law.rulebook.rules.get(law.ties.get(name, ""))) for name in changed]
    return sorted({r.number for n, r in tied if r and (r.mutable or n in values)}, key=numeric)


# These two become rule text, which is stored and amended, so no template may reword them.
def _grant(decision: Decision[G], name: str, value: Value) -> str:
    if decision.state.law.works:
        return plain_sentence(decision, name, value)
    return general_sentence(name, value)


def _definition(terms: DefineAttribute) -> str:
    return f"Each {terms.held_by} has the attribute {terms.attribute}, at first {terms.default}."


def prepare(decision: Decision[G], draft: Draft) -> tuple[tuple[Change, ...], str]:
    if not draft.changes:
        raise Refusal("law.empty_proposal")
    changes = with_foreign_effects_as_prose(decision, draft.changes)
    changes = decision.rules.read_prose(changes, draft.title, False)
    return complete(decision, changes, draft.title)


def rehearse(decision: Decision[G], changes: Sequence[Change]) -> Enactment:
    """What the bot's part of these changes would do today. Raises why it would not apply."""
    readable = [change for change in changes if not isinstance(change, Freeform)]
    return enact(decision.rehearsal(), readable, Origin())


def prose_apart(decision: Decision[G], changes: Sequence[Change]) -> list[Freeform]:
    """The prose that goes to the referee by itself. With none, the changes stand or fall together.

    A rule change that the bot cannot read holds up the others, which may depend on it.
    """
    prose = [change for change in changes if isinstance(change, Freeform)]
    separable = len(prose) < len(changes) and not any(each.rewrites for each in prose)
    return prose if separable and goes_apart(decision) else []


def show_rehearsal(decision: Decision[G], changes: Sequence[Change], rider: str) -> None:
    """A proposal that does not apply today is only warned about: another may pave its way."""
    trial = decision.rehearsal()
    before, prose = trial.state, [change for change in changes if isinstance(change, Freeform)]
    try:
        enactment = enact(trial, [change for change in changes if change not in prose], Origin())
    except Refusal as refusal:
        if refusal.note.code in _NEVER_APPLIES:
            raise
        decision.say(note("law.would_not_apply"), refusal.note)
    else:
        decision.preview = enactment.amendments
        marks = SentenceMarks(before, trial.state, enactment.amendments, decision.request)
        if unread := [each for each in enactment.remarks if each.code == "authors.not_marked_yet"]:
            decision.say(*unread)
        elif remarks := marks.for_author(enactment.remarks):
            decision.say(note("law.if_adopted"), *remarks)
    if rider:
        decision.say(note("law.rider", text=rider))
    if apart := prose_apart(decision, changes):
        decision.say(*(note("rulebook.prose_apart", text=each.text) for each in apart))
    else:
        decision.say(*(note("law.left_to_referee", text=each.text) for each in prose))
    if before.law.works and _would_work_as_a_rule(decision, prose):
        decision.say(note("authors.not_in_a_rule"))


def _would_work_as_a_rule(decision: Decision[G], prose: Sequence[Freeform]) -> bool:
    try:
        return any(decision.request.compiler([each.text for each in prose if not each.rewrites]))
    except Refusal:
        return False


def bundle_warning(decision: Decision[G], changes: Sequence[Change]) -> Note | None:
    """Flags effects on unrelated topics. A preset is one topic."""
    topics = set()
    for change in changes:
        if isinstance(change, SetSetting):
            names = list(settings_in(decision, change))
            topics.add(decision.settings()[names[0]].topic if len(names) == 1 else "preset")
        elif isinstance(change, Effect):
            topics.add("attributes" if "attribute" in change.kind else "the board")
    return note("law.bundle", topics=sorted(topics)) if len(topics) > 1 else None
