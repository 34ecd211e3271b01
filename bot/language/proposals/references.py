"""Clauses that lean on another of the same statement: "that text", "the resulting text"."""

from dataclasses import replace

from bot.game.actions import Change
from bot.game.rulebook.changes import (
    Append,
    BreakParagraph,
    Condition,
    Insert,
    Part,
    RemovePart,
    Replace,
    ReplacePart,
    ReplaceText,
    ReplaceThroughout,
)
from bot.language.proposals.places import Scope
from bot.language.proposals.wording import Clause


def replace_found(clause: Clause, condition: Condition | None, scope: Scope) -> list[Change]:
    """Of the words that the condition looked for."""
    if condition is None or condition.negated:
        return []
    new = "".join(clause.texts("NEW"))
    if condition.test in ("in_one_rule", "in_any_rule") and scope.ruleset:
        return [ReplaceThroughout(condition.words, new)]
    if condition.test in ("contains", "says") and scope.rules == (condition.subject,):
        return [ReplaceText(condition.subject, condition.words, new, part=condition.part)]
    return []


def break_at_new_text(clause: Clause, earlier: Change | None) -> list[Change]:
    if not isinstance(earlier, ReplaceText | ReplacePart | Insert | Append):
        return []
    words = earlier.new if isinstance(earlier, ReplaceText) else earlier.text
    return [BreakParagraph(earlier.rule, Part("passage", quoting=words), clause.has("BEFORE"))]


def renumbering(earlier: Change | None) -> Change | None:
    """The insertion or removal of an item, now with the later ones renumbered."""
    return replace(earlier, renumbers=True) if isinstance(earlier, Insert | RemovePart) else None


def with_text_below(condition: Condition, changes: list[Change]) -> Condition | None:
    """ "If it does not have the following text, amend it to read: …" gives the text once."""
    match changes:
        case [Replace(rule, text)] if condition.part is None and rule == condition.subject:
            return replace(condition, words=text)
        case [ReplacePart(rule, part, text)] if (rule, part) == (condition.subject, condition.part):
            return replace(condition, words=text)
    return None
