"""The notices that the page of a player or a Post lists."""

from bot.game.notes import Note
from bot.game.records import Notice
from bot.game.view import View


def notices_by_name(view: View, names: list[str]) -> dict[str, list[tuple[int, Notice]]]:
    """The notices that are about each of these, with their numbers, oldest first."""
    found: dict[str, list[tuple[int, Notice]]] = {name: [] for name in names}
    for number, notice in enumerate(view.notices, 1):
        for name in _named(notice.what) & found.keys():
            found[name].append((number, notice))
    return found


def _named(note: Note) -> set[str]:
    facts = (each if isinstance(each, list | tuple) else [each] for each in note.facts.values())
    return {name for names in facts for name in names if isinstance(name, str)}
