"""One moment of the game: the sentences that it sets off, and whatever those set off in turn.

Sentences run by rule number, then by position. It always ends: a sentence that would pass a limit
does nothing, and the referee gets a task.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from bot.game.decision import Decision
from bot.game.evaluator import holders, standing
from bot.game.evaluator.evaluation import Bindings, Evaluator, Overrun, acting
from bot.game.evaluator.holders import Holder, as_sort
from bot.game.evaluator.program import Linked, program_of
from bot.game.execution.effects import Performance
from bot.game.execution.events import UnitsHandedOver, WinningNoted
from bot.game.execution.posts import fill_posts, remove_players
from bot.game.execution.publishing import changed_states, publish
from bot.game.names import same_name
from bot.game.notes import Note, note
from bot.game.records import Proposal
from bot.game.shared.attributes import declare_win
from bot.game.shared.tasks import open_task
from bot.game.working import tree
from bot.game.working.nouns import covers

STEPS_FOR_A_MOMENT = 2_000_000
LONGEST_CHAIN = 10
# What it costs to run a sentence at all, whatever it does.
_STEPS_TO_START = 100


@dataclass(frozen=True)
class Boundary:
    """The start or the end of the period with this number."""

    edge: str
    period: tree.Period
    number: int


@dataclass(frozen=True)
class Incident:
    """Something that has happened. `detail` is the new state, or the Post."""

    what: tree.Occurrence
    bound: Bindings
    detail: str = ""
    deed: tree.Deed | None = None


Occasion = Boundary | Incident


def player_incident(what: tree.Occurrence, player: str, detail: str = "") -> Incident:
    return Incident(what, acting(Holder("player", player)), detail)


class Moment:
    """It runs under the rules in force when it was made, whatever is enacted meanwhile."""

    def __init__(self, decision: Decision[Any]) -> None:
        self.decision, self.program = decision, program_of(decision.state)
        self.spent = 0
        self._leaving: list[str] = []

    def count(self, decided: Iterable[Proposal], *ending: Boundary) -> None:
        """The events of a count, with those of the periods that end with it."""
        state = self.decision.state
        players = set(state.players())
        occasions: list[Occasion] = [Incident("count", Bindings()), *ending]
        for proposal in decided:
            name = state.authors.get(proposal.number)
            author = Holder("player", name) if name and name in players else None
            what: tree.Occurrence = "adopted" if proposal.status == "adopted" else "rejected"
            occasions.append(Incident(what, Bindings(author=author, proposal=proposal)))
        for linked, overrun in standing.overruns(state, self.program):
            self._give_up(linked, overrun)
        self.happen(*occasions)

    def happen(self, *occasions: Occasion) -> None:
        """Wins are checked once the chain has ended, and may start another."""
        waiting = list(occasions)
        for link in range(LONGEST_CHAIN + 1):
            if waiting and not self.decision.state.over:
                waiting = self._set_off(waiting, last=link == LONGEST_CHAIN)
            if not waiting:
                self._remove_leavers()
                waiting = self._check_wins()
            if not waiting:
                return
        self._remove_leavers()
        self._check_wins()

    def _remove_leavers(self) -> None:
        """Last, since their holdings go with them and other sentences may still want those."""
        leaving, self._leaving = self._leaving, []
        remove_players(self.decision, leaving)

    def _set_off(self, occasions: Sequence[Occasion], *, last: bool) -> list[Occasion]:
        boundaries = [each for each in occasions if isinstance(each, Boundary)]
        incidents: dict[str, list[Incident]] = {}
        for each in occasions:
            if isinstance(each, Incident):
                incidents.setdefault(each.what, []).append(each)
        following: list[Occasion] = []
        for linked in self.program.live(tree.Trigger):
            when = linked.provision.when
            if self.decision.state.over:
                break
            if isinstance(when, tree.Happening):
                following += self._run(linked, incidents.get(when.what, []), last=last)
            elif any(_is_due(when, boundary) for boundary in boundaries):
                following += self._run(linked, [None], last=last)
        return following

    def _run(
        self, linked: Linked[tree.Trigger], incidents: Sequence[Incident | None], *, last: bool
    ) -> list[Occasion]:
        """Once for each incident that it speaks of, or once for its time."""
        if not incidents:
            return []
        performance = Performance(self.decision, self.program, linked)
        when, ran = linked.provision.when, False
        try:
            if self.spent > STEPS_FOR_A_MOMENT and linked.rule:
                raise Overrun("moment", STEPS_FOR_A_MOMENT)
            for incident in incidents:
                bound = _bindings(performance.evaluator, when, incident)
                if bound and last:
                    raise Overrun("chain", LONGEST_CHAIN)
                if bound:
                    performance.run(linked.provision.effects, bound)
                    ran = True
        except Overrun as overrun:
            self._give_up(linked, overrun)
            ran = False
        self.spent += performance.budget.spent + _STEPS_TO_START
        heading = note("working.happened", rule=linked.rule, sentence=linked.text)
        return self.keep(performance, heading) if ran else []

    def keep(self, done: Performance, heading: Note, *parties: Holder | None) -> list[Occasion]:
        """Record and report a performance. Returns what it has made happen.

        `parties` are the actor and target, where it is an action.
        """
        decision, before = self.decision, self.decision.state
        changed = changed_states(before, done)
        incidents = [Incident("becomes", acting(holder), new) for holder, new in changed]
        decision.record(*done.scratch.events, *done.changes(before), *done.for_the_moves())
        decision.say(*done.scratch.notes)
        if destroyed := [each.unit for each in done.destroyed if each.unit]:
            decision.rules.destroy_units(decision, destroyed)
        if given := {each.unit.at: power for each, power in done.handed_over.items() if each.unit}:
            decision.record(UnitsHandedOver(given))
        done.post_notes = fill_posts(decision, done.post_holders)
        publish(decision, before, done, heading, parties)
        leaving = [name for name in dict.fromkeys(done.leaving) if name not in self._leaving]
        self._leaving += leaving
        incidents += [player_incident("forfeits", name) for name in leaving]
        return [*incidents, *self._declare(done.linked, done.winners)]

    def _declare(self, linked: Linked[Any], players: Iterable[str]) -> list[Occasion]:
        winners = [p for p in dict.fromkeys(players) if standing.may_win(self.decision.state, p)]
        if not winners or self.decision.state.over:
            return []
        why = note("working.won_by_rule", rule=linked.rule, sentence=linked.text)
        declare_win(self.decision, winners, why)
        over = self.decision.state.over
        self.decision.announce(note("working.won", winners=winners, over=over), details=[why])
        return [player_incident("wins", winner) for winner in winners]

    def _check_wins(self) -> list[Occasion]:
        """Where play goes on, a player wins again only after ceasing to meet the conditions."""
        state = self.decision.state
        if state.over or not all(state.calendar().values()):
            return []
        program, winning = program_of(state), list(state.working.winning)
        meeting: list[str] = []
        incidents: list[Occasion] = []
        for linked in program.live(tree.Victory):
            try:
                found = Evaluator(state, program.vocabulary).parties(
                    linked.provision.who, Bindings()
                )
            except Overrun as overrun:
                self._give_up(linked, overrun)
                continue
            players = [player.name for each in found for player in as_sort(state, each, "player")]
            players = [player for player in players if standing.may_win(state, player)]
            incidents += self._declare(linked, [p for p in players if p not in winning + meeting])
            meeting += players
        if set(meeting) != set(winning):
            self.decision.record(WinningNoted(tuple(dict.fromkeys(meeting))))
        return incidents

    def _give_up(self, linked: Linked[Any], overrun: Overrun) -> None:
        """One task stands for every sentence that a whole moment had no time for."""
        whole = overrun.limit == "moment"
        rule, sentence = (None, "") if whole else (linked.rule, linked.text)
        what = note(
            "working.overrun", rule=rule, sentence=sentence, limit=overrun.limit, most=overrun.most
        )
        if all(task.what != what for task in self.decision.state.tasks.values()):
            open_task(self.decision, what)


def _is_due(timing: tree.Timing, boundary: Boundary) -> bool:
    return (
        (timing.edge, timing.period) == (boundary.edge, boundary.period)
        and boundary.number % timing.every == timing.remainder
        and timing.only in (None, boundary.number)
    )


def _bindings(
    evaluator: Evaluator, when: tree.Timing | tree.Happening, incident: Incident | None
) -> Bindings | None:
    """None if the sentence does not speak of this incident."""
    if incident is None or isinstance(when, tree.Timing):
        return Bindings()
    evaluator.budget.spend()
    bound = incident.bound
    if when.detail and not same_name(when.detail, [incident.detail]):
        return None
    if when.deed and not (incident.deed and covers(when.deed, incident.deed)):
        return None
    aim = when.deed and when.deed.target
    if aim and not (bound.target and evaluator.as_member(aim, bound.target, bound)):
        return None
    if when.who is None or bound.actor is None:
        return bound
    members = evaluator.as_member(when.who, bound.actor, bound)
    if not members or not holders.stands_for(members[0].sort, bound.actor.sort):
        return None
    return acting(members[0], bound.target, bound.number)
