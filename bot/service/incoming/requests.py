"""How much one letter may ask the bot to send."""

from bot.game.actions import Action, NewKey, Query
from bot.game.notes import Refusal
from bot.service.credentials import Party

MOST_QUESTIONS = 30
# Characters. The answer that passes it is still given.
MOST_ANSWERED = 300_000
_FOR_PLAYERS = ("picture", "history")


class Requests:
    """The questions of one letter, and its requests for a new key."""

    def __init__(self) -> None:
        self.answered = 0
        self._lines: dict[Action, int] = {}

    def earlier(self, action: Action, place: int) -> int | None:
        """Where in the receipt the same request stands. If nowhere, it is to stand at `place`."""
        if not isinstance(action, Query | NewKey):
            return None
        first = self._lines.setdefault(action, place)
        return None if first == place else first

    def check(self, query: Query, party: Party) -> None:
        if query.topic in _FOR_PLAYERS and not party.known:
            raise Refusal("receipts.for_players")
        if len(self._lines) > MOST_QUESTIONS or self.answered > MOST_ANSWERED:
            raise Refusal("receipts.asked_too_much", most=MOST_QUESTIONS)
