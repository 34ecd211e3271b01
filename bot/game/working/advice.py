"""What the reader can say of a rule's sentences, for its author."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from bot.game.working.tree import SentenceSpan, WorkingText


@dataclass(frozen=True)
class RuleSentence:
    """A `sequel` opens as "If they do" does."""

    span: SentenceSpan
    sequel: bool = False


@dataclass(frozen=True)
class Suggestion:
    """`working` is what `text` would compile to, with any sentence that it completes."""

    text: str
    working: WorkingText
    left_out: str = ""


SentenceCutter = Callable[[str], Sequence[RuleSentence]]
# Given a sentence of prose, and the working text right before it. The closest comes first.
Suggester = Callable[[str, str], Iterator[Suggestion]]
