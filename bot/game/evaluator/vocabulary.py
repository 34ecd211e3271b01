"""What the nouns and names of a working sentence stand for in one game."""

from typing import NamedTuple

from bot.game.board.names import find_power, knows, places_named
from bot.game.board.pieces import territory_of
from bot.game.evaluator.holders import Holder
from bot.game.evaluator.unit_kinds import UnitKinds
from bot.game.names import same_name
from bot.game.state import Game
from bot.game.working.nouns import forms

_CENTRE_NOUNS = ("centre", "center", "supply centre", "supply center")
_BOARD_COUNTS = {form: "centre" for noun in _CENTRE_NOUNS for form in forms(noun)}
_BOARD_COUNTS |= dict.fromkeys(forms("unit"), "unit")


class PostHolder(NamedTuple):
    """Whoever holds the Post when the sentence runs."""

    post: str


def hidden_people(state: Game) -> tuple[str, ...]:
    """Those whose country would be shown by whatever a sentence did to them by name."""
    return tuple(name for name in state.people if state.public_name(name) != name)


class Vocabulary:
    """It stays true while the law, the board, the Posts and the people do."""

    def __init__(self, state: Game) -> None:
        self.glossary, self.board = state.law.glossary, state.game_board()
        self.kind, self.law = state.kind, state.law
        self.posts, self.people = list(state.post_holders()), list(state.people)
        self.hidden = hidden_people(state)
        self.unit_kinds = UnitKinds(state.law)
        self._meant: dict[str, Holder | PostHolder | None] = {}

    def board_count(self, noun: str) -> str | None:
        """ "centre", "unit" or a kind of unit: what a country has by the board alone."""
        counted = _BOARD_COUNTS.get(noun.lower()) or self.unit_kinds.named(noun)
        return counted if self.board else None

    def unit_adjective(self, word: str) -> str | None:
        """The kind or the country that it names, as in "a tank unit" or "French units"."""
        return (self.unit_kinds.named(word) or find_power(self.board, word)) if self.board else None

    def meant_by(self, name: str) -> Holder | PostHolder | None:
        if name not in self._meant:
            self._meant[name] = self._look_up(name)
        return self._meant[name]

    def _look_up(self, name: str) -> Holder | PostHolder | None:
        terms = self.glossary.number(name)
        if terms and terms.held_by == "game":
            return Holder("game", terms.attribute)
        if self.glossary.is_game_state(name.lower()):
            return Holder("game", name.lower())
        if post := same_name(name, self.posts):
            return PostHolder(post)
        if self.board and (power := find_power(self.board, name)):
            return Holder("country", power)
        if self.board and knows(self.board, name):
            places = places_named(self.board, name)
            return Holder("territory", territory_of(places[0])) if len(places) == 1 else None
        person = same_name(name, self.people)
        return Holder("player", person) if person else None
