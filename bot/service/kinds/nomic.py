"""Nomic, as the service sees it: all play is on the list."""

from dataclasses import replace
from datetime import datetime

from bot.game import actions
from bot.game.actions import Action
from bot.game.decision import Request
from bot.game.nomic.clock import NweekOpened, VotingClosed, VotingOpened
from bot.game.nomic.rules import found
from bot.game.nomic.state import Nomic
from bot.game.nomic.view import public_view
from bot.game.rulebook.rules import Rulebook
from bot.game.state import Event
from bot.language.background import Background
from bot.reports.notices import for_results
from bot.service.kinds.base import GameKind
from bot.service.outgoing.mailer import Mailer
from bot.service.outgoing.notifier import Notifier
from bot.service.verified_letter import VerifiedLetter


class NomicKind(GameKind[Nomic]):
    name = "nomic"

    def first_events(self, name: str, at: datetime, secret: str, rulebook: Rulebook) -> list[Event]:
        return found(name, at, secret, rulebook)

    def notifier(self, mailer: Mailer) -> Notifier[Nomic]:
        return NomicNotifier(mailer)

    def background(self, state: Nomic, player: str | None) -> Background:
        posts = tuple(post.name for post in state.posts.values())
        return replace(super().background(state, player), posts=posts)

    def is_ruling(self, state: Nomic, verified: VerifiedLetter, action: Action) -> bool:
        """The Administrator may answer any call for judgment. To answer another's is a command."""
        if not (verified.party.referee and isinstance(action, actions.Judge)):
            return False
        called = state.judgments.get(action.number or state.judgments_called)
        return not (called and called.judge and called.judge == verified.party.name)


class NomicNotifier(Notifier[Nomic]):
    def on_event(self, before: Nomic, event: Event, events: list[Event], request: Request) -> None:
        match event:
            case NweekOpened():
                self.mailer.post("nweek", public_view(self.state))
            case VotingOpened():
                self.mailer.post("ballot", public_view(self.state))
            case VotingClosed():
                self._post_results(before, event)

    def _post_results(self, before: Nomic, event: VotingClosed) -> None:
        view = public_view(self.state)
        notices = for_results(view.notices, before.era, before.law)
        self.mailer.post("results", view, results=event.results, notices=notices)
        if any(view.proposals[number].amendments for number in event.results.proposals):
            self.mailer.post("rule_changes", view, results=event.results)
