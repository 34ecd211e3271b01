"""Calls for judgment, and their answers."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

from bot.game.actions import CallJudgment, Judge
from bot.game.decision import Decision
from bot.game.names import same_name
from bot.game.nomic.state import Judgment, Nomic
from bot.game.notes import Refusal, note
from bot.game.records import Draw
from bot.game.rulebook.numbering import by_former_number
from bot.game.rulebook.rules import RULE_NUMBER
from bot.game.shared.draws import dealt, standing_draw
from bot.game.state import Event, Game, without

_CITATION = re.compile(rf"\b(?:rules?\s*|r)((?:{RULE_NUMBER}(?:/\d+)?(?:,|\s|and|or)*)+)", re.I)


@dataclass(frozen=True)
class JudgmentRecorded(Event, stored_as="JudgmentRecorded"):
    public = True
    judgment: Judgment

    def apply(self, state: Nomic) -> Game:
        judgments = state.judgments | {self.judgment.number: self.judgment}
        called = max(state.judgments_called, self.judgment.number)
        return replace(state, judgments=judgments, judgments_called=called)

    def undo(self, before: Nomic, current: Nomic) -> Iterable[Event]:
        earlier = before.judgments.get(self.judgment.number)
        if current.era != before.era:
            raise Refusal("game.too_late_to_void")
        return [JudgmentRecorded(earlier) if earlier else JudgmentStruck(self.judgment.number)]


@dataclass(frozen=True)
class JudgmentStruck(Event, stored_as="JudgmentStruck"):
    public = True
    number: int

    def apply(self, state: Nomic) -> Game:
        return replace(state, judgments=without(state.judgments, self.number))


def _cited(state: Nomic, text: str) -> tuple[str, ...]:
    named = [
        n for run in _CITATION.findall(text) for n in re.findall(rf"(?<![/\d]){RULE_NUMBER}", run)
    ]
    rules = by_former_number(state.law.rulebook.rules.values()) | state.law.rulebook.rules
    return tuple(dict.fromkeys(rules[n.upper()].number for n in named if n.upper() in rules))


def draw_judge(
    decision: Decision[Nomic], number: int, barred: Collection[str]
) -> tuple[str | None, Draw | None]:
    eligible = sorted(player for player in decision.state.players() if player not in barred)
    if not eligible:
        return None, None
    made = standing_draw(decision, f"judgment {number}: {', '.join(eligible)}", [len(eligible)])
    return dealt(eligible, made)[0], made


def call(decision: Decision[Nomic], action: CallJudgment) -> None:
    state, caller = decision.state, decision.player()
    number = state.judgments_called + 1
    post = same_name(str(state.setting("judge_post")), state.posts)
    judge, made = state.posts[post].holder if post else None, None
    if judge in (None, caller):
        judge, made = draw_judge(decision, number, [caller])
    rules = _cited(state, action.statement)
    judgment = Judgment(number, action.statement, caller, judge, state.clock.ndate, rules, made)
    decision.record(JudgmentRecorded(judgment))
    called = note(
        "nomic.judgment_called",
        number=number,
        by=caller,
        judge=judge,
        statement=action.statement,
    )
    decision.announce(called, draw=made)


def judge(decision: Decision[Nomic], action: Judge) -> None:
    """The Administrator may answer any call, so that none waits for ever on an absent judge."""
    state, request = decision.state, decision.request
    person = state.person_at(request.address)
    name = person.name if person else None
    waiting = [j for j in state.judgments.values() if j.answer is None]
    mine = [j for j in waiting if request.referee or (name is not None and j.judge == name)]
    meant = [j for j in mine if action.number in (None, j.number)]
    if len(meant) != 1:
        raise Refusal("nomic.not_judge", number=action.number, numbers=[j.number for j in mine])
    (called,) = meant
    by = name if called.judge == name else None
    rules = _cited(state, f"{called.statement}\n{action.reasons}")
    answered = replace(called, judge=by, answer=action.answer, reasons=action.reasons, rules=rules)
    decision.record(JudgmentRecorded(replace(answered, answered_in=state.clock.nweek)))
    decision.announce(
        note(
            "nomic.judged",
            number=called.number,
            judge=by,
            statement=called.statement,
            answer=action.answer,
            reasons=action.reasons,
        )
    )
