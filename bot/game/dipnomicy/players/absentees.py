"""Players who send nothing: counting their missed turns, removing them, and pausing the game."""

from dataclasses import dataclass, replace

from bot.game.decision import Decision
from bot.game.dipnomicy import schedule
from bot.game.dipnomicy.players import roster
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.dipnomicy.submitting.submissions import absent
from bot.game.notes import Note, note
from bot.game.shared.players.telling import tell_privately
from bot.game.shared.tasks import open_task
from bot.game.state import Event, Game


@dataclass(frozen=True)
class MissesCounted(Event, stored_as="MissesCounted"):
    missed: dict[int, int]

    def apply(self, state: Dipnomicy) -> Game:
        return replace(state, missed=self.missed)


def turns_missed(state: Dipnomicy, player: str) -> int:
    return state.missed.get(state.people[player].seat, 0)


def count_misses(decision: Decision[Dipnomicy]) -> None:
    """As a phase closes. Only moves can be missed, but a word in any phase ends the run."""
    state = decision.state
    if state.phase == "movement":
        runs = {name: turns_missed(state, name) + 1 for name in absent(state)}
    else:
        quiet = (name for name in state.players() if state.last_wrote.get(name) != state.period)
        runs = {name: turns_missed(state, name) for name in quiet}
    missed = {state.people[name].seat: run for name, run in runs.items() if run}
    if missed != state.missed:
        decision.record(MissesCounted(missed))


def remove_absentees(decision: Decision[Dipnomicy], before: Dipnomicy) -> list[Note]:
    """Those who have further turns to miss are warned. A game is never left with no players."""
    state, allowed = decision.state, before.number("absentee_turns")
    if before.setting("absentees") != "remove" or before.phase != "movement" or state.over:
        return []
    missing = [name for name in absent(before) if name in state.players()]
    if len(missing) == len(state.players()):
        return []
    remarks = []
    for name in missing:
        missed = turns_missed(state, name)
        if missed >= allowed:
            remarks += roster.replace_absentee(decision, name)
        else:
            tell_privately(decision, name, note("waiting.warned", missed=missed, allowed=allowed))
    return remarks


def is_deserted(state: Dipnomicy) -> bool:
    """Nobody is left, or nobody has written where that is grounds for removal."""
    removing = state.setting("absentees") == "remove" and state.phase == "movement"
    return not state.players() or (removing and len(absent(state)) == len(state.players()))


def pause_deserted(decision: Decision[Dipnomicy]) -> None:
    """Resuming then gives the players a whole phase."""
    state, now = decision.state, decision.request.now
    deadline = schedule.full_period(state, now, schedule.length_of(state, state.phase))
    decision.record(schedule.DeadlineMoved(deadline, paused_at=now))
    decision.announce(note("waiting.deserted", players=bool(state.players())))
    open_task(decision, note("waiting.mend_deserted", turn=state.turn))
    for name in state.players():
        tell_privately(decision, name, note("waiting.deserted", players=True))
