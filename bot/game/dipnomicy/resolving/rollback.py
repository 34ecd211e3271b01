"""Rolling the game back, and undoing that. Each is one more event: nothing is deleted."""

from dataclasses import dataclass, field, fields, replace

from bot.game import actions
from bot.game.board.pieces import Phase, Position
from bot.game.decision import Decision
from bot.game.dipnomicy.players.away import wait_for_absent
from bot.game.dipnomicy.schedule import PhaseOpened, open_phase, under_way
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.execution.intents import after_rollback
from bot.game.notes import Refusal, note
from bot.game.records import Entry, Law, Proposal, Task, Win
from bot.game.shared.draws import DrawSpent
from bot.game.shared.players.renaming import with_names_of
from bot.game.state import Event, Game
from bot.game.working.records import WorkingState


@dataclass(frozen=True)
class Restorable:
    """The part of the state that a rollback restores. People, keys and numbering go on."""

    turn: int
    phase: Phase
    law: Law
    board_index: int
    position: Position
    eliminated: tuple[str, ...]
    live: dict[int, Proposal]
    settled: dict[int, Proposal]
    balances: dict[str, dict[str, int]]
    wins: tuple[Win, ...]
    over: bool
    timeline: tuple[int, ...]
    tasks: dict[int, Task]
    file: dict[str, dict[str, Entry]]
    working: WorkingState = field(default_factory=WorkingState)
    missed: dict[int, int] = field(default_factory=dict)


@dataclass(frozen=True)
class RolledBack(Event, stored_as="RolledBack"):
    stage: Restorable

    def apply(self, state: Dipnomicy) -> Game:
        return replace(state, **vars(self.stage))


def _restore(decision: Decision[Dipnomicy], earlier: Game) -> None:
    earlier = with_names_of(decision.state, earlier)
    parts = {each.name: getattr(earlier, each.name) for each in fields(Restorable)}
    # A newcomer who has taken an old name must not inherit its secrets.
    parts["file"] = {
        name: slots
        for name, slots in earlier.file.items()
        if name in decision.state.people
        and decision.state.people[name].seat == earlier.people[name].seat
    }
    # The referee who asked to see each report would not expect the next to go out unseen.
    if decision.state.setting("review"):
        parts["law"] = replace(earlier.law, settings=earlier.law.settings | {"review": True})
    intents = after_rollback(decision.state, earlier, decision.request.now)
    parts["working"] = replace(earlier.working, intents=intents)
    stage = Restorable(**parts)
    decision.record(RolledBack(stage), DrawSpent())
    if not stage.over:
        open_phase(decision, stage.turn, stage.phase)
        wait_for_absent(decision)


def roll_back(decision: Decision[Dipnomicy], action: actions.RollBack) -> None:
    state = decision.state
    under_way(state)
    for step in decision.request.past():
        event, before = step.event, step.before
        if not isinstance(event, PhaseOpened) or event.phase != "movement":
            continue
        assert isinstance(before, Dipnomicy)
        if event.turn == action.turn and state.timeline[: len(before.timeline)] == before.timeline:
            _restore(decision, event.apply(before))
            decision.announce(note("referee.rolled_back", turn=action.turn))
            return
    raise Refusal("dipnomicy.no_such_turn", turn=state.turn)


def undo_roll_back(decision: Decision[Dipnomicy], action: actions.UndoRollBack) -> None:
    earlier = None
    for step in decision.request.past():
        if isinstance(step.event, RolledBack):
            earlier = step.before
    if earlier is None:
        raise Refusal("dipnomicy.no_rollback")
    _restore(decision, earlier)
    decision.announce(note("referee.rollback_undone", turn=decision.state.turn))
