"""Who is in the game, and at which addresses."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.game.actions import Join, SetAddress
from bot.game.decision import Decision, G
from bot.game.names import checked_name, near_names, same_name
from bot.game.notes import Refusal, note
from bot.game.records import Person
from bot.game.state import Event, Game, without


@dataclass(frozen=True)
class Joined(Event, stored_as="Joined"):
    person: Person

    def apply(self, state: Game) -> Game:
        people = state.people | {self.person.name: self.person}
        return replace(state, people=people, seats=self.person.seat)

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        name = self.person.name
        settled_in = current.period != before.period or current.has_a_part(name)
        if name in current.people and settled_in:
            raise Refusal("game.too_late_to_void")
        return [Left(name)] if name in current.people else []


@dataclass(frozen=True)
class PersonUpdated(Event, stored_as="PersonUpdated"):
    person: Person

    def apply(self, state: Game) -> Game:
        old, moved = state.people.get(self.person.name), self.person.addresses[0]
        deputies = tuple(
            replace(each, address=moved) if old and each.address in old.addresses else each
            for each in state.deputies
        )
        people = state.people | {self.person.name: self.person}
        return replace(state, people=people, deputies=deputies)

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        name = self.person.name
        return (
            [PersonUpdated(before.people[name])] if current.people.get(name) == self.person else []
        )


@dataclass(frozen=True)
class Left(Event, stored_as="Left"):
    """Their votes, orders, holdings and agents go with them."""

    name: str

    def apply(self, state: Game) -> Game:
        impersonal = {a for a, terms in state.law.numbers.items() if terms.held_by != "player"}
        return replace(
            state,
            people=without(state.people, self.name),
            file=without(state.file, self.name),
            agencies=tuple(a for a in state.agencies if self.name not in (a.player, a.agent)),
            authors={n: author for n, author in state.authors.items() if author != self.name},
            working=state.working.without_player(self.name),
            balances={
                attribute: held if attribute in impersonal else without(held, self.name)
                for attribute, held in state.balances.items()
            },
        )


def admit(
    decision: Decision[G], join: Join, *, waiting: bool = False, roles: Iterable[str] = ()
) -> str:
    state, request = decision.state, decision.request
    assert request.address is not None
    if person := state.person_at(request.address):
        raise Refusal("game.already_joined", name=person.name)
    if state.secret_play and state.deputy_at(request.address):
        raise Refusal("deputies.cannot_play")
    own = [each.agent for each in state.agencies_at(request.address)]
    own += [each.name for each in state.deputies if each.address == request.address]
    taken = [name for name in state.names_in_use() if name in state.people or name not in own]
    written = join.name or request.display_name
    if not join.name and (not written or "@" in written):
        raise Refusal("game.name_needed")
    name = checked_name(written if join.name else written.replace(",", ""), taken, roles)
    decision.record(Joined(Person(state.seats + 1, name, (request.address,), waiting)))
    return name


def find_player(written: str, names: Iterable[str]) -> str:
    names = list(names)
    found = same_name(written, names)
    if found is None:
        raise Refusal("game.unknown_player", name=written, near=near_names(written, names))
    return found


def _is_in_use(state: Game, address: str) -> bool:
    return bool(state.person_at(address) or state.deputy_at(address) or state.agencies_at(address))


def set_address(decision: Decision[G], action: SetAddress) -> None:
    person, address = decision.sender(), action.address.lower()
    others = tuple(known for known in person.addresses if known != address)
    if action.how == "remove":
        if address not in person.addresses or not others:
            raise Refusal("game.address_not_removable", address=address)
        addresses = others
    elif address not in person.addresses and _is_in_use(decision.state, address):
        raise Refusal("game.address_taken", address=address)
    elif action.how == "add":
        addresses = tuple(dict.fromkeys((*person.addresses, address)))
    else:
        addresses = (address, *(known for known in others if known != person.addresses[0]))
    decision.record(PersonUpdated(replace(person, addresses=addresses)))
    decision.say(note("game.addresses", addresses=list(addresses)))
