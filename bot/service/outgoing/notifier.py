"""Which mail each event calls for."""

from bot.game.decision import Announced, Request
from bot.game.dipnomicy import turns
from bot.game.dipnomicy.roster import CountriesAssigned
from bot.game.dipnomicy.schedule import PhaseOpened, Reminded
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.dipnomicy.submissions import on_call, submission_of
from bot.game.games import new_decision
from bot.game.nomic.clock import NweekOpened, VotingClosed, VotingOpened
from bot.game.public import DipnomicyView, public_view
from bot.game.records import Notice, Task
from bot.game.referee.mail_events import KeyRenewed
from bot.game.shared.filing import Filed
from bot.game.shared.people import Joined, PersonUpdated
from bot.game.shared.tasks import TaskOpened
from bot.game.state import Event, Game
from bot.reports.messages import Message
from bot.service import credentials
from bot.service.credentials import Party
from bot.service.outgoing.mailer import Mailer


class Notifier:
    def __init__(self, mailer: Mailer) -> None:
        self.mailer = mailer
        self.notices: list[Notice] = []
        self.tasks: list[Task] = []
        self.refiled: set[str] = set()

    @property
    def state(self) -> Game:
        return self.mailer.game.state

    def follow(self, before: Game, events: list[Event], request: Request) -> None:
        """The events have been applied to `before`, which still holds the secrets they reveal."""
        kinds = {type(event) for event in events}
        if request.referee and Announced in kinds and PhaseOpened not in kinds:
            self.refiled.update(_spoilt(before, self.state))
        for event in events:
            match event:
                case Filed() if request.referee:
                    self.refiled.add(event.player)
                case Announced() if event.notice.urgent and PhaseOpened not in kinds:
                    self.notices.append(event.notice)
                case TaskOpened():
                    self.tasks.append(event.task)
                case Joined() if isinstance(before, Dipnomicy):
                    self.send_key(self._party(event.person.name), renewed=False)
                case KeyRenewed():
                    self._send_new_key(event.holder)
                case PersonUpdated():
                    self._tell_new_address(before, event)
                case NweekOpened():
                    self.mailer.post("nweek", public_view(self.state))
                case VotingOpened():
                    self.mailer.post("ballot", public_view(self.state))
                case VotingClosed():
                    self._post_results(event)
                case turns.PhaseResolved():
                    self._post_report(before, event)
                case turns.ReviewBegun():
                    self._ask_for_review(request)
                case PhaseOpened():
                    self._open_phase(events if turns.PhaseResolved not in kinds else None)
                case CountriesAssigned() if event.player and PhaseOpened not in kinds:
                    self._prompt([event.player])
                case Reminded():
                    self._remind()

    def finish(self) -> None:
        state = self.state
        if self.notices:
            self.mailer.post("notices", public_view(state), notices=self.notices)
        if tasks := [task for task in self.tasks if task.number in state.tasks]:
            self.mailer.tell_referee("tasks", tasks=tasks, waiting=len(state.tasks))
        if isinstance(state, Dipnomicy):
            for name in sorted(self.refiled.intersection(state.players())):
                self.mailer.tell(self._party(name), "refiled", file=submission_of(state, name))

    def send_key(self, party: Party, *, renewed: bool) -> None:
        key = credentials.key_of(self.state, party)
        self.mailer.tell(party, "key", key=key, renewed=renewed, referee=party.referee)

    def _party(self, name: str) -> Party:
        return credentials.party_of(self.mailer.game.config, self.state, self.state.people[name])

    def _send_new_key(self, holder: str) -> None:
        for party in credentials.parties(self.mailer.game.config, self.state):
            if party.holder == holder:
                self.send_key(party, renewed=True)

    def _tell_new_address(self, before: Game, event: PersonUpdated) -> None:
        """The receipt goes to the old address, so a typing mistake is seen there."""
        person = event.person
        if person.addresses[0] != before.people[person.name].addresses[0]:
            self.mailer.tell(self._party(person.name), "new_address", address=person.addresses[0])

    def _post_results(self, event: VotingClosed) -> None:
        view = public_view(self.state)
        self.mailer.post("results", view, results=event.results)
        if any(view.proposals[number].amendments for number in event.results.proposals):
            self.mailer.post("rule_changes", view, results=event.results)

    def _post_report(self, before: Game, event: turns.PhaseResolved) -> None:
        assert isinstance(before, Dipnomicy)
        if not before.in_review:
            self._send_sheet(before)
        self.mailer.post("move_report", public_view(self.state), report=event.report)

    def _send_sheet(self, state: Dipnomicy) -> None:
        files = [submission_of(state, player) for player in state.players()]
        holds = list(state.holds.values())
        self.mailer.tell_referee(
            "sheet", turn=state.turn, phase=state.phase, files=files, holds=holds
        )

    def _ask_for_review(self, request: Request) -> None:
        state = self.state
        assert isinstance(state, Dipnomicy)
        self._send_sheet(state)
        self.mailer.tell_referee(
            "review", turn=state.turn, draft=preview(self.mailer, state, request).body
        )

    def _open_phase(self, unreported: list[Event] | None) -> None:
        """At the start or after a rollback, no report announces the phase, so this does."""
        state = self.state
        assert isinstance(state, Dipnomicy)
        if unreported is not None:
            notices = [event.notice for event in unreported if isinstance(event, Announced)]
            self.mailer.post("turn_opens", public_view(state), notices=notices)
        self._prompt(on_call(state))

    def _prompt(self, players: list[str], *, reminder: bool = False) -> None:
        state = self.state
        assert isinstance(state, Dipnomicy)
        view = public_view(state)
        for name in players:
            file = submission_of(state, name)
            self.mailer.tell(
                self._party(name), "prompt", "prompt", view=view, file=file, reminder=reminder
            )

    def _remind(self) -> None:
        state = self.state
        assert isinstance(state, Dipnomicy) and state.deadline
        # After downtime the deadline may have passed already.
        if self.mailer.now < state.deadline:
            owing = [name for name in on_call(state) if not submission_of(state, name).is_complete]
            self._prompt(owing, reminder=True)


def _spoilt(before: Game, after: Game) -> list[str]:
    """The players who had a legal order on file that a decree has made illegal."""
    if not isinstance(before, Dipnomicy) or not isinstance(after, Dipnomicy) or after.over:
        return []
    return [
        name
        for name in after.players()
        if name in before.file
        and any(
            why and (filed, None) in submission_of(before, name).orders
            for filed, why in submission_of(after, name).orders
        )
    ]


def preview(mailer: Mailer, state: Dipnomicy, request: Request) -> Message:
    """The report as it would be if the phase were resolved now. Nothing is recorded."""
    decision = new_decision(state, request)
    turns.resolve(decision)
    view = public_view(decision.state)
    assert isinstance(view, DipnomicyView)
    return mailer.write("move_report", view=view, report=view.reports[-1])
