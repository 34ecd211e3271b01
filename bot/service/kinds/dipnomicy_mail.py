"""The mail of a game of Dipnomicy: reports, prompts, and the Secretary General's sheet."""

from functools import partial

from bot.game.decision import Announced, Request
from bot.game.dipnomicy.hidden_players import masked, nameless
from bot.game.dipnomicy.last_word import LastWordGiven, as_published, is_withheld
from bot.game.dipnomicy.players.roster import CountriesAssigned
from bot.game.dipnomicy.resolving import turns
from bot.game.dipnomicy.schedule import PhaseOpened, Reminded
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.dipnomicy.submitting.press import PressDisowned, PressSent
from bot.game.dipnomicy.submitting.submissions import on_call, submission_of
from bot.game.dipnomicy.view import public_view
from bot.game.evaluator.sight import fog_of
from bot.game.shared.filing import Filed
from bot.game.shared.players.agents import AgencyBegun
from bot.game.shared.players.people import Joined, Left
from bot.game.state import Event
from bot.reports.notices import for_move_report
from bot.reports.scenes import posted_map
from bot.service.credentials import Party, party_of, referees
from bot.service.kinds import press_mail
from bot.service.kinds.fog_mail import send_sightings
from bot.service.kinds.prompt_mail import send_prompts
from bot.service.kinds.review_mail import send_draft
from bot.service.outgoing.mailer import Mailer
from bot.service.outgoing.notifier import Notifier


class DipnomicyNotifier(Notifier[Dipnomicy]):
    def __init__(self, mailer: Mailer) -> None:
        super().__init__(mailer)
        # The players whose file the referee has changed or spoilt.
        self._refiled: set[str] = set()
        # The request that calls for a new draft of the report in review.
        self._to_draft: Request | None = None

    def follow(self, before: Dipnomicy, events: list[Event], request: Request) -> None:
        if is_withheld(self.state):
            if request.referee and any(isinstance(e, Announced | LastWordGiven) for e in events):
                self._to_draft = request
            # What came just before the review is not withheld, so the report will not have it.
            earlier = as_published(self.state).notices[len(before.notices) :]
            self._notices += [notice for notice in earlier if notice.urgent]
        elif is_withheld(before) and not _any(turns.PhaseResolved, events):
            withheld = before.notices[len(as_published(before).notices) :]
            self._notices += [notice for notice in withheld if notice.urgent]
        if request.referee and _any(Announced, events) and not self.reports_notices(events):
            self._refiled.update(_spoilt(before, self.state))
        super().follow(before, events, request)

    def reports_notices(self, events: list[Event]) -> bool:
        opens = any(isinstance(e, PhaseOpened) and e.covered_at is None for e in events)
        return opens or _any(turns.PhaseResolved, events) or is_withheld(self.state)

    def on_event(
        self, before: Dipnomicy, event: Event, events: list[Event], request: Request
    ) -> None:
        match event:
            # As a phase is resolved, what a player gave ahead is filed for the next.
            case Filed() if request.referee and not _any(turns.PhaseResolved, events):
                self._refiled.add(event.player)
            case Joined():
                self.send_key(self.party(event.person.name), renewed=False)
            case Left(name) if before.countries(name):
                self._tell_dismissed(before, name, events, request)
            case turns.PhaseResolved():
                self._post_report(before, event)
            case turns.ReviewBegun():
                self._send_sheet(self.state)
                self._to_draft = request
            case PhaseOpened(covered_at=None):
                # At the start or after a rollback, no report announces the phase.
                if not _any(turns.PhaseResolved, events):
                    self._announce_phase(events)
                self._prompt(on_call(self.state))
            case CountriesAssigned() if event.player and not _any(PhaseOpened, events):
                if fog_of(self.state):
                    parties = [self.party(event.player)]
                    send_sightings(self.mailer, self.state, parties, resolved=False)
                self._prompt([event.player])
            case PressSent() | PressDisowned():
                press_mail.deliver(self.mailer, self.state, event)
            case AgencyBegun(agency) if self.state.turn and agency.player in on_call(self.state):
                teammates = self.agents(agency.player)
                newcomers = [each for each in teammates if each.agent == agency.agent]
                send_prompts(self.mailer, self.state, newcomers)
            case Reminded():
                self._remind()

    def finish(self) -> None:
        self._notices = masked(self.state, self._notices)
        self._private = {
            name: nameless(as_published(self.state), told) for name, told in self._private.items()
        }
        super().finish()
        if self._to_draft and is_withheld(self.state):
            send_draft(self.mailer, self.state, self._to_draft)
        for name in sorted(self._refiled.intersection(self.state.players())):
            self.mailer.tell(self.party(name), "refiled", file=submission_of(self.state, name))

    def _tell_dismissed(
        self, before: Dipnomicy, name: str, events: list[Event], request: Request
    ) -> None:
        """Someone who forfeits has their receipt."""
        person, by_rule = before.people[name], _any(turns.PhaseResolved, events)
        if by_rule or request.referee:
            self.mailer.tell(
                party_of(self.mailer.game.config, before, person),
                "dismissed",
                countries=before.countries(name),
                by_referee=not by_rule,
                turns=before.missed.get(person.seat, 0) + 1,
            )

    def _post_report(self, before: Dipnomicy, event: turns.PhaseResolved) -> None:
        if not before.in_review:
            self._send_sheet(before)
        view = public_view(self.state)
        report = view.reports[-1]
        picture = None if view.is_fogged(report) else partial(posted_map, view=view, report=report)
        notices = for_move_report(view.notices, report.era, len(as_published(before).notices))
        self.mailer.post("move_report", view, picture, report=report, notices=notices)
        if picture is None:
            self._send_sightings(resolved=True)

    def _send_sightings(self, *, resolved: bool) -> None:
        state = self.state
        parties = [*self._teams(state.players()), *referees(self.mailer.game.config, state)]
        send_sightings(self.mailer, state, parties, resolved=resolved)

    def _send_sheet(self, state: Dipnomicy) -> None:
        files = [submission_of(state, player) for player in state.players()]
        holds = list(state.holds.values())
        passed_on = [
            each
            for each in state.passed_on
            if each.period == state.period and each.reference not in state.voided
        ]
        self.mailer.tell_referee(
            "sheet",
            turn=state.turn,
            phase=state.phase,
            files=files,
            holds=holds,
            passed_on=passed_on,
        )

    def _announce_phase(self, events: list[Event]) -> None:
        view = public_view(self.state)
        notices = [event.notice for event in events if isinstance(event, Announced)]
        picture = None if view.fog else partial(posted_map, view=view)
        self.mailer.post("turn_opens", view, picture, notices=masked(self.state, notices))
        if view.fog:
            self._send_sightings(resolved=False)

    def _teams(self, players: list[str]) -> list[Party]:
        return [party for name in players for party in (self.party(name), *self.agents(name))]

    def _prompt(self, players: list[str], *, reminder: bool = False) -> None:
        send_prompts(self.mailer, self.state, self._teams(players), reminder=reminder)

    def _remind(self) -> None:
        state = self.state
        assert state.deadline
        # After downtime the deadline may have passed already.
        if self.mailer.now < state.deadline:
            owing = [name for name in on_call(state) if not submission_of(state, name).is_complete]
            self._prompt(owing, reminder=True)


def _any(sort: type[Event], events: list[Event]) -> bool:
    return any(isinstance(event, sort) for event in events)


def _spoilt(before: Dipnomicy, after: Dipnomicy) -> list[str]:
    """The players who had a legal order on file that a decree has made illegal."""
    if after.over:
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
