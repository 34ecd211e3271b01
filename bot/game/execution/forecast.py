"""`Try`: how a text would be read, and what the next period would do under it. Nothing is kept."""

from collections.abc import Sequence
from dataclasses import MISSING, dataclass, fields, replace
from typing import Any

from bot.game.actions import Change, TryText
from bot.game.decision import Decision
from bot.game.execution.moments import Boundary, Moment
from bot.game.notes import Note, Refusal, note
from bot.game.records import Amendment, Notice
from bot.game.rulebook.changes import Create, Freeform, RuleChange
from bot.game.rulebook.rules import Origin
from bot.game.shared.drafts.drafting import complete
from bot.game.shared.enacting.enactment import enact
from bot.game.shared.enacting.marks import SentenceMarks
from bot.game.state import Game
from bot.game.working.tree import Period


@dataclass(frozen=True)
class Forecast:
    """`amendments` are given only where the text was instructions. `period` names the one tried."""

    marks: list[Note]
    amendments: tuple[Amendment, ...]
    period: tuple[str, int]
    notices: tuple[Notice, ...]
    tasks: list[Note]
    has_secrets: bool


def forecast(decision: Decision[Any], action: TryText) -> Forecast:
    """Raises why the text would not apply."""
    if not decision.state.law.works:
        raise Refusal("game.switched_off", setting="working_rules")
    trial = decision.rehearsal()
    if not decision.request.referee:
        trial.state = decision.rules.disguised(trial.state)
    before = trial.state = without_secrets(trial.state)
    changes = _instructions(decision, action)
    unread = [each.text for each in changes if isinstance(each, Freeform)]
    readable = [each for each in changes if not isinstance(each, Freeform)]
    done = enact(trial, complete(trial, readable or [Create(action.text)], None)[0], Origin())
    enacted = trial.state
    marks = SentenceMarks(before, enacted, done.amendments, decision.request).for_author(
        done.remarks
    )
    period = _play_a_period(trial)
    return Forecast(
        [*marks, *(note("authors.try_not_read", text=text) for text in unread)],
        done.amendments if changes else (),
        period,
        trial.state.notices[len(enacted.notices) :],
        [task.what for n, task in trial.state.tasks.items() if n not in enacted.tasks],
        bool(before.law.glossary.secret or enacted.law.glossary.secret),
    )


def _instructions(decision: Decision[Any], action: TryText) -> Sequence[Change]:
    """None, if the text is a rule's own words. "Each player gains 5 coins" could be either."""
    if any(isinstance(each, RuleChange) for each in action.changes):
        return action.changes
    is_prose = any(isinstance(each, Freeform) for each in action.changes)
    return () if is_prose or decision.request.compiler([action.text])[0] else action.changes


def without_secrets(state: Game) -> Game:
    """Any sentence can be tried, so whatever it could read must be what everyone knows.

    The fields that a repr leaves out are the secret ones. The draws' secret goes with them, so
    that no trial foretells a roll.
    """
    glossary = state.law.glossary
    blank: dict[str, Any] = {
        each.name: each.default if each.default_factory is MISSING else each.default_factory()
        for each in fields(state)
        if not each.repr
    }
    # Holdings outlive their rule, and may have been secret under it.
    known = glossary.numbers.keys() - glossary.secret
    drawn = {} if glossary.secret & glossary.deck.keys() else state.working.drawn
    working = replace(
        state.working,
        drawn={card: count for card, count in drawn.items() if card in glossary.deck},
        uses={},
        voted=(),
    )
    balances = {name: held for name, held in state.balances.items() if name in known}
    blank["secret"] = "a trial"
    return replace(state, **blank, balances=balances, working=working)


def _play_a_period(trial: Decision[Any]) -> tuple[str, int]:
    """The next nweek or turn, from start to end, with nobody acting or voting."""
    state, moment = trial.state, Moment(trial)
    calendar = state.calendar()
    period: Period = "nweek" if "nweek" in calendar else "turn"
    start = Boundary("start", period, calendar[period] + 1)
    ndays = range(1, state.number("nweek_length") + 1) if "nday" in calendar else ()
    moment.happen(start, *(Boundary("start", "nday", nday) for nday in ndays[:1]))
    for nday in ndays[:-1]:
        moment.happen(Boundary("end", "nday", nday))
        moment.happen(Boundary("start", "nday", nday + 1))
    last = (Boundary("end", "nday", nday) for nday in ndays[-1:])
    moment.count((), *last, replace(start, edge="end"))
    return period, start.number
