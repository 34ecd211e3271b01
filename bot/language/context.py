"""What the reader knows when it meets a statement, and what it can make of one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from bot.game.actions import Action, Kind, Propose, Rank, Vote, Withdraw, WrittenOrder
from bot.game.notes import Note
from bot.language.parser.quotes import QuotedBallot, read_ballot
from bot.mail.letter import Line


@dataclass
class Context:
    """`answering` holds until the first words after a quote have been read.

    `voting` says that the subject or a heading has announced votes, and `reporting` that the
    subject has announced a count of them. `pasted` says that the ballot line had no quote marks.
    """

    kind: Kind
    author: str = ""
    subject: str = ""
    # The title that a subject of the sender's own gives, and what the thread is about.
    subject_title: str | None = None
    thread_title: str | None = None
    thread_number: str | None = None
    case: int | None = None
    withdrawn: str | None = None
    drafting: bool = False
    voting: bool = False
    reporting: bool = False
    pasted: bool = False
    # The sender's own subject, or an action already read, shows that the letter is a move.
    submitting: bool = False
    # The sender's own subject announces a lesson, a forecast or the like.
    showing: bool = False
    has_voted: bool = False
    keep_answering: bool = False
    answering: bool = False
    has_spoken: bool = False
    has_proposed: bool = False
    has_withdrawn: bool = False
    # Nothing has been done since the last quote.
    unanswered: bool = False
    # The letter opens a thread.
    fresh: bool = False
    more_quotes: bool = False
    quote: Sequence[Line] = ()
    _ballot: QuotedBallot | None = field(default=None, repr=False)

    def meet_quote(self, lines: Sequence[Line]) -> None:
        self.quote, self._ballot, self.answering = lines, None, True
        self.pasted, self.unanswered = False, True

    def meet_actions(self, actions: Sequence[Action]) -> None:
        self.unanswered = self.unanswered and not actions
        self.voting |= any(isinstance(action, Rank) for action in actions)
        self.has_voted |= any(isinstance(action, Vote) for action in actions)
        self.submitting |= any(isinstance(a, Vote | Rank | WrittenOrder) for a in actions)
        self.has_proposed |= any(isinstance(action, Propose) for action in actions)
        self.has_withdrawn |= any(isinstance(action, Withdraw) for action in actions)

    def meet_pasted(self, ballot: QuotedBallot) -> None:
        self._ballot = replace(ballot, items=1, direct=True)
        self.pasted = self.answering = self.keep_answering = True

    @property
    def ballot(self) -> QuotedBallot:
        if self._ballot is None:
            self._ballot = read_ballot(self.quote)
        return self._ballot


@dataclass(slots=True)
class Meaning:
    """Actions, or the reason why there are none. A heading has neither."""

    stop: int
    actions: Sequence[Action] = ()
    problem: Note | None = None
