"""What the service asks of a kind of game. The defaults suit one that is played in the open."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import Any, Generic

from bot.game import actions
from bot.game.actions import Action, Kind, Query
from bot.game.board.map import Board
from bot.game.board.names import knows
from bot.game.decision import Decision, G, Request
from bot.game.extension import NewOrder
from bot.game.notes import Refusal
from bot.game.records import HoldReason
from bot.game.rulebook.rules import Rulebook
from bot.game.state import Event
from bot.language.parser.phrases import Phrase
from bot.language.reader import read_letter
from bot.language.reading import Reading
from bot.mail.letter import Letter
from bot.reports.receipts import Answer, ReceiptLine
from bot.service.outgoing.mailer import Mailer
from bot.service.outgoing.notifier import Notifier
from bot.service.plugins import plugins_for
from bot.service.verified_letter import VerifiedLetter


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

    def read(self, letter: Letter, state: G) -> Reading:
        """Raises Refusal past a limit."""
        board = self.board(state)
        added = (action for plugin in plugins_for(self.name) for action in plugin.actions)
        phrases = [Phrase(action.name, action.grammar) for action in added]
        return read_letter(letter, self.name, partial(knows, board) if board else None, phrases)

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

    def missed_review(self, state: G, verified: VerifiedLetter) -> bool:
        """Whether it arrived in time for a report that is now with the referee."""
        return False

    def is_between_periods(self, state: G, at: datetime) -> bool:
        return False

    # Answering

    def receipt_context(self, state: G, verified: VerifiedLetter) -> dict[str, Any]:
        return {"file": None, "turn": None}

    def copy_to_referee(
        self, mailer: Mailer, state: G, verified: VerifiedLetter, lines: Sequence[ReceiptLine]
    ) -> None:
        """`lines` are the letter's secret actions, which have been carried out."""
        return

    def after_submission(self, decision: Decision[G]) -> None:
        return

    def answer_about_turn(
        self, mailer: Mailer, state: G, verified: VerifiedLetter, query: Query, request: Request
    ) -> Answer:
        raise Refusal("game.unregulated", kind=self.name)
