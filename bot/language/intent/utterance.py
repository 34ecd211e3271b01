"""All that the judge may look at: a statement, the words around it, and the letter so far."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bot.game.actions import Action, Query
from bot.language.context import Context
from bot.language.finder import Form, Statement
from bot.language.intent.framing import Framing, Stance, stance_of
from bot.language.intent.words_before import WordsBefore
from bot.language.text.passage import Passage
from bot.language.text.qualifiers import WordsAfter
from bot.language.text.tokens import Token
from bot.language.text.vocabulary import cues

_BARE = frozenset({"vote_line", "stance", "vote_column", "answer", "rank", "rank_heading"})
_ABOVE = 200


@dataclass(frozen=True)
class Utterance:
    passage: Passage
    statement: Statement
    context: Context
    framing: Framing
    # Talk that `leads` to the lines below it, or that is a `ballot_line`.
    leads: bool = False
    ballot_line: bool = False
    # The kinds of action in the whole letter. Whatever is not acted on is judged with these known.
    done: frozenset[type[Action]] = frozenset()

    @property
    def actions(self) -> Sequence[Action]:
        return self.statement.meaning.actions

    @property
    def first(self) -> int:
        return self.statement.first

    @property
    def stop(self) -> int:
        return self.statement.meaning.stop

    @cached_property
    def tokens(self) -> list[Token]:
        return self.passage.tokens[self.first : self.stop]

    @property
    def text(self) -> str:
        return self.passage.phrase(self.first, self.stop)

    @cached_property
    def words(self) -> list[str]:
        """As far as the end of its first sentence."""
        return [token.word for token in self.tokens[: self.limit - self.first]]

    @property
    def above(self) -> list[Token]:
        return self.passage.tokens[max(0, self.first - _ABOVE) : self.first]

    @property
    def limit(self) -> int:
        return self.passage.tokens[self.first].stop

    @property
    def ends_sentence(self) -> bool:
        return self.stop >= self.limit

    @cached_property
    def before(self) -> WordsBefore:
        statement, tokens = self.statement, self.passage.tokens
        start = statement.first
        if statement.clause < start and statement.match:
            while tokens[start].word in cues("FILLER") and start + 1 < statement.match.stop:
                start += 1
        return WordsBefore(self.passage, statement.clause, start)

    @cached_property
    def after(self) -> WordsAfter | None:
        """Nothing, where the statement's own text runs on, or a question is all that it is."""
        statement, stop = self.statement, self.stop
        if statement.form is Form.LINE:
            return WordsAfter(self.passage, stop, self.passage.tokens[stop - 1].stop)
        if not statement.match or stop > self.limit or statement.match.has("INLINE", "PROSE"):
            return None
        if any(isinstance(action, Query) for action in self.actions):
            return None
        return WordsAfter(self.passage, stop, self.limit)

    @cached_property
    def stance(self) -> Stance:
        """What the lines above make of it. Where they are unsure, "hereby" settles it."""
        statement = self.statement
        if statement.form is Form.PROMISED:
            return Stance.PLAIN
        bare = not statement.match or (statement.shape in _BARE and not statement.first_person)
        bare = bare and statement.form is not Form.TALK
        stance = self.framing.stance_at(statement.first, bare=bare)
        if statement.form is Form.BURIED_ORDERS:
            stance = max(stance, stance_of(self.passage, statement.clause, statement.first))
        return Stance.PLAIN if stance is Stance.UNSURE and self.says_hereby else stance

    @property
    def says_hereby(self) -> bool:
        match = self.statement.match
        return match is not None and "hereby" in self.words[: match.stop - match.first]

    @property
    def stands_alone(self) -> bool:
        return self.passage.starts_line(self.first) and self.passage.starts_line(self.stop)

    @property
    def is_formal(self) -> bool:
        """A block or a "hereby" outweighs odd words before it, and so does a line to itself."""
        if not self.statement.match:
            return self.statement.form is Form.ORDERS
        if self.says_hereby or any(token.kind == "block" for token in self.tokens):
            return True
        return self.stands_alone and not self.statement.first_person

    @property
    def is_framed(self) -> bool:
        before = self.before
        return self.stance is not Stance.PLAIN or before.cites or before.sets_condition
