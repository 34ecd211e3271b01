"""The actions that rules define, as part of a secret submission.

Players often send a whole submission again, so an action replaces the same one from an earlier
letter. It also replaces those of its wording that would leave it no room under a limit.
"""

from contextlib import suppress
from dataclasses import replace

from bot.game.actions import WrittenOrder
from bot.game.actions.working import Attempt, CancelActions, Perform
from bot.game.board.orders import interpret, notation
from bot.game.board.pieces import territory_of
from bot.game.decision import Decision
from bot.game.dipnomicy.fog import unseen_by
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.dipnomicy.submitting.submissions import submitter
from bot.game.evaluator.program import program_of
from bot.game.execution import deeds
from bot.game.notes import Note, Refusal, note
from bot.game.records import FiledOrder
from bot.game.shared.filing import Filed, file
from bot.game.working import tree
from bot.game.working.records import FiledAttempt
from bot.game.working.stages import stage_of, stages_in

MOST_FILED = 20


def _slot(filed: FiledAttempt) -> str:
    # Like an order, it is gone once its phase has been resolved.
    return f"order action {filed.place}"


def on_file(state: Dipnomicy, player: str) -> list[FiledAttempt]:
    return sorted(state.filed(player, FiledAttempt), key=lambda filed: filed.place)


def sentences_for(state: Dipnomicy, attempt: Attempt) -> list[tree.Permission]:
    """Those with its wording that are not dormant."""
    linked = program_of(state).actions.get(attempt.deed, ())
    return [each.provision for each in linked if not each.checked.fault]


def file_action(decision: Decision[Dipnomicy], action: Perform) -> None:
    player, state, attempt = submitter(decision), decision.state, action.attempt
    sentences = sentences_for(state, attempt)
    staged = attempt.unit or any(stages_in(each.effects) for each in sentences)
    if staged and state.phase != "movement":
        raise Refusal("inventions.movement_only", text=attempt.text)
    if attempt.unit:
        _file_order(decision, player, attempt)
        return
    filed, known = on_file(state, player), decision.rehearsal().state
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
    early = all(stage_of(each) == "before" for each in sentences)
    code = "inventions.filed_before" if early else "working.filed"
    decision.say(note(code, text=attempt.text, rule=rule, replaces=texts))


def _file_order(decision: Decision[Dipnomicy], player: str, attempt: Attempt) -> None:
    """It is the unit's one order, so it replaces any other and any other replaces it."""
    if attempt.times != 1:
        raise Refusal("inventions.one_order")
    state = decision.rehearsal().state
    situation = state.board, state.position, state.mechanics, state.phase
    hold = interpret(*situation, state.countries(player), WrittenOrder("hold", attempt.unit))
    attempt = replace(attempt, unit=territory_of(hold.at))
    others = [filed.attempt for filed in state.filed(player, FiledOrder) if filed.attempt]
    rule = _rehearse(decision, player, [a for a in others if a.unit != attempt.unit], attempt)
    order = replace(hold, called=attempt.text)
    file(decision, player, f"order {attempt.unit}", FiledOrder(order, attempt=attempt))
    decision.say(note("inventions.ordered", order=notation(order), rule=rule))


def _is_repeat(state: Dipnomicy, player: str, one: Attempt, other: Attempt) -> bool:
    """Whether both have the same actor and target, however those were spelt."""
    unseen = unseen_by(state, state.countries(player))
    try:
        meant = [
            deeds.entitlements(state, player, each, by_intent=False, unseen=unseen)
            for each in (one, other)
        ]
    except Refusal:
        return False
    return meant[0][0][1:3] == meant[1][0][1:3]


def _rehearse(
    decision: Decision[Dipnomicy], player: str, earlier: list[Attempt], attempt: Attempt
) -> str | None:
    """Tried now, after the player's other actions, so that a mistake can be mended in time."""
    trial = decision.rehearsal()
    unseen = unseen_by(trial.state, trial.state.countries(player))
    for each in earlier:
        with suppress(Refusal):
            _try(trial, player, each, unseen)
    rule, doubts = _try(trial, player, attempt, unseen)
    decision.say(*doubts)
    return rule


def _try(
    trial: Decision[Dipnomicy], player: str, attempt: Attempt, unseen: frozenset[str]
) -> tuple[str | None, list[Note]]:
    """Its rule, and a warning if only something that is out of sight could allow it."""
    try:
        return deeds.carry_out(trial, player, attempt, rehearsal=True), []
    except Refusal as refusal:
        why, board = refusal.note, trial.state.board
        if why.code == "working.no_unit_there" and why.facts["place"] in map(board.name_of, unseen):
            raise Refusal("fog.target_unseen", place=why.facts["place"]) from None
        if not unseen or why.code not in ("working.condition_unmet", "working.wrong_target"):
            raise
    rule = deeds.carry_out(trial, player, attempt, rehearsal=True, unseen=unseen)
    return rule, [note("fog.may_fail", rule=rule)]


def cancel_actions(decision: Decision[Dipnomicy], action: CancelActions) -> None:
    player = submitter(decision)
    filed = on_file(decision.state, player)
    for each in filed:
        file(decision, player, _slot(each), None)
    decision.say(note("working.actions_cancelled", texts=[each.attempt.text for each in filed]))
