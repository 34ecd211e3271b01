"""Whether an action may go ahead now, must wait for `confirm` or the referee, or cannot count."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from bot.game import actions
from bot.game.actions import Action
from bot.game.dipnomicy.state import GRACE, Dipnomicy
from bot.game.effects import RemoveUnit
from bot.game.extension import NewOrder
from bot.game.nomic.state import Nomic
from bot.game.notes import Refusal
from bot.game.records import HoldReason
from bot.game.state import Game
from bot.language.reading import Reading
from bot.mail.letter import Letter
from bot.service import credentials
from bot.service.credentials import Party
from bot.service.incoming.anonymity import reveals_author
from bot.service.incoming.authentication import Proof
from bot.service.incoming.routing import Forum
from bot.service.plugins import plugins_for

REFEREE_TOPICS = ("missing", "preview", "todo", "held")
_SUBMISSIONS = (
    actions.WrittenOrder,
    actions.UnknownOrder,
    actions.Propose,
    actions.Repropose,
    actions.Revise,
    actions.Withdraw,
    actions.Vote,
    actions.Ready,
    actions.AgreeToDraw,
)
_OUTSIDE_PLAY = (actions.Query, actions.AboutIdentity, actions.Command)

# A newcomer who joins privately has to confirm it.
_OPEN_TO_STRANGERS = (actions.Join, actions.Query, actions.Confirm)


@dataclass(frozen=True)
class VerifiedLetter:
    """A letter, with all that is known of where it came from.

    `address` is the author's, or the one that the referee named. `forum` is "list" for the game's
    own list and "elsewhere" for any other. `sequence` is the journal's length when it arrived,
    which orders equal times. `released` says who has let it out of a hold.
    """

    letter: Letter
    reading: Reading
    reference: str
    address: str
    party: Party
    proof: Proof
    forum: Forum
    at: datetime
    sequence: int
    released: Literal["sender", "referee"] | None = None
    # The period for which it was held.
    period: int | None = None


def as_meant(verified: VerifiedLetter, action: Action) -> Action:
    """To remove a unit is an order from a player, and a decree from the referee."""
    removal = isinstance(action, actions.WrittenOrder) and action.order == "disband" and action.at
    return actions.Decree((RemoveUnit(removal),)) if removal and verified.party.referee else action


def is_secret(state: Game, action: Action) -> bool:
    if isinstance(action, actions.Custom):
        added = (each for plugin in plugins_for(state.kind) for each in plugin.actions)
        return any(isinstance(each, NewOrder) and each.name == action.name for each in added)
    return isinstance(state, Dipnomicy) and isinstance(action, _SUBMISSIONS)


def reasons_to_hold(state: Game, verified: VerifiedLetter, action: Action) -> list[HoldReason]:
    """None means that it goes ahead. Raises Refusal for what can never count."""
    secret = is_secret(state, action)
    _check_standing(state, verified, action)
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
        assert isinstance(state, Dipnomicy)
        if _turn_in_doubt(state, verified):
            reasons.insert(0, "which_turn")
        if isinstance(action, actions.Propose | actions.Revise) and reveals_author(
            state, verified.letter, verified.party, action.draft
        ):
            reasons.append("revealing")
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
    private = isinstance(action, _OUTSIDE_PLAY) or _is_ruling(state, verified, action)
    if state.kind == "nomic" and verified.forum == "private" and not private:
        raise Refusal("intake.only_on_list")


def _is_ruling(state: Game, verified: VerifiedLetter, action: Action) -> bool:
    """The Administrator may answer any call for judgment. To answer another's is a command."""
    if not (
        verified.party.referee and isinstance(action, actions.Judge) and isinstance(state, Nomic)
    ):
        return False
    called = state.judgments.get(action.number or state.judgments_called)
    return not (called and called.judge and called.judge == verified.party.name)


def _proof_needed(state: Game, verified: VerifiedLetter, action: Action) -> Proof:
    if _is_referees(action) or _is_ruling(state, verified, action):
        return Proof.STRONG
    if isinstance(action, actions.Forfeit | actions.SetAddress):
        return Proof.VOUCHED
    if isinstance(action, actions.Query):
        return Proof.TOKEN if action.topic == "picture" and verified.party.known else Proof.NONE
    if isinstance(action, actions.Confirm):
        return Proof.NONE
    return Proof.TOKEN if isinstance(action, actions.AboutIdentity) else Proof.PUBLIC


def _is_stale(state: Game, verified: VerifiedLetter, action: Action, secret: bool) -> bool:
    """Whether it arrived in time for a deadline that has been resolved without it."""
    if isinstance(action, (*_OUTSIDE_PLAY, actions.Join, actions.Forfeit)):
        return False
    if secret and isinstance(state, Dipnomicy) and state.in_review:
        assert state.deadline is not None
        if verified.at < state.deadline and verified.reading.turn in (None, state.turn):
            return True
    held_too_long = secret and verified.period is not None and verified.period < state.period
    return held_too_long or (state.closed_at is not None and verified.at < state.closed_at)


def is_closed(state: Dipnomicy, at: datetime) -> bool:
    """Between a deadline and its report."""
    return state.in_review or (
        state.deadline is not None and at >= state.deadline and not state.paused_at
    )


def _turn_in_doubt(state: Dipnomicy, verified: VerifiedLetter) -> bool:
    """Raises Refusal if the sender's own text names a turn that is not being played."""
    turn, phase = verified.reading.turn, verified.reading.phase
    if not state.turn or state.over or verified.party.name not in state.players():
        return False
    if turn is not None:
        if turn < state.turn:
            raise Refusal("dipnomicy.late", turn=turn)
        if turn > state.turn or phase not in (None, state.phase):
            raise Refusal("dipnomicy.not_this_turn", turn=state.turn, phase=state.phase)
        if phase or state.phase == "movement":
            return False
    if is_closed(state, verified.at):
        return True
    tag = credentials.tag_of(state.name)
    marks = credentials.marks_in((*verified.letter.references, *verified.letter.recipients))
    thread = max((mark.period for mark in marks if mark.tag == tag), default=0)
    if thread:
        return thread < state.period
    if state.closed_at is None or state.opened_at is None:
        return False
    return verified.at < max(state.closed_at + GRACE, state.opened_at)
