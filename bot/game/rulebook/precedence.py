"""Which of two rules wins a conflict, and why."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bot.game.notes import Note, Refusal, note
from bot.game.rulebook.amend import find_rule
from bot.game.rulebook.numbering import latest
from bot.game.rulebook.phrases import excerpt, token_texts
from bot.game.rulebook.rules import Rule, Rulebook
from bot.game.rulebook.stances import StanceReader, stance

# Dipnomicy's numbers for the four tests, in the order that they are tried.
EXPLICIT, IMMUTABLE, OLDER, MORE_VOTES = "10", "11", "12", "13"

_ON_PRECEDENCE = re.compile("preced|conflict|prevail|defer", re.IGNORECASE)


def claim(numbers: Sequence[str]) -> str:
    """The sentence by which a rule claims precedence over these rules. It is law, not wording."""
    if not numbers:
        return ""
    *most, last = dict.fromkeys(numbers)
    rules = f"rules {', '.join(most)} and {last}" if most else f"rule {last}"
    return f"This rule takes precedence over {rules}."


def claims(read: StanceReader, rule: Rule, number: str) -> bool:
    """Whether the text claims precedence over that rule, taken to be mutable."""
    said = stance(read(rule), number)
    return number != rule.number and said is not None and said.wins is True


def precedence(
    read: StanceReader, rulebook: Rulebook, one: str, other: str, referee: str = "Secretary General"
) -> Note:
    """The answer's facts have the `winner` (None if it is the referee's call) and the rule `by`."""
    pair = find_rule(rulebook, one), find_rule(rulebook, other)
    first, second = pair
    if first.number == second.number:
        raise Refusal("rulebook.same_rule", rule=first.number)
    repealed = {number for number, rule in latest(rulebook).items() if rule.repealed}

    said = [] if EXPLICIT in repealed else _said(read, first, second) + _said(read, second, first)
    void = [s for s in said if s.author is s.winner and s.winner.mutable and not s.loser.mutable]
    said = [each for each in said if each not in void]
    if len({each.winner.number for each in said}) == 1:
        return note(
            "rulebook.precedence_stated",
            winner=said[0].winner.number,
            loser=said[0].loser.number,
            by=_cite(rulebook, EXPLICIT),
            author=said[0].author.number,
            words=excerpt(said[0].sentence, 240),
        )
    cancelled = bool(said)

    if first.mutable != second.mutable and IMMUTABLE not in repealed:
        winner, loser = sorted(pair, key=lambda rule: rule.mutable)
        return note(
            "rulebook.precedence_immutable",
            winner=winner.number,
            loser=loser.number,
            by=_cite(rulebook, IMMUTABLE),
            claimed=bool(void),
        )
    eras = {rule.number: _era(rulebook, rule) for rule in pair}
    if len(set(eras.values())) == 2 and OLDER not in repealed:
        older, newer = sorted(eras, key=lambda number: eras[number])
        return note(
            "rulebook.precedence_older",
            winner=older,
            loser=newer,
            by=_cite(rulebook, OLDER),
            cancelled=cancelled,
        )
    votes = {rule.number: _votes(rulebook, rule) for rule in pair}
    if len(set(votes.values())) == 2 and MORE_VOTES not in repealed:
        fewer, more = sorted(votes, key=lambda number: votes[number])
        return note(
            "rulebook.precedence_votes",
            winner=more,
            loser=fewer,
            by=_cite(rulebook, MORE_VOTES),
            votes=[votes[more], votes[fewer]],
            cancelled=cancelled,
        )
    return note(
        "rulebook.precedence_open",
        winner=None,
        rules=[first.number, second.number],
        referee=referee,
        cancelled=cancelled,
    )


class _Said(NamedTuple):
    author: Rule
    winner: Rule
    loser: Rule
    sentence: str


def _said(read: StanceReader, author: Rule, about: Rule) -> list[_Said]:
    said = stance(read(author), about.number, about.mutable)
    if said is None:
        return []
    winner, loser = (author, about) if said.wins else (about, author)
    return [_Said(author, winner, loser, said.sentence)]


def _cite(rulebook: Rulebook, number: str) -> str | None:
    """Another ruleset may lack this number, or use it for something else."""
    rule = rulebook.rules.get(number)
    return number if rule and _ON_PRECEDENCE.search(rule.text) else None


def _era(rulebook: Rulebook, rule: Rule) -> int:
    """When the rule took its current form. Enacting the same words again does not renew it."""

    def form(revision: Rule) -> object:
        return revision.title, token_texts(revision.text), revision.mutable, revision.repealed

    era, current = rule.origin.era, form(rule)
    for revision in reversed(rulebook.revisions_of(rule.number)):
        if form(revision) != current:
            break
        era = revision.origin.era
    return era


def _votes(rulebook: Rulebook, rule: Rule) -> int:
    """In favour at the last vote. A referee's own correction is not a vote."""
    origins = [revision.origin for revision in (*rulebook.revisions_of(rule.number), rule)]
    voted = [origin for origin in origins if origin.votes_for or not origin.by_referee]
    return voted[-1].votes_for if voted else 0
