"""Telling an author how the words of a proposal were read."""

from bot.game.actions import Draft
from bot.game.notes import Note, Refusal, note
from bot.game.rulebook.amend import find_rule
from bot.game.rulebook.changes import Retitle, possible
from bot.game.rulebook.phrases import excerpt, name_key
from bot.game.rulebook.rules import Rulebook

_MOST_PIECES = 60
# Enough of each end of a long piece to see where it starts and stops.
_END_WORDS = 6


def read_back(rulebook: Rulebook, draft: Draft) -> list[Note]:
    notes = [
        note("rulebook.read_as", role=piece.role, words=words)
        for piece in draft.pieces
        if (words := _ends(draft.text[piece.start : piece.end], piece.role == "instruction"))
    ]
    if len(notes) > _MOST_PIECES:
        notes[_MOST_PIECES:] = [note("rulebook.more_read", count=len(notes) - _MOST_PIECES)]
    if draft.headers:
        notes.append(note("rulebook.headers_kept", headers=[list(h) for h in draft.headers]))
    return notes + _disagreements(rulebook, draft)


def _ends(text: str, is_instruction: bool) -> str:
    words = (text.strip(' \n{}"“”.,') if is_instruction else text).split()
    if len(words) > 3 * _END_WORDS:
        words[_END_WORDS:-_END_WORDS] = ["..."]
    return excerpt(" ".join(words), 200)


def _disagreements(rulebook: Rulebook, draft: Draft) -> list[Note]:
    """Where a rule was named by a number and by a title that is not that rule's."""
    retitled = {
        (c.rule, name_key(c.title)) for c in possible(draft.changes) if isinstance(c, Retitle)
    }
    titles = (
        {name_key(rule.title): number for number, rule in rulebook.rules.items()}
        if draft.citations
        else {}
    )
    notes = []
    for reference, cited in draft.citations:
        try:
            rule = find_rule(rulebook, reference)
        except Refusal:
            continue
        key = name_key(cited)
        same = key.removeprefix("the ") == name_key(rule.title).removeprefix("the ")
        if not same and (reference, key) not in retitled and (rule.title or key in titles):
            facts = {"cited": excerpt(cited), "title": rule.title, "other": titles.get(key)}
            notes.append(note("rulebook.title_disagrees", rule=rule.number, **facts))
    return notes
