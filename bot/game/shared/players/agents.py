"""Authorising another to act for a player, and taking that back.

Where play is secret an agent is a teammate, who need not be a player and so comes with an address.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.game import actions
from bot.game.actions.people import Authorise, ChangeName, OnBehalf, Revoke, StopActing
from bot.game.decision import Decision, G
from bot.game.names import checked_name, same_name
from bot.game.notes import Note, Refusal, note
from bot.game.records import Agency
from bot.game.shared.players.people import find_player
from bot.game.state import Event, Game

# Each gets a copy of every prompt.
MOST_AGENTS = 5
# What people do for themselves alone.
PERSONAL = (
    actions.Join,
    actions.Forfeit,
    actions.Query,
    actions.AboutIdentity,
    actions.Command,
    ChangeName,
    Authorise,
    Revoke,
    StopActing,
    OnBehalf,
)


@dataclass(frozen=True)
class AgencyBegun(Event, stored_as="AgencyBegun"):
    agency: Agency

    def apply(self, state: Game) -> Game:
        appointments = max(state.appointments, self.agency.number)
        return replace(state, agencies=(*state.agencies, self.agency), appointments=appointments)

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        return [AgencyEnded(each) for each in current.agencies if each.number == self.agency.number]


@dataclass(frozen=True)
class AgencyEnded(Event, stored_as="AgencyEnded"):
    agency: Agency

    def apply(self, state: Game) -> Game:
        kept = tuple(each for each in state.agencies if each.number != self.agency.number)
        return replace(state, agencies=kept)

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        # Only the player's own fresh word gives anyone their secrets again.
        return ()


def agency_for(decision: Decision[G], written: str) -> Agency:
    """The authority by which the sender acts for this player or country."""
    state = decision.state
    player = decision.rules.player_named(state, written)
    held = state.agencies_at(decision.request.address)
    found = next((each for each in held if each.player == player), None)
    if found is None:
        # As written: who plays a country may be a secret.
        raise Refusal("people.not_authorised", player=written, referee=state.referee_title)
    state.require("agents")
    return found


def known_agents(state: Game) -> dict[str, list[str]]:
    known: dict[str, list[str]] = {}
    for each in state.agencies if state.setting("agents") and not _hides_players(state) else ():
        known.setdefault(each.player, []).append(each.agent)
    return known


def authorise(decision: Decision[G], action: Authorise) -> None:
    state, player = decision.state, decision.player()
    state.require("agents")
    address = action.address and action.address.lower()
    if person := state.person_at(address):
        agent, address = person.name, None
    elif address:
        agent = _outsider(state, action.agent, address)
    else:
        agent = _person_named(state, action.agent)
    if address is None and _hides_players(state):
        raise Refusal("people.teammate_from_outside")
    if agent == player:
        raise Refusal("people.own_agent")
    given = [each for each in state.agencies if each.player == player]
    if any(each.agent == agent for each in given):
        raise Refusal("people.already_authorised", agent=agent)
    if len(given) >= MOST_AGENTS:
        raise Refusal("people.too_many_agents", most=MOST_AGENTS)
    decision.record(AgencyBegun(Agency(state.appointments + 1, player, agent, address)))
    _make_known(decision, note("people.authorised", player=player, agent=agent))


def _hides_players(state: Game) -> bool:
    return bool(state.law.settings.get("anonymous_players"))


def _make_known(decision: Decision[G], told: Note) -> None:
    """A teammate's name could give a hidden player away."""
    if _hides_players(decision.state):
        decision.say(told)
    else:
        decision.announce(told, urgent=False)


def _person_named(state: Game, written: str) -> str:
    if state.secret_play and not same_name(written, state.people):
        raise Refusal("people.teammate_needs_address", name=written)
    return find_player(written, state.people)


def _outsider(state: Game, written: str, address: str) -> str:
    if not state.secret_play:
        raise Refusal("people.agent_must_play")
    # Their mail is taken as their player's, so it can be only one player's.
    if state.agencies_at(address) or state.deputy_at(address):
        raise Refusal("game.address_taken", address=address)
    return checked_name(written, state.names_in_use(), state.holders("country"))


def revoke(decision: Decision[G], action: Revoke) -> None:
    """It works while the setting is off too, so that no authority comes back unwanted."""
    player = decision.sender().name
    given = [each for each in decision.state.agencies if each.player == player]
    ended = given
    if action.agent is not None:
        name = same_name(action.agent, (each.agent for each in given))
        ended = [e for e in given if e.agent == name or e.address == action.agent.lower()]
    if not ended:
        raise Refusal("people.no_such_agent", agents=[each.agent for each in given])
    _end(decision, ended)


def stop_acting(decision: Decision[G], action: StopActing) -> None:
    _end(decision, [agency_for(decision, action.player)])


def _end(decision: Decision[G], ended: list[Agency]) -> None:
    for each in ended:
        decision.record(AgencyEnded(each))
        _make_known(decision, note("people.revoked", player=each.player, agent=each.agent))
