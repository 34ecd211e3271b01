"""From one statement of a letter to the game's decision on it. Nothing is recorded here.

The state is given, and not taken from the session, so that a transaction can try each of its
actions on what the one before would leave.
"""

from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from bot.game import actions
from bot.game.actions import Action
from bot.game.actions.people import AppointDeputy, Authorise, OnBehalf, StopActing
from bot.game.actions.roster import Enrol
from bot.game.decision import Decision
from bot.game.games import decide, new_decision
from bot.game.notes import Refusal
from bot.game.shared.players.agents import PERSONAL, agency_for
from bot.game.state import Game, Step
from bot.service import credentials
from bot.service.incoming import held_mail
from bot.service.incoming.authorisation import as_meant
from bot.service.kinds import kind_of
from bot.service.session import GameSession
from bot.service.verified_letter import VerifiedLetter

# The ActionRunner answers these itself, with no decision.
ABOUT_MAIL = (
    actions.Query,
    actions.Confirm,
    actions.RuleOnMessage,
    actions.NewKey,
    actions.Disown,
)
_TEAMMATES_OWN = (*ABOUT_MAIL, actions.Join, actions.Command, StopActing)


@dataclass(frozen=True)
class Asked:
    """An action, and its letter with the party as whom the sender takes it."""

    verified: VerifiedLetter
    action: Action


def as_asked(session: GameSession, state: Game, verified: VerifiedLetter, action: Action) -> Asked:
    """The party is looked up afresh: an earlier line may have joined, renamed or forfeited."""
    party = credentials.party_at(session.game.config, state, verified.address)
    if isinstance(action, OnBehalf) and party.known:
        request = session.request(verified.at, verified.address)
        agency = agency_for(new_decision(state, request), action.player)
        party, action = credentials.acting_by(party, agency), action.action
        if isinstance(action, PERSONAL):
            raise Refusal("people.personal", player=agency.player)
    elif party.agent and isinstance(action, PERSONAL) and not isinstance(action, _TEAMMATES_OWN):
        raise Refusal("people.personal", player=party.name)
    if party != verified.party:
        verified = replace(verified, party=party)
    return Asked(verified, as_meant(verified, action))


def decided(
    session: GameSession, state: Game, asked: Asked, pending: tuple[Step, ...] = ()
) -> Decision[Any]:
    """`pending` are the steps from the session's state to this one. Raises Refusal."""
    verified, action, party = asked.verified, asked.action, asked.verified.party
    _check_addresses(session, action)
    if isinstance(action, actions.VoidMessage):
        action = actions.VoidMessage(held_mail.reference_named(session, action.message))
    at = verified.at
    if verified.released and isinstance(action, actions.ResolveTurn):
        # The turn closes now, so that mail already on its way is asked about.
        at = max(at, session.now)
    rules = isinstance(action, actions.Command) or kind_of(state.kind).is_ruling(
        state, verified, action
    )
    name = verified.letter.author_name
    request = replace(
        session.request(at, verified.address, name, referee=party.referee),
        sequence=verified.sequence,
        accepted=verified.released == "referee",
        deputy=party.deputy if rules else None,
        past=lambda: chain(session.game.past(), pending),
    )
    drafts, is_decree = _drafts_in(action), isinstance(action, actions.Decree)
    if party.agent and party.name and not isinstance(action, PERSONAL):
        action = OnBehalf(party.name, action)
    if not drafts:
        return decide(state, action, request)
    try:
        with session.allowance.drafting(request, len(drafts)) as limited:
            decision = decide(state, action, limited)
    except Refusal as refusal:
        if is_decree or refusal.note.code != "receipts.too_much_to_read":
            raise
        decision = decide(state, action, session.allowance.without_marks(request))
    session.allowance.count_text(decision.preview, sum(drafts))
    return decision


def _drafts_in(action: Action) -> list[int]:
    """How many changes each has. A count that a letter sets off is no part of its allowance."""
    if isinstance(action, actions.ActFor):
        return [changes for each in action.actions for changes in _drafts_in(each)]
    if isinstance(action, actions.Propose | actions.Revise):
        return [len(action.draft.changes)]
    if isinstance(action, actions.Decree):
        return [len(action.changes)]
    return [1] if isinstance(action, actions.Repropose) else []


def _check_addresses(session: GameSession, action: Action) -> None:
    """The bot's or a list's address would make a loop, or publish the player's secrets."""
    if isinstance(action, actions.ActFor):
        for each in action.actions:
            _check_addresses(session, each)
    names_one = isinstance(action, actions.SetAddress | Enrol | Authorise | AppointDeputy)
    if not (names_one and (written := getattr(action, "address", None))):
        return
    config, address = session.work.config, written.lower()
    taken = {config.address, *(game.list_address for game in config.games.values())}
    # The referee may be enrolled, where the game lets them play.
    if not isinstance(action, Enrol):
        taken.add(session.game.config.referee)
    if address in taken and getattr(action, "how", None) != "remove":
        raise Refusal("game.address_taken", address=address)
    if not held_mail.is_mailable(address):
        raise Refusal("intake.not_an_address", address=address)
