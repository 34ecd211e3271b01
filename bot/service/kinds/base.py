"""What the service asks of a kind of game. The defaults suit one that is played in the open."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from typing import Any, Generic, TypeVar

from bot.game import actions
from bot.game.actions import Action, Kind, Query
from bot.game.actions.people import OnBehalf
from bot.game.actions.press import Press
from bot.game.board.map import Board
from bot.game.board.names import knows
from bot.game.correspondence import Question
from bot.game.decision import Decision, G, Request
from bot.game.extension import NewOrder
from bot.game.games import public_view
from bot.game.notes import Refusal
from bot.game.records import HoldReason
from bot.game.rulebook.rules import Rulebook
from bot.game.state import Event
from bot.game.view import View
from bot.language.background import Background
from bot.language.orders.slips import nearest_place
from bot.language.parser.phrases import Phrase
from bot.language.reader import read_letter
from bot.language.reading import Reading, Unclear, Understood
from bot.language.working.wordings import RuleWordings
from bot.mail.letter import Letter, Line
from bot.reports.receipts import Answer, ReceiptLine
from bot.service.credentials import Party, press_in
from bot.service.outgoing.mailer import Mailer
from bot.service.outgoing.notifier import Notifier
from bot.service.plugins import plugins_for
from bot.service.verified_letter import VerifiedLetter

T = TypeVar("T")


def letter_of(text: str) -> Letter:
    """A letter that says this and nothing else."""
    return Letter(tuple(Line(number, row) for number, row in enumerate(text.split("\n"), 1)))


def _one_by_one(reading: Reading) -> Reading:
    """What an agent does for a player is held, refused or carried out as the player's would be."""
    understood: list[Understood] = []
    for each in reading.understood:
        if isinstance(action := each.action, actions.ActFor):
            understood += [replace(each, action=OnBehalf(action.player, a)) for a in action.actions]
        else:
            understood.append(each)
    return replace(reading, understood=tuple(understood))


class GameKind(ABC, Generic[G]):
    name: Kind

    @abstractmethod
    def first_events(self, name: str, at: datetime, secret: str, rulebook: Rulebook) -> list[Event]:
        """Those that begin a new game's journal."""

    @abstractmethod
    def notifier(self, mailer: Mailer) -> Notifier[G]:
        """What posts its reports and sends its prompts."""

    def invite_players(self, mailer: Mailer, state: G) -> None:
        """For a game that has just been created, and waits for players before it starts."""
        return

    # Reading

    def board(self, state: G) -> Board | None:
        """The map whose places a letter may name."""
        return None

    def background(self, state: G, player: str | None) -> Background:
        """What the reader may know of the game, and of this player's part in it."""
        board = self.board(state)
        added = (action for plugin in plugins_for(self.name) for action in plugin.actions)
        return Background(
            players=(*state.people, *(board.powers if board else ())),
            titles=tuple(filter(None, (each.draft.title for each in state.live.values()))),
            knows_holding=lambda noun: state.law.glossary.number(noun) is not None,
            knows_place=partial(knows, board) if board else None,
            nearest_place=partial(nearest_place, board) if board else None,
            phrases=[Phrase(action.name, action.grammar) for action in added],
        )

    def read(
        self,
        letter: Letter,
        state: G,
        party: Party | None = None,
        *,
        private: bool = False,
        questions: Sequence[Question] = (),
    ) -> Reading:
        """`questions` are those that the letter may answer. Raises Refusal past a limit."""
        background = replace(
            self.background(state, party.name if party else None),
            private=private,
            from_referee=party is not None and party.referee,
            is_agent=party is not None and bool(state.agencies_at(party.address)),
        )
        if private:
            thread, answers = press_in(letter.references, letter.subject)
            background = replace(background, press_in_thread=thread, answers_press=answers)
        if state.law.has_mechanics or background.from_referee:
            background = replace(background, wordings=[RuleWordings(state, letter)])
        if questions:
            asked = tuple(self._as_asked(question, background) for question in questions)
            background = replace(background, asked=asked)
        reading = read_letter(letter, self.name, background=background)
        # The referee needs no authority, and is announced as the referee.
        by_agent = not background.from_referee and state.setting("agents")
        return _one_by_one(reading) if by_agent else reading

    def _as_asked(self, question: Question, background: Background) -> Unclear:
        reading = read_letter(letter_of(question.suggestion), self.name, background=background)
        best = tuple(each.action for each in reading.understood)
        suggestion = question.suggestion if best else None
        return Unclear(question.line, question.text, question.why, suggestion, best)

    # Secrets and standing

    def is_secret(self, action: Action) -> bool:
        added = (each for plugin in plugins_for(self.name) for each in plugin.actions)
        return isinstance(action, actions.Custom) and any(
            isinstance(each, NewOrder) and each.name == action.name for each in added
        )

    def is_ruling(self, state: G, verified: VerifiedLetter, action: Action) -> bool:
        """Whether a player's sort of action is here the referee's use of a power."""
        return False

    def reasons_to_hold_secret(
        self, state: G, verified: VerifiedLetter, action: Action, reasons: list[HoldReason]
    ) -> list[HoldReason]:
        """`reasons`, with any that this kind adds. Raises Refusal for what can never count."""
        return reasons

    def reasons_to_hold_press(
        self, state: G, verified: VerifiedLetter, press: Press
    ) -> list[HoldReason]:
        raise Refusal("game.unregulated", kind=self.name)

    def as_published(self, state: G) -> G:
        """Without what the referee has done since a report began to wait for review."""
        return state

    def for_players(self, state: G, value: T) -> T:
        """Notes or notices, without what this game hides from its players."""
        return value

    def missed_review(self, state: G, verified: VerifiedLetter) -> bool:
        """Whether it arrived in time for a report that is now with the referee."""
        return False

    def is_between_periods(self, state: G, at: datetime) -> bool:
        return False

    # Answering

    def view_for(self, state: G, party: Party) -> View:
        """What may be mailed to this party, who has proved who they are."""
        return public_view(state)

    def receipt_context(self, state: G, verified: VerifiedLetter) -> dict[str, Any]:
        return {"file": None, "turn": None}

    def copy_to_referee(
        self, mailer: Mailer, state: G, verified: VerifiedLetter, lines: Sequence[ReceiptLine]
    ) -> None:
        """`lines` are the letter's secret actions, and all of it that was not carried out."""
        return

    def copies_at_once(self, state: G) -> bool:
        """If not, the referee has asked for a digest of submissions."""
        return True

    def copies_due(self, state: G) -> datetime | None:
        return None

    def send_copies(self, mailer: Mailer, state: G) -> list[Event]:
        """Returns the events that empty the digest."""
        return []

    def after_submission(self, decision: Decision[G]) -> None:
        return

    def answer_about_turn(
        self, mailer: Mailer, state: G, verified: VerifiedLetter, query: Query, request: Request
    ) -> Answer:
        raise Refusal("game.unregulated", kind=self.name)
