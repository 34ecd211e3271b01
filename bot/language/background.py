"""What the reader may know beside the letter. With no game, it knows nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bot.game.actions import Action
from bot.game.board.pieces import Phase
from bot.language.parser.phrases import Phrase
from bot.language.reading import Unclear

# Given one sentence with no bullet or closing stop, the actions that it gives, or none.
# It may raise Refusal, whose note is then put to the sender as a question.
ExtraWording = Callable[[str], Sequence[Action]]


@dataclass(frozen=True)
class Background:
    # The game's own names. `players` includes countries and Candidates, and `titles` are those
    # of the proposals that are pending or open.
    players: tuple[str, ...] = ()
    posts: tuple[str, ...] = ()
    titles: tuple[str, ...] = ()
    # Whether the game keeps a number of this name, in the singular or the plural.
    knows_holding: Callable[[str], bool] = lambda noun: False
    knows_place: Callable[[str], bool] | None = None
    # The territory that a misspelt name was surely meant for, if there is one.
    nearest_place: Callable[[str], str | None] | None = None

    private: bool = False
    from_referee: bool = False
    # Another player has authorised the sender to act for them.
    is_agent: bool = False
    # The label of the newest press in the letter's thread, and whether it is a reply to that.
    press_in_thread: str | None = None
    answers_press: bool = False

    # The phase being played, and where the sender's units that take orders in it are: in a
    # retreat phase, only the dislodged. `builds` is negative when the sender must disband.
    phase: Phase | None = None
    units: tuple[str, ...] = ()
    builds: int = 0
    # The countries, until they are dealt; and the year of turn 1, where turns have seasons.
    undealt: tuple[str, ...] = ()
    first_year: int = 0
    # The bot's open questions to this sender, if the letter answers the mail that put them.
    asked: tuple[Unclear, ...] = ()

    # A plug-in's phrases are tried wherever no built-in statement starts. The wordings that the
    # game's own rules define are tried on whatever would otherwise be asked about, noted or chat,
    # and come first for a sentence that starts with "I".
    phrases: Sequence[Phrase] = ()
    wordings: Sequence[ExtraWording] = ()
