"""The actions that rules define, as part of a secret submission.

Players often send a whole submission again, so an action replaces the same one from an earlier
letter. It also replaces those of its wording that would leave it no room under a limit.
"""

from bot.game.decision import Decision
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.dipnomicy.submissions import submitter
from bot.game.execution import deeds
from bot.game.notes import Refusal, note
from bot.game.shared.filing import Filed, file
from bot.game.shared.telling import tell_privately
from bot.game.working.records import Attempt, FiledAttempt

MOST_FILED = 20


def _slot(filed: FiledAttempt) -> str:
    # Like an order, it is gone once its phase has been resolved.
    return f"order action {filed.place}"


def _on_file(state: Dipnomicy, player: str) -> list[FiledAttempt]:
    return sorted(state.filed(player, FiledAttempt), key=lambda filed: filed.place)


def file_action(decision: Decision[Dipnomicy], action: deeds.Perform) -> None:
    player, state, attempt = submitter(decision), decision.state, action.attempt
    filed, known = _on_file(state, player), decision.rehearsal().state
    alike = [
        (each, state.file[player][_slot(each)].arrival)
        for each in filed
        if each.attempt.deed == attempt.deed
    ]
    if any(arrival > decision.request.arrival for _, arrival in alike):
        raise Refusal("game.superseded")
    older = [each for each, arrival in alike if arrival < decision.request.arrival]
    replaced = [each for each in older if _is_repeat(known, player, each.attempt, attempt)]
    while True:
        kept = [each for each in filed if each not in replaced]
        try:
            rule = _rehearse(decision, player, [each.attempt for each in kept], attempt)
            break
        except Refusal as refusal:
            spare = [each for each in older if each not in replaced]
            if refusal.note.code != "working.limit_reached" or not spare:
                raise
            replaced.append(spare[0])
    if len(kept) >= MOST_FILED:
        raise Refusal("working.too_many_filed", most=MOST_FILED)
    decision.record(*(Filed(player, _slot(each), None) for each in replaced))
    item = FiledAttempt(attempt, filed[-1].place + 1 if filed else 0)
    file(decision, player, _slot(item), item)
    texts = [each.attempt.text for each in replaced]
    decision.say(note("working.filed", text=attempt.text, rule=rule, replaces=texts))


def _is_repeat(state: Dipnomicy, player: str, one: Attempt, other: Attempt) -> bool:
    """Whether both have the same actor and target, however those were spelt."""
    try:
        meant = [deeds.entitlements(state, player, each, by_intent=False) for each in (one, other)]
    except Refusal:
        return False
    return meant[0][0][1:] == meant[1][0][1:]


def _rehearse(
    decision: Decision[Dipnomicy], player: str, earlier: list[Attempt], attempt: Attempt
) -> str | None:
    """Tried now, after the player's other actions, so that a mistake can be mended in time."""
    trial = decision.rehearsal()
    for each in earlier:
        try:
            deeds.carry_out(trial, player, each, rehearsal=True)
        except Refusal:
            continue
    return deeds.carry_out(trial, player, attempt, rehearsal=True)


def cancel_actions(decision: Decision[Dipnomicy], action: deeds.CancelActions) -> None:
    player = submitter(decision)
    filed = _on_file(decision.state, player)
    for each in filed:
        file(decision, player, _slot(each), None)
    decision.say(note("working.actions_cancelled", texts=[each.attempt.text for each in filed]))


def carry_out_filed(decision: Decision[Dipnomicy]) -> None:
    """By country, so that arrival plays no part, and each player's in the order written."""
    state = decision.state
    for player in sorted(state.players(), key=state.countries):
        for filed in _on_file(state, player):
            try:
                if not decision.state.over:
                    deeds.carry_out(decision, player, filed.attempt)
            except Refusal as refusal:
                failed = note("working.filed_action_failed", text=filed.attempt.text)
                tell_privately(decision, player, failed, [refusal.note])
