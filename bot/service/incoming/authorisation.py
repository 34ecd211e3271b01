"""Whether an action may go ahead now, must wait for `confirm` or the referee, or cannot count."""

from bot.game import actions
from bot.game.actions import Action
from bot.game.actions.people import Authorise, ChangeName, Revoke, StopActing
from bot.game.actions.press import Press
from bot.game.actions.waiting import Concede, PreferCountries
from bot.game.effects import RemoveUnit
from bot.game.notes import Refusal
from bot.game.records import HoldReason
from bot.game.state import Game
from bot.service.kinds import kind_of
from bot.service.verified_letter import Proof, VerifiedLetter

REFEREE_TOPICS = ("missing", "preview", "todo", "held")
_OUTSIDE_PLAY = (actions.Query, actions.AboutIdentity, actions.Command)

# No deadline bears on these.
_ABOUT_PEOPLE = (actions.Join, actions.Forfeit, ChangeName, Authorise, Revoke, StopActing)
# A newcomer who joins privately has to confirm it.
_OPEN_TO_STRANGERS = (actions.Join, PreferCountries, actions.Query, actions.Confirm)


def as_meant(verified: VerifiedLetter, action: Action) -> Action:
    """To remove a unit is an order from a player, and a decree from the referee."""
    removal = isinstance(action, actions.WrittenOrder) and action.order == "disband" and action.at
    return actions.Decree((RemoveUnit(removal),)) if removal and verified.party.referee else action


def reasons_to_hold(state: Game, verified: VerifiedLetter, action: Action) -> list[HoldReason]:
    """None means that it goes ahead. Raises Refusal for what can never count."""
    kind = kind_of(state.kind)
    secret = kind.is_secret(action)
    _check_standing(state, verified, action)
    if isinstance(action, Press):
        return kind.reasons_to_hold_press(state, verified, action)
    _check_forum(state, verified, action, secret)
    if verified.released == "referee":
        return []
    reasons: list[HoldReason] = []
    needed = _proof_needed(state, verified, action)
    if verified.proof < needed:
        reasons.append("grave" if needed is Proof.VOUCHED else "proof")
    if _is_stale(state, verified, action, secret):
        return reasons or ["stale"]
    if secret and not verified.released:
        reasons = kind.reasons_to_hold_secret(state, verified, action, reasons)
    return reasons


def _check_standing(state: Game, verified: VerifiedLetter, action: Action) -> None:
    if _is_referees(action) and not verified.party.referee:
        raise Refusal("game.referee_only", kind=state.kind)
    if not verified.party.known and not isinstance(action, _OPEN_TO_STRANGERS):
        raise Refusal("game.not_a_player", address=verified.address, kind=state.kind)


def _is_referees(action: Action) -> bool:
    if isinstance(action, actions.Query):
        return action.topic in REFEREE_TOPICS
    return isinstance(action, actions.Command)


def _check_forum(state: Game, verified: VerifiedLetter, action: Action, secret: bool) -> None:
    if secret and verified.forum != "private":
        raise Refusal("intake.secret_on_list")
    if verified.forum == "elsewhere":
        raise Refusal("intake.wrong_list", kind=state.kind)
    private = isinstance(action, _OUTSIDE_PLAY) or kind_of(state.kind).is_ruling(
        state, verified, action
    )
    if not state.secret_play and verified.forum == "private" and not private:
        raise Refusal("intake.only_on_list")


def _proof_needed(state: Game, verified: VerifiedLetter, action: Action) -> Proof:
    if _is_referees(action) or kind_of(state.kind).is_ruling(state, verified, action):
        return Proof.STRONG
    if isinstance(action, actions.Forfeit | Concede | actions.SetAddress):
        return Proof.VOUCHED
    # A leaked token must not be enough to have a country's prompts sent elsewhere.
    if isinstance(action, Authorise) and state.secret_play:
        return Proof.VOUCHED
    if isinstance(action, actions.Query):
        return Proof.TOKEN if action.topic == "picture" and verified.party.known else Proof.NONE
    if isinstance(action, actions.Confirm):
        return Proof.NONE
    return Proof.TOKEN if isinstance(action, actions.AboutIdentity) else Proof.PUBLIC


def _is_stale(state: Game, verified: VerifiedLetter, action: Action, secret: bool) -> bool:
    """Whether it arrived in time for a deadline that has been resolved without it."""
    if isinstance(action, (*_OUTSIDE_PLAY, *_ABOUT_PEOPLE)):
        return False
    if secret and kind_of(state.kind).missed_review(state, verified):
        return True
    held_too_long = secret and verified.period is not None and verified.period < state.period
    return held_too_long or (state.closed_at is not None and verified.at < state.closed_at)
