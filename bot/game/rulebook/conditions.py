"""Whether the condition of a change holds, when its turn comes."""

from collections.abc import Callable, Mapping

from bot.game.notes import Refusal
from bot.game.rulebook.changes import Condition
from bot.game.rulebook.numbering import look_up
from bot.game.rulebook.phrases import find_phrase
from bot.game.rulebook.prose import Extent
from bot.game.rulebook.rules import Rule

# Whether the proposal of this number or title was adopted. Refuses if there is no such proposal.
Adopted = Callable[[str], bool]


def no_proposals(reference: str) -> bool:
    raise Refusal("rulebook.condition_unknown", reference=reference)


def holds(condition: Condition, rules: Mapping[str, Rule], adopted: Adopted) -> bool:
    if condition.test == "adopted":
        return adopted(condition.subject) != condition.negated
    try:
        text = look_up(rules, condition.subject).text
    except Refusal as refusal:
        if refusal.note.code == "rulebook.title_ambiguous":
            raise
        return condition.negated
    found = condition.test == "exists" or find_phrase(text, condition.words, Extent(0, len(text)))
    return bool(found) != condition.negated
