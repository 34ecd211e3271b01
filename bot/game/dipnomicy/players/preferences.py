"""The countries that players would like, and dealing by them."""

from collections.abc import Sequence

from bot.game.actions.waiting import PreferCountries
from bot.game.board.names import require_power
from bot.game.decision import Decision
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.notes import Refusal, note
from bot.game.records import CountryPreference
from bot.game.shared.filing import Filed, file

Hand = tuple[str, ...]


def prefer(decision: Decision[Dipnomicy], action: PreferCountries) -> None:
    state = decision.state
    if state.turn:
        raise Refusal("dipnomicy.already_started")
    player = decision.player()
    if not state.setting("country_preferences"):
        raise Refusal("waiting.no_preferences")
    ranked = tuple(dict.fromkeys(require_power(state.board, name) for name in action.countries))
    file(decision, player, "preference", CountryPreference(ranked) if ranked else None)
    decision.say(note("waiting.preferred", countries=list(ranked)))


def deal(
    decision: Decision[Dipnomicy], drawn: Sequence[str], hands: Sequence[Hand]
) -> list[tuple[str, Hand]]:
    """In the order drawn, each takes their best choice that is left. The rest then take the rest.

    So nobody gains by a false list, and with no preferences this is the plain draw.
    """
    state, left, taken = decision.state, list(hands), {}
    for name in drawn:
        for preference in state.filed(name, CountryPreference):
            decision.record(Filed(name, "preference", None))
            wanted = preference.countries if state.setting("country_preferences") else ()
            if hand := next((hand for power in wanted for hand in left if power in hand), None):
                left.remove(hand)
                taken[name] = hand
    return [(name, taken.get(name) or left.pop(0)) for name in drawn]
