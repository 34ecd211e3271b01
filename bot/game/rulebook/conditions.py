"""Whether the condition of a change holds, when its turn comes."""

from collections.abc import Callable, Mapping

from bot.game.notes import Refusal
from bot.game.rulebook.changes import Condition
from bot.game.rulebook.numbering import look_up
from bot.game.rulebook.parts import extent_of
from bot.game.rulebook.phrases import excerpt, find_phrase, token_texts
from bot.game.rulebook.prose import Extent, masked
from bot.game.rulebook.rules import Rule

# Whether the proposal of this number or title was adopted. Refuses if there is no such proposal.
Adopted = Callable[[str], bool]


def no_proposals(reference: str) -> bool:
    raise Refusal("rulebook.condition_unknown", reference=reference)


def holds(condition: Condition, rules: Mapping[str, Rule], adopted: Adopted) -> bool:
    if condition.test == "adopted":
        return adopted(condition.subject) != condition.negated
    if condition.test in ("in_one_rule", "in_any_rule"):
        count = len(rules_with(condition.words, rules))
        return (count == 1 if condition.test == "in_one_rule" else count > 0) != condition.negated
    try:
        rule = look_up(rules, condition.subject)
    except Refusal as refusal:
        if refusal.note.code == "rulebook.title_ambiguous":
            raise
        return condition.negated
    return _is_true_of(rule, condition) != condition.negated


def rules_with(words: str, rules: Mapping[str, Rule]) -> list[str]:
    """The numbers of the rules in force that have these words."""
    return [
        number
        for number, rule in rules.items()
        if not rule.repealed and find_phrase(rule.text, words, Extent(0, len(rule.text)))
    ]


def searched(condition: Condition, rules: Mapping[str, Rule]) -> int:
    """The characters of rule text that the test looks through."""
    if condition.test in ("exists", "titled", "adopted"):
        return 0
    if not condition.subject:
        return sum(len(rule.text) for rule in rules.values() if not rule.repealed)
    try:
        return len(look_up(rules, condition.subject).text)
    except Refusal:
        return 0


def _is_true_of(rule: Rule, condition: Condition) -> bool:
    test, words, text = condition.test, condition.words, rule.text
    if test == "exists":
        return True
    if test == "titled":
        return rule.title.split() == words.split()
    place = extent_of(rule, condition.part)
    if test == "reads":
        return token_texts(text[slice(*place)]) == token_texts(words)
    matches = find_phrase(text, words, place)
    if test == "contains" or not matches:
        return bool(matches)
    law = masked(text)
    ends = not token_texts(law[matches[-1].end : place.end])
    if test == "says" and (not ends or token_texts(law[place.start : matches[-1].start])):
        raise Refusal("rulebook.condition_partial", rule=rule.number, phrase=excerpt(words))
    return ends
