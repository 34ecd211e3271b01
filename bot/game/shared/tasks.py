"""The referee's to-do list: whatever the bot cannot settle by itself."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.game.actions import CloseTask
from bot.game.decision import Decision, G
from bot.game.notes import Note, Refusal, note
from bot.game.records import Task
from bot.game.state import Event, Game, without


@dataclass(frozen=True)
class TaskOpened(Event, stored_as="TaskOpened"):
    task: Task

    def apply(self, state: Game) -> Game:
        tasks = state.tasks | {self.task.number: self.task}
        return replace(state, tasks=tasks, tasks_opened=self.task.number)

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        return [TaskClosed(self.task.number)]


@dataclass(frozen=True)
class TaskNarrowed(Event, stored_as="TaskNarrowed"):
    number: int
    settings: tuple[str, ...]

    def apply(self, state: Game) -> Game:
        task = replace(state.tasks[self.number], settings=self.settings)
        return replace(state, tasks=state.tasks | {self.number: task})


@dataclass(frozen=True)
class TaskClosed(Event, stored_as="TaskClosed"):
    number: int

    def apply(self, state: Game) -> Game:
        return replace(state, tasks=without(state.tasks, self.number))

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        return ()


def open_task(
    decision: Decision[G], what: Note, proposal: int | None = None, settings: Iterable[str] = ()
) -> None:
    decision.record(
        TaskOpened(Task(decision.state.tasks_opened + 1, what, proposal, tuple(settings)))
    )


def close_tasks_on_proposal(decision: Decision[G], number: int) -> None:
    tasks = decision.state.tasks.values()
    decision.record(*(TaskClosed(task.number) for task in tasks if task.proposal == number))


def close_tasks_on_setting(decision: Decision[G], name: str) -> None:
    for task in decision.state.tasks.values():
        if name in task.settings:
            rest = tuple(setting for setting in task.settings if setting != name)
            decision.record(TaskNarrowed(task.number, rest) if rest else TaskClosed(task.number))


def close_task(decision: Decision[G], action: CloseTask) -> None:
    if action.number not in decision.state.tasks:
        raise Refusal("referee.no_such_task", number=action.number)
    decision.record(TaskClosed(action.number))
    decision.say(note("referee.task_closed", number=action.number))
