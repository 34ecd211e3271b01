"""The forms that prompts held, kept so that a reply shows which lines were changed."""

from dataclasses import dataclass, replace

from bot.game.dipnomicy.state import Dipnomicy, SentForm
from bot.game.state import Bookkeeping


@dataclass(frozen=True)
class FormsSent(Bookkeeping, stored_as="FormsSent"):
    """The last period's stay too, as a letter that was held is read again when it is released."""

    forms: tuple[SentForm, ...]

    def apply(self, state: Dipnomicy) -> Dipnomicy:
        recent = (each for each in state.forms if each.period >= state.period - 1)
        return replace(state, forms=tuple(dict.fromkeys((*recent, *self.forms))))
