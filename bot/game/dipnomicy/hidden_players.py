"""Keeping who plays which country out of whatever is shown to others.

Each player is called after their countries. The value is searched, and no list of its fields is
kept, so whatever is added to a view or a report is covered too. All is shown once the game is over.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any, Literal, TypeVar, get_origin

from bot.game.actions import Change, Draft, Transfer
from bot.game.actions.working import Intend, Perform
from bot.game.board.map import Board
from bot.game.board.pieces import Outcome, Position
from bot.game.decision import Decision
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.effects import Effect, SetAttribute, SetState
from bot.game.names import same_name
from bot.game.notes import Note, Refusal
from bot.game.records import Amendment, Law, Notice, Proposal
from bot.game.rulebook.changes import RuleChange
from bot.game.shared.players.renaming import renamed
from bot.game.structures import with_parts
from bot.game.view import View

T = TypeVar("T")
A = TypeVar("A", bound=Transfer | Perform | Intend)
Decider = Callable[[Decision[Dipnomicy], A], None]

_ANYONE = "a player"
# What people wrote, and what names no player.
_AS_WRITTEN = Law | Amendment | RuleChange | Effect | Draft | Board | Position | Outcome


def masked(state: Dipnomicy, value: T) -> T:
    if not state.hides_players:
        return value
    # Who joined is known, and the order in which they did must not be matched with the countries.
    started = (i for i, each in enumerate(state.notices) if each.what.code == "referee.started")
    before_the_draw = {id(each) for each in state.notices[: next(started, 0)]}
    result: T = _Mask(_aliases(state), before_the_draw).over(value)
    return result


def nameless(state: Dipnomicy, value: T) -> T:
    """For notes that may repeat a name that a player wrote, and must not put a country to it."""
    if not state.hides_players:
        return value
    seated = _seated(state)
    result: T = _Mask(dict.fromkeys(seated, _ANYONE), set(), _Mask(seated, set())).over(value)
    return result


def disguised(state: Dipnomicy) -> Dipnomicy:
    """For trying any text: no player has a name in it that the text could use or show."""
    return renamed(state, _aliases(state)) if state.hides_players else state


def refuse_names(state: Dipnomicy, changes: Iterable[Change]) -> None:
    """A proposal's text is public, and so is which country gains by it."""
    aimed = (each for each in changes if isinstance(each, SetAttribute | SetState))
    _refuse_if_named(state, (each.holder for each in aimed if each.holder))


def _refuse_if_named(state: Dipnomicy, written: Iterable[str]) -> None:
    names = state.people.keys() - set(state.board.powers)
    if state.hides_players and any(same_name(each, names) for each in written):
        raise Refusal("press.name_the_country")


def by_country(decider: Decider[A]) -> Decider[A]:
    """Whatever is aimed at a player by name would show, by its effect, which country they play."""

    def decide(decision: Decision[Dipnomicy], action: A) -> None:
        if not decision.request.referee:
            _refuse_if_named(decision.state, _aims(action))
        decider(decision, action)

    return decide


def _aims(action: Transfer | Perform | Intend) -> list[str]:
    if isinstance(action, Transfer):
        return [action.to]
    return [each for each in (action.attempt.target, action.attempt.recipient) if each]


def _notes(state: Dipnomicy) -> Iterator[Note]:
    for notice in state.notices:
        yield notice.what
        yield from notice.details
    for report in state.reports:
        yield from report.remarks


def _seated(state: Dipnomicy) -> dict[str, str]:
    """An alias for all who hold or have held a country, under each name that they have had."""
    held: dict[str, list[str]] = {}
    for each in _notes(state):
        if each.code == "dipnomicy.seated":
            held[each.facts["name"]] = each.facts["countries"]
        elif each.code == "roster.renamed" and each.facts["old"] in held:
            held[each.facts["new"]] = held[each.facts["old"]]
    for name in set(state.holders_of.values()):
        held[name] = [power for power, holder in state.holders_of.items() if holder == name]
    # A player may have taken a country's name, which has to go on meaning the country.
    named = {name: own for name, own in held.items() if own and name not in state.board.powers}
    return {name: f"{own[0]}'s player" for name, own in named.items()}


def _aliases(state: Dipnomicy) -> dict[str, str]:
    people = (each for each in state.people.values() if each.name not in state.board.powers)
    return {person.name: f"Newcomer {person.seat}" for person in people} | _seated(state)


class _Mask:
    """`for_payments` takes over for a payment, since nobody can have aimed that by name."""

    def __init__(
        self, aliases: Mapping[str, str], spared: set[int], for_payments: "_Mask | None" = None
    ) -> None:
        self._aliases, self._spared, self._for_payments = aliases, spared, for_payments

    def over(self, value: Any) -> Any:
        if self._for_payments and isinstance(value, Note) and value.code == "law.transferred":
            return self._for_payments.over(value)
        if isinstance(value, str):
            return self._aliases.get(value, value)
        if isinstance(value, _AS_WRITTEN) or id(value) in self._spared:
            return value
        if is_dataclass(value):
            return self._record(value)
        shown = with_parts(value, self.over)
        if isinstance(value, dict) and self._are_players(value):
            return dict(sorted(shown.items()))
        is_listing = type(value) in (tuple, list) and self._are_players(value)
        return type(value)(sorted(shown)) if is_listing else shown

    def _record(self, record: Any) -> Any:
        # A player may be called "open" or "movement", which a status or a phase must stay.
        names = (f.name for f in fields(record) if get_origin(f.type) is not Literal)
        parts = {name: self.over(getattr(record, name)) for name in names if name != "code"}
        if isinstance(record, View):
            parts["name"] = record.name
        if isinstance(record, Proposal):
            # These retell its text, in which its author may have put a name.
            anyone = _Mask(dict.fromkeys(self._aliases, _ANYONE), set())
            parts["remarks"] = anyone.over(record.remarks)
        if isinstance(record, Notice) and record.draw:
            # Anyone could deal the countries again from the draw, or find a name in its data.
            named = any(name in record.draw.data for name in self._aliases)
            parts["draw"] = None if named or record.what.code == "referee.started" else record.draw
        return replace(record, **parts)

    def _are_players(self, items: Any) -> bool:
        """Players are listed as they joined, an order that would give them away."""
        return all(isinstance(item, str) and item in self._aliases for item in items)
