"""The referee's tasks as one list, in which what to do about each sort is said once."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from bot.game.notes import Note, note
from bot.game.records import Task

# Their macros leave out the advice when given `advice=False`.
_WITH_ADVICE = frozenset(
    {
        "authors.exception_task",
        "dipnomicy.unknown_order",
        "law.attribute_rule_changed",
        "law.flagged_bundle",
        "law.tied_rule_changed",
        "rulebook.prose_task",
        "working.dormant_task",
    }
)


class ListedTask(NamedTuple):
    number: int
    notes: tuple[Note, ...]


def task_groups(tasks: Iterable[Task]) -> list[list[ListedTask]]:
    """Those of one sort stand together, and only the first is given in full."""
    sorts: dict[str, list[Task]] = {}
    for task in tasks:
        sorts.setdefault(task.what.code, []).append(task)
    return [
        [ListedTask(first.number, (first.what,)), *(_shortened(task, first) for task in rest)]
        for first, *rest in sorts.values()
    ]


def _shortened(task: Task, first: Task) -> ListedTask:
    facts = task.what.facts
    if facts | {"number": None} == first.what.facts | {"number": None}:
        same = note("referee.same_task", task=first.number, proposal=facts.get("number"))
        return ListedTask(task.number, (same,))
    if task.what.code in _WITH_ADVICE:
        short = replace(task.what, facts=facts | {"advice": False})
        return ListedTask(task.number, (short, note("referee.like_task", task=first.number)))
    return ListedTask(task.number, (task.what,))
