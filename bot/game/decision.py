"""One decision in the making, and what each kind of game supplies for it.

A decider records events in the Decision and sees the state that they lead to. If it raises a
Refusal the Decision is thrown away, so an action takes effect wholly or not at all.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Generic, TypeVar

from bot.game.actions import Action, Change
from bot.game.board.map import Board
from bot.game.board.pieces import Unit
from bot.game.effects import Effect
from bot.game.extension import Plugin
from bot.game.notes import BY_DEPUTY, Note, Refusal
from bot.game.records import Amendment, Draw, Notice, Person
from bot.game.rulebook.settings import SETTINGS, Setting
from bot.game.rulebook.stances import StanceReader
from bot.game.state import Event, Game, Step
from bot.game.view import View
from bot.game.working.advice import SentenceCutter, Suggester
from bot.game.working.tree import WorkingText
from bot.game.working.wishes import WishReader

G = TypeVar("G", bound=Game)
# The working sentences of each of these rule texts. Raises Refusal if there is too much to read.
Compiler = Callable[[Sequence[str]], Sequence[tuple[WorkingText, ...]]]


@dataclass(frozen=True)
class Request:
    """Who asks, and when. `at` is when the letter arrived; `now`, when reports will go out.

    `sequence` orders letters that arrived at one time. `accepted` marks a held letter that the
    referee has let in. `deputy` names one who is using the referee's powers.
    """

    at: datetime
    now: datetime
    address: str | None = None
    display_name: str = ""
    referee: bool = False
    past: Callable[[], Iterator[Step]] = lambda: iter(())
    maps: Mapping[str, Callable[[], Board]] = field(default_factory=dict)
    plugins: tuple[Plugin, ...] = ()
    sequence: int = 0
    accepted: bool = False
    deputy: str | None = None
    read_stances: StanceReader = lambda rule: ()
    compiler: Compiler = lambda texts: [()] * len(texts)
    cut_sentences: SentenceCutter = lambda text: ()
    suggest: Suggester = lambda sentence, before: iter(())
    read_wish: WishReader = lambda text: None
    # Whether so many more characters of rule text may be searched, for the sake of a warning.
    may_search: Callable[[int], bool] = lambda characters: True

    @property
    def arrival(self) -> tuple[datetime, int]:
        return self.at, self.sequence


@dataclass(frozen=True)
class GameRules(Generic[G]):
    """What makes one kind of game differ from the other."""

    deciders: Mapping[type[Action], Callable[["Decision[G]", Any], None]]
    carry_out: Callable[["Decision[G]", Effect], Note]
    check_settings: Callable[["Decision[G]"], None]
    presets: Callable[[G], Mapping[str, Mapping[str, str]]]
    read_prose: Callable[[tuple[Change, ...], str | None, bool], tuple[Change, ...]]
    player_named: Callable[[G, str], str]
    public_view: Callable[[G], View]
    next_due: Callable[[G], datetime | None]
    next_deadline: Callable[[G], datetime | None]
    on_due: Callable[["Decision[G]"], None]
    destroy_units: Callable[["Decision[G]", Sequence[Unit]], None] = lambda decision, units: None
    # The game with only what this player may know of the board.
    known_to: Callable[[G, str | None], G] = lambda state, player: state
    # The game with its players called what the public calls them.
    disguised: Callable[[G], G] = lambda state: state


@dataclass(frozen=True)
class Announced(Event, stored_as="Announced"):
    public = True
    notice: Notice

    def apply(self, state: Game) -> Game:
        return replace(state, notices=(*state.notices, self.notice))

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        return ()


@dataclass
class Decision(Generic[G]):
    """`notes` and `preview` are for the receipt."""

    state: G
    request: Request
    rules: GameRules[G]
    events: list[Event] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    preview: tuple[Amendment, ...] = ()

    def record(self, *events: Event) -> None:
        for event in events:
            self.state = event.apply(self.state)  # type: ignore[assignment]
            self.events.append(event)

    def say(self, *notes: Note) -> None:
        self.notes += notes

    def announce(
        self,
        what: Note,
        *,
        urgent: bool = True,
        details: Iterable[Note] = (),
        amendments: tuple[Amendment, ...] = (),
        draw: Draw | None = None,
    ) -> None:
        """Tell everyone, the sender included."""
        details = tuple(details)
        # What a working rule does in consequence is the rule's doing.
        if self.request.deputy and not what.code.startswith("working."):
            what = replace(what, facts=what.facts | {BY_DEPUTY: self.request.deputy})
        at, era = self.request.now, self.state.era
        self.record(Announced(Notice(what, at, era, urgent, details, amendments, draw)))
        self.say(what, *details)

    def trial(self) -> "Decision[G]":
        """A scratch copy, for finding out what would happen."""
        return Decision(self.state, self.request, self.rules)

    def rehearsal(self) -> "Decision[G]":
        """A trial whose outcome the sender will be told, so it lacks what fog hides from them."""
        if self.request.referee:
            return self.trial()
        sender = self.state.person_at(self.request.address)
        return self.as_known_to(sender.name if sender else None)

    def as_known_to(self, player: str | None) -> "Decision[G]":
        """A trial with only what this player sees of the board, or with None, what all see."""
        return Decision(self.rules.known_to(self.state, player), self.request, self.rules)

    def sender(self) -> Person:
        """Whether playing, waiting or eliminated."""
        person = self.state.person_at(self.request.address)
        if person is None:
            raise Refusal("game.not_a_player", address=self.request.address, kind=self.state.kind)
        return person

    def player(self) -> str:
        """The sender's name, who must be playing."""
        by_referee = self.request.referee and not self.state.person_at(self.request.address)
        if by_referee and self.state.secret_play:
            raise Refusal("dipnomicy.referee_cannot_play")
        person = self.sender()
        if person.waiting:
            raise Refusal("game.still_waiting")
        if person.name not in self.state.players():
            raise Refusal("game.eliminated")
        return person.name

    def settings(self) -> dict[str, Setting]:
        return settings_table(self.state, self.request.plugins)


def settings_table(state: Game, plugins: Iterable[Plugin]) -> dict[str, Setting]:
    added = {setting.name: setting for plugin in plugins for setting in plugin.settings}
    return SETTINGS[state.kind] | {n: s for n, s in added.items() if n not in SETTINGS[state.kind]}
