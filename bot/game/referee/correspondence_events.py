"""Events about words that the bot did not carry out: noted, passed on, or asked about.

They are in the journal so that they commit with their letter and travel with an exported game.
"""

from dataclasses import dataclass, replace

from bot.game.correspondence import Digest, Excerpt, QuestionedLetter
from bot.game.state import Bookkeeping, Game, without


@dataclass(frozen=True)
class PlayerWrote(Bookkeeping, stored_as="PlayerWrote"):
    """Whatever came of the letter, its sender is not absent in this period."""

    player: str

    def apply(self, state: Game) -> Game:
        return replace(state, last_wrote=state.last_wrote | {self.player: state.period})


@dataclass(frozen=True)
class PassedOn(Bookkeeping, stored_as="PassedOn"):
    """The state keeps only this period's, which are for its sheet."""

    excerpt: Excerpt

    def apply(self, state: Game) -> Game:
        current = (each for each in state.passed_on if each.period == state.period)
        return replace(state, passed_on=(*current, self.excerpt))


@dataclass(frozen=True)
class AddedToDigest(Bookkeeping, stored_as="AddedToDigest"):
    excerpt: Excerpt

    def apply(self, state: Game) -> Game:
        excerpts = (*state.digest.excerpts, self.excerpt)
        return replace(state, digest=replace(state.digest, excerpts=excerpts))


@dataclass(frozen=True)
class LeftOutOfDigest(Bookkeeping, stored_as="LeftOutOfDigest"):
    sender: str

    def apply(self, state: Game) -> Game:
        counts = state.digest.left_out
        counts = counts | {self.sender: counts.get(self.sender, 0) + 1}
        return replace(state, digest=replace(state.digest, left_out=counts))


@dataclass(frozen=True)
class DigestSent(Bookkeeping, stored_as="DigestSent"):
    def apply(self, state: Game) -> Game:
        return replace(state, digest=Digest())


@dataclass(frozen=True)
class QuestionsOpen(Bookkeeping, stored_as="QuestionsOpen"):
    """The letter's questions that are now unanswered, and the letters whose questions lapse."""

    letter: QuestionedLetter
    lapsed: tuple[str, ...] = ()

    def apply(self, state: Game) -> Game:
        questioned = without(state.questioned, self.letter.reference, *self.lapsed)
        if self.letter.questions:
            questioned[self.letter.reference] = self.letter
        return replace(state, questioned=questioned)
