"""What the referee does out of the list's sight: words for one player, and secret rolls."""

from dataclasses import dataclass

from bot.game import actions
from bot.game.actions.last_word import RevealRolls, RollSecretly, Tell
from bot.game.decision import Announced, Decision, G
from bot.game.notes import Refusal, note
from bot.game.records import Notice
from bot.game.referee.rulings import roll_dice
from bot.game.state import Bookkeeping, Event, Game


@dataclass(frozen=True)
class RefereeWrote(Event, stored_as="RefereeWrote"):
    player: str
    text: str

    def apply(self, state: Game) -> Game:
        return state


@dataclass(frozen=True)
class RolledSecretly(Bookkeeping, stored_as="RolledSecretly"):
    """`notice` is what a public roll would have announced. Only the journal holds it."""

    notice: Notice

    def apply(self, state: Game) -> Game:
        return state


def tell(decision: Decision[G], action: Tell) -> None:
    player = decision.rules.player_named(decision.state, action.player)
    decision.record(RefereeWrote(player, action.text))
    decision.say(note("last_word.told", name=player, text=action.text))


def roll_secretly(decision: Decision[G], action: RollSecretly) -> None:
    """Everyone learns that there was one, so the referee cannot roll until the result suits."""
    public = decision.trial()
    roll_dice(public, actions.RollDice(action.count, action.sides, action.purpose))
    rolled = public.state.notices[-1]
    decision.record(*(event for event in public.events if not isinstance(event, Announced)))
    decision.record(RolledSecretly(rolled))
    decision.say(rolled.what, note("last_word.yours_alone"))
    decision.announce(note("last_word.rolled_secretly"))


def reveal_rolls(decision: Decision[G], action: RevealRolls) -> None:
    known = {notice.draw for notice in decision.state.notices}
    events = (step.event for step in decision.request.past())
    rolls = [
        e.notice for e in events if isinstance(e, RolledSecretly) and e.notice.draw not in known
    ]
    if not rolls:
        raise Refusal("last_word.no_secret_rolls")
    for rolled in rolls:
        when = note("last_word.was_secret", at=rolled.at.isoformat())
        decision.announce(rolled.what, details=[when], draw=rolled.draw)
