"""The referee enrols, renames and removes players, and says where proposal numbers go on from.

Enrolling and removing are joining and forfeiting in the player's place, so each game's own rules
for those hold: a waiting list, a Post that falls vacant, a country that needs a replacement.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from bot.game import actions
from bot.game.actions.roster import Decline, Enrol, RemovePlayer, RenamePlayer, SetNextProposal
from bot.game.decision import Announced, Decision, G
from bot.game.names import same_name
from bot.game.notes import Note, Refusal, note
from bot.game.records import Proposal
from bot.game.shared.filing import Filed
from bot.game.shared.players.people import Joined
from bot.game.shared.players.renaming import rename
from bot.game.shared.proposals import ProposalRecorded
from bot.game.state import Event, Game

HIGHEST_FIRST_NUMBER = 99_999_999


@dataclass(frozen=True)
class Enrolled(Joined, stored_as="Enrolled"):
    """Joined on the referee's word, and so may decline."""


@dataclass(frozen=True)
class ProposalNumberSet(Event, stored_as="ProposalNumberSet"):
    public = True
    next_number: int

    def apply(self, state: Game) -> Game:
        return replace(state, proposals_numbered=self.next_number - 1)

    def undo(self, before: Game, current: Game) -> Iterable[Event]:
        if current.proposals_numbered != self.next_number - 1:
            raise Refusal("game.too_late_to_void")
        return [ProposalNumberSet(before.proposals_numbered + 1)]


def enrol(decision: Decision[G], action: Enrol) -> None:
    state, address = decision.state, action.address.lower()
    if person := state.person_at(address):
        raise Refusal("roster.address_enrolled", name=person.name)
    # A game that is closed to newcomers is not closed to those whom the referee brings.
    law = replace(state.law, settings=state.law.settings | {"open_to_newcomers": True})
    events = _in_place_of(decision, replace(state, law=law), address, actions.Join(action.name))
    person = next(event.person for event in events if isinstance(event, Joined))
    events = [Enrolled(person) if isinstance(event, Joined) else event for event in events]
    _record_as(decision, events, note("roster.enrolled", name=person.name, waiting=person.waiting))


def decline(decision: Decision[G], action: Decline) -> None:
    person = decision.sender()
    if not _may_decline(decision, person.seat):
        raise Refusal("roster.cannot_decline")
    _dismiss(decision, person.name, note("roster.declined", name=person.name))


def _may_decline(decision: Decision[G], seat: int) -> bool:
    """Whether they were enrolled, and have neither proposed nor filed anything since."""
    enrolled = False
    for step in decision.request.past():
        match step.event:
            case Enrolled(person) if person.seat == seat:
                enrolled = True
            case Filed(player=name) | ProposalRecorded(proposal=Proposal(author=str(name))):
                if name in step.before.people and step.before.people[name].seat == seat:
                    return False
    return enrolled


def remove_player(decision: Decision[G], action: RemovePlayer) -> None:
    name = _person_named(decision, action.player)
    _dismiss(decision, name, note("roster.removed", name=name))


def rename_player(decision: Decision[G], action: RenamePlayer) -> None:
    old = _person_named(decision, action.player)
    decision.announce(note("roster.renamed", old=old, new=rename(decision, old, action.name)))


def set_next_proposal(decision: Decision[G], action: SetNextProposal) -> None:
    highest = 0
    if action.number <= decision.state.proposals_numbered:
        # By the journal, since a rollback takes proposals away and leaves their numbers used.
        events = (step.event for step in decision.request.past())
        given = (event.proposal.number for event in events if isinstance(event, ProposalRecorded))
        highest = max(given, default=0)
    if not highest < action.number <= HIGHEST_FIRST_NUMBER:
        raise Refusal("roster.number_unusable", lowest=highest + 1, highest=HIGHEST_FIRST_NUMBER)
    decision.record(ProposalNumberSet(action.number))
    decision.announce(note("roster.next_proposal", number=action.number))


def _person_named(decision: Decision[G], written: str) -> str:
    """Someone who waits or is eliminated too."""
    state = decision.state
    if person := state.person_at(written.lower()):
        return person.name
    return same_name(written, state.people) or decision.rules.player_named(state, written)


def _dismiss(decision: Decision[G], name: str, told: Note) -> None:
    address = decision.state.people[name].addresses[0]
    _record_as(decision, _in_place_of(decision, decision.state, address, actions.Forfeit()), told)


def _in_place_of(
    decision: Decision[G], state: G, address: str, action: actions.Action
) -> list[Event]:
    request = decision.request
    referee = request.referee and address == request.address
    stand_in = Decision(state, replace(request, address=address, referee=referee), decision.rules)
    decision.rules.deciders[type(action)](stand_in, action)
    return stand_in.events


def _record_as(decision: Decision[G], events: list[Event], told: Note) -> None:
    """`told` takes the place of the last announcement, which says that the player did it."""
    last = next(event for event in reversed(events) if isinstance(event, Announced))
    decision.record(*(event for event in events if event is not last))
    decision.announce(told, details=last.notice.details)
