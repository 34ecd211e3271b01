"""Prose that may make an exception to a working sentence of its own rule.

The bot cannot read "Lamps are not sold at night", and goes on selling them. So people are told.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass

from bot.game.decision import Decision, G
from bot.game.notes import Note, note
from bot.game.records import Law
from bot.game.shared.tasks import TaskClosed, open_task
from bot.game.state import Game
from bot.game.working import tree
from bot.game.working.advice import SentenceCutter
from bot.game.working.nouns import BOARD_VERBS, PLAYER_VERBS, forms

_TASK = "authors.exception_task"


def _terms(node: object) -> Iterator[str]:
    """The numbers, states and actions that a tree names."""
    if isinstance(node, tuple):
        for each in node:
            yield from _terms(each)
    elif is_dataclass(node):
        if isinstance(node, tree.Deed) and node.verb not in PLAYER_VERBS | BOARD_VERBS:
            yield node.verb
        # The game's own numbers and states are written in lower case, unlike Posts and places.
        if isinstance(node, tree.Named | tree.StateDefinition) and (node.name or "").islower():
            yield node.name or ""
        for each in fields(node):
            value = getattr(node, each.name)
            if each.name in ("noun", "nouns", "state", "states"):
                yield from [value] if isinstance(value, str) else value or ()
            else:
                yield from _terms(value)


def _mentions(sentence: str, term: str) -> bool:
    stem = term.lower().removesuffix("e")
    inflected = (f"{stem}{doubled}{end}" for doubled in ("", stem[-1:]) for end in ("ed", "ing"))
    words = " ".join(re.findall(r"[\w-]+", sentence.lower()))
    return any(f" {form} " in f" {words} " for form in (*forms(term), *inflected))


def possible_exceptions(law: Law, number: str, cut: SentenceCutter) -> dict[str, list[str]]:
    """Each such sentence of this rule, and the terms that it mentions.

    An unread "If they do" right after a working sentence bears on it, whatever it mentions.
    """
    working = law.working_in(number)
    if not working:
        return {}
    starts = {span.start for each in working for span in each.sentences}
    named = {term.lower(): term for each in working for term in _terms(each.provision)}
    found, follows = {}, False
    for sentence in cut(law.rulebook.rules[number].text):
        text, works = sentence.span.text, sentence.span.start in starts
        if not works:
            terms = _one_of_each([term for term in named.values() if _mentions(text, term)])
            if terms or (follows and sentence.sequel):
                found[text] = terms
        follows = works
    return found


def _one_of_each(terms: Sequence[str]) -> list[str]:
    """Not both "lamp" and "lamps"."""
    kept: list[str] = []
    for term in terms:
        if not any(term.lower() in forms(each) for each in kept):
            kept.append(term)
    return kept


def new_exceptions(
    before: Law, after: Law, number: str, cut: SentenceCutter
) -> dict[str, list[str]]:
    known = possible_exceptions(before, number, cut)
    found = possible_exceptions(after, number, cut)
    return {text: terms for text, terms in found.items() if text not in known}


def flag_exceptions(decision: Decision[G], before: Game) -> list[Note]:
    """The referee has one task for a rule, while any sentence that it quotes is flagged."""
    old, law, cut = before.law, decision.state.law, decision.request.cut_sentences
    changed = [
        number
        for number in dict.fromkeys((*old.working, *law.working))
        if old.working_in(number) != law.working_in(number)
        or old.rulebook.rules.get(number) != law.rulebook.rules.get(number)
    ]
    remarks = []
    for number in changed:
        flagged, new = possible_exceptions(law, number, cut), new_exceptions(old, law, number, cut)
        listed = list(new)
        for task in decision.state.tasks.values():
            if task.what.code == _TASK and task.what.facts["rule"] == number:
                standing = [text for text in task.what.facts["sentences"] if text in flagged]
                if new or not standing:
                    decision.record(TaskClosed(task.number))
                    listed = standing + listed
        if new:
            open_task(decision, note("authors.exception_task", rule=number, sentences=listed))
            remarks.append(note("authors.exception_left", rule=number, sentences=list(new)))
    return remarks
