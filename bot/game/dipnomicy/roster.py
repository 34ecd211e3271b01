"""Joining, the draw for countries, leaving and replacement."""

from dataclasses import dataclass, replace

from bot.game import actions
from bot.game.board.centres import starting_position
from bot.game.board.names import find_power
from bot.game.decision import Minutes
from bot.game.dipnomicy.schedule import open_phase, under_way
from bot.game.dipnomicy.state import Dipnomicy
from bot.game.dipnomicy.terrain import BoardChanged, PositionChanged
from bot.game.names import same_name
from bot.game.notes import Note, Refusal, note
from bot.game.shared.draws import dealt, standing_draw
from bot.game.shared.people import Left, PersonUpdated, admit, find_player, sender
from bot.game.state import Event, Game, changed, without


@dataclass(frozen=True)
class CountriesAssigned(Event):
    """No `player` leaves them waiting for a replacement."""

    public = True
    countries: tuple[str, ...]
    player: str | None

    def apply(self, state: Dipnomicy) -> Game:
        holders = without(state.holders_of, *self.countries)
        abandoned = tuple(group for group in state.abandoned if group != self.countries)
        if self.player is None:
            return changed(state, holders_of=holders, abandoned=(*abandoned, self.countries))
        holders |= dict.fromkeys(self.countries, self.player)
        return changed(state, holders_of=dict(sorted(holders.items())), abandoned=abandoned)


def join(minutes: Minutes[Dipnomicy], action: actions.Join) -> None:
    if minutes.request.referee:
        raise Refusal("dipnomicy.referee_cannot_play")
    started = minutes.state.turn > 0
    name = admit(minutes, action, waiting=started)
    joined = note("dipnomicy.waits", name=name) if started else note("game.joined", name=name)
    minutes.announce(joined, urgent=False)


def forfeit(minutes: Minutes[Dipnomicy], action: actions.Forfeit) -> None:
    name = sender(minutes).name
    countries = minutes.state.countries(name)
    dismiss(minutes, name)
    left = note("dipnomicy.abandoned", countries=countries)
    minutes.announce(note("game.forfeited", name=name), details=[left] if countries else [])


def dismiss(minutes: Minutes[Dipnomicy], name: str) -> tuple[str, ...]:
    countries = tuple(power for power, holder in minutes.state.holders_of.items() if holder == name)
    if countries:
        minutes.record(CountriesAssigned(countries, None))
    minutes.record(Left(name))
    return countries


def _waiting(state: Dipnomicy) -> list[str]:
    return [name for name, person in state.people.items() if person.waiting]


def _seat(minutes: Minutes[Dipnomicy], name: str, countries: tuple[str, ...]) -> Note:
    minutes.record(PersonUpdated(replace(minutes.state.people[name], waiting=False)))
    minutes.record(CountriesAssigned(countries, name))
    return note("dipnomicy.seated", name=name, countries=list(countries))


def replace_absentee(minutes: Minutes[Dipnomicy], name: str) -> list[Note]:
    countries = dismiss(minutes, name)
    waiting = _waiting(minutes.state)
    return [
        note("dipnomicy.removed", name=name),
        _seat(minutes, waiting[0], countries)
        if waiting
        else note("dipnomicy.abandoned", countries=list(countries)),
    ]


def holder_named(state: Dipnomicy, written: str) -> str:
    """A player, by their own name or their country's."""
    power = None if same_name(written, state.people) else find_power(state.board, written)
    return state.holders_of.get(power or "") or find_player(written, state.players())


def replace_player(minutes: Minutes[Dipnomicy], action: actions.ReplacePlayer) -> None:
    state = minutes.state
    under_way(state)
    waiting = _waiting(state)
    joining = same_name(action.joining, waiting) if action.joining else next(iter(waiting), None)
    if joining is None and (person := state.person_at((action.joining or "").lower())):
        joining = person.name if person.waiting else None
    if joining is None:
        raise Refusal("dipnomicy.no_replacement", name=action.joining, waiting=waiting)
    power = (
        None if same_name(action.leaving, state.people) else find_power(state.board, action.leaving)
    )
    countries = next((group for group in state.abandoned if power in group), None)
    if countries is None and power and power not in state.holders_of:
        countries = (power,)
    leaving = None
    if countries is None:
        try:
            leaving = holder_named(state, action.leaving)
        except Refusal:
            if state.abandoned:
                raise Refusal("dipnomicy.name_the_country", country=state.abandoned[0][0]) from None
            raise
        countries = dismiss(minutes, leaving)
    if all(power in state.eliminated for power in countries):
        raise Refusal("dipnomicy.nothing_to_play", countries=list(countries))
    minutes.announce(
        note("referee.replaced", leaving=leaving), details=[_seat(minutes, joining, countries)]
    )


def choose_map(minutes: Minutes[Dipnomicy], action: actions.ChooseMap) -> None:
    maps = minutes.request.maps
    if minutes.state.turn:
        raise Refusal("dipnomicy.already_started")
    name = same_name(action.name, maps)
    if name is None:
        raise Refusal("dipnomicy.unknown_map", name=action.name, maps=sorted(maps))
    board = maps[name]()
    minutes.record(BoardChanged(board), PositionChanged(starting_position(board)))
    minutes.announce(note("referee.map_chosen", name=board.name, players=sorted(board.setups)))


def start_game(minutes: Minutes[Dipnomicy], action: actions.StartGame) -> None:
    state = minutes.state
    if state.turn:
        raise Refusal("dipnomicy.already_started")
    roster = sorted(state.players())
    groups = state.board.setups.get(len(roster))
    if groups is None:
        raise Refusal(
            "dipnomicy.wrong_player_count",
            count=len(roster),
            name=state.board.name,
            players=sorted(state.board.setups),
            maps=sorted(minutes.request.maps),
        )
    made = standing_draw(minutes, ", ".join(roster), range(len(roster), 0, -1))
    seats = list(zip(dealt(roster, made), groups, strict=True))
    minutes.record(*(CountriesAssigned(countries, name) for name, countries in seats))
    details = [note("dipnomicy.seated", name=name, countries=list(group)) for name, group in seats]
    minutes.announce(note("referee.started"), details=details, draw=made, urgent=False)
    open_phase(minutes, 1, "movement")
