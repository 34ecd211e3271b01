"""The referee's deputies. They have every power of the referee's but that of choosing deputies."""

from dataclasses import dataclass, replace

from bot.game.actions.people import AppointDeputy, DismissDeputy, ResignAsDeputy
from bot.game.decision import Decision, G
from bot.game.names import checked_name, same_name
from bot.game.notes import Refusal, note
from bot.game.records import Deputy
from bot.game.state import Event, Game

# Each gets a copy of all the referee's mail.
MOST_DEPUTIES = 5


@dataclass(frozen=True)
class DeputyAppointed(Event, stored_as="DeputyAppointed"):
    deputy: Deputy

    def apply(self, state: Game) -> Game:
        deputies = (*state.deputies, self.deputy)
        return replace(state, deputies=deputies, appointments=self.deputy.number)


@dataclass(frozen=True)
class DeputyLeft(Event, stored_as="DeputyLeft"):
    deputy: Deputy

    def apply(self, state: Game) -> Game:
        kept = tuple(each for each in state.deputies if each.number != self.deputy.number)
        return replace(state, deputies=kept)


def appoint(decision: Decision[G], action: AppointDeputy) -> None:
    state = decision.state
    _check_referee(decision)
    state.require("deputies")
    name, address = _candidate(state, action)
    if sitting := next((each for each in state.deputies if each.address == address), None):
        raise Refusal("deputies.already", name=sitting.name)
    if len(state.deputies) >= MOST_DEPUTIES:
        raise Refusal("deputies.too_many", most=MOST_DEPUTIES)
    decision.record(DeputyAppointed(Deputy(state.appointments + 1, name, address)))
    decision.announce(note("deputies.appointed", name=name))


def _candidate(state: Game, action: AppointDeputy) -> tuple[str, str]:
    address = action.address and action.address.lower()
    named = state.people.get(same_name(action.name, state.people) or "")
    person = state.person_at(address) if address else named
    teammate = address and any(each.address == address for each in state.agencies)
    if state.secret_play and (person or teammate):
        raise Refusal("deputies.cannot_play")
    if person:
        return person.name, person.addresses[0]
    if not address:
        raise Refusal("deputies.needs_address", name=action.name)
    sitting = next((each.name for each in state.deputies if each.address == address), None)
    return sitting or checked_name(action.name, state.names_in_use()), address


def dismiss(decision: Decision[G], action: DismissDeputy) -> None:
    _check_referee(decision)
    deputies = decision.state.deputies
    name = same_name(action.name, (each.name for each in deputies))
    found = [each for each in deputies if each.name == name or each.address == action.name.lower()]
    if not found:
        raise Refusal("deputies.unknown", name=action.name, names=[each.name for each in deputies])
    decision.record(DeputyLeft(found[0]))
    decision.announce(note("deputies.dismissed", name=found[0].name))


def resign(decision: Decision[G], action: ResignAsDeputy) -> None:
    deputy = decision.state.deputy_at(decision.request.address)
    if deputy is None:
        raise Refusal("deputies.not_one")
    decision.record(DeputyLeft(deputy))
    decision.announce(note("deputies.resigned", name=deputy.name))


def _check_referee(decision: Decision[G]) -> None:
    if decision.request.deputy:
        raise Refusal("deputies.referee_alone", referee=decision.state.referee_title)
