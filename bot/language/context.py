"""What a builder is given beside a match, and what it gives back. Neither ever changes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from bot.game.actions import Action, Propose, Rank, Vote, Withdraw, WrittenOrder
from bot.game.actions.ballots import AnyVote, RetractVote
from bot.game.board.pieces import Phase
from bot.game.notes import Note
from bot.language.background import Background
from bot.language.dialects import Dialect
from bot.language.parser.grammar import Match
from bot.language.parser.quotes import QuotedBallot, read_ballot
from bot.language.text.passage import Passage
from bot.mail.letter import Line


@dataclass(frozen=True, slots=True)
class Meaning:
    """What the tokens as far as `stop` say: actions, or the `problem` that leaves them without.

    With neither, they are a heading, which may name the turn or the game, or else a `tally`.
    """

    stop: int
    actions: Sequence[Action] = ()
    problem: Note | None = None
    tally: bool = False
    # For each action, which of the bot's questions it answers.
    answers: Sequence[int] = ()
    turn: int | None = None
    phase: Phase | None = None
    game: str | None = None


@dataclass(frozen=True)
class QuoteAbove:
    """The last quote, or else a ballot line that was `pasted` with no quote marks."""

    lines: Sequence[Line] = ()
    pasted: QuotedBallot | None = None

    @cached_property
    def ballot(self) -> QuotedBallot:
        if self.pasted:
            return replace(self.pasted, items=1, direct=True)
        return read_ballot(self.lines)


@dataclass(frozen=True)
class Context:
    dialect: Dialect
    background: Background
    # For a statement that holds others, or text that runs up to the next one.
    # See statements.py and intent/walker.py.
    read_inner: Callable[[Passage, "Context"], Meaning]
    statement_at: Callable[[Passage, int, "Context"], tuple[Match, Meaning] | None]
    depth: int = 0

    # From the headers.
    author: str = ""
    subject: str = ""
    # The title that a subject of the sender's own gives, and what the thread is about.
    subject_title: str | None = None
    thread_title: str | None = None
    thread_number: str | None = None
    case: int | None = None
    # The letter opens a thread.
    fresh: bool = False
    # The sender's own subject announces a count of votes; or a lesson, a forecast or the like.
    reporting: bool = False
    showing: bool = False

    # From the headers, or the text so far. The letter has a draft; has votes; is a move.
    drafting: bool = False
    voting: bool = False
    submitting: bool = False

    # From the text so far.
    has_spoken: bool = False
    has_voted: bool = False
    has_ordered: bool = False
    has_proposed: bool = False
    has_withdrawn: bool = False
    withdrawn: str | None = None
    voted_on: tuple[str, ...] = ()
    quote: QuoteAbove = field(default_factory=QuoteAbove)
    more_quotes: bool = False
    # These are the first words since that quote; nothing has been done since it.
    answering: bool = False
    unanswered: bool = False

    @property
    def ballot(self) -> QuotedBallot:
        return self.quote.ballot

    def under_quote(self, lines: Sequence[Line], *, last: bool) -> "Context":
        more = self.has_spoken or not last
        quote = QuoteAbove(lines)
        return replace(self, quote=quote, answering=True, unanswered=True, more_quotes=more)

    def under_pasted(self, ballot: QuotedBallot) -> "Context":
        return replace(self, quote=QuoteAbove(self.quote.lines, ballot), answering=True)

    def after(self, actions: Sequence[Action]) -> "Context":
        kinds = {Vote if isinstance(each, AnyVote) else type(each) for each in actions}
        withdrawn = self.withdrawn
        voted_on = list(self.voted_on)
        for action in actions:
            if isinstance(action, Withdraw):
                withdrawn = None if (action.proposal or "0").isdigit() else action.proposal
            elif isinstance(action, AnyVote | RetractVote) and action.proposal != "all":
                voted_on += [action.proposal] if action.proposal else []
        return replace(
            self,
            unanswered=False,
            voting=self.voting or Rank in kinds,
            submitting=self.submitting or not kinds.isdisjoint((Vote, Rank, WrittenOrder)),
            has_voted=self.has_voted or Vote in kinds,
            has_ordered=self.has_ordered or WrittenOrder in kinds,
            has_proposed=self.has_proposed or Propose in kinds,
            has_withdrawn=self.has_withdrawn or Withdraw in kinds,
            withdrawn=withdrawn,
            voted_on=tuple(voted_on),
        )


# None says that the words fit the grammar's rule but are not that statement.
Builder = Callable[[Match, Context], Meaning | None]


def simply(build: Callable[[Match], Action]) -> Builder:
    return lambda match, _: Meaning(match.stop, [build(match)])
