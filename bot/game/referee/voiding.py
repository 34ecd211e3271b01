"""Cancelling what one message did. Nothing is deleted: the cancellation is more events."""

from dataclasses import dataclass, replace

from bot.game.decision import Decision, G
from bot.game.notes import Refusal
from bot.game.shared.filing import Filed
from bot.game.shared.players.renaming import PlayerRenamed, step_with_names_of
from bot.game.state import Bookkeeping, Game, Step


@dataclass(frozen=True)
class MessageVoided(Bookkeeping, stored_as="MessageVoided"):
    reference: str

    def apply(self, state: Game) -> Game:
        return replace(state, voided=(*state.voided, self.reference))


def void(decision: Decision[G], reference: str) -> bool:
    """Returns whether any of what the message did had been public."""
    state = decision.state
    if reference in state.voided:
        raise Refusal("game.already_void", reference=reference)
    steps: list[Step] = []
    filings: list[Filed] = []
    cancelled: list[Filed] = []
    # What a slot held when the period opened: a vote outlasts a phase, and so may a whole file.
    standing: dict[tuple[str, str], Filed] = {}
    for step in decision.request.past():
        this_period = step.before is not None and step.before.period == state.period
        if step.letter == reference or (this_period and isinstance(step.event, Filed)):
            step = step_with_names_of(state, step)
        event = step.event
        if step.letter == reference and not isinstance(event, Bookkeeping):
            steps.append(step)
        if isinstance(event, Filed) and _is_current(step, state, event.player):
            earlier = step.before.entry(event.player, event.slot)
            standing.setdefault((event.player, event.slot), replace(event, entry=earlier))
            is_void = step.letter == reference or step.letter in state.voided
            (cancelled if is_void else filings).append(event)
    # An earlier voiding may have filed again what is being cancelled now.
    standing |= {(event.player, event.slot): event for event in filings if event not in cancelled}
    if not steps:
        raise Refusal("game.nothing_to_void", reference=reference)
    # The other steps now use the new name, so a renaming is undone after them.
    steps.sort(key=lambda step: not isinstance(step.event, PlayerRenamed))
    for step in reversed(steps):
        event = step.event
        if not isinstance(event, Filed):
            decision.record(*event.undo(step.before, decision.state))
        elif not _is_current(step, state, event.player):
            raise Refusal("game.too_late_to_void")
        elif decision.state.entry(event.player, event.slot) == event.entry:
            decision.record(standing[event.player, event.slot])
    decision.record(MessageVoided(reference))
    return any(step.event.public for step in steps)


def _is_current(step: Step, state: Game, player: str) -> bool:
    """Whether nothing has been counted since, and the name has not passed to a newcomer."""
    then, now = step.before, state.people.get(player)
    same_seat = now is None or player not in then.people or then.people[player].seat == now.seat
    return same_seat and (then.period, then.era) == (state.period, state.era)
