"""Which mail each event calls for. Each kind of game adds its own reports and prompts."""

from abc import ABC, abstractmethod
from typing import Generic, cast

from bot.game.decision import Announced, G, Request
from bot.game.games import public_view
from bot.game.records import Agency, Notice, Task
from bot.game.referee.deputies import DeputyAppointed, DeputyLeft
from bot.game.referee.in_private import RefereeWrote
from bot.game.referee.mail_events import KeyRenewed
from bot.game.referee.roster import Enrolled
from bot.game.shared.players.agents import AgencyBegun, AgencyEnded
from bot.game.shared.players.people import PersonUpdated
from bot.game.shared.players.telling import ToldPrivately
from bot.game.shared.tasks import TaskOpened
from bot.game.state import Event, Game
from bot.service import credentials
from bot.service.credentials import Party
from bot.service.outgoing.mailer import Mailer


class Notifier(ABC, Generic[G]):
    def __init__(self, mailer: Mailer) -> None:
        self.mailer = mailer
        self._notices: list[Notice] = []
        self._tasks: list[Task] = []
        self._private: dict[str, list[ToldPrivately]] = {}

    @property
    def state(self) -> G:
        return cast(G, self.mailer.game.state)

    def follow(self, before: G, events: list[Event], request: Request) -> None:
        """The events have been applied to `before`, which still holds the secrets they reveal."""
        reported = self.reports_notices(events)
        for event in events:
            match event:
                case Announced() if event.notice.urgent and not reported:
                    self._notices.append(event.notice)
                case TaskOpened():
                    self._tasks.append(event.task)
                case ToldPrivately():
                    self._private.setdefault(event.player, []).append(event)
                case RefereeWrote(player, text):
                    text, title = credentials.without_secrets(text), before.referee_title
                    self.mailer.tell(self.party(player), "from_referee", text=text, title=title)
                case KeyRenewed():
                    self._send_new_key(event.holder)
                case PersonUpdated():
                    self._tell_new_address(before, event)
                case DeputyAppointed(deputy) | DeputyLeft(deputy):
                    self._tell_deputy(deputy.address, begun=isinstance(event, DeputyAppointed))
                case AgencyBegun(agency) | AgencyEnded(agency):
                    self._tell_agent(agency, begun=isinstance(event, AgencyBegun))
                    self.on_event(before, event, events, request)
                case Enrolled(person):
                    self.mailer.tell(self.party(person.name), "enrolled", waiting=person.waiting)
                    self.on_event(before, event, events, request)
                case _:
                    self.on_event(before, event, events, request)

    @abstractmethod
    def on_event(self, before: G, event: Event, events: list[Event], request: Request) -> None:
        """Send what this kind of game has to say of one of the events."""

    def reports_notices(self, events: list[Event]) -> bool:
        """Whether these events call for a post that has their notices in it."""
        return False

    def finish(self) -> None:
        """Send what has been gathered, in one message of each sort."""
        state = self.state
        if self._notices:
            self.mailer.post("notices", public_view(state), notices=self._notices)
        for name, told in self._private.items():
            if name in state.people:
                self.mailer.tell(self.party(name), "private", told=told)
        if tasks := [task for task in self._tasks if task.number in state.tasks]:
            self.mailer.tell_referee("tasks", tasks=tasks, waiting=len(state.tasks))

    def send_key(self, party: Party, *, renewed: bool) -> None:
        key = credentials.key_of(self.state, party)
        self.mailer.tell(party, "key", key=key, renewed=renewed, referee=party.referee)

    def party(self, name: str) -> Party:
        return credentials.party_of(self.mailer.game.config, self.state, self.state.people[name])

    def agents(self, name: str) -> list[Party]:
        return credentials.agents_of(self.mailer.game.config, self.state, name)

    def _tell_deputy(self, address: str, *, begun: bool) -> None:
        party = self.mailer.game.party_at(address)
        self.mailer.tell(party, "deputy", begun=begun)
        if begun:
            self.send_key(party, renewed=False)

    def _tell_agent(self, agency: Agency, *, begun: bool) -> None:
        if not (agency.address or agency.agent in self.state.people):
            return
        address = credentials.address_of(self.state, agency)
        party = self.mailer.game.party_at(address)
        is_player = not agency.address
        self.mailer.tell(party, "agent", player=agency.player, begun=begun, is_player=is_player)
        if begun and not is_player:
            self.send_key(party, renewed=False)

    def _send_new_key(self, holder: str) -> None:
        for party in credentials.parties(self.mailer.game.config, self.state):
            if party.holder == holder:
                self.send_key(party, renewed=True)

    def _tell_new_address(self, before: Game, event: PersonUpdated) -> None:
        """The receipt goes to the old address, so a typing mistake is seen there."""
        person = event.person
        if person.addresses[0] != before.people[person.name].addresses[0]:
            self.mailer.tell(self.party(person.name), "new_address", address=person.addresses[0])
