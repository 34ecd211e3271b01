"""Giving a call for judgment to another judge: by appeal, by recusal, or on the referee's word."""

from dataclasses import replace

from bot.game.actions.people import Appeal, Reassign, Recuse
from bot.game.decision import Decision
from bot.game.nomic.judgments import JudgmentRecorded, draw_judge
from bot.game.nomic.state import Judgment, Nomic, Ruling
from bot.game.notes import Refusal, note
from bot.game.records import Draw
from bot.game.shared.players.people import find_player


def appeal(decision: Decision[Nomic], action: Appeal) -> None:
    state, player = decision.state, decision.player()
    state.require("appeals")
    if action.number is None:
        may = [each for each in state.judgments.values() if _bar_to_appeal(state, each) is None]
        if len(may) != 1:
            raise Refusal("appeals.which", numbers=[each.number for each in may])
    called = may[0] if action.number is None else _numbered(state, action.number)
    if bar := _bar_to_appeal(state, called):
        raise Refusal("appeals.barred", number=called.number, why=bar)
    assert called.answer is not None
    first = Ruling(called.judge, called.answer, called.reasons, player, action.grounds)
    reopened = replace(called, answer=None, reasons="", answered_in=None, appealed=first)
    judge, made = _hand_on(decision, reopened)
    told = note(
        "appeals.appealed",
        number=called.number,
        by=player,
        answer=called.answer,
        grounds=action.grounds,
        judge=judge,
        statement=called.statement,
    )
    decision.announce(told, draw=made)


def _bar_to_appeal(state: Nomic, called: Judgment) -> str | None:
    if called.appealed:
        return "appealed"
    if called.answer is None:
        return "unanswered"
    answered_in = called.answered_in or int(called.ndate.partition(".")[0])
    return "late" if state.clock.nweek > answered_in + 1 else None


def recuse(decision: Decision[Nomic], action: Recuse) -> None:
    state, player = decision.state, decision.player()
    state.require("recusals")
    mine = [j for j in state.judgments.values() if j.answer is None and j.judge == player]
    meant = [each for each in mine if action.number in (None, each.number)]
    if len(meant) != 1:
        numbers = [each.number for each in mine]
        raise Refusal("appeals.not_yours", number=action.number, numbers=numbers)
    (called,) = meant
    judge, made = _hand_on(decision, called)
    told = note(
        "appeals.recused", number=called.number, by=player, judge=judge, statement=called.statement
    )
    decision.announce(told, draw=made)


def reassign(decision: Decision[Nomic], action: Reassign) -> None:
    called = _numbered(decision.state, action.number)
    if called.answer is not None:
        raise Refusal("appeals.answered", number=called.number)
    chosen = find_player(action.judge, decision.state.players()) if action.judge else None
    if chosen and chosen in (called.caller, called.judge):
        raise Refusal("appeals.unfit", name=chosen, is_caller=chosen == called.caller)
    judge, made = _hand_on(decision, called, chosen)
    told = note("appeals.reassigned", number=called.number, judge=judge, statement=called.statement)
    decision.announce(told, draw=made)


def _numbered(state: Nomic, number: int) -> Judgment:
    if number not in state.judgments:
        raise Refusal("appeals.unknown", number=number)
    return state.judgments[number]


def _hand_on(
    decision: Decision[Nomic], called: Judgment, chosen: str | None = None
) -> tuple[str | None, Draw | None]:
    """Nobody who has had a part in the call is drawn. With nobody left, it is the referee's."""
    former = (*called.former_judges, *filter(None, [called.judge]))
    barred = {called.caller, *former, *([called.appealed.appellant] if called.appealed else [])}
    judge, made = (chosen, None) if chosen else draw_judge(decision, called.number, barred)
    decision.record(JudgmentRecorded(replace(called, judge=judge, draw=made, former_judges=former)))
    return judge, made
